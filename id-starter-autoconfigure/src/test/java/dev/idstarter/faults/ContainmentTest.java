package dev.idstarter.faults;

import static dev.idstarter.harness.Threads.eventually;
import static dev.idstarter.harness.Threads.flat;
import static dev.idstarter.harness.Threads.times;
import static dev.idstarter.harness.Threads.together;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;
import static org.awaitility.Awaitility.await;

import ch.qos.logback.classic.Logger;
import ch.qos.logback.classic.spi.ILoggingEvent;
import ch.qos.logback.core.AppenderBase;
import com.sun.management.ThreadMXBean;
import com.zaxxer.hikari.HikariDataSource;
import dev.idstarter.IdGenerator;
import dev.idstarter.SegmentSource;
import dev.idstarter.StoreUnavailableException;
import dev.idstarter.faults.FaultSite.Store;
import dev.idstarter.harness.Node;
import dev.idstarter.harness.SqlBackend;
import dev.idstarter.internal.engine.store.StoreExecutor;
import dev.idstarter.internal.engine.tag.TagStatus.State;
import dev.idstarter.testservers.Programs;
import java.lang.management.ManagementFactory;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import javax.sql.DataSource;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.slf4j.LoggerFactory;

/** One locked row, unknown name, large batch or slow log costs the rest nothing. */
class ContainmentTest {

    @RegisterExtension
    final Logs logs = new Logs();

    @Tag("slow")
    @ParameterizedTest
    @EnumSource(names = {"MYSQL", "POSTGRESQL"})
    void whileOneShardRowIsLockedTheOthersServe(Store store) throws SQLException {
        try (FaultSite site = new FaultSite(store)) {
            Node node = site.backend
                    .node()
                    .with("timeout=2900ms")
                    .tag("t", "strategy=sharded-step", "date-pattern=none")
                    .start();
            IdGenerator ids = node.tag("t");
            ids.nextLongs(5);
            logs.clear();
            try (Connection other = site.database.connect();
                    Statement statement = other.createStatement()) {
                other.setAutoCommit(false);
                statement.execute("UPDATE id_sequence SET seq_len = 8 WHERE name = 't_2'");

                assertThat(times(12, ids::nextLong)).doesNotHaveDuplicates().noneMatch(id -> id % 5 == 3);
                assertThat(node.status("t").failed().count()).isEqualTo(1);
                assertThat(flat(together(8, i -> times(20, ids::nextLong)))).doesNotHaveDuplicates();
                assertThat(ids.nextLongs(20)).doesNotHaveDuplicates();

                assertThat(node.status("t").failed().count()).isEqualTo(1);
                other.rollback();
            }
            eventually(() -> assertThat(ids.nextLong()).isEqualTo(8));
            assertThat(logs.lines()).hasSize(2);
        }
    }

    @Test
    void fewCallersWaitForAnUnknownNameWhileTheStoreIsFrozen() {
        try (FaultSite site = new FaultSite(Store.MYSQL)) {
            Node node = site.node().with("discover-tags=true", "timeout=600ms").start();
            site.server.freeze();
            assertThatThrownBy(() -> node.tag("nobody")).isInstanceOf(StoreUnavailableException.class);

            List<Boolean> waited = together(100, i -> {
                long began = System.nanoTime();
                assertThatThrownBy(() -> node.tag("nobody" + i)).isInstanceOf(StoreUnavailableException.class);
                return Calls.since(began).toMillis() >= 550;
            });

            assertThat(waited.stream().filter(Boolean::booleanValue)).hasSizeLessThanOrEqualTo(32);
            assertThat(node.tag("segment").nextLong()).isEqualTo(1);
        }
    }

    /**
     * Whether objects for each number would fill the heap depends on how many callers hold theirs at one moment, which is
     * up to the scheduler. So the test also counts the bytes that are allocated: an ID itself has 8.
     */
    @Test
    @Tag("slow")
    void largeBatchesFitASmallHeap() {
        String java = Path.of(System.getProperty("java.home"), "bin", "java").toString();

        String output = Programs.run(List.of(
                java,
                "-Xmx128m",
                "-XX:TieredStopAtLevel=1",
                "-XX:+ExitOnOutOfMemoryError",
                "-cp",
                System.getProperty("java.class.path"),
                Batches.class.getName()));

        Matcher report = Pattern.compile("Took 3200000 IDs in (\\d+) bytes").matcher(output);
        assertThat(report.find()).as(output).isTrue();
        assertThat(Long.parseLong(report.group(1)) / 3_200_000)
                .as("bytes allocated for each ID")
                .isBetween(8L, 16L);
    }

    static final class Batches {

        private static final ThreadMXBean THREADS = (ThreadMXBean) ManagementFactory.getThreadMXBean();

        private Batches() {}

        public static void main(String[] args) {
            try (SqlBackend store = SqlBackend.h2()) {
                IdGenerator ids = store.node()
                        .with("timeout=20s")
                        .tag("t", "strategy=sharded-step")
                        .start()
                        .tag("t");
                AtomicLong bytes = new AtomicLong(-allocatedByStoreThreads());
                List<long[]> batches = together(32, i -> {
                    long[] batch = ids.nextLongs(100_000);
                    bytes.addAndGet(THREADS.getCurrentThreadAllocatedBytes());
                    return batch;
                });
                bytes.addAndGet(allocatedByStoreThreads());
                System.out.println("Took "
                        + batches.stream().mapToInt(batch -> batch.length).sum() + " IDs in " + bytes + " bytes");
            }
        }

        private static long allocatedByStoreThreads() {
            return Stream.of(THREADS.dumpAllThreads(false, false))
                    .filter(thread -> thread.getThreadName().startsWith("id-starter-"))
                    .mapToLong(thread -> THREADS.getThreadAllocatedBytes(thread.getThreadId()))
                    .sum();
        }
    }

    /** The appender stands for one that holds its own lock while it waits for an ID. */
    @Test
    void theCapacityWarningIsLoggedUnderNoLockOfTheTag() {
        try (SqlBackend store = SqlBackend.h2()) {
            IdGenerator ids = store.node().tag("t", "digits=3").start().tag("t");
            CompletableFuture<Object> meanwhile = new CompletableFuture<>();
            AppenderBase<ILoggingEvent> appender = new AppenderBase<>() {
                @Override
                protected void append(ILoggingEvent event) {
                    if (event.getFormattedMessage().contains("80%")) {
                        meanwhile.complete(CompletableFuture.<Object>supplyAsync(() -> ids.nextLongs(20))
                                .completeOnTimeout("deadlock", 2, TimeUnit.SECONDS)
                                .join());
                    }
                }
            };
            Logger logger = (Logger) LoggerFactory.getLogger("dev.idstarter");
            appender.start();
            logger.addAppender(appender);
            try {
                ids.nextLongs(810);

                assertThat(meanwhile).succeedsWithin(Duration.ofSeconds(10)).isInstanceOf(long[].class);
            } finally {
                logger.detachAppender(appender);
            }
        }
    }

    @Test
    void checksThatHangLeaveThreadsToReservations() {
        CountDownLatch released = new CountDownLatch(1);
        AtomicBoolean armed = new AtomicBoolean();
        AtomicInteger hanging = new AtomicInteger();
        try (SqlBackend store = SqlBackend.h2();
                HikariDataSource pool = store.pool()) {
            pool.setMaximumPoolSize(8);
            DataSource source = Intercepted.statements(pool, sql -> {
                if (armed.get() && sql.contains("biz_tag IN")) {
                    hanging.incrementAndGet();
                    Calls.hang(released);
                }
            });
            Node node = store.node()
                    .bean("dataSource", DataSource.class, () -> source)
                    .with("timeout=300ms", "verify-interval=20ms")
                    .tag("t", "step=1", "headroom=0")
                    .start();
            armed.set(true);

            await().during(Duration.ofMillis(1300)).until(() -> hanging.get() == StoreExecutor.THREADS / 2);

            assertThat(node.tag("t").nextLongs(5)).endsWith(5);
        } finally {
            released.countDown();
        }
    }

    @Test
    void aLogThatBlocksHoldsUpNoCheckAndNoRetry() {
        CountDownLatch released = new CountDownLatch(1);
        CountDownLatch blocked = new CountDownLatch(1);
        AtomicInteger failuresLeft = new AtomicInteger();
        AtomicLong reserved = new AtomicLong();
        AppenderBase<ILoggingEvent> appender = new AppenderBase<>() {
            @Override
            protected void append(ILoggingEvent event) {
                blocked.countDown();
                Calls.hang(released);
            }
        };
        Logger logger = (Logger) LoggerFactory.getLogger("dev.idstarter");
        try (SqlBackend store = SqlBackend.h2()) {
            Node node = store.node()
                    .with("verify-interval=20ms")
                    .tag("t", "strategy=series", "digits=1")
                    .tag("other")
                    .tag("custom", "store=custom", "step=10", "headroom=0")
                    .bean("source", SegmentSource.class, () -> (counter, n) -> {
                        if (failuresLeft.getAndDecrement() > 0) {
                            throw new IllegalStateException("Not now");
                        }
                        return reserved.addAndGet(n);
                    })
                    .start();
            appender.start();
            logger.addAppender(appender);
            // The warning of 80% is queued by the caller, and so is found by the timer.
            node.tag("t").nextLongs(9);
            eventually(() -> assertThat(blocked.getCount()).isZero());

            store.setCounter("other", 1);
            Calls.awaitState(node, List.of("other"), State.STOPPED);
            eventually(() -> assertThat(store.state("other", "stop_mark")).isNotNull());
            store.resume(catchThrowable(node.tag("other")::nextLong).getMessage(), 9000);
            Calls.awaitState(node, List.of("other"), State.ISSUING);

            failuresLeft.set(3);
            node.tag("custom").nextLongs(5);
            eventually(() -> assertThat(node.status("custom").buffered()).isGreaterThan(5));
            assertThat(failuresLeft).hasNegativeValue();
            released.countDown();
        } finally {
            released.countDown();
            logger.detachAppender(appender);
        }
    }

    @Test
    void twoTagsThatHangLeaveAThreadToTheOthers() {
        CountDownLatch released = new CountDownLatch(1);
        Map<String, Long> counters = new ConcurrentHashMap<>();
        AtomicInteger hanging = new AtomicInteger();
        SegmentSource source = (name, count) -> {
            if (name.startsWith("hangs")) {
                hanging.incrementAndGet();
                Calls.hang(released);
            }
            return counters.merge(name, count, Long::sum);
        };
        try (Node node = Node.builder(started -> {})
                .with("timeout=200ms")
                .bean("source", SegmentSource.class, () -> source)
                .everyTag("store", "custom")
                .tag("hangs1")
                .tag("hangs2")
                .tag("t", "step=1", "headroom=0")
                .start()) {
            for (int i = 0; i < 6; i++) {
                assertThatThrownBy(node.tag("hangs" + (1 + i % 2))::nextLong)
                        .isInstanceOf(StoreUnavailableException.class);
            }

            assertThat(hanging).hasValue(3);
            assertThat(node.tag("t").nextLongs(5)).endsWith(5);
            released.countDown();
        } finally {
            released.countDown();
        }
    }
}
