package dev.idstarter.series;

import static dev.idstarter.harness.Threads.flat;
import static dev.idstarter.harness.Threads.times;
import static dev.idstarter.harness.Threads.together;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.idstarter.IdDataSource;
import dev.idstarter.IdSeries;
import dev.idstarter.SeriesAudit;
import dev.idstarter.SeriesAudit.Range;
import dev.idstarter.SeriesFormat;
import dev.idstarter.SeriesPage;
import dev.idstarter.autoconfigure.GeneratedSequenceAutoConfiguration;
import dev.idstarter.autoconfigure.IdStarterAutoConfiguration;
import dev.idstarter.entity.GeneratedSequence;
import dev.idstarter.harness.MovableClock;
import dev.idstarter.harness.Node;
import dev.idstarter.harness.SqlBackend;
import jakarta.persistence.Entity;
import jakarta.persistence.EntityManagerFactory;
import jakarta.persistence.Id;
import java.time.Instant;
import java.time.LocalDate;
import java.time.Month;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Supplier;
import java.util.stream.Stream;
import javax.sql.DataSource;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.springframework.context.annotation.Bean;
import org.springframework.jdbc.datasource.lookup.AbstractRoutingDataSource;
import org.springframework.orm.jpa.JpaTransactionManager;
import org.springframework.orm.jpa.LocalContainerEntityManagerFactoryBean;
import org.springframework.orm.jpa.SharedEntityManagerCreator;
import org.springframework.transaction.support.TransactionTemplate;

/**
 * What formats per scope do on every database. Two nodes serve all the tests, with the tags {@code gapless} and
 * {@code committed}, and each test has tenants of its own. The first node maps {@link Document}, and so has the data check.
 */
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
abstract class ScopeFormatsContract {

    private static final LocalDate TODAY = LocalDate.parse("2025-04-17");

    @Entity(name = "document")
    static class Document {
        @Id
        int id;

        String tenant;
        Instant issued;

        @GeneratedSequence(value = "gapless", scope = "tenant", date = "issued")
        String gapless;

        @GeneratedSequence(value = "committed", scope = "tenant", date = "issued")
        String committed;
    }

    private final MovableClock clock = MovableClock.at("2025-04-17T12:00:00Z");
    private final AtomicInteger unique = new AtomicInteger();

    @AutoClose
    SqlBackend store;

    private Node one;
    private Node other;
    private String tenant;

    abstract SqlBackend newBackend();

    @BeforeAll
    void start() {
        store = newBackend();
        store.runSchemaScript();
        store.sql()
                .execute(
                        "CREATE TABLE document (id int PRIMARY KEY, tenant varchar(40), issued timestamp,"
                                + " gapless varchar(60), committed varchar(60), UNIQUE (tenant, gapless), UNIQUE (tenant, committed))");
        one = bothTags()
                .customize(context -> {
                    context.register(IdStarterAutoConfiguration.class, GeneratedSequenceAutoConfiguration.class);
                    context.registerBean(
                            LocalContainerEntityManagerFactoryBean.class,
                            () -> Billing.entityManagers(context.getBean(DataSource.class), Document.class));
                })
                .start();
        other = bothTags().start();
    }

    @BeforeEach
    void newTenant() {
        tenant = "tenant-" + unique.incrementAndGet();
    }

    private Node.Builder bothTags() {
        Node.Builder node = store.node().bean("dataSource", DataSource.class, () -> {
            var pool = store.pool();
            pool.setMaximumPoolSize(4);
            pool.setMinimumIdle(0);
            return pool;
        });
        withTag(node, "gapless", true, "G-{yyyy}-{number:4}");
        return withTag(node, "committed", false, "C-{yyyy}-{number:4}");
    }

    private Node.Builder withTag(Node.Builder node, String tag, boolean gapless, String format) {
        return node.clock(clock)
                .with("timeout=10s", "jdbc.initialize-schema=never")
                .tag(
                        tag,
                        "strategy=series",
                        "gapless=" + gapless,
                        "scope=tenant",
                        "scope-formats=true",
                        "format=" + format);
    }

    private IdSeries on(Node node, String tag) {
        return SeriesFixture.series(node, tag).in(tenant);
    }

    private static <T> T committed(Node node, Supplier<T> work) {
        return SeriesContract.retried(() -> SeriesFixture.transactions(node).execute(status -> work.get()));
    }

    private static String next(Node node, IdSeries series) {
        return committed(node, series::nextString);
    }

    private static void use(Node node, IdSeries series, SeriesFormat format) {
        committed(node, () -> {
            series.useFormat(format);
            return true;
        });
    }

    private void use(String tag, String template) {
        use(one, on(one, tag), SeriesFormat.of(template));
    }

    private String next(String tag) {
        return next(one, on(one, tag));
    }

    private void saved(String tag, String... ids) {
        for (String id : ids) {
            store.sql()
                    .update(
                            "INSERT INTO document (id, tenant, " + tag + ") VALUES (?, ?, ?)",
                            unique.incrementAndGet(),
                            tenant,
                            id);
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"gapless", "committed"})
    void aFormatSetOnOneNodeNumbersTheNextDocumentOnTheOther(String tag) {
        IdSeries there = on(other, tag);
        String first = next(other, there);
        SeriesFormat chosen = SeriesFormat.of("ACME/{yy}/{number:3}");

        assertThat(there.preview(chosen)).isEqualTo("ACME/25/002");
        assertThat(there.currentFormat().template()).endsWith("-{yyyy}-{number:4}");
        use(one, on(one, tag), chosen);

        assertThat(there.currentFormat()).isEqualTo(chosen);
        assertThat(there.peek()).isEqualTo(next(other, there)).isEqualTo("ACME/25/002");
        assertThat(committed(other, () -> there.nextStrings(2))).containsExactly("ACME/25/003", "ACME/25/004");
        assertThat(there.last()).hasValue(4);
        assertThat(there.parse(first).number()).isEqualTo(1);
        assertThat(there.read("acme 25 003").id()).isEqualTo("ACME/25/003");
        assertThat(next(other, there.in(tenant + "'s neighbour"))).isEqualTo(first);
    }

    @ParameterizedTest
    @ValueSource(strings = {"gapless", "committed"})
    void eachPeriodHasCountersOfItsOwnToWhichAScopeCanGoBack(String tag) {
        IdSeries newYear = on(one, tag).on(LocalDate.parse("2025-01-01"));
        List<SeriesFormat> formats = List.of(
                SeriesFormat.of("Y{yyyy}-{number}"),
                SeriesFormat.of("M{yyyyMM}-{number}"),
                SeriesFormat.of("D{yyyyMMdd}-{number}"),
                SeriesFormat.of("N{number}"),
                SeriesFormat.of("F{fiscal:yyyy}-{number}").fiscalYearStarts(Month.APRIL),
                SeriesFormat.of("J{fiscal:yyyy}-{number}").fiscalYearStarts(Month.JULY));

        for (int round = 1; round <= 2; round++) {
            List<String> ids = new ArrayList<>();
            for (SeriesFormat format : formats) {
                use(one, newYear, format);
                ids.add(next(one, newYear));
            }
            assertThat(String.join(" ", ids))
                    .isEqualTo("Y2025-# M202501-# D20250101-# N# F2024-# J2024-#".replace("#", "" + round));
        }

        SeriesPage first = newYear.counters(null, 4);
        SeriesPage second = newYear.counters(first.next(), 4);
        assertThat(second.next()).isNull();
        assertThat(flat(List.of(first.counters(), second.counters())))
                .allMatch(counter -> counter.scope().equals(List.of(tenant)) && counter.last() == 2)
                .extracting(counter -> counter.reset() + " " + counter.period())
                .containsExactlyInAnyOrder(
                        "yearly 2025-01-01",
                        "monthly 2025-01-01",
                        "daily 2025-01-01",
                        "never 1970-01-01",
                        "yearly 2024-04-01",
                        "yearly 2024-07-01");
    }

    @Test
    void aRollbackUndoesTheFormatAndWhatItPrinted() {
        IdSeries series = on(one, "gapless");
        next("gapless");

        SeriesFixture.transactions(one).executeWithoutResult(status -> {
            series.useFormat(SeriesFormat.of("A1{yyyy}{number}"));
            assertThat(series.nextString()).isEqualTo("A120252");
            status.setRollbackOnly();
        });

        assertThat(next(other, on(other, "gapless"))).isEqualTo("G-2025-0002");
        assertThat(series.preview(SeriesFormat.of("A{number}"))).isEqualTo("A1");
        assertThatThrownBy(() -> series.useFormat(SeriesFormat.of("A{number}")))
                .hasMessageContaining("needs a writable transaction");
    }

    @ParameterizedTest
    @ValueSource(strings = {"gapless", "committed"})
    void changesThatRaceWithNumberingLeaveNoRepeatAndNoGap(String tag) {
        List<String> templates =
                List.of("A{yyyy}-{number:3}", "A{yyyy}-{number}", "B{yy}/{number:5}", "M{yyMM}-{number}", "N{number}");

        List<String> ids = flat(together(6, thread -> {
            Node node = thread % 2 == 0 ? one : other;
            IdSeries series = on(node, tag);
            Random random = new Random(thread);
            return times(12, () -> {
                if (thread < 3) {
                    use(node, series, SeriesFormat.of(templates.get(random.nextInt(templates.size()))));
                }
                return next(node, series);
            });
        }));

        IdSeries series = on(one, tag);
        assertThat(ids).hasSize(72).doesNotHaveDuplicates();
        assertThat(series.counters(null, 10).counters().stream()
                        .mapToLong(SeriesPage.Counter::last)
                        .sum())
                .isEqualTo(72);
        assertThat(series.audit(ids)).matches(SeriesAudit::isClean);
    }

    @ParameterizedTest
    @ValueSource(strings = {"gapless", "committed"})
    void ofTwoCollidingFormatsThatRaceOnlyOnePrints(String tag) {
        List<String> templates = List.of("X{yyyy}-{number}", "X{fiscal:yyyy}-{number}");
        for (int round = 0; round < 8; round++) {
            newTenant();

            List<String> ids = flat(together(2, thread -> {
                Node node = thread == 0 ? one : other;
                SeriesFormat format = SeriesFormat.of(templates.get(thread));
                try {
                    use(node, on(node, tag), thread == 0 ? format : format.fiscalYearStarts(Month.APRIL));
                } catch (IllegalArgumentException e) {
                    assertThat(e).hasMessageContaining("could repeat");
                }
                return times(2, () -> next(node, on(node, tag)));
            }));

            assertThat(ids).containsExactlyInAnyOrder("X2025-1", "X2025-2", "X2025-3", "X2025-4");
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"gapless", "committed"})
    void aRefusedFormatChangesNothing(String tag) {
        use(tag, "A{number}");
        next(tag);
        List<Map<String, Object>> before = store.rows("id_series_format");

        // The caller commits, so a rollback can't hide a write.
        committed(one, () -> {
            assertThatIllegalArgumentException()
                    .isThrownBy(() -> on(one, tag).useFormat(SeriesFormat.of("A1{number}")))
                    .withMessageContainingAll("'A1{number}'", "'A{number}'", "'A11'");
            return assertThatIllegalArgumentException()
                    .isThrownBy(() -> on(one, tag).in("never seen").useFormat(SeriesFormat.of("{number")));
        });

        assertThat(store.rows("id_series_format")).containsExactlyInAnyOrderElementsOf(before);
        assertThat(next(tag)).isEqualTo("A2");
    }

    @ParameterizedTest
    @ValueSource(strings = {"gapless", "committed"})
    void hostileTextStaysText(String tag) {
        tenant = "'; -- ~Y/" + tenant + "~Y";
        int number = 0;
        for (String text : List.of(
                "'); DROP TABLE id_series; --\\",
                "<script>\"&",
                "%s%n_?:x",
                "reset=daily,",
                "请求书😀(.*)[",
                "#" + "é".repeat(63))) {
            use(tag, text + "{number}" + text);

            String id = next(other, on(other, tag));
            assertThat(id).isEqualTo(text + ++number + text);
            assertThat(on(one, tag).parse(id).number()).isEqualTo(number);
        }
        assertThat(on(one, tag).counters(null, 5).counters())
                .containsExactly(new SeriesPage.Counter(List.of(tenant), "never", LocalDate.EPOCH, number));
    }

    @ParameterizedTest
    @ValueSource(strings = {"gapless", "committed"})
    void theAuditFindsWhatIsMissingRepeatedAndForeignAcrossAChange(String tag) {
        IdSeries series = on(one, tag);
        use(tag, "A{yyyy}-{number:3}");
        List<String> ids = new ArrayList<>(committed(one, () -> series.nextStrings(5)));
        use(tag, "{tenant}/{yy}/{number}");
        ids.addAll(committed(one, () -> series.nextStrings(5)));
        List<String> foreign =
                List.of(next(one, series.on(TODAY.minusYears(1))), "globex/25/7", tenant + "/25/11", "A2025-7", "");
        assertThat(series.audit(ids)).matches(SeriesAudit::isClean);

        List<String> found = new ArrayList<>(List.of(
                ids.get(8), ids.get(1), ids.get(2), ids.get(3), ids.get(6), ids.get(7), ids.get(2), "A2025-007"));
        found.addAll(foreign);

        assertThat(on(other, tag).audit(found))
                .isEqualTo(new SeriesAudit(
                        List.of(new Range(1, 1), new Range(5, 6), new Range(10, 10)),
                        List.of("A2025-003", "A2025-007"),
                        foreign));
    }

    @ParameterizedTest
    @ValueSource(strings = {"gapless", "committed"})
    void aNewFormatGoesOnAboveItsImportedRowsInEveryPeriodThatHasACounter(String tag) {
        IdSeries lastYear = on(one, tag).on(TODAY.minusYears(1));
        next(tag);
        next(one, lastYear);
        saved(tag, "OLD-2025-0041", "OLD-2024-0300", "OLD-2023-0007");

        assertThat(on(one, tag).preview(SeriesFormat.of("OLD-{yyyy}-{number:4}")))
                .isEqualTo("OLD-2025-0042");
        use(tag, "OLD-{yyyy}-{number:4}");

        assertThat(on(one, tag).peek()).isEqualTo(next(tag)).isEqualTo("OLD-2025-0042");
        assertThat(next(one, lastYear)).isEqualTo("OLD-2024-0301");
        assertThat(next(one, lastYear.on(TODAY.minusYears(2)))).isEqualTo("OLD-2023-0008");
    }

    @ParameterizedTest
    @ValueSource(strings = {"gapless", "committed"})
    void aCounterThatIsCreatedGoesOnAboveTheRowsOfEveryFormerFormat(String tag) {
        for (String template : List.of("A{yyyy}-{number:2}", "B{yyyy}-{number:2}", "C{yyyy}/{number:2}")) {
            use(tag, template);
            next(tag);
        }
        // Neither format alone has these without a wide gap.
        saved(tag, "A2024-09", "B2024-18", "A2024-27", "B2024-36");

        assertThat(next(one, on(one, tag).on(TODAY.minusYears(1)))).isEqualTo("C2024/37");
    }

    @Test
    void anEntityIsNumberedInItsScopesFormatAndZone() {
        for (String tag : List.of("gapless", "committed")) {
            use(one, on(one, tag), SeriesFormat.of("NZ{yyMMdd}-{number}").zone(ZoneId.of("Pacific/Auckland")));
        }
        Document document = new Document();
        document.id = unique.incrementAndGet();
        document.tenant = tenant;
        document.issued = clock.instant();
        EntityManagerFactory factory = one.context().getBean(EntityManagerFactory.class);

        new TransactionTemplate(new JpaTransactionManager(factory))
                .executeWithoutResult(status -> SharedEntityManagerCreator.createSharedEntityManager(factory)
                        .persist(document));

        assertThat(store.sql()
                        .queryForMap("SELECT gapless, committed FROM document WHERE id = ?", document.id)
                        .values())
                .containsExactly("NZ250418-1", "NZ250418-1");
        assertThat(next("committed")).isEqualTo("NZ250418-2");
    }

    @Test
    void aRestoreSkipsByTheWidthOfEachScopesFormat() {
        Node.Builder builder = withTag(store.node(), "restored", false, "R{yyyy}-{number:4}");
        try (Node before = builder.start()) {
            IdSeries series = SeriesFixture.series(before, "restored");
            series.in("wi").nextString();
            series.in("wide").useFormat(SeriesFormat.of("W{number:6}"));
            series.in("wide").continueAfter(20_000);
            series.in("wide~Y").useFormat(SeriesFormat.of("N{yyyy}-{number:2}"));
            series.in("wide~Y").nextString();
            series.in("back").useFormat(SeriesFormat.of("B{number:6}"));
            series.in("back").continueAfter(20_000);
            series.in("back").useFormat(SeriesFormat.of("S{yyyy}-{number:2}"));
        }

        IdSeries series = SeriesFixture.series(builder.with("restored=today").start(), "restored");
        series.in("back").useFormat(SeriesFormat.of("B{number:6}"));

        assertThat(Stream.of("wi", "wide", "wide~Y", "back")
                        .map(scope -> series.in(scope).nextString()))
                .containsExactly("R2025-1001", "W118000", "N2025-11", "B022001");
    }

    /** Keeps the tags' records beside a data source that routes. */
    record SharedDatabase(SqlBackend store) {
        @Bean(defaultCandidate = false)
        @IdDataSource
        DataSource idDataSource() {
            return store.pool();
        }
    }

    @Test
    void withADatabasePerTenantEachKeepsItsOwnFormat() {
        try (SqlBackend second = newBackend()) {
            second.runSchemaScript();
            AtomicReference<String> database = new AtomicReference<>("first");
            AbstractRoutingDataSource router = new AbstractRoutingDataSource() {
                @Override
                protected Object determineCurrentLookupKey() {
                    return database.get();
                }
            };
            router.setTargetDataSources(Map.of(
                    "first", store.sql().getDataSource(), "second", second.sql().getDataSource()));
            Node node = store.node()
                    .tag("routed", "strategy=series", "gapless=true", "scope-formats=true", "format=T{number}")
                    .bean("dataSource", DataSource.class, () -> router)
                    .bean("shared", SharedDatabase.class, () -> new SharedDatabase(store))
                    .start();
            IdSeries series = SeriesFixture.series(node, "routed");

            assertThat(next(node, series)).isEqualTo("T1");
            database.set("second");
            use(node, series, SeriesFormat.of("T1{number}"));
            assertThat(next(node, series)).isEqualTo("T11");
            assertThat(series.parse("T11").number()).isEqualTo(1);
            assertThat(series.audit(List.of("T11"))).matches(SeriesAudit::isClean);
            database.set("first");
            assertThat(next(node, series)).isEqualTo("T2");

            second.sql().execute("DROP TABLE id_series_format");
            database.set("second");
            assertThatThrownBy(() -> next(node, series))
                    .hasMessageContaining("table id_series_format in the database and schema");
        }
    }
}
