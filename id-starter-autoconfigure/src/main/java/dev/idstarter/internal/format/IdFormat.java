package dev.idstarter.internal.format;

import dev.idstarter.ParsedId;
import dev.idstarter.internal.SetupException;
import dev.idstarter.internal.format.SettingNames.Notation;
import dev.idstarter.internal.format.TemplatePart.ScopeField;
import java.time.LocalDate;
import java.time.Month;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The format of a tag's IDs: a prefix, and a template from which printing, parsing and the overlap check follow. Two formats
 * that differ only in the notation of their settings are equal.
 *
 * @param prefix the prefix, or a template's text before its first field
 * @param scope the names of the scope's parts
 * @param former the formats that the tag has had, whose IDs parsing also accepts. None of them has former formats itself
 */
public record IdFormat(
        SettingNames names,
        String prefix,
        IdTemplate template,
        NumberStyle style,
        Reset reset,
        List<String> scope,
        List<IdFormat> former) {

    public static final int MOST_DIGITS = 18;

    /** Throws {@link SetupException} for a mistake, and for a format that could repeat IDs. */
    public static IdFormat of(FormatSettings settings) {
        return settings.compile(settings.template() == null ? Notation.SHORT_FORM : Notation.TEMPLATE);
    }

    /**
     * As {@link #of}, for a stand-in in a unit test. Its messages name arguments, because a stand-in reads no
     * properties.
     */
    public static IdFormat ofArguments(
            String tag, String template, @Nullable Month fiscalYearStarts, List<String> scope) {
        return new FormatSettings(
                        tag,
                        template,
                        null,
                        null,
                        null,
                        null,
                        fiscalYearStarts,
                        scope,
                        Alphabet.DECIMAL,
                        CheckDigit.NONE,
                        null)
                .compile(Notation.ARGUMENTS);
    }

    IdFormat checked() {
        style.requireUsable(names);
        new AmbiguityCheck(this).run();
        return this;
    }

    public String tag() {
        return names.tag();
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
        return new IdFormat(names, prefix, template, style, reset, scope, List.of());
    }

    /** With these former formats in place of any others. If this format is scrambled, they are read with its key. */
    public IdFormat withFormer(Collection<IdFormat> formats) {
        IdFormat current = with(style);
        List<IdFormat> others = formats.stream()
                .flatMap(IdFormat::currentAndFormer)
                .map(format -> format.with(format.style.scrambledLike(style)))
                .filter(format -> !format.equals(current))
                .distinct()
                .toList();
        return new IdFormat(names, prefix, template, style, reset, scope, others);
    }

    private IdFormat with(NumberStyle other) {
        return new IdFormat(names, prefix, template, other, reset, scope, List.of());
    }

    Stream<IdFormat> currentAndFormer() {
        return Stream.concat(Stream.of(this), former.stream());
    }

    /** With this width, which is 0 for unpadded, and no former formats. */
    public IdFormat withDigits(int digits) {
        return with(style.withDigits(digits)).checked();
    }

    /** True if the width can never change: numbers are scrambled within it, or only the width tells number from scope. */
    public boolean hasFixedWidth() {
        return isScrambled() || template.numberTouchesScope(style.alphabet());
    }

    /** The prefix, and then the former prefixes of the same template. */
    public List<String> prefixes() {
        return currentAndFormer()
                .filter(this::hasTemplateOf)
                .map(IdFormat::prefix)
                .distinct()
                .toList();
    }

    /** The width to which this node pads; 0 for none. */
    public int digits() {
        return style.digits();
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
        return style.checkDigit();
    }

    public boolean isScrambled() {
        return style.scrambler() != null;
    }

    public boolean hasDate() {
        return !template.dates().fields().isEmpty();
    }

    /** Whether the ID as a {@code long} is the counter's number itself. */
    public boolean isBareNumber() {
        return template.parts().size() == 1 && style.isUnscrambledDecimal() && checkDigit() == CheckDigit.NONE;
    }

    /** The highest number that fits. */
    public long maxNumber() {
        return style.maxNumber();
    }

    /** The greatest width that the alphabet allows. */
    public int widthLimit() {
        return style.alphabet().widest;
    }

    /** What to do when the numbers run out, as a sentence. */
    public String howToWiden() {
        if (names.isChosen()) {
            return "Choose a format with a wider {number}.";
        }
        if (hasFixedWidth()) {
            return "Its width can't change, so go on with a new tag that has another prefix.";
        }
        if (digits() == 0 || digits() >= widthLimit()) {
            return "No wider number fits a long, so go on with a new tag that has another prefix.";
        }
        return "Raise " + names.width() + " (now " + digits() + ").";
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

    /** For a format without a scope. The day is not checked, because it comes from a clock and not from a caller. */
    public IdPrinter printer(LocalDate day) {
        return new IdPrinter(this, day, List.of());
    }

    /** Throws {@link IllegalArgumentException} for a day or a scope whose IDs could equal another's. */
    public IdPrinter printer(LocalDate day, List<String> values) {
        if (!scope.isEmpty() || !values.isEmpty()) {
            requireScope(values);
        }
        template.dates().requirePrintable(tag(), day);
        return new IdPrinter(this, day, values);
    }

    /** Why the ID without its prefix can't be a {@code long}, with the fix; null if it can. */
    public @Nullable String whyNotLong() {
        return new LongForm(this).whyNot();
    }

    public ParsedId parse(String id) {
        return parse(id, List.of());
    }

    /** The scope's values may be left out, unless the format is scrambled and leaves a part of the scope unprinted. */
    public ParsedId parse(String id, List<String> values) {
        return IdParser.parse(this, id, values);
    }

    /** Parses an ID as a person has typed it. */
    public ParsedId read(String text) {
        return read(text, List.of());
    }

    public ParsedId read(String text, List<String> values) {
        return TypedIdParser.read(this, text, values);
    }

    /** Parses an ID that may also be in the form of {@code nextLong}: without its prefix and leading zeros. */
    public ParsedId parseEitherForm(String id) {
        boolean bare = id.matches("[0-9]+")
                && currentAndFormer().noneMatch(format -> !format.prefix.isEmpty() && id.startsWith(format.prefix));
        return bare ? IdParser.parseLong(this, id) : parse(id);
    }

    /** Parses an ID in the form of {@code nextLong}. */
    public ParsedId parseLongForm(String id) {
        if (currentAndFormer().map(LongForm::new).noneMatch(LongForm::exists)) {
            throw new IllegalArgumentException(whyNotLong());
        }
        return IdParser.parseLong(this, id);
    }

    /**
     * True if equal texts of the two formats mean the same number, date and scope. Reset and scrambling are not
     * compared.
     */
    public boolean printsAlike(IdFormat other) {
        return prefix.equals(other.prefix) && hasTemplateOf(other);
    }

    /** As {@link #printsAlike}, without comparing the prefixes. */
    public boolean hasTemplateOf(IdFormat other) {
        return template.equals(other.template)
                && scope.equals(other.scope)
                && style.alphabet() == other.style.alphabet()
                && checkDigit() == other.checkDigit()
                && (digits() == other.digits() || !template.numberTouchesScope(style.alphabet()));
    }

    /** True if both formats can be longs at their own widths, and some long has the form of an ID of both. */
    public boolean overlapsAsLong(IdFormat other) {
        return withPrefix("").whyNotLong() == null
                && other.withPrefix("").whyNotLong() == null
                && OverlapCheck.existsAsLong(this, other);
    }

    /** Whether some text has the form of an ID of both formats. */
    public boolean overlaps(IdFormat other) {
        return OverlapCheck.exists(this, other);
    }

    /**
     * A text that has the form of an ID of both formats in one scope; null if there is none.
     *
     * @param day the date that the text should show, as far as it can
     */
    public @Nullable String sharedId(IdFormat other, LocalDate day, List<String> values) {
        return OverlapCheck.example(this, other, day, values);
    }

    /** Null if the format knows only the calendar year. */
    public @Nullable Month fiscalYearStarts() {
        DateFields dates = template.dates();
        return dates.yearStarts() != Month.JANUARY || dates.hasFiscalField() ? dates.yearStarts() : null;
    }

    /** The prefix and the template, as the property {@code format} takes them. */
    public String written() {
        return prefix + template.written(digits() == 0 ? "{number}" : "{number:" + digits() + "}");
    }

    /** The format for people: {@code NO{yyyyMMdd}{8 digits}}. */
    public String shape() {
        return template.shortForm() && hasDate()
                ? prefix + "{" + template.datePattern() + "}" + style.shape()
                : prefix + template.written(style.shape());
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof IdFormat that && withoutNotation().equals(that.withoutNotation());
    }

    @Override
    public int hashCode() {
        return withoutNotation().hashCode();
    }

    private List<Object> withoutNotation() {
        return List.of(tag(), prefix, template, style, reset, scope, former);
    }
}
