package dev.idstarter.internal.strategy.sharded;

import dev.idstarter.internal.engine.guard.Setup;
import dev.idstarter.internal.engine.guard.Strategy;
import dev.idstarter.internal.engine.record.TagSettings;
import dev.idstarter.internal.engine.store.OpenStore;
import dev.idstarter.internal.format.IdFormat;
import org.jspecify.annotations.Nullable;

/**
 * Commits each ID in one of several rows, whose numbers never meet.
 *
 * @param shards null if it was left to the rows or the default
 */
public record ShardedStrategy(@Nullable Integer shards) implements Strategy {

    public static final String NAME = "sharded-step";

    @Override
    public String name() {
        return NAME;
    }

    @Override
    public String datePattern() {
        return "yyyyMMdd";
    }

    @Override
    public IdFormat format(TagSettings settings) {
        return settings.format("", 1);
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
        ShardStore counterStore = store.counterStore(ShardStore.class, settings.tag(), NAME);
        return new ShardedCounters(
                settings, store, counterStore, new ShardPlanner(settings, shards, store, counterStore));
    }
}
