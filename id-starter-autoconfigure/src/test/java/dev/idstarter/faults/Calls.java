package dev.idstarter.faults;

import static dev.idstarter.harness.Threads.eventually;
import static dev.idstarter.harness.Threads.together;
import static org.assertj.core.api.Assertions.assertThat;

import dev.idstarter.IdGenerationException;
import dev.idstarter.IdGenerator;
import dev.idstarter.StoreUnavailableException;
import dev.idstarter.harness.Node;
import dev.idstarter.internal.engine.tag.TagStatus.State;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;

/** Calls whose time is what a test is about. */
final class Calls {

    /** What a busy machine may add to a limit. */
    static final Duration SLACK = Duration.ofMillis(700);

    record Failure(IdGenerationException thrown, Duration took) {}

    private Calls() {}

    static Duration since(long nanos) {
        return Duration.ofNanos(System.nanoTime() - nanos);
    }

    /** Uses up what the tag holds, and returns how the next call ends. */
    static Failure untilItFails(IdGenerator ids) {
        for (int i = 0; i < 100; i++) {
            long began = System.nanoTime();
            try {
                ids.nextLong();
            } catch (IdGenerationException e) {
                return new Failure(e, since(began));
            }
        }
        throw new AssertionError("Tag " + ids.tag() + " goes on issuing");
    }

    /** Each tag gives more IDs than it can have held, within three seconds from now. */
    static void assertBackWithinThreeSeconds(Node node, List<String> tags) {
        long began = System.nanoTime();
        together(tags.size(), i -> {
            eventually(() -> assertThat(batchOrNone(node.tag(tags.get(i)))).hasSize(25));
            return i;
        });
        assertThat(since(began)).isLessThan(Duration.ofSeconds(3));
    }

    private static long[] batchOrNone(IdGenerator ids) {
        try {
            return ids.nextLongs(25);
        } catch (StoreUnavailableException e) {
            return new long[0];
        }
    }

    static void awaitState(Node node, List<String> tags, State state) {
        eventually(() -> assertThat(tags)
                .allSatisfy(tag -> assertThat(node.status(tag).state()).as(tag).isEqualTo(state)));
    }

    /** Waits as a driver does that takes no notice of interrupts. */
    static void hang(CountDownLatch until) {
        long began = System.nanoTime();
        while (until.getCount() > 0 && since(began).toSeconds() < 30) {
            Thread.interrupted();
            LockSupport.parkNanos(TimeUnit.MILLISECONDS.toNanos(2));
        }
    }
}
