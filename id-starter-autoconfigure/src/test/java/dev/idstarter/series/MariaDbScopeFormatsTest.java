package dev.idstarter.series;

import dev.idstarter.harness.SqlBackend;
import dev.idstarter.testservers.SqlServer.Kind;
import org.junit.jupiter.api.Tag;

@Tag("slow")
class MariaDbScopeFormatsTest extends ScopeFormatsContract {

    @Override
    SqlBackend newBackend() {
        return SqlBackend.on(Kind.MARIADB);
    }
}
