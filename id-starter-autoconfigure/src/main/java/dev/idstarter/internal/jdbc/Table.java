package dev.idstarter.internal.jdbc;

import static dev.idstarter.internal.Text.quote;

import dev.idstarter.internal.SetupException;
import dev.idstarter.internal.engine.Capacity.Ceiling;
import java.sql.ResultSet;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.sql.Types;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import org.springframework.dao.DataAccessException;
import org.springframework.dao.DataIntegrityViolationException;
import org.springframework.jdbc.BadSqlGrammarException;
import org.springframework.jdbc.UncategorizedSQLException;

/** A table as the database describes it. One that doesn't exist has no columns, and {@code absence} says why. */
record Table(String name, Dialect dialect, Map<String, Column> columns, String absence) {

    /** MySQL's error for a column that has no default. */
    private static final int NO_DEFAULT = 1364;

    record Column(String name, int type, String typeName, int precision, int scale, boolean signed) {}

    static Table describe(Database database, Dialect dialect, String name) {
        try {
            return database.transact(session -> {
                Map<String, Column> columns =
                        session.jdbc.query("SELECT * FROM " + name + " WHERE 1 = 0", Table::columnsOf);
                dialect.requireTransactions(session.jdbc, name);
                return new Table(name, dialect, Objects.requireNonNull(columns), "");
            });
        } catch (BadSqlGrammarException e) {
            String said = String.valueOf(e.getMostSpecificCause().getMessage());
            return new Table(name, dialect, Map.of(), said.lines().findFirst().orElse(""));
        }
    }

    private static Map<String, Column> columnsOf(ResultSet result) throws SQLException {
        ResultSetMetaData meta = result.getMetaData();
        Map<String, Column> columns = new HashMap<>();
        for (int i = 1; i <= meta.getColumnCount(); i++) {
            columns.put(
                    meta.getColumnLabel(i).toLowerCase(Locale.ROOT),
                    new Column(
                            meta.getColumnLabel(i),
                            meta.getColumnType(i),
                            meta.getColumnTypeName(i).toUpperCase(Locale.ROOT),
                            meta.getPrecision(i),
                            meta.getScale(i),
                            meta.isSigned(i)));
        }
        return columns;
    }

    boolean exists() {
        return !columns.isEmpty();
    }

    boolean has(String column) {
        return columns.containsKey(column);
    }

    private Column column(String column) {
        return Objects.requireNonNull(columns.get(column), column);
    }

    void requireColumns(List<String> required) {
        List<String> missing = required.stream().filter(column -> !has(column)).toList();
        if (exists() && !missing.isEmpty()) {
            throw new SetupException(
                    "Table " + name + " lacks the columns " + String.join(", ", missing) + ".",
                    "Add them as in classpath:" + dialect.script + ", or name another table under id-starter.jdbc.");
        }
    }

    /** For columns whose name is a reserved word. */
    String quoted(String column) {
        return dialect.quoted(column(column).name());
    }

    /** Text as it was written: a {@code char} column pads it. */
    String unpadded(String column, String text) {
        return column(column).type() == Types.CHAR ? text.stripTrailing() : text;
    }

    int length(String column) {
        return exists() && column(column).precision() > 0 ? column(column).precision() : Integer.MAX_VALUE;
    }

    /** Checked here, because MySQL without strict mode would cut the text in silence. */
    void requireFits(String tag, String column, String text) {
        if (text.codePointCount(0, text.length()) > length(column)) {
            throw new SetupException(
                    "Tag " + quote(tag) + " needs " + quote(text) + " in " + name + "." + column + ", which holds "
                            + length(column) + " characters.",
                    "Widen the column, or shorten the text.");
        }
    }

    /** The starter stays below this itself, because MySQL without strict mode would clamp the counter in silence. */
    Ceiling ceiling(String counter) {
        if (!exists()) {
            return Ceiling.NONE;
        }
        Column column = column(counter);
        int unsigned = column.signed() ? 0 : 1;
        long highest = switch (column.typeName().replace(" UNSIGNED", "")) {
            case "BIGINT", "INT8", "BIGSERIAL" -> Long.MAX_VALUE;
            case "INT", "INTEGER", "INT4", "SERIAL" -> (1L << (31 + unsigned)) - 1;
            case "MEDIUMINT" -> (1L << (23 + unsigned)) - 1;
            case "SMALLINT", "INT2" -> (1L << (15 + unsigned)) - 1;
            case "DECIMAL", "NUMERIC" ->
                column.precision() == 0 || column.precision() - column.scale() > 18
                        ? Long.MAX_VALUE
                        : Long.parseLong("0" + "9".repeat(column.precision() - column.scale()));
            default ->
                throw new SetupException(
                        "Column " + name + "." + counter + " has the type " + column.typeName()
                                + ", which can't hold a counter exactly.",
                        "Run: " + dialect.widen(name, counter) + ";");
        };
        return new Ceiling(
                highest,
                "Column " + name + "." + counter + " is too narrow. Run: " + dialect.widen(name, counter) + ";");
    }

    void requireBelowCeiling(String tag, String column, long value) {
        Ceiling ceiling = ceiling(column);
        if (value > ceiling.highest()) {
            throw new SetupException("Tag " + quote(tag) + " can't start at " + value + ".", ceiling.remedy());
        }
    }

    /** Runs an insert, and turns a failure that no retry would mend into a refusal. */
    void insert(String tag, Runnable insert) {
        try {
            insert.run();
        } catch (DataIntegrityViolationException | BadSqlGrammarException e) {
            throw rejected(tag, e);
        } catch (UncategorizedSQLException e) {
            throw e.getSQLException() != null && e.getSQLException().getErrorCode() == NO_DEFAULT
                    ? rejected(tag, e)
                    : e;
        }
    }

    private SetupException rejected(String tag, DataAccessException e) {
        return new SetupException(
                "Table " + name + " rejects a new row for tag " + quote(tag) + ": "
                        + quote(String.valueOf(e.getMostSpecificCause().getMessage())) + ".",
                "Give each extra column a default, and the account the right to insert.",
                e);
    }

    SetupException altered(String tag) {
        return new SetupException(
                "Table " + name + " did not store a new row for tag " + quote(tag) + " as it was written.",
                "Give its text columns a character set that holds the tag and its prefix, such as utf8mb4.");
    }
}
