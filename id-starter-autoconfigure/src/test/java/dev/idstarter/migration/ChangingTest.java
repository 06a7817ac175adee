package dev.idstarter.migration;

import static dev.idstarter.harness.Threads.times;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.idstarter.IdGenerator;
import dev.idstarter.StoreUnavailableException;
import dev.idstarter.harness.MovableClock;
import dev.idstarter.harness.Node;
import dev.idstarter.harness.RedisBackend;
import dev.idstarter.harness.SqlBackend;
import dev.idstarter.testservers.Loopback;
import dev.idstarter.testservers.RedisServer;
import dev.idstarter.testservers.SqlServer.Kind;
import java.util.List;
import java.util.function.Supplier;
import javax.sql.DataSource;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.springframework.boot.test.system.CapturedOutput;
import org.springframework.boot.test.system.OutputCaptureExtension;
import org.springframework.data.redis.connection.RedisConnectionFactory;

/** The recipes of docs/changing.md, and the changes that are refused. */
@ExtendWith(OutputCaptureExtension.class)
class ChangingTest {

    private static final String[] ORDER = {"prefix=SO", "date-pattern=yyyyMMdd", "digits=6"};

    @AutoClose
    private final SqlBackend sql = SqlBackend.on(Kind.POSTGRESQL);

    @AutoClose
    private final RedisBackend redis = RedisBackend.on(RedisServer.shared());

    private final MovableClock clock = MovableClock.at("2026-12-27T00:00:00Z");

    private Node.Builder node() {
        return redis.node()
                .everyTag("store", "jdbc")
                .clock(clock)
                .with("jdbc.initialize-schema=always", "max-clock-skew=36500d")
                .bean("dataSource", DataSource.class, sql::pool);
    }

    private Node.Builder recipe(String heading, int block) {
        return node().yaml(Recipe.in("changing.md", heading).block("yaml", block));
    }

    private Node.Builder original() {
        return recipe("Changing a tag that is in use", 0);
    }

    private static String first(Node.Builder builder, String tag) {
        try (Node node = builder.start()) {
            return node.tag(tag).nextString();
        }
    }

    @BeforeEach
    void issueOne() {
        assertThat(first(original(), "order")).isEqualTo("SO20261227000001");
    }

    private String refusalThatWritesNothing(Node.Builder node) {
        Supplier<List<?>> stored = () -> List.of(
                sql.rows("id_tag_state"),
                sql.rows("id_tag_detail"),
                sql.rows("leafsegment"),
                sql.rows("id_sequence"),
                redis.redis().keys(redis.key("t").replace("{t}", "*")));
        List<?> before = stored.get();
        String refusal = node.refusal();
        assertThat(stored.get()).isEqualTo(before);
        return refusal;
    }

    @Test
    void aTagMovesToRedisAndBackAndThePropertyMayStay() {
        Node.Builder moved = recipe("Moving to another store", 0);

        assertThat(first(moved, "order")).isEqualTo("SO20261227000101");
        assertThat(original().refusal()).contains("has moved to tag 'order' in the redis store", "moved-from");
        assertThat(first(
                        redis.node()
                                .clock(clock)
                                .with("max-clock-skew=36500d")
                                .yaml(Recipe.in("changing.md", "Moving to another store")
                                        .block("yaml", 0)),
                        "order"))
                .as("without the old store")
                .isEqualTo("SO20261227000200");
        assertThat(first(recipe("Moving to another store", 1), "order")).isEqualTo("SO20261227000300");
        assertThat(first(original(), "order")).isEqualTo("SO20261227000399");
    }

    @Test
    void aMoveOrRenameThatIsNotDeclaredIsRefused() {
        assertThat(refusalThatWritesNothing(node().tag("order", ORDER).tag("order", "store=redis")))
                .contains("new to the redis store", "id-starter.tags.order.moved-from.store to jdbc", "to none");
        assertThat(refusalThatWritesNothing(node().tag("sales", ORDER)))
                .contains("'order'", "id-starter.tags.sales.moved-from.tag to 'order'");

        assertThat(refusalThatWritesNothing(node().tag("sales", ORDER).tag("sales", "store=redis")))
                .contains("moved-from.tag to 'order' and moved-from.store to jdbc");

        first(node().tag("cached", "store=redis", "prefix=C"), "cached");
        assertThat(refusalThatWritesNothing(node().tag("cached"))).contains("moved-from.store to redis");
        assertThat(refusalThatWritesNothing(node().tag("kept", "store=redis", "prefix=C")))
                .contains("moved-from.tag to 'cached'");
    }

    @Test
    void aRetiredTagKeepsItsIdsUnlessTheNewOneIsDeclaredNew() {
        assertThat(first(node().tag("other", ORDER).tag("other", "prefix=PO"), "other"))
                .isEqualTo("PO20261227000001");
        assertThat(node().tag("shipment", ORDER).refusal()).contains("'order'");
        assertThat(first(recipe("A tag that really is new", 0), "shipment")).isEqualTo("SO20261227000001");
    }

    @Test
    void aStoreThatCannotBeAskedGetsAWarning(CapturedOutput log) {
        Node.Builder builder = node().tag("new")
                .bean(
                        "redis",
                        RedisConnectionFactory.class,
                        () -> RedisBackend.lettuce(RedisBackend.address(Loopback.freePort())));

        assertThat(first(builder, "new")).isEqualTo("1");
        assertThat(first(builder, "new")).isEqualTo("5001");
        assertThat(log.getOut()).containsOnlyOnce("The redis store could not be asked");
    }

    @Test
    void aRenamedTagGoesOnAndItsOldNameIsRefused() {
        assertThat(first(recipe("Renaming", 0), "sales-order")).isEqualTo("SO20261227000101");
        assertThat(original().refusal()).contains("has moved to tag 'sales-order'");
        assertThatThrownBy(() -> node().with("discover-tags=true").start().tag("order"))
                .hasMessageContaining("has moved to tag 'sales-order'");
    }

    @Test
    void aTagChangesItsStrategyAndBackUnderNewNames() {
        Node.Builder sharded = node().tag("b", ORDER).tag("b", "strategy=sharded-step", "moved-from.tag=order");
        Node b = sharded.start();
        assertThat(b.tag("b").nextStrings(7)).startsWith("SO20261227000101").endsWith("SO20261227000107");

        assertThat(first(node().tag("c", ORDER).tag("c", "moved-from.tag=b"), "c"))
                .isEqualTo("SO20261227000113");

        assertThatThrownBy(b.tag("b")::nextString)
                .isInstanceOf(StoreUnavailableException.class)
                .hasMessageContaining("has moved to tag 'c'");
    }

    @Test
    void aNodeWhoseClockLagsBeginsNoEarlierDayOfAMovedTag() {
        first(recipe("Renaming", 0), "sales-order");
        clock.set("2026-12-26T23:59:59Z");

        assertThat(first(recipe("Renaming", 0), "sales-order")).isEqualTo("SO20261227000200");
    }

    @Test
    void aNewPrefixIsLoggedAndParseAcceptsTheFormerOnes(CapturedOutput log) {
        IdGenerator ids = recipe("Changing the format", 0).start().tag("order");

        assertThat(ids.nextString()).isEqualTo("ORD202612270000100");
        assertThat(ids.parse("SO20261227000001").prefix()).isEqualTo("SO");
        assertThat(log).contains("changed its format from SO{yyyyMMdd}{6 digits} to ORD{yyyyMMdd}{7 digits}");
        IdGenerator discovered = node().with("discover-tags=true").start().tag("order");
        assertThat(discovered.nextString()).startsWith("ORD20261227");
        assertThat(discovered.parse("SO20261227000001").number()).isEqualTo(1);
    }

    @Test
    void anotherDatePatternGoesOnOnlyWhereNoIdCanRecur() {
        assertThat(refusalThatWritesNothing(recipe("Changing the format", 1).tag("order-monthly", "digits=8")))
                .contains("could still give equal IDs");
        assertThat(first(recipe("Changing the format", 1), "order-monthly")).isEqualTo("SO2026120000101");
    }

    @Test
    void aLongerPeriodMayContinueAShorterOneButNotTheReverse() {
        assertThat(first(node().tag("m", ORDER).tag("m", "reset=monthly", "moved-from.tag=order"), "m"))
                .isEqualTo("SO20261227000101");
        assertThat(node().tag("d", ORDER).tag("d", "moved-from.tag=m").refusal())
                .contains("could still give equal IDs");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            t: {moved-from.tag: ordre}                          | no record of such a tag
            t: {moved-from.store: redis}                        | no record of such a tag
            t: {moved-from.tag: t}                              | the tag itself
            t: {moved-from.store: jdbc}                         | the tag itself
            {a: {moved-from.tag: b}, b: {moved-from.tag: a}}    | circle
            {a: {moved-from.tag: order}, b: {moved-from.tag: order}} | continues it too
            t: {moved-from: {store: none, tag: order}}          | contradicts
            t: {moved-from.store: mongo}                        | one of jdbc, redis, none
            t: {moved-from.tag: order, digits: 1}               | has reached 99
            t: {store: custom, moved-from.tag: order}           | store custom
            """)
    void aMoveThatCannotBeMadeIsRefusedWithTheCause(String yaml, String cause) {
        assertThat(refusalThatWritesNothing(node().yaml("id-starter.tags:\n  " + yaml)))
                .contains(cause);
    }

    @Test
    void aStoppedTagOrOneInUseOnBothSidesIsNotMoved() {
        first(node().tag("other"), "other");
        assertThat(refusalThatWritesNothing(node().tag("other", "moved-from.tag=order")))
                .contains("in use here already");
        sql.setState("order", "stop_mark", 500);
        assertThat(refusalThatWritesNothing(recipe("Renaming", 0))).contains("is stopped", "Resume it first");
    }

    @Test
    void aMoveIsNotMadeAgainWhenItsTargetHasBeenLost() {
        first(recipe("Moving to another store", 0), "order");
        redis.deleteState("order");
        redis.deleteCounter("order@20261227");

        assertThat(refusalThatWritesNothing(recipe("Moving to another store", 0)))
                .contains("has moved here before");
    }

    @Test
    void startUpWithoutTheDetailTableIsRefusedUntilTheScriptThatItNamesIsRun() {
        sql.sql().execute("DROP TABLE id_tag_detail");

        assertThat(recipe("Renaming", 0).with("jdbc.initialize-schema=never").refusal())
                .contains("id_tag_detail", "schema-postgresql.sql");
        sql.runSchemaScript();
        assertThat(first(recipe("Renaming", 0).with("jdbc.initialize-schema=never"), "sales-order"))
                .isEqualTo("SO20261227000101");
    }

    @Test
    void aSourceWhoseCounterThisNodeCannotFindIsNotFenced() {
        sql.sql().execute("CREATE TABLE other AS SELECT * FROM leafsegment WHERE 1 = 0");

        assertThat(refusalThatWritesNothing(recipe("Moving to another store", 0).with("jdbc.segment-table=other")))
                .contains("its counter is missing", "wrong place");
    }

    @Test
    void whatTheChecksLetThroughIsWarnedOf(CapturedOutput log) {
        times(2, () -> first(recipe("A tag that really is new", 0), "shipment"));
        first(node().tag("p", "prefix=P", "date-pattern=yyyyMM", "digits=8", "moved-from.tag=order"), "p");

        assertThat(log.getOut())
                .containsOnlyOnce("It goes ahead")
                .containsOnlyOnce("so remove id-starter.tags.shipment.moved-from.store")
                .containsOnlyOnce("Use them as strings");
    }
}
