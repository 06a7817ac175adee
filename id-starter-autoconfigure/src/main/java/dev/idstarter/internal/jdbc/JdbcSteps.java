package dev.idstarter.internal.jdbc;

/** One strategy's steps on its table. */
interface JdbcSteps {

    /**
     * Refuses a table that they can't work on. Does no I/O.
     *
     * @param neededBy the tag to name
     */
    void requireTable(String neededBy);
}
