package dev.idstarter.migration;

import static dev.idstarter.harness.Threads.eventually;
import static dev.idstarter.harness.Threads.times;
import static org.assertj.core.api.Assertions.assertThat;

import dev.idstarter.IdGenerator;
import dev.idstarter.IdSeries;
import dev.idstarter.faults.Logs;
import dev.idstarter.harness.Columns;
import dev.idstarter.harness.MovableClock;
import dev.idstarter.harness.Node;
import dev.idstarter.harness.SqlBackend;
import dev.idstarter.internal.engine.tag.TagStatus.State;
import dev.idstarter.testservers.Database;
import dev.idstarter.testservers.Dump;
import dev.idstarter.testservers.SqlServer;
import dev.idstarter.testservers.SqlServer.Kind;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import java.util.stream.Stream;
import javax.sql.DataSource;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.springframework.jdbc.support.JdbcTransactionManager;
import org.springframework.transaction.support.TransactionTemplate;

/** Follows the runbook as it is printed, with the servers' own dump programs. ResumeTest has its last section. */
class RunbookTest {

    private static final String KEY = "scramble-key=0123456789abcdef0123456789abcdef";
    private static final List<String> UNSCOPED = List.of("key", "order", "payment", "message", "tracking", "receipt");

    @RegisterExtension
    final Logs logs = new Logs();

    private final MovableClock clock = MovableClock.at("2026-03-01T12:00:00Z");
    private final List<String> issued = new ArrayList<>();

    @TempDir
    Path folder;

    @AutoClose
    SqlBackend store;

    private Database database;

    private static Recipe section(String heading) {
        return Recipe.in("guides/runbook.md", heading);
    }

    private void open(Kind kind) {
        database = SqlServer.shared(kind).newDatabase();
        store = SqlBackend.on(database);
        store.sql().execute("CREATE TABLE orders (no varchar(30) PRIMARY KEY)");
    }

    private Node.Builder application(SqlBackend on) {
        return on.node()
                .clock(clock)
                .with("verify-interval=100ms")
                .tag("key", "step=10", "headroom=0")
                .tag("order", "prefix=SO", "date-pattern=yyyyMMdd", "digits=6", "step=10", "headroom=0")
                .tag("payment", "strategy=sharded-step", "prefix=NO")
                .tag("message", "strategy=snowflake")
                .tag("tracking", "prefix=T", "digits=8", KEY, "step=10", "headroom=0")
                .tag("receipt", "strategy=series", "format=R{yyyy}-{number:4}")
                .tag("ticket", "strategy=series", "scope=tenant", "format=S-{tenant}-{number:4}")
                .tag("invoice", "strategy=series", "gapless=true", "scope=tenant", "format=I-{tenant}-{number:4}")
                .customize(Columns.text("order", "orders.no"));
    }

    private static IdSeries in(Node node, String tag, String tenant) {
        return ((IdSeries) node.tag(tag)).in(tenant);
    }

    private static <T> T inTransaction(Node node, Supplier<T> work) {
        return new TransactionTemplate(new JdbcTransactionManager(node.context().getBean(DataSource.class)))
                .execute(status -> work.get());
    }

    /** Takes IDs from every tag but the gapless one, and stores the orders. */
    private void work(Node node, int count, String... tenants) {
        for (IdGenerator ids : Stream.concat(
                        UNSCOPED.stream().map(node::tag), Stream.of(tenants).map(tenant -> in(node, "ticket", tenant)))
                .toList()) {
            List<String> batch = ids.nextStrings(count);
            issued.addAll(batch);
            if (ids.tag().equals("order")) {
                batch.forEach(id -> store.sql().update("INSERT INTO orders VALUES (?)", id));
            }
        }
    }

    private List<String> invoices(Node node, int count) {
        List<String> ids = inTransaction(node, () -> in(node, "invoice", "acme").nextStrings(count));
        issued.addAll(ids);
        return ids;
    }

    @ParameterizedTest
    @EnumSource(names = {"MYSQL", "POSTGRESQL"})
    void afterARestoreNoIdThatWasIssuedComesAgain(Kind kind) {
        open(kind);
        Recipe steps = section("After a restore");
        Dump backup;
        try (Node node = application(store).start()) {
            work(node, 5, "acme");
            invoices(node, 50);
            backup = Dump.of(database, folder);
            work(node, 60, "acme");
            clock.set("2026-03-02T12:00:00Z");
            work(node, 60, "acme", "newcomer");
            assertThat(invoices(node, 7)).endsWith("I-acme-0057");
        }

        backup.restoreInto(database);
        assertThat(store.rows("orders")).hasSize(5);
        Node node = application(store).yaml(steps.block("yaml", 0)).start();
        eventually(() ->
                assertThat(logs.warnings()).anyMatch(line -> line.matches(".*'invoice' is gapless.*continueAfter.*")));
        assertThat(steps.block("java", 0)).isEqualTo("invoices.in(\"acme\").continueAfter(57);");
        inTransaction(node, () -> {
            in(node, "invoice", "acme").continueAfter(57);
            return true;
        });

        work(node, 200, "acme", "newcomer");
        assertThat(invoices(node, 10)).startsWith("I-acme-0058");
        assertThat(issued).doesNotHaveDuplicates();
    }

    /** A replica that lacks the last writes is a copy of an earlier moment. */
    @Test
    void afterAFailoverANewLabelEndsTheStops() {
        open(Kind.POSTGRESQL);
        Node.Builder application = application(store).with("restored=earlier");
        try (Node node = application.start()) {
            work(node, 5, "acme");
            Dump replica = Dump.of(database, folder);
            work(node, 60, "acme");

            replica.restoreInto(database);

            eventually(() -> assertThat(List.of("key", "order", "payment", "tracking", "receipt", "ticket"))
                    .allMatch(tag -> store.state(tag, "stop_mark") != null));
        }

        Node node = application.with("restored=failover").start();

        work(node, 200, "acme");
        assertThat(issued).doesNotHaveDuplicates();
    }

    @ParameterizedTest
    @EnumSource(names = {"MYSQL", "POSTGRESQL"})
    void aStagingCopyGoesOnUnderItsOwnKey(Kind kind) {
        open(kind);
        try (Node production = application(store).start()) {
            work(production, 25, "acme");
            invoices(production, 3);
        }
        Database copy = SqlServer.shared(kind).newDatabase();
        Dump.of(database, folder).restoreInto(copy);

        try (SqlBackend staging = SqlBackend.on(copy)) {
            Node.Builder application = application(staging).tag("tracking", KEY + "-staging");
            assertThat(application.refusal()).contains("tracking", "scramble-key");
            section("A refreshed staging copy").run(0, staging.sql());
            Node node = application.tag("tracking", "prefix=X").start();

            work(node, 25, "acme");
            assertThat(invoices(node, 1)).containsExactly("I-acme-0004");
        }
        assertThat(issued).doesNotHaveDuplicates();
    }

    @Test
    void aTenantsRowsAreDeletedAfterARestart() {
        open(Kind.MYSQL);
        try (Node before = application(store).start()) {
            work(before, 3, "acme", "acme2");
        }
        Node node = application(store).start();

        section("A tenant leaves").run(0, store.sql());

        assertThat(store.seriesCounters())
                .filteredOn(row -> row.get("tag").equals("ticket"))
                .extracting(row -> row.get("scope_key"))
                .containsExactly("acme2");
        assertThat(in(node, "ticket", "acme2").nextString()).isEqualTo("S-acme2-0004");
        assertThat(in(application(store).start(), "ticket", "acme2").nextString())
                .isEqualTo("S-acme2-0005");
    }

    @Test
    void withoutTheRestartOneCallResumesTheOtherTenants() {
        open(Kind.MYSQL);
        Node node = application(store).start();
        work(node, 3, "acme", "other");
        section("A tenant leaves").run(0, store.sql());
        eventually(() -> assertThat(store.state("ticket", "stop_mark")).isNotNull());

        node.resume(Map.of("apply", "true"));

        eventually(() -> assertThat(node.status("ticket").state()).isEqualTo(State.ISSUING));
        issued.addAll(times(5, in(node, "ticket", "other")::nextString));
        issued.addAll(times(5, in(node, "ticket", "acme")::nextString));
        assertThat(issued).doesNotHaveDuplicates();
    }
}
