package dev.idstarter.series;

import static dev.idstarter.harness.Threads.together;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.idstarter.IdDataSource;
import dev.idstarter.IdSeries;
import dev.idstarter.ParsedId;
import dev.idstarter.harness.Node;
import dev.idstarter.harness.SqlBackend;
import dev.idstarter.migration.Recipe;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.LocalDate;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.atomic.AtomicReference;
import java.util.regex.Pattern;
import javax.sql.DataSource;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.springframework.beans.factory.annotation.Qualifier;
import org.springframework.boot.jdbc.DataSourceBuilder;
import org.springframework.context.annotation.Bean;
import org.springframework.dao.ConcurrencyFailureException;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.jdbc.datasource.lookup.AbstractRoutingDataSource;
import org.springframework.jdbc.support.JdbcTransactionManager;
import org.springframework.transaction.annotation.EnableTransactionManagement;
import org.springframework.transaction.annotation.Transactional;

/** Runs docs/guides/invoices.md: its YAML as it stands, and its Java through the copies below. */
class InvoicesPageTest extends SeriesFixture {

    private static final Recipe INVOICES = Recipe.in("guides/invoices.md", "Invoices per tenant");
    private static final LocalDate APRIL = LocalDate.parse("2026-04-17");
    private static final String TABLE = "CREATE TABLE invoice (id bigint AUTO_INCREMENT PRIMARY KEY,"
            + " tenant varchar(64), invoice_no varchar(40), UNIQUE (tenant, invoice_no))";

    static class Billing {
        private final IdSeries invoices;
        private final JdbcTemplate jdbc;

        Billing(@Qualifier("invoice") IdSeries invoices, DataSource source) {
            this.invoices = invoices;
            this.jdbc = new JdbcTemplate(source);
        }

        @Transactional
        public String issue(String tenant, String branch, LocalDate issuedOn) {
            String number = invoices.in(tenant, branch).on(issuedOn).nextString();
            jdbc.update("INSERT INTO invoice (tenant, invoice_no) VALUES (?, ?)", tenant, number);
            return number;
        }

        @Transactional
        public String finalise(long id, String tenant, String branch, LocalDate issuedOn) {
            String number = jdbc.queryForObject(
                    "SELECT invoice_no FROM invoice WHERE id = ? AND tenant = ? FOR UPDATE", String.class, id, tenant);
            if (number == null) {
                number = invoices.in(tenant, branch).on(issuedOn).nextString();
                jdbc.update("UPDATE invoice SET invoice_no = ? WHERE id = ?", number, id);
            }
            return number;
        }

        @Transactional
        public void takeOver(String tenant, String branch, String lastInvoice) {
            ParsedId last = invoices.parse(lastInvoice);
            invoices.in(tenant, branch).on(last.date().orElseThrow()).continueAfter(last.number());
        }
    }

    @EnableTransactionManagement
    static class Transactions {
        @Bean
        JdbcTransactionManager transactionManager(DataSource source) {
            return new JdbcTransactionManager(source);
        }
    }

    static class SharedDatabase {
        private final String sharedUrl = "jdbc:h2:mem:" + UUID.randomUUID();
        private final String user = "sa";
        private final String password = "";

        @Bean(defaultCandidate = false) // so that Boot still creates the application's own
        @IdDataSource
        DataSource idDataSource() {
            return DataSourceBuilder.create()
                    .url(sharedUrl)
                    .username(user)
                    .password(password)
                    .build();
        }
    }

    private static String issueWithRetries(Billing billing, String tenant, String branch, LocalDate issuedOn) {
        for (int attempt = 1; ; attempt++) {
            try {
                return billing.issue(tenant, branch, issuedOn);
            } catch (ConcurrencyFailureException e) {
                if (attempt == 5) {
                    throw e;
                }
            }
        }
    }

    @BeforeEach
    void createTable() {
        clock.set("2026-04-17T12:00:00Z");
        store.sql().execute(TABLE);
    }

    private static Billing billing(Node.Builder node) {
        return node.yaml(INVOICES.block("yaml", 0))
                .customize(context -> context.register(Transactions.class, Billing.class))
                .start()
                .context()
                .getBean(Billing.class);
    }

    @Test
    void everyJavaBlockOfThePageIsInThisTest() throws IOException {
        String source =
                Files.readString(Path.of("src/test/java", getClass().getName().replace('.', '/') + ".java"));

        assertThat(Pattern.compile("(?s)```java\n(.*?)```")
                        .matcher(Files.readString(Path.of("../docs/guides/invoices.md")))
                        .results())
                .isNotEmpty()
                .allSatisfy(block -> assertThat(source).containsIgnoringWhitespaces(block.group(1)));
        assertThat(source)
                .containsIgnoringWhitespaces(
                        Recipe.in("stores.md", "Connections").block("java", 0));
    }

    @Test
    void invoicesDraftsAndATakeOverGetTheNumbersThatThePageShows() {
        Billing billing = billing(node());

        assertThat(INVOICES.text())
                .contains(billing.issue("acme", "MUM", APRIL), billing.issue("acme", "MUM", APRIL.minusDays(17)));
        billing.takeOver("acme", "MUM", "2026-27/MUM/0041");
        assertThat(issueWithRetries(billing, "acme", "MUM", APRIL)).isEqualTo("2026-27/MUM/0042");

        store.sql().update("INSERT INTO invoice (id, tenant) VALUES (100, 'acme')");
        assertThat(together(2, click -> billing.finalise(100, "acme", "MUM", APRIL)))
                .containsOnly("2026-27/MUM/0043");
        assertThat(billing.issue("acme", "MUM", APRIL)).isEqualTo("2026-27/MUM/0044");
    }

    @Test
    void eachShopBeginsEachDayAtOne() {
        Recipe recipe = Recipe.in("guides/invoices.md", "Pickup numbers per shop and day");
        IdSeries pickups = series(node().yaml(recipe.block("yaml", 0)).start(), "pickup");

        String ticket = pickups.in("harbour").nextString();

        assertThat(ticket)
                .isEqualTo("260417-001")
                .isEqualTo(pickups.in("uptown").nextString());
        clock.set("2026-04-18T00:00:00Z");
        assertThat(pickups.in("harbour").nextString()).isEqualTo("260418-001");
    }

    @Test
    void behindARouterEachCounterLivesBesideItsDocuments() {
        try (SqlBackend other = SqlBackend.h2();
                SqlBackend bare = SqlBackend.h2()) {
            store.runSchemaScript();
            other.runSchemaScript();
            other.sql().execute(TABLE);
            AtomicReference<String> tenant = new AtomicReference<>("a");
            AbstractRoutingDataSource router = new AbstractRoutingDataSource() {
                @Override
                protected Object determineCurrentLookupKey() {
                    return tenant.get();
                }
            };
            router.setTargetDataSources(Map.of(
                    "a", store.sql().getDataSource(),
                    "b", other.sql().getDataSource(),
                    "c", bare.sql().getDataSource()));
            Billing billing = billing(node().bean("dataSource", DataSource.class, () -> router)
                    .customize(context -> context.register(SharedDatabase.class)));

            billing.issue("same", "MUM", APRIL);
            assertThat(billing.issue("same", "MUM", APRIL)).endsWith("0002");
            tenant.set("b");
            assertThat(billing.issue("same", "MUM", APRIL)).endsWith("0001");
            assertThat(other.seriesCounters()).hasSize(1);
            tenant.set("c");
            assertThatThrownBy(() -> billing.issue("same", "MUM", APRIL))
                    .hasMessageContainingAll("Tag 'invoice'", "table id_series in the database and schema");
        }
    }
}
