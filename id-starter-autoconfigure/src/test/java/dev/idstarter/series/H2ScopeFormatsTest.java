package dev.idstarter.series;

import dev.idstarter.harness.SqlBackend;

class H2ScopeFormatsTest extends ScopeFormatsContract {

    @Override
    SqlBackend newBackend() {
        return SqlBackend.h2();
    }
}
