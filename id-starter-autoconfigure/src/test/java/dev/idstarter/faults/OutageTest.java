package dev.idstarter.faults;

import static dev.idstarter.faults.Calls.SLACK;
import static dev.idstarter.faults.Calls.assertBackWithinThreeSeconds;
import static dev.idstarter.faults.Calls.awaitState;
import static dev.idstarter.faults.Calls.since;
import static dev.idstarter.faults.Calls.untilItFails;
import static dev.idstarter.harness.Threads.eventually;
import static dev.idstarter.harness.Threads.times;
import static dev.idstarter.harness.Threads.together;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;

import dev.idstarter.StoreUnavailableException;
import dev.idstarter.faults.Calls.Failure;
import dev.idstarter.faults.FaultSite.Store;
import dev.idstarter.harness.Node;
import dev.idstarter.internal.engine.store.StoreExecutor;
import dev.idstarter.internal.engine.tag.TagStatus.State;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.springframework.core.NestedExceptionUtils;

/** Real servers that are frozen, killed and cut off, under both strategies at once. */
class OutageTest {

    @RegisterExtension
    final Logs logs = new Logs();

    private final List<Thread> earlierThreads = storeThreads();
    private FaultSite site;

    @AfterEach
    void mend() {
        if (site != null) {
            site.close();
        }
    }

    @ParameterizedTest
    @EnumSource(names = {"MYSQL", "MARIADB", "POSTGRESQL", "REDIS"})
    void aFrozenStoreIsRiddenOutFromMemoryAndThenHoldsFewCallersAndNoneForLong(Store store) {
        site = new FaultSite(store);
        Node node = site.node().with("timeout=1s", "verify-interval=100ms").start();
        logs.clear();

        site.server.freeze();

        assertThat(times(10, node.tag("segment")::nextLong)).startsWith(1L).endsWith(10L);
        assertThat(node.status("segment").waits()).isZero();
        assertFailWithin(Duration.ofSeconds(1), failures(node, 20));
        List<Failure> later = failures(node, 100);
        assertFailWithin(Duration.ofSeconds(1), later);
        assertThat(later.stream().filter(call -> !call.thrown().getMessage().contains("callers are waiting")))
                .hasSizeBetween(16, 16 * site.tags().size() + 32);
        assertThat(ownThreads()).hasSizeLessThanOrEqualTo(StoreExecutor.THREADS + 1);
        awaitState(node, site.tags(), State.UNAVAILABLE);

        site.server.thaw();

        assertBackWithinThreeSeconds(node, site.tags());
        assertOneLineDownAndOneUp(node);
        assertThat(together(100, i -> node.tag(tag(i)).nextLong())).doesNotHaveDuplicates();
    }

    @Tag("slow")
    @ParameterizedTest
    @EnumSource
    void aKilledStoreIsRetriedWithBackOffAndServesWithinThreeSecondsOfItsRestart(Store store) {
        site = new FaultSite(store);
        Node node = site.node().with("timeout=1s").start();
        logs.clear();

        site.killServer();

        List<Failure> failures = failures(node, 1);
        assertFailWithin(Duration.ofSeconds(1), failures);
        assertThat(failures).allSatisfy(call -> {
            Throwable root = NestedExceptionUtils.getMostSpecificCause(call.thrown());
            assertThat(root + " " + List.of(root.getSuppressed())).contains("Connection refused");
        });
        assertThat(site.tags())
                .allSatisfy(tag -> assertThat(node.status(tag).failed().count()).isBetween(2L, 10L));

        site.restartServer();

        assertBackWithinThreeSeconds(node, site.tags());
        assertOneLineDownAndOneUp(node);
    }

    /** With default settings. Connections that were opened during the fault stay dead too, in mid-handshake. */
    @Tag("slow")
    @ParameterizedTest
    @EnumSource(names = {"MYSQL", "POSTGRESQL", "REDIS"})
    void connectionsThatFallSilentForEverAreReplacedWithinThreeSeconds(Store store) {
        site = new FaultSite(store);
        Node node = site.nodeBehindProxy().start();
        logs.clear();

        site.proxy.blackHole();
        site.proxy.latency(Duration.ofMinutes(1));
        assertFailWithin(Duration.ofSeconds(3), failures(node, 1));
        site.proxy.heal();

        assertBackWithinThreeSeconds(node, site.tags());
        assertOneLineDownAndOneUp(node);
    }

    @ParameterizedTest
    @EnumSource(names = "POSTGRESQL")
    void anIdleTagLearnsThatItsStoreIsBackWithoutACallOrARegularCheck(Store store) {
        site = new FaultSite(store);
        Node node = site.nodeBehindProxy()
                .with("timeout=300ms", "verify-interval=1h")
                .start();
        site.proxy.refuse();
        site.proxy.cutAll();
        untilItFails(node.tag("sharded"));
        awaitState(node, List.of("sharded"), State.UNAVAILABLE);

        site.proxy.heal();
        long healed = System.nanoTime();

        awaitState(node, site.tags(), State.ISSUING);
        assertThat(since(healed)).isLessThan(Duration.ofSeconds(3));
    }

    @ParameterizedTest
    @EnumSource(names = {"MYSQL", "MARIADB", "POSTGRESQL", "REDIS"})
    void anInterruptOrClosingTheContextEndsAWaitOnAFrozenStore(Store store) throws Exception {
        site = new FaultSite(store);
        Node node = site.node().with("timeout=1m").start();
        together(8, i -> node.tag(tag(i)).nextLongs(25));
        site.server.freeze();

        List<CompletableFuture<String>> waiting = new ArrayList<>();
        for (String tag : site.tags()) {
            CompletableFuture<String> interrupted = new CompletableFuture<>();
            waitingCaller(node, tag, interrupted).interrupt();
            assertThat(interrupted.get(2, TimeUnit.SECONDS))
                    .contains("StoreUnavailableException: Interrupted", "flag true");
            waiting.add(new CompletableFuture<>());
            waitingCaller(node, tag, waiting.get(waiting.size() - 1));
        }
        long began = System.nanoTime();
        node.close();

        assertThat(since(began)).isLessThan(Duration.ofSeconds(2));
        for (CompletableFuture<String> caller : waiting) {
            assertThat(caller.get(2, TimeUnit.SECONDS)).contains("context is closed", "flag false");
        }
        site.server.thaw();
        eventually(() -> assertThat(ownThreads()).isEmpty());
    }

    private static Thread waitingCaller(Node node, String tag, CompletableFuture<String> ending) {
        long waits = node.status(tag).waits();
        Thread caller = new Thread(
                () -> ending.complete(catchThrowable(() -> node.tag(tag).nextLongs(100)) + ", flag "
                        + Thread.currentThread().isInterrupted()));
        caller.start();
        eventually(() -> assertThat(node.status(tag).waits()).isGreaterThan(waits));
        return caller;
    }

    private String tag(int caller) {
        return site.tags().get(caller % site.tags().size());
    }

    private List<Failure> failures(Node node, int callersPerTag) {
        return together(callersPerTag * site.tags().size(), i -> untilItFails(node.tag(tag(i))));
    }

    private static void assertFailWithin(Duration timeout, List<Failure> failures) {
        assertThat(failures).allSatisfy(call -> {
            assertThat(call.took()).isLessThan(timeout.plus(SLACK));
            assertThat(call.thrown())
                    .isInstanceOf(StoreUnavailableException.class)
                    .hasMessageContaining("Last cause: " + call.thrown().getCause());
        });
    }

    private void assertOneLineDownAndOneUp(Node node) {
        awaitState(node, site.tags(), State.ISSUING);
        eventually(() -> assertThat(logs.lines())
                .satisfiesExactly(
                        line -> assertThat(line).startsWith("WARN").contains("store failed", "Cause: "),
                        line -> assertThat(line).startsWith("INFO").contains("works again")));
    }

    private List<Thread> ownThreads() {
        return storeThreads().stream()
                .filter(thread -> !earlierThreads.contains(thread))
                .toList();
    }

    private static List<Thread> storeThreads() {
        return Thread.getAllStackTraces().keySet().stream()
                .filter(thread -> thread.getName().startsWith("id-starter-"))
                .toList();
    }
}
