package dev.idstarter.faults;

import static org.assertj.core.api.Assertions.assertThat;

import dev.idstarter.faults.FaultSite.Store;
import dev.idstarter.harness.Backend;
import dev.idstarter.harness.RedisBackend;
import dev.idstarter.harness.SqlBackend;
import dev.idstarter.harness.Threads;
import dev.idstarter.testservers.RedisServer;
import dev.idstarter.testservers.SqlServer;
import dev.idstarter.testservers.SqlServer.Kind;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Each store warns once for a setting that can lose a counter, and is silent without it. */
class DurabilityWarningTest {

    @RegisterExtension
    final Logs logs = new Logs();

    private List<String> warningsOf(Backend backend) {
        logs.clear();
        backend.node().tag("t").start().close();
        return logs.warnings();
    }

    private void assertWarnsOf(String advice, Backend backend) {
        assertThat(warningsOf(backend)).singleElement().asString().contains(advice, "can repeat IDs");
    }

    @ParameterizedTest
    @EnumSource(names = {"MYSQL", "MARIADB"})
    void aRedoLogThatIsNotSyncedAtCommit(Store store) {
        try (FaultSite site = new FaultSite(store)) {
            assertThat(warningsOf(site.backend)).isEmpty();
            var admin = ((SqlServer) site.server).admin();
            admin.execute("SET GLOBAL innodb_flush_log_at_trx_commit = 2");
            try {
                assertWarnsOf("Set innodb_flush_log_at_trx_commit to 1", site.backend);
            } finally {
                admin.execute("SET GLOBAL innodb_flush_log_at_trx_commit = 1");
            }
        }
    }

    @Test
    void aBinaryLogThatIsNotSyncedAtCommit() {
        try (SqlServer server = SqlServer.start(Kind.MARIADB, "--log-bin=binlog", "--sync-binlog=0");
                Backend backend = SqlBackend.on(server.newDatabase())) {
            assertWarnsOf("Set sync_binlog to 1", backend);
            server.admin().execute("SET GLOBAL sync_binlog = 1");
            assertThat(warningsOf(backend)).isEmpty();
        }
    }

    @Test
    void postgreSqlThatDoesNotWaitForTheDisk() {
        try (FaultSite site = new FaultSite(Store.POSTGRESQL)) {
            var admin = ((SqlServer) site.server).admin();
            admin.execute("ALTER SYSTEM SET fsync = off", "SELECT pg_reload_conf()");
            try {
                Threads.eventually(() -> assertWarnsOf("Set fsync to on", site.backend));
            } finally {
                admin.execute("ALTER SYSTEM RESET fsync", "SELECT pg_reload_conf()");
            }
            Threads.eventually(() -> assertThat(warningsOf(site.backend)).isEmpty());
        }
    }

    @Test
    void anH2FileThatDelaysItsWrites(@TempDir Path folder) {
        try (Backend delayed = new SqlBackend("jdbc:h2:" + folder.resolve("a"), "sa", "");
                Backend prompt = new SqlBackend("jdbc:h2:" + folder.resolve("b") + ";WRITE_DELAY=0", "sa", "")) {
            assertWarnsOf("WRITE_DELAY=0", delayed);
            assertThat(warningsOf(prompt)).isEmpty();
        }
    }

    @Test
    void redisThatIsNotSyncedAtEachWrite() {
        try (RedisServer server = RedisServer.start("--maxmemory-policy", "volatile-lru");
                Backend backend = RedisBackend.on(server)) {
            assertThat(warningsOf(backend)).isEmpty();
            server.call("config", "set", "appendfsync", "everysec");
            assertWarnsOf("appendfsync always", backend);

            server.call("acl", "setuser", "default", "-config");
            assertThat(warningsOf(backend)).as("where CONFIG is forbidden").isEmpty();
        }
    }

    @Test
    void oneClusterNodeThatLosesWrites() {
        RedisServer node = FaultSite.cluster().nodes().get(2);
        try (Backend backend = RedisBackend.on(FaultSite.cluster())) {
            assertThat(warningsOf(backend)).isEmpty();
            node.call("config", "set", "appendfsync", "no");
            assertWarnsOf("appendfsync always", backend);
        } finally {
            node.call("config", "set", "appendfsync", "always");
        }
    }
}
