package dev.idstarter.migration;

import static org.assertj.core.api.Assertions.assertThat;

import dev.idstarter.harness.MovableClock;
import dev.idstarter.harness.Node;
import dev.idstarter.harness.SqlBackend;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Rows that older code keeps by other conventions than ours are never passed over or set back. */
class OlderRowsTest {

    private static final String SHARDED = "strategy=sharded-step";

    @AutoClose
    private final SqlBackend store = SqlBackend.h2();

    @BeforeEach
    void createTables() {
        store.createExistingTables();
    }

    private Node.Builder node() {
        return store.node().clock(MovableClock.at("2018-07-30T12:00:00Z"));
    }

    private void insertLoneRow(String name) {
        store.sql().update("INSERT INTO id_sequence VALUES (?, 54, 1, DATE '2018-07-30', 1, 8, 'NO')", name);
    }

    @Test
    void rowsThatCountWithoutADateAreNotReset() {
        store.insertShards("T", "2018-07-30", "NO");
        store.sql().update("UPDATE id_sequence SET cur_date = NULL, current_value = current_value + 500000");

        assertThat(node().tag("T", SHARDED).refusal()).contains("'T_0'", "500001", "date-pattern", "none");
        assertThat(node().tag("T", SHARDED, "date-pattern=none")
                        .start()
                        .tag("T")
                        .nextString())
                .isEqualTo("NO00500006");
    }

    @ParameterizedTest
    @ValueSource(strings = {"T", "t", "T_00"})
    void aRowThatIsNotNamedAsAShardIsRefusedUntilItIs(String name) {
        insertLoneRow(name);

        assertThat(node().tag("T").refusal()).contains("'" + name + "'", "'T_0'");
        assertThat(node().tag("T", SHARDED).refusal()).contains("'" + name + "'", "'T_0'");

        store.sql().update("UPDATE id_sequence SET name = 'T_0'");
        assertThat(node().tag("T", SHARDED).start().tag("T").nextString()).isEqualTo("NO2018073000000055");
    }

    @Test
    void aRowFromBeforeTheShardsAndAnotherTagsShardAreNoObstacle() {
        insertLoneRow("T");
        store.insertShards("T", "2018-07-30", "NO");

        Node node = node().tag("T", SHARDED).tag("T_1", SHARDED, "prefix=X").start();

        assertThat(node.tag("T").nextString()).isEqualTo("NO2018073000000006");
        assertThat(node.tag("T_1").nextString()).isEqualTo("X2018073000000001");
    }
}
