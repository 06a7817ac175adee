package dev.idstarter.internal.segment;

import java.time.Duration;
import org.jspecify.annotations.Nullable;

/** The checked settings that only a segment tag has. A null step was left to the row or the default. */
public record SegmentSettings(
        @Nullable Integer step, Duration headroom, long maxBuffer, boolean prefill, boolean perThread) {

    private static final int DEFAULT_STEP = 5000;

    int stepOr(@Nullable Integer stored) {
        return step != null ? step : stored != null && stored > 0 ? stored : DEFAULT_STEP;
    }
}
