package dev.idstarter.stores;

import static dev.idstarter.harness.Threads.eventually;
import static dev.idstarter.harness.Threads.flat;
import static dev.idstarter.harness.Threads.times;
import static dev.idstarter.harness.Threads.together;
import static dev.idstarter.stores.SegmentContract.range;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;

import dev.idstarter.CounterRewoundException;
import dev.idstarter.IdGenerationException;
import dev.idstarter.IdGenerator;
import dev.idstarter.SequenceExhaustedException;
import dev.idstarter.harness.MovableClock;
import dev.idstarter.harness.Node;
import dev.idstarter.harness.SqlBackend;
import dev.idstarter.internal.engine.tag.TagStatus.State;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Supplier;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.springframework.jdbc.core.JdbcTemplate;

/** What every SQL database does for sharded-step. */
abstract class ShardedContract {

    private final Supplier<SqlBackend> store;
    private final MovableClock clock;

    ShardedContract(Supplier<SqlBackend> store, MovableClock clock) {
        this.store = store;
        this.clock = clock;
    }

    private Node.Builder node(String... settings) {
        return store.get().node().clock(clock).tag("t", "strategy=sharded-step").tag("t", settings);
    }

    private JdbcTemplate sql() {
        return store.get().sql();
    }

    @Test
    void oneProcessIssuesDenseNumbersAcrossBatchesAndRestarts() {
        Node.Builder builder = node("date-pattern=none", "start=100");
        Node first = builder.start();

        assertThat(times(7, first.tag("t")::nextLong)).isEqualTo(range(100, 106));
        assertThat(first.tag("t").nextLongs(6)).containsExactly(107, 108, 109, 110, 111, 112);
        assertThat(first.tag("t").nextString()).isEqualTo("00000113");
        first.close();
        assertThat(times(7, builder.start().tag("t")::nextLong)).isEqualTo(range(114, 120));
    }

    @Test
    void aBatchOfTheLargestSizeIsOneAttempt() {
        Node node = node("prefix=NO").start();

        List<String> ids = node.tag("t").nextStrings(100_000);

        assertThat(ids).isSorted().startsWith("NO2018073000000001").endsWith("NO2018073000100000");
        assertThat(node.status("t").succeeded().count()).isEqualTo(1);
    }

    @Test
    void nodesThatStartAndCrossMidnightTogetherShareOneSetOfRows() {
        Node.Builder builder = node("prefix=NO");
        List<Node> nodes = together(4, i -> builder.start());

        List<String> ids = new ArrayList<>(flat(together(
                16, i -> times(10, nodes.get(i % 4).tag("t")::nextString))));
        clock.set("2018-07-31T00:00:00Z");
        ids.addAll(flat(together(16, i -> times(10, nodes.get(i % 4).tag("t")::nextString))));

        assertThat(ids).doesNotHaveDuplicates().contains("NO2018073000000001", "NO2018073100000001");
        assertThat(store.get().rows("id_sequence")).hasSize(5);
    }

    @Test
    void oneShardRisesAcrossNodes() {
        Node.Builder builder = node("shards=1", "date-pattern=none");
        IdGenerator a = builder.start().tag("t");
        IdGenerator b = builder.start().tag("t");

        assertThat(flat(times(10, () -> List.of(a.nextLong(), b.nextLong())))).isEqualTo(range(1, 20));
    }

    @Test
    void anotherNumberOfShardsIsRefused() {
        node().start();

        assertThat(node("shards=8").refusal()).contains("shards 5", "this node has 8", "id-starter.tags.t.shards");
        assertThat(store.get().rows("id_sequence")).hasSize(5);
    }

    @Test
    void fullShardsAreSkippedUntilAllAreFull() {
        IdGenerator ids = node("digits=2", "shards=4").start().tag("t");

        assertThat(times(90, ids::nextLong)).isEqualTo(range(2018073001, 2018073090));
        assertThatThrownBy(() -> ids.nextLongs(20))
                .isInstanceOf(SequenceExhaustedException.class)
                .hasMessageContaining("9 numbers left");
        assertThat(flat(together(3, i -> times(3, ids::nextLong))))
                .containsExactlyInAnyOrderElementsOf(range(2018073091, 2018073099));
        assertThat(times(21, () -> catchThrowable(ids::nextLong)))
                .allMatch(SequenceExhaustedException.class::isInstance);

        clock.set("2018-07-31T00:00:00Z");
        assertThat(ids.nextLong()).isEqualTo(2018073101);
    }

    @Test
    void widerDigitsReachTheRowsAndReviveAFullDay() {
        IdGenerator narrow = node("digits=1").start().tag("t");
        List<String> old = narrow.nextStrings(9);

        IdGenerator wide = node("digits=3").start().tag("t");

        assertThat(wide.nextString()).isEqualTo("20180730010");
        assertThat(wide.parse(old.get(8)).number()).isEqualTo(9);
        assertThat(sql().queryForList("SELECT seq_len FROM id_sequence", Integer.class))
                .containsOnly(3);
        assertThatThrownBy(narrow::nextString).isInstanceOf(SequenceExhaustedException.class);
        assertThat(node().start().tag("t").nextString()).isEqualTo("20180730011");
    }

    @Test
    void theDayTurnsInTheTagsZoneAndAMonthlyTagKeepsCounting() {
        clock.set("2018-07-30T15:59:59Z");
        Node node = node().with("zone=Asia/Shanghai")
                .tag("monthly", "strategy=sharded-step", "reset=monthly", "digits=2")
                .start();

        assertThat(node.tag("t").nextString()).isEqualTo("2018073000000001");
        assertThat(node.tag("monthly").nextString()).isEqualTo("2018073001");
        clock.set("2018-07-30T16:00:00Z");
        assertThat(node.tag("t").nextString()).isEqualTo("2018073100000001");
        assertThat(node.tag("monthly").nextString()).isEqualTo("2018073102");
        clock.set("2018-07-31T16:00:00Z");
        assertThat(node.tag("monthly").nextString()).isEqualTo("2018080101");
    }

    @Test
    void aLaggingClockUsesTheRowsDate() {
        MovableClock ahead = MovableClock.at("2018-07-31T00:00:02Z");
        clock.set("2018-07-30T23:59:58Z");
        IdGenerator a = node().clock(ahead).start().tag("t");
        IdGenerator b = node().start().tag("t");

        List<String> ids = new ArrayList<>(flat(times(15, () -> List.of(b.nextString(), a.nextString()))));
        ahead.set("2018-07-30T23:59:59Z");
        List<String> steppedBack = flat(times(15, () -> List.of(a.nextString(), b.nextString())));
        ids.addAll(steppedBack);

        assertThat(ids).doesNotHaveDuplicates().startsWith("2018073000000001");
        assertThat(steppedBack).allMatch(id -> id.startsWith("20180731"));
    }

    @Test
    void aClockThatIsAYearAheadDatesNoRow() {
        Instant now = Instant.now();
        clock.set(now.plus(Duration.ofDays(365)));

        node().start().tag("t").nextString();

        assertThat(sql().queryForObject("SELECT MAX(cur_date) FROM id_sequence", LocalDate.class))
                .isBeforeOrEqualTo(LocalDate.ofInstant(now, ZoneOffset.UTC).plusDays(1));
    }

    @Test
    void aDeletedRowIsNotCreatedAgain() {
        Node.Builder builder = node().with("verify-interval=0");
        IdGenerator ids = builder.start().tag("t");
        sql().update("DELETE FROM id_sequence WHERE name = 't_2'");

        assertThatThrownBy(() -> times(5, ids::nextLong))
                .isInstanceOf(CounterRewoundException.class)
                .hasMessageContaining("Tag 't'");
        assertThatThrownBy(builder.start().tag("t")::nextLong).isInstanceOf(CounterRewoundException.class);
        assertThat(store.get().rows("id_sequence")).hasSize(4);
    }

    @Test
    void rowsRaisedToOneValueAreRefusedBeforeTheyMeet() {
        IdGenerator ids = node().with("verify-interval=0").start().tag("t");
        ids.nextLongs(5);
        sql().update("UPDATE id_sequence SET current_value = 1000");

        assertThatThrownBy(ids::nextLong)
                .isInstanceOf(IdGenerationException.class)
                .hasMessageContaining("could meet");

        sql().update("UPDATE id_sequence SET current_value = 1000 + default_value");
        eventually(() -> assertThat(catchThrowable(ids::nextLong)).isNull());
    }

    @ParameterizedTest
    @ValueSource(strings = {"current_value = default_value", "cur_date = DATE '2018-07-29'", "cur_date = NULL"})
    void aRewindStopsEveryNodeUntilTheDocumentedStepsResumeThem(String rewind) {
        Node.Builder builder = node().with("verify-interval=100ms");
        List<Node> nodes = new ArrayList<>(List.of(builder.start(), builder.start()));
        nodes.forEach(node -> node.tag("t").nextLongs(20));

        sql().update("UPDATE id_sequence SET " + rewind);

        eventually(() -> assertThat(nodes).allMatch(node -> node.status("t").state() == State.STOPPED));
        eventually(() -> assertThat(store.get().state("t", "stop_mark")).isEqualTo("40"));
        nodes.add(builder.start());
        for (Node node : nodes) {
            assertThatThrownBy(node.tag("t")::nextLong).isInstanceOf(CounterRewoundException.class);
        }
        store.get().resume(catchThrowable(nodes.get(2).tag("t")::nextLong).getMessage(), 103);
        eventually(() -> assertThat(nodes).allMatch(node -> node.status("t").state() == State.ISSUING));
        assertThat(flat(together(3, i -> times(10, nodes.get(i).tag("t")::nextLong))))
                .doesNotHaveDuplicates()
                .allMatch(id -> id > 2018073000000103L);
    }
}
