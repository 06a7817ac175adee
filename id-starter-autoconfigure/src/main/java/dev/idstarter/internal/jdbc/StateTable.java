package dev.idstarter.internal.jdbc;

import dev.idstarter.internal.engine.RecordStore;
import dev.idstarter.internal.engine.TagRecord;
import dev.idstarter.internal.jdbc.Connections.Session;
import java.sql.ResultSet;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.function.Consumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import org.springframework.dao.DataAccessException;
import org.springframework.dao.DuplicateKeyException;
import org.springframework.jdbc.core.RowCallbackHandler;

/** The state records in SQL, which the stores of both strategies build on. */
abstract class StateTable implements RecordStore {

    private static final int NAMES_PER_QUERY = 500;

    final Database database;
    final Schema schema;

    StateTable(Database database, Schema schema) {
        this.database = database;
        this.schema = schema;
    }

    private String table() {
        return schema.states().name();
    }

    /**
     * A subquery, with the tag as its parameter, for the count of stops of a record that lets the tag issue. It takes no
     * lock, so a reservation locks one row in all.
     */
    final String stopsWhileClear() {
        return "(SELECT stops FROM " + table() + " WHERE tag = ? AND stop_mark IS NULL AND format_version = "
                + TagRecord.VERSION + ")";
    }

    /** The stored fields by tag. Before the table is created there are none. */
    final Map<String, Map<String, String>> records(Session session, List<String> tags) {
        Map<String, Map<String, String>> records = new HashMap<>();
        if (schema.states().exists()) {
            selectIn(session, "SELECT * FROM " + table() + " WHERE tag", tags, row -> {
                records.put(row.getString("tag"), fields(row));
            });
        }
        return records;
    }

    /** Reads rows by name. A tag that the key column can't spell fails here first, when it is read alone at start-up. */
    final <T> T readByName(Table table, String key, List<String> tags, Function<Session, T> read) {
        try {
            return onPrimary(read);
        } catch (DataAccessException e) {
            throw tags.size() == 1 && table.isForeignText(e) ? table.cannotSpell(tags.get(0), key) : e;
        }
    }

    /**
     * Begins with a write that matches no row. A proxy may send a transaction's reads to a replica until its first write,
     * and a stale counter would look like a rewind.
     */
    private <T> T onPrimary(Function<Session, T> read) {
        return database.transact(session -> {
            if (schema.states().exists()) {
                session.jdbc.update("UPDATE " + table() + " SET stops = stops WHERE tag = ?", "@");
            }
            return read.apply(session);
        });
    }

    static void selectIn(Session session, String select, List<String> names, RowCallbackHandler handler) {
        for (int from = 0; from < names.size(); from += NAMES_PER_QUERY) {
            List<String> part = names.subList(from, Math.min(names.size(), from + NAMES_PER_QUERY));
            session.jdbc.query(select + " IN (" + marks(part.size()) + ")", handler, part.toArray());
        }
    }

    static String marks(int count) {
        return String.join(", ", Collections.nCopies(count, "?"));
    }

    private static Map<String, String> fields(ResultSet row) throws SQLException {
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
    public final @Nullable TagRecord record(String tag) {
        return TagRecord.fromFields(
                tag, onPrimary(session -> records(session, List.of(tag))).getOrDefault(tag, Map.of()));
    }

    @Override
    public final boolean replace(@Nullable TagRecord expected, TagRecord next) {
        return replace(expected, next, session -> {});
    }

    /**
     * Replaces the record as part of a larger change.
     *
     * @param alsoUnderLock runs in the same transaction, while no other node can change the record
     */
    final boolean replace(@Nullable TagRecord expected, TagRecord next, Consumer<Session> alsoUnderLock) {
        Map<String, @Nullable Object> fields = next.toFields();
        List<@Nullable Object> args = new ArrayList<>(fields.values());
        args.add(next.tag());
        try {
            return database.transact(session -> {
                if (!Objects.equals(expected, lock(session, next.tag()))) {
                    return false;
                }
                String sql = expected == null
                        ? "INSERT INTO " + table() + " (" + String.join(", ", fields.keySet()) + ", tag) VALUES ("
                                + marks(args.size()) + ")"
                        : "UPDATE " + table() + " SET " + String.join(" = ?, ", fields.keySet()) + " = ? WHERE tag = ?";
                session.jdbc.update(sql, args.toArray());
                alsoUnderLock.accept(session);
                return true;
            });
        } catch (DuplicateKeyException e) {
            // Another node has created the record first.
            return false;
        }
    }

    private @Nullable TagRecord lock(Session session, String tag) {
        List<Map<String, String>> rows = session.jdbc.query(
                "SELECT * FROM " + table() + " WHERE tag = ? FOR UPDATE", (row, i) -> fields(row), tag);
        if (rows.isEmpty()) {
            return null;
        }
        String stored = rows.get(0).getOrDefault("tag", tag);
        if (!stored.equals(tag)) {
            throw Lookalikes.refusal(tag, stored, schema.states());
        }
        return TagRecord.fromFields(tag, rows.get(0));
    }

    @Override
    public final long time() {
        return database.transact(
                session -> Objects.requireNonNull(session.jdbc.queryForObject(schema.dialect.timeQuery, Long.class)));
    }

    final String clearMark(String tag) {
        return "UPDATE " + table() + " SET stop_mark = NULL WHERE tag = " + literal(tag) + ";";
    }

    /** For statements that an operator will paste. */
    final String literal(String text) {
        String escaped = schema.dialect == Dialect.MYSQL ? text.replace("\\", "\\\\") : text;
        return "'" + escaped.replace("'", "''") + "'";
    }
}
