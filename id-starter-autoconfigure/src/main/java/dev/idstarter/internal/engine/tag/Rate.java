package dev.idstarter.internal.engine.tag;

import dev.idstarter.internal.engine.store.StoreClock;
import java.time.Duration;

/**
 * IDs a second, as an exponential moving average of a running total. A burst counts as spread over the whole span, so a
 * few quick calls don't look like heavy demand. Not thread-safe.
 */
public final class Rate {

    public static final Duration USUAL_SPAN = Duration.ofSeconds(30);

    private final StoreClock clock;
    private final double spanSeconds;
    private long lastNanos = System.nanoTime();
    private long lastMillis;
    private long lastTotal;
    private double perSecond;

    public Rate(StoreClock clock, Duration span) {
        this.clock = clock;
        this.spanSeconds = (double) span.toNanos() / 1e9;
        this.lastMillis = clock.millis();
    }

    /** What a burst of this many IDs adds to the rate. */
    public double ofBurst(long count) {
        return (double) count / spanSeconds;
    }

    public double update(long total) {
        long nanos = System.nanoTime();
        long millis = clock.millis();
        // The clock also counts time that nanoTime misses, as in a suspended machine. One millisecond is its grain.
        double seconds =
                Math.max(1e-9, Math.max((double) (nanos - lastNanos) / 1e9, (double) (millis - lastMillis - 1) / 1e3));
        double weight = -Math.expm1(-seconds / spanSeconds);
        perSecond += weight * ((double) (total - lastTotal) / seconds - perSecond);
        lastNanos = nanos;
        lastMillis = millis;
        lastTotal = total;
        return perSecond;
    }
}
