package dev.idstarter.internal.strategy.series;

import static java.util.stream.Collectors.joining;

import dev.idstarter.internal.engine.record.CounterKey;
import dev.idstarter.internal.format.IdPrinter;
import dev.idstarter.internal.format.Reset;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/**
 * A scope as a counter's row spells it. The values have slashes between them, and a tilde marks a slash or a tilde within
 * one. A year, its January and 1 January all begin on one day, so the counters of a format that resets otherwise than its
 * tag have a tilde and a letter appended.
 */
public final class StoredScope {

    private static final Map<String, Reset> ENDINGS =
            new TreeMap<>(Map.of("~N", Reset.NEVER, "~Y", Reset.YEARLY, "~M", Reset.MONTHLY, "~D", Reset.DAILY));

    private StoredScope() {}

    public static String of(List<String> values) {
        return values.stream()
                .map(value -> value.replace("~", "~~").replace("/", "~/"))
                .collect(joining("/"));
    }

    /** The counter from which a printer takes its numbers. */
    static CounterKey key(IdPrinter printer, Reset ofTag) {
        Reset reset = printer.format().reset();
        String ending = reset == ofTag
                ? ""
                : "~" + Character.toUpperCase(reset.toString().charAt(0));
        return new CounterKey(
                printer.format().tag(), reset, reset.periodOf(printer.day()), of(printer.scope()) + ending);
    }

    /** The spellings of a scope for the resets that are not the tag's. */
    public static List<String> withEndings(String scope) {
        return ENDINGS.keySet().stream().map(scope::concat).toList();
    }

    /** The reset of the counter that has this spelling and period. */
    static Reset resetOf(String stored, LocalDate period, Reset ofTag) {
        Reset reset = ENDINGS.getOrDefault(ending(stored), ofTag);
        return reset == Reset.YEARLY ? Reset.yearlyFrom(period.getMonth()) : reset;
    }

    public static List<String> values(String stored) {
        String scope = stored.substring(0, stored.length() - ending(stored).length());
        List<String> values = new ArrayList<>();
        StringBuilder value = new StringBuilder();
        for (int at = 0; at < scope.length(); at++) {
            if (scope.charAt(at) == '/') {
                values.add(value.toString());
                value.setLength(0);
            } else {
                at += scope.charAt(at) == '~' && at + 1 < scope.length() ? 1 : 0;
                value.append(scope.charAt(at));
            }
        }
        if (!scope.isEmpty()) {
            values.add(value.toString());
        }
        return values;
    }

    /** Empty if there is none. The tildes of a value come in pairs. */
    private static String ending(String stored) {
        String unpaired = stored.replace("~~", "--");
        String last = unpaired.substring(Math.max(0, unpaired.length() - 2));
        return ENDINGS.containsKey(last) ? last : "";
    }
}
