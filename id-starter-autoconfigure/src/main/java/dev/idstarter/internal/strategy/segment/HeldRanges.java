package dev.idstarter.internal.strategy.segment;

import java.time.LocalDate;
import java.util.ArrayDeque;
import java.util.Deque;

/** The reserved, unissued numbers of one period that are not in the window, lowest first. Guarded by the buffer's lock. */
final class HeldRanges {

    record Range(long first, long count) {}

    final LocalDate period;

    /** How much was held after the latest reservation. */
    long level;

    /** The size of the fetch that is in flight, or whose retry is waiting; 0 if there is none. */
    long asked;

    /** Whether to keep this holding filled. An idle tag opens no counter for a new period. */
    boolean wanted;

    private final Deque<Range> ranges = new ArrayDeque<>(2);
    private long count;
    private long last;

    HeldRanges(LocalDate period) {
        this.period = period;
    }

    boolean isFetching() {
        return asked > 0;
    }

    long count() {
        return count;
    }

    /** Leaves out a range that a later one has overtaken, so that numbers rise. */
    void append(Range range) {
        if (range.first() > last) {
            last = range.first() + range.count() - 1;
            ranges.addLast(range);
            count += range.count();
        }
    }

    void putBack(Range range) {
        if (range.count() > 0) {
            ranges.addFirst(range);
            count += range.count();
        }
    }

    /** Removes up to {@code most} consecutive numbers from the low end; none if it is empty. */
    Range remove(long most) {
        Range head = ranges.pollFirst();
        if (head == null) {
            return new Range(0, 0);
        }
        count -= head.count();
        long taken = Math.min(most, head.count());
        putBack(new Range(head.first() + taken, head.count() - taken));
        return new Range(head.first(), taken);
    }

    void clear() {
        ranges.clear();
        count = 0;
        level = 0;
        last = 0;
    }
}
