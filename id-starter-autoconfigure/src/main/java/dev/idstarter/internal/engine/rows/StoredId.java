package dev.idstarter.internal.engine.rows;

import static dev.idstarter.internal.Text.quote;

import org.jspecify.annotations.Nullable;

/** An ID that a column holds, and the counter's number in it. */
public record StoredId(String id, long number, String column) {

    static @Nullable StoredId higher(@Nullable StoredId one, @Nullable StoredId other) {
        return one == null || (other != null && other.number > one.number) ? other : one;
    }

    /** For messages. */
    @Override
    public String toString() {
        return quote(id) + " in " + column;
    }
}
