package dev.idstarter.stores;

import dev.idstarter.harness.SqlBackend;
import dev.idstarter.testservers.SqlServer.Kind;
import org.junit.jupiter.api.Tag;

@Tag("slow")
class MariaDbStoreTest extends SqlContract {

    @Override
    SqlBackend newBackend() {
        return SqlBackend.on(Kind.MARIADB);
    }
}
