package dev.idstarter.bulk;

import static dev.idstarter.harness.Threads.times;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.idstarter.SequenceExhaustedException;
import dev.idstarter.entity.GeneratedSequence;
import dev.idstarter.harness.Entities;
import dev.idstarter.harness.MovableClock;
import dev.idstarter.harness.Node;
import dev.idstarter.harness.SqlBackend;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import java.util.stream.LongStream;
import javax.sql.DataSource;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.springframework.jdbc.support.JdbcTransactionManager;
import org.springframework.transaction.TransactionDefinition;
import org.springframework.transaction.support.TransactionTemplate;

/** How many rows share the commits of a sharded-step tag with five shards. */
class ShardedBulkTest {

    static class Order {
        @GeneratedSequence("order")
        String orderNo;
    }

    private final MovableClock clock = MovableClock.at("2025-04-17T23:59:00Z");

    @AutoClose
    final SqlBackend store = SqlBackend.h2();

    private Node node;
    private Entities entities;

    private void start(int digits) {
        node = store.node()
                .clock(clock)
                .with("verify-interval=50ms")
                .tag("order", "strategy=sharded-step", "digits=" + digits)
                .start();
        entities = new Entities(node);
    }

    /** Always a transaction of its own. */
    private <T> T inTransaction(Supplier<T> work) {
        TransactionTemplate transactions = new TransactionTemplate(
                new JdbcTransactionManager(node.context().getBean(DataSource.class)));
        transactions.setPropagationBehavior(TransactionDefinition.PROPAGATION_REQUIRES_NEW);
        return transactions.execute(status -> work.get());
    }

    private List<Long> persist(int rows) {
        return times(rows, () -> number(entities.persist(new Order())));
    }

    private List<Long> persistAtOnce(int rows) {
        return entities.persistAtOnce(times(rows, Order::new)).stream()
                .map(this::number)
                .toList();
    }

    private long number(Order order) {
        return node.tag("order").parse(order.orderNo).number();
    }

    /** How many numbers the store has given out. */
    private long committed() {
        return store.sql()
                .queryForObject(
                        "SELECT COALESCE(SUM((current_value - default_value) / 5 + 1), 0) FROM id_sequence WHERE cur_date IS NOT NULL",
                        Long.class);
    }

    private static List<Long> range(long first, long last) {
        return LongStream.rangeClosed(first, last).boxed().toList();
    }

    @Test
    void aTransactionOfUpToEightRowsSkipsNoNumberAndALargerOneAtMostAnEighth() {
        start(8);
        List<Long> all = new ArrayList<>();
        for (long rows : range(1, 60)) {
            long before = committed();
            all.addAll(inTransaction(() -> persist((int) rows)));
            assertThat(committed() - before - rows)
                    .as("skipped by %d rows", rows)
                    .isBetween(0L, rows <= 8 ? 0 : rows / 8);
        }
        assertThat(all).doesNotHaveDuplicates().startsWith(range(1, 36).toArray(Long[]::new));
    }

    @Test
    void twoThousandRowsInALoopTakeFewCommits() {
        start(8);

        assertThat(inTransaction(() -> persist(2000))).doesNotHaveDuplicates();

        assertThat(node.status("order").succeeded().count()).isBetween(9L, 60L);
        assertThat(committed()).isBetween(2000L, 2250L);
    }

    @Test
    void rowsThatComeAsOneListTakeOneBatchAndSkipNothing() {
        start(8);

        assertThat(persistAtOnce(2000)).isEqualTo(range(1, 2000));
        assertThat(inTransaction(() -> persistAtOnce(2000))).isEqualTo(range(2001, 4000));

        assertThat(node.status("order").succeeded().count()).isEqualTo(2);
        assertThat(committed()).isEqualTo(4000);
    }

    @Test
    void rowsWithoutATransactionTakeTheirNumbersSingly() {
        start(8);

        assertThat(persist(40)).isEqualTo(range(1, 40));
        assertThat(committed()).isEqualTo(40);
    }

    @Test
    void aSmallTransactionWithinALargeOneSkipsNothing() {
        start(8);
        inTransaction(() -> {
            persist(500);
            long before = committed();
            inTransaction(() -> persist(3));
            assertThat(committed()).isEqualTo(before + 3);
            return null;
        });
    }

    @Test
    void numbersHeldAtMidnightAreDropped() {
        start(8);
        Order late = inTransaction(() -> {
            persist(500);
            assertThat(committed()).isGreaterThan(500);
            clock.set("2025-04-18T00:00:00Z");
            return entities.persist(new Order());
        });

        assertThat(late.orderNo).isEqualTo("2025041800000001");
    }

    @Test
    void numbersHeldWhenTheCounterIsRaisedAreDropped() {
        start(8);
        inTransaction(() -> {
            persist(500);
            assertThat(committed()).isGreaterThan(500);
            node.resume(Map.of("tag", "order", "highestId", "2025041700900000", "apply", "true"));
            assertThat(persist(1).get(0)).isGreaterThan(900_000);
            return null;
        });
    }

    @Test
    void theOtherShardsCatchUpUntilNumbersAreConsecutiveAgain() {
        start(8);
        long highest = Collections.max(inTransaction(() -> persist(500)));

        List<Long> later = persist(300);

        assertThat(later).isSorted();
        assertThat(later.get(0)).isLessThan(highest);
        assertThat(later.get(299) - later.get(279)).isEqualTo(20);
    }

    @Test
    void aLoopUsesTheLastNumbersOfItsPeriod() {
        start(2);
        inTransaction(() -> {
            assertThat(persist(99)).containsExactlyInAnyOrderElementsOf(range(1, 99));
            assertThatThrownBy(() -> persist(1)).isInstanceOf(SequenceExhaustedException.class);
            return null;
        });
    }

    @Test
    void aListThatDoesNotFitUsesNothingUp() {
        start(2);
        inTransaction(() -> {
            assertThatThrownBy(() -> persistAtOnce(100)).isInstanceOf(SequenceExhaustedException.class);
            assertThat(persist(2)).containsExactly(1L, 2L);
            return null;
        });
    }
}
