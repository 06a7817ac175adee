package dev.idstarter.guide;

import static dev.idstarter.harness.Threads.together;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.catchThrowable;

import dev.idstarter.SeriesAudit;
import dev.idstarter.SeriesAudit.Range;
import dev.idstarter.autoconfigure.GeneratedSequenceAutoConfiguration;
import dev.idstarter.autoconfigure.IdStarterAutoConfiguration;
import dev.idstarter.guide.Invoice.Kind;
import dev.idstarter.guide.Invoicing.Settings;
import dev.idstarter.harness.MovableClock;
import dev.idstarter.harness.Node;
import dev.idstarter.harness.SqlBackend;
import dev.idstarter.migration.Recipe;
import dev.idstarter.testservers.SqlServer;
import jakarta.persistence.EntityManager;
import jakarta.persistence.EntityManagerFactory;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.LocalDate;
import java.time.Month;
import java.time.ZoneId;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import javax.sql.DataSource;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Primary;
import org.springframework.orm.jpa.JpaTransactionManager;
import org.springframework.orm.jpa.LocalContainerEntityManagerFactoryBean;
import org.springframework.orm.jpa.SharedEntityManagerCreator;
import org.springframework.orm.jpa.persistenceunit.PersistenceManagedTypes;
import org.springframework.orm.jpa.vendor.HibernateJpaVendorAdapter;
import org.springframework.transaction.annotation.EnableTransactionManagement;
import org.springframework.transaction.support.TransactionTemplate;

/** Runs docs/guides/multi-tenant-invoices.md: its YAML as it stands, and its Java through the copies beside this test. */
class MultiTenantInvoicesPageTest {

    private static final String PAGE = "guides/multi-tenant-invoices.md";
    private static final LocalDate TODAY = LocalDate.parse("2026-04-17");

    @EnableTransactionManagement
    static class Jpa {

        @Bean
        LocalContainerEntityManagerFactoryBean entityManagerFactory(DataSource source) {
            LocalContainerEntityManagerFactoryBean factory = new LocalContainerEntityManagerFactoryBean();
            factory.setDataSource(source);
            factory.setJpaVendorAdapter(new HibernateJpaVendorAdapter());
            factory.setManagedTypes(PersistenceManagedTypes.of(Invoice.class.getName()));
            factory.setJpaPropertyMap(
                    Map.of("hibernate.hbm2ddl.auto", "create-only", "jakarta.persistence.validation.mode", "none"));
            return factory;
        }

        @Bean
        @Primary
        EntityManager entities(EntityManagerFactory factory) {
            return SharedEntityManagerCreator.createSharedEntityManager(factory);
        }

        @Bean
        JpaTransactionManager transactionManager(EntityManagerFactory factory) {
            return new JpaTransactionManager(factory);
        }
    }

    @AutoClose
    static SqlBackend store;

    private static Node node;
    private static Invoicing invoicing;

    @BeforeAll
    static void start() {
        store = SqlBackend.on(SqlServer.Kind.POSTGRESQL);
        node = store.node()
                .clock(MovableClock.at("2026-04-17T12:00:00Z"))
                .yaml(Recipe.in(PAGE, "The tag and the entity").block("yaml", 0))
                .bean("dataSource", DataSource.class, () -> {
                    var pool = store.pool();
                    pool.setMaximumPoolSize(4);
                    return pool;
                })
                .customize(context -> context.register(
                        IdStarterAutoConfiguration.class,
                        GeneratedSequenceAutoConfiguration.class,
                        Jpa.class,
                        Invoicing.class))
                .start();
        invoicing = node.context().getBean(Invoicing.class);
    }

    private static long saved(String tenant, String number) {
        Invoice invoice = new Invoice();
        invoice.tenant = tenant;
        invoice.kind = Kind.INV;
        invoice.number = number;
        invoice.issuedOn = number == null ? null : TODAY;
        new TransactionTemplate(node.context().getBean(JpaTransactionManager.class))
                .executeWithoutResult(
                        status -> node.context().getBean(EntityManager.class).persist(invoice));
        return invoice.id;
    }

    private static String issue(String tenant) {
        return invoicing.finalise(saved(tenant, null), TODAY);
    }

    private static Settings settings(String template, Month fiscalYearStarts) {
        return new Settings(template, fiscalYearStarts, ZoneId.of("Europe/Berlin"));
    }

    private static SeriesAudit audit(String tenant) {
        return invoicing.audit(tenant, Kind.INV, TODAY.withDayOfYear(1), TODAY.withDayOfYear(365));
    }

    private static void assertShown(String heading, String text) {
        assertThat(Recipe.in(PAGE, heading).text()).contains("`" + text + "`");
    }

    @Test
    void everyJavaBlockOfThePageIsCompiled() throws IOException {
        Path here = Path.of("src/test/java/dev/idstarter/guide");
        String source =
                Files.readString(here.resolve("Invoice.java")) + Files.readString(here.resolve("Invoicing.java"));

        assertThat(Pattern.compile("(?s)```java\n(.*?)```")
                        .matcher(Files.readString(Path.of("../docs", PAGE)))
                        .results())
                .isNotEmpty()
                .allSatisfy(block -> assertThat(source).containsIgnoringWhitespaces(block.group(1)));
    }

    @Test
    void twoClicksOnADraftTakeOneNumber() {
        saved("draft", null);
        long draft = saved("draft", null);

        assertThat(together(2, click -> invoicing.finalise(draft, TODAY)))
                .containsExactly("INV-2026-0001", "INV-2026-0001");
        assertThat(audit("draft")).matches(SeriesAudit::isClean);
    }

    @Test
    void theSettingsScreenGivesTheNumbersAndTheRefusalThatThePageShows() {
        Recipe section = Recipe.in(PAGE, "The settings screen");
        issue("acme");

        assertThat(catchThrowable(
                        () -> invoicing.save("acme", Kind.INV, settings("INV-{fiscal:yyyy}-{number:4}", Month.APRIL))))
                .hasMessage(section.block("text", 0).replace('\n', ' '));
        assertThat(Pattern.compile("(?m)^\\| `(.+)` \\| (\\w+) \\| `(.+)` \\|")
                        .matcher(section.text())
                        .results())
                .hasSize(3)
                .allSatisfy(row -> {
                    Settings settings =
                            settings(row.group(1), Month.valueOf(row.group(2).toUpperCase(Locale.ROOT)));
                    assertThat(invoicing.preview("acme", Kind.INV, settings)).isEqualTo(row.group(3));
                    invoicing.save("acme", Kind.INV, settings);
                    assertThat(invoicing.current("acme", Kind.INV)).isEqualTo(settings.format());
                    assertThat(issue("acme")).isEqualTo(row.group(3));
                });
    }

    @Test
    void aCreditNoteHasItsOwnFormatAndCounter() {
        invoicing.save("credit", Kind.INV, settings("A{number}", Month.JANUARY));
        long invoice = saved("credit", null);
        invoicing.finalise(invoice, TODAY);

        assertShown("Credit notes", invoicing.credit(invoice, TODAY));
    }

    @Test
    void aTenantGoesOnFromItsOldToolsLastNumberOrFromItsImportedInvoices() {
        Settings old = settings("RE/{yyyy}/{number:3}", Month.JANUARY);
        assertThatIllegalArgumentException().isThrownBy(() -> invoicing.takeOver("told", Kind.INV, old, "41"));
        assertThat(invoicing.current("told", Kind.INV).template()).isEqualTo("{kind}-{yyyy}-{number:4}");

        invoicing.takeOver("told", Kind.INV, old, "RE/2026/041");
        IntStream.rangeClosed(1, 41).forEach(number -> saved("imported", "RE/2026/%03d".formatted(number)));
        invoicing.save("imported", Kind.INV, old);

        assertThat(issue("told")).isEqualTo(issue("imported")).isEqualTo("RE/2026/042");
        assertShown("The audit", audit("told").missing().get(0).toString());
        assertThat(audit("imported")).matches(SeriesAudit::isClean);
    }

    @Test
    void theAuditNoticesThatTheLatestInvoiceIsGone() {
        issue("audited");
        invoicing.save("audited", Kind.INV, settings("A{yy}-{number}", Month.JANUARY));
        String latest = issue("audited");
        assertThat(audit("audited")).matches(SeriesAudit::isClean);

        store.sql().update("DELETE FROM invoice WHERE tenant = 'audited' AND number = ?", latest);

        assertThat(audit("audited").missing()).containsExactly(new Range(2, 2));
    }
}
