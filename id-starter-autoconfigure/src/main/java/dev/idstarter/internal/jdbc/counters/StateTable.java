package dev.idstarter.internal.jdbc.counters;

import dev.idstarter.internal.engine.record.RecordFields;
import dev.idstarter.internal.engine.record.RecordStore;
import dev.idstarter.internal.engine.record.TagRecord;
import dev.idstarter.internal.engine.store.Probe;
import dev.idstarter.internal.engine.store.Reading;
import dev.idstarter.internal.jdbc.connection.Connections.Session;
import dev.idstarter.internal.jdbc.connection.Database;
import dev.idstarter.internal.jdbc.connection.Dialect;
import dev.idstarter.internal.jdbc.connection.Sql;
import dev.idstarter.internal.jdbc.schema.Schema;
import dev.idstarter.internal.jdbc.schema.SimilarRowNames;
import dev.idstarter.internal.jdbc.schema.Table;
import dev.idstarter.internal.jdbc.schema.TableKind;
import java.sql.ResultSet;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.BiFunction;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.springframework.dao.DataAccessException;
import org.springframework.dao.DuplicateKeyException;

/** The state records in SQL: a row of the state table, and its rows in the detail table. */
public final class StateTable implements RecordStore {

    private static final String CLEAR = "stop_mark IS NULL AND format_version <= " + RecordFields.VERSION;

    private final Database database;
    private final Schema schema;

    public StateTable(Database database, Schema schema) {
        this.database = database;
        this.schema = schema;
    }

    private String table() {
        return schema.states().name();
    }

    private String details() {
        return schema.table(TableKind.DETAIL).name();
    }

    @Override
    public void requireRecords(String neededBy) {
        schema.require(TableKind.STATE, neededBy);
        schema.states().requireUsable(List.of("tag", "format_version", "stop_mark", "stops"));
        schema.require(TableKind.DETAIL, neededBy);
    }

    /**
     * A subquery, with the tag as its parameter, for the generation of a record that lets the tag issue. It takes no
     * lock, so a reservation locks one row in all.
     */
    String generationWhileClear() {
        return "(SELECT stops FROM " + table() + " WHERE tag = ? AND " + CLEAR + ")";
    }

    /**
     * Reads the tags' records and then their counters.
     *
     * @param kind the table of the strategy's counters, and {@code key} the column of their names
     * @param counters reads the rows with the given end of a query, and returns how to find one tag's among them
     */
    <C> Map<String, Supplier<Reading<C>>> read(
            List<Probe> probes,
            boolean onPrimary,
            TableKind kind,
            String strategy,
            String key,
            BiFunction<Session, String, Function<Probe, C>> counters) {
        Table table = schema.table(kind);
        List<String> tags = probes.stream().map(Probe::tag).toList();
        try {
            // Two transactions on the primary, so that no record stays locked while a counter's lock is awaited.
            Map<String, Map<String, String>> locked = onPrimary ? fieldsOnPrimary(tags) : Map.of();
            Map<String, Map<String, String>> fields = new HashMap<>(locked);
            Function<Probe, C> rows = database.transact(session -> {
                if (!onPrimary) {
                    preferPrimary(session);
                    fields.putAll(fields(session, tags, ""));
                }
                return counters.apply(session, onPrimary ? Sql.LOCKING : "");
            });
            Map<String, Supplier<Reading<C>>> readings = new HashMap<>();
            for (Probe probe : probes) {
                Map<String, String> own = fields.getOrDefault(probe.tag(), Map.of());
                readings.put(probe.tag(), () -> {
                    TagRecord record = RecordFields.read(probe.tag(), own);
                    schema.requireTableOf(record, strategy, kind);
                    if (!table.exists() && schema.table(kind).exists()) {
                        var again = read(List.of(probe), onPrimary, kind, strategy, key, counters);
                        return Objects.requireNonNull(again.get(probe.tag())).get();
                    }
                    return new Reading<>(record, rows.apply(probe));
                });
            }
            return readings;
        } catch (DataAccessException e) {
            if (!table.isForeignText(e)) {
                throw e;
            }
            if (probes.size() == 1) {
                return Map.of(tags.get(0), () -> {
                    throw table.cannotSpell(tags.get(0), key);
                });
            }
            // Left out, each tag is read alone, which names the one that the column can't spell.
            return Map.of();
        }
    }

    /**
     * A write that matches no row. It fails on a read-only replica, and many proxies keep a transaction on the primary
     * after one, which spares a second look.
     */
    private void preferPrimary(Session session) {
        if (schema.states().exists()) {
            session.jdbc.update("UPDATE " + table() + " SET stops = stops WHERE tag = ?", "@");
        }
    }

    /** Another node may have added the detail table since this one started. */
    private Map<String, Map<String, String>> fieldsOnPrimary(List<String> tags) {
        Map<String, Map<String, String>> records = database.transact(session -> fields(session, tags, Sql.LOCKING));
        if (!records.isEmpty() && !schema.table(TableKind.DETAIL).exists()) {
            schema.refresh(TableKind.DETAIL);
            return database.transact(session -> fields(session, tags, Sql.LOCKING));
        }
        return records;
    }

    /** The stored fields by tag. Before the table is created there are none. */
    private Map<String, Map<String, String>> fields(Session session, List<String> tags, String ending) {
        Map<String, Map<String, String>> records = new HashMap<>();
        if (schema.states().exists()) {
            Sql.selectIn(session, "SELECT * FROM " + table() + " WHERE tag", tags, ending, row -> {
                records.put(row.getString("tag"), columns(row));
            });
        }
        details(session, List.copyOf(records.keySet()), ending)
                .forEach((tag, details) -> details.forEach((name, value) -> {
                    if (value != null && records.containsKey(tag)) {
                        records.get(tag).put(name, value);
                    }
                }));
        return records;
    }

    /** By tag and field. A detail that was removed keeps its row, with NULL, since the account may not delete. */
    private Map<String, Map<String, @Nullable String>> details(Session session, List<String> tags, String ending) {
        Map<String, Map<String, @Nullable String>> details = new HashMap<>();
        if (schema.table(TableKind.DETAIL).exists()) {
            Sql.selectIn(session, "SELECT tag, name, content FROM " + details() + " WHERE tag", tags, ending, row -> {
                details.computeIfAbsent(row.getString(1), tag -> new HashMap<>())
                        .put(RecordFields.DETAIL + row.getString(2), row.getString(3));
            });
        }
        return details;
    }

    private static Map<String, String> columns(ResultSet row) throws SQLException {
        ResultSetMetaData meta = row.getMetaData();
        Map<String, String> fields = new HashMap<>();
        for (int i = 1; i <= meta.getColumnCount(); i++) {
            String value = row.getString(i);
            if (value != null) {
                fields.put(meta.getColumnLabel(i).toLowerCase(Locale.ROOT), value);
            }
        }
        return fields;
    }

    @Override
    public @Nullable TagRecord record(String tag) {
        return RecordFields.read(tag, fieldsOnPrimary(List.of(tag)).getOrDefault(tag, Map.of()));
    }

    /** Every record that can be read. */
    public List<TagRecord> all() {
        if (!schema.states().exists()) {
            return List.of();
        }
        return RecordFields.readable(database.transact(session ->
                fields(session, session.jdbc.query("SELECT tag FROM " + table(), (row, i) -> row.getString(1)), "")));
    }

    @Override
    public boolean replace(@Nullable TagRecord expected, TagRecord next) {
        return replace(expected, next, session -> {});
    }

    /**
     * Replaces the record as part of a larger change.
     *
     * @param alsoUnderLock runs in the same transaction, while no other node can change the record
     */
    boolean replace(@Nullable TagRecord expected, TagRecord next, Consumer<Session> alsoUnderLock) {
        String tag = next.tag();
        Map<String, @Nullable Object> columns = RecordFields.of(next);
        Map<String, @Nullable Object> details = new HashMap<>(columns);
        columns.keySet().removeIf(name -> name.startsWith(RecordFields.DETAIL));
        details.keySet().removeAll(columns.keySet());
        List<@Nullable Object> args = new ArrayList<>(columns.values());
        args.add(tag);
        try {
            return database.transact(session -> {
                if (!Objects.equals(expected, lock(session, tag))) {
                    return false;
                }
                String sql = expected == null
                        ? "INSERT INTO " + table() + " (" + String.join(", ", columns.keySet()) + ", tag) VALUES ("
                                + Sql.marks(args.size()) + ")" + onlyWithKey("tag")
                        : "UPDATE " + table() + " SET " + String.join(" = ?, ", columns.keySet())
                                + " = ? WHERE tag = ?";
                if (session.jdbc.update(sql, args.toArray()) == 0 && expected == null) {
                    return false;
                }
                if (expected == null || !expected.notes().equals(next.notes())) {
                    writeDetails(session, tag, details);
                }
                alsoUnderLock.accept(session);
                return true;
            });
        } catch (DuplicateKeyException e) {
            // Another node has created the record first.
            return false;
        }
    }

    /**
     * Makes an insert fail on a table that lacks this key. A restore of PostgreSQL adds the keys last, and would fail on a
     * row that a running node had written meanwhile.
     */
    private String onlyWithKey(String columns) {
        return schema.dialect == Dialect.POSTGRESQL ? " ON CONFLICT (" + columns + ") DO NOTHING" : "";
    }

    private void writeDetails(Session session, String tag, Map<String, @Nullable Object> next) {
        Map<String, @Nullable String> stored =
                details(session, List.of(tag), Sql.LOCKING).getOrDefault(tag, Map.of());
        Set<String> fields = new TreeSet<>(next.keySet());
        fields.addAll(stored.keySet());
        for (String field : fields) {
            if (!Objects.equals(stored.get(field), next.get(field))) {
                session.jdbc.update(
                        stored.containsKey(field)
                                ? "UPDATE " + details() + " SET content = ? WHERE tag = ? AND name = ?"
                                : "INSERT INTO " + details() + " (content, tag, name) VALUES (?, ?, ?)"
                                        + onlyWithKey("tag, name"),
                        next.get(field),
                        tag,
                        field.substring(RecordFields.DETAIL.length()));
            }
        }
    }

    private @Nullable TagRecord lock(Session session, String tag) {
        Map<String, Map<String, String>> records = fields(session, List.of(tag), Sql.LOCKING);
        for (String stored : records.keySet()) {
            if (!stored.equals(tag)) {
                throw SimilarRowNames.refusal(tag, stored, schema.states());
            }
        }
        return RecordFields.read(tag, records.getOrDefault(tag, Map.of()));
    }

    String clearMark(String tag) {
        return "UPDATE " + table() + " SET stop_mark = NULL WHERE tag = " + Sql.literal(schema.dialect, tag) + ";";
    }
}
