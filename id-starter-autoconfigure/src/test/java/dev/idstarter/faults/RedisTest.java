package dev.idstarter.faults;

import static dev.idstarter.faults.Calls.assertBackWithinThreeSeconds;
import static dev.idstarter.faults.Calls.awaitState;
import static dev.idstarter.faults.Calls.untilItFails;
import static dev.idstarter.harness.Threads.eventually;
import static dev.idstarter.harness.Threads.times;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.idstarter.CounterRewoundException;
import dev.idstarter.StoreUnavailableException;
import dev.idstarter.faults.FaultSite.Store;
import dev.idstarter.harness.Node;
import dev.idstarter.harness.RedisBackend;
import dev.idstarter.harness.SqlBackend;
import dev.idstarter.internal.engine.tag.TagStatus.State;
import dev.idstarter.testservers.Loopback;
import dev.idstarter.testservers.RedisCluster;
import dev.idstarter.testservers.RedisServer;
import dev.idstarter.testservers.TcpProxy;
import io.lettuce.core.ReadFrom;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.springframework.data.redis.connection.RedisClusterConfiguration;
import org.springframework.data.redis.connection.RedisConnectionFactory;
import org.springframework.data.redis.connection.RedisStandaloneConfiguration;
import org.springframework.data.redis.connection.RedisStaticMasterReplicaConfiguration;
import org.springframework.data.redis.connection.lettuce.LettuceClientConfiguration;
import org.springframework.data.redis.connection.lettuce.LettuceConnectionFactory;
import org.springframework.data.redis.core.RedisTemplate;
import org.springframework.jdbc.datasource.DataSourceTransactionManager;
import org.springframework.transaction.support.TransactionTemplate;

/** What is particular to Redis: the application's template, replicas and cluster nodes. */
class RedisTest {

    private static final List<String> SEGMENT = List.of("segment");

    @Test
    void aTemplatesTransactionAndSerializersDoNotReachTheCounter() {
        try (FaultSite site = new FaultSite(Store.REDIS);
                SqlBackend sql = SqlBackend.h2()) {
            Node node = site.node().with("tags[segment].prefill=false").start();
            RedisTemplate<Object, Object> template = new RedisTemplate<>();
            template.setConnectionFactory(node.context().getBean(RedisConnectionFactory.class));
            template.setEnableTransactionSupport(true);
            template.afterPropertiesSet();

            long[] ids = new TransactionTemplate(
                            new DataSourceTransactionManager(sql.sql().getDataSource()))
                    .execute(status -> {
                        status.setRollbackOnly();
                        template.opsForValue().set("order", 1);
                        return node.tag("segment").nextLongs(25);
                    });

            assertThat(template.opsForValue().get("order")).isNull();
            assertThat(ids).startsWith(1).endsWith(25);
            assertThat(site.backend.counter("segment")).isGreaterThanOrEqualTo(25);
        }
    }

    @Test
    void theApplicationsUserAndDatabaseAreUsed() {
        try (FaultSite site = new FaultSite(Store.REDIS)) {
            RedisServer server = (RedisServer) site.server;
            server.call("acl", "setuser", "shop", "on", ">secret", "~shop:*", "+@all");
            RedisStandaloneConfiguration address = RedisBackend.address(server.port());
            address.setUsername("shop");
            address.setPassword("secret");
            address.setDatabase(3);

            site.node()
                    .with("redis.key-prefix=shop:")
                    .bean("redis", RedisConnectionFactory.class, () -> RedisBackend.lettuce(address))
                    .start();

            assertThat(server.call("-n", "3", "get", "shop:{segment}")).isEqualTo("10");
            assertThat(server.call("client", "list")).containsPattern("db=3 .*cmd=eval user=shop");
        }
    }

    @Test
    void aClusterNodeThatIsKilledStopsOnlyItsOwnTagsAndOnlyUntilItIsBack() {
        RedisCluster cluster = FaultSite.cluster();
        RedisClusterConfiguration address = new RedisClusterConfiguration(cluster.addresses());
        try (RedisBackend backend = new RedisBackend(address, () -> FaultSite.slowToReconnect(address, false))) {
            // Their slots are on the first, second and third node.
            List<String> tags = List.of("b", "c", "a");
            Node.Builder builder = backend.node().with("timeout=1s", "verify-interval=100ms");
            tags.forEach(tag -> builder.tag(tag, "step=10", "headroom=0"));
            Node node = builder.start();
            RedisServer victim = cluster.nodes().get(1);

            victim.kill();
            try {
                assertThat(untilItFails(node.tag("c")).thrown()).isInstanceOf(StoreUnavailableException.class);
                for (String tag : List.of("a", "b")) {
                    assertThat(times(200, node.tag(tag)::nextLong)).endsWith(200L);
                    assertThat(node.status(tag).failed().count()).isZero();
                }
            } finally {
                victim.restart();
                eventually(() -> assertThat(victim.call("cluster", "info")).contains("cluster_state:ok"));
            }

            assertBackWithinThreeSeconds(node, tags);
            awaitState(node, tags, State.ISSUING);
        }
    }

    @Test
    void aFailoverToAStaleReplicaStopsEveryNodeUntilItIsResumed() {
        try (RedisServer primary = RedisServer.start("--repl-diskless-sync-delay", "0");
                TcpProxy replication = TcpProxy.to(primary.port());
                RedisServer replica = replicaOf(replication.port());
                TcpProxy address = TcpProxy.to(primary.port());
                RedisBackend backend = new RedisBackend(
                        RedisBackend.address(replica.port()),
                        () -> FaultSite.slowToReconnect(RedisBackend.address(address.port()), false))) {
            Node.Builder builder = backend.node()
                    .with("verify-interval=50ms", "redis.wait-for-replicas=0")
                    .tag("segment", "step=10", "headroom=0");
            Node node = builder.start();
            eventually(() -> assertThat(backend.counter("segment")).isEqualTo(10));
            replication.blackHole();
            assertThat(times(100, node.tag("segment")::nextLong)).endsWith(100L);
            eventually(() -> assertThat(node.status("segment").buffered()).isEqualTo(10));

            address.redirect(replica.port());
            primary.kill();
            eventually(() -> assertThat(node.status("segment").lastError()).isNotNull());
            assertThat(node.status("segment").state()).isEqualTo(State.ON_BUFFER);
            replica.call("replicaof", "no", "one");

            awaitState(node, SEGMENT, State.STOPPED);
            eventually(() -> assertThat(backend.state("segment", "stop_mark")).isEqualTo("110"));
            Node later = builder.start();
            assertThatThrownBy(later.tag("segment")::nextLong).isInstanceOf(CounterRewoundException.class);
            backend.resume(untilItFails(node.tag("segment")).thrown().getMessage(), 200);
            awaitState(node, SEGMENT, State.ISSUING);
            assertThat(node.tag("segment").nextLong()).isGreaterThan(200);
        }
    }

    @Test
    void anApplicationThatReadsFromReplicasIsCheckedOnThePrimary() {
        try (RedisServer primary = RedisServer.start("--repl-diskless-sync-delay", "0");
                TcpProxy replication = TcpProxy.to(primary.port());
                RedisServer replica = replicaOf(replication.port());
                RedisBackend backend = RedisBackend.on(primary)) {
            var servers = new RedisStaticMasterReplicaConfiguration(Loopback.HOST, replica.port());
            servers.addNode(Loopback.HOST, primary.port());
            LettuceClientConfiguration client = LettuceClientConfiguration.builder()
                    .readFrom(ReadFrom.REPLICA_PREFERRED)
                    .shutdownQuietPeriod(Duration.ZERO)
                    .build();
            Node node = backend.node()
                    .bean("redis", RedisConnectionFactory.class, () -> new LettuceConnectionFactory(servers, client))
                    .with("verify-interval=20ms", "redis.wait-for-replicas=0")
                    .tag("segment", "step=10", "headroom=0")
                    .start();
            replication.blackHole();

            assertThat(times(100, node.tag("segment")::nextLong)).endsWith(100L);
            assertThat(node.status("segment").lastError()).isNull();
            backend.setCounter("segment", 50);

            awaitState(node, SEGMENT, State.STOPPED);
        }
    }

    private static RedisServer replicaOf(int port) {
        RedisServer replica = RedisServer.start("--replicaof", Loopback.HOST, String.valueOf(port));
        eventually(() -> assertThat(replica.call("info", "replication")).contains("master_link_status:up"));
        return replica;
    }
}
