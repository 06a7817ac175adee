package dev.idstarter.remote;

import static dev.idstarter.harness.Threads.eventually;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.idstarter.CounterRewoundException;
import dev.idstarter.IdGenerators;
import dev.idstarter.harness.Node;
import dev.idstarter.harness.RangeServer;
import dev.idstarter.internal.engine.tag.TagStatus.State;
import dev.idstarter.internal.remote.RangeRoute;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** Clients that outlive a restore of their server, and clients with many tags. */
class RemoteLifeTest extends RemoteFixture {

    @Test
    void aClientThatHasSeenMoreThanARestoredServerStopsTheTagForAllClients() {
        RangeServer server = server(store);
        Node old = client(server).with("verify-interval=50ms").start();
        old.tag("t").nextLongs(500);
        down(server);
        server.node.close();
        store.setCounter("t", 10);
        Node restored = store.node().tag("t", "max-buffer=0").start();

        server.forwardTo(restored);

        eventually(() -> assertThat(store.state("t", "stop_mark")).isNotNull());
        assertThat(Long.parseLong(store.state("t", "stop_mark"))).isGreaterThanOrEqualTo(500);
        Node fresh = client(server).start();
        assertThatThrownBy(fresh.tag("t")::nextLong).isInstanceOf(CounterRewoundException.class);
        assertThatThrownBy(old.tag("t")::nextLong)
                .hasMessageContaining("idsresume")
                .hasMessageNotContaining("restart");

        restored.resume(Map.of("tag", "t", "apply", "true"));

        for (Node client : List.of(old, fresh)) {
            eventually(() -> assertThat(client.status("t").state()).isEqualTo(State.ISSUING));
            assertThat(client.tag("t").nextLong()).isGreaterThan(500);
        }
    }

    @Test
    void aWitnessOfAnotherCounterOrOfAnEarlierStopStopsNothing() {
        RangeRoute route = new RangeRoute(server(store).node.context().getBean(IdGenerators.class), tag -> true);
        String id = route.answer("tag=t&count=5").body().replaceFirst(".*counter-id=([^&]+).*", "$1");

        for (String witness : List.of("other:0", id + ":7")) {
            assertThat(route.answer("tag=t&seen=900&witness=" + witness).body()).contains("outcome=checked");
        }
        assertThat(route.answer("tag=t&seen=900&witness=" + id + ":0").body()).contains("outcome=stopped", "last=900");
    }

    @Test
    @org.junit.jupiter.api.Tag("slow")
    void aClientStartsWithAThousandTagsOnTwoServersThatAreFarAway() {
        List<String> tags = IntStream.range(0, 1000).mapToObj(i -> "t" + i).toList();
        Node.Builder server = store.node().everyTag("max-buffer", "0");
        tags.forEach(server::tag);
        List<RangeServer> servers = List.of(serve(server), serve(server));
        servers.forEach(each -> each.handleWith((exchange, route) -> {
            LockSupport.parkNanos(Duration.ofMillis(20).toNanos());
            RangeServer.answer(exchange, route);
        }));
        Node.Builder builder =
                client(servers.get(0).url() + "," + servers.get(1).url());
        tags.forEach(builder::tag);

        Node client = builder.start();

        assertThat(tags)
                .allSatisfy(tag -> assertThat(client.tag(tag).nextLong()).isPositive());
    }
}
