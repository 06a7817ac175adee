package dev.idstarter.series;

import dev.idstarter.harness.SqlBackend;
import dev.idstarter.testservers.SqlServer.Kind;

class PostgreSqlScopeFormatsTest extends ScopeFormatsContract {

    @Override
    SqlBackend newBackend() {
        return SqlBackend.on(Kind.POSTGRESQL);
    }
}
