package dev.idstarter.internal.strategy.series;

import static dev.idstarter.internal.Text.quote;
import static dev.idstarter.internal.Text.value;

import dev.idstarter.IdGenerationException;
import dev.idstarter.SeriesFormat;
import dev.idstarter.internal.SetupException;
import dev.idstarter.internal.engine.record.FormatHistory;
import dev.idstarter.internal.engine.tag.TagClock;
import dev.idstarter.internal.engine.tag.TagContext;
import dev.idstarter.internal.format.ChosenTemplate;
import dev.idstarter.internal.format.IdFormat;
import dev.idstarter.internal.strategy.series.ScopeRows.FormatRow;
import java.time.DateTimeException;
import java.time.LocalDate;
import java.time.Month;
import java.time.ZoneId;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * The format in which one scope is numbered.
 *
 * @param chosen as the scope has given it; null if {@code format} is the tag's
 * @param row the scope's row with this format in it
 */
record ScopeFormat(
        TagContext tag, IdFormat format, @Nullable SeriesFormat chosen, FormatRow row) {

    private static final String TEMPLATE = "chosen.template";
    private static final String FISCAL = "chosen.fiscal-year-starts";
    private static final String ZONE = "chosen.zone";

    /** Throws {@link IllegalArgumentException} for a format that no scope of this tag can have. */
    static ScopeFormat compile(TagContext tag, @Nullable SeriesFormat chosen) {
        if (chosen == null) {
            throw new IllegalArgumentException("Give a format, such as INV-{yyyy}-{number:4}.");
        }
        IdFormat format = ChosenTemplate.compile(
                tag.format(), chosen.template(), chosen.fiscalYearStarts().orElse(null));
        Map<String, String> properties = new TreeMap<>(format.properties());
        properties.put(TEMPLATE, chosen.template());
        chosen.fiscalYearStarts().ifPresent(month -> properties.put(FISCAL, value(month)));
        chosen.zone().ifPresent(zone -> properties.put(ZONE, zone.getId()));
        return new ScopeFormat(
                tag, format, chosen, new FormatRow(FormatHistory.line(properties), format.maxNumber(), List.of()));
    }

    /** From the recorded properties and not from the template, so that a later change of the tag changes no scope's format. */
    static ScopeFormat read(TagContext tag, FormatRow row) {
        if (row.chosen().isEmpty()) {
            return new ScopeFormat(tag, tag.format(), null, row);
        }
        Map<String, String> properties = FormatHistory.properties(row.chosen());
        try {
            SeriesFormat chosen = SeriesFormat.of(properties.getOrDefault(TEMPLATE, ""));
            String fiscal = properties.get(FISCAL);
            String zone = properties.get(ZONE);
            chosen = fiscal == null ? chosen : chosen.fiscalYearStarts(Month.valueOf(fiscal.toUpperCase(Locale.ROOT)));
            chosen = zone == null ? chosen : chosen.zone(ZoneId.of(zone));
            return new ScopeFormat(tag, ChosenTemplate.read(tag.name(), properties), chosen, row);
        } catch (IllegalArgumentException | DateTimeException | SetupException e) {
            throw new IdGenerationException(
                    "A scope of tag " + quote(tag.name()) + " has the stored format " + quote(row.chosen())
                            + ", which this node can't read. Call useFormat for that scope again.",
                    e);
        }
    }

    /** As the format of a scope that has printed these. */
    ScopeFormat after(List<String> printed) {
        return new ScopeFormat(tag, format, chosen, new FormatRow(row.chosen(), row.maxNumber(), printed));
    }

    /** As it stands among {@link FormatRow#printed}. */
    String line() {
        return FormatHistory.line(format.properties());
    }

    boolean isPrinted() {
        return row.printed().contains(line());
    }

    LocalDate today() {
        ZoneId zone = chosen == null ? null : chosen.zone().orElse(null);
        return (zone == null ? tag.clock() : new TagClock(tag.clock().store(), zone, format.reset())).today();
    }

    /** As the API shows it. */
    SeriesFormat described() {
        if (chosen != null) {
            return chosen;
        }
        SeriesFormat own = SeriesFormat.of(format.written()).zone(tag.clock().zone());
        Month fiscal = format.fiscalYearStarts();
        return fiscal == null ? own : own.fiscalYearStarts(fiscal);
    }
}
