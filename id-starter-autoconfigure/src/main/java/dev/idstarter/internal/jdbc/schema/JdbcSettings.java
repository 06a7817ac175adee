package dev.idstarter.internal.jdbc.schema;

import java.util.Map;

/**
 * The tables that hold the counters.
 *
 * @param leaf whether the segment table follows Meituan Leaf's convention, in which {@code max_id} is the next number
 * @param tables their names: checked identifiers, and the only text that is spliced into SQL
 */
public record JdbcSettings(boolean leaf, InitializeSchema initialize, Map<TableKind, String> tables) {

    /** Boot's own enum for this is missing from an application without SQL. */
    public enum InitializeSchema {
        /** Only in an in-memory database. */
        EMBEDDED,
        ALWAYS,
        NEVER
    }
}
