package dev.idstarter.test;

import static dev.idstarter.harness.Threads.eventually;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.idstarter.IdGenerators;
import dev.idstarter.IdSeries;
import dev.idstarter.autoconfigure.IdStarterAutoConfiguration;
import dev.idstarter.harness.RedisBackend;
import dev.idstarter.harness.SqlBackend;
import dev.idstarter.internal.engine.tag.OpenTags;
import dev.idstarter.internal.engine.tag.TagStatus;
import dev.idstarter.testservers.Loopback;
import dev.idstarter.testservers.RedisServer;
import dev.idstarter.testservers.SqlServer;
import java.lang.reflect.Method;
import java.util.ArrayList;
import java.util.List;
import javax.sql.DataSource;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.springframework.context.ApplicationContext;
import org.springframework.context.annotation.Bean;
import org.springframework.data.redis.connection.RedisConnectionFactory;
import org.springframework.data.redis.connection.RedisStandaloneConfiguration;
import org.springframework.test.context.ContextConfiguration;
import org.springframework.test.context.TestContextManager;
import org.springframework.test.context.TestPropertySource;

/** Drives Spring's test framework by hand, on real stores. Suites as users write them are in the compatibility module. */
class ResetIdsTest {

    private static SqlBackend store;

    static class Sql {
        @Bean
        DataSource dataSource() {
            var pool = store.pool();
            pool.setAutoCommit(false);
            return pool;
        }
    }

    static class Redis {
        @Bean
        RedisConnectionFactory redis() {
            return RedisBackend.lettuce(new RedisStandaloneConfiguration(
                    Loopback.HOST, RedisServer.shared().port()));
        }
    }

    @ContextConfiguration(classes = {Sql.class, IdStarterAutoConfiguration.class})
    @TestPropertySource(
            properties = {
                "id-starter.jdbc.initialize-schema=always",
                "id-starter.verify-interval=20ms",
                "id-starter.tags.key.start=100",
                "id-starter.tags.daily.format=D{yyyyMMdd}{number:4}",
                "id-starter.tags.order.strategy=sharded-step",
                "id-starter.tags.ticket.strategy=series",
                "id-starter.tags.ticket.scope=shop",
                "id-starter.tags.event.strategy=snowflake"
            })
    static class Plain {}

    @ResetIds
    static class Resetting extends Plain {}

    @TestPropertySource(
            properties = {
                "id-starter.create-missing=false",
                "id-starter.tags.renamed.prefix=R",
                "id-starter.tags.renamed.moved-from.tag=former"
            })
    static class Moved extends Resetting {}

    @ContextConfiguration(classes = Redis.class)
    @TestPropertySource(
            properties = {
                "id-starter.redis.key-prefix=reset[*]:",
                "id-starter.tags.key.store=redis",
                "id-starter.tags.daily.store=redis"
            })
    static class OnRedis extends Resetting {}

    @ResetIds
    @ContextConfiguration(classes = Sql.class)
    static class WithoutTheStarter {}

    /** One test class as a runner sees it. */
    private final class Suite {
        private final TestContextManager manager;
        private final Object instance;

        Suite(Object instance) throws Exception {
            this.instance = instance;
            this.manager = new TestContextManager(instance.getClass());
            suites.add(this);
            manager.beforeTestClass();
            manager.prepareTestInstance(instance);
        }

        ApplicationContext context() {
            return manager.getTestContext().getApplicationContext();
        }

        long next(String tag) {
            var generator = context().getBean(IdGenerators.class).get(tag);
            return generator.parse(generator.nextString()).number();
        }

        void run(Runnable setUp, Runnable test) throws Exception {
            Method any = Object.class.getMethod("toString");
            manager.beforeTestMethod(instance, any);
            setUp.run();
            manager.beforeTestExecution(instance, any);
            test.run();
            manager.afterTestExecution(instance, any, null);
            manager.afterTestMethod(instance, any, null);
        }

        void run(Runnable test) throws Exception {
            run(() -> {}, test);
        }

        void assertAtTheStart() {
            assertThat(List.of(next("key"), next("daily"), next("order"), next("order")))
                    .containsExactly(100L, 1L, 1L, 2L);
            assertThat(next("event")).isPositive();
        }
    }

    private final List<Suite> suites = new ArrayList<>();

    @AfterEach
    void closeTheContexts() {
        suites.forEach(suite -> suite.manager.getTestContext().markApplicationContextDirty(null));
        store.close();
    }

    private static void truncate() {
        for (String table :
                List.of("leafsegment", "id_sequence", "id_series", "id_worker", "id_tag_detail", "id_tag_state")) {
            store.sql().execute("TRUNCATE TABLE " + table);
        }
    }

    @ParameterizedTest
    @EnumSource(names = {"MYSQL", "POSTGRESQL"})
    void eachTestBeginsAtTheStartWhetherItTruncatesOrNot(SqlServer.Kind kind) throws Exception {
        store = SqlBackend.on(kind);
        Suite suite = new Suite(new Resetting());

        suite.run(suite::assertAtTheStart);
        suite.run(suite::assertAtTheStart);
        suite.run(ResetIdsTest::truncate, suite::assertAtTheStart);
    }

    @Test
    @Tag("slow")
    void aTruncationThatIsNotCommittedIsReportedWithTheWayOut() throws Exception {
        store = SqlBackend.on(SqlServer.Kind.POSTGRESQL);
        Suite suite = new Suite(new Resetting());
        Runnable uncommitted = () -> {
            store.sql().execute("BEGIN");
            truncate();
        };

        assertThatThrownBy(() -> suite.run(uncommitted, () -> {})).hasMessageContaining("transactionMode = ISOLATED");

        store.sql().execute("COMMIT");
        suite.run(suite::assertAtTheStart);
    }

    @Test
    void tagsOnRedisAreReset() throws Exception {
        store = SqlBackend.h2();
        Suite suite = new Suite(new OnRedis());

        suite.run(suite::assertAtTheStart);
        suite.run(suite::assertAtTheStart);
    }

    @Test
    void aTruncationAfterTheSetUpHasTakenIdsResetsThemAgain() throws Exception {
        store = SqlBackend.h2();
        Suite suite = new Suite(new Resetting());

        suite.run(
                () -> {
                    suite.assertAtTheStart();
                    truncate();
                },
                suite::assertAtTheStart);
    }

    @Test
    void aViewThatTheApplicationKeepsAndTheStatusFollowTheReset() throws Exception {
        store = SqlBackend.h2();
        Suite suite = new Suite(new Resetting());
        IdSeries tickets = suite.context().getBean(IdGenerators.class).series("ticket");
        IdSeries kept = tickets.in("north");

        for (int i = 0; i < 2; i++) {
            suite.run(() -> {
                assertThat(suite.context().getBean(OpenTags.class).statuses())
                        .hasSize(5)
                        .allMatch(status -> status.state() == TagStatus.State.ISSUING);
                assertThat(kept.nextLong()).isEqualTo(1);
                assertThatIllegalArgumentException().isThrownBy(() -> tickets.in("too", "many"));
            });
        }
    }

    @Test
    void theCountersOfOtherTagsAndThePrefixInShardRowsAreKept() throws Exception {
        store = SqlBackend.h2();
        store.runSchemaScript();
        store.setCounter("key_2", 41);
        store.insertShards("order", "2018-07-30", "NO");
        Suite suite = new Suite(new Resetting());

        for (int i = 0; i < 2; i++) {
            suite.run(() -> assertThat(suite.context()
                            .getBean(IdGenerators.class)
                            .get("order")
                            .nextString())
                    .matches("NO\\d{8}00000001"));
        }
        assertThat(store.counter("key_2")).isEqualTo(41);
    }

    @Test
    void aTagThatWasMovedBeginsAtItsStartToo() throws Exception {
        store = SqlBackend.h2();
        store.node().tag("former", "prefix=R").start().close();
        Suite suite = new Suite(new Moved());

        for (int i = 0; i < 2; i++) {
            suite.run(() -> assertThat(suite.next("renamed")).isEqualTo(1));
        }
    }

    @Test
    void aCachedContextWithoutTheAnnotationIsNeitherStoppedNorStopsTheTags() throws Exception {
        store = SqlBackend.h2();
        Suite before = new Suite(new Plain());
        before.run(() -> before.context().getBean(IdGenerators.class).get("key").nextLongs(50_000));
        Suite resetting = new Suite(new Resetting());

        resetting.run(() -> {
            store.sql().execute("SET QUERY_STATISTICS TRUE");
            eventually(() -> assertThat(store.sql()
                            .queryForObject(
                                    "SELECT COALESCE(MAX(execution_count), 0) FROM information_schema.query_statistics WHERE sql_statement LIKE 'UPDATE id_tag_state SET stops = stops%'",
                                    Integer.class))
                    .as("checks")
                    .isGreaterThan(40));
            resetting.assertAtTheStart();
        });

        Suite after = new Suite(new Plain());
        after.run(() -> assertThat(after.next("key")).isBetween(101L, 50_000L));
    }

    @Test
    void aSliceWithoutTagsIsLeftAlone() throws Exception {
        store = SqlBackend.h2();
        Suite suite = new Suite(new WithoutTheStarter());

        suite.run(() -> assertThat(store.sql().queryForList("SHOW TABLES")).isEmpty());
    }
}
