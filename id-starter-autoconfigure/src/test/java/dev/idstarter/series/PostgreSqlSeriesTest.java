package dev.idstarter.series;

import dev.idstarter.harness.SqlBackend;
import dev.idstarter.testservers.Database;
import dev.idstarter.testservers.SqlServer;
import dev.idstarter.testservers.SqlServer.Kind;

class PostgreSqlSeriesTest extends SeriesContract {

    /** By default the server looks for a deadlock only after a second. */
    @Override
    SqlBackend newBackend() {
        SqlServer server = SqlServer.shared(Kind.POSTGRESQL);
        Database database = server.newDatabase();
        try (SqlBackend admin = SqlBackend.on(server.admin())) {
            admin.sql().execute("ALTER DATABASE " + database.name() + " SET deadlock_timeout = '20ms'");
        }
        return SqlBackend.on(database);
    }

    @Override
    String waitersQuery() {
        return "SELECT COUNT(*) FROM pg_stat_activity WHERE datname = current_database() AND wait_event_type = 'Lock'";
    }
}
