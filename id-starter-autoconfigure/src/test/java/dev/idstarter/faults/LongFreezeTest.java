package dev.idstarter.faults;

import static dev.idstarter.faults.Calls.awaitState;
import static org.assertj.core.api.Assertions.assertThat;

import dev.idstarter.faults.FaultSite.Store;
import dev.idstarter.harness.MovableClock;
import dev.idstarter.harness.Node;
import dev.idstarter.internal.engine.tag.TagStatus.State;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.locks.LockSupport;
import org.junit.jupiter.api.Test;

/**
 * MySQL frozen for 90 s after 30 s at 1,000 IDs a second, with default settings. The nodes' clocks run 30 times as fast as
 * real time, unless {@code -Dfreeze.speed=1}.
 */
class LongFreezeTest {

    private static final long SPEED = Long.getLong("freeze.speed", 30);
    private static final Duration MILLISECOND = Duration.ofMillis(1);

    private final MovableClock midday = MovableClock.at("2018-07-30T12:00:00Z");
    private final MovableClock nearMidnight = MovableClock.at("2018-07-30T23:58:45Z");
    /** Begins at the store's time, since time is reserved from whichever is later. */
    private final MovableClock present = new MovableClock(Instant.now());

    private final List<Long> snowflakes = new ArrayList<>();
    private final List<Long> keys = new ArrayList<>();
    private final List<String> numbers = new ArrayList<>();

    @Test
    void noCallFailsOrWaitsEvenAcrossMidnight() {
        try (FaultSite site = new FaultSite(Store.MYSQL)) {
            Node plain = site.backend.node().clock(midday).tag("key").start();
            Node dated = site.backend
                    .node()
                    .clock(nearMidnight)
                    .tag("number", "date-pattern=yyyyMMdd")
                    .start();
            present.set(Instant.now());
            Node timed = site.backend
                    .node()
                    .clock(present)
                    .tag("message", "strategy=snowflake")
                    .start();
            issueFor(30, plain, dated, timed);
            long waits = plain.status("key").waits() + dated.status("number").waits();

            site.server.freeze();
            issueFor(90, plain, dated, timed);

            assertThat(plain.status("key").waits() + dated.status("number").waits())
                    .isEqualTo(waits);
            assertThat(timed.status("message").waits()).isZero();
            System.out.printf(
                    "Left after the freeze: %,d keys and %,d numbers; waits before it: %d%n",
                    plain.status("key").buffered(), dated.status("number").buffered(), waits);
            awaitState(plain, List.of("key"), State.ON_BUFFER);
            awaitState(timed, List.of("message"), State.ON_BUFFER);
            site.server.thaw();
            awaitState(timed, List.of("message"), State.ISSUING);
            awaitState(plain, List.of("key"), State.ISSUING);
            awaitState(dated, List.of("number"), State.ISSUING);
        }
        assertThat(snowflakes.stream().map(id -> id >> 22).distinct().count())
                .as("one tick each")
                .isEqualTo(120_000);
        assertThat(keys.stream().distinct().count()).isEqualTo(120_000);
        assertThat(numbers.stream().distinct().count()).isEqualTo(120_000);
        assertThat(numbers.subList(74_999, 75_001)).containsExactly("2018073075000", "201807311");
    }

    private void issueFor(int seconds, Node plain, Node dated, Node timed) {
        var message = timed.tag("message");
        var key = plain.tag("key");
        var number = dated.tag("number");
        long began = System.nanoTime();
        for (long millis = 1; millis <= seconds * 1000L; millis++) {
            keys.add(key.nextLong());
            numbers.add(number.nextString());
            snowflakes.add(message.nextLong());
            present.advance(MILLISECOND);
            midday.advance(MILLISECOND);
            nearMidnight.advance(MILLISECOND);
            LockSupport.parkNanos(began + millis * MILLISECOND.toNanos() / SPEED - System.nanoTime());
        }
    }
}
