package dev.idstarter.internal.format;

import static dev.idstarter.internal.Text.quote;

import dev.idstarter.internal.SetupException;
import dev.idstarter.internal.format.SettingNames.Notation;
import java.time.Month;
import java.util.List;
import java.util.Objects;
import java.util.regex.Pattern;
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
    private static final Pattern SCOPE_NAME = Pattern.compile("\\p{L}[\\p{L}0-9_-]{0,63}");

    /** With a date pattern, and nothing else set. */
    public static FormatSettings shortForm(String tag, String datePattern) {
        return new FormatSettings(
                tag, null, null, datePattern, null, null, null, List.of(), Alphabet.DECIMAL, CheckDigit.NONE, null);
    }

    /** Throws {@link SetupException} for a mistake, and for a format that could repeat IDs. */
    IdFormat compile(Notation notation) {
        SettingNames names = new SettingNames(tag, notation);
        requireOneNotation(names);
        checkScope(names);
        Month yearStarts = Objects.requireNonNullElse(fiscalYearStarts, Month.JANUARY);
        TemplateParser.Result parsed = template != null
                ? TemplateParser.parse(names, template, scope, yearStarts)
                : new TemplateParser.Result(
                        Objects.requireNonNullElse(prefix, ""),
                        TemplateParser.shortForm(names, Objects.requireNonNullElse(datePattern, ""), yearStarts),
                        Objects.requireNonNullElse(digits, 0));
        Reset period = parsed.template().dates().reset(reset);
        checkFiscalYear(names, parsed.template().dates(), period);
        NumberStyle style = new NumberStyle(alphabet, checkDigit, scrambler(names), parsed.digits());
        return new IdFormat(names, parsed.prefix(), parsed.template(), style, period, List.copyOf(scope), List.of())
                .checked();
    }

    private void requireOneNotation(SettingNames names) {
        if (template != null && (prefix != null || datePattern != null || digits != null)) {
            String other = prefix != null ? "prefix" : datePattern != null ? "date-pattern" : "digits";
            throw new SetupException(
                    "Tag " + quote(tag) + " has both format and " + other + ", which format replaces.",
                    "Remove " + names.of(other) + ", and say it in the format.");
        }
    }

    private void checkScope(SettingNames names) {
        for (String name : scope) {
            if (!SCOPE_NAME.matcher(name).matches()
                    || TemplateParser.isReserved(name)
                    || scope.indexOf(name) != scope.lastIndexOf(name)) {
                throw new SetupException(
                        "Tag " + quote(tag) + " has " + quote(name) + " in its scope, which is there twice, is a field"
                                + " of templates, or is not a name.",
                        "In " + names.of("scope") + ", give each part its own name, such as branch: a letter, and"
                                + " then letters, digits, - or _.");
            }
        }
    }

    private void checkFiscalYear(SettingNames names, DateFields dates, Reset period) {
        String setting = names.of("fiscal-year-starts");
        if (fiscalYearStarts == null && dates.hasFiscalField()) {
            throw new SetupException(
                    names.subject() + " prints a fiscal year, but does not say when that starts.",
                    "Set " + setting + " to a month, such as April.");
        }
        if (fiscalYearStarts != null && !dates.hasFiscalField() && period != Reset.yearlyFrom(fiscalYearStarts)) {
            throw new SetupException(
                    names.subject() + " has " + (names.isChosen() ? "a fiscal year" : "fiscal-year-starts")
                            + ", but neither prints a fiscal year nor resets yearly.",
                    (template != null
                                    ? "Add {fiscal:yyyy} to " + names.of("format")
                                    : "Replace prefix, date-pattern and digits with a format that has {fiscal:yyyy}")
                            + ", or remove " + setting + ".");
        }
    }

    private @Nullable Scrambler scrambler(SettingNames names) {
        if (scrambleKey == null) {
            return null;
        }
        boolean unresolved = scrambleKey.contains("${");
        if (unresolved || scrambleKey.codePointCount(0, scrambleKey.length()) < SHORTEST_KEY) {
            throw new SetupException(
                    "The scramble-key of tag " + quote(tag)
                            + (unresolved ? " holds an unresolved placeholder." : " is too short."),
                    (unresolved ? "Define what it names, or set " : "Set ") + names.of("scramble-key")
                            + " to a secret of at least " + SHORTEST_KEY + " random characters.");
        }
        return new Scrambler(scrambleKey);
    }

    /** Leaves out the scramble key, which is a secret. */
    @Override
    public String toString() {
        return "FormatSettings[tag=" + tag + "]";
    }
}
