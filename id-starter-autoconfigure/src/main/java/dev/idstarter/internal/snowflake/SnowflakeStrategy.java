package dev.idstarter.internal.snowflake;

import dev.idstarter.internal.SetupException;
import dev.idstarter.internal.engine.Counters;
import dev.idstarter.internal.engine.Store;
import dev.idstarter.internal.engine.Strategy;
import dev.idstarter.internal.engine.TagSettings;
import java.time.Duration;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * Makes each key of the time, a worker number and a sequence, with the time reserved from the store.
 *
 * @param workers the range of worker numbers, as it is written; null for all
 */
public record SnowflakeStrategy(
        Instant epoch,
        int workerBits,
        int sequenceBits,
        @Nullable String workers,
        Duration headroom) implements Strategy {

    public static final String NAME = "snowflake";

    @Override
    public String name() {
        return NAME;
    }

    @Override
    public Counters<?> counters(TagSettings settings, Store store) {
        throw new SetupException("The strategy snowflake is not built yet.", "Use another.");
    }
}
