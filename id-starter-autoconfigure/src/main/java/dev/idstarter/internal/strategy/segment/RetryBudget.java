package dev.idstarter.internal.strategy.segment;

/**
 * Bounds what a tag loses to reservations whose outcome is unknown, each of which may have committed. Guarded by the
 * buffer's lock.
 *
 * <p>Each failure halves the request and each success doubles it again. After a few failures in a row the tag tries again
 * only for a caller, for IDs issued since, or after checks that pass, of which it wants twice as many each time.
 */
final class RetryBudget {

    private static final int UNASKED = 6;
    private static final int MOST_CHECKS = 256;

    /** The most to ask for beyond what callers wait for. */
    private long limit = Long.MAX_VALUE;

    private int failures;
    private long issuedAtFailure;
    private int checksWanted = 1;
    private int checksPassed;

    void failed(long asked, long issued) {
        limit = Math.max(1, Math.min(limit, asked) / 2);
        failures = Math.min(UNASKED, failures + 1);
        issuedAtFailure = issued;
        if (checksPassed >= checksWanted) {
            checksWanted = Math.min(MOST_CHECKS, 2 * checksWanted);
        }
        checksPassed = 0;
    }

    void succeeded(long asked) {
        limit = asked < limit ? Long.MAX_VALUE : 2 * Math.min(limit, Long.MAX_VALUE / 2);
        failures = 0;
        checksWanted = 1;
        checksPassed = 0;
    }

    void checkPassed() {
        if (failures == UNASKED) {
            checksPassed = Math.min(MOST_CHECKS, checksPassed + 1);
        }
    }

    /** Whether a check has passed, but the tag wants more of them before it tries again. */
    boolean isResting() {
        return checksPassed > 0 && checksPassed < checksWanted;
    }

    boolean mayTryUnasked(long issued) {
        return failures < UNASKED || issued > issuedAtFailure || checksPassed >= checksWanted;
    }

    long cut(long size) {
        return Math.min(size, limit);
    }
}
