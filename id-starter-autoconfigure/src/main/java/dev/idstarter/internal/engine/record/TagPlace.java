package dev.idstarter.internal.engine.record;

import static dev.idstarter.internal.Text.quote;

/** A tag in a store. */
public record TagPlace(String store, String tag) {

    public static TagPlace parse(String stored) {
        int colon = stored.indexOf(':');
        return new TagPlace(stored.substring(0, Math.max(0, colon)), stored.substring(colon + 1));
    }

    public String inWords() {
        return "tag " + quote(tag) + " in the " + store + " store";
    }

    /** As it is stored: {@code redis:order}. */
    @Override
    public String toString() {
        return store + ":" + tag;
    }
}
