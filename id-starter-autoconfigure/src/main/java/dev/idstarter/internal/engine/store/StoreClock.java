package dev.idstarter.internal.engine.store;

import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.concurrent.atomic.AtomicBoolean;

/**
 * The time from which a node takes its period: the earlier of its own and the store's plus the allowed skew, so that one
 * wrong clock can't carry a tag into the future. The store's time is its last reading advanced by {@code nanoTime}, and
 * so goes on through an outage. Until the first reading there is no limit.
 */
public final class StoreClock {

    private static final long NO_READING = Long.MAX_VALUE / 2;

    private final Clock own;
    private final long skew;
    private final Notices notices;
    private final AtomicBoolean limited = new AtomicBoolean();
    private volatile long storeMinusTicks = NO_READING;

    StoreClock(Clock own, Duration maxSkew, Notices notices) {
        this.notices = notices;
        this.own = own;
        this.skew = maxSkew.toMillis();
    }

    /** Takes a reading that has just arrived. Its time on the way only makes the limit stricter. */
    public void storeSays(long millis) {
        storeMinusTicks = millis - ticks();
    }

    public long storeMillis() {
        return storeMinusTicks + ticks();
    }

    /** The store's time, or this node's if the store's is ahead by more than the allowed skew, as after a jump of its clock. */
    public long trustedStoreMillis() {
        long mine = own.millis();
        long stores = storeMillis();
        return stores - skew > mine ? mine : stores;
    }

    public long limit() {
        return storeMillis() + skew;
    }

    public long millis() {
        long mine = own.millis();
        long limit = limit();
        if (mine > limit && !limited.get() && limited.compareAndSet(false, true)) {
            notices.warn(
                    "This node's clock says " + Instant.ofEpochMilli(mine) + ", more than id-starter.max-clock-skew"
                            + " ahead of the store's " + Instant.ofEpochMilli(limit - skew)
                            + ". Dates in IDs are held to that limit. Correct the clock that is wrong.");
        } else if (mine <= limit - skew / 2 && limited.get() && limited.compareAndSet(true, false)) {
            notices.info("This node's clock is within id-starter.max-clock-skew of the store's again.");
        }
        return Math.min(mine, limit);
    }

    /** Whether the limit has lately applied. The last reading may be at fault: a suspended machine misses time. */
    public boolean isLimiting() {
        return limited.get();
    }

    /** Costs one read of the node's clock while the answer is yes. */
    public boolean isBefore(long millis) {
        return own.millis() < millis || millis() < millis;
    }

    private static long ticks() {
        return System.nanoTime() / 1_000_000;
    }
}
