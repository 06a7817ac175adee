package dev.idstarter.internal.jdbc.counters;

import dev.idstarter.internal.engine.tag.Capacity;
import dev.idstarter.internal.strategy.series.StoredScope;
import java.util.stream.Collectors;

/**
 * The one statement with which every counter of a series skips {@code most} numbers, or a tenth of what it has left if that
 * is less. Its parameters are the tag and the marker's scope.
 */
record SkipStatement(String table, long most, Capacity capacity) {

    private static final String ALL = " WHERE tag = ? AND scope_key <> ?";

    String byFormatOfTag() {
        long highest = capacity.highest();
        return "UPDATE " + table + " SET last_number = last_number + " + skip(highest + " - last_number") + ALL
                + " AND last_number < " + highest;
    }

    /** What is left depends on the format that the counter's scope has chosen. */
    String byFormatsIn(String formatTable) {
        String endings = StoredScope.withEndings("").stream().collect(Collectors.joining("', '", "'", "'"));
        String scope = "CASE WHEN RIGHT(REPLACE(s.scope_key, '~~', '--'), 2) IN (" + endings
                + ") THEN LEFT(s.scope_key, CHAR_LENGTH(s.scope_key) - 2) ELSE s.scope_key END";
        String chosen = "SELECT "
                + skipBelow("LEAST(f.max_number, " + capacity.ceiling().highest() + ")") + " FROM " + formatTable
                + " f WHERE f.tag = s.tag AND f.scope_key = " + scope + " AND f.max_number > 0";
        return "UPDATE " + table + " s SET last_number = last_number + COALESCE((" + chosen + "), "
                + skipBelow(String.valueOf(capacity.highest())) + ")" + ALL;
    }

    /** A counter that its scope's format has no room for may serve a wider format, so it skips a tenth of its own value. */
    private String skipBelow(String highest) {
        return skip("CASE WHEN " + highest + " > s.last_number THEN " + highest
                + " - s.last_number ELSE LEAST(s.last_number, "
                + capacity.ceiling().highest() + " - s.last_number) END");
    }

    /** Without the remainder, the division is exact in every dialect's arithmetic. */
    private String skip(String left) {
        return "LEAST(" + most + ", ((" + left + ") - MOD(" + left + ", 10)) / 10)";
    }
}
