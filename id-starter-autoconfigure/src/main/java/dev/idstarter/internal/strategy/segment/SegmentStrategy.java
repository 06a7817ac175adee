package dev.idstarter.internal.strategy.segment;

import static dev.idstarter.internal.Text.quote;

import dev.idstarter.internal.engine.guard.Setup;
import dev.idstarter.internal.engine.guard.Strategy;
import dev.idstarter.internal.engine.record.TagSettings;
import dev.idstarter.internal.engine.store.OpenStore;
import dev.idstarter.internal.engine.tag.SeenCounters;
import dev.idstarter.internal.engine.tag.TagContext;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/**
 * Reserves ranges of numbers, and serves them from memory.
 *
 * @param step null if it was left to the row or the default
 */
public record SegmentStrategy(
        @Nullable Integer step, Duration headroom, long maxBuffer, boolean prefill, boolean perThread)
        implements Strategy {

    public static final String NAME = "segment";

    /** For a tag that is found in a store, whose first caller must not wait for more than its own number. */
    public static final SegmentStrategy FOUND =
            new SegmentStrategy(null, Duration.ofMinutes(5), 10_000_000, false, false);

    private static final int DEFAULT_STEP = 5000;

    @Override
    public String name() {
        return NAME;
    }

    @Override
    public boolean numbersOtherDays() {
        return false;
    }

    @Override
    public boolean keepsRowsWhenRenamed() {
        return false;
    }

    @Override
    public Setup<?> setup(TagSettings settings, OpenStore store) {
        LeaseStore leases = store.driver().counterStore(LeaseStore.class, "tag " + quote(settings.tag()));
        return leases != null
                ? new LeasedCounters(this, settings, leases)
                : new SegmentCounters(
                        this, settings, store, store.counterStore(SegmentStore.class, settings.tag(), NAME));
    }

    SegmentIssuer issuer(TagContext tag, TagSettings settings, int smallest, RangeSource source, SeenCounters seen) {
        ReservationSizing sizing = ReservationSizing.of(tag.format(), tag.capacity(), settings.start(), this, smallest);
        SegmentBuffer buffer = new SegmentBuffer(tag, source, sizing, seen);
        return perThread
                ? new ThreadOrderedIssuer(tag, buffer, prefill, sizing.largestBlock())
                : new SegmentIssuer(tag, buffer, prefill);
    }

    int stepOr(@Nullable Integer stored) {
        return step != null ? step : stored != null && stored > 0 ? stored : DEFAULT_STEP;
    }
}
