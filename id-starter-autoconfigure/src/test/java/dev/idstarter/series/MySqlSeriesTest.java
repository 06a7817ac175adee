package dev.idstarter.series;

import dev.idstarter.harness.SqlBackend;
import dev.idstarter.testservers.SqlServer.Kind;

class MySqlSeriesTest extends SeriesContract {

    static final String WAITERS = "SELECT COUNT(*) FROM information_schema.processlist WHERE db = DATABASE()"
            + " AND id <> CONNECTION_ID() AND info LIKE '%INSERT INTO%id_series%'";

    @Override
    SqlBackend newBackend() {
        return SqlBackend.on(Kind.MYSQL);
    }

    @Override
    String waitersQuery() {
        return WAITERS;
    }
}
