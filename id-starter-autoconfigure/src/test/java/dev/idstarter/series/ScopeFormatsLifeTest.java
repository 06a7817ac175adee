package dev.idstarter.series;

import static dev.idstarter.harness.Threads.eventually;
import static dev.idstarter.harness.Threads.times;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;

import dev.idstarter.IdSeries;
import dev.idstarter.SequenceExhaustedException;
import dev.idstarter.SeriesAudit;
import dev.idstarter.SeriesFormat;
import dev.idstarter.harness.Columns;
import dev.idstarter.harness.Node;
import dev.idstarter.internal.TagCatalog;
import dev.idstarter.internal.engine.tag.CountsAhead;
import java.time.Month;
import java.time.ZoneId;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Formats per scope through deploys, renames, losses and restores. */
class ScopeFormatsLifeTest extends SeriesFixture {

    private static final String ON = "scope-formats=true";
    private static final SeriesFormat LIKE_THE_TAGS =
            SeriesFormat.of("INV-{fiscal:yyyy}-{number:4}").fiscalYearStarts(Month.APRIL);

    private Node.Builder tag(String name, boolean gapless, String... more) {
        return node().with("verify-interval=20ms")
                .tag(name, SERIES, "gapless=" + gapless, "scope=tenant", "format=INV-{yyyy}-{number:4}")
                .tag(name, more);
    }

    /** One scope on one node, with each call in a transaction of its own. */
    private record Tenant(Node node, IdSeries series) {
        Tenant(Node node, String tag, String name) {
            this(node, SeriesFixture.series(node, tag).in(name));
        }

        Tenant(Node node, String name) {
            this(node, "invoice", name);
        }

        String next() {
            return transactions(node).execute(status -> series.nextString());
        }

        Tenant use(SeriesFormat format) {
            transactions(node).executeWithoutResult(status -> series.useFormat(format));
            return this;
        }

        Tenant use(String template) {
            return use(SeriesFormat.of(template));
        }

        Tenant continueAfter(long number) {
            transactions(node).executeWithoutResult(status -> series.continueAfter(number));
            return this;
        }
    }

    private Node.Builder withRows(Node.Builder node, String index, String... ids) {
        store.sql().execute("CREATE TABLE invoice (tenant varchar(40), no varchar(60)" + index + ")");
        Stream.of(ids).forEach(this::save);
        return node.customize(Columns.text("invoice", "invoice.no", "tenant"));
    }

    private void save(String id) {
        store.sql().update("INSERT INTO invoice VALUES ('acme', ?)", id);
    }

    @Test
    void onlyATagWithScopeFormatsNeedsTheTable() {
        store.runSchemaScript();
        store.sql().execute("DROP TABLE id_series_format");

        Tenant acme = new Tenant(
                tag("invoice", false).with("jdbc.initialize-schema=never").start(), "acme");

        assertThat(acme.series().audit(List.of(acme.next()))).matches(SeriesAudit::isClean);
        assertThat(store.state("invoice", "format_version")).isEqualTo("2");
        assertThatThrownBy(() -> acme.use("A{number}")).hasMessageContaining("id-starter.tags.invoice.scope-formats");
        assertThat(tag("invoice", false, ON)
                        .with("jdbc.initialize-schema=never")
                        .refusal())
                .containsIgnoringCase("Table id_series_format")
                .contains("schema-h2.sql");
    }

    @Test
    void settingsUnderWhichAChosenFormatCouldNotWorkAreRefused() {
        assertThat(node().tag("t", SERIES, ON).refusal()).contains("no scope");
        assertThat(node().tag("t", ON).refusal()).contains("strategy to series");
        assertThat(tag("t", true, ON, "format=T{number:6}", "scramble-key=" + "k".repeat(32))
                        .refusal())
                .contains("scramble-key");

        Node node = tag("t", false, ON, "format={number}").start();
        assertThatThrownBy(series(node, "t").in("a")::nextLong).hasMessageContaining("can't be a long");
        assertThatThrownBy(() -> node.context().getBean(TagCatalog.class).check("t", Long.class, "Invoice.no"))
                .hasMessageContainingAll("Invoice.no", "can't be a long");
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void nodesWithoutScopeFormatsRunBesideUntilTheFirstChoice(boolean gapless) {
        Tenant old = new Tenant(tag("invoice", gapless).start(), "acme");
        old.next();
        Tenant acme = new Tenant(tag("invoice", gapless, ON).start(), "acme");
        assertThat(List.of(acme.next(), old.next())).containsExactly("INV-2025-0002", "INV-2025-0003");
        tag("invoice", gapless, "format=LATE-{yyyy}-{number:4}").start();
        assertThat(store.state("invoice", "format_version")).isEqualTo("2");

        // A node without scope-formats may be about to number this tenant, in either of the tag's formats.
        Tenant fresh = new Tenant(acme.node(), "fresh");
        assertThatIllegalArgumentException().isThrownBy(() -> fresh.use(LIKE_THE_TAGS));
        assertThatIllegalArgumentException().isThrownBy(() -> fresh.use("LATE-2025-{number:4}"));

        assertThat(acme.use("A{yy}-{number}").next()).isEqualTo("A25-4");
        assertThat(store.state("invoice", "format_version")).isEqualTo("3");
        eventually(() -> assertThatThrownBy(old.series()::peek).hasMessageContaining("scope-formats to true"));
        assertThat(tag("invoice", gapless).refusal()).contains("scope-formats to true");
    }

    @Test
    void aScopeKeepsItsFormatWhenTheTagsChanges() {
        Node before = tag("invoice", false, ON).start();
        new Tenant(before, "acme").use("NEW-{number}").next();
        String first = new Tenant(before, "plain").next();

        Node after = tag("invoice", false, ON, "format=NEW-{yyyy}{number:4}").start();

        assertThat(new Tenant(after, "acme").next()).isEqualTo("NEW-2");
        assertThatIllegalArgumentException()
                .isThrownBy(() ->
                        new Tenant(after, "acme").use(series(after, "invoice").currentFormat()));
        Tenant plain = new Tenant(after, "plain");
        assertThat(plain.series().audit(List.of(first, plain.next()))).matches(SeriesAudit::isClean);
        assertThatIllegalArgumentException().isThrownBy(() -> plain.use("NEW-{number}"));
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void aRenamedTagKeepsItsScopesFormatsAndTheirHistory(boolean gapless) {
        new Tenant(tag("invoice", gapless).start(), "early").next();
        Tenant acme = new Tenant(tag("invoice", gapless, ON).start(), "acme").use("A{number}");
        acme.next();

        assertThat(tag("bill", gapless, "moved-from.tag=invoice").refusal()).contains("bill.scope-formats");
        assertThat(acme.next()).isEqualTo("A2");
        Node renamed = tag("bill", gapless, ON, "moved-from.tag=invoice").start();

        assertThat(new Tenant(renamed, "bill", "acme").next()).isEqualTo("A3");
        assertThatIllegalArgumentException().isThrownBy(() -> new Tenant(renamed, "bill", "acme").use("A1{number}"));
        assertThatIllegalArgumentException().isThrownBy(() -> new Tenant(renamed, "bill", "early").use(LIKE_THE_TAGS));
        assertThat(series(renamed, "bill").counters(null, 9).counters()).hasSize(2);
        assertThat(tag("bill", gapless).refusal()).contains("scope-formats to true");
    }

    @Test
    void aNodeWithTheFormerNameCanNotMakeTheFirstChoice() {
        tag("invoice", true).start();
        Tenant stale = new Tenant(tag("invoice", true, ON).start(), "acme");
        tag("bill", true, "moved-from.tag=invoice").start();

        assertThatThrownBy(() -> stale.use("A{number}")).hasMessageContaining("has moved");
    }

    @Test
    void aNodeOnAnotherTableIsRefusedUnlessThatIsACopy() {
        new Tenant(tag("invoice", false, ON).start(), "acme").use("A{number}");
        Node.Builder elsewhere = tag("invoice", false, ON).with("jdbc.series-format-table=elsewhere");

        assertThat(elsewhere.refusal()).contains("Correct id-starter.jdbc.series-format-table");

        store.sql().execute("ALTER TABLE id_series_format RENAME TO elsewhere");
        assertThat(new Tenant(elsewhere.start(), "acme").next()).isEqualTo("A1");
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void aScopeThatHasLostItsFormatIssuesNothingUntilItHasOneAgain(boolean gapless) {
        Tenant acme = new Tenant(tag("invoice", gapless, ON).start(), "acme").use(LIKE_THE_TAGS);
        assertThat(acme.next()).isEqualTo("INV-2025-0001");
        store.sql().update("DELETE FROM id_series_format WHERE scope_key = 'acme'");

        assertThatThrownBy(acme::next).hasMessageContainingAll("'acme'", "call useFormat");
        assertThat(new Tenant(acme.node(), "other").next()).isEqualTo("INV-2025-0001");
        assertThat(acme.use("B{number}").next()).isEqualTo("B1");
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void aDeletedCounterRepeatsNothingInAFormatThatTheScopeGoesBackTo(boolean gapless) {
        Node.Builder builder = withRows(tag("invoice", gapless, ON), ", UNIQUE (tenant, no)");
        try (Node before = builder.start()) {
            Tenant acme = new Tenant(before, "acme").use("A{number}");
            times(3, acme::next).forEach(this::save);
            acme.use("B{number}");
        }
        store.sql().update("DELETE FROM id_series WHERE scope_key <> '~'");

        Tenant acme = new Tenant(builder.start(), "acme");

        assertThat(acme.next()).isEqualTo("B4");
        assertThat(acme.use("A{number}").next()).isEqualTo("A5");
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void aFarRowInTheChosenFormatIsSettledByContinueAfter(boolean gapless) {
        Node node = withRows(tag("invoice", gapless, ON), ", UNIQUE (tenant, no)", "OLD-0007", "OLD-5041")
                .start();
        Tenant acme = new Tenant(node, "acme").use("OLD-{number:4}");

        assertThatThrownBy(acme::next).hasMessageContaining("continueAfter(5041)");
        assertThat(acme.continueAfter(5041).next()).isEqualTo("OLD-5042");
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void rowsThatANewTagFindsWithoutAnIndexCountAsPrinted(boolean gapless) {
        Tenant acme = new Tenant(
                withRows(tag("invoice", gapless, ON), "", "INV-2025-0041").start(), "acme");

        assertThatIllegalArgumentException().isThrownBy(() -> acme.use(LIKE_THE_TAGS));
        assertThat(acme.next()).isEqualTo("INV-2025-0042");
    }

    @Test
    void aFloorQueryMaySelectTheIdsOfAllTheScopesFormats() {
        store.sql().execute("CREATE TABLE invoice (tenant varchar(40), no varchar(60))");
        Tenant acme = new Tenant(
                tag("invoice", true, ON, "floor-query=select no from invoice where tenant = :tenant")
                        .start(),
                "acme");
        save(acme.use("{yyyy}{number:4}").next());
        save("A0041");

        assertThat(acme.use("A{number:4}").next()).isEqualTo("A0042");
        assertThat(acme.use("M{yyMM}-{number}").next()).isEqualTo("M2504-1");
    }

    @Test
    void aLostCounterOfAnEarlierPeriodThanTheTagsStopsItUntilOneCallResumesIt() {
        Node node = tag("invoice", false, ON).start();
        Tenant acme = new Tenant(node, "acme").use("A{number:6}").continueAfter(20_000);
        store.sql().update("DELETE FROM id_series WHERE scope_key <> '~'");

        eventually(() -> assertThat(store.state("invoice", "stop_mark")).isEqualTo("20000"));
        assertThatIllegalArgumentException()
                .isThrownBy(() -> node.resume(Map.of("tag", "invoice", "highestId", "A020000")))
                .withMessageContaining("continueAfter");
        node.resume(Map.of("margin", "100", "apply", "true"));

        assertThat(acme.next()).isEqualTo("A020101");
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void aStoppedTagWhoseTablesWereEmptiedIsMendedInEachScopesFormat(boolean gapless) {
        try (Node before = tag("invoice", gapless, ON).start()) {
            new Tenant(before, "acme").use("A{number}").next();
        }
        store.sql().update("DELETE FROM id_series");
        store.sql().update("DELETE FROM id_series_format");
        Tenant acme = new Tenant(tag("invoice", gapless, ON).start(), "acme");

        String message = catchThrowable(acme::next).getMessage();
        assertThat(message).contains("useFormat", "continueAfter");
        acme.use("A{number}").continueAfter(1);
        store.sql().execute(message.substring(message.indexOf("INSERT")));

        eventually(() -> assertThat(catchThrowable(acme.series()::peek)).isNull());
        assertThat(acme.next()).isEqualTo("A2");
    }

    @Test
    void aBulkInsertsSurplusShowsInNoListAndInNoNarrowerFormat() {
        Tenant acme = new Tenant(tag("invoice", true, ON).start(), "acme");
        CountsAhead bulk = (CountsAhead) acme.node().tag("invoice");

        transactions(acme.node()).executeWithoutResult(status -> {
            bulk.countAhead(true);
            times(8, acme::next);
            assertThat(acme.use("A{yyyy}-{number:1}").next()).isEqualTo("A2025-9");
            assertThatThrownBy(acme.series()::nextString).isInstanceOf(SequenceExhaustedException.class);

            acme.use("A{yyyy}-{number:4}");
            times(8, acme::next);
            assertThat(acme.series().counters(null, 1).counters().get(0).last()).isEqualTo(17);
        });
    }

    @Test
    void afterARestoreAScopeWhoseDayIsAheadSkipsToo() {
        tag("invoice", false, ON).start().close();
        Node node = tag("invoice", false, ON).with("restored=today").start();

        SeriesFormat ahead = SeriesFormat.of("{yyMMdd}-{number:3}").zone(ZoneId.of("Pacific/Auckland"));

        assertThat(new Tenant(node, "acme").use(ahead).next()).isEqualTo("250418-100");
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void aScopeIsExhaustedByItsOwnWidthAndThenByTheColumn(boolean gapless) {
        store.runSchemaScript();
        store.sql().execute("ALTER TABLE id_series ALTER COLUMN last_number SET DATA TYPE smallint");
        Tenant acme = new Tenant(tag("invoice", gapless, ON).start(), "acme")
                .use("A{number:1}")
                .continueAfter(9);

        assertThatThrownBy(acme::next)
                .isInstanceOf(SequenceExhaustedException.class)
                .hasMessageContainingAll("all 9 numbers", "wider {number}", "'acme'");
        assertThatThrownBy(acme.use("A{number:6}").continueAfter(32_767)::next).hasMessageContaining("ALTER TABLE");

        store.sql().execute("ALTER TABLE id_series ALTER COLUMN last_number SET DATA TYPE bigint");
        assertThat(acme.next()).isEqualTo("A032768");
    }
}
