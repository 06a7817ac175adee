package dev.idstarter.faults;

import static dev.idstarter.harness.Threads.times;
import static org.assertj.core.api.Assertions.assertThat;

import dev.idstarter.harness.Node;
import dev.idstarter.harness.RedisBackend;
import dev.idstarter.harness.SqlBackend;
import dev.idstarter.testservers.RedisServer;
import dev.idstarter.testservers.SqlServer;
import dev.idstarter.testservers.SqlServer.Kind;
import javax.sql.DataSource;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;
import org.springframework.data.redis.connection.RedisConnectionFactory;
import org.springframework.data.redis.connection.jedis.JedisConnectionFactory;

/** Start-up refuses to keep counters in a store that is known to forget. */
class ForgetfulStoreTest {

    private static final String WAY_OUT = "id-starter.accept-data-loss";

    @RegisterExtension
    final Logs logs = new Logs();

    private static long firstId(Node.Builder builder) {
        try (Node node = builder.start()) {
            return node.tag("t").nextLong();
        }
    }

    @Test
    void redisAsItComesIsRefusedAndOnceItIsSetAsAdvisedAKillRepeatsNothing() {
        try (RedisServer plain = RedisServer.start("--appendonly", "no", "--appendfsync", "everysec");
                RedisBackend backend = RedisBackend.on(plain)) {
            Node.Builder builder = backend.node().tag("t");
            assertThat(builder.refusal()).contains("tag 't'", "Set appendonly yes and appendfsync always", WAY_OUT);
            assertThat(plain.call("dbsize")).isEqualTo("0");

            builder.with("accept-data-loss=true");
            assertThat(firstId(builder)).isEqualTo(1);
            assertThat(logs.warnings()).singleElement().asString().contains("appendonly yes", "can repeat IDs");
            plain.restart();
            assertThat(firstId(builder)).as("the risk that was accepted").isEqualTo(1);
        }
        try (RedisServer advised = RedisServer.start("--appendonly", "yes", "--appendfsync", "always");
                RedisBackend backend = RedisBackend.on(advised)) {
            long before = firstId(backend.node().tag("t"));
            advised.restart();
            assertThat(firstId(backend.node().tag("t"))).isGreaterThan(before);
        }
    }

    @ParameterizedTest
    @CsvSource({"false, config", "false, info", "true, config"})
    void redisIsRefusedWhicheverCommandItForbids(boolean jedis, String forbidden) {
        try (RedisServer server = RedisServer.start("--appendonly", "no", "--maxmemory-policy", "allkeys-lru");
                RedisBackend backend = RedisBackend.on(server)) {
            server.call("acl", "setuser", "default", "-" + forbidden);
            Node.Builder builder = backend.node().tag("t");
            if (jedis) {
                builder.bean(
                        "redis",
                        RedisConnectionFactory.class,
                        () -> new JedisConnectionFactory(RedisBackend.address(server.port())));
            }

            assertThat(builder.refusal()).contains("appendonly yes", "noeviction");
        }
    }

    @Test
    void aCacheThatNoTagUsesOrThatATagLeavesIsNotRefused() {
        try (RedisServer cache = RedisServer.start("--appendonly", "no");
                RedisBackend backend = RedisBackend.on(cache);
                SqlBackend sql = SqlBackend.h2()) {
            long before = firstId(backend.node().with("accept-data-loss=true").tag("t"));
            Node.Builder builder = backend.node()
                    .everyTag("store", "jdbc")
                    .with("jdbc.initialize-schema=always")
                    .bean("dataSource", DataSource.class, sql::pool);

            try (Node node = builder.tag("other", "prefix=X").start()) {
                assertThat(times(2, node.tag("other")::nextString)).hasSize(2).doesNotHaveDuplicates();
            }
            assertThat(firstId(builder.tag("t", "moved-from.store=redis"))).isGreaterThan(before);
        }
    }

    @ParameterizedTest
    @EnumSource(names = {"MYSQL", "MARIADB"})
    void aRedoLogThatIsNotWrittenAtCommitIsRefused(FaultSite.Store store) {
        try (FaultSite site = new FaultSite(store)) {
            var admin = ((SqlServer) site.server).admin();
            admin.execute("SET GLOBAL innodb_flush_log_at_trx_commit = 0");
            try {
                assertThat(site.node().refusal()).contains("Set innodb_flush_log_at_trx_commit to 1", WAY_OUT);
            } finally {
                admin.execute("SET GLOBAL innodb_flush_log_at_trx_commit = 1");
            }
        }
    }

    @Test
    void anUnloggedTableIsRefusedUntilTheAdvisedCommandIsRun() {
        try (SqlBackend store = SqlBackend.on(Kind.POSTGRESQL)) {
            store.runSchemaScript();
            store.sql().execute("ALTER TABLE leafsegment SET UNLOGGED");

            String refusal = store.node().tag("t").refusal();
            assertThat(refusal).contains("leafsegment is UNLOGGED", WAY_OUT);

            store.sql().execute(refusal.replaceFirst(".*Run: ([^;]+);.*", "$1"));
            assertThat(firstId(store.node().tag("t"))).isEqualTo(1);
        }
    }
}
