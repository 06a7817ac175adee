package dev.idstarter.internal.engine.guard;

import dev.idstarter.internal.engine.record.TagSettings;
import dev.idstarter.internal.engine.store.OpenStore;
import dev.idstarter.internal.format.IdFormat;

/** A way to take numbers from a store, with one tag's settings for it. Each has a package of its own. */
public interface Strategy {

    /** The value of the property {@code strategy}, and of the state record's field. */
    String name();

    /** The date pattern of a tag that sets none. */
    default String datePattern() {
        return "none";
    }

    /** Refuses settings that can't work, whatever the store holds. */
    default void check(TagSettings settings) {}

    /** Whether a renamed tag can go on in the rows of its former name, so that no number has to be carried over. */
    boolean keepsRowsWhenRenamed();

    /** Whether a caller may ask for the ID of another day than today. */
    boolean numbersOtherDays();

    /** Whether each scope may choose a format of its own. */
    default boolean scopeFormats() {
        return false;
    }

    /** The narrowest format that a tag can turn out to have, before its store is asked. */
    default IdFormat format(TagSettings settings) {
        return settings.format("", 0);
    }

    /** The tag's counters in this store. Does no I/O. */
    Setup<?> setup(TagSettings settings, OpenStore store);
}
