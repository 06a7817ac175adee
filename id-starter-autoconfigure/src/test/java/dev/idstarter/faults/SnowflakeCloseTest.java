package dev.idstarter.faults;

import static org.assertj.core.api.Assertions.assertThat;

import dev.idstarter.faults.FaultSite.Store;
import dev.idstarter.harness.Node;
import java.time.Duration;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.springframework.context.Lifecycle;

/** Closing an application that holds a worker number. */
class SnowflakeCloseTest {

    @RegisterExtension
    final Logs logs = new Logs();

    private static Node.Builder node(FaultSite site) {
        return site.backend.node().tag("t", "strategy=snowflake", "workers=7");
    }

    @ParameterizedTest
    @EnumSource(names = {"REDIS_POOLED", "REDIS_JEDIS"})
    void theNumberIsFreedThoughSpringHasStoppedTheRedisClient(Store store) {
        try (FaultSite site = new FaultSite(store)) {
            Node first = node(site).start();
            Lifecycle client = first.context().getBean("redis", Lifecycle.class);
            long last = first.tag("t").nextLong();

            first.close();

            assertThat(client.isRunning()).isFalse();
            assertThat(node(site).start().tag("t").nextLong()).isGreaterThan(last);
        }
    }

    @Tag("slow")
    @ParameterizedTest
    @EnumSource(names = {"MYSQL", "REDIS"})
    void aFrozenStoreDoesNotHoldUpTheClose(Store store) {
        try (FaultSite site = new FaultSite(store)) {
            Node node = node(site).with("timeout=1m").start();
            site.server.freeze();
            long began = System.nanoTime();

            node.close();

            assertThat(Calls.since(began)).isLessThan(Duration.ofSeconds(20));
            assertThat(logs.lines())
                    .anySatisfy(line -> assertThat(line)
                            .contains("Could not free worker", "no action needed. Cause: ")
                            .doesNotContain("try again"));
        }
    }

    @Test
    void twentyTagsCloseOnAFrozenStoreInAboutTheTimeOfOne() {
        try (FaultSite site = new FaultSite(Store.REDIS)) {
            Node.Builder builder = site.backend.node().with("timeout=1m");
            IntStream.range(0, 20).forEach(i -> builder.tag("t" + i, "strategy=snowflake"));
            Node node = builder.start();
            site.server.freeze();
            long began = System.nanoTime();

            node.close();

            assertThat(Calls.since(began)).isLessThan(Duration.ofSeconds(5));
        }
    }
}
