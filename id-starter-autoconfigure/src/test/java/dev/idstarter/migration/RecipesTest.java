package dev.idstarter.migration;

import static dev.idstarter.harness.Threads.times;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.idstarter.IdGenerator;
import dev.idstarter.harness.MovableClock;
import dev.idstarter.harness.RedisBackend;
import dev.idstarter.harness.SqlBackend;
import dev.idstarter.migration.Databases.Server;
import dev.idstarter.testservers.RedisServer;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.springframework.jdbc.core.JdbcTemplate;

/** The recipes for issuers that share no counter with the starter. */
class RecipesTest {

    @RegisterExtension
    final Databases databases = new Databases();

    private static IdGenerator deploy(SqlBackend store, String yaml) {
        return store.node().yaml(yaml).start().tag("order");
    }

    @ParameterizedTest
    @EnumSource(names = {"MYSQL", "MARIADB", "POSTGRESQL"})
    void afterAutoIncrementTheFirstIdIsAboveEveryRow(Server server) {
        SqlBackend store = databases.on(server);
        store.sql().execute("CREATE TABLE orders (id serial PRIMARY KEY, item text)");
        store.sql().update("INSERT INTO orders (item) VALUES ('tea'), ('rice')");
        store.sql().update("INSERT INTO orders (id, item) VALUES (70000, 'imported')");

        IdGenerator ids = deploy(store, Recipe.of("AUTO_INCREMENT").block("yaml", 0));

        long first = ids.nextLong();
        assertThat(first).isEqualTo(70_001);
        if (store.isMySqlFamily()) {
            // Why the old writers must stop first.
            store.sql().update("INSERT INTO orders (id, item) VALUES (?, 'new')", first);
            store.sql().update("INSERT INTO orders (item) VALUES ('old')");
            assertThat(store.sql().queryForObject("SELECT id FROM orders WHERE item = 'old'", Long.class))
                    .isEqualTo(ids.nextLong());
        }
    }

    @Test
    void aCappedSequenceRunsOnBelowTheFirstId() {
        SqlBackend store = databases.on(Server.POSTGRESQL);
        JdbcTemplate sql = store.sql();
        sql.execute("CREATE TABLE orders (id bigserial PRIMARY KEY)");
        times(3, () -> sql.update("INSERT INTO orders DEFAULT VALUES"));

        long first = deploy(store, Recipe.of("A database sequence").capped(sql).block("yaml", 0))
                .nextLong();

        assertThat(sql.queryForObject("SELECT nextval('orders_id_seq')", Long.class))
                .isEqualTo(4);
        assertThatThrownBy(() ->
                        sql.execute("SELECT max(nextval('orders_id_seq')) FROM generate_series(1, " + first + ")"))
                .hasMessageContaining("reached maximum value");
        assertThat(first).isGreaterThan(sql.queryForObject("SELECT last_value FROM orders_id_seq", Long.class));
    }

    @ParameterizedTest
    @ValueSource(ints = {0, 100_000})
    void aSwitchFromRedisIncrAtNoonGoesOnAboveTodaysNumbers(int margin) {
        RedisServer redis = RedisServer.shared();
        Recipe recipe = Recipe.of("Redis INCR with a key per day");
        MovableClock clock = MovableClock.at("2018-07-30T04:00:00Z");
        try (RedisBackend store = RedisBackend.on(redis)) {
            times(54, () -> store.redis().opsForValue().increment("order:20180730"));

            long today = Long.parseLong(redis.call(recipe.block("redis", 0).split(" ")));
            redis.call(
                    recipe.with(Map.of("N", today + margin)).block("redis", 1).split(" "));
            IdGenerator ids = store.node()
                    .with("redis.key-prefix=id:")
                    .clock(clock)
                    .yaml(recipe.block("yaml", 0))
                    .start()
                    .tag("order");

            assertThat(ids.nextString()).isEqualTo(margin == 0 ? "NO2018073000000055" : "NO2018073000100055");
            clock.set("2018-07-30T16:00:00Z");
            assertThat(ids.nextString()).isEqualTo("NO2018073100000001");
        } finally {
            redis.call("del", "order:20180730", "id:{order}@20180730", "id:{order}@20180731", "id:{order}:state");
        }
    }

    /** Both own (old, old + n] after adding n to their column. */
    enum Peer {
        COSID("CosId", "cosid", "name", "last_max_id", "bigint unsigned", "shop.order"),
        TINYID("tinyid", "tiny_id_info", "biz_type", "max_id", "bigint", "order");

        final String heading;
        final String create;
        final String insert;
        final String reserve;

        Peer(String heading, String table, String key, String counter, String type, String name) {
            this.heading = heading;
            this.create =
                    "CREATE TABLE %s (%s varchar(63) PRIMARY KEY, %s %s NOT NULL)".formatted(table, key, counter, type);
            this.insert = "INSERT INTO %s VALUES ('%s', 0), ('other', 900000000)".formatted(table, name);
            this.reserve = "UPDATE %1$s SET %2$s = %2$s + ? WHERE %3$s = '%4$s'".formatted(table, counter, key, name);
        }
    }

    private SqlBackend withThreeRangesReserved(Peer peer) {
        SqlBackend store = databases.on(Server.MYSQL);
        store.sql().execute(peer.create);
        store.sql().update(peer.insert);
        times(3, () -> store.sql().update(peer.reserve, 1000));
        return store;
    }

    @ParameterizedTest
    @EnumSource
    void afterAPeerHasStoppedTheFirstIdIsAboveEveryRangeThatItReserved(Peer peer) {
        SqlBackend store = withThreeRangesReserved(peer);

        assertThat(deploy(store, Recipe.of(peer.heading).block("yaml", 0)).nextLong())
                .isEqualTo(3001);
    }

    @ParameterizedTest
    @EnumSource
    void aCappedPeerCanReserveUpToTheFirstIdButNotThatOne(Peer peer) {
        SqlBackend store = withThreeRangesReserved(peer);

        long first = deploy(store, Recipe.of(peer.heading).capped(store.sql()).block("yaml", 1))
                .nextLong();

        assertThat(first).isGreaterThan(3001);
        assertThat(store.sql().update(peer.reserve, first - 3001)).isOne();
        assertThatThrownBy(() -> store.sql().update(peer.reserve, 1)).hasMessageContaining("order_cap");
    }
}
