package dev.idstarter.internal.engine.store;

import static dev.idstarter.harness.Threads.eventually;
import static dev.idstarter.harness.Threads.together;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;

import dev.idstarter.StoreUnavailableException;
import java.time.Clock;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;

class StoreLaneTest {

    @Test
    void theWorkOfCallersThatHaveGivenUpIsNotDoneWhenTheStoreIsBack() {
        try (StoreExecutor executor =
                StoreExecutor.start("test", Duration.ofMillis(100), Clock.systemUTC(), Duration.ZERO, false)) {
            StoreLane lane = new StoreLane("tag 't'", executor);
            CompletableFuture<Boolean> back = new CompletableFuture<>();
            AtomicInteger begun = new AtomicInteger();

            List<Throwable> failures = together(
                    200,
                    caller -> catchThrowable(() -> lane.call("write", () -> {
                        begun.incrementAndGet();
                        return back.join();
                    })));
            back.complete(true);
            // The lane's work runs in order, so this comes after any that was left.
            eventually(() -> assertThat(catchThrowable(() -> lane.call("read", () -> true)))
                    .isNull());

            assertThat(failures).hasOnlyElementsOfType(StoreUnavailableException.class);
            assertThat(begun).hasValueLessThanOrEqualTo(StoreExecutor.THREADS);
        }
    }
}
