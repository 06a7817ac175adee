package dev.idstarter.internal.format;

import static dev.idstarter.internal.Text.property;
import static dev.idstarter.internal.Text.quote;
import static dev.idstarter.internal.Text.value;

import dev.idstarter.internal.SetupException;
import java.time.Month;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;

/**
 * A format as a store records it, in the spelling of the properties.
 *
 * @param digits the widest that the tag has been, and {@code firstDigits} the narrowest; 0 for unpadded
 * @param fixedSettings as from {@link IdFormat#fixedSettings()}
 */
public record RecordedFormat(
        String prefix,
        String datePattern,
        String reset,
        String checkDigit,
        int digits,
        int firstDigits,
        Map<String, String> fixedSettings) {

    private static final String FORMAT = "format";
    private static final String FISCAL = "fiscal-year-starts";
    private static final String SCOPE = "scope";
    private static final String ALPHABET = "alphabet";
    private static final String CHECK_DIGIT = "check-digit";
    private static final String KEY = "scramble-key";
    private static final String DIGITS = "digits";

    /** Every name that the fixed settings can have. */
    public static final Set<String> NAMES = Set.of(FORMAT, FISCAL, SCOPE, ALPHABET, CHECK_DIGIT, KEY, DIGITS);

    static RecordedFormat of(IdFormat format) {
        Template template = format.template();
        Numbering numbering = format.numbering();
        Map<String, String> fixed = new LinkedHashMap<>();
        if (template.shortForm() == null) {
            fixed.put(FORMAT, template.written(Part.NUMBER.written()));
        }
        if (template.dates().yearStarts() != Month.JANUARY || template.dates().hasFiscalField()) {
            fixed.put(FISCAL, value(template.dates().yearStarts()));
        }
        if (!format.scope().isEmpty()) {
            fixed.put(SCOPE, String.join(",", format.scope()));
        }
        if (numbering.alphabet() != Alphabet.DECIMAL) {
            fixed.put(ALPHABET, value(numbering.alphabet()));
        }
        if (numbering.checkDigit() == CheckDigit.DAMM) {
            fixed.put(CHECK_DIGIT, value(CheckDigit.DAMM));
        }
        if (numbering.scrambler() != null) {
            fixed.put(KEY, numbering.scrambler().fingerprint());
        }
        if (format.hasFixedWidth()) {
            fixed.put(DIGITS, String.valueOf(numbering.digits()));
        }
        return new RecordedFormat(
                format.prefix(),
                format.pattern().toString(),
                format.reset().toString(),
                value(numbering.checkDigit()),
                numbering.widest(),
                numbering.narrowest(),
                Collections.unmodifiableMap(fixed));
    }

    /** The same without a scramble key: it gives texts of the same form, but not the same text for a number. */
    public RecordedFormat unscrambled() {
        Map<String, String> rest = new LinkedHashMap<>(fixedSettings);
        rest.remove(KEY);
        return new RecordedFormat(prefix, datePattern, reset, checkDigit, digits, firstDigits, rest);
    }

    /** The format again, at its widest. A scrambled one is refused, since no record holds the key. */
    public IdFormat rebuild(String tag) {
        if (fixedSettings.containsKey(KEY)) {
            throw new SetupException(
                    "Tag " + quote(tag) + " scrambles its numbers, and the store does not hold the key.",
                    "Configure the tag on its own store, with " + property(tag, KEY) + ".");
        }
        String template = fixedSettings.get(FORMAT);
        String fiscal = fixedSettings.get(FISCAL);
        String scope = fixedSettings.get(SCOPE);
        try {
            if (firstDigits < 0 || firstDigits > digits || (firstDigits == 0 && digits > 0)) {
                throw new IllegalArgumentException("Its widths are " + firstDigits + " to " + digits);
            }
            FormatSettings settings = new FormatSettings(
                    tag,
                    template == null || digits == 0
                            ? template
                            : template.replace("{number}", "{number:" + digits + "}"),
                    null,
                    template == null ? datePattern : null,
                    template == null && digits > 0 ? digits : null,
                    Reset.named(reset),
                    fiscal == null ? null : named(Month.class, fiscal),
                    scope == null ? List.of() : List.of(scope.split(",", -1)),
                    named(Alphabet.class, fixedSettings.getOrDefault(ALPHABET, "decimal")),
                    named(CheckDigit.class, checkDigit),
                    null);
            return IdFormat.of(settings).withPrefix(prefix).withWidths(firstDigits, digits);
        } catch (IllegalArgumentException | SetupException e) {
            String cause = e instanceof SetupException refusal ? refusal.problem() : String.valueOf(e.getMessage());
            throw new SetupException(
                    "The recorded format of tag " + quote(tag) + " can't be read: " + quote(cause) + ".",
                    "Undo the edit that damaged it, or upgrade id-starter to the release that wrote it.",
                    e);
        }
    }

    private static <E extends Enum<E>> E named(Class<E> type, String value) {
        return Enum.valueOf(type, value.toUpperCase(Locale.ROOT));
    }
}
