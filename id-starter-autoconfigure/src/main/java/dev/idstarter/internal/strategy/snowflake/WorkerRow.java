package dev.idstarter.internal.strategy.snowflake;

/**
 * What is stored of one worker number. A row only rises, by {@code claims} and then by {@code until}.
 *
 * @param claims rises with each claim and each release, and is odd while a node holds the number; 0 if there is no row
 * @param until the last tick that may have been used with this number
 */
public record WorkerRow(int worker, long claims, long until) {

    static WorkerRow unused(int worker) {
        return new WorkerRow(worker, 0, 0);
    }

    boolean isHeld() {
        return claims % 2 == 1;
    }

    /**
     * Whether the owner has promised to write again within a second, which an odd {@code until} signals. An owner makes
     * that promise if worker numbers are scarce and its ticks run ahead of the store's clock, since that clock then can't
     * tell when the owner has gone.
     */
    boolean isBeating() {
        return isHeld() && until % 2 == 1;
    }

    /** The first tick from this one on that is odd for a beating row, and even for any other. */
    static long until(long tick, boolean beating) {
        return (tick % 2 == 1) == beating ? tick : tick + 1;
    }

    boolean isBelow(WorkerRow other) {
        return claims < other.claims || (claims == other.claims && until < other.until);
    }

    WorkerRow claimedUntil(long tick) {
        return new WorkerRow(worker, (claims + 1) | 1, tick);
    }

    WorkerRow extendedTo(long tick) {
        return new WorkerRow(worker, claims, tick);
    }

    WorkerRow releasedAfter(long tick) {
        return new WorkerRow(worker, claims + 1, tick);
    }
}
