package dev.idstarter.internal.sharded;

import dev.idstarter.internal.engine.Opener;
import dev.idstarter.internal.engine.StoreLink;
import dev.idstarter.internal.engine.TagSettings;
import dev.idstarter.internal.engine.Verifier;
import dev.idstarter.internal.sharded.ShardStore.Reading;
import java.time.Duration;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** The sharded-step tags of one store, which share one round of verification. */
public final class ShardedTags {

    private final StoreLink link;
    private final ShardStore store;
    private final Verifier<String, Supplier<Reading>> verifier;

    public ShardedTags(StoreLink link, ShardStore store, Duration verifyInterval) {
        this.link = link;
        this.store = store;
        this.verifier = new Verifier<>(link, verifyInterval, store, store::read);
    }

    /**
     * Prepares to open a tag.
     *
     * @param shards null if it was left to the rows or the default
     */
    public Opener opener(TagSettings settings, @Nullable Integer shards) {
        return new ShardedOpener(link, store, verifier, settings, shards);
    }
}
