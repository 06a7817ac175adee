package dev.idstarter.internal.jdbc.schema;

import static dev.idstarter.internal.Text.quote;

import dev.idstarter.internal.SetupException;
import dev.idstarter.internal.engine.store.Ceiling;
import dev.idstarter.internal.engine.store.Risk;
import dev.idstarter.internal.jdbc.connection.Database;
import dev.idstarter.internal.jdbc.connection.Dialect;
import java.sql.ResultSet;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.sql.Types;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import org.springframework.dao.DataAccessException;
import org.springframework.jdbc.BadSqlGrammarException;

/**
 * A table as the database describes it. One that doesn't exist has no columns, and {@code absence} says why.
 *
 * @param plainEngine its storage engine, if that has no transactions
 * @param risks how it can lose a commit
 */
public record Table(
        String name,
        Dialect dialect,
        Map<String, Column> columns,
        @Nullable String plainEngine,
        List<Risk> risks,
        String absence) {

    /** MySQL's errors for comparing a column with text outside its character set. */
    private static final List<Integer> FOREIGN_TEXT = List.of(1267, 1270, 1271, 3854, 3988);

    record Column(String name, int type, String typeName, int precision, int scale, boolean signed, boolean nullable) {}

    public static Table describe(Database database, Dialect dialect, String name) {
        try {
            return database.transact(session -> {
                Map<String, Column> columns =
                        session.jdbc.query("SELECT * FROM " + name + " WHERE 1 = 0", Table::columnsOf);
                return new Table(
                        name,
                        dialect,
                        Objects.requireNonNull(columns),
                        dialect.plainEngine(session.jdbc, name),
                        dialect.tableRisks(session.jdbc, name),
                        "");
            });
        } catch (BadSqlGrammarException e) {
            String said = String.valueOf(e.getMostSpecificCause().getMessage());
            return new Table(
                    name,
                    dialect,
                    Map.of(),
                    null,
                    List.of(),
                    said.lines().findFirst().orElse(""));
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
                            meta.isSigned(i),
                            meta.isNullable(i) != ResultSetMetaData.columnNoNulls));
        }
        return columns;
    }

    public boolean exists() {
        return !columns.isEmpty();
    }

    boolean has(String column) {
        return columns.containsKey(column);
    }

    private Column column(String column) {
        return Objects.requireNonNull(columns.get(column), column);
    }

    /** Refuses a table that exists but can't be worked on with these columns. */
    public void requireUsable(List<String> required) {
        if (!exists()) {
            return;
        }
        if (plainEngine != null) {
            throw new SetupException(
                    "Table " + name + " uses the engine " + plainEngine
                            + ", which has no transactions, so two nodes could reserve the same numbers.",
                    "Run: ALTER TABLE " + name + " ENGINE = InnoDB;");
        }
        List<String> missing = required.stream().filter(column -> !has(column)).toList();
        if (!missing.isEmpty()) {
            throw new SetupException(
                    "Table " + name + " lacks the columns " + String.join(", ", missing) + ".",
                    "Add them as in classpath:" + dialect.script + ", or name another table under id-starter.jdbc.");
        }
        for (String column : required) {
            if (dialect == Dialect.POSTGRESQL && !column(column).name().equals(column)) {
                throw new SetupException(
                        "Table " + name + " has the column " + quoted(column) + ", which PostgreSQL tells apart from "
                                + column + ".",
                        "Run: ALTER TABLE " + name + " RENAME " + quoted(column) + " TO " + dialect.quoted(column)
                                + ";");
            }
        }
    }

    /** Sessions in different zones would read different days from a zoned column, and so begin a day twice. */
    void requireDate(String column) {
        List<String> zoneless = List.of("DATE", dialect == Dialect.MYSQL ? "DATETIME" : "TIMESTAMP");
        if (exists() && !zoneless.contains(column(column).typeName())) {
            throw new SetupException(
                    "Column " + name + "." + column + " has the type "
                            + column(column).typeName() + ", which is not a date without a time zone.",
                    "Change its type to date.");
        }
    }

    /** Some teams keep a number in this column; that is left alone. */
    public boolean hasUpdateTime() {
        return has("update_time")
                && List.of(Types.DATE, Types.TIMESTAMP, Types.TIMESTAMP_WITH_TIMEZONE)
                        .contains(column("update_time").type());
    }

    /** For columns whose name is a reserved word. */
    public String quoted(String column) {
        return dialect.quoted(column(column).name());
    }

    /** Text as it was written: a {@code char} column pads it. */
    public String unpadded(String column, String text) {
        return column(column).type() == Types.CHAR ? text.stripTrailing() : text;
    }

    private int length(String column) {
        return exists() && column(column).precision() > 0 ? column(column).precision() : Integer.MAX_VALUE;
    }

    /** As much of the text as the column holds. */
    public String cut(String column, String text) {
        return text.substring(
                0, text.offsetByCodePoints(0, Math.min(text.codePointCount(0, text.length()), length(column))));
    }

    /** Checked here, because MySQL without strict mode would cut the text in silence. */
    public void requireFits(String tag, String column, String text) {
        if (text.codePointCount(0, text.length()) > length(column)) {
            throw new SetupException(
                    "Tag " + quote(tag) + " needs " + quote(text) + " in " + name + "." + column + ", which holds "
                            + length(column) + " characters.",
                    "Widen the column, or shorten the text.");
        }
    }

    /** The starter stays below this itself, because MySQL without strict mode would clamp the counter in silence. */
    public Ceiling ceiling(String counter) {
        if (!exists()) {
            return Ceiling.NONE;
        }
        Column column = column(counter);
        String widen = "Run: " + dialect.widen(name, counter, column.nullable()) + ";";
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
                        widen);
        };
        return new Ceiling(highest, "Column " + name + "." + counter + " is too narrow. " + widen);
    }

    public void requireBelowCeiling(String tag, String column, long value) {
        Ceiling ceiling = ceiling(column);
        if (value > ceiling.highest()) {
            throw new SetupException("Tag " + quote(tag) + " can't start at " + value + ".", ceiling.remedy());
        }
    }

    /** The error's number on MySQL and MariaDB; otherwise 0. */
    int mySqlError(DataAccessException e) {
        return dialect == Dialect.MYSQL && e.getCause() instanceof SQLException sql ? sql.getErrorCode() : 0;
    }

    /** Whether a query failed because no row of this table could have the name that it looked for. */
    public boolean isForeignText(DataAccessException e) {
        return FOREIGN_TEXT.contains(mySqlError(e));
    }

    public SetupException cannotSpell(String tag, String column) {
        return new SetupException(
                "The character set of " + name + "." + column + " can't hold the text of tag " + quote(tag) + ".",
                "Give the column a character set that can, such as utf8mb4.");
    }
}
