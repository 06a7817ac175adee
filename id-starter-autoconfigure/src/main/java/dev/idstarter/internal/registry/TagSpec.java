package dev.idstarter.internal.registry;

import dev.idstarter.internal.engine.Place;
import dev.idstarter.internal.engine.Strategy;
import dev.idstarter.internal.engine.TagSettings;
import org.jspecify.annotations.Nullable;

/**
 * All the checked settings of one tag.
 *
 *
 * @param movedFrom the tag that this one continues
 * @param declaredNew whether the user has said that it continues none
 */
public record TagSpec(
        TagSettings settings,
        Strategy strategy,
        String store,
        @Nullable String floorQuery,
        @Nullable Place movedFrom,
        boolean declaredNew) {

    public String tag() {
        return settings.tag();
    }

    TagSpec with(TagSettings other) {
        return new TagSpec(other, strategy, store, floorQuery, movedFrom, declaredNew);
    }

    Place place() {
        return new Place(store, tag());
    }
}
