package dev.idstarter.migration;

import static dev.idstarter.harness.Threads.flat;
import static dev.idstarter.harness.Threads.times;
import static dev.idstarter.harness.Threads.together;
import static org.assertj.core.api.Assertions.assertThat;

import dev.idstarter.IdGenerator;
import dev.idstarter.harness.Node;
import dev.idstarter.harness.SqlBackend;
import dev.idstarter.migration.Databases.Server;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.jdbc.datasource.DataSourceTransactionManager;
import org.springframework.transaction.support.TransactionTemplate;

class LeafTest {

    private static final String LEAF = "jdbc.segment-layout=leaf";

    @RegisterExtension
    final Databases databases = new Databases();

    private SqlBackend leaf(long maxId, int step) {
        SqlBackend store = databases.on(Server.MYSQL);
        store.sql().execute("""
                CREATE TABLE leaf_alloc (biz_tag varchar(128) NOT NULL DEFAULT '' PRIMARY KEY,
                  max_id bigint NOT NULL DEFAULT 1, step int NOT NULL, description varchar(256),
                  update_time timestamp NOT NULL DEFAULT now() ON UPDATE now())""");
        store.sql().update("INSERT INTO leaf_alloc (biz_tag, max_id, step) VALUES ('order', ?, ?)", maxId, step);
        return store;
    }

    /** A reservation by Leaf's convention: the row's step, up to but without the new max_id. */
    private static List<Long> reserveAsLeaf(JdbcTemplate sql) {
        return new TransactionTemplate(new DataSourceTransactionManager(sql.getDataSource())).execute(status -> {
            sql.update("UPDATE leaf_alloc SET max_id = max_id + step WHERE biz_tag = 'order'");
            return sql.queryForObject(
                    "SELECT max_id - step, max_id FROM leaf_alloc WHERE biz_tag = 'order'",
                    (row, i) -> LongStream.range(row.getLong(1), row.getLong(2))
                            .boxed()
                            .toList());
        });
    }

    private static Node.Builder recipe(SqlBackend store) {
        return store.node().yaml(Recipe.of("Meituan Leaf").block("yaml", 0));
    }

    @ParameterizedTest
    @ValueSource(ints = {1, 1000})
    void theStarterAndLeafShareOneRowWithoutARepeat(int step) {
        SqlBackend store = leaf(1, step);
        List<Long> all = new ArrayList<>(reserveAsLeaf(store.sql()));
        IdGenerator ids = recipe(store).start().tag("order");

        all.add(ids.nextLong());
        assertThat(all).last().isEqualTo(step + 1L);
        all.addAll(flat(together(
                3, i -> i == 0 ? flat(times(40, () -> reserveAsLeaf(store.sql()))) : times(40 * step, ids::nextLong))));

        assertThat(all.stream().distinct().count()).isEqualTo(121L * step + 1);
        assertThat(store.rows("leaf_alloc").get(0)).containsEntry("step", step);
    }

    @ParameterizedTest
    @ValueSource(ints = {1, 1000})
    void rangesMeetExactlyAtEachChangeover(int step) {
        SqlBackend store = leaf(1, step);
        List<Long> all = new ArrayList<>();

        for (int round = 0; round < 3; round++) {
            all.addAll(reserveAsLeaf(store.sql()));
            // A buffer of one step makes the node reserve exactly one, at start-up.
            try (Node node = recipe(store)
                    .tag("order", "max-buffer=" + step, "headroom=0")
                    .start()) {
                all.addAll(reserveAsLeaf(store.sql()));
                all.addAll(times(step, node.tag("order")::nextLong));
            }
        }

        assertThat(all.stream().distinct().count()).isEqualTo(9L * step);
        assertThat(all.stream().sorted().limit(3L * step))
                .isEqualTo(LongStream.rangeClosed(1, 3L * step).boxed().toList());
    }

    @Test
    void aRowAtZeroNeverIssuesZero() {
        assertThat(times(2, recipe(leaf(0, 1)).start().tag("order")::nextLong)).containsExactly(1L, 2L);
    }

    @Test
    void aFloorLeavesLeafAboveItToo() {
        SqlBackend store = leaf(1, 10);

        IdGenerator ids =
                recipe(store).tag("order", "floor-query=select 500").start().tag("order");

        assertThat(reserveAsLeaf(store.sql())).startsWith(511L);
        assertThat(ids.nextLong()).isEqualTo(501);
    }

    @ParameterizedTest
    @EnumSource(names = {"MYSQL", "POSTGRESQL"})
    void aTableThatTheStarterCreatesFollowsLeafsConvention(Server server) {
        SqlBackend store = databases.on(server);

        Node node = store.node()
                .with(LEAF)
                .tag("order", "step=10", "start=100", "description=Orders")
                .start();

        assertThat(store.rows("leaf_alloc").get(0)).containsEntry("description", "Orders");
        assertThat(reserveAsLeaf(store.sql())).startsWith(110L);
        assertThat(node.tag("order").nextLong()).isEqualTo(100);
    }

    @Test
    void aTableWhoseColumnsContradictTheLayoutIsRefused() {
        SqlBackend store = leaf(1, 10);
        store.createExistingTables();

        assertThat(store.node()
                        .with("jdbc.segment-table=leaf_alloc")
                        .tag("order")
                        .refusal())
                .contains("has the column description", "segment-layout to leaf");
        Node.Builder onOurs =
                store.node().with(LEAF, "jdbc.segment-table=leafsegment").tag("order");
        assertThat(onOurs.refusal()).contains("has the column desc,", "segment-layout to default");
        store.sql().execute("ALTER TABLE leafsegment ADD description text");
        assertThat(onOurs.refusal()).contains("has the column desc,");
        store.sql().execute("ALTER TABLE leafsegment DROP description, DROP `desc`");
        assertThat(onOurs.refusal()).contains("lacks the columns description");

        assertThat(store.sql().queryForList("SHOW TABLES", String.class)).doesNotContain("id_tag_state");
        assertThat(store.rows("leaf_alloc").get(0)).containsEntry("max_id", 1L);
        assertThat(store.rows("leafsegment")).isEmpty();
    }
}
