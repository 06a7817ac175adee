package dev.idstarter.internal.jdbc.schema;

import static dev.idstarter.internal.Text.quote;
import static java.util.stream.Collectors.joining;

import dev.idstarter.internal.SetupException;
import dev.idstarter.internal.jdbc.connection.Connections.Session;
import dev.idstarter.internal.jdbc.connection.Database;
import dev.idstarter.internal.jdbc.connection.Sql;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.ThreadLocalRandom;
import org.jspecify.annotations.Nullable;
import org.springframework.dao.DataAccessException;
import org.springframework.dao.DataIntegrityViolationException;
import org.springframework.jdbc.BadSqlGrammarException;
import org.springframework.jdbc.core.ConnectionCallback;

/** A row to add to a table that may be a team's own, with columns, constraints and character sets of its own. */
public final class NewRow {

    /** MySQL's errors for a column without a default and for text outside a column's character set. */
    private static final List<Integer> REJECTIONS = List.of(1364, 1366);

    private final Table table;
    private final String tag;
    private final String key;
    private final Map<String, @Nullable Object> values = new LinkedHashMap<>();

    /**
     * Begins a row.
     *
     * @param key the column of the row's name
     */
    public NewRow(Table table, String tag, String key) {
        this.table = table;
        this.tag = tag;
        this.key = key;
    }

    public NewRow with(String column, @Nullable Object value) {
        values.put(column, value);
        return this;
    }

    /** Turns a failure that no retry would mend into a refusal. */
    public void insert(Session session, String name) {
        List<@Nullable Object> args = new ArrayList<>(values.values());
        args.add(name);
        boolean timed = table.hasUpdateTime();
        try {
            session.jdbc.update(
                    "INSERT INTO " + table.name() + " ("
                            + values.keySet().stream().map(table::quoted).collect(joining(", ")) + ", " + key
                            + (timed ? ", update_time" : "") + ") VALUES (" + Sql.marks(args.size())
                            + (timed ? ", CURRENT_TIMESTAMP)" : ")"),
                    args.toArray());
        } catch (DataAccessException e) {
            boolean lasting = e instanceof DataIntegrityViolationException
                    || e instanceof BadSqlGrammarException
                    || table.isForeignText(e)
                    || REJECTIONS.contains(table.mySqlError(e));
            throw lasting ? rejected(e) : e;
        }
        requireStored(session, name, key, name);
        if (values.get("prefix") instanceof String prefix) {
            requireStored(session, name, "prefix", prefix);
        }
    }

    /** MySQL without strict mode stores a question mark for each character that a column can't hold. */
    private void requireStored(Session session, String name, String column, String text) {
        for (String ending : List.of("", Sql.LOCKING)) {
            List<String> stored = session.jdbc.query(
                    "SELECT " + column + " FROM " + table.name() + " WHERE " + key + " = ?" + ending,
                    (row, i) -> table.unpadded(column, Objects.toString(row.getString(1), "")),
                    name);
            if (stored.equals(List.of(text))) {
                return;
            }
        }
        throw table.cannotSpell(tag, column);
    }

    /**
     * Inserts the row and rolls back, so that a table which would reject it is refused before start-up writes anything,
     * and not at the turn of a period. The trial's name is no tag's, so it waits for no other node.
     */
    public void rehearse(Database database) {
        String name = table.cut(
                key, "@" + Long.toHexString(ThreadLocalRandom.current().nextLong()) + tag);
        database.transact(session -> {
            insert(session, name.strip());
            return session.jdbc.execute((ConnectionCallback<Boolean>) connection -> {
                connection.rollback();
                return true;
            });
        });
    }

    private SetupException rejected(DataAccessException e) {
        return new SetupException(
                "Table " + table.name() + " rejects a new row for tag " + quote(tag) + ": "
                        + quote(String.valueOf(e.getMostSpecificCause().getMessage())) + ".",
                "Give each extra column a default, text columns a character set such as utf8mb4, and the account the"
                        + " right to insert.",
                e);
    }
}
