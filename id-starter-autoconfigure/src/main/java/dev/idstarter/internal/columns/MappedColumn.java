package dev.idstarter.internal.columns;

import java.util.List;
import java.util.Objects;
import javax.sql.DataSource;
import org.jspecify.annotations.Nullable;

/**
 * Where a persistence framework stores an annotated member. Names are as SQL has them, with their quotes.
 *
 * @param source null for the application's primary one
 * @param longs whether the member is a number
 * @param scope for each path of the member's scope, its column in the same table; null for a path that has none
 * @param ownRows an SQL condition for the rows of the classes that the tag numbers; null if no column tells the classes apart
 */
public record MappedColumn(
        String tag,
        @Nullable DataSource source,
        String table,
        String column,
        boolean longs,
        List<@Nullable ScopeField> scope,
        @Nullable String ownRows) {

    public MappedColumn(
            String tag,
            @Nullable DataSource source,
            String table,
            String column,
            boolean longs,
            List<@Nullable ScopeField> scope) {
        this(tag, source, table, column, longs, scope, null);
    }

    public MappedColumn withOwnRows(@Nullable String condition) {
        return new MappedColumn(tag, source, table, column, longs, scope, condition);
    }

    boolean isSameColumnAs(MappedColumn other) {
        return Objects.equals(source, other.source)
                && table.equalsIgnoreCase(other.table)
                && column.equalsIgnoreCase(other.column);
    }

    /**
     * The column of one part of a scope.
     *
     * @param type of the entity's property
     */
    public record ScopeField(String column, Class<?> type) {}
}
