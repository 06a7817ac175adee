package dev.idstarter.internal.registry;

import dev.idstarter.internal.engine.guard.Strategy;
import dev.idstarter.internal.engine.record.TagPlace;
import dev.idstarter.internal.engine.record.TagSettings;
import org.jspecify.annotations.Nullable;

/**
 * All the checked settings of one tag.
 *
 * @param movedFrom the tag that this one continues
 * @param declaredNew whether the user has said that it continues none
 * @param checkData whether its counter is compared with the columns that hold its IDs
 */
public record TagSpec(
        TagSettings settings,
        Strategy strategy,
        String store,
        @Nullable String floorQuery,
        @Nullable TagPlace movedFrom,
        boolean declaredNew,
        boolean checkData) {

    public String tag() {
        return settings.tag();
    }

    TagSpec with(TagSettings other) {
        return new TagSpec(other, strategy, store, floorQuery, movedFrom, declaredNew, checkData);
    }

    TagPlace place() {
        return new TagPlace(store, tag());
    }
}
