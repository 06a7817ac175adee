package dev.idstarter.series;

import dev.idstarter.harness.SqlBackend;
import dev.idstarter.testservers.SqlServer.Kind;

class MySqlScopeFormatsTest extends ScopeFormatsContract {

    @Override
    SqlBackend newBackend() {
        return SqlBackend.on(Kind.MYSQL);
    }
}
