package dev.idstarter.internal.format;

import static dev.idstarter.internal.Text.property;
import static dev.idstarter.internal.Text.quote;

import dev.idstarter.ParsedId;
import dev.idstarter.internal.SetupException;
import dev.idstarter.internal.format.Part.ScopeField;
import java.time.LocalDate;
import java.time.Month;
import java.util.Collection;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The shape of a tag's IDs: a prefix, and a template from which printing, parsing and the overlap check follow.
 *
 * @param prefix the prefix, or a template's text before its first field
 * @param scope the names of the scope's parts
 * @param former the formats that the tag has had, whose IDs parsing also accepts. None of them has former formats itself
 */
public record IdFormat(
        String tag,
        String prefix,
        Template template,
        Numbering numbering,
        Reset reset,
        List<String> scope,
        List<IdFormat> former) {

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
        Numbering numbering = new Numbering(settings.alphabet(), settings.checkDigit(), scrambler, digits);
        return new IdFormat(tag, prefix, template, numbering, reset, settings.scope(), List.of()).checked();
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

    /** The inverse of {@link #properties()}. The result is never scrambled, because the properties don't hold the key. */
    public static IdFormat ofProperties(String tag, Map<String, String> properties) {
        return FormatProperties.read(tag, properties);
    }

    /** This format as property values, sorted by name. The value of {@code scramble-key} is the key's fingerprint. */
    public Map<String, String> properties() {
        return FormatProperties.of(this);
    }

    /** With this prefix and no former formats. */
    public IdFormat withPrefix(String prefix) {
        return new IdFormat(tag, prefix, template, numbering, reset, scope, List.of());
    }

    /** With these former formats in place of any others. If this format is scrambled, they are read with its key. */
    public IdFormat withFormer(Collection<IdFormat> formats) {
        IdFormat current = with(numbering);
        List<IdFormat> others = formats.stream()
                .flatMap(IdFormat::currentAndFormer)
                .map(format -> format.with(format.numbering.scrambledLike(numbering)))
                .filter(format -> !format.equals(current))
                .distinct()
                .toList();
        return new IdFormat(tag, prefix, template, numbering, reset, scope, others);
    }

    private IdFormat with(Numbering other) {
        return new IdFormat(tag, prefix, template, other, reset, scope, List.of());
    }

    Stream<IdFormat> currentAndFormer() {
        return Stream.concat(Stream.of(this), former.stream());
    }

    /** With prefixes that parsing also accepts. See {@link #whyNotAfter}. */
    public IdFormat withFormerPrefixes(Collection<String> prefixes) {
        return withFormer(Stream.concat(Stream.of(prefix), prefixes.stream())
                .flatMap(other -> currentAndFormer().map(format -> format.withPrefix(other)))
                .toList());
    }

    /** With this width, which is 0 for unpadded, and no former formats. */
    public IdFormat withDigits(int digits) {
        return with(numbering.withDigits(digits)).checked();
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
        return withFormer(IntStream.rangeClosed(narrowest, widest)
                        .mapToObj(digits -> with(numbering.withDigits(digits)))
                        .toList())
                .withFormerPrefixes(prefixes());
    }

    /** True if the width can never change: numbers are scrambled within it, or only the width tells number from scope. */
    public boolean hasFixedWidth() {
        return isScrambled() || template.numberTouchesScope(numbering.alphabet());
    }

    /** The prefix, and then the former prefixes of the same template. */
    public List<String> prefixes() {
        return currentAndFormer()
                .filter(this::hasTemplateOf)
                .map(IdFormat::prefix)
                .distinct()
                .toList();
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

    /** The least width to which the tag has padded in this template; 0 if this format is unpadded. */
    public int narrowest() {
        return widths().min().orElseThrow();
    }

    /** The greatest width to which the tag has padded in this template; 0 if this format is unpadded. */
    public int widest() {
        return widths().max().orElseThrow();
    }

    private IntStream widths() {
        return currentAndFormer()
                .filter(this::hasTemplateOf)
                .mapToInt(IdFormat::digits)
                .filter(width -> (width == 0) == (digits() == 0));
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
        if (formerPrefix.equals(prefix()) || !overlaps(withPrefix(formerPrefix).withWidths(narrowest(), widest()))) {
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
        return firstAccepted(currentAndFormer(), format -> new IdParser(format, id, values).parse(id));
    }

    /** Parses an ID as a person has typed it. */
    public ParsedId read(String text) {
        return read(text, List.of());
    }

    public ParsedId read(String text, List<String> values) {
        return IdReader.read(this, text, values);
    }

    /** Parses an ID that may also be in the form of {@code nextLong}: without its prefix and leading zeros. */
    public ParsedId parseEitherForm(String id) {
        boolean bare = id.matches("[0-9]+")
                && currentAndFormer().noneMatch(format -> !format.prefix.isEmpty() && id.startsWith(format.prefix));
        return bare ? parseDigits(id) : parse(id);
    }

    /** Parses an ID in the form of {@code nextLong}. */
    public ParsedId parseLongForm(String id) {
        if (currentAndFormer().noneMatch(IdFormat::hasLongForm)) {
            throw new IllegalArgumentException(whyNotLong());
        }
        return parseDigits(id);
    }

    /** Tries the narrowest width first: padded to a greater width than its own, an ID could pass for one of another date. */
    private ParsedId parseDigits(String digits) {
        return firstAccepted(
                currentAndFormer()
                        .sorted(Comparator.comparingInt(
                                format -> hasTemplateOf(format) ? format.digits() : Integer.MAX_VALUE)),
                format -> {
                    String id = format.hasLongForm() ? format.textOfLong(digits) : digits;
                    return new IdParser(format, id, List.of()).parse(id);
                });
    }

    private boolean hasLongForm() {
        return template.shortForm() != null && numbering.alphabet() == Alphabet.DECIMAL;
    }

    private String textOfLong(String digits) {
        String significant = digits.replaceFirst("^0+(?=.)", "");
        int width = template.fixedWidth() + digits() + numbering.checkWidth();
        return prefix + "0".repeat(Math.max(0, width - significant.length())) + significant;
    }

    /** The result of the first format that accepts the ID. If none does, throws the current format's refusal. */
    private ParsedId firstAccepted(Stream<IdFormat> formats, Function<IdFormat, ParsedId> parse) {
        IllegalArgumentException refusal = null;
        for (IdFormat format : formats.toList()) {
            try {
                return parse.apply(format);
            } catch (IllegalArgumentException e) {
                refusal = format.equals(this) ? e : refusal;
            }
        }
        throw Objects.requireNonNull(refusal);
    }

    /** True if equal texts of the two formats mean the same number, date and scope. Reset and scrambling are not compared. */
    public boolean printsAlike(IdFormat other) {
        return prefix.equals(other.prefix) && hasTemplateOf(other);
    }

    /** As {@link #printsAlike}, without comparing the prefixes. */
    public boolean hasTemplateOf(IdFormat other) {
        return template.equals(other.template)
                && scope.equals(other.scope)
                && numbering.alphabet() == other.numbering.alphabet()
                && checkDigit() == other.checkDigit()
                && (digits() == other.digits() || !template.numberTouchesScope(numbering.alphabet()));
    }

    /** True if both formats can be longs at their own widths, and some long has the form of an ID of both. */
    public boolean overlapsAsLong(IdFormat other) {
        return withPrefix("").whyNotLong() == null
                && other.withPrefix("").whyNotLong() == null
                && Overlap.existsAsLong(this, other);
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
