package dev.idstarter.series;

import dev.idstarter.harness.SqlBackend;
import dev.idstarter.testservers.SqlServer.Kind;

class MariaDbSeriesTest extends SeriesContract {

    @Override
    SqlBackend newBackend() {
        return SqlBackend.on(Kind.MARIADB);
    }
}
