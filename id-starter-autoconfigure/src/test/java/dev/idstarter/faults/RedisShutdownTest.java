package dev.idstarter.faults;

import static dev.idstarter.harness.Threads.times;
import static org.assertj.core.api.Assertions.assertThat;

import dev.idstarter.IdGenerator;
import dev.idstarter.harness.Node;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.springframework.beans.factory.DisposableBean;
import org.springframework.context.Lifecycle;
import org.springframework.data.redis.connection.RedisConnectionFactory;

class RedisShutdownTest {

    @ParameterizedTest
    @EnumSource(names = {"REDIS", "REDIS_JEDIS"})
    void aBeanThatIsDestroyedGetsMoreIdsThanTheTagHolds(FaultSite.Store store) {
        try (FaultSite site = new FaultSite(store)) {
            CompletableFuture<IdGenerator> ids = new CompletableFuture<>();
            List<Long> taken = new ArrayList<>();
            Node node = site.node()
                    .customize(context -> context.registerBean(
                            DisposableBean.class,
                            () -> () -> taken.addAll(times(25, ids.join()::nextLong)),
                            bean -> bean.setDependsOn("segmentIdGenerator")))
                    .start();
            ids.complete(node.tag("segment"));
            Lifecycle factory = (Lifecycle) node.context().getBean(RedisConnectionFactory.class);

            node.close();

            assertThat(taken).hasSize(25).doesNotHaveDuplicates();
            assertThat(factory.isRunning()).isFalse();
        }
    }
}
