package dev.idstarter.internal.engine.tag;

import static org.assertj.core.api.Assertions.assertThat;

import dev.idstarter.internal.engine.record.CounterKey;
import dev.idstarter.internal.format.Reset;
import dev.idstarter.internal.strategy.series.SeriesStore;
import java.time.LocalDate;
import org.junit.jupiter.api.Test;

class SeenCountersTest {

    private static CounterKey key(int scope) {
        return new CounterKey("t", Reset.NEVER, LocalDate.EPOCH, "s" + scope);
    }

    @Test
    void idleCountersAreForgottenAndABusyOneKeepsItsHighest() {
        SeenCounters seen = new SeenCounters();
        seen.saw(key(0), 9);

        for (int scope = 1; scope <= SeenCounters.REMEMBERED; scope++) {
            seen.saw(key(scope), 1);
            seen.saw(key(0), 3);
        }

        assertThat(seen.highest(key(1))).isEqualTo(SeriesStore.NONE);
        assertThat(seen.highest(key(2))).isEqualTo(1);
        assertThat(seen.watched()).hasSize(SeenCounters.WATCHED).containsEntry(key(0), 9L);
    }
}
