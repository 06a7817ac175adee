package dev.idstarter.faults;

import static dev.idstarter.harness.Threads.eventually;
import static dev.idstarter.harness.Threads.times;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.idstarter.faults.FaultSite.Store;
import dev.idstarter.harness.Node;
import dev.idstarter.harness.RangeServer;
import dev.idstarter.harness.RedisBackend;
import dev.idstarter.harness.SqlBackend;
import dev.idstarter.testservers.Loopback;
import dev.idstarter.testservers.RedisServer;
import dev.idstarter.testservers.TcpProxy;
import java.net.URI;
import java.time.Duration;
import java.util.concurrent.Callable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.springframework.boot.test.util.TestPropertyValues;

/** Spring stops a context before a snapshot of its process, and starts it again in each copy. */
class SnapshotTest {

    @RegisterExtension
    final Logs logs = new Logs();

    /** For the length of many checks, were they still made. */
    private static void assertStaysAtZero(Callable<Integer> connections) {
        await().pollInterval(Duration.ofMillis(10))
                .during(Duration.ofMillis(300))
                .until(connections, open -> open == 0);
    }

    @ParameterizedTest
    @EnumSource(names = {"MYSQL", "REDIS"})
    void aStoppedContextHasNoSocketAndChecksAgainOnceItIsStarted(Store store) {
        try (FaultSite site = new FaultSite(store)) {
            Node node = site.nodeBehindProxy()
                    .with("verify-interval=20ms")
                    .tag("key", "strategy=snowflake", "headroom=200ms")
                    .start();
            long key = node.tag("key").nextLong();
            assertThat(site.proxy.openConnections()).isPositive();

            node.context().stop();
            assertStaysAtZero(site.proxy::openConnections);
            node.context().start();

            assertThat(node.tag("segment").nextLong()).isGreaterThan(10);
            assertThat(node.tag("key").nextLong()).isGreaterThan(key);
            // Spring stops its Redis connections before the starter, and a check in that instant logs one failure.
            assertThat(logs.warnings()).allMatch(line -> store == Store.REDIS && line.contains("store failed for"));
            site.backend.setState("segment", "stop_mark", "100");
            eventually(
                    () -> assertThat(node.status("segment").state().canIssue()).isFalse());
        }
    }

    @Test
    void aCallToAStoppedContextIsServedAndLeavesNoSocket() {
        try (FaultSite site = new FaultSite(Store.POSTGRESQL)) {
            Node node = site.nodeBehindProxy().with("verify-interval=20ms").start();
            node.context().stop();

            assertThat(times(25, node.tag("segment")::nextLong)).endsWith(25L);
            assertStaysAtZero(site.proxy::openConnections);
        }
    }

    @Test
    void aStoppedContextLeavesRedisCluster() {
        try (RedisBackend backend = RedisBackend.on(FaultSite.cluster())) {
            Node node = backend.node()
                    .with("verify-interval=20ms")
                    .tag("t", "step=10", "headroom=0")
                    .start();
            assertThat(scriptingClients()).isPositive();

            node.context().stop();
            assertStaysAtZero(SnapshotTest::scriptingClients);
            node.context().start();

            assertThat(node.tag("t").nextLong()).isEqualTo(11);
        }
    }

    private static int scriptingClients() {
        int clients = 0;
        for (RedisServer server : FaultSite.cluster().nodes()) {
            clients += (int) server.call("client", "list")
                    .lines()
                    .filter(line -> line.contains("cmd=eval"))
                    .count();
        }
        return clients;
    }

    @Test
    void aStoppedContextLeavesItsRangeServer() {
        try (SqlBackend store = SqlBackend.h2();
                RangeServer server =
                        new RangeServer(store.node().tag("t", "max-buffer=0").start());
                TcpProxy proxy = TcpProxy.to(URI.create(server.url()).getPort());
                Node node = Node.builder(started -> {})
                        .with("remote.urls=http://" + Loopback.HOST + ":" + proxy.port(), "verify-interval=20ms")
                        .tag("t", "store=remote", "step=10", "headroom=0")
                        .start()) {
            assertThat(proxy.openConnections()).isPositive();

            node.context().stop();
            assertStaysAtZero(() -> {
                if (Runtime.version().feature() < 21 && proxy.openConnections() > 0) {
                    System.gc();
                }
                return proxy.openConnections();
            });
            node.context().start();

            assertThat(node.tag("t").nextLong()).isEqualTo(11);
        }
    }

    @Test
    void snapStartIsRefusedWithoutTheLibraryThatTellsSpringOfIt() {
        try (SqlBackend store = SqlBackend.h2()) {
            Node.Builder builder = store.node()
                    .tag("t")
                    .customize(TestPropertyValues.of("AWS_LAMBDA_INITIALIZATION_TYPE=snap-start")::applyTo);

            assertThat(builder.refusal()).contains("SnapStart", "org.crac:crac");
        }
    }
}
