package dev.idstarter.series;

import static dev.idstarter.harness.Threads.times;
import static dev.idstarter.series.SeriesFixture.GAPLESS;
import static dev.idstarter.series.SeriesFixture.SERIES;
import static dev.idstarter.series.SeriesFixture.series;
import static dev.idstarter.series.SeriesFixture.transactions;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;

import dev.idstarter.IdDataSource;
import dev.idstarter.SequenceExhaustedException;
import dev.idstarter.harness.Node;
import dev.idstarter.harness.SqlBackend;
import dev.idstarter.testservers.SqlServer.Kind;
import java.util.List;
import javax.sql.DataSource;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;
import org.springframework.context.annotation.Bean;

/** Series tables and connections that differ from what the script makes. */
class SeriesTableTest {

    @AutoClose
    private SqlBackend store;

    private Node.Builder bills() {
        return store.node().tag("bill", SERIES, GAPLESS, "scope=tenant", "format={number:1}");
    }

    private static long next(Node node, String tenant) {
        return transactions(node)
                .execute(status -> series(node, "bill").in(tenant).nextLong());
    }

    private void runTheCommandOf(String message) {
        store.sql().execute(message.replaceFirst(".*(ALTER TABLE [^;]+);.*", "$1"));
    }

    @ParameterizedTest
    @EnumSource(names = {"MYSQL", "MARIADB"})
    void anAutoIncrementColumnIsNotTakenForTheNumber(Kind kind) {
        store = SqlBackend.on(kind);
        Node node = bills().start();
        store.sql().execute("ALTER TABLE id_series ADD id bigint AUTO_INCREMENT UNIQUE, AUTO_INCREMENT = 4");

        for (String tenant : List.of("a", "b")) {
            assertThat(times(9, () -> next(node, tenant))).isEqualTo(SeriesFixture.range(1, 9));
            assertThatThrownBy(() -> next(node, tenant)).isInstanceOf(SequenceExhaustedException.class);
        }
    }

    @Tag("slow")
    @ParameterizedTest
    @EnumSource(names = {"MYSQL", "MARIADB"})
    void aCopyWhoseOnlyKeyIsGeneratedGivesNoNumber(Kind kind) {
        store = SqlBackend.on(kind);
        Node node = bills().tag("pickup", SERIES, "scope=shop").start();
        next(node, "a");
        store.sql().execute("ALTER TABLE id_series DROP PRIMARY KEY, ADD id bigint AUTO_INCREMENT PRIMARY KEY");

        for (String tenant : List.of("a", "b")) {
            assertThatThrownBy(() -> next(node, tenant)).hasMessageContaining("lacks its primary key");
        }
        assertThatThrownBy(series(node, "pickup").in("a")::nextLong).hasStackTraceContaining("lacks its primary key");
    }

    @ParameterizedTest
    @EnumSource(names = {"MYSQL", "MARIADB"})
    void aGaplessCallRefusesTheRowOfAnotherSpelling(Kind kind) {
        store = SqlBackend.on(kind);
        Node node = bills().start();
        store.sql().execute("ALTER TABLE id_series CONVERT TO CHARACTER SET utf8mb4 COLLATE utf8mb4_general_ci");
        assertThat(next(node, "acme")).isEqualTo(1);

        Throwable refusal = catchThrowable(() -> next(node, "ACME"));
        assertThat(refusal).hasMessageContainingAll("Tag 'bill'", "does not keep the scope 'ACME' apart");

        runTheCommandOf(refusal.getMessage());
        assertThat(List.of(next(node, "ACME"), next(node, "acme"))).containsExactly(1L, 2L);
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                "MYSQL | ALTER TABLE id_series CONVERT TO CHARACTER SET utf8mb4 COLLATE utf8mb4_0900_ai_ci",
                "MARIADB | ALTER TABLE id_series CONVERT TO CHARACTER SET utf8mb4 COLLATE utf8mb4_general_ci",
                "POSTGRESQL | CREATE COLLATION ci (provider = icu, locale = 'und-u-ks-level2', deterministic = false);"
                        + " ALTER TABLE id_series ALTER scope_key TYPE varchar(600) COLLATE ci",
                " | ALTER TABLE id_series ALTER scope_key SET DATA TYPE varchar_ignorecase(600)"
            })
    void aColumnThatIgnoresCaseIsRefusedUntilTheAdvisedCommandIsRun(Kind kind, String change) {
        store = kind == null ? SqlBackend.h2() : SqlBackend.on(kind);
        bills().start().close();
        store.sql().execute(change);

        String refusal = bills().refusal();
        assertThat(refusal).contains("Tag 'bill'", "ignores case");

        runTheCommandOf(refusal);
        Node node = bills().start();
        assertThat(List.of(next(node, "acme"), next(node, "ACME"))).containsOnly(1L);
    }

    @Test
    void aConnectionThatLacksCharactersIsRefusedForATagWithAScope() {
        store = SqlBackend.on(Kind.MYSQL);

        assertThat(bills().bean("dataSource", DataSource.class, this::latin1).refusal())
                .contains("Tag 'bill'", "not UTF-8", "characterEncoding");
        Node plain = store.node()
                .bean("dataSource", DataSource.class, this::latin1)
                .tag("plain", SERIES)
                .start();
        assertThat(plain.tag("plain").nextLong()).isEqualTo(1);
    }

    @Test
    void aGaplessCallRefusesAScopeThatItsOwnConnectionWouldChange() {
        store = SqlBackend.on(Kind.MYSQL);
        Node node = bills().bean("dataSource", DataSource.class, this::latin1)
                .customize(context -> context.register(Counters.class))
                .bean("pools", Pools.class, () -> store::pool)
                .start();

        assertThatThrownBy(() -> next(node, "東京")).hasMessageContaining("does not keep the scope '東京' apart");
        assertThat(next(node, "Zürich")).isEqualTo(1);
    }

    @Test
    void aColumnCanBeWidenedUnderPostgreSqlsPreparedStatements() {
        store = SqlBackend.on(Kind.POSTGRESQL);
        Node node = store.node().tag("bill", SERIES, GAPLESS, "scope=tenant").start();
        store.sql().execute("ALTER TABLE id_series ALTER last_number TYPE int");
        times(20, () -> next(node, "a") + series(node, "bill").in("a").peek());

        store.sql().execute("ALTER TABLE id_series ALTER last_number TYPE bigint");

        assertThat(transactions(node)
                        .<String>execute(status -> next(node, "a") + " "
                                + series(node, "bill").in("a").peek()))
                .isEqualTo("21 22");
    }

    interface Pools {
        DataSource get();
    }

    static class Counters {
        @Bean(defaultCandidate = false)
        @IdDataSource
        DataSource counters(Pools pools) {
            return pools.get();
        }
    }

    private DataSource latin1() {
        var pool = store.pool();
        pool.setJdbcUrl(pool.getJdbcUrl() + "&characterEncoding=latin1");
        return pool;
    }
}
