package dev.idstarter.internal.strategy.segment;

import dev.idstarter.internal.engine.tag.Capacity;
import dev.idstarter.internal.engine.tag.Rate;
import dev.idstarter.internal.format.IdFormat;
import java.time.Duration;

/**
 * When to reserve, and how much. The target is {@code headroom} at the recent rate; a busy tag holds between one and one
 * and a half targets, and any other at most two steps.
 *
 * @param cap the most numbers to hold of one period
 * @param firstStep the step until the process has issued more than that
 */
record ReservationSizing(long firstStep, long step, Duration headroom, long cap, long maxBuffer) {

    /** What a node holds is lost to the others, and to a restart, so it stays a small part of a narrow format. */
    static ReservationSizing of(IdFormat format, Capacity capacity, long start, SegmentStrategy strategy, int step) {
        long cap = strategy.maxBuffer();
        boolean explicit = strategy.step() != null;
        if (format.digits() > 0) {
            long share = Math.max(1, (format.maxNumber() - start + 1) / 100);
            cap = Math.min(cap, Math.max(share, explicit ? 2L * step : 0));
        }
        long first = explicit ? step : Math.min(step, Math.max(1, capacity.size() / 10_000));
        return new ReservationSizing(first, step, strategy.headroom(), cap, strategy.maxBuffer());
    }

    /** The sizing once the process has issued this many IDs. The step grows with them, and so does what a crash loses. */
    ReservationSizing after(long issued) {
        return issued >= step
                ? this
                : new ReservationSizing(firstStep, Math.max(firstStep, issued), headroom, cap, maxBuffer);
    }

    /** The sizing of each of two periods that are held together. */
    ReservationSizing shared() {
        return new ReservationSizing(firstStep, step, headroom, Math.min(cap, Math.max(1, maxBuffer / 2)), maxBuffer);
    }

    boolean adapts() {
        return !headroom.isZero();
    }

    /** Short enough to follow demand well within the headroom, long enough that a burst counts only ten times. */
    Duration rateSpan() {
        return adapts() ? Duration.ofNanos(headroom.toNanos() / 10) : Rate.USUAL_SPAN;
    }

    /** A tag that has not yet issued one step is not busy, however close together its calls were. */
    long target(double rate, long issued) {
        return issued < step ? 0 : (long) Math.min((double) cap, rate * (double) headroom.toMillis() / 1000);
    }

    /** A reservation is due when no more than this is held. It leaves room for a step where the cap allows. */
    long low(long level, long target) {
        long most = Math.min(cap * 2 / 3, Math.max(cap / 2, cap - step));
        return Math.max(Math.min(level, cap) / 2, Math.min(target, most));
    }

    /**
     * How many numbers to reserve.
     *
     * @param heldElsewhere what the process holds, or has asked for, of the tag's other period
     */
    long refill(long held, long heldElsewhere, long target) {
        long room = Math.min(cap, maxBuffer - heldElsewhere) - held;
        return Math.max(0, Math.min(room, Math.max(step, target + target / 2 - held)));
    }

    /** The largest block for one thread: small beside the cap, since every thread may hold one. */
    int largestBlock() {
        return (int) Math.max(1, Math.min(1024, cap / 256));
    }
}
