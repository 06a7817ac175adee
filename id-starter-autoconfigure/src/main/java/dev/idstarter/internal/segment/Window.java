package dev.idstarter.internal.segment;

/**
 * The numbers that callers may take without a lock: {@code first + i} for each {@code i} below {@code count}.
 *
 * <p>Invariant: the cursor only rises and each index is returned by one atomic step, so no two callers get the same one.
 * A window is never reused. Its day is final, so a number can't meet the date of another period.
 */
final class Window extends Cursor {

    private static final long serialVersionUID = 1L;

    /** Above any count, and far enough from overflow for every late caller's increment. */
    private static final long CLOSED = Long.MAX_VALUE / 2;

    final long first;
    final long count;
    final transient Day day;

    Window(Day day, long first, long count) {
        this.day = day;
        this.first = first;
        this.count = count;
    }

    /** Takes exactly {@code n} numbers and returns the first index, or takes none and returns -1. */
    long takeAll(int n) {
        for (long at = get(); at + n <= count; at = get()) {
            if (compareAndSet(at, at + n)) {
                return at;
            }
        }
        return -1;
    }

    long used() {
        return Math.min(get(), count);
    }

    /** Ends the window and returns how many numbers were taken; nobody will take the rest. */
    long close() {
        return Math.min(getAndSet(CLOSED), count);
    }
}
