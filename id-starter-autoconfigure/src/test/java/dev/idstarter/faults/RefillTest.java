package dev.idstarter.faults;

import static dev.idstarter.faults.Calls.SLACK;
import static dev.idstarter.faults.Calls.untilItFails;
import static dev.idstarter.harness.Threads.eventually;
import static dev.idstarter.harness.Threads.times;
import static dev.idstarter.harness.Threads.together;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.idstarter.CounterRewoundException;
import dev.idstarter.IdGenerator;
import dev.idstarter.SegmentSource;
import dev.idstarter.StoreUnavailableException;
import dev.idstarter.faults.Calls.Failure;
import dev.idstarter.harness.MovableClock;
import dev.idstarter.harness.Node;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.locks.LockSupport;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Refills from an application's own source, which is slow, fails, hangs or lies. */
class RefillTest {

    @RegisterExtension
    final Logs logs = new Logs();

    private final List<Node> nodes = new ArrayList<>();
    private final Map<String, Long> counters = new ConcurrentHashMap<>();
    private final CountDownLatch released = new CountDownLatch(1);
    private volatile SegmentSource source = this::add;

    @AfterEach
    void close() {
        released.countDown();
        nodes.forEach(Node::close);
    }

    private long add(String counter, long n) {
        return counters.merge(counter, n, Long::sum);
    }

    private Node.Builder node() {
        return Node.builder(nodes::add)
                .bean("source", SegmentSource.class, () -> (counter, n) -> source.reserve(counter, n))
                .everyTag("store", "custom");
    }

    private Node holdingTen(String... settings) {
        return node().with(settings).tag("t", "step=10", "headroom=0").start();
    }

    @ParameterizedTest
    @ValueSource(ints = {10, 1})
    void fiveHundredCallersAtOnceAreAllServedByASlowStore(int step) {
        source = (counter, n) -> {
            LockSupport.parkNanos(TimeUnit.MILLISECONDS.toNanos(50));
            return add(counter, n);
        };
        IdGenerator ids = node().tag("t", "step=" + step).start().tag("t");

        assertThat(together(500, i -> ids.nextLong())).hasSize(500).doesNotHaveDuplicates();
    }

    @Test
    void failedFetchesAreRetriedInTheBackgroundAtGrowingIntervals() {
        Node node = holdingTen();
        List<Long> attempts = new CopyOnWriteArrayList<>();
        source = (counter, n) -> {
            attempts.add(System.nanoTime());
            if (attempts.size() <= 5) {
                throw new IllegalStateException("Not now");
            }
            return add(counter, n);
        };
        logs.clear();

        times(5, node.tag("t")::nextLong);

        eventually(() -> assertThat(node.status("t").buffered()).isEqualTo(6));
        assertThat(Duration.ofNanos(attempts.get(5) - attempts.get(4))).isGreaterThan(Duration.ofMillis(100));
        for (int i = 0; i < 30; i++) {
            node.tag("t").nextLong();
            eventually(() -> assertThat(node.status("t").buffered()).isPositive());
        }
        eventually(() -> assertThat(node.status("t").buffered())
                .as("the requests have grown again")
                .isGreaterThan(5));
        assertThat(node.status("t").waits()).isZero();
        assertThat(logs.lines())
                .satisfiesExactly(
                        line -> assertThat(line).contains("WARN", "custom store failed for tag 't'", "Not now"),
                        line -> assertThat(line).contains("INFO", "works again"));
    }

    @Test
    void aReplyThatArrivesAfterItsSuccessorsIsDropped() throws InterruptedException {
        Node node = holdingTen("timeout=200ms");
        CountDownLatch arrived = new CountDownLatch(1);
        source = (counter, n) -> {
            source = this::add;
            long last = add(counter, n);
            Calls.hang(released);
            arrived.countDown();
            return last;
        };
        List<Long> ids = new ArrayList<>(times(5, node.tag("t")::nextLong));
        eventually(() -> assertThat(node.status("t").buffered()).isEqualTo(10));
        ids.addAll(times(8, node.tag("t")::nextLong));

        released.countDown();
        assertThat(arrived.await(5, TimeUnit.SECONDS)).isTrue();
        ids.addAll(times(200, node.tag("t")::nextLong));

        assertThat(ids).isSorted().doesNotHaveDuplicates().contains(10L, 21L).noneMatch(id -> id > 10 && id <= 20);
    }

    @Test
    void aCounterThatHangsFailsItsCallersInTimeAndLeavesAThreadToTheOthers() {
        Node node = node().with("timeout=100ms")
                .tag("stuck", "step=1")
                .tag("free", "step=1", "headroom=0")
                .start();
        AtomicInteger hanging = new AtomicInteger();
        source = (counter, n) -> {
            if (counter.equals("stuck")) {
                hanging.incrementAndGet();
                Calls.hang(released);
            }
            return add(counter, n);
        };

        List<Failure> failures = times(8, () -> untilItFails(node.tag("stuck")));

        assertThat(failures).allSatisfy(call -> {
            assertThat(call.took()).isLessThan(SLACK.plusMillis(100));
            assertThat(call.thrown()).isInstanceOf(StoreUnavailableException.class);
        });
        assertThat(hanging).hasValue(2);
        assertThat(node.tag("free").nextLongs(5)).endsWith(5);
        released.countDown();
        Calls.assertBackWithinThreeSeconds(node, List.of("stuck"));
    }

    @Test
    void anOverdueSourceIsInterrupted() throws InterruptedException {
        Node node = holdingTen("timeout=100ms");
        CountDownLatch interrupted = new CountDownLatch(1);
        source = (counter, n) -> {
            try {
                released.await();
            } catch (InterruptedException e) {
                interrupted.countDown();
            }
            throw new IllegalStateException("Gave up");
        };

        times(5, node.tag("t")::nextLong);

        assertThat(interrupted.await(5, TimeUnit.SECONDS)).isTrue();
    }

    @Test
    void whatTheSourceThrowsIsTheCauseThatCallersSee() {
        Node node = holdingTen("timeout=200ms");
        Error thrown = new NoClassDefFoundError("Client");
        source = (counter, n) -> {
            throw thrown;
        };

        assertThat(untilItFails(node.tag("t")).thrown())
                .isInstanceOf(StoreUnavailableException.class)
                .hasMessageContaining("Tag 't'")
                .cause()
                .isSameAs(thrown);
    }

    @ParameterizedTest
    @ValueSource(longs = {0, -1, Long.MIN_VALUE})
    void aValueThatCannotFollowTheReservationIssuesNothing(long nonsense) {
        source = (counter, n) -> nonsense;
        IdGenerator ids = holdingTen("timeout=200ms").tag("t");

        assertThatThrownBy(ids::nextLong)
                .isInstanceOf(StoreUnavailableException.class)
                .hasMessageContaining("returned " + nonsense + " after adding");
    }

    @ParameterizedTest
    @ValueSource(longs = {0, 9})
    void aSourceThatGoesBackStopsTheNodeThatSeesIt(long setBackTo) {
        IdGenerator ids = holdingTen().tag("t");
        counters.put("t", setBackTo);
        List<Long> issued = new ArrayList<>();

        assertThatThrownBy(() -> times(11, () -> issued.add(ids.nextLong())))
                .isInstanceOf(CounterRewoundException.class)
                .hasMessageContainingAll("Tag 't'", "highest number known is 10", "restart");

        counters.put("t", 1000L);
        assertThatThrownBy(ids::nextLong).isInstanceOf(CounterRewoundException.class);
        assertThat(issued).doesNotHaveDuplicates();
    }

    @Test
    void eachPeriodAsksForACounterOfItsOwnName() {
        MovableClock clock = MovableClock.at("2018-12-31T12:00:00Z");
        Node node = node().clock(clock)
                .tag("d", "date-pattern=yyyyMMdd")
                .tag("m", "date-pattern=yyyyMM")
                .tag("y", "date-pattern=yyyy")
                .tag("never")
                .start();

        clock.set("2019-01-01T00:00:00Z");

        assertThat(List.of("d", "m", "y", "never"))
                .map(tag -> node.tag(tag).nextString())
                .containsExactly("201901011", "2019011", "20191", "1");
        assertThat(counters)
                .containsOnlyKeys("d@20181231", "d@20190101", "m@201812", "m@201901", "y@2018", "y@2019", "never");
    }
}
