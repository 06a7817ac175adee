package dev.idstarter.migration;

import static dev.idstarter.harness.Threads.eventually;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;

import dev.idstarter.CounterRewoundException;
import dev.idstarter.IdSeries;
import dev.idstarter.harness.MovableClock;
import dev.idstarter.harness.Node;
import dev.idstarter.harness.RedisBackend;
import dev.idstarter.harness.SqlBackend;
import dev.idstarter.internal.engine.tag.TagStatus.State;
import dev.idstarter.testservers.RedisServer;
import java.time.Duration;
import java.time.LocalDate;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import java.util.stream.Stream;
import javax.sql.DataSource;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.springframework.jdbc.support.JdbcTransactionManager;
import org.springframework.transaction.support.TransactionTemplate;

/** Where two features meet in the life of one tag. Each refusal's advice is followed to a tag that works. */
class LifeOfATagTest {

    private static final String SERIES = "strategy=series";
    private static final String YEARLY = "format=A{yyyy}-{number:4}";
    private static final LocalDate DECEMBER = LocalDate.of(2025, 12, 30);
    private static final String[] INVOICE = {
        SERIES,
        "gapless=true",
        "scope=branch",
        "fiscal-year-starts=april",
        "format={fiscal:yyyy}-{fiscal-end:yy}/{branch}/{number:4}"
    };

    @AutoClose
    private final SqlBackend sql = SqlBackend.h2();

    @AutoClose
    private RedisBackend redis;

    private final MovableClock clock = MovableClock.at("2025-12-30T12:00:00Z");

    private Node.Builder node() {
        return sql.node().clock(clock);
    }

    private Node.Builder onBothStores() {
        redis = redis != null ? redis : RedisBackend.on(RedisServer.shared());
        return redis.node()
                .everyTag("store", "jdbc")
                .clock(clock)
                .with("jdbc.initialize-schema=always")
                .bean("dataSource", DataSource.class, sql::pool);
    }

    private static String last(Node.Builder builder, String tag, int count) {
        try (Node node = builder.start()) {
            return node.tag(tag).nextStrings(count).get(count - 1);
        }
    }

    private static IdSeries series(Node.Builder builder, String tag) {
        return (IdSeries) builder.start().tag(tag);
    }

    private static String invoice(Node node, String tag, String branch) {
        return new TransactionTemplate(new JdbcTransactionManager(node.context().getBean(DataSource.class)))
                .execute(status -> ((IdSeries) node.tag(tag)).in(branch).nextString());
    }

    private Runnable backUp() {
        List<String> script = sql.sql().queryForList("SCRIPT NOPASSWORDS DROP", String.class);
        return () -> script.stream()
                .filter(statement -> !statement.startsWith("CREATE USER"))
                .forEach(sql.sql()::execute);
    }

    @Test
    void aSeriesThatIsRenamedAndBackGoesOnInEveryPeriod() {
        last(node().tag("a", SERIES, YEARLY), "a", 100);
        assertThat(last(node().tag("b", SERIES, YEARLY, "moved-from.tag=a"), "b", 400))
                .isEqualTo("A2025-0500");
        assertThat(sql.state("b", "format_version"))
                .as("so that release 0.2 refuses it")
                .isEqualTo("3");
        clock.set("2026-01-05T12:00:00Z");

        assertThat(series(node().tag("a", SERIES, YEARLY, "moved-from.tag=b"), "a")
                        .on(DECEMBER)
                        .nextString())
                .isEqualTo("A2025-0501");
    }

    @Test
    void aSeriesThatComesBackFromAnotherStrategyDoesNotTrustItsOldRows() {
        last(node().tag("a", SERIES, YEARLY), "a", 100);
        last(node().tag("b", YEARLY, "moved-from.tag=a"), "b", 400);
        for (String year : List.of("2026", "2027")) {
            clock.set(year + "-01-05T12:00:00Z");
            last(node().with("max-clock-skew=36500d").tag("b", YEARLY), "b", 1);
        }
        Node.Builder back = node().with("max-clock-skew=36500d").tag("a", SERIES, YEARLY, "moved-from.tag=b");
        IdSeries december = series(back, "a").on(DECEMBER);
        IdSeries elsewhere = series(back, "a").on(DECEMBER);

        assertThatThrownBy(december::nextString).hasMessageContainingAll("for 2025", "continueAfter");
        assertThatThrownBy(december::peek).hasMessageContaining("continueAfter");
        december.continueAfter(500);

        assertThat(elsewhere.nextString()).isEqualTo("A2025-0501");
    }

    /** Leaves the target's record as a node does that is killed right after it has fenced the source. */
    private void undoOpening(String target, String source, String... moreNotes) {
        Stream.concat(Stream.of("moving-from", "moved-from", "moves", "since", "counter-id"), Stream.of(moreNotes))
                .forEach(
                        note -> sql.sql().update("DELETE FROM id_tag_detail WHERE tag = ? AND name = ?", target, note));
        sql.sql().update("INSERT INTO id_tag_detail VALUES (?, 'moving-from', ?)", target, "jdbc:" + source);
        sql.sql()
                .update(
                        "UPDATE id_tag_state SET format_version = 2, stops = 1, stop_mark = 0, stop_period = '1970-01-01' WHERE tag = ?",
                        target);
    }

    @Test
    void aRenameOfASeriesThatFormatTwoLeftUnfinishedIsFinishedBeforeItIsTurnedBack() {
        last(node().tag("a", SERIES, YEARLY), "a", 100);
        Node.Builder renamed = node().tag("b", SERIES, YEARLY, "moved-from.tag=a");
        renamed.start().close();
        undoOpening("b", "a", "rows", "table");
        Node.Builder back = node().tag("a", SERIES, YEARLY, "moved-from.tag=b");

        assertThat(back.refusal()).contains("First finish that move");

        renamed.start().close();
        assertThat(last(back, "a", 1)).isEqualTo("A2025-0101");
    }

    @Test
    void anUnfinishedMoveIsTurnedBackOnlyToACounterThatIsStillThere() {
        last(node().tag("a", SERIES, YEARLY), "a", 100);
        sql.sql().update("INSERT INTO id_tag_detail VALUES ('a', 'counter-id', 'known to clients')");
        node().tag("b", YEARLY, "moved-from.tag=a").start().close();
        undoOpening("b", "a");
        sql.sql().update("UPDATE id_tag_state SET newest_period = NULL WHERE tag = 'b'");
        sql.sql().execute("CREATE TABLE kept AS SELECT * FROM id_series; DELETE FROM id_series");
        Node.Builder back = node().tag("a", SERIES, YEARLY, "moved-from.tag=b");

        assertThat(back.refusal()).contains("the counter that it left here is missing", "Restore that counter");

        sql.sql().update("INSERT INTO id_series SELECT * FROM kept");
        assertThat(last(back, "a", 1)).isEqualTo("A2025-0101");
        assertThat(sql.sql().queryForList("SELECT content FROM id_tag_detail WHERE name = 'counter-id'", String.class))
                .containsExactly("known to clients");
    }

    @Test
    void aTagDoesNotMoveToANameThatHasACounterInAnotherStore() {
        onBothStores().tag("order").tag("other", "prefix=X").start().close();

        assertThat(onBothStores()
                        .tag("order", "store=redis", "moved-from.store=jdbc", "moved-from.tag=other")
                        .refusal())
                .contains("the jdbc store has another counter under the name 'order'", "Continue under a new name");
        assertThat(last(
                        onBothStores()
                                .tag(
                                        "third",
                                        "store=redis",
                                        "prefix=X",
                                        "moved-from.store=jdbc",
                                        "moved-from.tag=other"),
                        "third",
                        1))
                .startsWith("X");
    }

    @Test
    void aFormatThatADatedTagHasLeftBehindIsNotTakenUpAgain() {
        last(node().tag("a", "prefix=SO", "digits=6"), "a", 500);
        last(node().tag("b", "prefix=SO", "digits=6", "date-pattern=yyyyMMdd", "moved-from.tag=a"), "b", 1);
        for (int day = 0; day < 3; day++) {
            clock.advance(Duration.ofDays(1));
            last(node().tag("b", "prefix=SO", "digits=6", "date-pattern=yyyyMMdd"), "b", 1);
        }

        assertThat(node().tag("c", "prefix=SO", "digits=6", "moved-from.tag=b").refusal())
                .contains("SO{6 digits}", "another prefix");

        assertThat(last(node().tag("c", "prefix=SX", "digits=6", "moved-from.tag=b"), "c", 1))
                .startsWith("SX");
    }

    @Test
    void aFormerPrefixBelongsToItsTagForGood() {
        last(node().tag("order", "prefix=SO", "digits=6"), "order", 1);
        Supplier<Node.Builder> renamed = () -> node().tag("order", "prefix=ORD", "digits=6");
        last(renamed.get(), "order", 1);

        assertThat(renamed.get().tag("second", "prefix=SO", "digits=6").refusal())
                .contains("tag 'order'", "SO{6 digits}", "another prefix");

        assertThat(last(renamed.get().tag("second", "prefix=SX", "digits=6"), "second", 1))
                .isEqualTo("SX000001");
    }

    @Test
    void aTagInUseDoesNotTakeARetiredTagsPrefixOrWidth() {
        last(node().tag("retired", "prefix=SO", "digits=6").tag("order", "prefix=SO", "digits=5"), "retired", 1);

        assertThat(node().tag("order", "prefix=SO", "digits=6").refusal()).contains("tag 'retired'", "another prefix");
        assertThat(last(node().tag("order", "prefix=ORD", "digits=6"), "order", 1))
                .startsWith("ORD");
        assertThat(node().tag("order", "prefix=SO", "digits=6").refusal()).contains("tag 'retired'");
    }

    @ParameterizedTest
    @ValueSource(strings = {"bill", "Invoice"})
    void aGaplessSeriesWithoutAPrefixIsRenamedOnlyWithAllItsScopes(String name) {
        Node old = node().tag("invoice", INVOICE).start();
        invoice(old, "invoice", "MUM");
        invoice(old, "invoice", "DEL");

        assertThat(node().tag(name, INVOICE).refusal()).contains("moved-from.tag to 'invoice'");

        Node renamed =
                node().tag(name, INVOICE).tag(name, "moved-from.tag=invoice").start();
        assertThat(invoice(renamed, name, "MUM")).isEqualTo("2025-26/MUM/0002");
        assertThat(invoice(old, "invoice", "DEL")).isEqualTo("2025-26/DEL/0002");
        assertThat(invoice(renamed, name, "DEL")).isEqualTo("2025-26/DEL/0003");
    }

    @Test
    void aGaplessSeriesWithAnotherResetIsSentToANewPrefixAndNotInACircle() {
        node().tag("t", SERIES, "gapless=true", "format=A{yyyyMM}-{number:4}")
                .start()
                .close();

        assertThat(node().tag("t", SERIES, "gapless=true", "format=A{yyyyMM}-{number:4}", "reset=yearly")
                        .refusal())
                .contains("a new tag with another prefix")
                .doesNotContain("moved-from");

        assertThat(node().tag("u", SERIES, "gapless=true", "format=B{yyyyMM}-{number:4}", "reset=yearly")
                        .start()
                        .status("u")
                        .state())
                .isEqualTo(State.ISSUING);
    }

    @Test
    void aTemplateChangesWhenNothingCanComeTwice() {
        IdSeries old = series(node().tag("t", SERIES, YEARLY).with("verify-interval=20ms"), "t");
        String first = old.nextString();

        IdSeries changed = series(node().tag("t", SERIES, "format=A{yyyy}/{number:4}"), "t");

        assertThat(changed.nextString()).isEqualTo("A2025/0002");
        assertThat(old.nextString()).isEqualTo("A2025-0003");
        assertThat(changed.parse(first).number()).isEqualTo(1);
        assertThat(node().tag("t", SERIES, "format=A{number:4}-{yyyy}").refusal())
                .contains("has had the format A{yyyy", "Restore that format")
                .doesNotContain("date-pattern");
    }

    @Test
    void aTemplateDoesNotChangeWhereItsLongsCouldComeTwice() {
        last(node().tag("t", "prefix=A", "date-pattern=yyyyMMdd", "digits=6"), "t", 1);

        assertThat(node().tag("t", "prefix=B", "date-pattern=yyMMdd", "digits=8")
                        .refusal())
                .contains("As longs", "a width that makes every ID longer");

        assertThat(last(node().tag("t", "prefix=B", "date-pattern=yyMMdd", "digits=9"), "t", 1))
                .startsWith("B251230");
    }

    @Test
    void theWidthOfAScrambledTagIsNotSaidToRise() {
        String key = "scramble-key=correct horse battery staple, and more";
        last(node().tag("t", "format=C{number:6}", key), "t", 1);

        assertThat(node().tag("t", "format=C{number:7}", key).refusal())
                .contains("Restore the width of 6", "moved-from.tag to 't'")
                .doesNotContain("may rise");

        assertThat(last(node().tag("u", "format=C{number:7}", key, "moved-from.tag=t"), "u", 1))
                .hasSize(8);
    }

    @Test
    void aSeriesWhoseRowWasDeletedUnseenStops() {
        last(node().tag("t", SERIES, YEARLY), "t", 7);
        sql.sql().update("DELETE FROM id_series WHERE scope_key = ''");
        Node node = node().tag("t", SERIES, YEARLY).start();

        Throwable stop = catchThrowable(node.tag("t")::nextString);

        assertThat(stop).isInstanceOf(CounterRewoundException.class).hasMessageContaining("for 2025 is missing");
        sql.resume(stop.getMessage(), 7);
        eventually(() -> assertThat(node.status("t").state()).isEqualTo(State.ISSUING));
        assertThat(node.tag("t").nextString()).isEqualTo("A2025-0008");
    }

    @Test
    void afterAnEmptiedTableAResumeOpensOnlyThePeriodsThatItHasMended() {
        last(node().tag("t", SERIES, YEARLY), "t", 7);
        clock.set("2026-01-05T12:00:00Z");
        sql.sql().update("DELETE FROM id_series");
        Node node = node().tag("t", SERIES, YEARLY).start();

        node.resume(Map.of("tag", "t", "highestId", "A2026-0003", "margin", "0", "apply", "true"));

        assertThat(node.tag("t").nextString()).isEqualTo("A2026-0004");
        assertThatThrownBy(((IdSeries) node.tag("t")).on(DECEMBER)::nextString).hasMessageContaining("continueAfter");
    }

    @Test
    void theEndpointIsNotOfferedForATagThatItCannotResume() {
        node().tag("t", INVOICE).start().close();
        sql.sql().update("DELETE FROM id_series");
        Node node = node().tag("t", INVOICE).start();

        assertThatThrownBy(() -> invoice(node, "t", "MUM"))
                .hasMessageContaining("continueAfter")
                .hasMessageNotContainingAny("idsresume", "nothing.");
        assertThatThrownBy(() -> node.resume(Map.of("tag", "t")))
                .hasMessageContaining("Do this instead. First call continueAfter");
    }

    @Test
    void aStoreThatIsRestoredFromBeforeAMoveIsRefusedByANodeThatReachesTheOther() {
        last(node().tag("t"), "t", 1);
        Runnable restore = backUp();
        Node.Builder moved = onBothStores().tag("t", "store=redis", "moved-from.store=jdbc");
        last(moved, "t", 1);
        restore.run();

        assertThat(onBothStores().tag("t").refusal())
                .contains("restored from before the move", "tag 't' in the redis store");

        assertThat(last(moved, "t", 1)).isEqualTo("10002");
    }

    @Test
    void aStoreThatIsRestoredFromBeforeAMoveIsFencedAgainAndItsNodesDropWhatTheyHold() {
        last(node().tag("t"), "t", 1);
        Runnable restore = backUp();
        Node.Builder moved = onBothStores().tag("t", "store=redis", "moved-from.store=jdbc");
        last(moved, "t", 1);
        restore.run();
        Node old = node().tag("t").with("verify-interval=20ms").start();
        assertThat(old.status("t").buffered()).isPositive();

        moved.start();

        eventually(() -> assertThat(old.status("t").buffered()).isZero());
        assertThatThrownBy(old.tag("t")::nextLong).hasMessageContaining("has moved to tag 't' in the redis store");
        assertThat(node().tag("t").refusal()).contains("has moved");
    }

    @Test
    void aRunningNodeFencesARestoredStoreAgain() {
        last(node().tag("t"), "t", 1);
        onBothStores()
                .tag("t", "store=redis", "moved-from.store=jdbc")
                .with("verify-interval=20ms")
                .start();

        sql.atOnce(
                "UPDATE id_tag_state SET stop_mark = NULL, stops = 0, format_version = 1",
                "DELETE FROM id_tag_detail WHERE name IN ('moved-to', 'arrival')");

        eventually(() -> assertThat(sql.state("t", "stop_mark")).isEqualTo("0"));
        assertThat(node().tag("t").refusal()).contains("has moved");
    }

    @Test
    void aSnowflakeTagInAnotherStoreOrWithAnotherEpochIsSentBackAndNotInACircle() {
        Node.Builder original = onBothStores().tag("t", "strategy=snowflake");
        last(original, "t", 1);

        assertThat(onBothStores().tag("t", "strategy=snowflake", "store=redis").refusal())
                .contains("restore that name and store")
                .doesNotContain("moved-from.store to jdbc");
        assertThat(onBothStores()
                        .tag("t", "strategy=snowflake", "epoch=2020-01-01T00:00:00Z")
                        .refusal())
                .contains("Restore id-starter.tags.t.epoch (2010-11-04T01:42:54.657Z).")
                .doesNotContain("moved-from");

        assertThat(last(original, "t", 1)).isNotEmpty();
    }
}
