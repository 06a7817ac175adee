package dev.idstarter.internal.engine.tag;

import static dev.idstarter.internal.Text.grouped;
import static dev.idstarter.internal.Text.property;
import static dev.idstarter.internal.Text.quote;

import dev.idstarter.ParsedId;
import dev.idstarter.internal.SetupException;
import dev.idstarter.internal.engine.record.TagSettings;
import dev.idstarter.internal.engine.store.Ceiling;
import dev.idstarter.internal.format.IdFormat;
import java.math.BigDecimal;
import java.time.LocalDate;
import org.jspecify.annotations.Nullable;

/** An ID that an earlier issuer gave out, above which the counter of its day's period must stand. */
public record Floor(LocalDate day, long number) {

    /** Decodes the result of a floor query; null if it sets no floor. */
    public static @Nullable Floor decode(
            @Nullable Object result, TagSettings settings, IdFormat format, TagClock clock, Ceiling ceiling) {
        if (result instanceof Double || result instanceof Float) {
            throw refused(
                    settings,
                    result.toString(),
                    "is a floating-point number and may be rounded down. Cast it to an integer.");
        }
        String text = result instanceof Number
                ? new BigDecimal(result.toString()).stripTrailingZeros().toPlainString()
                : result == null ? "" : result.toString().strip();
        if (text.isEmpty() || text.equals("0")) {
            return null;
        }
        ParsedId id;
        try {
            id = result instanceof Number ? format.parseLongForm(text) : format.parseEitherForm(text);
        } catch (IllegalArgumentException e) {
            throw refused(settings, text, "does not decode. " + e.getMessage());
        }
        if (id.number() > format.maxNumber()) {
            throw refused(
                    settings, text, "does not fit: the tag's highest number is " + grouped(format.maxNumber()) + ".");
        }
        LocalDate today = clock.today();
        LocalDate day = id.date().orElse(today);
        if (day.isAfter(clock.dayAt(clock.store().limit()))) {
            throw refused(settings, text, "has a date beyond the store's time plus id-starter.max-clock-skew.");
        }
        boolean past = settings.reset().periodOf(day).isBefore(settings.reset().periodOf(today));
        if (past) {
            return null;
        }
        if (id.number() > ceiling.highest()) {
            throw new SetupException(problem(settings, text, "does not fit the counter's column."), ceiling.remedy());
        }
        return new Floor(day, id.number());
    }

    private static String problem(TagSettings settings, String result, String reason) {
        return "The floor query of tag " + quote(settings.tag()) + " returned " + quote(result) + ", which " + reason;
    }

    private static SetupException refused(TagSettings settings, String result, String reason) {
        return new SetupException(
                problem(settings, result, reason),
                "Change " + property(settings.tag(), "floor-query")
                        + " to select the highest ID of this tag's format, or change the format to match.");
    }
}
