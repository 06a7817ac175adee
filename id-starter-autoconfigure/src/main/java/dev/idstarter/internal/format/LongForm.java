package dev.idstarter.internal.format;

import static dev.idstarter.internal.Text.quote;

import org.jspecify.annotations.Nullable;

/** A format's IDs as {@code nextLong} gives them: without the prefix, and so without leading zeros. */
record LongForm(IdFormat format) {

    /** True if the IDs are a prefix, a date and a decimal number. {@link #whyNot} has the further conditions for issuing. */
    boolean exists() {
        return format.template().shortForm() && format.style().alphabet() == Alphabet.DECIMAL;
    }

    /** Why the IDs can't be longs, with the fix; null if they can. */
    @Nullable
    String whyNot() {
        IdTemplate template = format.template();
        String reason;
        if (!template.shortForm()) {
            reason = "their format " + format.shape()
                    + " is more than a prefix, a date and a number. Use them as strings.";
        } else if (!exists()) {
            reason = "their alphabet has letters. Use them as strings.";
        } else if (template.parts().stream().anyMatch(TemplatePart.Literal.class::isInstance)) {
            reason = "the date pattern " + quote(template.datePattern()) + " has a separator. Use them as strings.";
        } else if (format.hasDate() && format.digits() == 0) {
            reason = "they have a date but no fixed width. Use them as strings, or set "
                    + format.names().width() + ".";
        } else if (width() > IdFormat.MOST_DIGITS) {
            reason = "they are " + width() + " digits wide, and a long holds 18. Use them as strings, or lower "
                    + format.names().width() + ".";
        } else if (format.digits() > format.narrowest() && template.dates().isAmbiguousWithoutLeadingZero()) {
            reason = "without its leading zero, one could equal an ID from when the tag had fewer digits. Use them as"
                    + " strings, or add a tag whose date begins with the year.";
        } else {
            return null;
        }
        return "The IDs of tag " + quote(format.tag()) + " can't be a long: " + reason;
    }

    /** The ID as text, with the prefix and the leading zeros that the long has lost. */
    String toText(String digits) {
        String significant = digits.replaceFirst("^0+(?=.)", "");
        return format.prefix() + "0".repeat(Math.max(0, width() - significant.length())) + significant;
    }

    private int width() {
        return format.template().fixedWidth() + format.digits() + format.style().checkWidth();
    }
}
