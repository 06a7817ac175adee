package dev.idstarter.internal.format;

import static dev.idstarter.internal.Text.quote;

import dev.idstarter.internal.SetupException;
import dev.idstarter.internal.format.SettingNames.Notation;
import java.time.Month;
import java.util.Map;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Compiles the template that a scope has chosen. The scope's names, the alphabet and the check digit stay the tag's. */
public final class ChosenTemplate {

    /** The two that are no control characters, which every template is refused for. */
    private static final Pattern LINE_BREAK = Pattern.compile("[\\p{Zl}\\p{Zp}]");

    private ChosenTemplate() {}

    static String unusable(String template, String reason) {
        return "The format " + quote(template) + " can't be used: " + reason + ".";
    }

    /**
     * Throws {@link IllegalArgumentException}, with a message that names no property.
     *
     * @param tag the tag's own format
     * @param fiscalYearStarts null for the tag's
     */
    public static IdFormat compile(IdFormat tag, String template, @Nullable Month fiscalYearStarts) {
        if (LINE_BREAK.matcher(template).find()) {
            throw new IllegalArgumentException(unusable(template, "it has a line break") + " Write it on one line.");
        }
        IdFormat format;
        try {
            format = settings(tag, template, fiscalYearStarts).compile(Notation.CHOSEN);
        } catch (SetupException e) {
            throw new IllegalArgumentException(e.getMessage());
        }
        if (!survivesRecording(format)) {
            throw new IllegalArgumentException("The format " + quote(template)
                    + " can't be saved. Shorten it, or give each date field its own braces, as in {yyyy}-{MM}.");
        }
        return format;
    }

    /** A reset that is longer than the tag's own date calls for is the application's decision, so it holds for each scope. */
    private static FormatSettings settings(IdFormat tag, String template, @Nullable Month chosen) {
        DateFields dates = TemplateParser.parse(
                        new SettingNames(tag.tag(), Notation.CHOSEN), template, tag.scope(), Month.JANUARY)
                .template()
                .dates();
        Reset finest = dates.reset(null);
        boolean longer = tag.reset() != tag.template().dates().reset(null)
                && tag.reset() != finest
                && tag.reset().spans(finest);
        Reset reset = longer ? Reset.named(tag.reset().toString()) : null;
        // January is the calendar year, which a settings screen may send with any template.
        Month starts = dates.hasFiscalField() || reset == Reset.YEARLY
                ? (chosen != null ? chosen : tag.fiscalYearStarts())
                : (chosen == Month.JANUARY ? null : chosen);
        return new FormatSettings(
                tag.tag(),
                template,
                null,
                null,
                null,
                reset,
                starts,
                tag.scope(),
                tag.style().alphabet(),
                tag.checkDigit(),
                null);
    }

    /** A store keeps the canonical spelling, which can be too long, or end in a space that stood within braces. */
    private static boolean survivesRecording(IdFormat format) {
        try {
            return read(format.tag(), format.properties()).equals(format);
        } catch (SetupException unreadable) {
            return false;
        }
    }

    /** As {@link IdFormat#ofProperties}, for a format whose messages name no property. */
    public static IdFormat read(String tag, Map<String, String> properties) {
        return FormatProperties.read(tag, properties, Notation.CHOSEN);
    }
}
