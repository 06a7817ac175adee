package dev.idstarter.internal.format;

import static dev.idstarter.internal.Text.property;
import static dev.idstarter.internal.Text.quote;

import dev.idstarter.internal.SetupException;
import java.time.Month;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The properties that make up a tag's format, as they were written; null for one that is not set.
 *
 * @param template the property {@code format}, which excludes {@code prefix}, {@code datePattern} and {@code digits}
 * @param scope the names of the scope's parts
 */
public record FormatSettings(
        String tag,
        @Nullable String template,
        @Nullable String prefix,
        @Nullable String datePattern,
        @Nullable Integer digits,
        @Nullable Reset reset,
        @Nullable Month fiscalYearStarts,
        List<String> scope,
        Alphabet alphabet,
        CheckDigit checkDigit,
        @Nullable String scrambleKey) {

    private static final int SHORTEST_KEY = 32;

    public FormatSettings {
        scope = List.copyOf(scope);
        if (template != null && (prefix != null || datePattern != null || digits != null)) {
            String other = prefix != null ? "prefix" : datePattern != null ? "date-pattern" : "digits";
            throw new SetupException(
                    "Tag " + quote(tag) + " has both format and " + other + ", which format replaces.",
                    "Remove " + property(tag, other) + ", and say it in the format.");
        }
        for (String name : scope) {
            if (!name.matches("\\p{L}[\\p{L}0-9_-]{0,63}")
                    || WrittenTemplate.isReserved(name)
                    || scope.indexOf(name) != scope.lastIndexOf(name)) {
                throw new SetupException(
                        "Tag " + quote(tag) + " has " + quote(name) + " in its scope, which is there twice, is a field"
                                + " of templates, or is not a name.",
                        "In " + property(tag, "scope") + ", give each part its own name, such as branch: a letter, and"
                                + " then letters, digits, - or _.");
            }
        }
        if (checkDigit == CheckDigit.LUHN && alphabet != Alphabet.DECIMAL) {
            throw new SetupException(
                    "Tag " + quote(tag)
                            + " has the alphabet base32 and the check digit luhn, which is only for decimal.",
                    "Set " + property(tag, "check-digit") + " to damm.");
        }
        if (scrambleKey != null) {
            checkKey(tag, scrambleKey);
        }
    }

    /** With a date pattern, and nothing else set. */
    public static FormatSettings shortForm(String tag, String datePattern) {
        return new FormatSettings(
                tag, null, null, datePattern, null, null, null, List.of(), Alphabet.DECIMAL, CheckDigit.NONE, null);
    }

    private static void checkKey(String tag, String key) {
        boolean unresolved = key.contains("${");
        if (unresolved || key.codePointCount(0, key.length()) < SHORTEST_KEY) {
            throw new SetupException(
                    "The scramble-key of tag " + quote(tag)
                            + (unresolved ? " holds an unresolved placeholder." : " is too short."),
                    (unresolved ? "Define what it names, or set " : "Set ") + property(tag, "scramble-key")
                            + " to a secret of at least " + SHORTEST_KEY + " random characters.");
        }
    }

    /** Without the key. */
    @Override
    public String toString() {
        return "FormatSettings[tag=" + tag + "]";
    }
}
