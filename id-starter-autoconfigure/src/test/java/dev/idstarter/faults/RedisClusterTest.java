package dev.idstarter.faults;

import static dev.idstarter.harness.Threads.eventually;
import static dev.idstarter.harness.Threads.times;
import static org.assertj.core.api.Assertions.assertThat;

import dev.idstarter.harness.Node;
import dev.idstarter.harness.RedisBackend;
import dev.idstarter.testservers.Loopback;
import dev.idstarter.testservers.RedisCluster;
import dev.idstarter.testservers.RedisServer;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.springframework.data.redis.connection.RedisClusterConfiguration;
import org.springframework.data.redis.connection.jedis.JedisConnectionFactory;

/** A cluster of three primaries, of which the first has a replica. */
class RedisClusterTest {

    /** Their slots are on the first, second and third primary. */
    private static final List<String> TAGS = List.of("b", "c", "a");

    @AutoClose
    private static RedisCluster cluster;

    @AutoClose
    private static RedisServer replica;

    @RegisterExtension
    final Logs logs = new Logs();

    @BeforeAll
    static void start() {
        cluster = RedisCluster.start("--repl-diskless-sync-delay", "0", "--cluster-require-full-coverage", "no");
        String bus = String.valueOf(Loopback.freePort());
        replica = RedisServer.start("--cluster-enabled", "yes", "--cluster-port", bus);
        cluster.nodes()
                .forEach(node -> node.call("cluster", "meet", Loopback.HOST, String.valueOf(replica.port()), bus));
        RedisServer primary = cluster.nodes().get(0);
        String id = primary.call("cluster", "myid");
        eventually(() -> assertThat(replica.call("cluster", "nodes")).contains(id));
        replica.call("cluster", "replicate", id);
        RedisReplicasTest.awaitReplicaOf(primary);
    }

    @AfterEach
    void thaw() {
        replica.thaw();
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    @Tag("slow")
    void noPrimaryIsNeededButThatOfTheTag(boolean jedis) {
        var address = new RedisClusterConfiguration(cluster.addresses());
        try (RedisBackend backend = new RedisBackend(
                address, () -> jedis ? new JedisConnectionFactory(address) : RedisBackend.lettuce(address))) {
            for (int dead = 0; dead < TAGS.size(); dead++) {
                String tag = TAGS.get((dead + 1) % TAGS.size());
                RedisServer own = cluster.nodes().get((dead + 1) % TAGS.size());
                RedisServer victim = cluster.nodes().get(dead);
                Node.Builder builder = backend.node()
                        .with("verify-interval=20ms", "redis.wait-for-replicas=0")
                        .tag(tag, "step=10", "headroom=0");
                eventually(() -> assertThat(own.call("cluster", "info")).contains("cluster_state:ok"));
                Node running = builder.start();
                victim.kill();
                try (running;
                        Node later = builder.start()) {
                    own.call("config", "resetstat");
                    eventually(() -> assertThat(own.call("info", "commandstats"))
                            .containsPattern("cmdstat_hgetall:calls=\\d\\d"));
                    assertThat(times(30, later.tag(tag)::nextLong)).doesNotHaveDuplicates();
                    assertThat(running.status(tag).lastError()).isNull();
                } finally {
                    victim.restart();
                }
            }
        } finally {
            cluster.nodes()
                    .forEach(node -> eventually(
                            () -> assertThat(node.call("cluster", "info")).contains("cluster_state:ok")));
            RedisReplicasTest.awaitReplicaOf(cluster.nodes().get(0));
        }
    }

    @Tag("slow")
    @Test
    void aFrozenReplicaDoesNotKeepANodeFromStarting() {
        try (RedisBackend backend = RedisBackend.on(cluster)) {
            Node.Builder builder = backend.node().with("accept-data-loss=true");
            TAGS.forEach(tag -> builder.tag(tag, "step=10", "headroom=0"));
            replica.freeze();

            Node node = builder.start();

            TAGS.forEach(tag -> assertThat(times(30, node.tag(tag)::nextLong)).endsWith(30L));
            assertThat(logs.warnings()).anyMatch(line -> line.contains("wait-for-replicas to 1"));
        }
    }

    @Test
    void aReservationWaitsForTheReplicaOfItsOwnPrimaryOnTheConnectionThatWrote() {
        try (RedisBackend backend = RedisBackend.on(cluster)) {
            RedisReplicasTest.assertACutWaitConfirmsNothing(
                    backend, TAGS.get(0), cluster.nodes().get(0), replica);
        }
    }
}
