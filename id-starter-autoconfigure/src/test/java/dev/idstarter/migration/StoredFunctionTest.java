package dev.idstarter.migration;

import static dev.idstarter.harness.Threads.eventually;
import static dev.idstarter.harness.Threads.flat;
import static dev.idstarter.harness.Threads.times;
import static dev.idstarter.harness.Threads.together;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatCode;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.idstarter.IdGenerator;
import dev.idstarter.StoreUnavailableException;
import dev.idstarter.harness.MovableClock;
import dev.idstarter.harness.SqlBackend;
import dev.idstarter.migration.Databases.Server;
import java.io.IOException;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;
import org.springframework.core.io.ClassPathResource;
import org.springframework.jdbc.core.JdbcTemplate;

/** The old code is the operator's session, whose clock and zone the server lets a test set. */
class StoredFunctionTest {

    /** In Asia/Shanghai, between 2018-07-30 and 2018-07-31. */
    private static final Instant MIDNIGHT = Instant.parse("2018-07-30T16:00:00Z");

    private static final String USUAL_FUNCTION = """
            CREATE FUNCTION get_sequence(tag varchar(50)) RETURNS varchar(64) MODIFIES SQL DATA
            BEGIN
              DECLARE shard varbinary(60) DEFAULT CONCAT(tag, '_', FLOOR(RAND() * 5));
              UPDATE id_sequence SET current_value = IF(cur_date = CURDATE(), current_value + increment, default_value),
                cur_date = CURDATE() WHERE name = shard;
              RETURN (SELECT CONCAT(prefix, DATE_FORMAT(CURDATE(), '%Y%m%d'), LPAD(current_value, seq_len, '0'))
                FROM id_sequence WHERE name = shard);
            END""";

    @RegisterExtension
    final Databases databases = new Databases();

    private final Recipe recipe = Recipe.of("A stored function on id_sequence");
    private final MovableClock clock = new MovableClock(MIDNIGHT.minusSeconds(60));
    private SqlBackend store;
    private JdbcTemplate old;

    private void runOldSystem(Server server) {
        store = databases.on(server);
        old = store.sql();
        store.createExistingTables();
        store.insertShards("TEST_NO", "2018-07-30", "NO");
        old.execute(USUAL_FUNCTION);
        old.execute("SET time_zone = '+08:00'");
        setOldClock(clock.instant());
    }

    private void setOldClock(Instant time) {
        old.execute("SET timestamp = " + time.getEpochSecond());
    }

    private void replaceFunction() throws IOException {
        String path = Pattern.compile("`(dev/\\S+\\.sql)`")
                .matcher(recipe.text())
                .results()
                .findFirst()
                .orElseThrow()
                .group(1);
        String script = new ClassPathResource(path).getContentAsString(UTF_8);
        // DELIMITER is a command of the client.
        old.execute(script.split("DELIMITER //|//\\s+DELIMITER ;", -1)[1]);
        recipe.run(0, old);
    }

    private IdGenerator deploy() {
        return store.node().clock(clock).yaml(recipe.block("yaml", 0)).start().tag("TEST_NO");
    }

    private String oldId() {
        return old.queryForObject("SELECT get_sequence('TEST_NO')", String.class);
    }

    private String oldId(String row) {
        return old.queryForObject("SELECT id_sequence_next(?)", String.class, row);
    }

    @ParameterizedTest
    @CsvSource({"MYSQL, 2", "MYSQL, -2", "MARIADB, 2", "MARIADB, -2"})
    void oldAndNewCodeIssueSideBySideAcrossMidnight(Server server, int secondsAhead) throws IOException {
        runOldSystem(server);
        List<String> all = new ArrayList<>(times(10, this::oldId));
        replaceFunction();
        IdGenerator ids = deploy();

        for (int second = -3; second <= 3; second++) {
            setOldClock(MIDNIGHT.plusSeconds(second));
            clock.set(MIDNIGHT.plusSeconds(second + secondsAhead));
            all.addAll(flat(together(3, i -> times(10, i == 0 ? this::oldId : ids::nextString))));
        }

        assertThat(all).hasSize(220).doesNotHaveDuplicates();
        assertThat(all.stream()
                        .map(id -> ids.parse(id).date().orElseThrow().toString())
                        .distinct())
                .containsExactly("2018-07-30", "2018-07-31");
    }

    @Test
    void theUsualFunctionRepeatsIdsBesideAClockThatIsAhead() {
        runOldSystem(Server.MYSQL);
        setOldClock(MIDNIGHT.minusSeconds(1));
        clock.set(MIDNIGHT.plusSeconds(1));
        List<String> ours = deploy().nextStrings(5);

        // One call sets a row back to the 30th, whose first numbers were issued that morning.
        assertThat(oldId()).isBetween("NO2018073000000001", "NO2018073000000005");
        setOldClock(MIDNIGHT);

        assertThat(old.queryForList("SELECT get_sequence('TEST_NO') FROM " + hundredsOfRows(), String.class))
                .containsAnyElementsOf(ours);
    }

    /** Enough calls that one of them picks each row. */
    private static String hundredsOfRows() {
        return "(WITH RECURSIVE n (i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n WHERE i < 200) SELECT i FROM n) calls";
    }

    @ParameterizedTest
    @EnumSource(names = {"MYSQL", "MARIADB"})
    void theReplacementKeepsAndPrintsALaterDateWhateverTheSessionsZone(Server server) throws IOException {
        runOldSystem(server);
        replaceFunction();
        old.update("UPDATE id_sequence SET default_value = NULL, seq_len = NULL");
        setOldClock(MIDNIGHT);

        assertThat(oldId("TEST_NO_2")).isEqualTo("NO2018073100000003");
        old.execute("SET time_zone = '+00:00'");
        assertThat(oldId("TEST_NO_2")).isEqualTo("NO2018073100000008");
        assertThat(oldId("TEST_NO_3")).isEqualTo("NO2018073000000009");
    }

    @ParameterizedTest
    @EnumSource(names = {"MYSQL", "LAX_MYSQL", "MARIADB"})
    void theReplacementFailsRatherThanCutOrClampANumber(Server server) throws IOException {
        runOldSystem(server);
        old.update("UPDATE id_sequence SET seq_len = 2, current_value = 999");
        assertThat(oldId()).isEqualTo("NO2018073010");
        replaceFunction();
        old.update("UPDATE id_sequence SET current_value = 94 WHERE name = 'TEST_NO_3'");
        old.update("UPDATE id_sequence SET seq_len = 12, current_value = 2147483646 WHERE name = 'TEST_NO_0'");
        old.update("UPDATE id_sequence SET current_value = NULL WHERE name = 'TEST_NO_1'");

        assertThat(oldId("TEST_NO_3")).isEqualTo("NO2018073099");
        List<?> before = store.rows("id_sequence");
        assertThatThrownBy(() -> oldId("TEST_NO_3")).hasMessageContaining("raise seq_len");
        assertThatThrownBy(() -> oldId("TEST_NO_0")).hasMessageContaining("current_value");
        assertThatThrownBy(() -> oldId("TEST_NO_1")).hasMessageContaining("lacks current_value");
        assertThatThrownBy(() -> oldId("TEST_NO_5")).hasMessageContaining("no row of that name");

        assertThat(store.rows("id_sequence")).isEqualTo(before);
    }

    @Test
    void theReplacementServesRowsThatTheStarterMadeInATableOfAnotherCollation() throws IOException {
        runOldSystem(Server.MYSQL);
        old.execute("ALTER TABLE id_sequence MODIFY name varchar(50) COLLATE utf8mb4_general_ci");
        replaceFunction();
        IdGenerator ids = store.node()
                .clock(clock)
                .tag("订单", "strategy=sharded-step", "prefix=单")
                .start()
                .tag("订单");

        assertThat(oldId("订单_0")).isEqualTo("单2018073000000001");
        assertThat(ids.nextStrings(5)).doesNotContain("单2018073000000001").contains("单2018073000000006");
    }

    @Test
    void aNumberThatOldCodeRollsBackIsIssuedAgainAndOneThatItCommitsIsNot() throws IOException {
        runOldSystem(Server.MYSQL);
        replaceFunction();
        IdGenerator ids = deploy();

        old.execute("START TRANSACTION");
        List<String> rolledBack = fromEachRow();
        old.execute("ROLLBACK");
        old.execute("START TRANSACTION WITH CONSISTENT SNAPSHOT");
        assertThat(ids.nextStrings(5)).isEqualTo(rolledBack);

        // The caller's snapshot is older than those five, and the function must not read from it.
        assertThat(fromEachRow()).startsWith("NO2018073000000011").endsWith("NO2018073000000015");
        old.execute("COMMIT");
        assertThat(ids.nextString()).isEqualTo("NO2018073000000016");
    }

    @Test
    void rowsThatOldCodeKeepsLockedFailACallUntilItCommits() throws IOException {
        runOldSystem(Server.MYSQL);
        replaceFunction();
        IdGenerator ids = store.node()
                .clock(clock)
                .with("timeout=300ms")
                .yaml(recipe.block("yaml", 0))
                .start()
                .tag("TEST_NO");
        old.execute("START TRANSACTION");
        List<String> all = new ArrayList<>(fromEachRow());

        assertThatThrownBy(ids::nextString).isInstanceOf(StoreUnavailableException.class);

        old.execute("COMMIT");
        eventually(() -> assertThatCode(() -> all.addAll(ids.nextStrings(10))).doesNotThrowAnyException());
        assertThat(all).hasSize(15).doesNotHaveDuplicates();
    }

    private List<String> fromEachRow() {
        return IntStream.range(0, 5).mapToObj(k -> oldId("TEST_NO_" + k)).toList();
    }
}
