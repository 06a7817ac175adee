package dev.idstarter.series;

import static dev.idstarter.harness.Threads.eventually;
import static dev.idstarter.harness.Threads.flat;
import static dev.idstarter.harness.Threads.times;
import static dev.idstarter.harness.Threads.together;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;
import static org.awaitility.Awaitility.await;

import dev.idstarter.CounterRewoundException;
import dev.idstarter.IdSeries;
import dev.idstarter.SequenceExhaustedException;
import dev.idstarter.harness.Node;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CyclicBarrier;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Supplier;
import javax.sql.DataSource;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.springframework.dao.ConcurrencyFailureException;
import org.springframework.jdbc.support.JdbcUtils;
import org.springframework.transaction.TransactionDefinition;
import org.springframework.transaction.UnexpectedRollbackException;
import org.springframework.transaction.support.TransactionTemplate;

/** What a series does on every database. */
abstract class SeriesContract extends SeriesFixture {

    /** Counts the sessions of this database that stand in a write to a counter. */
    abstract String waitersQuery();

    /** One at a time, so that callers who must meet don't depend on how the pool grows under a burst. */
    private static void openConnections(DataSource pool, int count) throws SQLException {
        List<Connection> open = new ArrayList<>();
        while (open.size() < count) {
            open.add(pool.getConnection());
        }
        open.forEach(JdbcUtils::closeConnection);
    }

    private int waitingForACounter() {
        return store.sql().queryForObject(waitersQuery(), Integer.class);
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void eachScopeAndYearCountsByItself(boolean gapless) {
        Node node = invoices(node(), gapless).start();
        IdSeries invoices = series(node, "invoice");
        IdSeries mumbai = invoices.in("acme", "MUM");

        transactions(node).executeWithoutResult(status -> {
            assertThat(mumbai.peek()).isEqualTo("2025-26/MUM/0001");
            assertThat(mumbai.nextString()).isEqualTo("2025-26/MUM/0001");
            assertThat(mumbai.on(LAST_YEAR).nextString()).isEqualTo("2024-25/MUM/0001");
            assertThat(mumbai.nextStrings(2)).containsExactly("2025-26/MUM/0002", "2025-26/MUM/0003");
            assertThat(invoices.on(LAST_YEAR).in("acme", "MUM").nextString()).isEqualTo("2024-25/MUM/0002");
            assertThat(mumbai.on(LAST_YEAR.plusYears(9)).nextString()).isEqualTo("2033-34/MUM/0001");

            mumbai.continueAfter(41);
            mumbai.continueAfter(7);
            assertThat(mumbai.peek()).isEqualTo("2025-26/MUM/0042");
            assertThat(mumbai.nextString()).isEqualTo("2025-26/MUM/0042");
            invoices.in("acme", "DEL").continueAfter(9997);
            assertThatThrownBy(() -> invoices.in("acme", "DEL").nextStrings(3))
                    .isInstanceOf(SequenceExhaustedException.class)
                    .hasMessageContainingAll("2 numbers left", "'acme/DEL'");
            assertThat(invoices.in("acme", "DEL").nextStrings(2)).endsWith("2025-26/DEL/9999");
            assertThatThrownBy(invoices.in("acme", "DEL")::nextString).isInstanceOf(SequenceExhaustedException.class);

            for (String tenant :
                    List.of("ACME", "ácme", "a/b", "a~/b", "'; DROP TABLE id_series; --\\", "%", "😀".repeat(64))) {
                assertThat(invoices.in(tenant, "MUM").nextString()).as(tenant).isEqualTo("2025-26/MUM/0001");
            }
        });
    }

    @Test
    void twoNodesShareDenseNumbersThatARollbackDoesNotReturn() {
        Node.Builder builder = node().tag("pickup", SERIES, "scope=shop", "start=101");
        List<Node> nodes = List.of(builder.start(), builder.start());

        List<List<Long>> taken =
                together(8, i -> times(25, series(nodes.get(i % 2), "pickup").in("north")::nextLong));
        IdSeries north = series(nodes.get(0), "pickup").in("north");
        transactions(nodes.get(0)).executeWithoutResult(status -> {
            assertThat(north.nextLongs(2)).containsExactly(301, 302);
            status.setRollbackOnly();
        });

        assertThat(flat(taken)).containsExactlyInAnyOrderElementsOf(range(101, 300));
        assertThat(taken).allSatisfy(own -> assertThat(own).isSorted());
        assertThat(north.nextLong()).isEqualTo(303);
    }

    @Test
    void theCommandsOfAStopMendTheScopeThatWasSetBack() {
        Node.Builder builder = node().with("verify-interval=50ms").tag("pickup", SERIES, "scope=shop");
        IdSeries pickups = series(builder.start(), "pickup");
        pickups.in("o'hare/1").nextLongs(20);
        pickups.in("south").nextLongs(70);

        store.sql().update("UPDATE id_series SET last_number = 5 WHERE last_number = 20");
        eventually(() -> assertThat(store.state("pickup", "stop_mark")).isEqualTo("20"));
        IdSeries later = series(builder.start(), "pickup");
        Throwable stop = catchThrowable(later.in("south")::nextLong);

        assertThat(stop).isInstanceOf(CounterRewoundException.class).hasMessageContaining("was set back to 5");
        store.resume(stop.getMessage(), 30);
        eventually(() -> assertThat(catchThrowable(pickups.in("south")::peek)).isNull());
        assertThat(pickups.in("o'hare/1").nextLong()).isEqualTo(31);
        assertThat(pickups.in("south").nextLong()).isEqualTo(71);
    }

    @Test
    void firstNumbersOfNewScopesAndThenOfANewPeriodLeaveNoGap() throws SQLException {
        Node node = node(32).with("timeout=20s")
                .tag("bill", SERIES, GAPLESS, "scope=tenant", "format={yyyy}{number:4}")
                .start();
        IdSeries bills = series(node, "bill");
        CyclicBarrier all = new CyclicBarrier(32);
        openConnections(node.context().getBean(DataSource.class), 32);

        List<Long> firsts = together(
                32,
                i -> transactions(node).execute(status -> {
                    meet(all);
                    long first = bills.in("tenant-" + i).nextLong();
                    meet(all);
                    return first;
                }));

        assertThat(firsts).hasSize(32).containsOnly(2025_0001L);

        clock.set("2026-01-01T00:00:00Z");
        IdSeries one = bills.in("tenant-0");
        List<Long> taken = together(32, i -> {
            if (i > 0) {
                meet(all);
                return retried(() -> transactions(node).execute(status -> one.nextLong()));
            }
            return transactions(node).execute(status -> {
                long first = one.nextLong();
                meet(all);
                eventually(() -> assertThat(waitingForACounter()).isEqualTo(31));
                status.setRollbackOnly();
                return first;
            });
        });

        assertThat(taken.get(0)).isEqualTo(2026_0001L);
        assertThat(taken.subList(1, 32)).containsExactlyInAnyOrderElementsOf(range(2026_0001, 2026_0031));
        assertThat(one.peek()).isEqualTo("20260032");
    }

    @Test
    void theLoserOfADeadlockCanRetryAndLeavesNoGap() {
        takeInOppositeOrders(1);
    }

    @Test
    @Tag("slow")
    void twoHundredDeadlocksLeaveNoGap() {
        takeInOppositeOrders(200);
    }

    /** In each round, both transactions hold one series before either asks for the other. */
    private void takeInOppositeOrders(int rounds) {
        Node node = node().tag("a", SERIES, GAPLESS).tag("b", SERIES, GAPLESS).start();
        List<IdSeries> both = List.of(series(node, "a"), series(node, "b"));

        for (long round = 1; round <= rounds; round++) {
            CyclicBarrier eachHasOne = new CyclicBarrier(2);
            AtomicInteger attempts = new AtomicInteger();

            List<List<Long>> taken = together(
                    2,
                    i -> retried(() -> transactions(node).execute(status -> {
                        long own = both.get(i).nextLong();
                        if (attempts.incrementAndGet() <= 2) {
                            meet(eachHasOne);
                        }
                        return List.of(own, both.get(1 - i).nextLong());
                    })));

            long last = 2 * round;
            assertThat(attempts).hasValueGreaterThan(2);
            assertThat(taken).containsExactlyInAnyOrder(List.of(last - 1, last - 1), List.of(last, last));
        }
        assertThat(both).extracting(IdSeries::peek).containsOnly(String.valueOf(2 * rounds + 1));
    }

    @Test
    void aCallerWaitsForANumberThatIsHeldForASecondAndGetsTheNext() {
        Node node = node().with("timeout=10s").tag("bill", SERIES, GAPLESS).start();
        IdSeries bills = series(node, "bill");
        Supplier<Long> document = () -> transactions(node).execute(status -> bills.nextLong());
        assertThat(document.get()).isEqualTo(1);

        CompletableFuture<Long> second = transactions(node).execute(status -> {
            assertThat(bills.nextLong()).isEqualTo(2);
            CompletableFuture<Long> waiting = CompletableFuture.supplyAsync(document);
            await().during(Duration.ofSeconds(1)).until(() -> waitingForACounter() == 1);
            assertThat(waiting).isNotDone();
            return waiting;
        });

        assertThat(second).succeedsWithin(Duration.ofSeconds(10)).isEqualTo(3L);
        assertThat(node.status("bill").failed().count()).isZero();
    }

    @Test
    void aWaitPastTheTimeoutNamesTheTagAndDoomsItsTransaction() {
        Node node = node().with("timeout=1s").tag("bill", SERIES, GAPLESS).start();
        IdSeries bills = series(node, "bill");
        TransactionTemplate outer = transactions(node);
        TransactionTemplate inner = transactions(node);
        inner.setPropagationBehavior(TransactionDefinition.PROPAGATION_REQUIRES_NEW);

        outer.executeWithoutResult(status -> {
            assertThat(bills.nextLong()).isEqualTo(1);
            assertThatThrownBy(() -> inner.executeWithoutResult(nested -> {
                        assertThat(bills.peek()).isEqualTo("1");
                        assertThatThrownBy(bills::nextLong)
                                .isInstanceOf(ConcurrencyFailureException.class)
                                .hasMessageContainingAll("Tag 'bill'", "REQUIRES_NEW");
                    }))
                    .isInstanceOf(UnexpectedRollbackException.class);
        });

        assertThat(outer.<Long>execute(status -> bills.nextLong())).isEqualTo(2);
        assertThat(node.status("bill").failed().count()).isEqualTo(1);
        assertThat(node.status("bill").state().canIssue()).isTrue();
    }

    static <T> T retried(Supplier<T> transaction) {
        for (int tries = 1; ; tries++) {
            try {
                return transaction.get();
            } catch (ConcurrencyFailureException e) {
                if (tries == 100) {
                    throw e;
                }
            }
        }
    }

    static void meet(CyclicBarrier barrier) {
        try {
            barrier.await(30, TimeUnit.SECONDS);
        } catch (Exception e) {
            throw new AssertionError(e);
        }
    }
}
