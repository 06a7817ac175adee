package dev.idstarter.internal.columns;

import static dev.idstarter.internal.Text.quote;

import dev.idstarter.StoreUnavailableException;
import dev.idstarter.internal.columns.MappedColumn.ScopeField;
import dev.idstarter.internal.engine.rows.IdColumn;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Function;
import javax.sql.DataSource;
import org.jspecify.annotations.Nullable;
import org.springframework.boot.actuate.endpoint.Access;
import org.springframework.boot.jdbc.DatabaseDriver;
import org.springframework.jdbc.CannotGetJdbcConnectionException;

/** A mapped column of a table. Its facts are read once the table is there. */
public final class SqlColumn implements IdColumn {

    /** These plan for the index only if the statement itself has the limit. */
    private static final Set<DatabaseDriver> WITH_LIMIT =
            Set.of(DatabaseDriver.MYSQL, DatabaseDriver.MARIADB, DatabaseDriver.POSTGRESQL, DatabaseDriver.H2);

    /** MySQL's errors for comparing a column with text outside its character set, which no row can have. */
    private static final Set<Integer> FOREIGN_TEXT = Set.of(1267, 1270, 1271, 3854, 3988);

    private final MappedColumn mapped;
    private final DataSource source;
    private final List<String> foreignRows;
    private final boolean scopeFormats;
    private volatile @Nullable TableFacts table;

    public SqlColumn(MappedColumn mapped, DataSource source) {
        this(mapped, source, List.of(), false);
    }

    /**
     * For a column in which equal text need not be the same ID.
     *
     * @param foreignRows SQL conditions for the rows that other tags have numbered
     * @param scopeFormats whether a scope may choose a format that spells another scope's IDs
     */
    SqlColumn(MappedColumn mapped, DataSource source, List<String> foreignRows, boolean scopeFormats) {
        this.foreignRows = foreignRows;
        this.scopeFormats = scopeFormats;
        this.mapped = mapped;
        this.source = source;
    }

    @Override
    public String name() {
        return (mapped.table() + "." + mapped.column()).replaceAll("[\"`]", "");
    }

    @Override
    public @Nullable Facts facts() {
        TableFacts known = table;
        if (known == null) {
            try {
                known = Queries.withConnection(
                                source, connection -> Optional.ofNullable(TableFacts.read(connection, mapped)))
                        .orElse(null);
            } catch (SQLException e) {
                if (isWithoutTenant(e)) {
                    return null;
                }
                throw unread(e);
            }
            table = known;
        }
        return known == null
                ? null
                : new Facts(
                        mapped.longs() || known.isNumeric(0),
                        known.isNumeric(0),
                        known.leads() || known.narrowed() ? Access.INDEXED : Access.UNINDEXED,
                        known.uniqueUnder(),
                        mapped.scope().stream().map(Objects::nonNull).toList());
    }

    /** A data source that routes by tenant has no database, and so no table, for a thread that has no tenant. */
    private static boolean isWithoutTenant(SQLException e) {
        return e.getCause() instanceof CannotGetJdbcConnectionException failure
                && failure.getCause() instanceof IllegalStateException;
    }

    @Override
    public void read(Selection selection, long deadline, Consumer<Row> reader) {
        TableFacts known = Objects.requireNonNull(table);
        List<@Nullable ScopeValue> scope = scopeValues(known);
        Map<String, List<Object>> conditions = conditions(known, selection);
        for (int i = 0; i < selection.scope().size(); i++) {
            ScopeValue part = scope.get(i);
            // In the tag's one format, an ID that prints its scope is the same ID whatever the row's other columns say.
            if (part != null && (scopeFormats || !selection.printed().get(i) || !known.leads())) {
                Object stored = part.stored(selection.scope().get(i));
                if (stored == null) {
                    return;
                }
                conditions.put(part.field().column() + " = ?", List.of(stored));
            }
        }
        String sql = "SELECT " + String.join(", ", TableFacts.selected(mapped)) + " FROM " + mapped.table() + " WHERE "
                + String.join(" AND ", conditions.keySet());
        if (selection.limit() > 0) {
            sql += " ORDER BY " + mapped.column() + (selection.descending() ? " DESC" : "")
                    + (WITH_LIMIT.contains(known.driver()) ? " LIMIT " + selection.limit() : "");
        }
        try {
            Queries.run(
                    source,
                    sql,
                    conditions.values().stream().flatMap(List::stream).toList(),
                    selection.limit(),
                    deadline,
                    row -> {
                        List<@Nullable String> values = new ArrayList<>();
                        int at = 2;
                        for (ScopeValue part : scope) {
                            values.add(part == null ? null : part.read(row, at++));
                        }
                        reader.accept(new Row(String.valueOf(Queries.text(row, 1)), values));
                    });
        } catch (SQLException e) {
            boolean mySql = known.driver() == DatabaseDriver.MYSQL || known.driver() == DatabaseDriver.MARIADB;
            if (!isWithoutTenant(e) && !(mySql && FOREIGN_TEXT.contains(e.getErrorCode()))) {
                throw unread(e);
            }
        }
    }

    private List<@Nullable ScopeValue> scopeValues(TableFacts known) {
        List<@Nullable ScopeValue> values = new ArrayList<>();
        int at = 1;
        for (ScopeField field : mapped.scope()) {
            values.add(field == null ? null : new ScopeValue(field, known.isNumeric(at), known.isBinary(at++)));
        }
        return values;
    }

    /** Each condition on the ID's column, with its arguments. */
    private Map<String, List<Object>> conditions(TableFacts known, Selection selection) {
        String column = mapped.column();
        Function<String, Object> typed = value -> known.isNumeric(0) ? (Object) Long.valueOf(value) : value;
        Map<String, List<Object>> conditions = new LinkedHashMap<>();
        conditions.put(column + " IS NOT NULL", List.of());
        foreignRows.forEach(rows -> conditions.put("NOT (" + rows + ")", List.of()));
        Optional.ofNullable(selection.from())
                .ifPresent(from -> conditions.put(column + " >= ?", List.of(typed.apply(from))));
        Optional.ofNullable(selection.to()).ifPresent(to -> conditions.put(column + " <= ?", List.of(typed.apply(to))));
        if (!selection.among().isEmpty()) {
            conditions.put(
                    column + " IN ("
                            + String.join(
                                    ", ", Collections.nCopies(selection.among().size(), "?")) + ")",
                    selection.among().stream().map(typed).toList());
        }
        Shape like = selection.like();
        if (!known.isNumeric(0) && !(like.head().isEmpty() && like.tail().isEmpty())) {
            conditions.put(
                    column + " LIKE ? ESCAPE '!'",
                    List.of(escaped(like.head()) + "_".repeat(like.width()) + escaped(like.tail()) + "%"));
        }
        return conditions;
    }

    private static String escaped(String text) {
        return text.replaceAll("[!%_]", "!$0");
    }

    private StoreUnavailableException unread(SQLException cause) {
        return new StoreUnavailableException(
                "Could not read " + name() + " for tag " + quote(mapped.tag()) + ": "
                        + quote(String.valueOf(cause.getMessage())) + ".",
                cause);
    }
}
