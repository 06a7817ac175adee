package dev.idstarter.internal.strategy.series;

import dev.idstarter.ParsedId;
import dev.idstarter.internal.engine.record.CounterKey;
import dev.idstarter.internal.format.IdFormat;
import dev.idstarter.internal.format.IdPrinter;
import dev.idstarter.internal.format.Reset;
import java.time.LocalDate;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Reads the IDs of one scope.
 *
 * @param formats the present one, and then the former ones, each alone
 * @param values the scope's
 */
record ScopeHistory(ScopeFormat present, List<IdFormat> formats, List<String> values) {

    static ScopeHistory of(ScopeFormat present, List<IdFormat> former, List<String> values) {
        List<IdFormat> all = Stream.concat(Stream.of(present.format().withFormer(List.of())), former.stream())
                .distinct()
                .toList();
        return new ScopeHistory(present, all, values);
    }

    /** A printer for each other format that numbers this one's day from the same counter. */
    List<IdPrinter> beside(IdPrinter printer) {
        IdFormat own = printer.format().withFormer(List.of());
        return formats.stream()
                .filter(format -> format.reset() == own.reset() && !format.equals(own))
                .flatMap(format -> Stream.ofNullable(printer(format, printer.day())))
                .toList();
    }

    /** A printer for each format that takes its numbers from this counter. */
    List<IdPrinter> printersOf(CounterKey key) {
        Reset ofTag = present.tag().format().reset();
        return formats.stream()
                .flatMap(format -> Stream.ofNullable(
                        printer(format, format.reset() == Reset.NEVER ? present.today() : key.period())))
                .filter(printer -> {
                    CounterKey its = StoredScope.key(printer, ofTag);
                    return its.scope().equals(key.scope()) && its.period().equals(key.period());
                })
                .toList();
    }

    /** Null if the format can't print that day, and so has no ID of it. */
    @Nullable
    IdPrinter printer(IdFormat format, LocalDate day) {
        try {
            return format.printer(day, values);
        } catch (IllegalArgumentException unprintable) {
            return null;
        }
    }

    /** The parts of an ID that this scope could have got in that format; null for any other text. */
    @Nullable
    ParsedId parseOwn(IdFormat format, String id) {
        if (!id.startsWith(format.prefix())) {
            return null;
        }
        try {
            ParsedId parsed = format.parse(id, values);
            boolean own = parsed.scope().entrySet().stream()
                    .allMatch(part ->
                            part.getValue().equals(values.get(format.scope().indexOf(part.getKey()))));
            return own ? parsed : null;
        } catch (IllegalArgumentException other) {
            return null;
        }
    }

    /** The scope's own reading comes first, since a format that prints the scope could take the ID for another scope's. */
    ParsedId parse(String id) {
        ParsedId any = together().parse(id, values);
        return formats.stream()
                .map(format -> parseOwn(format, id))
                .filter(Objects::nonNull)
                .findFirst()
                .orElse(any);
    }

    ParsedId read(String text) {
        return parse(together().read(text, values).id());
    }

    private IdFormat together() {
        return present.format().withFormer(formats);
    }
}
