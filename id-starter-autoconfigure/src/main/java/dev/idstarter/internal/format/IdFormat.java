package dev.idstarter.internal.format;

import static dev.idstarter.internal.Text.property;
import static dev.idstarter.internal.Text.quote;

import dev.idstarter.ParsedId;
import java.time.LocalDate;
import org.jspecify.annotations.Nullable;

/**
 * The shape of a tag's IDs: prefix, date, number and check digit.
 *
 * @param digits the width to which this node pads; 0 for none
 * @param narrowest the least width that the tag has had, and {@code widest} the greatest; parsing accepts that range
 */
public record IdFormat(
        String tag,
        String prefix,
        DatePattern pattern,
        Reset reset,
        int digits,
        boolean luhn,
        int narrowest,
        int widest) {

    public static final int MOST_DIGITS = 18;

    private static final char ANY_DIGIT = '\0';

    public IdFormat withWidths(int narrowest, int widest) {
        return new IdFormat(tag, prefix, pattern, reset, digits, luhn, narrowest, widest);
    }

    public Stamp stamp(LocalDate day) {
        return new Stamp(this, day);
    }

    /** The highest number that fits. */
    public long maxNumber() {
        if (digits > 0) {
            return Long.parseLong("9".repeat(digits));
        }
        return luhn ? (Long.MAX_VALUE - 9) / 10 : Long.MAX_VALUE;
    }

    /** Why the ID without its prefix can't be a {@code long}, with the fix; null if it can. */
    public @Nullable String whyNotLong() {
        String reason;
        if (!pattern.isAllDigits()) {
            reason = "the date pattern " + quote(pattern.toString()) + " has a separator. Use them as strings.";
        } else if (!pattern.isEmpty() && digits == 0) {
            reason =
                    "they have a date but no fixed width. Use them as strings, or set " + property(tag, "digits") + ".";
        } else if (fixedWidth() > MOST_DIGITS) {
            reason = "they are " + fixedWidth() + " digits wide, and a long holds 18. Use them as strings, or lower "
                    + property(tag, "digits") + ".";
        } else if (digits > narrowest && pattern.isAmbiguousWithoutLeadingZero()) {
            reason = "without its leading zero, one could equal an ID from when the tag had fewer digits. Use them as"
                    + " strings, or add a tag whose date begins with the year.";
        } else {
            return null;
        }
        return "The IDs of tag " + quote(tag) + " can't be a long: " + reason;
    }

    private int fixedWidth() {
        return pattern.width() + digits + (luhn ? 1 : 0);
    }

    public ParsedId parse(String id) {
        return new IdParser(this).parse(id);
    }

    /** Parses an ID that may also be in the form of {@code nextLong}: without its prefix and leading zeros. */
    public ParsedId parseEitherForm(String id) {
        boolean bare =
                id.matches("[0-9]+") && (prefix.isEmpty() || !prefix.matches("[0-9]+") || !id.startsWith(prefix));
        return bare ? parseLongForm(id) : parse(id);
    }

    public ParsedId parseLongForm(String id) {
        String significant = id.replaceFirst("^0+(?=.)", "");
        int width = pattern.width() + narrowest + (luhn ? 1 : 0);
        return parse(prefix + "0".repeat(Math.max(0, width - significant.length())) + significant);
    }

    /** Whether some text has the form of an ID of both formats. */
    public boolean overlaps(IdFormat other) {
        int length = Math.max(mask(0).length(), other.mask(0).length());
        String mine = mask(length);
        String theirs = other.mask(length);
        if (mine.length() != theirs.length()) {
            return false;
        }
        for (int i = 0; i < length; i++) {
            char low = (char) Math.min(mine.charAt(i), theirs.charAt(i));
            char high = (char) Math.max(mine.charAt(i), theirs.charAt(i));
            if (low != high && !(low == ANY_DIGIT && high >= '0' && high <= '9')) {
                return false;
            }
        }
        return true;
    }

    /** An ID with a placeholder for each digit; an unpadded one is stretched to {@code length}. */
    private String mask(int length) {
        String head = prefix + pattern.mask(ANY_DIGIT);
        int least = Math.max(1, digits) + (luhn ? 1 : 0);
        return head + String.valueOf(ANY_DIGIT).repeat(digits > 0 ? least : Math.max(least, length - head.length()));
    }

    /** The shape for people: {@code NO{yyyyMMdd}{8 digits}}. */
    public String shape() {
        return prefix
                + (pattern.isEmpty() ? "" : "{" + pattern + "}")
                + (digits > 0 ? "{" + digits + " digits}" : "{number}")
                + (luhn ? "{luhn}" : "");
    }
}
