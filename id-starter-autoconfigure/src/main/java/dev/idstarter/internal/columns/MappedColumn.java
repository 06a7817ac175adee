package dev.idstarter.internal.columns;

import java.util.List;
import javax.sql.DataSource;
import org.jspecify.annotations.Nullable;

/**
 * Where a persistence framework stores an annotated member. Names are as SQL has them, with their quotes.
 *
 * @param source null for the application's primary one
 * @param longs whether the member is a number
 * @param scope for each path of the member's scope, its column in the same table; null for a path that has none
 */
public record MappedColumn(
        String tag,
        @Nullable DataSource source,
        String table,
        String column,
        boolean longs,
        List<@Nullable ScopeField> scope) {

    /**
     * The column of one part of a scope.
     *
     * @param type of the entity's property
     */
    public record ScopeField(String column, Class<?> type) {}
}
