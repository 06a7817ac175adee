package dev.idstarter.migration;

import static dev.idstarter.harness.Threads.eventually;
import static dev.idstarter.harness.Threads.times;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;

import com.zaxxer.hikari.HikariDataSource;
import dev.idstarter.CounterRewoundException;
import dev.idstarter.IdGenerator;
import dev.idstarter.SequenceExhaustedException;
import dev.idstarter.harness.MovableClock;
import dev.idstarter.harness.Node;
import dev.idstarter.harness.SqlBackend;
import dev.idstarter.migration.Databases.Server;
import java.util.List;
import java.util.Map;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import javax.sql.DataSource;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Tables as teams keep them work as they are, or are refused with the cause before anything is written. */
class ExistingTablesTest {

    private static final String SHARDED = "strategy=sharded-step";
    private static final String DAILY = "date-pattern=yyyyMMdd";

    @RegisterExtension
    final Databases databases = new Databases();

    private final MovableClock clock = MovableClock.at("2018-07-30T12:00:00Z");
    private SqlBackend store;

    /** The usual two tables, with the counter 'user' at 40 and the rows of 'T' at 1 to 5. */
    private void usualTables(Server server) {
        store = databases.on(server);
        store.createExistingTables();
        insertRows();
    }

    private void insertRows() {
        run("INSERT INTO leafsegment (biz_tag, max_id, step) VALUES ('user', 40, 10)");
        store.insertShards("T", "2018-07-30", "NO");
    }

    private void run(String... statements) {
        Stream.of(statements).forEach(store.sql()::execute);
    }

    private void retype(String table, String column, String type) {
        run("ALTER TABLE " + table
                + (store.isMySqlFamily()
                        ? " MODIFY " + column + " " + type
                        : " ALTER " + column + " TYPE " + type + " USING " + column + "::" + type));
    }

    private Node.Builder node() {
        return store.node().clock(clock);
    }

    private void requireOldAndNewTagsWork() {
        Node node = node().tag("user")
                .tag("T", SHARDED)
                .tag("daily", DAILY, "digits=4")
                .tag("described", "description=" + "d".repeat(300))
                .tag("N", SHARDED, "prefix=N")
                .start();
        List<IdGenerator> tags =
                Stream.of("user", "T", "daily", "described", "N").map(node::tag).toList();

        assertThat(tags.stream().map(IdGenerator::nextString))
                .containsExactly("41", "NO2018073000000006", "201807300001", "1", "N2018073000000001");
        clock.set("2018-07-31T12:00:00Z");
        assertThat(tags.stream().map(IdGenerator::nextString))
                .containsExactly("42", "NO2018073100000001", "201807310001", "2", "N2018073100000001");
        assertThat(store.rows("leafsegment")).hasSize(4);
        assertThat(store.rows("id_sequence")).hasSize(10);
    }

    /** The refusal of the tag, which leaves no trace: no row, no change to one, and no state table. */
    private String refusal(String tag, String... settings) {
        List<?> before = List.of(store.rows("leafsegment"), store.rows("id_sequence"));

        String message = node().tag(tag, settings).refusal();

        assertThat(List.of(store.rows("leafsegment"), store.rows("id_sequence")))
                .isEqualTo(before);
        assertThatThrownBy(() -> store.rows("id_tag_state")).rootCause().hasMessageContaining("exist");
        return message;
    }

    private void runStatementIn(String message) {
        run(message.substring(message.indexOf("ALTER TABLE")));
    }

    @ParameterizedTest
    @EnumSource
    void extraColumnsAnotherOrderUpperCaseAndCharKeysWork(Server server) {
        store = databases.on(server);
        String extras = "ID serial PRIMARY KEY, NOTE text, OWNER varchar(9) DEFAULT 'shop' NOT NULL, ";
        run(
                "CREATE TABLE leafsegment (" + extras + "UPDATE_TIME int, STEP int, "
                        + (store.isMySqlFamily() ? "`DESC`" : "\"desc\"")
                        + " varchar(20) DEFAULT '' NOT NULL, MAX_ID decimal(12, 0), BIZ_TAG char(40))",
                "CREATE TABLE id_sequence (" + extras
                        + "PREFIX char(10), SEQ_LEN smallint, DEFAULT_VALUE int, CUR_DATE "
                        + (store.isMySqlFamily() ? "datetime" : "timestamp")
                        + ", INCREMENT smallint, CURRENT_VALUE decimal(20, 2), NAME char(50) UNIQUE)");
        insertRows();
        run("UPDATE id_sequence SET cur_date = '2018-07-30 23:59:59'");

        requireOldAndNewTagsWork();
    }

    @ParameterizedTest
    @EnumSource(names = "POSTGRESQL", mode = EnumSource.Mode.EXCLUDE)
    void unsignedCountersInCaseInsensitiveLatin1TablesWork(Server server) {
        usualTables(server);
        run(
                "ALTER TABLE leafsegment CONVERT TO CHARACTER SET latin1, MODIFY max_id bigint unsigned",
                "ALTER TABLE id_sequence CONVERT TO CHARACTER SET latin1, MODIFY current_value int unsigned");

        assertThat(refusal("订单")).contains("character set of leafsegment.biz_tag", "'订单'", "utf8mb4");
        assertThat(refusal("订单", SHARDED)).contains("character set of id_sequence.name", "'订单'", "utf8mb4");
        assertThat(refusal("N", SHARDED, "prefix=单")).contains("id_sequence", "prefix", "'N'", "utf8mb4");
        assertThat(refusal("USER")).contains("spelt differently from the row 'user'");
        assertThat(refusal("usér")).contains("spelt differently from the row 'user'");
        assertThat(refusal("t", SHARDED)).contains("spelt differently from the row 'T_");
        requireOldAndNewTagsWork();
    }

    @Test
    void aLaxServerGoesOnStoringADescriptionThatItCannotSpell() {
        usualTables(Server.LAX_MYSQL);
        run("ALTER TABLE leafsegment CONVERT TO CHARACTER SET latin1");

        assertThat(node().tag("order", "description=订单").start().tag("order").nextLong())
                .isEqualTo(1);
    }

    @Test
    void textThatAColumnCannotHoldIsAlsoRefusedWhereTheApplicationPreparesOnTheServer() {
        usualTables(Server.MYSQL);
        run("ALTER TABLE id_sequence CONVERT TO CHARACTER SET latin1");
        HikariDataSource pool = store.pool();
        pool.addDataSourceProperty("useServerPrepStmts", "true");

        assertThat(node().bean("dataSource", DataSource.class, () -> pool)
                        .tag("N", SHARDED, "prefix=单")
                        .refusal())
                .contains("id_sequence", "'N'", "utf8mb4");
    }

    @ParameterizedTest
    @EnumSource(names = {"MYSQL", "MARIADB"})
    void theOtherStrategysTableMayBeUnfitAndKeysMayBeBinary(Server server) {
        usualTables(server);
        run(
                "ALTER TABLE id_sequence CONVERT TO CHARACTER SET latin1, ENGINE = MyISAM",
                "ALTER TABLE leafsegment MODIFY biz_tag varbinary(255)");
        store.setCounter("OLD", 7);

        Node node = node().tag("订单").tag("user").start();

        assertThat(node.tag("订单").nextLong()).isEqualTo(1);
        assertThat(node.tag("user").nextLong()).isEqualTo(41);
        assertThat(node().with("create-missing=false")
                        .tag("OLD")
                        .start()
                        .tag("OLD")
                        .nextLong())
                .isEqualTo(8);
    }

    @ParameterizedTest
    @EnumSource(names = "POSTGRESQL", mode = EnumSource.Mode.EXCLUDE)
    void myIsamIsRefusedWithTheStatementThatMendsIt(Server server) {
        usualTables(server);
        String other = server == Server.MARIADB ? "Aria" : "MEMORY";
        run("ALTER TABLE leafsegment ENGINE = " + other);
        assertThat(refusal("user")).contains("uses the engine " + other);
        run("ALTER TABLE leafsegment ENGINE = MyISAM", "ALTER TABLE id_sequence ENGINE = MyISAM");

        for (String refusal : List.of(refusal("user"), refusal("T", SHARDED))) {
            assertThat(refusal).contains("MyISAM", "no transactions");
            runStatementIn(refusal);
        }

        requireOldAndNewTagsWork();
    }

    @ParameterizedTest
    @EnumSource
    void aRequiredExtraColumnStopsOnlyTagsThatNeedNewRows(Server server) {
        usualTables(server);
        for (String table : List.of("leafsegment", "id_sequence")) {
            run(
                    "ALTER TABLE " + table + " ADD tenant int DEFAULT 1 NOT NULL",
                    "ALTER TABLE " + table + " ALTER tenant DROP DEFAULT");
        }
        if (server == Server.LAX_MYSQL) {
            requireOldAndNewTagsWork();
            return;
        }

        assertThat(refusal("new")).contains("leafsegment rejects a new row for tag 'new'", "tenant");
        assertThat(refusal("new", SHARDED)).contains("id_sequence rejects a new row for tag 'new'", "tenant");
        run("INSERT INTO leafsegment (biz_tag, max_id, tenant) VALUES ('day@20180730', 5, 1)");
        assertThat(refusal("day", DAILY)).contains("tenant");

        Node node = node().tag("user").tag("T", SHARDED).start();
        assertThat(node.tag("user").nextLong()).isEqualTo(41);
        assertThat(node.tag("T").nextString()).isEqualTo("NO2018073000000006");
    }

    @ParameterizedTest
    @EnumSource
    void nullsAndZeroDatesMeanTheDefaults(Server server) {
        usualTables(server);
        run(
                "UPDATE leafsegment SET step = NULL",
                "UPDATE id_sequence SET default_value = NULL, seq_len = NULL, prefix = NULL");
        store.insertShards("Z", "2018-07-30", "Z");
        if (store.isMySqlFamily()) {
            run("SET sql_mode = ''");
        }
        run("UPDATE id_sequence SET current_value = 0, cur_date = " + (store.isMySqlFamily() ? "'0000-00-00'" : "NULL")
                + " WHERE prefix = 'Z'");

        Node node = node().tag("user")
                .tag("T", SHARDED, "start=7")
                .tag("Z", SHARDED)
                .start();

        assertThat(store.counter("user")).isEqualTo(5040);
        assertThat(node.tag("user").nextLong()).isEqualTo(41);
        assertThat(node.tag("Z").nextStrings(6)).startsWith("Z2018073000000001").endsWith("Z2018073000000006");
        assertThat(node.tag("T").nextString()).isEqualTo("2018073000000006");
        clock.set("2018-07-31T12:00:00Z");
        assertThat(node.tag("T").nextStrings(6)).startsWith("2018073100000001").endsWith("2018073100000006");
    }

    @ParameterizedTest
    @EnumSource
    void theStepsThatResumeATagNeedNoDefaultValueAndSetNoLaterRowBack(Server server) {
        usualTables(server);
        run("UPDATE id_sequence SET default_value = NULL");
        Node stopped = node().tag("T", SHARDED).start();
        IdGenerator ids = stopped.tag("T");
        ids.nextStrings(10);
        run("UPDATE id_sequence SET current_value = 1 WHERE name = 'T_0'");
        Throwable stop = catchThrowable(ids::nextString);
        assertThat(stop).isInstanceOf(CounterRewoundException.class);
        // Callers are refused before the mark is written, and a running node would move it on to the later row's day.
        eventually(() -> assertThat(store.state("T", "stop_mark")).isNotNull());
        stopped.close();
        run("UPDATE id_sequence SET current_value = 505, cur_date = '2018-07-31' WHERE name = 'T_4'");

        store.resume(stop.getMessage(), 100);

        assertThat(times(5, node().tag("T", SHARDED).start().tag("T")::nextString))
                .containsExactlyInAnyOrder(
                        "NO2018073000000101",
                        "NO2018073000000102",
                        "NO2018073000000103",
                        "NO2018073000000104",
                        "NO2018073100000510");
    }

    @ParameterizedTest
    @EnumSource
    void namesValuesAndTypesThatCouldRepeatAnIdAreRefused(Server server) {
        usualTables(server);
        retype("leafsegment", "biz_tag", "varchar(50)");
        store.setCounter("padded ", 9);
        store.insertShards("P", "2018-07-30", "P");
        run("UPDATE id_sequence SET name = CONCAT(name, ' ') WHERE prefix = 'P'");

        assertThat(refusal("padded")).contains("spelt differently from the row 'padded '");
        assertThat(refusal("P", SHARDED)).contains("spelt differently from the row 'P_");
        assertThat(refusal("x".repeat(49), SHARDED)).contains("id_sequence.name, which holds 50 characters");
        assertThat(refusal("x".repeat(42), DAILY)).contains("leafsegment.biz_tag, which holds 50 characters");
        assertThat(refusal("N", SHARDED, "prefix=ELEVEN_LONG")).contains("id_sequence.prefix, which holds 10");
        assertThat(refusal("N", SHARDED, "digits=12", "start=3000000000")).contains("can't start at", "ALTER TABLE");

        run("UPDATE leafsegment SET max_id = NULL", "UPDATE id_sequence SET current_value = NULL WHERE name = 'T_3'");
        assertThat(refusal("user")).contains("'user'", "NULL or negative max_id");
        assertThat(refusal("T", SHARDED)).contains("'T_3'", "NULL current_value");

        retype("leafsegment", "max_id", "real");
        assertThat(refusal("new")).contains("leafsegment.max_id", "can't hold a counter exactly");
        for (String type : List.of(store.isMySqlFamily() ? "timestamp NULL" : "timestamptz", "varchar(30)")) {
            retype("id_sequence", "cur_date", type);
            assertThat(refusal("N", SHARDED)).contains("id_sequence.cur_date", "Change its type to date");
        }
    }

    @ParameterizedTest
    @EnumSource(names = "POSTGRESQL")
    void aQuotedUpperCaseColumnIsRefusedWithTheStatementThatRenamesIt(Server server) {
        usualTables(server);
        run("ALTER TABLE leafsegment RENAME max_id TO \"MAX_ID\"");

        runStatementIn(refusal("user"));

        requireOldAndNewTagsWork();
    }

    @ParameterizedTest
    @EnumSource
    void aFullColumnNamesTheStatementThatWidensItAndTheTagThenGoesOn(Server server) {
        usualTables(server);
        store.sql().update("INSERT INTO leafsegment (biz_tag, max_id) VALUES ('lost', NULL)");
        Map<String, Long> types = store.isMySqlFamily()
                ? Map.of(
                        "int",
                        2_147_483_647L,
                        "int unsigned",
                        4_294_967_295L,
                        "mediumint",
                        8_388_607L,
                        "decimal(6, 0)",
                        999_999L)
                : Map.of("int", 2_147_483_647L, "smallint", 32_767L, "decimal(6, 0)", 999_999L);

        types.forEach((type, highest) -> {
            run("DELETE FROM leafsegment WHERE max_id > 0", "DELETE FROM id_sequence");
            retype("leafsegment", "max_id", type);
            retype("id_sequence", "current_value", type);
            retype("id_sequence", "default_value", "bigint");
            String start = "start=" + (highest - 11);
            try (Node node = node().tag("a" + highest, start)
                    .tag("b" + highest, start, SHARDED, "date-pattern=none", "digits=12")
                    .start()) {
                fillAndWiden(node.tag("a" + highest), highest);
                fillAndWiden(node.tag("b" + highest), highest);
            }
        });

        assertThat(store.sql().queryForObject("SELECT max_id FROM leafsegment WHERE biz_tag = 'lost'", Long.class))
                .isNull();
    }

    private void fillAndWiden(IdGenerator ids, long highest) {
        assertThat(times(12, ids::nextLong))
                .isEqualTo(LongStream.rangeClosed(highest - 11, highest).boxed().toList());
        Throwable full = catchThrowable(ids::nextLong);
        assertThat(full).isInstanceOf(SequenceExhaustedException.class).hasMessageContaining(ids.tag());
        assertThatThrownBy(() -> ids.nextLongs(3)).isInstanceOf(SequenceExhaustedException.class);

        runStatementIn(full.getMessage());

        assertThat(times(5, ids::nextLong))
                .containsExactlyInAnyOrderElementsOf(
                        LongStream.rangeClosed(highest + 1, highest + 5).boxed().toList());
    }
}
