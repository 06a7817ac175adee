package dev.idstarter.test;

import dev.idstarter.IdGenerationException;
import dev.idstarter.internal.Text;

/** A real tag's refusals advise a change to a property. A stand-in reads no property, so its own name the arguments. */
final class Advice {

    private Advice() {}

    static String forArguments(IdGenerationException refusal) {
        return String.valueOf(refusal.getMessage())
                .replace(", or set " + property("reset") + " to never", "")
                .replace(property("digits") + ", or the width in its format,", property("digits"))
                .replace("Outside YAML, leave out", "Leave out")
                .replace("a name from its scope", "a name that you also pass as the argument scope,")
                .replace(
                        property("fiscal-year-starts") + " to a month, such as april",
                        "the argument fiscalYearStarts, as in of(template, clock, Month.APRIL)")
                .replace(property("fiscal-year-starts"), "the argument fiscalYearStarts")
                .replace(property("scope"), "the argument scope")
                .replace(property("digits"), "the width of {number} in the template")
                .replace(property("format"), "the template");
    }

    private static String property(String name) {
        return Text.property(InMemoryIds.TAG, name);
    }
}
