package dev.idstarter.internal.format;

import static dev.idstarter.internal.Text.property;
import static dev.idstarter.internal.Text.quote;

import dev.idstarter.internal.SetupException;
import java.util.List;
import java.util.Objects;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * The date in an ID: year, month and day fields of fixed width, and separators. The fixed width is what keeps a date and
 * the number after it from being read in two ways.
 */
public final class DatePattern {

    public static final DatePattern NONE = new DatePattern("");

    private static final Pattern FIELD = Pattern.compile("([A-Za-z])\\1*");
    private static final Pattern FORBIDDEN = Pattern.compile("[0-9'\\[\\]{}#\\p{C}]");
    private static final Pattern PART = Pattern.compile("y+|M+|d+|[^yMd]+");

    private final String text;

    private DatePattern(String text) {
        this.text = text;
    }

    /** Reads a pattern as the user wrote it; {@code none} is no date. */
    public static DatePattern of(String tag, String written) {
        if (written.isEmpty() || written.equalsIgnoreCase("none")) {
            return NONE;
        }
        String text = written.replace('u', 'y');
        String mistake = mistakeIn(text);
        if (mistake != null) {
            throw new SetupException(
                    "Tag " + quote(tag) + " has the date pattern " + quote(written) + ", but " + mistake + ".",
                    "Set " + property(tag, "date-pattern") + " to " + corrected(text) + ", or to none for no date.");
        }
        return new DatePattern(text);
    }

    static @Nullable String mistakeIn(String text) {
        if (text.length() > 32 || FORBIDDEN.matcher(text).find()) {
            return "it may hold only yyyy, yy, MM, dd and separators such as - or /, 32 characters at most";
        }
        StringBuilder letters = new StringBuilder();
        for (String field :
                FIELD.matcher(text).results().map(MatchResult::group).toList()) {
            if (!List.of("yyyy", "yy", "MM", "dd").contains(field)) {
                return field + " "
                        + switch (field.charAt(0)) {
                            case 'Y' -> "is the week-based year, which is wrong around New Year";
                            case 'm' -> "is the minute";
                            case 'D' -> "is the day of the year";
                            case 'y', 'M', 'd' -> "is not a number of fixed width, so two IDs could read the same";
                            default -> "is not a year, month or day field";
                        };
            }
            if (letters.indexOf(field.substring(0, 1)) >= 0) {
                return "it has " + field + " twice";
            }
            letters.append(field);
        }
        return letters.isEmpty() ? "it has no year, month or day field" : null;
    }

    static String corrected(String text) {
        String guess = FIELD.matcher(text)
                .replaceAll(field -> switch (field.group().charAt(0)) {
                    case 'y', 'Y' -> field.group().length() == 2 ? "yy" : "yyyy";
                    case 'M', 'm' -> "MM";
                    case 'd', 'D' -> "dd";
                    default -> field.group();
                });
        return mistakeIn(guess) == null ? guess : "yyyyMMdd";
    }

    /** The configured reset, or else the finest field. One whose periods the pattern can't tell apart is refused. */
    public Reset reset(String tag, @Nullable Reset configured) {
        Reset finest = has('d') ? Reset.DAILY : has('M') ? Reset.MONTHLY : has('y') ? Reset.YEARLY : Reset.NEVER;
        Reset reset = configured != null ? configured : finest;
        String needed = reset.pattern();
        if (!needed.chars().allMatch(letter -> has((char) letter))) {
            throw new SetupException(
                    "Tag " + quote(tag) + " resets " + reset + ", but "
                            + (isEmpty() ? "its IDs have no date" : "the date pattern " + quote(text) + " recurs")
                            + ", so IDs would repeat.",
                    "Set " + property(tag, "date-pattern") + " to " + needed + ", or " + property(tag, "reset")
                            + " to never.");
        }
        return reset;
    }

    /** Whether a date that has lost a leading zero, and gained a digit at its end, can pass for another date. */
    boolean isAmbiguousWithoutLeadingZero() {
        return !isEmpty() && !toString().startsWith("yy") && !toString().contains("yyyy");
    }

    public boolean isEmpty() {
        return text.isEmpty();
    }

    boolean isAllDigits() {
        return text.matches("[yMd]*");
    }

    /** Its fields and separators, as parts of a template. */
    List<Part> parts() {
        return PART.matcher(text)
                .results()
                .map(MatchResult::group)
                .map(part -> Objects.<Part>requireNonNullElse(DateField.named(part), new Part.Literal(part)))
                .toList();
    }

    private boolean has(char letter) {
        return text.indexOf(letter) >= 0;
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof DatePattern pattern && text.equals(pattern.text);
    }

    @Override
    public int hashCode() {
        return text.hashCode();
    }

    @Override
    public String toString() {
        return isEmpty() ? "none" : text;
    }
}
