package dev.idstarter.internal.jdbc;

/**
 * The tables that hold the counters. The names are checked identifiers, and the only text that is spliced into SQL.
 *
 * @param leaf whether the segment table follows Meituan Leaf's convention, in which {@code max_id} is the next number
 */
public record JdbcSettings(boolean leaf, String segmentTable, String sequenceTable, String stateTable) {}
