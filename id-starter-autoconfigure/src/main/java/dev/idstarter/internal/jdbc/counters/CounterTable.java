package dev.idstarter.internal.jdbc.counters;

/** One strategy's steps on its table. */
public interface CounterTable {

    /**
     * Refuses a table that they can't work on. Does no I/O.
     *
     * @param neededBy the tag to name
     */
    void requireTable(String neededBy);
}
