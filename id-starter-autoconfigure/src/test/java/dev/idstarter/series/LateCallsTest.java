package dev.idstarter.series;

import static dev.idstarter.harness.Threads.eventually;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.idstarter.CounterRewoundException;
import dev.idstarter.IdSeries;
import dev.idstarter.harness.Node;
import dev.idstarter.internal.engine.tag.TagStatus.State;
import java.util.List;
import javax.sql.DataSource;
import org.junit.jupiter.api.Test;
import org.springframework.jdbc.support.JdbcTransactionManager;
import org.springframework.transaction.TransactionDefinition;
import org.springframework.transaction.support.TransactionSynchronization;
import org.springframework.transaction.support.TransactionSynchronizationManager;
import org.springframework.transaction.support.TransactionTemplate;

/** Calls that come after their transaction, or after their period. */
class LateCallsTest extends SeriesFixture {

    @Test
    void afterTheCommitAGaplessNumberNeedsANewTransaction() {
        Node node = node().tag("bill", SERIES, GAPLESS).start();
        IdSeries bills = series(node, "bill");
        JdbcTransactionManager manager = (JdbcTransactionManager) node.context()
                .getAutowireCapableBeanFactory()
                .initializeBean(new JdbcTransactionManager(node.context().getBean(DataSource.class)), "manager");
        TransactionTemplate fresh = new TransactionTemplate(manager);
        fresh.setPropagationBehavior(TransactionDefinition.PROPAGATION_REQUIRES_NEW);

        fresh.executeWithoutResult(status ->
                TransactionSynchronizationManager.registerSynchronization(new TransactionSynchronization() {
                    @Override
                    public void afterCommit() {
                        assertThatThrownBy(bills::nextLong).hasMessageContaining("none is open");
                        assertThat(fresh.<Long>execute(inner -> bills.nextLong()))
                                .isEqualTo(1);
                    }
                }));

        assertThat(bills.peek()).isEqualTo("2");
    }

    @Test
    void purgingPastDaysStopsNothingUntilOneIsUsedAgain() {
        Node node = node().with("verify-interval=50ms")
                .tag("pickup", SERIES, "scope=shop", "format={yyyyMMdd}-{number:3}")
                .tag("first", SERIES, "prefix=A")
                .tag("second", SERIES, "prefix=B")
                .start();
        IdSeries north = series(node, "pickup").in("north");
        north.on(LAST_YEAR).nextStrings(7);
        north.nextString();

        assertThat(store.sql().update("DELETE FROM id_series WHERE last_number = 7"))
                .isEqualTo(1);
        // Only a check can stop an idle tag. By the second stop, a whole round has passed since the purge.
        for (String idle : List.of("first", "second")) {
            node.tag(idle).nextLongs(2);
            store.sql().update("UPDATE id_series SET last_number = 1 WHERE tag = ? AND last_number = 2", idle);
            eventually(() -> assertThat(node.status(idle).state()).isEqualTo(State.STOPPED));
        }

        assertThat(north.nextString()).isEqualTo("20250417-002");
        assertThatThrownBy(north.on(LAST_YEAR)::nextString).isInstanceOf(CounterRewoundException.class);
    }
}
