package dev.idstarter.internal.jdbc.counters;

import static dev.idstarter.internal.Text.property;
import static dev.idstarter.internal.Text.quote;

import dev.idstarter.internal.SetupException;
import dev.idstarter.internal.engine.record.CounterKey;
import dev.idstarter.internal.engine.record.TagRecord;
import dev.idstarter.internal.engine.store.Ceiling;
import dev.idstarter.internal.engine.store.Probe;
import dev.idstarter.internal.engine.store.Reading;
import dev.idstarter.internal.engine.tag.Capacity;
import dev.idstarter.internal.jdbc.connection.CallersTransaction;
import dev.idstarter.internal.jdbc.connection.Connections.Session;
import dev.idstarter.internal.jdbc.connection.Database;
import dev.idstarter.internal.jdbc.connection.Sql;
import dev.idstarter.internal.jdbc.schema.RowNames;
import dev.idstarter.internal.jdbc.schema.Schema;
import dev.idstarter.internal.jdbc.schema.SimilarRowNames;
import dev.idstarter.internal.jdbc.schema.Table;
import dev.idstarter.internal.jdbc.schema.TableKind;
import dev.idstarter.internal.strategy.segment.SegmentStrategy;
import dev.idstarter.internal.strategy.series.SeriesStore;
import dev.idstarter.internal.strategy.series.SeriesStore.CallersRows;
import dev.idstarter.internal.strategy.series.SeriesStore.CounterChange;
import dev.idstarter.internal.strategy.series.SeriesStrategy;
import dev.idstarter.internal.strategy.sharded.ShardedStrategy;
import java.time.Duration;
import java.time.LocalDate;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.BiFunction;
import java.util.function.LongUnaryOperator;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import javax.sql.DataSource;
import org.jspecify.annotations.Nullable;
import org.springframework.jdbc.core.ConnectionCallback;
import org.springframework.jdbc.core.ResultSetExtractor;

/**
 * Series in the series table.
 *
 * @param documents the application's primary data source
 */
public record JdbcSeriesStore(
        Database database,
        Schema schema,
        StateTable states,
        RowNames listed,
        @Nullable DataSource documents,
        Duration timeout)
        implements SeriesStore, CounterTable<Map<CounterKey, Long>> {

    @Override
    public void requireTable(String neededBy) {
        schema.require(TableKind.SERIES, neededBy);
        series().requireUsable(List.of("tag", "scope_key", "period_start", "last_number"));
    }

    @Override
    public String table() {
        return series().name();
    }

    private Table series() {
        return schema.table(TableKind.SERIES);
    }

    @Override
    public Map<String, Supplier<Reading<Map<CounterKey, Long>>>> read(List<Probe> probes, boolean onPrimary) {
        return states.read(probes, onPrimary, TableKind.SERIES, SeriesStrategy.NAME, "tag", (session, ending) -> {
            Map<String, Map<CounterKey, Long>> byTag = new HashMap<>();
            probes.forEach(probe -> byTag.put(probe.tag(), counters(session, probe.keys(), ending)));
            return probe -> byTag.getOrDefault(probe.tag(), Map.of());
        });
    }

    private Map<CounterKey, Long> counters(Session session, List<CounterKey> keys, String ending) {
        Map<CounterKey, Long> counters = new HashMap<>();
        if (keys.isEmpty() || !series().exists()) {
            return counters;
        }
        if (!ending.isEmpty()) {
            // One by one and in one order, so that only these rows are locked, and two nodes can't deadlock.
            keys.stream()
                    .sorted(Comparator.comparing(CounterKey::scope).thenComparing(CounterKey::period))
                    .forEach(key -> counters.put(key, lock(session, key)));
            counters.values().removeIf(value -> value == NONE);
            return counters;
        }
        CounterKey any = keys.get(0);
        session.jdbc.query(
                "SELECT scope_key, period_start, tag, last_number FROM " + table() + " WHERE "
                        + String.join(
                                " OR ",
                                Collections.nCopies(keys.size(), "(tag = ? AND scope_key = ? AND period_start = ?)")),
                row -> {
                    LocalDate period = LocalDate.parse(row.getString(2));
                    counters.put(
                            new CounterKey(any.tag(), any.reset(), period, row.getString(1), row.getString(3)),
                            row.getLong(4));
                },
                keys.stream().flatMap(key -> Stream.of(SeriesRows.values(key))).toArray());
        return counters;
    }

    private long lock(Session session, CounterKey key) {
        return first(session.jdbc.query(
                SeriesRows.select(table()) + Sql.LOCKING, (row, i) -> row.getLong(1), SeriesRows.values(key)));
    }

    static long first(List<Long> rows) {
        return rows.isEmpty() ? NONE : rows.get(0);
    }

    @Override
    public Optional<CounterChange> change(CounterKey key, long generation, LongUnaryOperator change) {
        return database.transact(session -> change(session, key, generation, change));
    }

    @Override
    public <T> T inFormat(CounterKey scope, BiFunction<FormatRow, Change, T> work) {
        return database.transact(session -> work.apply(
                format(session, scope), (key, generation, change) -> change(session, key, generation, change)));
    }

    private Optional<CounterChange> change(Session session, CounterKey key, long generation, LongUnaryOperator change) {
        long before = lock(session, key);
        long after = before == NONE ? NONE : change.applyAsLong(before);
        boolean done = after == before
                || session.jdbc.update(
                                "UPDATE " + table() + " SET last_number = ?" + SeriesRows.KEY
                                        + " AND last_number = ? AND " + states.generationWhileClear() + " = ?",
                                after,
                                key.storedAs(),
                                key.scope(),
                                key.period().toString(),
                                before,
                                key.tag(),
                                generation)
                        == 1;
        return done ? Optional.of(new CounterChange(before, after)) : Optional.empty();
    }

    @Override
    public void raise(CounterKey key, long number) {
        database.transact(session -> session.jdbc.execute((ConnectionCallback<Boolean>) connection -> {
            new SeriesRows(schema.dialect, table(), connection, 0).raise(key, number);
            return true;
        }));
    }

    @Override
    public boolean skipEverywhere(
            TagRecord expected, TagRecord next, CounterKey marker, long most, Capacity capacity, boolean scopeFormats) {
        SkipStatement skip = new SkipStatement(table(), most, capacity);
        String sql = scopeFormats ? skip.byFormatsIn(formatTable()) : skip.byFormatOfTag();
        return states.replace(expected, next, session -> session.jdbc.update(sql, marker.storedAs(), marker.scope()));
    }

    @Override
    public String formatTable() {
        return formats().name();
    }

    private Table formats() {
        return schema.table(TableKind.SERIES_FORMAT);
    }

    @Override
    public void requireFormatTable(String neededBy) {
        schema.require(TableKind.SERIES_FORMAT, neededBy);
        formats().requireUsable(List.of("tag", "scope_key", "chosen", "max_number", "printed"));
    }

    @Override
    public FormatRow format(CounterKey scope, boolean beforeWrite) {
        return formats().exists() ? database.read(session -> format(session, scope)) : FormatRow.EMPTY;
    }

    private FormatRow format(Session session, CounterKey scope) {
        ResultSetExtractor<FormatRow> only = rows -> FormatRows.onlyRow(rows, schema.dialect, formatTable(), scope);
        return Objects.requireNonNull(
                session.jdbc.query(FormatRows.select(formatTable()), only, scope.storedAs(), scope.scope()));
    }

    @Override
    public FormatRow changeFormat(CounterKey scope, UnaryOperator<FormatRow> change) {
        return database.transact(session -> Objects.requireNonNull(session.jdbc.execute((ConnectionCallback<FormatRow>)
                connection -> new FormatRows(schema.dialect, formatTable(), connection, 0).change(scope, change))));
    }

    @Override
    public List<CounterRow> counters(CounterKey tag, List<String> scopes, @Nullable CounterRow after, int most) {
        CounterQuery query = CounterQuery.of(table(), tag, scopes, after, most);
        return series().exists()
                ? database.query(
                        query.sql(), CounterQuery.ROW, query.arguments().toArray())
                : List.of();
    }

    @Override
    public long last(CounterKey key) {
        return first(database.query(SeriesRows.select(table()), (row, i) -> row.getLong(1), SeriesRows.values(key)));
    }

    @Override
    public SortedMap<LocalDate, Long> from(CounterKey key) {
        return database.transact(session -> {
            SortedMap<LocalDate, Long> counters = new TreeMap<>();
            session.jdbc.query(
                    "SELECT period_start, last_number FROM " + table()
                            + " WHERE tag = ? AND scope_key = ? AND period_start >= ?" + Sql.LOCKING,
                    row -> {
                        counters.put(LocalDate.parse(row.getString(1)), row.getLong(2));
                    },
                    SeriesRows.values(key));
            return counters;
        });
    }

    @Override
    public void inspect(String tag) {
        SimilarRowNames lookalikes = new SimilarRowNames(database, schema, listed, tag);
        lookalikes.requireNone(lookalikes.counters(), schema.segments(), SegmentStrategy.NAME);
        lookalikes.requireNone(lookalikes.shards(), schema.sequences(), ShardedStrategy.NAME);
        series().requireFits(tag, "tag", tag);
    }

    @Override
    public void requireExactScopes(String tag, boolean scopeFormats) {
        database.transact(session -> {
            ScopeColumn.requireExact(session, series(), tag);
            if (scopeFormats) {
                ScopeColumn.requireExact(session, formats(), tag);
            }
            return true;
        });
    }

    @Override
    public Ceiling ceiling(boolean askAgain) {
        if (askAgain) {
            schema.refresh(TableKind.SERIES);
        }
        return series().ceiling("last_number");
    }

    @Override
    public CallersRows callersRows(String tag) {
        if (documents == null) {
            throw new SetupException(
                    "Tag " + quote(tag) + " is gapless, so it joins the transactions of the application's DataSource,"
                            + " but there is none, or several and no primary one.",
                    "Mark the DataSource of the documents as @Primary, or remove " + property(tag, "gapless") + ".");
        }
        return new TransactionRows(new CallersTransaction(documents), table(), formatTable(), timeout);
    }

    @Override
    public String resumeSteps(CounterKey key) {
        return new SeriesRepairs(schema.dialect, table(), states).raise(key);
    }

    @Override
    public String restoreSteps(CounterKey marker) {
        return new SeriesRepairs(schema.dialect, table(), states).putBack(marker);
    }
}
