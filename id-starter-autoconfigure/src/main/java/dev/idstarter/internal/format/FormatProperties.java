package dev.idstarter.internal.format;

import static dev.idstarter.internal.Text.quote;
import static dev.idstarter.internal.Text.value;

import dev.idstarter.internal.SetupException;
import dev.idstarter.internal.format.SettingNames.Notation;
import java.time.Month;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;

/** Writes a format as the property values that a store records and a range server sends, and reads them back. */
final class FormatProperties {

    private FormatProperties() {}

    static Map<String, String> of(IdFormat format) {
        IdTemplate template = format.template();
        NumberStyle style = format.style();
        Map<String, String> values = new TreeMap<>();
        values.put("prefix", format.prefix());
        values.put("digits", String.valueOf(format.digits()));
        values.put("date-pattern", template.datePattern());
        values.put("reset", format.reset().toString());
        values.put("check-digit", value(format.checkDigit()));
        if (!template.shortForm()) {
            values.put("format", template.written(TemplatePart.NUMBER.written()));
        }
        Month fiscal = format.fiscalYearStarts();
        if (fiscal != null) {
            values.put("fiscal-year-starts", value(fiscal));
        }
        if (!format.scope().isEmpty()) {
            values.put("scope", String.join(",", format.scope()));
        }
        if (style.alphabet() != Alphabet.DECIMAL) {
            values.put("alphabet", value(style.alphabet()));
        }
        if (style.scrambler() != null) {
            values.put("scramble-key", style.scrambler().fingerprint());
        }
        return Collections.unmodifiableMap(values);
    }

    static IdFormat read(String tag, Map<String, String> values) {
        return read(tag, values, values.containsKey("format") ? Notation.TEMPLATE : Notation.EITHER);
    }

    static IdFormat read(String tag, Map<String, String> values, Notation notation) {
        try {
            return settings(tag, values).compile(notation).withPrefix(values.getOrDefault("prefix", ""));
        } catch (IllegalArgumentException e) {
            throw damaged(tag, String.valueOf(e.getMessage()), e);
        } catch (SetupException e) {
            throw damaged(tag, e.problem(), e);
        }
    }

    private static FormatSettings settings(String tag, Map<String, String> values) {
        int digits = Integer.parseInt(required(values, "digits"));
        String template = values.get("format");
        String fiscal = values.get("fiscal-year-starts");
        String scope = values.get("scope");
        return new FormatSettings(
                tag,
                template == null || digits == 0 ? template : template.replace("{number}", "{number:" + digits + "}"),
                null,
                template == null ? required(values, "date-pattern") : null,
                template == null && digits != 0 ? digits : null,
                Reset.named(required(values, "reset")),
                fiscal == null ? null : constant(Month.class, fiscal),
                scope == null ? List.of() : List.of(scope.split(",", -1)),
                constant(Alphabet.class, values.getOrDefault("alphabet", "decimal")),
                constant(CheckDigit.class, required(values, "check-digit")),
                null);
    }

    private static String required(Map<String, String> values, String name) {
        String value = values.get(name);
        if (value == null) {
            throw new IllegalArgumentException("It has no " + name);
        }
        return value;
    }

    private static <E extends Enum<E>> E constant(Class<E> type, String value) {
        return Enum.valueOf(type, value.toUpperCase(Locale.ROOT));
    }

    private static SetupException damaged(String tag, String reason, RuntimeException cause) {
        return new SetupException(
                "The recorded format of tag " + quote(tag) + " can't be read: " + quote(reason) + ".",
                "Undo the edit that damaged it, or upgrade id-starter to the release that wrote it.",
                cause);
    }
}
