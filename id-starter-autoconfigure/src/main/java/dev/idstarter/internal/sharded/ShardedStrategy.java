package dev.idstarter.internal.sharded;

import dev.idstarter.internal.engine.Counters;
import dev.idstarter.internal.engine.Store;
import dev.idstarter.internal.engine.Strategy;
import dev.idstarter.internal.engine.TagSettings;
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
    public Counters<?> counters(TagSettings settings, Store store) {
        ShardStore steps = store.steps(ShardStore.class, settings.tag(), this);
        return new ShardedCounters(settings, store, steps, new ShardPlanner(settings, shards, store, steps));
    }
}
