package dev.idstarter.autoconfigure;

import dev.idstarter.autoconfigure.TagProperties.Store;
import dev.idstarter.internal.engine.Strategy;
import dev.idstarter.internal.engine.TagSettings;
import dev.idstarter.internal.segment.SegmentSettings;
import org.jspecify.annotations.Nullable;

/** All the checked settings of one tag. */
record TagConfig(
        Strategy strategy,
        Store store,
        TagSettings settings,
        SegmentSettings segment,
        @Nullable Integer shards,
        @Nullable String floorQuery) {

    String tag() {
        return settings.tag();
    }
}
