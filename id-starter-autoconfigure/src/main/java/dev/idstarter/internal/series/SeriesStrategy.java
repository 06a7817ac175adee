package dev.idstarter.internal.series;

import dev.idstarter.internal.SetupException;
import dev.idstarter.internal.engine.Counters;
import dev.idstarter.internal.engine.Store;
import dev.idstarter.internal.engine.Strategy;
import dev.idstarter.internal.engine.TagSettings;

/**
 * Keeps one row per scope and period, and nothing in memory.
 *
 * @param gapless whether a number is part of the caller's transaction
 */
public record SeriesStrategy(boolean gapless) implements Strategy {

    public static final String NAME = "series";

    @Override
    public String name() {
        return NAME;
    }

    @Override
    public Counters<?> counters(TagSettings settings, Store store) {
        throw new SetupException("The strategy series is not built yet.", "Use another.");
    }
}
