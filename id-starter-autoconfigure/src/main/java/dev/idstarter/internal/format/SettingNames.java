package dev.idstarter.internal.format;

import dev.idstarter.internal.Text;

/** What the user has called the settings of a format, so that a message advises a change that the user can make. */
public record SettingNames(String tag, Notation notation) {

    enum Notation {
        /** The properties {@code prefix}, {@code date-pattern} and {@code digits}. */
        SHORT_FORM,
        /** The property {@code format}. */
        TEMPLATE,
        /** A short form from a store or a range server, which don't record which of the two notations was used. */
        EITHER,
        /** The arguments of {@code InMemoryIds.of}. */
        ARGUMENTS,
        /** The template of one scope. Its author knows of no tag and no property. */
        CHOSEN
    }

    /** Whether the format is one scope's, and not the tag's. */
    public boolean isChosen() {
        return notation == Notation.CHOSEN;
    }

    /** Begins a sentence about the format. */
    String subject() {
        return isChosen() ? "The format" : "Tag " + Text.quote(tag);
    }

    /** The setting that holds the number's width. */
    public String width() {
        return switch (notation) {
            case SHORT_FORM -> of("digits");
            case TEMPLATE, ARGUMENTS, CHOSEN -> "the width of {number} in " + of("format");
            case EITHER -> of("digits") + ", or the width of {number} in its format";
        };
    }

    /** The setting that holds the date fields. */
    public String date() {
        return of(notation == Notation.SHORT_FORM ? "date-pattern" : "format");
    }

    String of(String property) {
        if (isChosen()) {
            return property.equals("fiscal-year-starts") ? "the start of the fiscal year" : "the " + property;
        }
        if (notation != Notation.ARGUMENTS) {
            return Text.property(tag, property);
        }
        return switch (property) {
            case "format" -> "the template";
            case "fiscal-year-starts" -> "the argument fiscalYearStarts";
            default -> "the argument " + property;
        };
    }
}
