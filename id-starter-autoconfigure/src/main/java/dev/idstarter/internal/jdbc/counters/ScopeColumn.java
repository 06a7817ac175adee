package dev.idstarter.internal.jdbc.counters;

import static dev.idstarter.internal.Text.quote;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.idstarter.internal.SetupException;
import dev.idstarter.internal.jdbc.connection.Connections.Session;
import dev.idstarter.internal.jdbc.connection.Dialect;
import dev.idstarter.internal.jdbc.schema.Table;
import java.util.HexFormat;

/** Scopes are exact text. Two that the database takes for one share a counter, and one of them would later begin again. */
final class ScopeColumn {

    /** No older character set has both Japanese and Hindi. */
    private static final String SAMPLE = "\u65e5\u0939";

    private ScopeColumn() {}

    /** Refuses a table that ignores case, and a connection on which MySQL would replace characters in silence. */
    static void requireExact(Session session, Table series, String tag) {
        String table = series.name();
        if (series.exists() && ignoresCase(session, table)) {
            throw refusal(session, table, tag, "the column " + table + ".scope_key ignores case");
        }
        if (session.dialect == Dialect.MYSQL
                && !hex(SAMPLE)
                        .equals(session.jdbc.queryForObject(
                                "SELECT HEX(CONVERT(? USING utf8mb4))", String.class, SAMPLE))) {
            throw refusal(session, table, tag, "the connection's character set is not UTF-8");
        }
    }

    /** A union compares in the collation of its column. */
    private static boolean ignoresCase(Session session, String table) {
        String spellings = "SELECT scope_key FROM " + table + " WHERE 1 = 0 UNION SELECT 'a' UNION SELECT 'A'";
        return session.jdbc.queryForList(spellings).size() < 2;
    }

    /** As MySQL's {@code HEX} prints the text's UTF-8. */
    static String hex(String text) {
        return HexFormat.of().withUpperCase().formatHex(text.getBytes(UTF_8));
    }

    private static SetupException refusal(Session session, String table, String tag, String why) {
        return new SetupException(
                "Tag " + quote(tag) + " has a scope, but " + why + ", so two scopes could share a counter.",
                remedy(session.dialect, table));
    }

    static String remedy(Dialect dialect, String table) {
        String command = switch (dialect) {
            case MYSQL ->
                "Remove any characterEncoding but UTF-8 from the JDBC URL, and run: ALTER TABLE " + table
                        + " CONVERT TO CHARACTER SET utf8mb4 COLLATE utf8mb4_bin;";
            case POSTGRESQL -> "Run: ALTER TABLE " + table + " ALTER scope_key TYPE varchar(600) COLLATE \"C\";";
            case H2 -> "Run: ALTER TABLE " + table + " ALTER scope_key SET DATA TYPE varchar_casesensitive(600);";
        };
        return command + " Then call continueAfter for each scope that has shared a row, or it begins at 1.";
    }
}
