package dev.idstarter.internal.strategy.snowflake;

import dev.idstarter.internal.engine.store.StoreClock;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.atomic.AtomicLongArray;

/**
 * The current tick of one claim, and its sequence.
 *
 * <p>Invariant: the tick and the next sequence number are one atomic word, so each pair is drawn once. Any thread may call
 * {@link #next} and {@link #awaitNext}; the rest is called under the lock of {@link WorkerClaimKeeper}, which only ever raises the tick.
 */
final class Ticks {

    /** What a draw gives once the tick has ended. */
    static final long NONE = -1;

    /** Leaves room for the draws that overshoot the widest sequence, each of which then takes its excess back. */
    private static final int COUNT_BITS = Long.SIZE - BitLayout.TIME_BITS;

    private static final long COUNT = (1L << COUNT_BITS) - 1;
    private static final long TICK_NANOS = 1_000_000;

    /** The word lies in the middle of its array, on a cache line of its own. */
    private static final int WORD = 16;

    private final AtomicLongArray state = new AtomicLongArray(2 * WORD);
    private final StoreClock clock;
    private final long epoch;
    private final int timeShift;
    private final int perTick;
    private final long worker;
    private volatile long tick;
    private volatile long beganNanos = System.nanoTime();
    private long firstCount;
    private long drawnBefore;
    private boolean busy;

    /** Gives no ID until it is turned to a tick above {@code after}. */
    Ticks(BitLayout layout, StoreClock clock, int worker, long after) {
        this.clock = clock;
        this.epoch = layout.epoch();
        this.timeShift = layout.timeShift();
        this.perTick = layout.perTick();
        this.worker = (long) worker << layout.sequenceBits();
        this.tick = after;
        this.firstCount = perTick;
        state.set(WORD, perTick);
    }

    /** The first of up to {@code count} consecutive IDs, as far as the tick has them; or {@link #NONE}. */
    long next(int count) {
        if (!clock.isBefore(tick + 1)) {
            return NONE;
        }
        long word = state.getAndAdd(WORD, count);
        return (word & COUNT) < perTick ? idOf(word) : NONE;
    }

    private long idOf(long word) {
        return (word >>> COUNT_BITS) << timeShift | worker | (word & COUNT);
    }

    /** The last tick that may have been used. */
    long tick() {
        return tick;
    }

    /** Whether a tick may follow that the clock has not reached. So ticks are used no faster than real time passes. */
    boolean hasLasted() {
        return System.nanoTime() - beganNanos >= TICK_NANOS;
    }

    /** Spins for a millisecond at most, since a sleep would waste most of the next tick. */
    void awaitNext(long usedUp) {
        while (tick == usedUp && clock.isBefore(usedUp + 1) && !hasLasted()) {
            Thread.onSpinWait();
        }
    }

    /** Lets no more IDs be drawn in this tick. */
    void end() {
        long count = Math.min(perTick, state.getAndSet(WORD, perTick) & COUNT);
        if (firstCount < perTick) {
            busy = count - firstCount > perTick / 4;
            drawnBefore += count - firstCount;
            firstCount = perTick;
        }
    }

    /**
     * Begins a later tick, once this one has ended, and draws from it. At a low rate the sequence begins at random in its
     * lower half, so that the low bits are even.
     */
    long turn(long later, int count) {
        firstCount = busy ? 0 : ThreadLocalRandom.current().nextInt(perTick / 2);
        long word = (later - epoch) << COUNT_BITS | firstCount;
        beganNanos = System.nanoTime();
        state.set(WORD, word + count);
        tick = later;
        return idOf(word);
    }

    long drawn() {
        return drawnBefore + Math.min(perTick, state.get(WORD) & COUNT) - firstCount;
    }
}
