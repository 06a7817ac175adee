package dev.idstarter.migration;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.idstarter.CounterRewoundException;
import dev.idstarter.harness.MovableClock;
import dev.idstarter.harness.Node;
import dev.idstarter.harness.RedisBackend;
import dev.idstarter.harness.SqlBackend;
import dev.idstarter.migration.Databases.Server;
import dev.idstarter.testservers.Database;
import dev.idstarter.testservers.RedisServer;
import dev.idstarter.testservers.SqlServer;
import dev.idstarter.testservers.SqlServer.Kind;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.springframework.data.redis.core.StringRedisTemplate;

/** Format version 1 as the manual describes it. Stores in use hold these literals, so they must never be edited. */
class StoredFormatTest {

    private static final String STATE_TABLE = """
            CREATE TABLE id_tag_state (tag varchar(255) NOT NULL PRIMARY KEY, format_version int NOT NULL,
              strategy varchar(32) NOT NULL, reset_period varchar(32) NOT NULL, date_pattern varchar(32) NOT NULL,
              check_digit varchar(32) NOT NULL, digits int NOT NULL, first_digits int NOT NULL, shards int NOT NULL,
              newest_period varchar(10), previous_period varchar(10), stop_mark bigint, stop_period varchar(10),
              stops bigint NOT NULL)""";

    private static final String RECORDS = """
            INSERT INTO id_tag_state VALUES
              ('user', 1, 'segment', 'never', 'none', 'none', 0, 0, 0, '1970-01-01', NULL, NULL, NULL, 0),
              ('order', 1, 'segment', 'daily', 'yyyyMMdd', 'none', 6, 4, 0, '2018-07-30', '2018-07-29', NULL, NULL, 0),
              ('serial', 1, 'sharded-step', 'monthly', 'yyyyMM', 'luhn', 4, 4, 2, NULL, NULL, NULL, NULL, 0)""";

    private static final String COUNTERS = """
            INSERT INTO leafsegment (biz_tag, max_id, step) VALUES
              ('user', 10, 10), ('order@20180729', 10, 10), ('order@20180730', 10, 10)""";

    private static final String SHARDS = """
            INSERT INTO id_sequence VALUES
              ('serial_0', 1, 2, DATE '2018-07-30', 1, 4, 'S'), ('serial_1', 2, 2, NULL, 2, 4, 'S')""";

    private static final Map<String, String> KEYS =
            Map.of("{user}", "10", "{order}@20180729", "10", "{order}@20180730", "10");

    private static final Map<String, String> HASHES = Map.of(
            "{user}:state",
            "format_version 1 strategy segment reset_period never date_pattern none check_digit none digits 0"
                    + " first_digits 0 shards 0 newest_period 1970-01-01 stops 0",
            "{order}:state",
            "format_version 1 strategy segment reset_period daily date_pattern yyyyMMdd check_digit none digits 6"
                    + " first_digits 4 shards 0 newest_period 2018-07-30 previous_period 2018-07-29 stops 0");

    private static final String[] SERIAL = {"strategy=sharded-step", "date-pattern=yyyyMM", "check-digit=luhn"};

    @RegisterExtension
    final Databases databases = new Databases();

    private final MovableClock clock = MovableClock.at("2018-07-30T12:00:00Z");

    private Node.Builder order(Node.Builder node, int digits) {
        return node.clock(clock).tag("order", "date-pattern=yyyyMMdd", "digits=" + digits, "step=10");
    }

    private SqlBackend withLiteralRows(Server server) {
        SqlBackend store = databases.on(server);
        store.sql().execute(STATE_TABLE);
        store.runSchemaScript();
        Stream.of(RECORDS, COUNTERS, SHARDS).forEach(store.sql()::execute);
        return store;
    }

    /** The history that leaves the literals behind. */
    private Node live(Node.Builder first, Node.Builder second) {
        clock.set("2018-07-29T12:00:00Z");
        order(first, 4).tag("user", "step=10").start().close();
        clock.set("2018-07-30T12:00:00Z");
        return order(second, 6).start();
    }

    private void requireGoesOn(Node node) {
        assertThat(node.tag("user").nextLong()).isEqualTo(11);
        assertThat(node.tag("order").nextString()).isEqualTo("20180730000011");
        assertThat(node.tag("order").parse("201807290007").number()).isEqualTo(7);
    }

    @ParameterizedTest
    @EnumSource(names = {"MYSQL", "MARIADB", "POSTGRESQL"})
    void rowsOfVersion1AreWhatThisReleaseWritesAndGoesOnFrom(Server server) {
        SqlBackend literal = withLiteralRows(server);
        SqlBackend written = databases.on(server);
        live(written.node(), written.node().tag("serial", SERIAL).tag("serial", "prefix=S", "digits=4", "shards=2"))
                .tag("serial")
                .nextString();

        for (String table :
                List.of("id_tag_state", "id_sequence", "(SELECT biz_tag, max_id, step FROM leafsegment) t")) {
            assertThat(written.rows(table)).containsExactlyInAnyOrderElementsOf(literal.rows(table));
        }
        Node node = order(literal.node(), 6)
                .with("create-missing=false")
                .tag("user")
                .tag("serial", SERIAL)
                .start();
        requireGoesOn(node);
        assertThat(node.tag("serial").nextString()).matches("S2018070002[0-9]");
    }

    @Test
    void keysOfVersion1AreWhatThisReleaseWritesAndGoesOnFrom() {
        try (RedisBackend literal = RedisBackend.on(RedisServer.shared());
                RedisBackend written = RedisBackend.on(RedisServer.shared())) {
            StringRedisTemplate redis = literal.redis();
            KEYS.forEach((key, value) -> redis.opsForValue().set(prefix(literal) + key, value));
            HASHES.forEach((key, pairs) -> redis.opsForHash().putAll(prefix(literal) + key, fields(pairs)));
            live(written.node(), written.node());

            assertThat(redis.keys(prefix(written) + "*")).hasSize(6).allMatch(key -> redis.getExpire(key) == -1);
            KEYS.forEach((key, value) ->
                    assertThat(redis.opsForValue().get(prefix(written) + key)).isEqualTo(value));
            HASHES.forEach((key, pairs) -> assertThat(redis.opsForHash().entries(prefix(written) + key))
                    .containsAllEntriesOf(fields(pairs))
                    .containsEntry("detail.prefix", "\"\"")
                    .allSatisfy((field, value) -> assertThat(fields(pairs).containsKey(field)
                                    || field.toString().startsWith("detail."))
                            .isTrue()));
            requireGoesOn(order(literal.node(), 6)
                    .with("create-missing=false")
                    .tag("user")
                    .start());
        }
    }

    private static String prefix(RedisBackend store) {
        return store.key("t").replace("{t}", "");
    }

    private static Map<String, String> fields(String pairs) {
        String[] words = pairs.split(" ", -1);
        Map<String, String> fields = new HashMap<>();
        for (int i = 0; i < words.length; i += 2) {
            fields.put(words[i], words[i + 1]);
        }
        return fields;
    }

    @Test
    void aStoredMarkStopsItsTagAndALaterVersionIsRefused() {
        SqlBackend store = withLiteralRows(Server.MARIADB);
        store.sql()
                .update(
                        "UPDATE id_tag_state SET stop_mark = 777, stop_period = '2018-07-30', stops = 1 WHERE tag = 'order'");
        store.setState("user", "format_version", 4);

        assertThatThrownBy(order(store.node(), 6).start().tag("order")::nextString)
                .isInstanceOf(CounterRewoundException.class)
                .hasMessageContainingAll("777", "2018-07-30");
        assertThat(store.node().tag("user").refusal()).contains("format version '4'");
    }

    @Test
    void theDocsDescribeEveryColumnOfTheScript() {
        SqlBackend store = databases.add(SqlBackend.h2());
        store.runSchemaScript();

        Map.of(
                        "leafsegment",
                        "The segment table",
                        "id_sequence",
                        "The sequence table",
                        "id_tag_state",
                        "The state record")
                .forEach((table, heading) -> assertThat(
                                Recipe.in("stored-format.md", heading).text())
                        .contains(store.sql()
                                .queryForList(
                                        "SELECT '| `' || LOWER(column_name) || '`' FROM information_schema.columns WHERE LOWER(table_name) = ?",
                                        String.class,
                                        table)));
    }

    @Test
    void pastCountersMayBeDeletedAndALateClockThenUsesTheNewest() {
        SqlBackend store = withLiteralRows(Server.MYSQL);
        clock.set("2018-07-31T12:00:00Z");
        Node running = order(store.node(), 6).start();
        assertThat(store.state("order", "previous_period")).isEqualTo("2018-07-30");

        Recipe.in("tables.md", "Deleting past counters").run(0, store.sql());

        assertThat(running.tag("order").nextString()).isEqualTo("20180731000001");
        Node late = order(store.node(), 6)
                .clock(MovableClock.at("2018-07-29T12:00:00Z"))
                .start();
        assertThat(late.tag("order").nextString()).isEqualTo("20180731000011");
        assertThat(store.rows("leafsegment"))
                .extracting(row -> row.get("biz_tag"))
                .containsExactly("order@20180730", "order@20180731", "user");
    }

    @ParameterizedTest
    @EnumSource
    void theDocumentedRightsAreEnough(Kind kind) {
        Database owned = SqlServer.shared(kind).newDatabase();
        databases.add(SqlBackend.on(owned)).runSchemaScript();
        Database root = SqlServer.shared(kind).admin();
        Database admin = new Database(kind, owned.port(), owned.name(), root.user(), root.password());
        String account = owned.name() + "_app";
        admin.execute("CREATE USER " + account + (kind == Kind.POSTGRESQL ? " PASSWORD" : " IDENTIFIED BY")
                + " 'app-secret'");
        Recipe.in("tables.md", "Rights")
                .statements(0)
                .forEach(grant -> admin.execute(grant.replace("TO app", "TO " + account)));
        SqlBackend store = databases.add(new SqlBackend(owned.url(), account, "app-secret"));

        Node node = live(store.node(), store.node().tag("serial", "strategy=sharded-step"));

        assertThat(node.tag("order").nextString()).isEqualTo("20180730000001");
        assertThat(node.tag("serial").nextString()).isEqualTo("2018073000000001");
    }
}
