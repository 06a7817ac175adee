package dev.idstarter.faults;

import static dev.idstarter.faults.Calls.awaitState;
import static dev.idstarter.faults.Calls.untilItFails;
import static dev.idstarter.harness.Threads.eventually;
import static dev.idstarter.harness.Threads.times;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.idstarter.CounterRewoundException;
import dev.idstarter.faults.FaultSite.Store;
import dev.idstarter.harness.MovableClock;
import dev.idstarter.harness.Node;
import dev.idstarter.internal.engine.tag.TagStatus.State;
import dev.idstarter.testservers.RedisServer;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Stores that forget, at awkward moments. */
class RewindTest {

    private static final List<String> SEGMENT = List.of("segment");

    private FaultSite site;

    @AfterEach
    void mend() {
        if (site != null) {
            site.close();
        }
    }

    @ParameterizedTest
    @EnumSource(names = {"MYSQL", "POSTGRESQL", "REDIS"})
    void restoringACopyFromBeforeTodayStopsEveryNodeAndOpensNoSecondCounter(Store store) {
        site = new FaultSite(store);
        MovableClock clock = MovableClock.at("2018-07-30T12:00:00Z");
        Node.Builder builder = site.node()
                .clock(clock)
                .with("verify-interval=50ms", "tags[segment].date-pattern=yyyyMMdd", "tags[segment].digits=8");
        Node node = builder.start();
        site.tags().forEach(tag -> node.tag(tag).nextLong());
        Runnable restore = site.backUp();
        clock.set("2018-07-31T12:00:00Z");
        site.tags()
                .forEach(tag -> assertThat(times(30, node.tag(tag)::nextLong)).endsWith(2018073100000030L));

        restore.run();

        awaitState(node, site.tags(), State.STOPPED);
        eventually(() -> assertThat(site.tags()).allMatch(tag -> site.backend.state(tag, "stop_mark") != null));
        Node later = builder.start();
        assertThat(site.backend.counter("segment@20180731")).isNull();
        for (String tag : site.tags()) {
            assertThatThrownBy(later.tag(tag)::nextLong).isInstanceOf(CounterRewoundException.class);
            site.backend.resume(untilItFails(later.tag(tag)).thrown().getMessage(), 100);
        }
        awaitState(node, site.tags(), State.ISSUING);
        awaitState(later, site.tags(), State.ISSUING);
        for (String tag : site.tags()) {
            assertThat(List.of(node.tag(tag).nextLong(), later.tag(tag).nextLong()))
                    .doesNotHaveDuplicates()
                    .allMatch(id -> id > 2018073100000100L);
        }
    }

    @ParameterizedTest
    @EnumSource(names = {"MYSQL", "POSTGRESQL", "REDIS"})
    void aNodeThatSleptThroughAStopAndItsResumeDropsWhatItHeld(Store store) {
        site = new FaultSite(store);
        Node sleeper = site.nodeBehindProxy().with("verify-interval=50ms").start();
        Node awake = site.node().with("verify-interval=50ms").start();
        assertThat(sleeper.tag("segment").nextLong()).isEqualTo(1);
        site.proxy.refuse();
        site.proxy.cutAll();
        awaitState(sleeper, SEGMENT, State.ON_BUFFER);

        site.backend.setCounter("segment", 0);
        eventually(() -> assertThat(site.backend.state("segment", "stop_mark")).isEqualTo("20"));
        site.backend.resume(untilItFails(awake.tag("segment")).thrown().getMessage(), 100);
        awaitState(awake, SEGMENT, State.ISSUING);
        site.proxy.heal();

        awaitState(sleeper, SEGMENT, State.ISSUING);
        assertThat(sleeper.tag("segment").nextLong()).isGreaterThan(100);
    }

    @ParameterizedTest
    @EnumSource(names = {"MYSQL", "POSTGRESQL", "REDIS"})
    void aMarkThatCannotBeWrittenKeepsTheTagStoppedUntilItCan(Store store) {
        site = new FaultSite(store);
        Node node = site.node().with("verify-interval=50ms").tag("other").start();
        allowMarks(false);
        try {
            site.backend.setCounter("segment", 3);
            awaitState(node, SEGMENT, State.STOPPED);

            site.backend.setCounter("segment", 500);
            // This is found only by a round that has also seen the first counter overtaken.
            site.backend.setCounter("other", 3);
            awaitState(node, List.of("other"), State.STOPPED);

            assertThatThrownBy(node.tag("segment")::nextLong).isInstanceOf(CounterRewoundException.class);
            assertThat(site.backend.state("segment", "stop_mark")).isNull();
        } finally {
            allowMarks(true);
        }

        eventually(() -> assertThat(site.backend.state("segment", "stop_mark")).isEqualTo("10"));
        assertThatThrownBy(site.node().start().tag("segment")::nextLong).isInstanceOf(CounterRewoundException.class);
    }

    private void allowMarks(boolean allowed) {
        if (site.server instanceof RedisServer redis) {
            redis.call("acl", "setuser", "default", allowed ? "+hset" : "-hset");
        } else {
            site.database.execute("ALTER TABLE id_tag_state "
                    + (allowed ? "DROP CONSTRAINT no_marks" : "ADD CONSTRAINT no_marks CHECK (stop_mark IS NULL)"));
        }
    }

    @ParameterizedTest
    @EnumSource(names = {"POSTGRESQL", "REDIS"})
    void withoutRegularChecksAReservationFindsTheRewindAndAResumeIsStillNoticed(Store store) {
        site = new FaultSite(store);
        Node node = site.node().with("verify-interval=0").start();
        site.tags().forEach(tag -> times(3, node.tag(tag)::nextLong));

        site.backend.setCounter("segment", 0);
        if (store.isSql()) {
            site.sql().sql().update("UPDATE id_sequence SET current_value = 1");
        }

        awaitState(node, site.tags(), State.ISSUING);
        for (String tag : site.tags()) {
            List<Long> numbers = new ArrayList<>();
            assertThatThrownBy(() -> times(8, () -> numbers.add(node.tag(tag).nextLong() % 100_000_000)))
                    .isInstanceOf(CounterRewoundException.class);
            assertThat(numbers).allMatch(number -> number > 3);
            eventually(() -> assertThat(site.backend.state(tag, "stop_mark")).isNotNull());
            site.backend.resume(untilItFails(node.tag(tag)).thrown().getMessage(), 100);
        }
        awaitState(node, site.tags(), State.ISSUING);
        site.tags()
                .forEach(tag ->
                        assertThat(node.tag(tag).nextLong() % 100_000_000).isGreaterThan(100));
    }
}
