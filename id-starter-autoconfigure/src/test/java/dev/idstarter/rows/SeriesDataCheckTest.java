package dev.idstarter.rows;

import static dev.idstarter.harness.Threads.eventually;
import static dev.idstarter.harness.Threads.times;
import static dev.idstarter.rows.Tables.KEY;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;

import dev.idstarter.IdSeries;
import dev.idstarter.SeriesFormat;
import dev.idstarter.StoreUnavailableException;
import dev.idstarter.harness.Columns;
import dev.idstarter.harness.MovableClock;
import dev.idstarter.harness.Node;
import dev.idstarter.harness.SqlBackend;
import dev.idstarter.internal.columns.MappedColumn.ScopeField;
import java.time.DayOfWeek;
import java.time.LocalDate;
import java.util.Collections;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.function.Supplier;
import java.util.stream.Stream;
import javax.sql.DataSource;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.springframework.jdbc.datasource.DataSourceTransactionManager;
import org.springframework.transaction.support.TransactionTemplate;

/** A series' counter begins above the application's rows of its scope and period. */
class SeriesDataCheckTest {

    private final MovableClock clock = MovableClock.at("2026-07-30T12:00:00Z");

    @AutoClose
    SqlBackend store;

    static Stream<Arguments> serversAndKinds() {
        return Stream.of(Tables.values())
                .flatMap(server -> Stream.of(Arguments.of(server, true), Arguments.of(server, false)));
    }

    private Node.Builder invoices(boolean gapless, String format, String... more) {
        return store.node()
                .clock(clock)
                .tag("invoice", "strategy=series", "gapless=" + gapless, "format=" + format, "scope=tenant,branch")
                .tag("invoice", more)
                .customize(Columns.text("invoice", "invoice.no", "tenant", "branch"));
    }

    private void createInvoices(String index) {
        store.sql()
                .execute("CREATE TABLE invoice (tenant varchar(40), branch varchar(40), no varchar(60)" + index + ")");
    }

    private void imported(String tenant, String branch, String... ids) {
        Stream.of(ids).forEach(id -> store.sql().update("INSERT INTO invoice VALUES (?, ?, ?)", tenant, branch, id));
    }

    private static IdSeries series(Node node, String... scope) {
        return ((IdSeries) node.tag("invoice")).in(scope);
    }

    private static <T> T inTransaction(Node node, Supplier<T> work) {
        return new TransactionTemplate(
                        new DataSourceTransactionManager(node.context().getBean(DataSource.class)))
                .execute(status -> work.get());
    }

    private static String next(Node node, String... scope) {
        return inTransaction(node, series(node, scope)::nextString);
    }

    @ParameterizedTest
    @MethodSource("serversAndKinds")
    void anImportedTenantGoesOnAboveItsRowsInEachScopeAndPeriod(Tables server, boolean gapless) {
        store = server.open();
        createInvoices(", UNIQUE (tenant, no)");
        Node node = invoices(gapless, "{yyyy}/{branch}/{number:4}")
                .customize(Columns.text("invoice", "missing.no", "tenant", "branch"))
                .start();
        imported("acme", "MUM", "2026/MUM/0007", "2026/MUM/0041", "2026/MUM/00x9", "2025/MUM/0300");
        imported("acme", "M_M", "2026/M_M/0002");
        imported("other", "MUM", "2026/MUM/0500");

        assertThat(series(node, "acme", "MUM").peek()).isEqualTo("2026/MUM/0042");
        assertThat(times(2, () -> next(node, "acme", "MUM"))).containsExactly("2026/MUM/0042", "2026/MUM/0043");
        assertThat(inTransaction(node, () -> series(node, "acme", "M_M").nextStrings(5)))
                .startsWith("2026/M_M/0003")
                .endsWith("2026/M_M/0007");
        assertThat(inTransaction(node, series(node, "acme", "MUM").on(LocalDate.of(2025, 12, 1))::nextString))
                .isEqualTo("2025/MUM/0301");
        assertThat(next(node, "new", "MUM")).isEqualTo("2026/MUM/0001");
    }

    @ParameterizedTest
    @ValueSource(strings = {"format=I-{branch}-{number}", "reset=yearly", KEY, "check-digit=luhn"})
    void aDeletedCounterGoesOnAboveTheRowsWhateverItsFormat(String setting) {
        store = SqlBackend.h2();
        createInvoices(", UNIQUE (tenant, no)");
        Node node = invoices(true, "{yyyy}{MM}-{branch}-{number:6}", setting).start();
        imported("acme", "MUM", times(12, () -> next(node, "acme", "MUM")).toArray(String[]::new));
        store.sql().update("DELETE FROM id_series WHERE scope_key = 'acme/MUM'");
        clock.set(setting.equals("reset=yearly") ? "2026-11-01T00:00:00Z" : "2026-07-31T00:00:00Z");

        assertThat(series(node, "acme", "MUM").parse(next(node, "acme", "MUM")).number())
                .isEqualTo(13);
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void aTableWithoutAnIndexIsReadOnceForAllScopesWhenTheTagIsNew(boolean gapless) {
        store = SqlBackend.h2();
        createInvoices("");
        imported("acme", "MUM", "2026/MUM/0041", "2025/MUM/0300");
        imported("other", "MUM", "2026/MUM/0500");
        Node node = invoices(gapless, "{yyyy}/{branch}/{number:4}").start();
        imported("late", "MUM", "2026/MUM/0009");

        assertThat(Stream.of("acme", "other", "late").map(tenant -> next(node, tenant, "MUM")))
                .containsExactly("2026/MUM/0042", "2026/MUM/0501", "2026/MUM/0001");
        assertThat(series(node, "acme", "MUM").on(LocalDate.of(2025, 1, 1)).peek())
                .isEqualTo("2025/MUM/0301");
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void anExistingScopesNumberReadsNoRows(boolean gapless) {
        store = SqlBackend.h2();
        createInvoices(", UNIQUE (tenant, no)");
        Node.Builder builder = invoices(gapless, "{yyyy}/{branch}/{number:4}");
        next(builder.start(), "acme", "MUM");
        Node node = builder.start();

        store.sql().execute("DROP TABLE invoice");

        assertThat(next(node, "acme", "MUM")).isEqualTo("2026/MUM/0002");
        assertThatThrownBy(() -> next(node, "new", "MUM"))
                .isInstanceOf(StoreUnavailableException.class)
                .hasMessageContaining("invoice.no");
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void aFarRowRefusesItsScopeUntilContinueAfterIsCalled(boolean gapless) {
        store = SqlBackend.h2();
        createInvoices(", UNIQUE (tenant, no)");
        Node node = invoices(gapless, "{yyyy}/{branch}/{number:4}").start();
        imported("acme", "MUM", "2026/MUM/5041");

        // A caller that catches the refusal and commits must not leave a counter behind.
        Throwable unused = catchThrowable(
                () -> inTransaction(node, () -> catchThrowable(series(node, "acme", "MUM")::nextString)));
        assertThatThrownBy(() -> next(node, "acme", "MUM"))
                .hasMessageContainingAll("'2026/MUM/5041' in invoice.no", "continueAfter(5041)");

        assertThat(inTransaction(node, () -> {
                    series(node, "acme", "MUM").continueAfter(5041);
                    return series(node, "acme", "MUM").nextString();
                }))
                .isEqualTo("2026/MUM/5042");
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void continueAfterDoesNotLetANewCounterBeginBelowItsRows(boolean gapless) {
        store = SqlBackend.h2();
        createInvoices(", UNIQUE (tenant, no)");
        Node node = invoices(gapless, "{yyyy}/{branch}/{number:4}").start();
        imported("acme", "A", "2026/A/0041", "2026/A/0045");
        imported("acme", "B", "2026/B/0001");
        imported("acme", "C", "2026/C/0007", "2026/C/5041", "2026/C/5042");
        imported("acme", "D", "2026/D/0007", "2026/D/5041");

        Map<String, Integer> lasts = Map.of("A", 41, "B", 0, "C", 5041, "D", 9);
        assertThat(Stream.of("A", "B", "C", "D")
                        .map(branch -> inTransaction(node, () -> {
                            series(node, "acme", branch).continueAfter(lasts.get(branch));
                            return series(node, "acme", branch).nextString();
                        })))
                .containsExactly("2026/A/0046", "2026/B/0002", "2026/C/5043", "2026/D/0010");
    }

    @ParameterizedTest
    @EnumSource(names = {"MYSQL", "MARIADB"})
    void scopesThatAUniqueIndexTakesForOneAreNamedWithTheCollation(Tables server) {
        store = server.open();
        createInvoices(", UNIQUE (tenant, no)");
        Node node = invoices(true, "{yyyy}/{branch}/{number:4}").start();
        imported("acme", "mum", next(node, "acme", "mum"));

        assertThatThrownBy(() -> next(node, "acme", "MUM")).hasMessageContainingAll("'acme/MUM'", "'acme/mum'", "_ci");
        assertThatThrownBy(() -> next(node, "ACME", "mum")).hasMessageContainingAll("'ACME/mum'", "'acme/mum'", "_ci");
    }

    @ParameterizedTest
    @EnumSource
    void scopesAreFoundInColumnsOfEveryType(Tables server) {
        store = server.open();
        UUID tenant = UUID.fromString("123e4567-e89b-12d3-a456-426614174000");
        boolean binary = store.isMySqlFamily();
        store.sql()
                .execute("CREATE TABLE invoice (tenant " + (binary ? "binary(16)" : "uuid")
                        + ", shop bigint, kind smallint, no bigint, UNIQUE (tenant, shop, kind, no))");
        Object stored = binary ? HexFormat.of().parseHex(tenant.toString().replace("-", "")) : tenant;
        store.sql().update("INSERT INTO invoice VALUES (?, 7, 1, 41)", stored);
        Node node = store.node()
                .tag("invoice", "strategy=series", "scope=tenant,shop,kind")
                .customize(Columns.mapped(
                        "invoice",
                        "invoice.no",
                        true,
                        List.of(
                                new ScopeField("tenant", UUID.class),
                                new ScopeField("shop", Long.class),
                                new ScopeField("kind", DayOfWeek.class))))
                .start();

        assertThat(series(node, tenant.toString(), "7", "TUESDAY").nextLong()).isEqualTo(42);
        assertThat(series(node, tenant.toString(), "7", "MONDAY").nextLong()).isEqualTo(1);
        assertThat(series(node, "' OR 1=1", "x", "NEVER").nextLong()).isEqualTo(1);
    }

    @ParameterizedTest
    @EnumSource(names = {"H2", "POSTGRESQL"})
    void aFloorQueryIsGivenTheScope(Tables server) {
        store = server.open();
        store.sql().execute("CREATE TABLE legacy (shop bigint, no varchar(20))");
        store.sql()
                .execute("INSERT INTO legacy VALUES (7, '2026-5041'), (7, '2025-0300'), (8, '2026-0002'), (9, '41')");
        Node node = store.node()
                .clock(clock)
                .tag(
                        "invoice",
                        "strategy=series",
                        "gapless=true",
                        "format={yyyy}-{number:4}",
                        "scope=shop",
                        "floor-query=select no from legacy where shop = :shop;")
                .start();

        assertThat(Stream.of("7", "8", "1").map(shop -> next(node, shop)))
                .containsExactly("2026-5042", "2026-0003", "2026-0001");
        assertThatThrownBy(() -> next(node, "9")).hasMessageContainingAll("'41'", "floor-query");
    }

    @Test
    void aSeriesWithoutAScopeIsComparedAtEachStart() {
        store = SqlBackend.h2();
        Tables.createTable(store, "invoice", "varchar(20) UNIQUE", List.of());
        Node.Builder builder = store.node()
                .tag("invoice", "strategy=series", "format=I{number:4}")
                .customize(Columns.text("invoice", "invoice.no"));
        assertThat(builder.start().tag("invoice").nextString()).isEqualTo("I0001");
        Tables.insert(store, "invoice", List.of("I0041"));

        assertThat(builder.start().tag("invoice").nextString()).isEqualTo("I0042");
    }

    @Test
    void oneCallResumesAScopedSeriesThatHasLostATenantsRow() {
        store = SqlBackend.h2();
        Node node = store.node()
                .with("verify-interval=20ms")
                .tag("invoice", "strategy=series", "format={tenant}-{number:4}", "scope=tenant")
                .start();
        Stream.of("a", "b").forEach(tenant -> series(node, tenant).nextStrings(3));
        store.sql().update("DELETE FROM id_series WHERE scope_key = 'a'");
        eventually(() ->
                assertThatThrownBy(series(node, "b")::peek).hasMessageContaining("idsresume with the tag's name"));

        node.resume(Map.of("apply", "true"));

        assertThat(Stream.of("a", "b").map(tenant -> series(node, tenant).nextString()))
                .containsExactly("a-0053", "b-0053");
        node.resume(Map.of("tag", "invoice", "highestId", "b-0700", "margin", "0", "apply", "true"));
        assertThat(Stream.of("a", "b").map(tenant -> series(node, tenant).nextString()))
                .containsExactly("a-0054", "b-0701");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "DELETE FROM id_series",
                "DELETE FROM id_series WHERE scope_key = 'acme/MUM'",
                "UPDATE id_series SET last_number = 0"
            })
    void aResumeOnANodeThatHasSeenLessThanTheRowsGoesOnAboveThem(String loss) {
        store = SqlBackend.h2();
        createInvoices(", UNIQUE (tenant, no)");
        Node.Builder builder = invoices(false, "{branch}-{number:4}");
        Node node = builder.start();
        imported("acme", "MUM", next(node, "acme", "MUM"));
        try (Node gone = builder.start()) {
            imported("acme", "MUM", series(gone, "acme", "MUM").nextStrings(200).toArray(String[]::new));
        }
        store.sql().update(loss);

        node.resume(Map.of("tag", "invoice", "apply", "true"));

        assertThat(next(node, "acme", "MUM")).isEqualTo("MUM-0251");
    }

    @Test
    void aRestoreLabelThatEndsAStopGoesOnAboveTheRowsOfTheMarksCounter() {
        store = SqlBackend.h2();
        createInvoices(", UNIQUE (tenant, no)");
        Node.Builder builder = invoices(false, "{branch}-{number:3}").with("verify-interval=20ms");
        try (Node witness = builder.start()) {
            imported("acme ltd", "MUM", next(witness, "acme ltd", "MUM"));
            try (Node gone = builder.start()) {
                imported(
                        "acme ltd",
                        "MUM",
                        series(gone, "acme ltd", "MUM").nextStrings(200).toArray(String[]::new));
            }
            store.sql().update("DELETE FROM id_series WHERE scope_key = 'acme ltd/MUM'");
            eventually(() -> assertThat(store.state("invoice", "stop_mark")).isEqualTo("1"));
        }

        assertThat(next(builder.with("restored=monday").start(), "acme ltd", "MUM"))
                .isEqualTo("MUM-281");
    }

    private Node.Builder unscoped(String format) {
        Tables.createTable(store, "invoice", "varchar(20) UNIQUE", List.of());
        return store.node()
                .clock(clock)
                .with("verify-interval=20ms")
                .tag("invoice", "strategy=series", "format=" + format)
                .customize(Columns.text("invoice", "invoice.no"));
    }

    /** Returns a node that has seen only the first of 201 numbers of that day. */
    private Node witnessOfOne(Node.Builder builder, LocalDate day) {
        Node witness = builder.start();
        Tables.insert(
                store, "invoice", ((IdSeries) witness.tag("invoice")).on(day).nextStrings(1));
        try (Node gone = builder.start()) {
            Tables.insert(
                    store, "invoice", ((IdSeries) gone.tag("invoice")).on(day).nextStrings(200));
        }
        return witness;
    }

    @Test
    void aRestoreLabelThatEndsAStopSkipsFromTheLastRow() {
        store = SqlBackend.h2();
        Node.Builder builder = unscoped("A{number:3}");
        Node witness = witnessOfOne(builder, LocalDate.now(clock));
        store.sql().update("UPDATE id_series SET last_number = 0");
        eventually(() -> assertThat(store.state("invoice", "stop_mark")).isEqualTo("1"));
        witness.close();

        assertThat(builder.with("restored=monday").start().tag("invoice").nextString())
                .isEqualTo("A281");
    }

    @Test
    void aResumeGoesOnAboveTheRowsOfAPeriodThatHasNotBegun() {
        store = SqlBackend.h2();
        LocalDate nextYear = LocalDate.of(2027, 1, 5);
        Node node = witnessOfOne(unscoped("A{yyyy}-{number:4}"), nextYear);
        store.sql().update("DELETE FROM id_series");

        node.resume(Map.of("tag", "invoice", "highestId", "A2026-0001", "apply", "true"));

        assertThat(((IdSeries) node.tag("invoice")).on(nextYear).nextString()).isEqualTo("A2027-0251");
    }

    @Test
    void aResumeGoesOnAboveTheRowsInAFormatThatTheScopeHasLeft() {
        store = SqlBackend.h2();
        createInvoices(", UNIQUE (tenant, no)");
        Node.Builder builder = invoices(false, "{branch}-{number:4}", "scope-formats=true");
        Node node = builder.start();
        IdSeries acme = series(node, "acme", "MUM");
        SeriesFormat monthly = SeriesFormat.of("M{yyyyMM}-{number:4}");
        acme.useFormat(monthly);
        imported("acme", "MUM", acme.nextString());
        try (Node gone = builder.start()) {
            imported("acme", "MUM", series(gone, "acme", "MUM").nextStrings(200).toArray(String[]::new));
        }
        acme.useFormat(SeriesFormat.of("Y{yyyy}-{number:4}"));
        store.sql().update("DELETE FROM id_series");

        node.resume(Map.of("tag", "invoice", "margin", "0", "apply", "true"));

        acme.useFormat(monthly);
        assertThat(acme.nextString()).isEqualTo("M202607-0202");
    }

    @ParameterizedTest
    @ValueSource(strings = {"gapless=true", "scope=branch", "gapless=false"})
    void aHighestIdBelowTheRowsOfAnEarlierPeriodDoesNotHideThem(String kind) {
        store = SqlBackend.h2();
        String branch = kind.startsWith("scope") ? "MUM" : "";
        Tables.createTable(store, "invoice", "varchar(20) UNIQUE", List.of("A2025" + branch + "-0041"));
        Node node = store.node()
                .clock(clock)
                .with("verify-interval=20ms")
                .tag("invoice", "strategy=series", kind)
                .tag("invoice", branch.isEmpty() ? "format=A{yyyy}-{number:4}" : "format=A{yyyy}{branch}-{number:4}")
                .customize(Columns.mapped(
                        "invoice", "invoice.no", false, Collections.nCopies(branch.isEmpty() ? 0 : 1, null)))
                .start();

        node.resume(Map.of("tag", "invoice", "highestId", "A2025" + branch + "-0007", "margin", "0", "apply", "true"));

        IdSeries series = branch.isEmpty() ? (IdSeries) node.tag("invoice") : series(node, branch);
        assertThat(inTransaction(node, series.on(LocalDate.of(2025, 12, 31))::nextString))
                .isEqualTo("A2025" + branch + "-0042");
    }

    @Test
    void aSeriesThatContinuesATagWithNoCounterForTodayGoesOnAboveTheRows() {
        store = SqlBackend.h2();
        String format = "format=SO{yyyyMMdd}{number:4}";
        try (Node before = store.node().clock(clock).tag("old", format).start()) {
            before.tag("old").nextString();
        }
        clock.set("2026-07-31T12:00:00Z");
        Tables.createTable(store, "invoice", "varchar(20) UNIQUE", List.of("SO202607310001"));

        Node node = store.node()
                .clock(clock)
                .tag("invoice", "strategy=series", format, "moved-from.tag=old")
                .customize(Columns.text("invoice", "invoice.no"))
                .start();

        assertThat(node.tag("invoice").nextString()).isEqualTo("SO202607310002");
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void oneCallResumesASeriesWhoseTableWasEmptiedIfItsRowsCanStandIn(boolean gapless) {
        store = SqlBackend.h2();
        createInvoices(", UNIQUE (tenant, no)");
        try (Node before = invoices(gapless, "{branch}-{number:4}").start()) {
            imported("acme", "MUM", next(before, "acme", "MUM"));
        }
        store.sql().update("DELETE FROM id_series");
        Map<String, String> request = Map.of("tag", "invoice", "apply", "true");
        Node blind =
                invoices(gapless, "{branch}-{number:4}", "check-data=false").start();
        assertThatThrownBy(() -> blind.resume(request)).hasMessageContaining("continueAfter");

        Node node = invoices(gapless, "{branch}-{number:4}").start();
        node.resume(request);

        assertThat(next(node, "acme", "MUM")).isEqualTo("MUM-0002");
    }
}
