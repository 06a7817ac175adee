package dev.idstarter.harness;

import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;

class InterleavingsIT {

    @Test
    void aLostUpdateIsFound() {
        assertThatThrownBy(() -> Interleavings.explore(60, () -> {
                    AtomicInteger counter = new AtomicInteger();
                    Runnable increment = () -> counter.set(counter.get() + 1);
                    return List.of(new Race()
                            .caller(increment)
                            .caller(increment)
                            .after(() -> Race.require(counter.get() == 2, "both increments count")));
                }))
                .hasMessageContaining("Broken: both increments count");
    }
}
