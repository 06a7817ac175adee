package dev.idstarter.series;

import static dev.idstarter.harness.Threads.times;
import static dev.idstarter.series.SeriesFixture.GAPLESS;
import static dev.idstarter.series.SeriesFixture.SERIES;
import static dev.idstarter.series.SeriesFixture.series;
import static dev.idstarter.series.SeriesFixture.transactions;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;

import dev.idstarter.SequenceExhaustedException;
import dev.idstarter.harness.Node;
import dev.idstarter.harness.SqlBackend;
import dev.idstarter.testservers.SqlServer.Kind;
import java.util.List;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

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
}
