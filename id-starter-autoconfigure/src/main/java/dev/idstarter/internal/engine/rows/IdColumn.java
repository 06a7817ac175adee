package dev.idstarter.internal.engine.rows;

import dev.idstarter.internal.format.IdFormat;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** A column of the application that holds a tag's IDs. It is read on the calling thread. */
public interface IdColumn {

    /**
     * How a column can be searched.
     *
     * @param longs whether it holds the IDs as {@code nextLong} gives them
     * @param numeric whether its values sort as numbers, whatever their length
     * @param access how its rows can be found
     * @param uniqueUnder the collation under which a unique index compares its IDs; null if there is no such index
     * @param scope for each part of the tag's scope, whether the row has a column for it
     */
    record Facts(
            boolean longs,
            boolean numeric,
            Access access,
            @Nullable String uniqueUnder,
            List<Boolean> scope) {

        /** With {@code scopeFormats}, a scope may choose a format that prints no part of it. */
        public boolean tellScopeOf(IdFormat format, boolean scopeFormats) {
            return scopeFormats ? !scope.contains(false) : tellScopeOf(format);
        }

        /** Whether a row's scope can be told, from its ID or its other columns. */
        public boolean tellScopeOf(IdFormat format) {
            return format.unprintedScope().stream()
                    .allMatch(name -> scope.get(format.scope().indexOf(name)));
        }
    }

    enum Access {
        /** An index sorts the values as they are printed: numbers by value, and text letter by letter. */
        INDEXED,
        /** They sort in the same way, but each search reads the whole table. */
        UNINDEXED,
        /** The user's own query selects the rows, and a selection can neither narrow nor sort them. */
        BY_HAND
    }

    /**
     * Which rows to read. A column may return more.
     *
     * @param scope the values of the scope; empty for all scopes
     * @param printed for each of those values, whether the IDs print it
     * @param from the lowest value, and {@code to} the highest; null for no limit
     * @param like what a value looks like, if it is text
     * @param among the only values to look for; empty for all
     * @param limit how many rows, from {@code to} down if {@code descending}, and else from {@code from} up; 0 for all,
     *     in any order
     */
    record Selection(
            List<String> scope,
            List<Boolean> printed,
            @Nullable String from,
            @Nullable String to,
            Shape like,
            List<String> among,
            boolean descending,
            int limit) {}

    /** Text that begins with {@code head}, and has {@code tail} after {@code width} more characters. */
    record Shape(String head, int width, String tail) {}

    /**
     * One row.
     *
     * @param scope the value of each part of the scope that has a column, and null for the others
     */
    record Row(String value, List<@Nullable String> scope) {}

    /** For messages, such as {@code orders.order_no}. */
    String name();

    /** Null if the table is not there. */
    @Nullable
    Facts facts();

    /**
     * Reads the rows, soft-deleted ones and those of all tenants too.
     *
     * @param deadline by {@code nanoTime}
     * @throws StoreUnavailableException if they can't be read by then
     */
    void read(Selection selection, long deadline, Consumer<Row> reader);
}
