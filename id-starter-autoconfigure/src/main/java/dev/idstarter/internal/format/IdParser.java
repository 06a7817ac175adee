package dev.idstarter.internal.format;

import static dev.idstarter.internal.Text.quote;

import dev.idstarter.ParsedId;
import dev.idstarter.internal.format.Part.Literal;
import dev.idstarter.internal.format.Part.ScopeField;
import java.time.DateTimeException;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.Collections;
import java.util.EnumMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Reads an ID back into its parts, and accepts only what the tag could have issued.
 *
 * @param given the text that the caller gave, for messages
 * @param scope the scope's values, if the caller knows them
 */
record IdParser(IdFormat format, String given, List<String> scope) {

    static final int LONGEST_ID = 256;

    IdParser {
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

    ParsedId parse(String id) {
        String prefix = format.prefix();
        if (!id.startsWith(prefix)) {
            throw rejected("it does not start with the prefix " + quote(prefix));
        }
        Template template = format.template();
        Numbering numbering = format.numbering();
        String body = id.substring(prefix.length());
        Map<String, String> values = scopeValues(body);
        List<String> pieces = cut(body, values);
        String code = pieces.get(template.numberAt());
        if (!code.chars().allMatch(numbering.alphabet()::has)) {
            throw rejected("its number has characters other than " + numbering.alphabet().description);
        }
        String digits = code.substring(0, code.length() - numbering.checkWidth());
        long shown = number(digits);
        LocalDate date = date(pieces);
        int at = template.numberAt();
        if (!code.equals(
                digits + numbering.check(dateDigits(pieces, 0, at), digits, dateDigits(pieces, at, pieces.size())))) {
            throw rejected("its check digit is wrong");
        }
        return new ParsedId(id, prefix, date, values, unscrambled(shown, date, values));
    }

    /** The format is not ambiguous, so there is at most one match. */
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

    private String regex(Part part) {
        Numbering numbering = format.numbering();
        if (part instanceof Literal) {
            return Pattern.quote(part.written());
        }
        if (part instanceof DateField field) {
            return "[0-9]{" + field.width() + "}";
        }
        if (part instanceof ScopeField field) {
            String end = format.template().endOf(field, numbering.alphabet());
            return end.isEmpty() ? "(.+)" : "([^\\x{" + Integer.toHexString(end.codePointAt(0)) + "}]+)";
        }
        return "[" + numbering.alphabet().characters + "]"
                + (format.template().numberTouchesScope(numbering.alphabet())
                        ? "{" + (numbering.digits() + numbering.checkWidth()) + "}"
                        : "+");
    }

    /** The text of each part. The number takes what the others leave. */
    private List<String> cut(String body, Map<String, String> values) {
        int numberWidth = body.length()
                - format.template().fixedWidth()
                - String.join("", values.values()).length();
        if (numberWidth <= format.numbering().checkWidth()) {
            throw rejected("it is too short");
        }
        List<String> pieces = new ArrayList<>();
        int at = 0;
        for (Part part : format.template().parts()) {
            int width = part instanceof ScopeField field
                    ? values.getOrDefault(field.name(), "").length()
                    : part.equals(Part.NUMBER) ? numberWidth : Template.fixedWidth(part);
            pieces.add(body.substring(at, at + width));
            at += width;
        }
        return pieces;
    }

    private long number(String text) {
        Numbering numbering = format.numbering();
        if (numbering.digits() > 0 && text.length() != numbering.digits()) {
            // A person counts the check digit as part of the code.
            int check = numbering.checkWidth();
            throw rejected("its number has " + (text.length() + check) + " " + numbering.alphabet().unit + ", not "
                    + (numbering.digits() + check) + (check > 0 ? ", counting the check digit" : ""));
        }
        long number;
        try {
            number = numbering.alphabet().parse(text);
        } catch (ArithmeticException e) {
            throw rejected("its number is too large");
        }
        if (number == 0) {
            throw rejected("its number is 0");
        }
        if (numbering.digits() == 0 && text.startsWith("0")) {
            throw rejected("its number has a leading zero");
        }
        return number;
    }

    private @Nullable LocalDate date(List<String> pieces) {
        Template template = format.template();
        Map<DateField, String> fields = new EnumMap<>(DateField.class);
        for (int i = 0; i < pieces.size(); i++) {
            Part part = template.parts().get(i);
            if (part instanceof DateField field) {
                fields.put(field, pieces.get(i));
            } else if (part instanceof Literal && !part.written().equals(pieces.get(i))) {
                throw notADate(pieces, "it has " + quote(pieces.get(i)) + " in place of " + quote(part.written()));
            }
        }
        try {
            return template.dates().parse(fields);
        } catch (DateTimeException e) {
            throw notADate(pieces, "no date has the digits " + quote(dateDigits(pieces, 0, pieces.size())));
        }
    }

    /** In a short form, the separators belong to the date. */
    private IllegalArgumentException notADate(List<String> pieces, String reason) {
        DatePattern pattern = format.template().shortForm();
        String date = String.join("", pieces.subList(0, pieces.size() - 1));
        return rejected(pattern == null ? reason : quote(date) + " is not a date of the pattern " + pattern);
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
        // Only a tag that never resets has IDs without a year.
        LocalDate period = format.reset().periodOf(Objects.requireNonNullElse(date, LocalDate.EPOCH));
        Scrambler.Permutation permutation = format.numbering().permutation(period, values);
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
