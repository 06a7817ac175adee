package dev.idstarter.stores;

import dev.idstarter.harness.SqlBackend;
import dev.idstarter.testservers.SqlServer.Kind;

class MariaDbStoreTest extends SqlContract {

    @Override
    SqlBackend newBackend() {
        return SqlBackend.on(Kind.MARIADB);
    }
}
