package dev.idstarter.faults;

import static dev.idstarter.faults.Calls.awaitState;
import static dev.idstarter.harness.Threads.eventually;
import static dev.idstarter.harness.Threads.flat;
import static dev.idstarter.harness.Threads.times;
import static dev.idstarter.harness.Threads.together;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.zaxxer.hikari.HikariDataSource;
import dev.idstarter.IdGenerationException;
import dev.idstarter.IdGenerator;
import dev.idstarter.StoreUnavailableException;
import dev.idstarter.harness.Backend;
import dev.idstarter.harness.MovableClock;
import dev.idstarter.harness.Node;
import dev.idstarter.harness.RedisBackend;
import dev.idstarter.harness.SqlBackend;
import dev.idstarter.internal.engine.tag.TagStatus.State;
import dev.idstarter.testservers.RedisServer;
import dev.idstarter.testservers.SqlServer.Kind;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.FutureTask;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.LongStream;
import javax.sql.DataSource;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.springframework.beans.factory.BeanCreationException;
import org.springframework.data.redis.connection.RedisConnectionFactory;
import org.springframework.data.redis.connection.jedis.JedisConnectionFactory;

/** A tag moves between MySQL and Redis while nodes issue, race and die. */
class MoveUnderLoadTest {

    @AutoClose
    private final SqlBackend sql = SqlBackend.on(Kind.MYSQL);

    @AutoClose
    private final RedisBackend redis = RedisBackend.on(RedisServer.shared());

    private final MovableClock clock = MovableClock.at("2018-07-30T12:00:00Z");

    private Node.Builder node(String tag, String store, boolean moved) {
        Node.Builder node = redis.node()
                .clock(clock)
                .with("jdbc.initialize-schema=always", "verify-interval=50ms")
                .bean("dataSource", DataSource.class, sql::pool)
                .everyTag("store", store)
                .tag(tag, "date-pattern=yyyyMMdd", "digits=9", "moved-from.store=none");
        return moved ? node.tag(tag, "moved-from.store=" + (store.equals("jdbc") ? "redis" : "jdbc")) : node;
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void aRollingDeployThereAndBackRepeatsNothingAndFailsNoCall(boolean acrossMidnight) throws Exception {
        clock.set(acrossMidnight ? "2018-07-30T23:59:00Z" : "2018-07-30T12:00:00Z");
        Queue<Long> ids = new ConcurrentLinkedQueue<>();
        List<Load> loads =
                new ArrayList<>(times(2, () -> new Load(node("t", "jdbc", false).start(), ids)));

        for (String store : List.of("redis", "jdbc")) {
            loads.forEach(Load::awaitMore);
            for (int i = 0; i < 2; i++) {
                Load old = loads.set(i, new Load(node("t", store, true).start(), ids));
                eventually(() -> assertThat(old.node.status("t").state()).isEqualTo(State.ON_BUFFER));
                if (acrossMidnight) {
                    clock.set("2018-07-31T00:00:00Z");
                }
                old.awaitMore();
                loads.forEach(Load::awaitMore);
                old.end();
            }
        }
        for (Load load : loads) {
            load.end();
        }

        assertThat(new HashSet<>(ids)).hasSameSizeAs(ids);
        assertThat(ids.stream().map(id -> id / 1_000_000_000).distinct()).hasSize(acrossMidnight ? 2 : 1);
    }

    /** One caller at a steady rate. Any exception fails the test. */
    private static final class Load {

        final Node node;
        private final AtomicLong calls = new AtomicLong();
        private final FutureTask<Void> task;
        private volatile boolean ending;

        Load(Node node, Queue<Long> ids) {
            this.node = node;
            IdGenerator tag = node.tag("t");
            // A burst, from which the node learns to hold a few minutes' worth.
            LongStream.of(tag.nextLongs(6000)).forEach(ids::add);
            this.task = new FutureTask<>(() -> {
                while (!ending) {
                    ids.add(tag.nextLong());
                    calls.incrementAndGet();
                    LockSupport.parkNanos(500_000);
                }
                return null;
            });
            new Thread(task).start();
        }

        void awaitMore() {
            long before = calls.get();
            eventually(() ->
                    assertThat(calls.get() > before + 100 || task.isDone()).isTrue());
        }

        void end() throws Exception {
            ending = true;
            task.get();
            node.close();
        }
    }

    /** From some request on, nothing that the node sends arrives, which is all that the stores know of a kill. */
    @ParameterizedTest
    @CsvSource({"jdbc, redis", "redis, jdbc"})
    @Tag("slow")
    void aMoveThatIsCutShortAtAnyStepIsFinishedOrUndoneByTheNextNode(String from, String to) {
        sql.runSchemaScript();
        int cutShort = 0;
        for (int steps = 0; ; steps++) {
            String tag = "t" + steps;
            Node old = node(tag, from, false).tag(tag, "step=50").start();
            List<Long> ids = new ArrayList<>(times(10, old.tag(tag)::nextLong));

            boolean finished = startsWithin(steps, node(tag, to, true), tag, to);

            ids.addAll(times(10, old.tag(tag)::nextLong));
            Backend source = from.equals("jdbc") ? sql : redis;
            boolean back = steps % 2 == 1 && "2".equals(source.state(tag, "format_version"));
            try (Node next = node(tag, back ? from : to, true).start()) {
                ids.addAll(times(60, next.tag(tag)::nextLong));
                assertThat(ids).as("cut after %d steps", steps).doesNotHaveDuplicates();
                assertThat(ids.get(20) % 1000).isGreaterThan(50);
            }
            old.close();
            if (finished) {
                break;
            }
            cutShort++;
        }
        assertThat(cutShort).isGreaterThan(5);
    }

    /** The steps are counted from the one that makes the move's first write. */
    private boolean startsWithin(int steps, Node.Builder mover, String tag, String to) {
        AtomicInteger left = new AtomicInteger(steps);
        Backend target = to.equals("jdbc") ? sql : redis;
        Runnable step = () -> {
            if (target.state(tag, "stops") != null && left.decrementAndGet() < 0) {
                throw new IdGenerationException("Killed");
            }
        };
        JedisConnectionFactory jedis = new JedisConnectionFactory(
                RedisBackend.address(RedisServer.shared().port()));
        jedis.afterPropertiesSet();
        try (HikariDataSource pool = sql.pool()) {
            mover.with("verify-interval=0")
                    .bean(
                            "dataSource",
                            DataSource.class,
                            () -> Intercepted.statements(pool, statement -> {
                                if (statement.equals("COMMIT")) {
                                    step.run();
                                }
                            }))
                    .bean(
                            "redis",
                            RedisConnectionFactory.class,
                            () -> Intercepted.before(RedisConnectionFactory.class, jedis, (method, args) -> {
                                if (method.equals("getConnection")) {
                                    step.run();
                                }
                            }))
                    .start()
                    .close();
            return true;
        } catch (BeanCreationException e) {
            assertThat(e).hasStackTraceContaining("Killed");
            return false;
        } finally {
            jedis.destroy();
        }
    }

    @Test
    void nodesThatMoveATagTogetherMoveItOnce() {
        Node old = node("t", "jdbc", false).start();
        List<Long> ids = new ArrayList<>(times(100, old.tag("t")::nextLong));
        Node.Builder moved = node("t", "redis", true);

        ids.addAll(flat(together(4, i -> times(100, moved.start().tag("t")::nextLong))));

        ids.addAll(times(4900, old.tag("t")::nextLong));
        assertThat(new HashSet<>(ids)).hasSameSizeAs(ids);
        assertThat(sql.state("t", "stops")).isEqualTo("1");
        assertThatThrownBy(old.tag("t")::nextLong)
                .isInstanceOf(StoreUnavailableException.class)
                .hasMessageContaining("has moved to tag 't' in the redis store");
    }

    @Test
    void aBackupFromBeforeTheFenceDoesNotReviveARunningNode() {
        Node old = node("t", "jdbc", false)
                .tag("t", "step=10")
                .tag("other", "store=jdbc")
                .start();
        // Closed, since it would set the fence again.
        node("t", "redis", true).start().close();
        awaitState(old, List.of("t"), State.ON_BUFFER);

        sql.atOnce(
                "UPDATE id_tag_state SET format_version = 1, stops = 0, stop_mark = NULL",
                "DELETE FROM id_tag_detail WHERE name = 'moved-to'");
        sql.setCounter("other", 0);
        awaitState(old, List.of("other"), State.STOPPED);

        assertThatThrownBy(() -> times(11, old.tag("t")::nextLong)).hasMessageContaining("has moved");
    }

    @Test
    void aBackupFromBeforeTheMoveBackIsARewindAndNoNewMove() {
        node("t", "jdbc", false).start().close();
        node("t", "redis", true).start().close();
        sql.sql().execute("CREATE TABLE state AS SELECT * FROM id_tag_state");
        sql.sql().execute("CREATE TABLE detail AS SELECT * FROM id_tag_detail");
        Runnable restore = () -> sql.atOnce(
                "REPLACE INTO id_tag_state SELECT * FROM state",
                "DELETE FROM id_tag_detail",
                "INSERT INTO id_tag_detail SELECT * FROM detail",
                "UPDATE leafsegment SET max_id = 5001");
        Node back = node("t", "jdbc", true).start();
        long issued = back.tag("t").nextLong();

        restore.run();

        awaitState(back, List.of("t"), State.STOPPED);
        assertThat(back.resume(Map.of("apply", "true"))).containsKey("t");
        assertThat(back.tag("t").nextLong()).isGreaterThan(issued);
        back.close();
        restore.run();
        assertThat(node("t", "jdbc", true).refusal()).contains("has moved here before");
    }
}
