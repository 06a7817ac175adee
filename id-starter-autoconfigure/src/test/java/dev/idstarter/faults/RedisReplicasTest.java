package dev.idstarter.faults;

import static dev.idstarter.faults.Calls.untilItFails;
import static dev.idstarter.harness.Threads.eventually;
import static dev.idstarter.harness.Threads.times;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatCode;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.idstarter.IdGenerator;
import dev.idstarter.StoreUnavailableException;
import dev.idstarter.harness.Node;
import dev.idstarter.harness.RedisBackend;
import dev.idstarter.testservers.Loopback;
import dev.idstarter.testservers.RedisSentinel;
import dev.idstarter.testservers.RedisServer;
import io.lettuce.core.ReadFrom;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.springframework.data.redis.connection.RedisClusterConfiguration;
import org.springframework.data.redis.connection.RedisConnectionFactory;
import org.springframework.data.redis.connection.RedisSentinelConfiguration;
import org.springframework.data.redis.connection.RedisStaticMasterReplicaConfiguration;
import org.springframework.data.redis.connection.jedis.JedisConnectionFactory;
import org.springframework.data.redis.connection.lettuce.LettuceClientConfiguration;
import org.springframework.data.redis.connection.lettuce.LettuceConnectionFactory;

/** The property {@code redis.wait-for-replicas}. */
class RedisReplicasTest {

    private static final String WAIT = "redis.wait-for-replicas=1";

    @RegisterExtension
    final Logs logs = new Logs();

    @Tag("slow")
    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void aSentinelFailoverRepeatsNothingAndTheNodeFindsTheNewPrimary(boolean jedis) {
        try (RedisServer primary = primary();
                RedisServer replica = replicaOf(primary);
                RedisSentinel sentinel = RedisSentinel.watching(primary)) {
            var address = new RedisSentinelConfiguration(
                    RedisSentinel.PRIMARY, Set.of(Loopback.HOST + ":" + sentinel.port()));
            try (RedisBackend backend = new RedisBackend(
                    address, () -> jedis ? new JedisConnectionFactory(address) : RedisBackend.lettuce(address))) {
                Node.Builder builder = backend.node()
                        .with(WAIT, "timeout=1s", "verify-interval=50ms")
                        .tag("t", "step=10", "headroom=0");
                Node a = builder.start();
                List<Long> ids = new ArrayList<>(times(25, a.tag("t")::nextLong));

                eventually(() -> assertThat(sentinel.call("sentinel", "failover", RedisSentinel.PRIMARY))
                        .isEqualTo("OK"));
                eventually(() -> assertThat(replica.log()).contains("MASTER MODE enabled"));
                assertThatThrownBy(() -> times(100, () -> ids.add(a.tag("t").nextLong())))
                        .isInstanceOf(StoreUnavailableException.class);
                eventually(() -> assertThat(sentinel.log()).contains("+switch-master"));
                // Sentinel would do this ten seconds later.
                primary.call("replicaof", Loopback.HOST, String.valueOf(replica.port()));
                awaitReplicaOf(replica);

                eventually(() -> assertThat(a.status("t").buffered()).isPositive());
                ids.addAll(times(100, builder.start().tag("t")::nextLong));
                ids.addAll(times(100, a.tag("t")::nextLong));
                assertThat(ids).doesNotHaveDuplicates();
            }
        }
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void nothingCountsUntilTheReplicaHasIt(boolean jedis) {
        try (RedisServer primary = primary();
                RedisServer replica = replicaOf(primary);
                RedisBackend backend = RedisBackend.on(primary)) {
            Node.Builder builder = backend.node().with(WAIT, "timeout=1s").tag("t", "step=10", "headroom=0");
            if (jedis) {
                builder.bean(
                        "redis",
                        RedisConnectionFactory.class,
                        () -> new JedisConnectionFactory(RedisBackend.address(primary.port())));
            }
            Node node = builder.start();

            replica.freeze();
            assertThat(untilItFails(node.tag("t")).thrown())
                    .isInstanceOf(StoreUnavailableException.class)
                    .hasStackTraceContaining("0 of the 1 replicas");
            assertThatThrownBy(builder::start).hasStackTraceContaining("0 of the 1 replicas");

            replica.thaw();
            eventually(() -> assertThat(node.status("t").buffered()).isPositive());
        }
    }

    /** Without checks, so that only the extension itself can fail. */
    @Test
    void aSnowflakeTagUsesNoTimeThatTheReplicaLacks() {
        try (RedisServer primary = primary();
                RedisServer replica = replicaOf(primary);
                RedisBackend backend = RedisBackend.on(primary)) {
            IdGenerator ids = backend.node()
                    .with(WAIT, "timeout=1s", "verify-interval=0")
                    .tag("t", "strategy=snowflake", "headroom=100ms")
                    .start()
                    .tag("t");
            long before = ids.nextLong();

            replica.freeze();
            eventually(() -> assertThatThrownBy(ids::nextLong).hasStackTraceContaining("0 of the 1 replicas"));

            replica.thaw();
            eventually(() -> assertThatCode(ids::nextLong).doesNotThrowAnyException());
            assertThat(ids.nextLong()).isGreaterThan(before);
        }
    }

    @Test
    void aWaitThatLettuceRepeatsOnANewConnectionConfirmsNothing() {
        try (RedisServer primary = primary();
                RedisServer replica = replicaOf(primary);
                RedisBackend backend = RedisBackend.on(primary)) {
            assertACutWaitConfirmsNothing(backend, "t", primary, replica);
        }
    }

    static void assertACutWaitConfirmsNothing(
            RedisBackend backend, String tag, RedisServer primary, RedisServer replica) {
        Node node = backend.node()
                .with(WAIT, "timeout=20s", "verify-interval=0")
                .tag(tag, "step=10", "headroom=0")
                .start();
        replica.freeze();
        CompletableFuture<List<Long>> ids = CompletableFuture.supplyAsync(() -> times(11, node.tag(tag)::nextLong));
        eventually(() -> assertThat(primary.call("info", "clients")).contains("blocked_clients:1"));

        primary.call("client", "kill", "type", "normal");

        eventually(() -> assertThat(node.status(tag).failed().count()).isPositive());
        replica.thaw();
        assertThat(ids.join()).contains(10L).doesNotContain(11L);
    }

    @Test
    void replicasThatAreNotWaitedForAreRefusedUnlessANumberIsGiven() {
        try (RedisServer primary = primary();
                RedisServer replica = replicaOf(primary);
                RedisBackend backend = RedisBackend.on(primary)) {
            backend.node().with(WAIT).tag("t").start().close();
            backend.node().with("redis.wait-for-replicas=0").tag("t").start().close();
            assertThat(logs.warnings()).isEmpty();

            assertThat(backend.node().tag("t").refusal()).contains("id-starter.redis.wait-for-replicas to 1");

            try (RedisServer second = replicaOf(primary)) {
                backend.node().with(WAIT).tag("t").start().close();
                assertThat(logs.warnings()).singleElement().asString().contains("wait-for-replicas to 2");
                assertThat(List.of(replica, second))
                        .allSatisfy(copy -> assertThat(copy.call("role")).startsWith("slave"));
            }
        }
    }

    @Test
    void aNegativeNumberIsRefused() {
        try (RedisBackend backend = RedisBackend.on(RedisServer.shared())) {
            assertThat(backend.node()
                            .with("redis.wait-for-replicas=-1")
                            .tag("t")
                            .refusal())
                    .contains("id-starter.redis.wait-for-replicas is -1");
        }
    }

    @Test
    void setUpsThatMayWaitOnAnotherConnectionAreRefused() {
        int port = RedisServer.shared().port();
        var cluster = new RedisClusterConfiguration(FaultSite.cluster().addresses());
        var fromReplicas =
                LettuceClientConfiguration.builder().readFrom(ReadFrom.ANY).build();

        assertThat(refusalOf(() -> new JedisConnectionFactory(cluster))).contains("Jedis on Redis Cluster", "Lettuce");
        assertThat(refusalOf(
                        () -> RedisBackend.lettuce(new RedisStaticMasterReplicaConfiguration(Loopback.HOST, port))))
                .contains("static list", "Sentinel");
        assertThat(refusalOf(() -> new LettuceConnectionFactory(RedisBackend.address(port), fromReplicas)))
                .contains("ReadFrom", "Sentinel");
    }

    private static String refusalOf(Supplier<RedisConnectionFactory> factory) {
        try (RedisBackend backend =
                new RedisBackend(RedisBackend.address(RedisServer.shared().port()), factory)) {
            return backend.node().with(WAIT).tag("t").refusal();
        }
    }

    private static RedisServer primary() {
        return RedisServer.start("--repl-diskless-sync-delay", "0");
    }

    private static RedisServer replicaOf(RedisServer primary) {
        RedisServer replica = RedisServer.start(
                "--repl-diskless-sync-delay", "0", "--replicaof", Loopback.HOST, String.valueOf(primary.port()));
        eventually(() -> assertThat(replica.call("info", "replication")).contains("master_link_status:up"));
        awaitReplicaOf(primary);
        return replica;
    }

    /** A new replica gets writes only after its first acknowledgement, which can take a second. */
    static void awaitReplicaOf(RedisServer primary) {
        eventually(() -> {
            primary.call("publish", "probe", "moves the offset");
            assertThat(primary.call("info", "replication"))
                    .containsPattern("state=online,offset=[1-9]")
                    .doesNotContain("offset=0,");
        });
    }
}
