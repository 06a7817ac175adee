package dev.idstarter.internal.strategy.segment;

/**
 * The numbers that callers may take without a lock: {@code first + i} for each {@code i} below {@code count}.
 *
 * <p>Invariant: the cursor only rises and each index is returned by one atomic step, so no two callers get the same one.
 * A window is never reused. Its day is final, so a number can't meet the date of another period.
 */
final class Window extends Cursor {

    /** Above any count, and far enough from overflow for every late caller's increment. */
    private static final long CLOSED = Long.MAX_VALUE / 2;

    final long first;
    final long count;
    final IssueDay day;

    Window(IssueDay day, long first, long count) {
        this.day = day;
        this.first = first;
        this.count = count;
    }

    /** Takes {@code n} indexes and returns the first. Only those below {@code count} are the caller's. */
    long advance(long n) {
        return POSITION.getAndAdd(this, n);
    }

    /** Takes exactly {@code n} numbers and returns the first index, or takes none and returns -1. */
    long takeAll(int n) {
        for (long at = position; at + n <= count; at = position) {
            if (POSITION.compareAndSet(this, at, at + n)) {
                return at;
            }
        }
        return -1;
    }

    long used() {
        return Math.min(position, count);
    }

    /** Ends the window and returns how many numbers were taken; nobody will take the rest. */
    long close() {
        return Math.min(POSITION.getAndSet(this, CLOSED), count);
    }
}
