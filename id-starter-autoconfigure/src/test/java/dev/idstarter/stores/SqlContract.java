package dev.idstarter.stores;

import static dev.idstarter.harness.Threads.times;
import static dev.idstarter.harness.Threads.together;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.idstarter.IdGenerator;
import dev.idstarter.harness.Node;
import dev.idstarter.harness.SqlBackend;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Nested;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** What every SQL database does besides segments: sharded-step, and working on the tables that teams have. */
abstract class SqlContract extends SegmentContract<SqlBackend> {

    static final String SHARDED = "strategy=sharded-step";

    @Nested
    class ShardedStep extends ShardedContract {
        ShardedStep() {
            super(() -> store, clock);
        }
    }

    /** A node on the two existing tables, with the state table from the shipped script. */
    private Node.Builder onExistingTables() {
        store.createExistingTables();
        store.runSchemaScript();
        return node().with("jdbc.initialize-schema=never");
    }

    @Test
    void aFullScrambledTagIsNotToldToRaiseAWidthThatCantChange() {
        IdGenerator ids = node().tag("t", "digits=7", "start=9999999", "scramble-key=" + "0123456789".repeat(4))
                .start()
                .tag("t");

        assertThatThrownBy(() -> ids.nextStrings(2))
                .hasMessageEndingWith("Its width can't change, so go on with a new tag that has another prefix.");
    }

    @Test
    void existingShardRowsGoOnAndBeginAgainTheNextDay() {
        Node.Builder builder = onExistingTables().tag("TEST_NO", SHARDED);
        store.insertShards("TEST_NO", "2018-07-24", "NO");
        clock.set("2018-07-24T10:00:00Z");
        IdGenerator ids = builder.start().tag("TEST_NO");

        assertThat(times(3, ids::nextString))
                .containsExactly("NO2018072400000006", "NO2018072400000007", "NO2018072400000008");
        assertThat(currentValue("TEST_NO_2")).isEqualTo(8);
        clock.set("2018-07-25T10:00:00Z");
        assertThat(times(3, ids::nextString))
                .containsExactly("NO2018072500000001", "NO2018072500000002", "NO2018072500000003");
        assertThat(currentValue("TEST_NO_2")).isEqualTo(3);
    }

    private int currentValue(String name) {
        return store.sql().queryForObject("SELECT current_value FROM id_sequence WHERE name = ?", Integer.class, name);
    }

    @Test
    void anExistingSegmentRowIssuesInOrderAndKeepsItsStep() {
        Node.Builder builder = onExistingTables().tag("test").tag("small");
        store.sql()
                .update("INSERT INTO leafsegment (biz_tag, max_id, step) VALUES ('test', 0, 5000), ('small', 40, 10)");
        Node node = builder.start();

        assertThat(store.counter("small")).isEqualTo(50);
        assertThat(times(12_000, node.tag("test")::nextLong)).isEqualTo(range(1, 12_000));
        assertThat(store.sql().queryForMap("SELECT step, update_time FROM leafsegment WHERE biz_tag = 'test'"))
                .containsEntry("step", 5000)
                .doesNotContainEntry("update_time", null);
    }

    @Test
    void nodesThatStartTogetherPutOneRowIntoATableWithoutAKey() {
        Node.Builder builder = onExistingTables().tag("t", DAILY, "description=Orders' numbers");

        List<Node> nodes = together(4, i -> builder.start());
        clock.set("2018-07-31T00:00:00Z");
        together(4, i -> nodes.get(i).tag("t").nextString());

        assertThat(store.rows("leafsegment"))
                .allMatch(row -> row.get("desc").equals("Orders' numbers"))
                .extracting(row -> row.get("biz_tag"))
                .containsExactly("t@20180730", "t@20180731");
    }

    @Test
    void twoRowsOfOneTagAreRefusedWithTheStatementThatAddsTheKey() {
        Node.Builder builder = onExistingTables().tag("t");
        store.sql().update("INSERT INTO leafsegment (biz_tag, max_id) VALUES ('t', 10), ('t', 20)");

        String refusal = builder.refusal();

        assertThat(refusal).contains("2 rows for 't'");
        store.sql().update("DELETE FROM leafsegment WHERE max_id = 10");
        store.sql().execute(refusal.substring(refusal.indexOf("ALTER TABLE")));
        assertThat(builder.start().tag("t").nextLong()).isEqualTo(21);
    }

    @Test
    void shardRowsWithoutAStrategyAreRefusedAndNotEvenATableIsCreated() {
        store.createExistingTables();
        store.insertShards("TEST_NO", "2018-07-24", "NO");

        assertThat(node().tag("TEST_NO").refusal())
                .contains("'TEST_NO_0'", "Set id-starter.tags.TEST_NO.strategy to sharded-step");

        assertThat(store.rows("leafsegment")).isEmpty();
        assertThat(node().with("jdbc.initialize-schema=never").tag("t").refusal())
                .contains("Table id_tag_state");
    }

    @Test
    void aTagInUseCannotChangeItsStrategy() {
        node().tag("a", DAILY, "digits=8").tag("b", SHARDED).start().close();
        List<Map<String, Object>> before = store.rows("id_sequence");

        assertThat(node().tag("a", SHARDED).refusal()).contains("Restore id-starter.tags.a.strategy (segment)");
        assertThat(node().tag("b", DAILY, "digits=8").refusal())
                .contains("Restore id-starter.tags.b.strategy (sharded-step)");

        assertThat(store.rows("id_sequence")).isEqualTo(before);
        assertThat(store.counter("b@20180730")).isNull();
    }

    @Test
    void aMissingTableIsRefusedWithTheScriptAndTheProperty() {
        assertThat(node().with("jdbc.initialize-schema=never").tag("t", SHARDED).refusal())
                .contains("Table id_sequence", "tag 't'", "dev/idstarter/jdbc/schema-", "initialize-schema");
    }

    @Test
    void tablesAreCreatedUnderTheConfiguredNames() {
        Node node = node().with("jdbc.segment-table=seg", "jdbc.sequence-table=seq", "jdbc.state-table=st")
                .tag("a")
                .tag("b", SHARDED)
                .start();

        assertThat(node.tag("a").nextLong()).isEqualTo(1);
        assertThat(node.tag("b").nextLong()).isEqualTo(2018073000000001L);
        assertThat(List.of(
                        store.rows("seg").size(),
                        store.rows("seq").size(),
                        store.rows("st").size()))
                .containsExactly(1, 5, 2);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
                    UPDATE id_sequence SET increment = 6 WHERE name = 'T_3'        | increments 5 and 6
                    UPDATE id_sequence SET increment = 4                           | has 5 rows
                    UPDATE id_sequence SET current_value = 11 WHERE name = 'T_3'   | 'T_0' and 'T_3' could meet
                    UPDATE id_sequence SET default_value = 6 WHERE name = 'T_3'    | 'T_0' and 'T_3' could meet
                    UPDATE id_sequence SET name = 'T_5' WHERE name = 'T_0'         | 'T_0' is missing
                    UPDATE id_sequence SET prefix = 'XX' WHERE name = 'T_3'        | differ in prefix
                    UPDATE id_sequence SET seq_len = 6 WHERE name = 'T_3'          | differ in seq_len
                    UPDATE id_sequence SET name = LOWER(name)                      | spelt differently
                    """)
    void shardRowsThatCouldRepeatAreRefusedAndLeftAlone(String damage, String cause) {
        Node.Builder builder = onExistingTables().tag("T", SHARDED);
        store.insertShards("T", "2018-07-30", "NO");
        store.sql().update(damage);
        List<Map<String, Object>> before = store.rows("id_sequence");

        assertThat(builder.refusal()).contains("'T'", cause);

        assertThat(store.rows("id_sequence")).isEqualTo(before);
        assertThat(store.rows("id_tag_state")).isEmpty();
    }
}
