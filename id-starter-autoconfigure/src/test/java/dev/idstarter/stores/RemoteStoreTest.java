package dev.idstarter.stores;

import dev.idstarter.harness.RemoteBackend;
import dev.idstarter.harness.SqlBackend;
import dev.idstarter.testservers.SqlServer;

class RemoteStoreTest extends SegmentContract<RemoteBackend> {

    @Override
    RemoteBackend newBackend() {
        return new RemoteBackend(SqlBackend.on(SqlServer.Kind.POSTGRESQL));
    }
}
