package dev.idstarter.series;

import static dev.idstarter.harness.Threads.together;
import static org.assertj.core.api.Assertions.assertThat;

import dev.idstarter.series.Billing.Manager;
import dev.idstarter.testservers.SqlServer.Kind;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.Random;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;
import org.springframework.transaction.support.TransactionSynchronization;
import org.springframework.transaction.support.TransactionSynchronizationManager;
import org.springframework.transaction.support.TransactionTemplate;

/**
 * Four callers of a gapless series catch errors and go on, use savepoints, new transactions and listeners, and lose their
 * connections. The seed fixes what each tries, and {@code -Dseed} sets another. Their timing is left to the machine.
 */
class MisbehavingCallersTest {

    private static final long SEED = Long.getLong("seed", 1);

    /** Only inner transactions use it, since they would wait for a counter that the outer one holds. */
    private static final String INNER = "inner";

    /** One call's result. A number that is given out again is another object. */
    private static final class Taken {
        final String tenant;
        final long number;

        Taken(String tenant, long number) {
            this.tenant = tenant;
            this.number = number;
        }

        @Override
        public String toString() {
            return tenant + "/" + number;
        }
    }

    private final Map<String, Taken> latest = new ConcurrentHashMap<>();
    private final Queue<Taken> succeeded = new ConcurrentLinkedQueue<>();
    private final AtomicInteger refusedCommits = new AtomicInteger();
    private Manager manager;

    @AutoClose
    private Billing app;

    static Stream<Arguments> setUps() {
        return Stream.of(Kind.values())
                .flatMap(kind -> Stream.of(Manager.values()).map(each -> Arguments.of(kind, each)));
    }

    @ParameterizedTest
    @MethodSource("setUps")
    void noNumberIsCommittedTwiceOrGivenOutAfterItsTransactionSucceeded(Kind kind, Manager manager) {
        run(kind, manager, 40);
    }

    @Tag("slow")
    @ParameterizedTest
    @MethodSource("setUps")
    void norInALongRun(Kind kind, Manager manager) {
        run(kind, manager, 500);

        assertThat(refusedCommits).hasPositiveValue();
    }

    private void run(Kind kind, Manager manager, int transactionsEach) {
        this.manager = manager;
        app = new Billing(kind, manager, false, node -> {});

        together(4, caller -> {
            Random seeds = new Random(SEED * 4 + caller);
            for (int i = 0; i < transactionsEach; i++) {
                Random random = new Random(seeds.nextLong());
                transact(app.required, held -> misbehave(random, held));
            }
            return true;
        });

        assertThat(succeeded).hasSizeGreaterThan(transactionsEach);
        assertThat(succeeded.stream().filter(taken -> latest.get(taken.toString()) != taken))
                .as("numbers that were given out after their transaction had succeeded, with seed %d", SEED)
                .isEmpty();
        for (String tenant : List.of("a", "b", INNER)) {
            List<Long> saved = app.saved(tenant);
            assertThat(saved)
                    .as("the bills of %s, with seed %d", tenant, SEED)
                    .isEqualTo(SeriesFixture.range(
                            1, Long.parseLong(app.bills.in(tenant).peek()) - 1))
                    .containsAll(succeeded.stream()
                            .filter(taken -> taken.tenant.equals(tenant))
                            .map(taken -> taken.number)
                            .toList());
        }
    }

    /** Saves the bills last, so that they land in whichever transaction the server has open by then. */
    private void transact(TransactionTemplate transaction, Consumer<List<Taken>> work) {
        List<Taken> held = new ArrayList<>();
        try {
            transaction.executeWithoutResult(status -> {
                work.accept(held);
                held.forEach(taken -> app.save(taken.tenant, taken.number));
            });
            succeeded.addAll(held);
        } catch (RuntimeException e) {
            for (Throwable cause = e; cause != null; cause = cause.getCause()) {
                if (String.valueOf(cause.getMessage()).startsWith("The commit is refused")) {
                    refusedCommits.incrementAndGet();
                }
            }
        }
    }

    private void misbehave(Random random, List<Taken> held) {
        for (int steps = 2 + random.nextInt(4); steps > 0; steps--) {
            String tenant = random.nextBoolean() ? "a" : "b";
            switch (random.nextInt(20)) {
                case 0 -> app.failsQuietly("INSERT INTO stock VALUES (1, 0)");
                case 1 -> quietly(app::loseConnection);
                case 2, 3, 4, 5 -> riskADeadlock(random);
                case 6, 7, 8 -> inASavepoint(random, tenant, held);
                case 9 -> transact(app.requiresNew, inner -> inner.add(take(INNER)));
                case 10, 11 -> listen(random, tenant);
                default -> quietly(() -> held.add(take(tenant)));
            }
        }
    }

    private Taken take(String tenant) {
        Taken taken = new Taken(tenant, app.bills.in(tenant).nextLong());
        latest.put(taken.toString(), taken);
        return taken;
    }

    private void riskADeadlock(Random random) {
        int first = random.nextInt(2);
        app.failsQuietly("UPDATE stock SET n = n + 1 WHERE id = " + first);
        app.failsQuietly("UPDATE stock SET n = n + 1 WHERE id = " + (1 - first));
    }

    /** A JPA transaction manager has no savepoints. */
    private void inASavepoint(Random random, String tenant, List<Taken> held) {
        boolean keep = random.nextBoolean();
        if (manager == Manager.JDBC) {
            quietly(() -> {
                Taken taken = app.nested.execute(status -> {
                    Taken inner = take(tenant);
                    riskADeadlock(random);
                    if (!keep) {
                        status.setRollbackOnly();
                    }
                    return inner;
                });
                if (keep) {
                    held.add(taken);
                }
            });
        }
    }

    private void listen(Random random, String tenant) {
        TransactionTemplate afterwards = random.nextBoolean() ? app.required : app.requiresNew;
        boolean failsLate = random.nextInt(4) == 0;
        TransactionSynchronizationManager.registerSynchronization(new TransactionSynchronization() {
            @Override
            public void beforeCommit(boolean readOnly) {
                if (failsLate) {
                    app.failsQuietly("INSERT INTO stock VALUES (1, 0)");
                }
            }

            @Override
            public void afterCompletion(int status) {
                transact(afterwards, held -> held.add(take(tenant)));
            }
        });
    }

    private static void quietly(Runnable work) {
        try {
            work.run();
        } catch (RuntimeException swallowed) {
            // As careless code does.
        }
    }
}
