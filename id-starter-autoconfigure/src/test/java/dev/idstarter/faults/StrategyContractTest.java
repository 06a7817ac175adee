package dev.idstarter.faults;

import static dev.idstarter.harness.Threads.eventually;
import static dev.idstarter.harness.Threads.times;
import static dev.idstarter.harness.Threads.together;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;
import static org.junit.jupiter.params.provider.Arguments.arguments;

import dev.idstarter.CounterRewoundException;
import dev.idstarter.IdGenerator;
import dev.idstarter.IdSeries;
import dev.idstarter.SequenceExhaustedException;
import dev.idstarter.SeriesFormat;
import dev.idstarter.StoreUnavailableException;
import dev.idstarter.entity.GeneratedSequence;
import dev.idstarter.faults.FaultSite.Store;
import dev.idstarter.harness.Backend;
import dev.idstarter.harness.Columns;
import dev.idstarter.harness.Entities;
import dev.idstarter.harness.Node;
import dev.idstarter.harness.RedisBackend;
import dev.idstarter.harness.SqlBackend;
import dev.idstarter.harness.Threads;
import dev.idstarter.internal.columns.MappedColumn.ScopeField;
import dev.idstarter.internal.engine.tag.TagStatus.State;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Supplier;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import javax.sql.DataSource;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.MethodSource;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.jdbc.support.JdbcTransactionManager;
import org.springframework.transaction.support.TransactionTemplate;

/** What every strategy promises, on each store that serves it. The slow tests run it on MariaDB. */
class StrategyContractTest {

    private static final String H2 = "H2";

    enum Counting {
        SEGMENT("leafsegment", "max_id", "segment-table", "step=10", "headroom=0"),
        SHARDED(
                "id_sequence",
                "current_value",
                "sequence-table",
                "strategy=sharded-step",
                "shards=2",
                "date-pattern=none"),
        SERIES("id_series", "last_number", "series-table", "strategy=series"),
        SCOPED("id_series", "last_number", "series-table", "strategy=series", "scope=shop"),
        CHOSEN("id_series", "last_number", "series-table", "strategy=series", "scope=shop", "scope-formats=true"),
        GAPLESS("id_series", "last_number", "series-table", "strategy=series", "gapless=true"),
        SNOWFLAKE("id_worker", "reserved_until", "worker-table", "strategy=snowflake");

        final String table;
        final String column;
        final String tableProperty;
        final String settings;

        Counting(String table, String column, String tableProperty, String... settings) {
            this.table = table;
            this.column = column;
            this.tableProperty = tableProperty;
            this.settings = String.join(" ", settings);
        }
    }

    @AutoClose
    AutoCloseable opened;

    private FaultSite site;
    private Backend store;
    private Counting counting;

    static Stream<Arguments> everywhere() {
        return Stream.concat(
                onSql(), Stream.of(arguments(Counting.SEGMENT, "REDIS"), arguments(Counting.SNOWFLAKE, "REDIS")));
    }

    static Stream<Arguments> onSql() {
        return Stream.of(System.getProperty("contract.databases", "H2,MYSQL,POSTGRESQL")
                        .split(",", -1))
                .flatMap(name -> Stream.of(Counting.values()).map(each -> arguments(each, name)));
    }

    /** A gapless number is taken on the caller's own connection, which has the application's timeouts. */
    static Stream<Arguments> onTheStartersConnectionsToAServer() {
        return everywhere().filter(each -> each.get()[0] != Counting.GAPLESS && !each.get()[1].equals(H2));
    }

    private void open(Counting counting, String name) {
        this.counting = counting;
        site = name.equals(H2) ? null : new FaultSite(Store.valueOf(name));
        store = site == null ? SqlBackend.h2() : site.backend;
        opened = site == null ? store : site;
    }

    private JdbcTemplate sql() {
        return ((SqlBackend) store).sql();
    }

    private Node.Builder node(String tag, String... more) {
        Node.Builder node = store.node().with("verify-interval=50ms").tag(tag, counting.settings.split(" "));
        return (counting == Counting.SNOWFLAKE ? node : node.tag(tag, "prefix=P")).tag(tag, more);
    }

    private IdGenerator ids(Node node, String tag) {
        return counting == Counting.SCOPED || counting == Counting.CHOSEN
                ? ((IdSeries) node.tag(tag)).in("a")
                : node.tag(tag);
    }

    private <T> T call(Node node, Supplier<T> call) {
        return counting == Counting.GAPLESS
                ? new TransactionTemplate(
                                new JdbcTransactionManager(node.context().getBean(DataSource.class)))
                        .execute(status -> call.get())
                : call.get();
    }

    private long take(Node node, String tag) {
        if (counting == Counting.CHOSEN) {
            ((IdSeries) ids(node, tag)).useFormat(SeriesFormat.of("C{number}"));
        }
        return call(node, () -> number(ids(node, tag)));
    }

    /** A tag whose scopes choose their formats has no longs. */
    private long number(IdGenerator ids) {
        return counting == Counting.CHOSEN ? Long.parseLong(ids.nextString().substring(1)) : ids.nextLong();
    }

    private void run(String message, String statements) {
        List<String> found = Pattern.compile("(" + statements + ") [^;]+")
                .matcher(message)
                .results()
                .map(MatchResult::group)
                .toList();
        assertThat(found).as(message).isNotEmpty().allSatisfy(sql()::execute);
    }

    @ParameterizedTest
    @MethodSource("everywhere")
    void aCounterThatWasLostWithNoWitnessStopsTheTagUntilTheMessageIsFollowed(Counting counting, String name) {
        open(counting, name);
        long last;
        try (Node first = node("t").start()) {
            last = Collections.max(times(3, () -> take(first, "t")));
        }
        if (store instanceof RedisBackend keys) {
            keys.redis().delete(List.of(keys.key("t"), keys.key("t") + ":workers"));
        } else {
            sql().update("DELETE FROM " + counting.table);
        }

        Node node = node("t").start();

        Throwable stop = catchThrowable(() -> take(node, "t"));
        assertThat(stop).isInstanceOf(CounterRewoundException.class);
        if (stop.getMessage().contains("idsresume")) {
            node.resume(Map.of("tag", "t", "highestId", String.valueOf(last), "apply", "true"));
        } else {
            assertThat(stop).hasMessageContaining("continueAfter");
            call(node, () -> {
                ((IdSeries) ids(node, "t")).continueAfter(last);
                return true;
            });
            run(stop.getMessage(), "INSERT|UPDATE");
        }
        Calls.awaitState(node, List.of("t"), State.ISSUING);
        assertThat(take(node, "t")).isGreaterThan(last);
    }

    @ParameterizedTest
    @EnumSource
    void aCounterBeginsAboveTheApplicationsRows(Counting counting) {
        open(counting, H2);
        long row = counting == Counting.SNOWFLAKE
                ? (Duration.between(Instant.parse("2010-11-04T01:42:54.657Z"), Instant.now())
                                        .toMillis()
                                + 120_000)
                        << 22
                : 41;
        boolean text = counting == Counting.CHOSEN;
        sql().execute("CREATE TABLE document (shop varchar(9), no " + (text ? "varchar(9)" : "bigint") + " UNIQUE)");
        sql().update("INSERT INTO document VALUES ('a', ?)", text ? "C" + row : row);
        List<ScopeField> scope =
                counting.settings.contains("scope=") ? List.of(new ScopeField("shop", String.class)) : List.of();

        Node node = node("t")
                .customize(Columns.mapped("t", "document.no", !text, scope))
                .start();

        assertThat(take(node, "t")).isGreaterThan(row);
    }

    @ParameterizedTest
    @MethodSource("everywhere")
    void aRestoreIsSkippedOnceHoweverManyNodesRaceOrRestart(Counting counting, String name) {
        open(counting, name);
        long backedUp;
        try (Node before = node("t").start()) {
            backedUp = take(before, "t");
        }
        Node.Builder restored = node("t").with("restored=2026-12-27");

        List<Node> nodes = together(3, i -> restored.start());
        List<Long> issued =
                new ArrayList<>(nodes.stream().map(node -> take(node, "t")).toList());
        nodes.forEach(Node::close);
        issued.add(take(restored.start(), "t"));

        long skip = switch (counting) {
            case GAPLESS -> 0;
            case SNOWFLAKE -> Duration.ofMinutes(5).toMillis() << 22;
            case SHARDED -> 9_999_990;
            default -> 10_000_000;
        };
        assertThat(issued)
                .doesNotHaveDuplicates()
                .allSatisfy(id -> assertThat(id - backedUp).isBetween(skip, skip + Math.max(4, skip / 2)));
    }

    @ParameterizedTest
    @MethodSource("onSql")
    void aNodeOnAnotherTableIssuesNothingAndStopsNoOther(Counting counting, String name) {
        open(counting, name);
        Node right = node("t").start();
        long first = take(right, "t");
        sql().execute("CREATE TABLE other AS SELECT * FROM " + counting.table + " WHERE 1 = 0");

        assertThatThrownBy(() -> take(
                        node("t")
                                .with("jdbc." + counting.tableProperty + "=other")
                                .start(),
                        "t"))
                .hasMessageFindingMatch(
                        "Correct id-starter.jdbc." + counting.tableProperty + "|pointed at the wrong place");

        assertThat(store.state("t", "stop_mark")).isNull();
        assertThat(take(right, "t")).isGreaterThan(first);
    }

    static class Row {
        @GeneratedSequence("t")
        Long id;
    }

    static class ScopedRow {
        @GeneratedSequence(value = "t", scope = "shop")
        String id;

        String shop = "a";
    }

    @ParameterizedTest
    @MethodSource("onSql")
    void bulkInsertsOfTwoNodesRepeatNothingAndLeaveASeriesDense(Counting counting, String name) {
        open(counting, name);
        List<Node> nodes = List.of(node("t").start(), node("t").start());
        Supplier<Object> row = counting == Counting.SCOPED || counting == Counting.CHOSEN ? ScopedRow::new : Row::new;
        long first = take(nodes.get(0), "t");

        List<Long> issued = Threads.flat(together(2, index -> {
            Entities entities = new Entities(nodes.get(index));
            return new TransactionTemplate(new JdbcTransactionManager(
                            nodes.get(index).context().getBean(DataSource.class)))
                    .execute(status -> {
                        List<Object> rows = new ArrayList<>(times(20, () -> entities.persist(row.get())));
                        rows.addAll(entities.persistAtOnce(times(20, row)));
                        entities.flush(rows);
                        return rows.stream()
                                .map(each -> each instanceof Row plain
                                        ? plain.id
                                        : Long.valueOf(((ScopedRow) each).id.substring(1)))
                                .toList();
                    });
        }));

        long next = take(nodes.get(0), "t");
        assertThat(issued).hasSize(80).doesNotHaveDuplicates().doesNotContain(first, next);
        if (counting.table.equals("id_series")) {
            assertThat(issued).allMatch(number -> number > first && number < next);
            assertThat(next).isEqualTo(82);
        }
    }

    @ParameterizedTest
    @MethodSource("everywhere")
    void aMoveThereAndBackRepeatsNothingOrIsRefused(Counting counting, String name) {
        open(counting, name);
        requireNoRepeatOver("a", "b", "a");
    }

    @ParameterizedTest
    @MethodSource("everywhere")
    void aChainOfThreeMovesRepeatsNothingOrIsRefused(Counting counting, String name) {
        open(counting, name);
        requireNoRepeatOver("a", "b", "c", "d");
    }

    /** The nodes of every name go on running, and issue for as long as they can. */
    private void requireNoRepeatOver(String... names) {
        List<Node> nodes = new ArrayList<>(List.of(node(names[0]).start()));
        List<Long> issued = new ArrayList<>(times(3, () -> take(nodes.get(0), names[0])));
        assertThat(node(names[1]).refusal()).as("without moved-from").contains("tag 'a'");
        if (counting == Counting.SNOWFLAKE) {
            assertThat(node(names[1], "moved-from.tag=a").refusal()).contains("can't be moved");
            assertThat(take(node(names[0]).start(), names[0])).isNotIn(issued);
            return;
        }
        for (int i = 1; i < names.length; i++) {
            nodes.add(node(names[i], "moved-from.tag=" + names[i - 1]).start());
            assertThat(take(nodes.get(i), names[i]))
                    .isGreaterThan(Collections.max(issued))
                    .satisfies(issued::add);
            for (int running = 0; running <= i; running++) {
                try {
                    issued.add(take(nodes.get(running), names[running]));
                } catch (StoreUnavailableException e) {
                    assertThat(e).hasMessageContaining("Deploy the new configuration");
                }
            }
        }
        assertThat(issued).doesNotHaveDuplicates();
        if (counting == Counting.GAPLESS) {
            assertThat(issued)
                    .isEqualTo(LongStream.rangeClosed(1, issued.size()).boxed().toList());
        }
    }

    @ParameterizedTest
    @MethodSource("onSql")
    void aColumnThatIsWidenedAsTheMessageSaysServesTheTag(Counting counting, String name) {
        open(counting, name);
        ((SqlBackend) store).runSchemaScript();
        sql().execute("ALTER TABLE " + counting.table
                + (((SqlBackend) store).isMySqlFamily()
                        ? " MODIFY " + counting.column + " smallint NOT NULL"
                        : " ALTER COLUMN " + counting.column + " SET DATA TYPE smallint"));
        if (counting == Counting.SNOWFLAKE) {
            run(node("t").refusal(), "ALTER");
            assertThat(take(node("t").start(), "t")).isPositive();
            return;
        }
        Node node = node("t", "start=32764").start();
        assertThat(times(4, () -> take(node, "t"))).endsWith(32_767L);

        Throwable full = catchThrowable(() -> take(node, "t"));
        assertThat(full).isInstanceOf(SequenceExhaustedException.class);
        run(full.getMessage(), "ALTER");

        assertThat(take(node, "t")).isEqualTo(32_768);
    }

    @ParameterizedTest
    @MethodSource("onTheStartersConnectionsToAServer")
    void inAnOutageEveryMethodEndsInTimeAndFewCallersWait(Counting counting, String name) {
        open(counting, name);
        Duration timeout = Duration.ofMillis(400);
        Node node = (counting == Counting.SNOWFLAKE ? node("t", "headroom=200ms") : node("t"))
                .with("timeout=" + timeout)
                .start();
        IdGenerator ids = ids(node, "t");
        eventually(() -> assertThat(catchThrowable(ids::nextString)).isNull());
        String before = ids.nextString();
        List<Runnable> methods = new ArrayList<>(List.of(ids::nextString, () -> ids.nextStrings(3)));
        methods.addAll(
                counting == Counting.CHOSEN
                        ? List.of(
                                () -> ids.parse(before), () -> ((IdSeries) ids).useFormat(SeriesFormat.of("C{number}")))
                        : List.of(ids::nextLong, () -> ids.nextLongs(3)));
        if (ids instanceof IdSeries series) {
            methods.addAll(
                    List.of(series::peek, series::last, () -> series.counters(null, 1), () -> series.continueAfter(1)));
        }
        site.server.freeze();
        eventually(() -> assertThatThrownBy(ids::nextString).isInstanceOf(StoreUnavailableException.class));

        List<Calls.Failure> calls = together(200, caller -> {
            long began = System.nanoTime();
            Throwable thrown = catchThrowable(methods.get(caller % methods.size())::run);
            assertThat(thrown).isInstanceOf(StoreUnavailableException.class);
            return new Calls.Failure((StoreUnavailableException) thrown, Calls.since(began));
        });

        assertThat(calls).allSatisfy(call -> assertThat(call.took()).isLessThan(timeout.plus(Calls.SLACK)));
        List<Integer> methodsOfTheRefused = IntStream.range(0, calls.size())
                .filter(caller -> calls.get(caller).thrown().getMessage().contains("callers are waiting"))
                .mapToObj(caller -> caller % methods.size())
                .toList();
        // Sixteen or so wait at a time. A busy machine may let a second and third lot in.
        assertThat(methodsOfTheRefused).hasSizeGreaterThan(140);
        assertThat(Set.copyOf(methodsOfTheRefused)).hasSameSizeAs(methods);
        if (counting != Counting.CHOSEN) {
            assertThat(ids.read(before)).isEqualTo(ids.parse(before));
        }
        site.server.thaw();
        eventually(() -> assertThat(catchThrowable(ids::nextString)).isNull());
        assertThat(number(ids)).isGreaterThan(ids.parse(before).number());
    }
}
