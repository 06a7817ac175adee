package dev.idstarter.migration;

import static dev.idstarter.harness.Threads.times;
import static org.assertj.core.api.Assertions.assertThat;

import dev.idstarter.IdDataSource;
import dev.idstarter.IdGenerator;
import dev.idstarter.harness.MovableClock;
import dev.idstarter.harness.Node;
import dev.idstarter.harness.RedisBackend;
import dev.idstarter.harness.SqlBackend;
import dev.idstarter.migration.Databases.Server;
import dev.idstarter.testservers.RedisServer;
import java.time.Instant;
import java.time.LocalDate;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import javax.sql.DataSource;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.springframework.beans.factory.support.AutowireCandidateQualifier;
import org.springframework.beans.factory.support.RootBeanDefinition;

class FloorQueryTest {

    enum Counter {
        SEGMENT,
        SHARDED_STEP,
        REDIS
    }

    @RegisterExtension
    final Databases databases = new Databases();

    private final MovableClock clock = MovableClock.at("2018-07-30T12:00:00Z");
    private SqlBackend database;
    private RedisBackend redis;
    private Counter counter;

    private void use(Counter counter, Server server) {
        this.counter = counter;
        database = databases.on(server);
        redis = counter == Counter.REDIS ? RedisBackend.on(RedisServer.shared()) : null;
    }

    @AfterEach
    void closeRedis() {
        if (redis != null) {
            redis.close();
        }
    }

    private Node.Builder node() {
        return (redis == null ? database.node() : redis.node().bean("dataSource", DataSource.class, database::pool))
                .everyTag("strategy", counter == Counter.SHARDED_STEP ? "sharded-step" : "segment")
                .clock(clock);
    }

    /** A node whose tag issues IDs such as NO2018073000000054. */
    private Node.Builder node(String tag, String query, String... more) {
        return node().tag(
                        tag,
                        "prefix=NO",
                        "date-pattern=yyyyMMdd",
                        "digits=8",
                        "moved-from.store=none",
                        "floor-query=" + query)
                .tag(tag, more);
    }

    private List<String> firstIds(String tag, int count, String query, String... more) {
        try (Node node = node(tag, query, more).start()) {
            return times(count, node.tag(tag)::nextString);
        }
    }

    @ParameterizedTest
    @EnumSource
    void textAndNumbersAreDecodedAndEveryShardGoesOnAboveThem(Counter counter) {
        use(counter, Server.MYSQL);
        database.sql()
                .execute(
                        "CREATE TABLE orders (no varchar(30), id bigint unsigned, exact decimal(20, 2), raw varbinary(30))");
        database.sql()
                .update(
                        "INSERT INTO orders VALUES ('NO2018073000000054', 2018073000000054, 2018073000000054, 'NO2018073000000054'),"
                                + " ('NO2018072900000999', 2018072900000999, 0, '')");

        for (String column : List.of("no", "id", "exact", "raw")) {
            assertThat(firstIds(column, 6, "select max(" + column + ") from orders;"))
                    .isEqualTo(Stream.of(55, 56, 57, 58, 59, 60)
                            .map(n -> "NO20180730000000" + n)
                            .toList());
        }
        clock.set("2018-07-31T00:00:00Z");
        assertThat(firstIds("no", 1, "select max(no) from orders")).containsExactly("NO2018073100000001");
    }

    @ParameterizedTest
    @EnumSource
    void otherFormatsAreDecodedToo(Counter counter) {
        use(counter, Server.POSTGRESQL);

        Node node = node().everyTag("date-pattern", "none")
                .everyTag("digits", "18")
                .tag("huge", "floor-query=select 9007199254740993")
                .tag("luhn", "check-digit=luhn", "digits=4", "floor-query=select 547")
                .tag(
                        "monthly",
                        "date-pattern=yyyyMMdd",
                        "reset=monthly",
                        "digits=4",
                        "floor-query=select '201807020054'::char(20)")
                .start();

        assertThat(node.tag("huge").nextLong()).isEqualTo(9_007_199_254_740_994L);
        assertThat(node.tag("luhn").nextString()).isEqualTo("00554");
        assertThat(node.tag("monthly").nextString()).isEqualTo("201807300055");
    }

    @ParameterizedTest
    @EnumSource
    void nullNoRowAndAPastPeriodAreNoFloor(Counter counter) {
        use(counter, Server.MARIADB);

        Map.of(
                        "a",
                        "select null",
                        "b",
                        "select 1 from dual where 1 = 0",
                        "c",
                        "select 'NO2018072900000054'",
                        "d",
                        "select 0")
                .forEach((tag, query) -> assertThat(firstIds(tag, 1, query)).containsExactly("NO2018073000000001"));
    }

    @ParameterizedTest
    @EnumSource
    void aCounterInUseIsRaisedButNeverLowered(Counter counter) {
        use(counter, Server.MARIADB);
        List<String> all = new ArrayList<>(firstIds("t", 12, "select null"));

        all.addAll(firstIds("t", 12, "select 'NO2018073000000003'"));

        assertThat(all).doesNotHaveDuplicates().isSorted();
        assertThat(firstIds("t", 1, "select 'NO2018073000500000'")).containsExactly("NO2018073000500001");
    }

    @ParameterizedTest
    @EnumSource
    void aFloorFromAClockThatIsAheadKeepsTheTagOutOfTheDayThatItHides(Counter counter) {
        use(counter, Server.MARIADB);
        clock.set("2018-07-30T23:59:58Z");

        assertThat(firstIds("t", 6, "select 'NO2018073100000002'"))
                .startsWith(counter == Counter.SHARDED_STEP ? "NO2018073100000006" : "NO2018073100000003")
                .allMatch(id -> id.compareTo("NO2018073100000002") > 0);
    }

    @ParameterizedTest
    @EnumSource
    void aBadResultFailsStartUpAndWritesNothingForAnyTag(Counter counter) {
        use(counter, Server.MYSQL);

        Map.of(
                        "select 'XX2018073000000054'", "does not start with the prefix 'NO'",
                        "select 'NO2018133000000054'", "is not a date",
                        "select 'NO20180730100000000'", "has 9 digits",
                        "select -5", "does not decode",
                        "select 2018073000000054.5", "does not decode",
                        "select '2018073000000054' + 0", "floating-point",
                        "select 'NO2999010100000001'", "max-clock-skew",
                        "select 1 union select 2", "several rows",
                        "select 1, 2", "column count",
                        "select max(no) from nowhere", "nowhere")
                .forEach((query, cause) -> assertThat(node("good", "select null")
                                .tag("t", "prefix=NO", "date-pattern=yyyyMMdd", "digits=8", "floor-query=" + query)
                                .refusal())
                        .contains("tag 't'", "id-starter.tags.t.floor-query", cause));

        assertThat(database.sql().queryForList("SHOW TABLES")).isEmpty();
        if (redis != null) {
            assertThat(redis.redis().keys(redis.key("good") + "*")).isEmpty();
            assertThat(redis.redis().keys(redis.key("t") + "*")).isEmpty();
        }
    }

    @Test
    void aFloorThatOnlyAWiderNodeCouldIssueIsRefused() {
        use(Counter.SEGMENT, Server.MARIADB);
        firstIds("t", 1, "select null", "digits=2");
        firstIds("t", 1, "select null", "digits=3");

        assertThat(node("t", "select 'NO20180730100'", "digits=2").refusal()).contains("does not fit", "is 99");
    }

    @Test
    void theClockLimitIsTheStoresTimePlusTheSkew() {
        use(Counter.SEGMENT, Server.MARIADB);
        clock.set(Instant.now());
        String day = "NO" + LocalDate.now(ZoneOffset.UTC).plusDays(2).format(DateTimeFormatter.BASIC_ISO_DATE);
        Node.Builder node = node("t", "select '" + day + "00000007'");

        assertThat(node.refusal()).contains("max-clock-skew");
        assertThat(node.with("max-clock-skew=3d").start().tag("t").nextString()).isEqualTo(day + "00000008");
    }

    @Test
    void aFloorBeyondTheColumnIsRefusedWithTheStatementThatWidensIt() {
        use(Counter.SHARDED_STEP, Server.LAX_MYSQL);
        database.createExistingTables();
        Node.Builder node = node("t", "select 'NO201807303000000000'", "digits=10");

        String refusal = node.refusal();

        assertThat(database.rows("id_sequence")).isEmpty();
        database.sql().execute(refusal.substring(refusal.indexOf("ALTER TABLE")));
        assertThat(node.start().tag("t").nextString()).isEqualTo("NO201807303000000001");
    }

    @Test
    void theQueryRunsOnTheApplicationsDataSourceAndNotOnThatOfTheCounters() {
        SqlBackend application = databases.add(SqlBackend.h2());
        SqlBackend counters = databases.add(SqlBackend.h2());
        application.sql().execute("CREATE TABLE orders AS SELECT 41 AS id");
        RootBeanDefinition dedicated = new RootBeanDefinition(DataSource.class, counters::pool);
        dedicated.setDefaultCandidate(false);
        dedicated.addQualifier(new AutowireCandidateQualifier(IdDataSource.class));

        IdGenerator ids = application
                .node()
                .customize(context -> context.registerBeanDefinition("counters", dedicated))
                .tag("t", "floor-query=select max(id) from orders")
                .start()
                .tag("t");

        assertThat(ids.nextLong()).isEqualTo(42);
        assertThat(counters.counter("t")).isEqualTo(5041);
    }

    @Test
    void aRedisTagWithAFloorButNoDataSourceIsRefused() {
        redis = RedisBackend.on(RedisServer.shared());

        assertThat(redis.node().tag("t", "floor-query=select 1").refusal())
                .contains("id-starter.tags.t.floor-query", "spring.datasource.url");
    }
}
