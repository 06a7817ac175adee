package dev.idstarter.internal.jdbc.counters;

import dev.idstarter.internal.engine.record.CounterKey;
import dev.idstarter.internal.jdbc.connection.Sql;
import dev.idstarter.internal.strategy.series.ScopeRows;
import dev.idstarter.internal.strategy.series.ScopeRows.CounterRow;
import dev.idstarter.internal.strategy.series.SeriesStore;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.springframework.jdbc.core.RowMapper;

/** The query for {@link ScopeRows#counters}. It walks the primary key, so a late page costs what the first does. */
record CounterQuery(String sql, List<Object> arguments) {

    static final RowMapper<CounterRow> ROW =
            (row, i) -> new CounterRow(row.getString(1), LocalDate.parse(row.getString(2)), row.getLong(3));

    static CounterQuery of(String table, CounterKey tag, List<String> scopes, @Nullable CounterRow after, int most) {
        StringBuilder sql = new StringBuilder("SELECT scope_key, period_start, " + SeriesRows.NUMBER + " FROM " + table
                + " WHERE tag = ? AND scope_key <> ?");
        List<Object> arguments = new ArrayList<>(List.of(tag.storedAs(), SeriesStore.MARKER_SCOPE));
        if (!scopes.isEmpty()) {
            sql.append(" AND scope_key IN (").append(Sql.marks(scopes.size())).append(")");
            arguments.addAll(scopes);
        }
        if (after != null) {
            sql.append(" AND scope_key >= ? AND (scope_key > ? OR period_start > ?)");
            arguments.addAll(
                    List.of(after.scope(), after.scope(), after.period().toString()));
        }
        return new CounterQuery(sql + " ORDER BY tag, scope_key, period_start LIMIT " + most, arguments);
    }
}
