package dev.idstarter.stores;

import dev.idstarter.harness.SqlBackend;

class H2StoreTest extends SqlContract {

    @Override
    SqlBackend newBackend() {
        return SqlBackend.h2();
    }
}
