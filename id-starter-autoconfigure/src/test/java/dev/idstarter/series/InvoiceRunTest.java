package dev.idstarter.series;

import static org.assertj.core.api.Assertions.assertThat;

import dev.idstarter.harness.SqlBackend;
import dev.idstarter.testservers.Database;
import dev.idstarter.testservers.ServerProcess;
import dev.idstarter.testservers.SqlServer;
import dev.idstarter.testservers.SqlServer.Kind;
import java.nio.file.Path;
import java.time.Duration;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.awaitility.Awaitility;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Two JVMs save invoices across a fiscal year's end. One is killed while it holds a number, and a third node takes over. */
class InvoiceRunTest {

    private static final class Jvm extends ServerProcess {
        private final Database database;
        private final List<Integer> numbers;

        Jvm(Database database, int total, int half, int hangAt) {
            this.database = database;
            this.numbers = List.of(total, half, hangAt);
        }

        @Override
        protected List<String> command() {
            List<String> command = new ArrayList<>(List.of(
                    Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                    "-XX:TieredStopAtLevel=1",
                    "-XX:+UseSerialGC",
                    "-Xmx256m",
                    "-cp",
                    System.getProperty("java.class.path"),
                    InvoicingApplication.class.getName(),
                    database.url(),
                    database.user(),
                    database.password()));
            numbers.forEach(number -> command.add(number.toString()));
            return command;
        }

        @Override
        protected void probe() {}

        void await(String line) {
            Awaitility.await()
                    .atMost(Duration.ofMinutes(2))
                    .until(() -> log().contains(line) || log().contains("Exception in thread"));
            assertThat(log()).contains(line);
        }
    }

    @Test
    void everySeriesIsOneToN() {
        run(Kind.MARIADB, 600);
    }

    @Tag("slow")
    @ParameterizedTest
    @EnumSource
    void everySeriesOfTwentyThousandInvoicesIsOneToN(Kind kind) {
        run(kind, 20_000);
    }

    private static void run(Kind kind, int total) {
        Database database = SqlServer.shared(kind).newDatabase();
        try (SqlBackend store = SqlBackend.on(database);
                Jvm survivor = new Jvm(database, total, 0, -1);
                Jvm victim = new Jvm(database, total, 1, total / 2 + 1)) {
            database.execute(
                    "CREATE TABLE invoice (id int PRIMARY KEY, tenant varchar(20), issued_on date, invoice_no varchar(20))",
                    "CREATE TABLE ready (node int)");
            InvoicingApplication successor = new InvoicingApplication(store, total, -1);
            survivor.restart();
            victim.restart();

            victim.await(InvoicingApplication.HOLDING);
            victim.kill();
            survivor.await(InvoicingApplication.DONE);
            // Waits for the commits that the victim had sent, so that no invoice is saved twice.
            store.sql().queryForList("SELECT * FROM id_series FOR UPDATE");
            successor.save(1);

            assertOneToN(store, total);
        }
    }

    private static void assertOneToN(SqlBackend store, int total) {
        Map<String, Integer> counts = new HashMap<>();
        store.sql().query("SELECT tenant, issued_on, invoice_no FROM invoice ORDER BY invoice_no", row -> {
            String year = row.getObject(2, LocalDate.class).getMonthValue() == 3 ? "2025-26" : "2026-27";
            int nth = counts.merge(row.getString(1) + " " + year, 1, Integer::sum);
            assertThat(row.getString(3)).as(row.getString(1)).isEqualTo("%s/MUM/%04d", year, nth);
        });
        assertThat(counts).hasSizeGreaterThan(InvoicingApplication.TENANTS);
        assertThat(counts.values().stream().mapToInt(count -> count).sum()).isEqualTo(total);
        assertThat(store.sql().queryForList("SELECT last_number FROM id_series WHERE scope_key <> '~'", Integer.class))
                .containsExactlyInAnyOrderElementsOf(counts.values());
    }
}
