package dev.idstarter.series;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;

import dev.idstarter.IdGenerationException;
import dev.idstarter.harness.Node;
import dev.idstarter.harness.SqlBackend;
import dev.idstarter.series.Billing.Manager;
import dev.idstarter.testservers.SqlServer.Kind;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import javax.sql.DataSource;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.jdbc.datasource.SingleConnectionDataSource;
import org.springframework.transaction.TransactionStatus;
import org.springframework.transaction.event.TransactionPhase;
import org.springframework.transaction.event.TransactionalEventListener;
import org.springframework.transaction.event.TransactionalEventListenerFactory;
import org.springframework.transaction.support.TransactionTemplate;

/** A transaction commits only together with the write to its gapless counter. */
class GaplessCommitTest {

    record Ended(Runnable work) {}

    record Committing(Runnable work) {}

    static class Listeners {
        @TransactionalEventListener(phase = TransactionPhase.AFTER_COMPLETION)
        void on(Ended event) {
            event.work().run();
        }

        @TransactionalEventListener(phase = TransactionPhase.BEFORE_COMMIT)
        void on(Committing event) {
            event.work().run();
        }
    }

    @AutoClose
    private Billing app;

    private void startWithListeners(Kind kind, Manager manager, boolean autoCommit) {
        app = new Billing(
                kind,
                manager,
                autoCommit,
                node -> node.customize(
                        context -> context.register(TransactionalEventListenerFactory.class, Listeners.class)));
    }

    private static void assertRefused(TransactionTemplate transaction, Consumer<TransactionStatus> work) {
        assertThatThrownBy(() -> transaction.executeWithoutResult(work))
                .hasStackTraceContaining("The commit is refused")
                .hasStackTraceContaining("tag 'bill'");
    }

    /** InnoDB undoes the lighter of the two transactions, which is the caller's. */
    private void catchADeadlock() {
        try (Connection connection = app.jdbc.getDataSource().getConnection()) {
            connection.setAutoCommit(false);
            JdbcTemplate other = new JdbcTemplate(new SingleConnectionDataSource(connection, true));
            other.update("UPDATE stock SET n = n + 1 WHERE id > 0");
            app.jdbc.update("UPDATE stock SET n = n + 1 WHERE id = 0");
            var waiting = CompletableFuture.runAsync(() -> other.update("UPDATE stock SET n = n + 1 WHERE id = 0"));
            assertThat(app.failsQuietly("UPDATE stock SET n = n + 1 WHERE id = 1"))
                    .isTrue();
            waiting.join();
            connection.rollback();
        } catch (SQLException e) {
            throw new AssertionError(e);
        }
    }

    private long issueElsewhere() {
        return CompletableFuture.supplyAsync(app::issue).join();
    }

    @ParameterizedTest
    @CsvSource({"JDBC, false", "JDBC, true", "JPA, false"})
    void aListenerOfAnEndedTransactionGetsANumberOnlyInANewOne(Manager manager, boolean autoCommit) {
        startWithListeners(Kind.POSTGRESQL, manager, autoCommit);
        List<Throwable> refusals = new ArrayList<>();
        Ended event = new Ended(() -> {
            refusals.add(catchThrowable(app::issue));
            app.requiresNew.execute(status -> app.issue());
            refusals.add(catchThrowable(app::issue));
        });

        app.required.executeWithoutResult(status -> app.node.context().publishEvent(event));
        app.required.executeWithoutResult(status -> {
            app.node.context().publishEvent(event);
            status.setRollbackOnly();
        });

        assertThat(refusals)
                .hasSize(4)
                .allSatisfy(refusal -> assertThat(refusal)
                        .isInstanceOf(IdGenerationException.class)
                        .hasMessageContainingAll("none is open", "REQUIRES_NEW"));
        assertThat(app.issue()).isEqualTo(3);
        assertThat(app.saved("acme")).containsExactly(1L, 2L, 3L);
    }

    @ParameterizedTest
    @CsvSource({"MYSQL, JDBC", "MYSQL, JPA", "MARIADB, JDBC"})
    void aCaughtDeadlockRefusesTheCommitThoughAnotherCallerHasBroughtTheCounterBack(Kind kind, Manager manager) {
        app = new Billing(kind, manager);
        app.issue();

        assertRefused(app.required, status -> {
            long number = app.take();
            catchADeadlock();
            assertThat(issueElsewhere()).isEqualTo(number);
            app.save("acme", number);
            app.issue();
        });

        assertThat(app.saved("acme")).containsExactly(1L, 2L);
    }

    @Test
    void aCaughtDeadlockRefusesTheCommitOfAnAnnotatedEntity() {
        app = new Billing(Kind.MYSQL, Manager.JPA);
        Billing.Bill bill = new Billing.Bill();

        assertRefused(app.required, status -> {
            app.persist(bill);
            catchADeadlock();
            assertThat(issueElsewhere()).isEqualTo(bill.number);
        });

        assertThat(bill.number).isNull();
        assertThat(app.saved("acme")).containsExactly(1L);
    }

    @Test
    void aDeadlockInANestedTransactionRefusesTheOuterCommit() {
        app = new Billing(Kind.MYSQL, Manager.JDBC);
        for (Runnable take : List.<Runnable>of(app::take, () -> app.nested.execute(inner -> app.take()))) {
            assertRefused(app.required, status -> {
                take.run();
                assertThatThrownBy(() -> app.nested.executeWithoutResult(inner -> {
                            catchADeadlock();
                            inner.setRollbackOnly();
                        }))
                        .hasStackTraceContaining("does not exist");
                app.save("acme", 1);
            });
        }

        assertThat(app.saved("acme")).isEmpty();
    }

    @ParameterizedTest
    @EnumSource
    void savepointsThatAreReleasedOrRolledBackRefuseNothing(Kind kind) {
        app = new Billing(kind, Manager.JDBC);

        app.required.executeWithoutResult(status -> {
            app.nested.executeWithoutResult(inner -> {
                app.issue();
                app.failsQuietly("INSERT INTO stock VALUES (1, 0)");
                inner.setRollbackOnly();
            });
            app.nested.execute(inner -> app.nested.execute(innermost -> app.issue()));
        });
        app.required.executeWithoutResult(status -> {
            Object savepoint = status.createSavepoint();
            app.issue();
            status.releaseSavepoint(savepoint);
        });
        app.required.executeWithoutResult(status -> {
            app.issue();
            Object savepoint = status.createSavepoint();
            app.issue();
            status.rollbackToSavepoint(savepoint);
        });

        assertThat(app.saved("acme")).containsExactly(1L, 2L, 3L);
        assertThat(app.issue()).isEqualTo(4);
    }

    @ParameterizedTest
    @EnumSource
    void anErrorThatIsCaughtOnPostgreSqlRefusesTheCommitHoweverLateItComes(Manager manager) {
        startWithListeners(Kind.POSTGRESQL, manager, true);
        Runnable takeAndFail = () -> {
            app.issue();
            app.failsQuietly("SELECT 1 / 0");
        };

        assertRefused(app.required, status -> takeAndFail.run());
        assertRefused(app.required, status -> app.node.context().publishEvent(new Committing(takeAndFail)));
        if (manager == Manager.JPA) {
            assertRefused(app.required, status -> app.whileFlushing(takeAndFail));
            assertRefused(app.required, status -> {
                app.issue();
                app.whileFlushing(() -> app.failsQuietly("SELECT 1 / 0"));
            });
        }

        assertThat(app.issue()).isEqualTo(1);
    }

    @Test
    void aTransactionManagerThatIsNoBeanRefusesTheCommitToo() {
        app = new Billing(Kind.POSTGRESQL, Manager.JDBC);

        assertRefused(SeriesFixture.transactions(app.node), status -> {
            app.bills.in("acme").continueAfter(41);
            app.failsQuietly("SELECT 1 / 0");
        });
    }

    @ParameterizedTest
    @EnumSource
    void aTransactionThatTheDriverHasReplayedIsRefused(Manager manager) {
        app = new Billing(Kind.MARIADB, manager);
        app.issue();

        assertRefused(app.required, status -> {
            long number = app.take();
            app.loseConnection();
            assertThat(issueElsewhere()).isEqualTo(number);
            app.save("acme", number);
        });

        assertThat(app.saved("acme")).containsExactly(1L, 2L);
    }

    @Test
    void aReplayCannotBringBackANumberWhoseSavepointADeadlockHasTaken() {
        app = new Billing(Kind.MARIADB, Manager.JDBC);
        app.issue();

        assertRefused(app.required, status -> {
            assertThatThrownBy(() -> app.nested.executeWithoutResult(inner -> {
                        app.take();
                        catchADeadlock();
                        inner.setRollbackOnly();
                    }))
                    .hasStackTraceContaining("does not exist");
            app.loseConnection();
            app.failsQuietly("SELECT 1");
        });

        assertThat(app.issue()).isEqualTo(2);
    }

    @Test
    void onH2ATransactionThatHasEndedBehindSpringsBackIsRefused() {
        try (SqlBackend h2 = SqlBackend.h2()) {
            Node node = h2.node()
                    .tag("bill", SeriesFixture.SERIES, SeriesFixture.GAPLESS)
                    .start();
            JdbcTemplate jdbc = new JdbcTemplate(node.context().getBean(DataSource.class));

            assertRefused(SeriesFixture.transactions(node), status -> {
                node.tag("bill").nextLong();
                jdbc.execute("ROLLBACK");
                node.tag("bill").nextLong();
            });
        }
    }
}
