package dev.idstarter.internal.jdbc;

/** Series in the series table. */
record JdbcSeriesStore(Database database, Schema schema, StateTable states) implements JdbcSteps {

    @Override
    public void requireTable(String neededBy) {
        schema.require(TableKind.SERIES, neededBy);
    }
}
