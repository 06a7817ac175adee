package dev.idstarter.internal.format;

import static dev.idstarter.internal.Text.quote;

import dev.idstarter.ParsedId;
import dev.idstarter.internal.format.TemplatePart.Literal;
import dev.idstarter.internal.format.TemplatePart.ScopeField;
import java.time.DateTimeException;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.EnumMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Splits an ID of one format into its parts, and accepts only what the tag could have issued.
 *
 * @param given the text that the caller gave, for messages
 * @param scope the scope's values, if the caller knows them
 */
record IdParser(IdFormat format, String given, List<String> scope) {

    static final int LONGEST_ID = 256;

    IdParser {
        if (given == null) {
            throw new IllegalArgumentException("Tag " + quote(format.tag()) + " was given null in place of an ID.");
        }
        if (given.length() > LONGEST_ID) {
            throw rejected(format, given, "it is longer than " + LONGEST_ID + " characters");
        }
        if (!scope.isEmpty()) {
            format.requireScope(scope);
        } else if (format.isScrambled() && !format.unprintedScope().isEmpty()) {
            throw new IllegalArgumentException("Tag " + quote(format.tag()) + " scrambles its numbers by "
                    + format.unprintedScope()
                    + ", which its IDs don't print. Read them through in(...), with their scope "
                    + format.scope() + ".");
        }
    }

    /** Parses an ID of the format, or of one of its former formats. */
    static ParsedId parse(IdFormat format, String id, List<String> scope) {
        return firstAccepted(format, format.currentAndFormer(), each -> new IdParser(each, id, scope).parse(id));
    }

    /**
     * Tries the narrowest width first: padded to a greater width than its own, a long could pass for an ID of another
     * date.
     */
    static ParsedId parseLong(IdFormat format, String digits) {
        Comparator<IdFormat> narrowestFirst =
                Comparator.comparingInt(each -> format.hasTemplateOf(each) ? each.digits() : Integer.MAX_VALUE);
        return firstAccepted(format, format.currentAndFormer().sorted(narrowestFirst), each -> {
            LongForm asLong = new LongForm(each);
            String id = asLong.exists() ? asLong.toText(digits) : digits;
            return new IdParser(each, id, List.of()).parse(id);
        });
    }

    /** The result of the first format that accepts the ID. If none does, throws the current format's refusal. */
    private static ParsedId firstAccepted(
            IdFormat current, Stream<IdFormat> formats, Function<IdFormat, ParsedId> parse) {
        IllegalArgumentException refusal = null;
        for (IdFormat format : formats.toList()) {
            try {
                return parse.apply(format);
            } catch (IllegalArgumentException e) {
                refusal = format.equals(current) ? e : refusal;
            }
        }
        throw Objects.requireNonNull(refusal);
    }

    ParsedId parse(String id) {
        String prefix = format.prefix();
        if (!id.startsWith(prefix)) {
            throw rejected("it does not start with the prefix " + quote(prefix));
        }
        IdTemplate template = format.template();
        NumberStyle style = format.style();
        String body = id.substring(prefix.length());
        Map<String, String> values = scopeValues(body);
        List<String> pieces = cut(body, values);
        String code = pieces.get(template.numberAt());
        if (!code.chars().allMatch(style.alphabet()::has)) {
            throw rejected("its number has characters other than " + style.alphabet().description);
        }
        String digits = code.substring(0, code.length() - style.checkWidth());
        long shown = number(digits);
        LocalDate date = date(pieces);
        int at = template.numberAt();
        if (!code.equals(
                digits + style.check(dateDigits(pieces, 0, at), digits, dateDigits(pieces, at, pieces.size())))) {
            throw rejected("its check digit is wrong");
        }
        return new ParsedId(id, prefix, date, values, unscrambled(shown, date, values));
    }

    /** {@link AmbiguityCheck} has accepted the format, so the text can be split in at most one way. */
    private Map<String, String> scopeValues(String body) {
        List<ScopeField> fields = format.template().scopeFields();
        if (fields.isEmpty()) {
            return Map.of();
        }
        Matcher match = Pattern.compile(String.join(
                        "", format.template().parts().stream().map(this::regex).toList()))
                .matcher(body);
        if (!match.matches()) {
            throw rejected("a character is wrong, missing or extra");
        }
        Map<String, String> values = new LinkedHashMap<>();
        for (ScopeField field : fields) {
            String value = match.group(values.size() + 1);
            String fault = ScopeValues.faultOf(value);
            if (fault != null) {
                throw rejected("its " + field.name() + " " + fault);
            }
            values.put(field.name(), value);
        }
        return values;
    }

    private String regex(TemplatePart part) {
        NumberStyle style = format.style();
        if (part instanceof Literal) {
            return Pattern.quote(part.written());
        }
        if (part instanceof DateField field) {
            return "[0-9]{" + field.width() + "}";
        }
        if (part instanceof ScopeField field) {
            String end = format.template().separatorAfter(field, style.alphabet());
            return end.isEmpty() ? "(.+)" : "([^\\x{" + Integer.toHexString(end.codePointAt(0)) + "}]+)";
        }
        return "[" + style.alphabet().characters + "]"
                + (format.template().numberTouchesScope(style.alphabet())
                        ? "{" + (style.digits() + style.checkWidth()) + "}"
                        : "+");
    }

    /** The text of each part of the template. The number gets the characters that the other parts leave. */
    private List<String> cut(String body, Map<String, String> values) {
        int numberWidth = body.length()
                - format.template().fixedWidth()
                - String.join("", values.values()).length();
        if (numberWidth <= format.style().checkWidth()) {
            throw rejected("it is too short");
        }
        List<String> pieces = new ArrayList<>();
        int at = 0;
        for (TemplatePart part : format.template().parts()) {
            int width = part instanceof ScopeField field
                    ? values.getOrDefault(field.name(), "").length()
                    : part.equals(TemplatePart.NUMBER) ? numberWidth : IdTemplate.fixedWidth(part);
            pieces.add(body.substring(at, at + width));
            at += width;
        }
        return pieces;
    }

    private long number(String text) {
        NumberStyle style = format.style();
        if (style.digits() > 0 && text.length() != style.digits()) {
            // A person counts the check digit as part of the code.
            int check = style.checkWidth();
            throw rejected("its number has " + (text.length() + check) + " " + style.alphabet().unit + ", not "
                    + (style.digits() + check) + (check > 0 ? ", counting the check digit" : ""));
        }
        long number;
        try {
            number = style.alphabet().parse(text);
        } catch (ArithmeticException e) {
            throw rejected("its number is too large");
        }
        if (number == 0) {
            throw rejected("its number is 0");
        }
        if (style.digits() == 0 && text.startsWith("0")) {
            throw rejected("its number has a leading zero");
        }
        return number;
    }

    private @Nullable LocalDate date(List<String> pieces) {
        IdTemplate template = format.template();
        Map<DateField, String> fields = new EnumMap<>(DateField.class);
        for (int i = 0; i < pieces.size(); i++) {
            TemplatePart part = template.parts().get(i);
            if (part instanceof DateField field) {
                fields.put(field, pieces.get(i));
            } else if (part instanceof Literal && !part.written().equals(pieces.get(i))) {
                throw rejected("it has " + quote(pieces.get(i)) + " in place of " + quote(part.written()));
            }
        }
        try {
            return template.dates().parse(fields);
        } catch (DateTimeException e) {
            throw rejected(quote(dateDigits(pieces, 0, pieces.size())) + " is not a date");
        }
    }

    private String dateDigits(List<String> pieces, int from, int to) {
        StringBuilder digits = new StringBuilder();
        for (int i = from; i < to; i++) {
            if (format.template().parts().get(i) instanceof DateField) {
                digits.append(pieces.get(i));
            }
        }
        return digits.toString();
    }

    private long unscrambled(long shown, @Nullable LocalDate date, Map<String, String> printed) {
        List<String> values = new ArrayList<>(
                scope.isEmpty() ? Collections.nCopies(format.scope().size(), "") : scope);
        printed.forEach((name, value) -> values.set(format.scope().indexOf(name), value));
        // An ID without a year is of a tag that never resets, whose one period any day gives.
        LocalDate period = format.reset().periodOf(Objects.requireNonNullElse(date, LocalDate.EPOCH));
        Scrambler.Permutation permutation = format.style().permutation(period, values);
        return permutation == null ? shown : permutation.unscramble(shown);
    }

    IllegalArgumentException rejected(String reason) {
        return rejected(format, given, reason);
    }

    private static IllegalArgumentException rejected(IdFormat format, String given, String reason) {
        return new IllegalArgumentException(quote(given) + " is not an ID of tag " + quote(format.tag()) + " ("
                + format.shape() + "): " + reason + ".");
    }
}
