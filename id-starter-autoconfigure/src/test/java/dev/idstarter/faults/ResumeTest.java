package dev.idstarter.faults;

import static dev.idstarter.faults.Calls.awaitState;
import static dev.idstarter.harness.Threads.eventually;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.jayway.jsonpath.JsonPath;
import com.zaxxer.hikari.HikariDataSource;
import dev.idstarter.IdGenerator;
import dev.idstarter.IdSeries;
import dev.idstarter.faults.FaultSite.Store;
import dev.idstarter.harness.Backend;
import dev.idstarter.harness.MovableClock;
import dev.idstarter.harness.Node;
import dev.idstarter.harness.SqlBackend;
import dev.idstarter.internal.actuate.ResumeEndpoint;
import dev.idstarter.internal.engine.tag.TagStatus.State;
import dev.idstarter.internal.registry.Checks;
import dev.idstarter.migration.Recipe;
import dev.idstarter.testservers.Loopback;
import dev.idstarter.testservers.Programs;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.IntConsumer;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import javax.sql.DataSource;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

/** The endpoint idsresume. The compatibility module calls it over HTTP and JMX. */
class ResumeTest {

    private static final Map<String, String> APPLY = Map.of("apply", "true");

    @RegisterExtension
    final Logs logs = new Logs();

    @AutoClose
    private final SqlBackend store = SqlBackend.h2();

    private final MovableClock clock = MovableClock.at("2026-12-27T00:00:00Z");

    private Node.Builder on(Backend backend) {
        return backend.node().clock(clock).with("verify-interval=50ms", "max-clock-skew=36500d");
    }

    private Node.Builder order() {
        return on(store).tag("order", "prefix=SO", "date-pattern=yyyyMMdd", "digits=6");
    }

    /** The incident of docs/guides/runbook.md. */
    private Node stopped() {
        Node node = order().start();
        node.tag("order").nextLong();
        store.setCounter("order@20261227", 1099);
        eventually(() -> assertThat(node.status("order").capacityUsed()).isGreaterThan(0.001));
        store.setCounter("order@20261227", 99);
        eventually(() -> assertThat(store.state("order", "stop_mark")).isEqualTo("1099"));
        return node;
    }

    @Test
    void theWorkedIncidentGoesAsTheManualTellsIt() {
        Recipe recipe = Recipe.in("guides/runbook.md", "Resuming a stopped tag");
        Node node = stopped();
        assertThatThrownBy(node.tag("order")::nextString).hasMessageStartingWith(recipe.block("text", 0));
        // If it ran on, this node could reserve the first range after the resume.
        try (Node later = order().start()) {
            assertThatThrownBy(later.tag("order")::nextString)
                    .as("on a node that saw only the mark")
                    .hasMessageStartingWith(recipe.block("text", 0));
        }
        Map<String, String> request =
                new HashMap<>(JsonPath.read(recipe.block("sh", 0).replaceAll("(?s).*-d '|'$", ""), "$"));

        assertThat(node.resume(request).toString())
                .isEqualTo(JsonPath.read(recipe.block("json", 0), "$.tags").toString());
        assertThat(store.counter("order@20261227")).isEqualTo(99);

        request.putAll(APPLY);
        node.resume(request);

        assertThat(node.tag("order").nextString()).isEqualTo("SO20261227006250");
        assertThat(logs.warnings()).singleElement().asString().contains("idsresume", "SO20261227006250");
    }

    @ParameterizedTest
    @ValueSource(strings = {"{number:9}", "{shop}-{number:9}"})
    void theNodeThatResumesATagIssuesAtOnceThoughAnEarlierCheckEndsMeanwhile(String template) {
        AtomicReference<Node> resuming = new AtomicReference<>();
        AtomicBoolean cleared = new AtomicBoolean();
        try (HikariDataSource pool = store.pool()) {
            Node node = on(store)
                    .with("verify-interval=0")
                    .tag(
                            "t",
                            "strategy=series",
                            "format=" + template,
                            template.contains("shop") ? "scope=shop" : "start=1")
                    .bean(
                            "dataSource",
                            DataSource.class,
                            () -> Intercepted.statements(pool, statement -> {
                                if (resuming.get() != null && statement.startsWith("UPDATE id_tag_state")) {
                                    cleared.set(true);
                                } else if (cleared.get()
                                        && statement.startsWith("SELECT")
                                        && statement.contains("id_tag_state")
                                        && cleared.getAndSet(false)) {
                                    Checks.overtake(resuming.get().registry());
                                }
                            }))
                    .start();
            IdSeries series = (IdSeries) node.tag("t");
            IdGenerator ids = template.contains("shop") ? series.in("a") : series;
            ids.nextString();
            store.sql().update("UPDATE id_series SET last_number = 0 WHERE scope_key <> '~'");
            assertThatThrownBy(ids::nextString).hasMessageContaining("is stopped");
            assertThat(node.status("t").state()).isEqualTo(State.STOPPED);
            resuming.set(node);

            node.resume(Map.of("margin", "10", "apply", "true"));

            assertThat(ids.nextString()).endsWith("000000012");
        }
    }

    @Test
    void theManualsSqlGivesTheSameNextId() {
        Node node = stopped();

        Recipe.in("guides/runbook.md", "Resuming a stopped tag").run(0, store.sql());

        awaitState(node, List.of("order"), State.ISSUING);
        assertThat(node.tag("order").nextString()).isEqualTo("SO20261227006250");
    }

    @Test
    void aBadRequestIsRefusedWithItsCauseAndWritesNothing() {
        Node node = stopped();

        Map.of(
                        Map.of("tag", "ordre"), "no tag 'ordre'",
                        Map.of("highestId", "SO20261227001250"), "Name it with tag",
                        Map.of("tag", "order", "highestId", "PO20261227001250"), "prefix 'SO'",
                        Map.of("tag", "order", "highestId", "SO2026122700125"), "digits",
                        Map.of("margin", "998900"), "leaves tag 'order' no number",
                        Map.of("margin", "-1"), "0 or more",
                        Map.of("margin", "1,000"), "plain digits",
                        Map.of("apply", "yes"), "true or false")
                .forEach((fields, cause) -> {
                    Map<String, String> request = new HashMap<>(APPLY);
                    request.putAll(fields);
                    assertThatIllegalArgumentException()
                            .isThrownBy(() -> node.resume(request))
                            .withMessageContaining(cause);
                });

        assertThat(store.counter("order@20261227")).isEqualTo(99);
        assertThat(store.state("order", "stop_mark")).isEqualTo("1099");
    }

    @Test
    void countersThatNoNodeHasSeenAreCreatedAgainOnlyOnEvidence() {
        store.sql().execute("CREATE TABLE orders AS SELECT 40 AS id");
        Node.Builder builder = on(store)
                .tag("queried", "digits=4", "floor-query=select max(id) from orders")
                .tag("rows", "strategy=sharded-step", "prefix=R", "digits=4");
        builder.start().close();
        store.deleteCounter("queried");
        store.sql().update("DELETE FROM id_sequence");
        Node node = builder.start();

        Map<String, Map<String, Object>> first = node.resume(APPLY);
        assertThat(first.get("queried")).containsEntry("floorQuery", 40L).containsEntry("nextId", "0090");
        assertThat(first.get("rows").get("refused")).asString().contains("wrong place", "highestId");
        assertThat(store.rows("id_sequence")).isEmpty();

        node.resume(Map.of("tag", "rows", "highestId", "R202612270012", "margin", "0", "apply", "true"));
        assertThat(node.tag("queried").nextString()).isEqualTo("0090");
        assertThat(node.tag("rows").nextStrings(5)).startsWith("R202612270013").endsWith("R202612270017");
    }

    @Tag("slow")
    @ParameterizedTest
    @EnumSource(names = {"MYSQL", "REDIS"})
    void oneCallResumesThirtyTagsAfterARestoredBackup(Store kind) {
        try (FaultSite site = new FaultSite(kind)) {
            Node.Builder builder = on(site.backend).with("verify-interval=200ms");
            List<String> tags = IntStream.range(0, 30).mapToObj(i -> "t" + i).toList();
            for (int i = 0; i < 30; i++) {
                builder.tag(
                        "t" + i,
                        "strategy=" + (kind.isSql() && i % 2 == 0 ? "sharded-step" : "segment"),
                        "date-pattern=" + (i % 3 == 0 ? "none" : "yyyyMMdd"),
                        "digits=6");
            }
            List<Node> nodes = List.of(builder.start(), builder.start());
            Map<String, List<Long>> issued = new HashMap<>();
            IntConsumer issue = count -> tags.forEach(tag ->
                    nodes.forEach(node -> LongStream.of(node.tag(tag).nextLongs(count))
                            .forEach(issued.computeIfAbsent(tag, same -> new ArrayList<>())::add)));
            issue.accept(5);
            Runnable restore = site.backUp();
            clock.set("2026-12-28T00:00:00Z");
            issue.accept(120);

            restore.run();
            nodes.forEach(node -> awaitState(node, tags, State.STOPPED));
            site.backend.awaitMarks();
            Map<String, Map<String, Object>> dryRun = nodes.get(0).resume(Map.of());
            assertThat(nodes.get(0).resume(APPLY)).containsOnlyKeys(tags);

            assertThat(dryRun)
                    .containsOnlyKeys(tags)
                    .allSatisfy((tag, plan) -> assertThat(plan).containsKey("nextId"));
            nodes.forEach(node -> awaitState(node, tags, State.ISSUING));
            for (String tag : tags) {
                long highest = Collections.max(issued.get(tag));
                assertThat(nodes.get(0).tag(tag).nextLong() - highest).as(tag).isBetween(1L, 9_999L);
            }
            issue.accept(120);
            issued.values().forEach(ids -> assertThat(ids).doesNotHaveDuplicates());
        }
    }

    @Test
    void aTagThatNoNodeHasStoppedIsStillRaisedAboveAnIdThatTheOperatorHasFound() {
        Node node = order().start();
        Node other = order().start();
        Map<String, String> request = Map.of("tag", "order", "highestId", "SO20261227001250", "apply", "true");

        assertThat(node.resume(request).get("order")).containsEntry("nextId", "SO20261227006250");

        node.resume(request);

        assertThat(node.tag("order").nextString())
                .as("a second call adds no margin")
                .isBetween("SO20261227006250", "SO20261227007000");
        eventually(() -> assertThat(other.tag("order").nextString()).isGreaterThan("SO20261227006249"));
    }

    @ParameterizedTest
    @ValueSource(strings = {"step=5000", "strategy=snowflake", "strategy=series"})
    void afterARestoreWithNoNodeRunningEveryNodeGoesOnAboveTheHighestId(String strategy) {
        Node.Builder builder = on(store).with("verify-interval=400ms").tag("t", strategy);
        List<Node> nodes = List.of(builder.start(), builder.start());
        // Start-up has reserved past it, as it has after a restore.
        long highest = nodes.get(0).tag("t").nextLong() + (strategy.endsWith("snowflake") ? 60_000L << 22 : 7000);

        nodes.get(0).resume(Map.of("tag", "t", "highestId", String.valueOf(highest), "margin", "0", "apply", "true"));

        assertThat(nodes)
                .allSatisfy(node -> assertThat(node.tag("t").nextLong()).isGreaterThan(highest));
    }

    @Test
    void aHighestIdOfAnEarlierPeriodRaisesThatPeriodOfASeries() {
        Node node = on(store)
                .tag("t", "strategy=series", "format=A{yyyy}-{number:4}")
                .start();

        node.resume(Map.of("tag", "t", "highestId", "A2025-0041", "margin", "0", "apply", "true"));

        assertThat(((IdSeries) node.tag("t")).on(LocalDate.of(2025, 12, 31)).nextString())
                .isEqualTo("A2025-0042");
        assertThat(node.tag("t").nextString()).isEqualTo("A2026-0001");
    }

    @Test
    void aReplySaysAppliedOnlyIfSomethingWasWritten() {
        Node node = order().start();

        assertThat(new ResumeEndpoint(node::registry).resume(null, null, null, "true"))
                .containsEntry("applied", false);
    }

    /** The pauses stand for the application's own tables, which a real restore fills and keys in between. */
    @Test
    void aDumpOfPostgreSqlIsRestoredUnderBusyNodesAndTheirTagsResume(@TempDir Path folder) throws IOException {
        try (FaultSite site = new FaultSite(Store.POSTGRESQL)) {
            Node.Builder builder = site.node().with("verify-interval=20ms");
            List<Node> nodes = List.of(builder.start(), builder.start());
            String database =
                    "postgresql://postgres@" + Loopback.HOST + ":" + site.server.port() + "/" + site.database.name();
            String pause = "SELECT pg_catalog.pg_sleep(0.5);\n";
            String dump = Programs.run(List.of(Programs.require("pg_dump").toString(), "--clean", database))
                    .replaceFirst("COPY ", pause + "COPY ")
                    .replaceFirst("ALTER TABLE ONLY \\S+\\s+ADD CONSTRAINT", pause + "$0");
            Map<String, Long> highest = new HashMap<>();
            nodes.forEach(node ->
                    site.tags().forEach(tag -> highest.merge(tag, node.tag(tag).nextLongs(50)[49], Math::max)));

            Programs.run(List.of(
                    Programs.require("psql").toString(),
                    "--set=ON_ERROR_STOP=1",
                    "--file=" + Files.writeString(folder.resolve("dump.sql"), dump),
                    database));

            nodes.forEach(node -> awaitState(node, site.tags(), State.STOPPED));
            site.backend.awaitMarks();
            assertThat(nodes.get(0).resume(APPLY)).containsOnlyKeys(site.tags());
            for (Node node : nodes) {
                awaitState(node, site.tags(), State.ISSUING);
                highest.forEach(
                        (tag, before) -> assertThat(node.tag(tag).nextLong()).isGreaterThan(before));
            }
        }
    }
}
