package dev.idstarter.internal.engine;

import static dev.idstarter.internal.Text.quote;

/** A tag in a store. */
public record Place(String store, String tag) {

    public static Place parse(String stored) {
        int colon = stored.indexOf(':');
        return new Place(stored.substring(0, Math.max(0, colon)), stored.substring(colon + 1));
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
