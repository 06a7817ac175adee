package dev.idstarter.internal.engine;

import dev.idstarter.internal.format.Reset;
import java.time.LocalDate;

/** Names the counter of one tag and period. */
public record CounterKey(String tag, Reset reset, LocalDate period) {

    /** What follows the tag in the name of the row or key: {@code @20180730}, or nothing for a tag that never resets. */
    public String suffix() {
        return reset.suffix(period);
    }

    public String name() {
        return tag + suffix();
    }
}
