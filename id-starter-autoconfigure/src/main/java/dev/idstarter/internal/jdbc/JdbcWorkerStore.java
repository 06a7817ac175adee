package dev.idstarter.internal.jdbc;

/** Snowflake's worker numbers in the worker table. */
record JdbcWorkerStore(Database database, Schema schema, StateTable states) implements JdbcSteps {

    @Override
    public void requireTable(String neededBy) {
        schema.require(TableKind.WORKER, neededBy);
    }
}
