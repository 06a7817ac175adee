package dev.idstarter.internal.format;

import static dev.idstarter.internal.Text.property;
import static dev.idstarter.internal.Text.quote;

import dev.idstarter.ParsedId;
import dev.idstarter.internal.SetupException;
import dev.idstarter.internal.format.Part.ScopeField;
import java.time.LocalDate;
import java.time.Month;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The shape of a tag's IDs: a prefix, and a template from which printing, parsing and the overlap check follow.
 *
 * @param prefixes the prefix or leading text, and then the former ones that parsing also accepts
 * @param scope the names of the scope's parts
 */
public record IdFormat(
        String tag, List<String> prefixes, Template template, Numbering numbering, Reset reset, List<String> scope) {

    public static final int MOST_DIGITS = 18;

    /** Throws {@link SetupException} for a mistake, and for a format that could repeat IDs. */
    public static IdFormat of(FormatSettings settings) {
        String tag = settings.tag();
        Month yearStarts = Objects.requireNonNullElse(settings.fiscalYearStarts(), Month.JANUARY);
        if (settings.template() != null) {
            WrittenTemplate written = new WrittenTemplate(tag, settings.template(), settings.scope());
            return of(settings, written.prefix(), written.template(yearStarts), written.digits());
        }
        DatePattern pattern = DatePattern.of(tag, Objects.requireNonNullElse(settings.datePattern(), ""));
        // This refusal names date-pattern, where the general one would name format.
        pattern.reset(tag, settings.reset());
        return of(
                settings,
                Objects.requireNonNullElse(settings.prefix(), ""),
                shortForm(pattern, yearStarts),
                Objects.requireNonNullElse(settings.digits(), 0));
    }

    private static IdFormat of(FormatSettings settings, String prefix, Template template, int digits) {
        String tag = settings.tag();
        Dates dates = template.dates();
        Reset reset = dates.reset(settings.reset());
        if (settings.fiscalYearStarts() == null && dates.hasFiscalField()) {
            throw new SetupException(
                    "Tag " + quote(tag) + " prints a fiscal year, but does not say when that starts.",
                    "Set " + property(tag, "fiscal-year-starts") + " to a month, such as april.");
        }
        if (settings.fiscalYearStarts() != null
                && !dates.hasFiscalField()
                && reset != Reset.yearlyFrom(dates.yearStarts())) {
            throw new SetupException(
                    "Tag " + quote(tag)
                            + " has fiscal-year-starts, but neither prints a fiscal year nor resets yearly.",
                    "Add {fiscal:yyyy} to " + property(tag, "format") + ", or remove "
                            + property(tag, "fiscal-year-starts") + ".");
        }
        Scrambler scrambler = settings.scrambleKey() == null ? null : new Scrambler(settings.scrambleKey());
        Numbering numbering =
                new Numbering(settings.alphabet(), settings.checkDigit(), scrambler, digits, digits, digits);
        return new IdFormat(tag, List.of(prefix), template, numbering, reset, settings.scope()).checked();
    }

    private static Template shortForm(DatePattern pattern, Month yearStarts) {
        return Template.of(
                Stream.concat(pattern.parts().stream(), Stream.of(Part.NUMBER)).toList(), yearStarts, pattern);
    }

    private IdFormat checked() {
        numbering.requireUsableWidth(tag);
        new Ambiguity(this).refuse();
        return this;
    }

    /** With this prefix and no former ones. */
    public IdFormat withPrefix(String prefix) {
        return new IdFormat(tag, List.of(prefix), template, numbering, reset, scope);
    }

    /** With prefixes that parsing also accepts. See {@link #whyNotAfter}. */
    public IdFormat withFormerPrefixes(Collection<String> former) {
        List<String> all =
                Stream.concat(Stream.of(prefix()), former.stream()).distinct().toList();
        return new IdFormat(tag, all, template, numbering, reset, scope);
    }

    /** With this width and no other; 0 for unpadded. */
    public IdFormat withDigits(int digits) {
        return new IdFormat(tag, prefixes, template, numbering.withWidths(digits, digits, digits), reset, scope)
                .checked();
    }

    /** With the least and the greatest width that the tag has had; parsing accepts that range. */
    public IdFormat withWidths(int narrowest, int widest) {
        if (hasFixedWidth() && (narrowest != digits() || widest != digits())) {
            throw new SetupException(
                    "Tag " + quote(tag) + " (" + shape() + ") is in use with a width of "
                            + (narrowest != digits() ? narrowest : widest) + ", which can't change, since "
                            + (isScrambled()
                                    ? "its numbers are scrambled within it."
                                    : "it alone tells number from scope."),
                    "Restore that width, or add a new tag with another prefix for the new format.");
        }
        return new IdFormat(tag, prefixes, template, numbering.withWidths(digits(), narrowest, widest), reset, scope);
    }

    boolean hasFixedWidth() {
        return isScrambled() || template.numberTouchesScope(numbering.alphabet());
    }

    /** The prefix, or a template's text before its first field. */
    public String prefix() {
        return prefixes.get(0);
    }

    /** The date pattern of a short form; of another template, its calendar fields. */
    DatePattern pattern() {
        return template.shortForm() != null
                ? template.shortForm()
                : DatePattern.of(
                        tag,
                        template.dates().fields().stream()
                                .filter(field -> !field.isFiscal())
                                .map(field -> field.spelling)
                                .collect(Collectors.joining()));
    }

    /** The width to which this node pads; 0 for none. */
    public int digits() {
        return numbering.digits();
    }

    public int narrowest() {
        return numbering.narrowest();
    }

    public CheckDigit checkDigit() {
        return numbering.checkDigit();
    }

    boolean luhn() {
        return checkDigit() == CheckDigit.LUHN;
    }

    public boolean isScrambled() {
        return numbering.scrambler() != null;
    }

    public boolean hasDate() {
        return !template.dates().fields().isEmpty();
    }

    /** Whether the ID as a {@code long} is the counter's number itself. */
    public boolean isBareNumber() {
        return template.parts().size() == 1 && numbering.isPlain() && checkDigit() == CheckDigit.NONE;
    }

    /** The highest number that fits. */
    public long maxNumber() {
        return numbering.maxNumber();
    }

    /** What to do when the numbers run out, as a sentence. */
    public String howToWiden() {
        if (hasFixedWidth()) {
            return "Its width can't change, so go on with a new tag that has another prefix.";
        }
        if (digits() == 0 || digits() >= MOST_DIGITS) {
            return "No wider number fits a long, so go on with a new tag that has another prefix.";
        }
        return "Raise "
                + (template.shortForm() != null
                        ? property(tag, "digits")
                        : "the width of {number} in " + property(tag, "format"))
                + " (now " + digits() + ").";
    }

    /** The parts of the scope that the IDs don't show, and within which alone they are unique. */
    public List<String> unprintedScope() {
        List<String> printed =
                template.scopeFields().stream().map(ScopeField::name).toList();
        return scope.stream().filter(name -> !printed.contains(name)).toList();
    }

    /** Throws {@link IllegalArgumentException} unless these are usable values, one for each part of the scope. */
    public void requireScope(List<? extends @Nullable String> values) {
        ScopeValues.check(this, values);
    }

    /** For the day of a clock, and a format without a scope. */
    public IdPrinter printer(LocalDate day) {
        return unchecked(day, List.of());
    }

    /** Throws {@link IllegalArgumentException} for a day or a scope whose IDs could equal another's. */
    public IdPrinter printer(LocalDate day, List<String> values) {
        if (!scope.isEmpty() || !values.isEmpty()) {
            requireScope(values);
        }
        template.dates().requirePrintable(tag, day);
        return unchecked(day, values);
    }

    private IdPrinter unchecked(LocalDate day, List<String> values) {
        return template.shortForm() != null && numbering.isPlain()
                ? new ShortFormStamp(this, day)
                : TemplateStamp.of(this, day, values);
    }

    /** Why the ID without its prefix can't be a {@code long}, with the fix; null if it can. */
    public @Nullable String whyNotLong() {
        DatePattern pattern = template.shortForm();
        int width = template.fixedWidth() + digits() + numbering.checkWidth();
        String reason;
        if (pattern == null) {
            reason = "their format " + shape() + " is more than a prefix, a date and a number. Use them as strings.";
        } else if (numbering.alphabet() != Alphabet.DECIMAL) {
            reason = "their alphabet has letters. Use them as strings.";
        } else if (!pattern.isAllDigits()) {
            reason = "the date pattern " + quote(pattern.toString()) + " has a separator. Use them as strings.";
        } else if (!pattern.isEmpty() && digits() == 0) {
            reason =
                    "they have a date but no fixed width. Use them as strings, or set " + property(tag, "digits") + ".";
        } else if (width > MOST_DIGITS) {
            reason = "they are " + width + " digits wide, and a long holds 18. Use them as strings, or lower "
                    + property(tag, "digits") + ".";
        } else if (digits() > narrowest() && pattern.isAmbiguousWithoutLeadingZero()) {
            reason = "without its leading zero, one could equal an ID from when the tag had fewer digits. Use them as"
                    + " strings, or add a tag whose date begins with the year.";
        } else {
            return null;
        }
        return "The IDs of tag " + quote(tag) + " can't be a long: " + reason;
    }

    /** Why the prefix can't follow a former one, at the widths that the tag has had, with the fix; null if it can. */
    public @Nullable String whyNotAfter(String formerPrefix) {
        if (formerPrefix.equals(prefix()) || !overlaps(withPrefix(formerPrefix))) {
            return null;
        }
        return "Tag " + quote(tag) + " (" + shape() + ") has had the prefix " + quote(formerPrefix)
                + ", and an ID with "
                + quote(prefix())
                + " could equal one from then. Restore it, or choose one such that neither begins with"
                + " the other.";
    }

    public ParsedId parse(String id) {
        return parse(id, List.of());
    }

    /** With the scope's values, or none if they aren't known. Only scrambling by a part that isn't printed needs them. */
    public ParsedId parse(String id, List<String> values) {
        return new IdParser(this, id, values).parse(id);
    }

    /** Parses an ID as a person has typed it. */
    public ParsedId read(String text) {
        return read(text, List.of());
    }

    public ParsedId read(String text, List<String> values) {
        return new IdReader(new IdParser(this, text, values)).read();
    }

    /** Parses an ID that may also be in the form of {@code nextLong}: without its prefix and leading zeros. */
    public ParsedId parseEitherForm(String id) {
        boolean bare = template.shortForm() != null
                && numbering.alphabet() == Alphabet.DECIMAL
                && id.matches("[0-9]+")
                && prefixes.stream().noneMatch(prefix -> prefix.matches("[0-9]+") && id.startsWith(prefix));
        return bare ? parseLongForm(id) : parse(id);
    }

    public ParsedId parseLongForm(String id) {
        if (template.shortForm() == null || numbering.alphabet() != Alphabet.DECIMAL) {
            throw new IllegalArgumentException(whyNotLong());
        }
        String significant = id.replaceFirst("^0+(?=.)", "");
        int width = template.fixedWidth() + narrowest() + numbering.checkWidth();
        return parse(prefix() + "0".repeat(Math.max(0, width - significant.length())) + significant);
    }

    /** Whether some text has the form of an ID of both formats. */
    public boolean overlaps(IdFormat other) {
        return Overlap.exists(this, other);
    }

    /** The shape for people: {@code NO{yyyyMMdd}{8 digits}}. */
    public String shape() {
        return prefix() + template.written(numbering.shape());
    }

    /** By property, what must never change in the tag's life. It is empty if a version 1 record says it all. */
    public Map<String, String> fixedSettings() {
        return recorded().fixedSettings();
    }

    public RecordedFormat recorded() {
        return RecordedFormat.of(this);
    }
}
