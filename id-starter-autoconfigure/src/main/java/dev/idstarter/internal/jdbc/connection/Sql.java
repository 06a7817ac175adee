package dev.idstarter.internal.jdbc.connection;

import dev.idstarter.internal.jdbc.connection.Connections.Session;
import java.util.Collections;
import java.util.List;
import org.springframework.jdbc.core.RowCallbackHandler;

/** Pieces of statements. */
public final class Sql {

    /** The end of a query that no middleware sends to a replica. */
    public static final String LOCKING = " FOR UPDATE";

    private static final int NAMES_PER_QUERY = 500;

    private Sql() {}

    /** Runs {@code select IN (names) ending}, in as many parts as it takes. */
    public static void selectIn(
            Session session, String select, List<String> names, String ending, RowCallbackHandler handler) {
        for (int from = 0; from < names.size(); from += NAMES_PER_QUERY) {
            List<String> part = names.subList(from, Math.min(names.size(), from + NAMES_PER_QUERY));
            session.jdbc.query(select + " IN (" + marks(part.size()) + ")" + ending, handler, part.toArray());
        }
    }

    public static String marks(int count) {
        return String.join(", ", Collections.nCopies(count, "?"));
    }

    /** Text that matches only itself in {@code LIKE ? ESCAPE '!'}. */
    public static String escaped(String text) {
        return text.replaceAll("[!%_]", "!$0");
    }

    /** For statements that an operator will paste. */
    public static String literal(Dialect dialect, String text) {
        String escaped = dialect == Dialect.MYSQL ? text.replace("\\", "\\\\") : text;
        return "'" + escaped.replace("'", "''") + "'";
    }
}
