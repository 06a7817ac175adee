package dev.idstarter.internal.columns;

import static dev.idstarter.internal.Text.quote;
import static java.util.stream.Collectors.joining;

import dev.idstarter.internal.SetupException;
import dev.idstarter.internal.columns.MappedColumn.ScopeField;
import java.sql.Connection;
import java.sql.DatabaseMetaData;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Savepoint;
import java.sql.Statement;
import java.sql.Types;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.apache.commons.logging.LogFactory;
import org.jspecify.annotations.Nullable;
import org.springframework.boot.jdbc.DatabaseDriver;
import org.springframework.jdbc.support.JdbcUtils;

/**
 * What the database says of a mapped column.
 *
 * @param types the JDBC type of the column, and then of each column of the scope
 * @param leads whether an index begins with the column
 * @param narrowed whether an index begins with a column of the scope
 * @param uniqueUnder as in {@link IdColumn.Facts}
 */
record TableFacts(
        DatabaseDriver driver,
        List<Integer> types,
        boolean leads,
        boolean narrowed,
        @Nullable String uniqueUnder) {

    private static final Pattern NAME = Pattern.compile("\"([^\"]*)\"|`([^`]*)`|\\[([^]]*)]|([^.]+)");

    /** Null if the table or the column is not there, or the account may not read it. */
    static @Nullable TableFacts read(Connection connection, MappedColumn mapped) throws SQLException {
        DatabaseDriver driver = Queries.driverOf(connection);
        List<Integer> types = types(connection, mapped, driver);
        if (types == null) {
            return null;
        }
        DatabaseMetaData meta = connection.getMetaData();
        String column = last(names(meta, mapped.column())).toLowerCase(Locale.ROOT);
        Set<String> scope = new HashSet<>();
        for (ScopeField field : mapped.scope()) {
            if (field != null) {
                scope.add(last(names(meta, field.column())).toLowerCase(Locale.ROOT));
            }
        }
        Map<String, Index> indexes = indexes(connection, names(meta, mapped.table()));
        if (driver == DatabaseDriver.POSTGRESQL) {
            refuseIdentity(connection, mapped, last(names(meta, mapped.column())));
        }
        boolean unique = indexes.values().stream()
                .anyMatch(index -> index.unique() && index.columns().contains(column));
        return new TableFacts(
                driver,
                types,
                indexes.values().stream()
                        .anyMatch(index -> index.columns().get(0).equals(column)),
                indexes.values().stream()
                        .anyMatch(index -> scope.contains(index.columns().get(0))),
                unique ? collation(connection, mapped, driver) : null);
    }

    boolean isNumeric(int column) {
        return JdbcUtils.isNumeric(types.get(column));
    }

    boolean isBinary(int column) {
        return Set.of(Types.BINARY, Types.VARBINARY).contains(types.get(column)) && driver != DatabaseDriver.H2;
    }

    static List<String> selected(MappedColumn mapped) {
        return Stream.concat(
                        Stream.of(mapped.column()),
                        mapped.scope().stream().filter(Objects::nonNull).map(ScopeField::column))
                .toList();
    }

    /** On PostgreSQL a failed statement would end the caller's transaction, unless a savepoint stands before it. */
    private static @Nullable List<Integer> types(Connection connection, MappedColumn mapped, DatabaseDriver driver)
            throws SQLException {
        Savepoint before =
                driver == DatabaseDriver.POSTGRESQL && !connection.getAutoCommit() ? connection.setSavepoint() : null;
        try (Statement statement = connection.createStatement();
                ResultSet none = statement.executeQuery(
                        "SELECT " + String.join(", ", selected(mapped)) + " FROM " + mapped.table() + " WHERE 1 = 0")) {
            List<Integer> types = new ArrayList<>();
            for (int i = 1; i <= none.getMetaData().getColumnCount(); i++) {
                types.add(none.getMetaData().getColumnType(i));
            }
            return types;
        } catch (SQLException e) {
            // The classes of an unknown name or a missing right; 90079 is H2's unknown schema, and S0002 SQL Server's
            // table.
            if (!String.valueOf(e.getSQLState()).matches("42.*|3[DF]000|90079|S0002")) {
                throw e;
            }
            if (before != null) {
                connection.rollback(before);
            }
            LogFactory.getLog(TableFacts.class)
                    .debug("The table " + mapped.table() + " is not checked: " + e.getMessage());
            return null;
        }
    }

    private record Index(boolean unique, List<String> columns) {}

    private static Map<String, Index> indexes(Connection connection, List<String> table) throws SQLException {
        DatabaseMetaData meta = connection.getMetaData();
        String qualifier = table.size() > 1 ? table.get(table.size() - 2) : null;
        boolean schemas = meta.supportsSchemasInDataManipulation();
        String catalog = qualifier != null && !schemas ? qualifier : connection.getCatalog();
        Map<String, Index> indexes = new HashMap<>();
        // A name without a schema may also be found further along a search path.
        for (String schema :
                qualifier != null && schemas ? List.of(qualifier) : Arrays.asList(connection.getSchema(), null)) {
            try (ResultSet rows = meta.getIndexInfo(catalog, schema, last(table), false, true)) {
                while (rows.next()) {
                    String column = rows.getString("COLUMN_NAME");
                    if (column != null) {
                        Index index = new Index(!rows.getBoolean("NON_UNIQUE"), new ArrayList<>());
                        indexes.computeIfAbsent(
                                        rows.getString("TABLE_SCHEM") + "." + rows.getString("INDEX_NAME"),
                                        name -> index)
                                .columns()
                                .add(column.replace("\"", "").toLowerCase(Locale.ROOT));
                    }
                }
            }
            if (!indexes.isEmpty()) {
                break;
            }
        }
        return indexes;
    }

    private static String collation(Connection connection, MappedColumn mapped, DatabaseDriver driver)
            throws SQLException {
        if (driver != DatabaseDriver.MYSQL && driver != DatabaseDriver.MARIADB) {
            return "of its columns";
        }
        String each = selected(mapped).stream()
                .map(column -> "COLLATION(MAX(" + column + "))")
                .collect(joining(", "));
        try (Statement statement = connection.createStatement();
                ResultSet row = statement.executeQuery("SELECT " + each + " FROM " + mapped.table() + " WHERE 1 = 0")) {
            row.next();
            Set<String> collations = new LinkedHashSet<>();
            for (int i = 1; i <= selected(mapped).size(); i++) {
                collations.add(row.getString(i));
            }
            return collations.stream()
                    .filter(name -> !name.matches("binary|.*_bin"))
                    .collect(joining(" and "));
        }
    }

    private static void refuseIdentity(Connection connection, MappedColumn mapped, String column) throws SQLException {
        try (PreparedStatement statement = connection.prepareStatement(
                "SELECT 1 FROM pg_attribute WHERE attrelid = to_regclass(?) AND attname = ? AND attidentity = 'a'")) {
            statement.setString(1, mapped.table());
            statement.setString(2, column);
            try (ResultSet row = statement.executeQuery()) {
                if (row.next()) {
                    throw new SetupException(
                            "The column " + mapped.table() + "." + mapped.column()
                                    + " is GENERATED ALWAYS AS IDENTITY, so PostgreSQL would refuse every ID of tag "
                                    + quote(mapped.tag()) + ".",
                            "Run: ALTER TABLE " + mapped.table() + " ALTER COLUMN " + mapped.column()
                                    + " DROP IDENTITY;");
                }
            }
        }
    }

    /** The parts of a qualified name, as the database's catalog spells them. */
    private static List<String> names(DatabaseMetaData meta, String qualified) throws SQLException {
        boolean upper = meta.storesUpperCaseIdentifiers();
        boolean lower = meta.storesLowerCaseIdentifiers();
        return NAME.matcher(qualified)
                .results()
                .map(part -> part.group(4) == null
                        ? part.group().substring(1, part.group().length() - 1)
                        : upper
                                ? part.group().toUpperCase(Locale.ROOT)
                                : lower ? part.group().toLowerCase(Locale.ROOT) : part.group())
                .toList();
    }

    private static String last(List<String> names) {
        return names.get(names.size() - 1);
    }
}
