package dev.idstarter.bulk;

import static dev.idstarter.harness.Threads.times;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.idstarter.IdSeries;
import dev.idstarter.SequenceExhaustedException;
import dev.idstarter.entity.GeneratedSequence;
import dev.idstarter.harness.Entities;
import dev.idstarter.harness.Node;
import dev.idstarter.harness.SqlBackend;
import dev.idstarter.testservers.SqlServer;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import javax.sql.DataSource;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.jdbc.support.JdbcTransactionManager;
import org.springframework.transaction.TransactionDefinition;
import org.springframework.transaction.support.TransactionTemplate;

/** A transaction moves a gapless counter ahead of entities that wait to be written, and nobody can tell. */
class GaplessBulkTest {

    static class Invoice {
        @GeneratedSequence("invoice")
        Long number;
    }

    @AutoClose
    SqlBackend store;

    private Entities entities;
    private IdSeries series;
    private TransactionTemplate transactions;
    private JdbcTemplate sql;

    /** The model: the last number, and the entities whose rows are not written. */
    private long last;

    private List<Invoice> unwritten = new ArrayList<>();

    private void start(String database, int digits) {
        store = database.equals("H2") ? SqlBackend.h2() : SqlBackend.on(SqlServer.Kind.valueOf(database));
        Node node = store.node()
                .customize(beans -> beans.registerBean(
                        JdbcTransactionManager.class,
                        () -> new JdbcTransactionManager(beans.getBean(DataSource.class))))
                .tag("invoice", "strategy=series", "gapless=true", "digits=" + digits)
                .start();
        entities = new Entities(node);
        series = (IdSeries) node.tag("invoice");
        sql = new JdbcTemplate(node.context().getBean(DataSource.class));
        transactions = new TransactionTemplate(node.context().getBean(JdbcTransactionManager.class));
        transactions.setPropagationBehavior(TransactionDefinition.PROPAGATION_NESTED);
    }

    private void persist(int rows) {
        for (Invoice invoice : times(rows, Invoice::new)) {
            assertThat(entities.persist(invoice).number).isEqualTo(++last);
            unwritten.add(invoice);
        }
    }

    private void flush() {
        entities.flush(unwritten);
        unwritten.clear();
    }

    private long counter() {
        return sql.queryForObject("SELECT COALESCE(MAX(last_number), 0) FROM id_series", Long.class);
    }

    @Test
    void theCounterIsAheadOnlyUntilTheFirstRowIsWritten() {
        start("H2", 9);
        transactions.executeWithoutResult(status -> {
            persist(10);
            long ahead = counter();
            persist(2000);
            assertThat(counter()).as("no further write").isEqualTo(ahead);

            entities.flush(unwritten.subList(0, 1));
            assertThat(counter()).isEqualTo(2010);
            flush();
        });
    }

    @Test
    void theLastNumbersOfTheWidthAreUsed() {
        start("H2", 2);
        transactions.executeWithoutResult(status -> {
            persist(99);
            assertThatThrownBy(() -> entities.persist(new Invoice())).isInstanceOf(SequenceExhaustedException.class);
            flush();
        });
        assertThat(counter()).isEqualTo(99);
    }

    @Test
    void aSavepointThatSpringDoesNotSeeCannotUndoTheCounterUnderUnwrittenRows() {
        start("H2", 9);
        assertThatThrownBy(() -> transactions.executeWithoutResult(status -> {
                    persist(1);
                    sql.execute("SAVEPOINT own");
                    persist(20);
                    sql.execute("ROLLBACK TO SAVEPOINT own");
                    flush();
                }))
                .hasMessageContainingAll("'invoice'", "Flush them before you use a savepoint");
        assertThat(counter()).isZero();
    }

    @ParameterizedTest
    @ValueSource(strings = {"H2", "MYSQL", "MARIADB", "POSTGRESQL"})
    void numbersStayDenseAmongDirectCallsSavepointsAndRollbacks(String database) {
        start(database, 9);
        for (int seed = 0; seed < 40; seed++) {
            transaction(new Random(seed * 7919L), 0);
            assertThat(counter()).as("seed %d", seed).isEqualTo(last);
        }
    }

    private void transaction(Random random, int depth) {
        long lastBefore = last;
        List<Invoice> unwrittenBefore = new ArrayList<>(unwritten);
        transactions.executeWithoutResult(status -> {
            for (int steps = random.nextInt(8); steps >= 0; steps--) {
                step(random, depth);
            }
            if (random.nextInt(3) == 0) {
                status.setRollbackOnly();
                last = lastBefore;
                unwritten = unwrittenBefore;
            } else if (depth == 0) {
                flush();
            }
        });
    }

    private void step(Random random, int depth) {
        switch (random.nextInt(depth < 2 ? 9 : 7)) {
            case 0 -> flush();
            case 1 -> assertThat(series.nextLong()).isEqualTo(++last);
            case 2 -> assertThat(series.parse(series.peek()).number()).isEqualTo(last + 1);
            case 3 -> {
                long number = Math.max(0, last - 2 + random.nextInt(5));
                series.continueAfter(number);
                last = Math.max(last, number);
            }
            case 4 -> {
                int count = random.nextBoolean() ? 3 : 10_001;
                assertThat(series.nextLongs(count)).startsWith(last + 1).endsWith(last + count);
                last += count;
            }
            case 5, 6 -> persist(1 + random.nextInt(12));
            default -> transaction(random, depth + 1);
        }
    }
}
