package dev.idstarter.internal.strategy.series;

import dev.idstarter.internal.engine.guard.Setup;
import dev.idstarter.internal.engine.guard.Strategy;
import dev.idstarter.internal.engine.record.TagSettings;
import dev.idstarter.internal.engine.store.OpenStore;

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
    public boolean keepsRowsWhenRenamed() {
        return true;
    }

    @Override
    public boolean numbersOtherDays() {
        return true;
    }

    @Override
    public Setup<?> setup(TagSettings settings, OpenStore store) {
        SeriesStore counterStore = store.counterStore(SeriesStore.class, settings.tag(), NAME);
        return new SeriesCounters(
                settings, store, counterStore, gapless ? counterStore.callersRows(settings.tag()) : null);
    }
}
