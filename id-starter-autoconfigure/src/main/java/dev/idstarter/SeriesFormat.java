package dev.idstarter;

import java.time.Month;
import java.time.ZoneId;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * The format that one scope of a series has chosen, as an immutable value. What a template may hold depends on the tag, so
 * {@link IdSeries#preview} and {@link IdSeries#useFormat} check it. Every refusal is an {@code IllegalArgumentException}
 * whose message is written for the person who typed the template.
 */
public final class SeriesFormat {

    private static final int LONGEST = 200;

    private final String template;
    private final @Nullable Month fiscalYearStarts;
    private final @Nullable ZoneId zone;

    private SeriesFormat(String template, @Nullable Month fiscalYearStarts, @Nullable ZoneId zone) {
        this.template = template;
        this.fiscalYearStarts = fiscalYearStarts;
        this.zone = zone;
    }

    /**
     * A format in the tag's fiscal year and zone. The numbers begin again with the finest date field that it prints.
     *
     * @param template as a tag's {@code format}, such as {@code INV-{yyyy}-{number:4}}
     * @throws IllegalArgumentException if it is null, blank, or longer than 200 characters
     */
    public static SeriesFormat of(String template) {
        if (template == null || template.length() > LONGEST || template.isBlank()) {
            throw new IllegalArgumentException(
                    "A format has 1 to " + LONGEST + " characters, such as INV-{yyyy}-{number:4}.");
        }
        return new SeriesFormat(template, null, null);
    }

    /** With the month in which {@code {fiscal:yyyy}} and the other fiscal fields change. */
    public SeriesFormat fiscalYearStarts(Month month) {
        return new SeriesFormat(template, given(month, "the month in which the fiscal year starts"), zone);
    }

    /** Empty for the tag's. */
    public Optional<Month> fiscalYearStarts() {
        return Optional.ofNullable(fiscalYearStarts);
    }

    /** With the time zone that decides when the scope's day begins. */
    public SeriesFormat zone(ZoneId other) {
        return new SeriesFormat(template, fiscalYearStarts, given(other, "a time zone"));
    }

    /** Empty for the tag's. */
    public Optional<ZoneId> zone() {
        return Optional.ofNullable(zone);
    }

    /** The template as it was given. */
    public String template() {
        return template;
    }

    private static <T> T given(@Nullable T value, String what) {
        if (value == null) {
            throw new IllegalArgumentException("Choose " + what + ".");
        }
        return value;
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof SeriesFormat that
                && template.equals(that.template)
                && fiscalYearStarts == that.fiscalYearStarts
                && Objects.equals(zone, that.zone);
    }

    @Override
    public int hashCode() {
        return Objects.hash(template, fiscalYearStarts, zone);
    }

    /** Shows a control character as a question mark, so that a template can't break a log line. */
    @Override
    public String toString() {
        return template.replaceAll("[\\p{C}\\p{Zl}\\p{Zp}]", "?")
                + (fiscalYearStarts == null ? "" : ", fiscal year from " + fiscalYearStarts)
                + (zone == null ? "" : ", zone " + zone);
    }
}
