package dev.idstarter.internal.format;

import static dev.idstarter.internal.Text.property;
import static dev.idstarter.internal.Text.quote;
import static dev.idstarter.internal.Text.value;

import dev.idstarter.internal.SetupException;
import java.time.Month;
import java.util.Collections;
import java.util.LinkedHashMap;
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
        IdTemplate template = format.template();
        NumberStyle style = format.style();
        Map<String, String> fixed = new LinkedHashMap<>();
        if (!template.shortForm()) {
            fixed.put(FORMAT, template.written(TemplatePart.NUMBER.written()));
        }
        if (template.dates().yearStarts() != Month.JANUARY || template.dates().hasFiscalField()) {
            fixed.put(FISCAL, value(template.dates().yearStarts()));
        }
        if (!format.scope().isEmpty()) {
            fixed.put(SCOPE, String.join(",", format.scope()));
        }
        if (style.alphabet() != Alphabet.DECIMAL) {
            fixed.put(ALPHABET, value(style.alphabet()));
        }
        if (style.checkDigit() == CheckDigit.DAMM) {
            fixed.put(CHECK_DIGIT, value(CheckDigit.DAMM));
        }
        if (style.scrambler() != null) {
            fixed.put(KEY, style.scrambler().fingerprint());
        }
        if (format.hasFixedWidth()) {
            fixed.put(DIGITS, String.valueOf(style.digits()));
        }
        return new RecordedFormat(
                format.prefix(),
                template.datePattern(),
                format.reset().toString(),
                value(style.checkDigit()),
                format.widest(),
                format.narrowest(),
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
        if (firstDigits < 0 || firstDigits > digits || (firstDigits == 0 && digits > 0)) {
            String reason = "Its widths are " + firstDigits + " to " + digits;
            throw FormatProperties.damaged(tag, reason, new IllegalArgumentException(reason));
        }
        Map<String, String> values = new LinkedHashMap<>(fixedSettings);
        values.putAll(Map.of(
                "prefix",
                prefix,
                "date-pattern",
                datePattern,
                "reset",
                reset,
                CHECK_DIGIT,
                checkDigit,
                DIGITS,
                String.valueOf(digits)));
        return IdFormat.ofProperties(tag, values).withWidths(firstDigits, digits);
    }
}
