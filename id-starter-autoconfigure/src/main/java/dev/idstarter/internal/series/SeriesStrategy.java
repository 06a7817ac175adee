package dev.idstarter.internal.series;

import dev.idstarter.internal.engine.Counters;
import dev.idstarter.internal.engine.Store;
import dev.idstarter.internal.engine.Strategy;
import dev.idstarter.internal.engine.TagSettings;

/**
 * Keeps one row per scope and period, and no number in memory.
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
    public boolean isMovable(TagSettings settings) {
        return !gapless && settings.format().scope().isEmpty();
    }

    @Override
    public boolean numbersOtherDays() {
        return true;
    }

    @Override
    public Counters<?> counters(TagSettings settings, Store store) {
        SeriesStore steps = store.steps(SeriesStore.class, settings.tag(), this);
        return new SeriesCounters(settings, store, steps, gapless ? steps.callersRows(settings.tag()) : null);
    }
}
