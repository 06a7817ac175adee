package dev.idstarter.series;

import static dev.idstarter.harness.Threads.eventually;
import static dev.idstarter.harness.Threads.together;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;

import dev.idstarter.CounterRewoundException;
import dev.idstarter.IdSeries;
import dev.idstarter.StoreUnavailableException;
import dev.idstarter.harness.Node;
import java.time.LocalDate;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;
import org.springframework.jdbc.support.JdbcTransactionManager;
import org.springframework.transaction.support.TransactionTemplate;

/** A series that is not gapless, when its rows are lost, locked or moved. */
class SeriesRecoveryTest extends SeriesFixture {

    private static final String YEARLY = "format=A{yyyy}-{number:4}";

    @Test
    void aLostCounterBeyondTheWatchedOnesStopsTheTagAtItsNextUse() {
        Node node = node().tag("pickup", SERIES, "scope=shop").start();
        IdSeries pickups = series(node, "pickup");
        pickups.in("old").nextLongs(7);
        range(1, 101).forEach(shop -> pickups.in("shop" + shop).nextLong());
        store.sql().update("DELETE FROM id_series WHERE scope_key = 'old'");

        Throwable stop = catchThrowable(pickups.in("old")::nextLong);

        assertThat(stop).isInstanceOf(CounterRewoundException.class).hasMessageContaining("scope 'old' is missing");
        eventually(() -> assertThat(store.state("pickup", "stop_mark")).isEqualTo("7"));
        assertThat(stop).hasMessageContainingAll("scope_key = 'old'", "continueAfter");
        pickups.in("shop1").continueAfter(40);
        store.resume(stop.getMessage(), 10);
        eventually(() -> assertThat(node.status("pickup").state().canIssue()).isTrue());
        assertThat(pickups.in("old").nextLong()).isEqualTo(11);
        assertThat(pickups.in("shop1").nextLong()).isEqualTo(41);
    }

    @Test
    void idsresumeMendsAPastYearOfASeriesWithoutAScope() {
        Node node = node().tag("bill", SERIES, YEARLY).start();
        IdSeries past = series(node, "bill").on(LocalDate.of(2020, 5, 5));
        past.nextStrings(9);
        store.sql().update("UPDATE id_series SET last_number = 2");
        assertThatThrownBy(past::nextString).isInstanceOf(CounterRewoundException.class);

        node.resume(Map.of("tag", "bill", "margin", "10", "apply", "true"));

        eventually(() -> assertThat(node.status("bill").state().canIssue()).isTrue());
        assertThat(past.nextString()).isEqualTo("A2020-0020");
        assertThat(node.tag("bill").nextString()).isEqualTo("A2025-0001");
    }

    @Test
    void aCrowdAtALockedCounterHoldsUpNoOtherScopeOrTag() {
        Node node = node().with("timeout=1s")
                .tag("pickup", SERIES, "scope=shop")
                .tag("other", SERIES)
                .start();
        IdSeries pickups = series(node, "pickup");
        pickups.in("locked").nextLong();

        new TransactionTemplate(new JdbcTransactionManager(store.sql().getDataSource()))
                .executeWithoutResult(status -> {
                    store.sql().queryForList("SELECT * FROM id_series FOR UPDATE");
                    CompletableFuture<List<Throwable>> crowd = CompletableFuture.supplyAsync(
                            () -> together(24, i -> catchThrowable(pickups.in("locked")::nextLong)));
                    eventually(() -> assertThat(node.status("pickup").waits()).isEqualTo(25));

                    assertThat(pickups.in("free").nextLong()).isEqualTo(1);
                    assertThat(node.tag("other").nextLong()).isEqualTo(1);
                    assertThat(crowd.join()).hasOnlyElementsOfType(StoreUnavailableException.class);
                });
    }

    @Test
    void aSeriesContinuesASegmentTagAndIsContinuedInTurn() {
        Node first = node().tag("old", YEARLY, "step=10", "headroom=0").start();
        first.tag("old").nextString();

        IdSeries bills =
                series(node().tag("bill", SERIES, YEARLY, "moved-from.tag=old").start(), "bill");
        long number = bills.parse(bills.nextString()).number();
        IdSeries before = bills.on(LocalDate.of(2024, 12, 31));

        assertThat(number).isGreaterThan(10);
        assertThatThrownBy(before::nextString).hasMessageContainingAll("for 2024", "continueAfter");
        before.continueAfter(70);
        assertThat(before.nextString()).isEqualTo("A2024-0071");

        Node last = node().tag("new", YEARLY, "moved-from.tag=bill").start();
        assertThat(bills.parse(last.tag("new").nextString()).number()).isEqualTo(number + 1);
        assertThatThrownBy(bills::nextString).hasMessageContaining("has moved");
    }

    @Test
    void aMoveThatCouldRepeatIdsIsRefusedWithItsCause() {
        Node node = node().tag("scoped", SERIES, "scope=shop")
                .tag("audited", SERIES, GAPLESS)
                .tag("ahead", SERIES, YEARLY)
                .tag("daily", "format=D{yyyyMMdd}-{number:4}")
                .start();
        series(node, "ahead").on(LocalDate.of(2030, 1, 1)).nextString();

        assertThat(node().tag("t", "moved-from.tag=scoped").refusal()).contains("one with a scope");
        assertThat(node().tag("t", "moved-from.tag=audited").refusal()).contains("gapless series");
        assertThat(node().tag("t", YEARLY, "moved-from.tag=ahead").refusal()).contains("2030, which has not begun");
        assertThat(node().tag("t", SERIES, GAPLESS, "moved-from.tag=daily").refusal())
                .contains("same reset, scope and gapless");
        assertThat(node().tag("t", SERIES, "format=D{yyyyMMdd}-{number:4}", "reset=monthly", "moved-from.tag=daily")
                        .refusal())
                .contains("could still give equal IDs");
    }
}
