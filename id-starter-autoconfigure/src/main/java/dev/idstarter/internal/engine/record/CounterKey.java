package dev.idstarter.internal.engine.record;

import static dev.idstarter.internal.Text.quote;

import dev.idstarter.internal.format.Reset;
import java.time.LocalDate;

/**
 * Names the counter of one tag, scope and period.
 *
 * @param scope the scope's values as they are stored; empty for a tag without a scope
 * @param storedAs the tag whose name the row has. A series that was renamed goes on in the rows of its first name
 */
public record CounterKey(String tag, Reset reset, LocalDate period, String scope, String storedAs) {

    public CounterKey(String tag, Reset reset, LocalDate period, String scope) {
        this(tag, reset, period, scope, tag);
    }

    public CounterKey(String tag, Reset reset, LocalDate period) {
        this(tag, reset, period, "");
    }

    /** As the end of a sentence, such as {@code " in scope 'acme/MUM' for 2026"}. */
    public String inWords() {
        return (scope.isEmpty() ? "" : " in scope " + quote(scope)) + reset.during(period);
    }

    /** What follows the tag in the name of the row or key: {@code @20180730}, or nothing for a tag that never resets. */
    public String suffix() {
        return reset.suffix(period);
    }

    public String name() {
        return tag + suffix();
    }
}
