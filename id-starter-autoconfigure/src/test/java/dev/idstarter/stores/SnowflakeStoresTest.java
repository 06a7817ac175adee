package dev.idstarter.stores;

import static dev.idstarter.harness.Threads.eventually;
import static dev.idstarter.harness.Threads.times;
import static dev.idstarter.harness.Threads.together;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import dev.idstarter.CounterRewoundException;
import dev.idstarter.harness.Backend;
import dev.idstarter.harness.MovableClock;
import dev.idstarter.harness.Node;
import dev.idstarter.harness.RedisBackend;
import dev.idstarter.harness.SqlBackend;
import dev.idstarter.internal.engine.tag.TagStatus.State;
import dev.idstarter.testservers.RedisServer;
import dev.idstarter.testservers.SqlServer.Kind;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import javax.sql.DataSource;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.springframework.jdbc.datasource.DelegatingDataSource;

/** What a snowflake tag promises on every store. */
class SnowflakeStoresTest {

    @AutoClose
    private Backend backend;

    @Retention(RetentionPolicy.RUNTIME)
    @ParameterizedTest
    @ValueSource(strings = {"H2", "MYSQL", "MARIADB", "POSTGRESQL", "REDIS"})
    @interface OnEveryStore {}

    private Node.Builder node(String store, String... settings) {

        backend = switch (store) {
            case "H2" -> SqlBackend.h2();
            case "REDIS" -> RedisBackend.on(RedisServer.shared());
            default -> SqlBackend.on(Kind.valueOf(store));
        };
        return backend.node()
                .with("verify-interval=50ms", "tags[t].strategy=snowflake")
                .tag("t", settings);
    }

    private static long worker(long id) {
        return id >> 12 & 1023;
    }

    /** As an operator would; null deletes the row. */
    private void setRow(int worker, long claims, Long until) {
        if (backend instanceof RedisBackend keys) {
            if (until == null) {
                keys.redis().opsForHash().delete(keys.key("t") + ":workers", "" + worker);
            } else {
                keys.redis().opsForHash().put(keys.key("t") + ":workers", "" + worker, claims + ":" + until);
            }
        } else if (until == null) {
            ((SqlBackend) backend).sql().update("DELETE FROM id_worker WHERE worker = ?", worker);
        } else {
            ((SqlBackend) backend)
                    .sql()
                    .update(
                            "UPDATE id_worker SET claims = ?, reserved_until = ? WHERE worker = ?",
                            claims,
                            until,
                            worker);
        }
    }

    private String awaitStop(Node node) {
        eventually(() -> assertThat(node.status("t").state()).isEqualTo(State.STOPPED));
        eventually(() -> assertThat(backend.state("t", "stop_mark")).isNotNull());
        return catchThrowableOfType(CounterRewoundException.class, node.tag("t")::nextLong)
                .getMessage();
    }

    private static long afterResume(Node node) {
        eventually(() -> assertThat(node.status("t").state()).isEqualTo(State.ISSUING));
        return node.tag("t").nextLong();
    }

    @OnEveryStore
    void nodesShareTheRangeAndACleanCloseFreesItsNumberAboveItsLastId(String store) {
        Node.Builder builder = node(store, "workers=512-513").clock(new MovableClock(Instant.now()));
        List<Node> nodes = together(2, i -> builder.start());
        List<long[]> ids = together(2, i -> nodes.get(i).tag("t").nextLongs(10_000));

        assertThat(ids.stream().map(batch -> worker(batch[0]))).containsExactlyInAnyOrder(512L, 513L);
        assertThat(ids.stream().flatMapToLong(Arrays::stream).distinct().count())
                .isEqualTo(20_000);
        assertThat(builder.refusal()).contains("no free worker number", "512-513", "id-starter.tags.t.workers");

        nodes.get(0).close();
        long last = ids.get(0)[9_999];
        long next = builder.start().tag("t").nextLong();

        assertThat(worker(next)).isEqualTo(worker(last));
        assertThat(next >> 22).isEqualTo((last >> 22) + 1);
        assertThat(nodes.get(1).status("t").state()).isEqualTo(State.ISSUING);
    }

    @OnEveryStore
    void aRewoundOrLostRowStopsTheTagUntilItIsResumedAboveAllReservedTime(String store) {
        Node node = node(store).start();
        long first = node.tag("t").nextLong();

        setRow((int) worker(first), 1, System.currentTimeMillis());
        String message = awaitStop(node);
        long mark = Long.parseLong(backend.state("t", "stop_mark"));
        assertThat(message).contains("the row of its worker " + worker(first) + " was set back");
        assertThat(mark >> 22)
                .isGreaterThan((first >> 22) + Duration.ofMinutes(4).toMillis());
        runSteps(message, mark + 1);
        long second = afterResume(node);
        assertThat(second).isGreaterThan(mark);

        setRow((int) worker(second), 0, null);
        assertThat(awaitStop(node)).contains("is missing");
        Map<String, Object> plan =
                node.resume(Map.of("tag", "t", "apply", "true")).get("t");
        assertThat(afterResume(node))
                .isGreaterThanOrEqualTo(Long.parseLong((String) plan.get("nextId")))
                .isGreaterThan(second);
    }

    @ParameterizedTest
    @ValueSource(strings = {"H2", "REDIS"})
    void aNewNodeOnLostRowsIssuesNothingUntilTheStepsOfItsMessageAreRun(String store) {
        Node.Builder builder = node(store);
        Node first = builder.start();
        long n = first.tag("t").nextLong() + (60_000L << 22);
        first.close();
        if (backend instanceof RedisBackend keys) {
            keys.redis().delete(keys.key("t") + ":workers");
        } else {
            ((SqlBackend) backend).sql().update("DELETE FROM id_worker");
        }

        Node second = builder.start();
        runSteps(
                catchThrowableOfType(CounterRewoundException.class, second.tag("t")::nextLong)
                        .getMessage(),
                n);

        assertThat(afterResume(second)).isGreaterThan(n);
    }

    @ParameterizedTest
    @ValueSource(strings = {"H2", "REDIS"})
    void aLostClaimThatAnotherNodeHasMadeAgainAndOvertakenStopsTheTag(String store) {
        Node node = node(store).start();
        long first = node.tag("t").nextLong();

        setRow(
                (int) worker(first),
                1,
                System.currentTimeMillis() + Duration.ofMinutes(20).toMillis());

        assertThat(awaitStop(node)).contains("another process has been using its worker " + worker(first));
    }

    @ParameterizedTest
    @ValueSource(strings = {"H2", "REDIS"})
    void aFloorMistypedByYearsIsRefusedUntilItIsCorrected(String store) {
        Node node = node(store).start();
        long first = node.tag("t").nextLong();
        setRow((int) worker(first), 0, null);
        String message = awaitStop(node);
        long mark = Long.parseLong(backend.state("t", "stop_mark"));
        long typo = mark + 1_000_000_000_000_000_000L;

        runSteps(message, typo);
        eventually(() ->
                assertThat(catchThrowable(node.tag("t")::nextLong)).hasMessageContaining("more than a day ahead"));
        if (backend instanceof SqlBackend tables) {
            tables.sql().update("UPDATE id_worker SET reserved_until = ? WHERE reserved_until = ?", mark + 1, typo);
        } else {
            runSteps(message, mark + 1);
        }

        eventually(() -> assertThat(catchThrowable(node.tag("t")::nextLong)).isNull());
        assertThat(node.tag("t").nextLong()).isBetween(mark, mark + (60_000L << 22));
    }

    @Test
    void aNodeStartsThoughAnotherCreatesTheTableAtAnyMoment() {
        for (int moment = 1; moment <= 12; moment++) {
            if (backend != null) {
                backend.close();
            }
            Node.Builder late = node("H2");
            SqlBackend tables = (SqlBackend) backend;
            tables.runSchemaScript();
            AtomicInteger left = new AtomicInteger(moment);
            DataSource overtaken = new DelegatingDataSource(tables.pool()) {
                @Override
                public Connection getConnection() throws SQLException {
                    if (left.decrementAndGet() == 0) {
                        tables.node().tag("t", "strategy=snowflake").start();
                    }
                    return super.getConnection();
                }
            };

            Node node = late.with("timeout=20s")
                    .bean("dataSource", DataSource.class, () -> overtaken)
                    .start();

            assertThat(node.tag("t").nextLong()).isPositive();
        }
    }

    private void runSteps(String message, long n) {
        if (backend instanceof RedisBackend keys) {
            Matcher steps = Pattern.compile("HSET \"(.+?)\" (\\w+) <N>; HDEL \"(.+?)\" (\\w+);")
                    .matcher(message);
            assertThat(steps.find()).as(message).isTrue();
            keys.redis().opsForHash().put(steps.group(1), steps.group(2), "" + n);
            keys.redis().opsForHash().delete(steps.group(3), steps.group(4));
        } else {
            backend.resume(message, n);
        }
    }

    /** Without checks, so that only the write itself can tell. */
    @ParameterizedTest
    @ValueSource(strings = {"H2", "REDIS"})
    void aNodeWhoseNumberHasANewOwnerTakesAnotherAndItsIdsStillRise(String store) {
        Node node = node(store, "headroom=200ms").with("verify-interval=0").start();
        long first = node.tag("t").nextLong();

        setRow((int) worker(first), 3, System.currentTimeMillis() + 60_000);

        eventually(() -> assertThat(worker(node.tag("t").nextLong())).isNotEqualTo(worker(first)));
        assertThat(node.tag("t").nextLong()).isGreaterThan(first);
    }

    /** Their rows are ahead of the store's clock, which so can't tell that their owners have gone. */
    @Tag("slow")
    @ParameterizedTest
    @CsvSource({"H2, true", "REDIS, false"})
    void aFifthNodeStartsAfterFourThatRanAheadHaveCrashed(String store, boolean afterAResume) {
        Node.Builder builder = node(store, "workers=0-3").with("timeout=10s");
        if (afterAResume) {
            try (Node first = builder.start()) {
                String ahead = String.valueOf(
                        first.tag("t").nextLong() + (Duration.ofMinutes(8).toMillis() << 22));
                first.resume(Map.of("tag", "t", "highestId", ahead, "apply", "true"));
            }
        } else {
            builder.clock(Clock.offset(Clock.systemUTC(), Duration.ofMinutes(3)));
        }
        List<Node> four = times(4, builder::start);
        List<Long> issued = four.stream().map(node -> node.tag("t").nextLong()).toList();
        assertThat(builder.refusal()).as("while they live").contains("no free worker number");

        four.forEach(Node::crash);

        assertThat(builder.start().tag("t").nextLong()).isNotIn(issued);
    }
}
