package dev.idstarter.internal.format;

import static dev.idstarter.internal.Text.quote;

import dev.idstarter.internal.SetupException;
import dev.idstarter.internal.format.TemplatePart.Literal;
import dev.idstarter.internal.format.TemplatePart.ScopeField;
import java.time.Month;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Compiles the property {@code format}, or the short form's {@code date-pattern}, to a template. */
final class TemplateParser {

    /** {@code digits} is 0 for an unpadded number. */
    record Result(String prefix, IdTemplate template, int digits) {}

    private static final int LONGEST = 200;
    private static final int LONGEST_PREFIX = 64;
    private static final Set<String> FIELD_NAMES = Set.of("number", "fiscal", "fiscal-end");
    private static final Pattern PIECE = Pattern.compile("\\{([^{}]*)}|[^{}]+|[{}]");
    private static final Pattern DATE_PIECE = Pattern.compile("y+|M+|d+|[^yMd]+");
    private static final Pattern RUN_OF_ONE_LETTER = Pattern.compile("([A-Za-z])\\1*");
    private static final Pattern FORBIDDEN_IN_A_DATE = Pattern.compile("[0-9'\\[\\]{}#\\p{C}]");

    private final SettingNames names;
    private final String text;
    private final List<String> scope;
    private final List<TemplatePart> parts = new ArrayList<>();
    private final Set<String> seen = new HashSet<>();
    private int digits;

    private TemplateParser(SettingNames names, String text, List<String> scope) {
        this.names = names;
        this.text = text;
        this.scope = scope;
    }

    static Result parse(SettingNames names, String format, List<String> scope, Month yearStarts) {
        return new TemplateParser(names, format, scope).parse(yearStarts);
    }

    /** The template of a date and then the number. The pattern is empty or {@code none} for no date. */
    static IdTemplate shortForm(SettingNames names, String datePattern, Month yearStarts) {
        String pattern = datePattern.equalsIgnoreCase("none") ? "" : datePattern.replace('u', 'y');
        String mistake = pattern.isEmpty() ? null : mistakeInDate(pattern);
        if (mistake != null) {
            throw new SetupException(
                    "Tag " + quote(names.tag()) + " has the date pattern " + quote(datePattern) + ", but " + mistake
                            + ".",
                    "Set " + names.of("date-pattern") + " to " + correctedDate(pattern) + ", or to none for no date.");
        }
        return IdTemplate.of(
                Stream.concat(partsOfDate(pattern), Stream.of(TemplatePart.NUMBER))
                        .toList(),
                yearStarts,
                true);
    }

    /** True if a field of this name is the number or a date, so that no part of a scope may have the name. */
    static boolean isReserved(String name) {
        return FIELD_NAMES.contains(name) || mistakeInDate(name.replace('u', 'y')) == null;
    }

    private Result parse(Month yearStarts) {
        checkText();
        String prefix = "";
        for (Matcher piece = PIECE.matcher(text); piece.find(); ) {
            if (piece.group(1) != null) {
                addField(piece.group(1));
            } else if (piece.group().matches("[{}]")) {
                throw refused(
                        piece.group().equals("{") ? "a brace is not closed" : "a closing brace has no opening one",
                        "Put each field in one pair of braces");
            } else if (piece.start() == 0) {
                prefix = piece.group();
            } else {
                add(new Literal(piece.group()));
            }
        }
        if (!parts.contains(TemplatePart.NUMBER)) {
            throw refused("it has no number", "Add {number}, or a padded one such as {number:6},");
        }
        boolean shortForm = fitsShortForm();
        // The separator in A{-yy} stays in the template of a short form, because date-pattern: -yy is recorded that
        // way.
        if (!shortForm && parts.get(0) instanceof Literal) {
            prefix += parts.remove(0).written();
        }
        if (prefix.length() > LONGEST_PREFIX) {
            throw refused("its leading text is longer than " + LONGEST_PREFIX + " characters", "Shorten it");
        }
        return new Result(prefix, IdTemplate.of(parts, yearStarts, shortForm), digits);
    }

    private void checkText() {
        if (text.length() > LONGEST || !text.equals(text.strip()) || !text.matches("\\P{C}*")) {
            throw refused(
                    "it is too long, or has a control character or a space at one end",
                    "Use at most " + LONGEST + " visible characters");
        }
        if (text.matches("\".*\"|'.*'") || text.contains("${")) {
            throw refused(
                    "that would put quotes or an unresolved placeholder into each ID",
                    names.isChosen()
                            ? "Leave out the quotes, and any $ before a field,"
                            : "Define what a placeholder names, and leave out quotes that are not syntax,");
        }
    }

    private void addField(String name) {
        DateField date = DateField.named(name);
        if (name.equals("number") || name.startsWith("number:")) {
            if (!name.matches("number(:0?[1-9][0-9]?)?")) {
                throw refused(quote("{" + name + "}") + " has no usable width", "Write one such as {number:6}");
            }
            digits = name.equals("number") ? 0 : Integer.parseInt(name.substring("number:".length()));
            add(TemplatePart.NUMBER);
        } else if (scope.contains(name)) {
            add(new ScopeField(name, scope.indexOf(name)));
        } else if (date != null) {
            add(date);
        } else if (name.matches("[^A-Za-z]*[yYuMmdD][yYuMmdDHhsS[^A-Za-z]]*")) {
            String pattern = name.replace('u', 'y');
            String mistake = mistakeInDate(pattern);
            if (mistake != null) {
                throw refused(
                        "in " + quote("{" + name + "}") + " " + mistake, "Write {" + correctedDate(pattern) + "}");
            }
            partsOfDate(pattern).forEach(this::add);
        } else {
            throw refused(
                    quote("{" + name + "}") + " is neither a field nor a part of its scope " + scope,
                    "Use {number}, {number:6}, a date such as {yyyyMMdd}, {fiscal:yyyy}, {fiscal:yy}, {fiscal-end:yyyy},"
                            + " {fiscal-end:yy} or a name from " + names.of("scope") + ",");
        }
    }

    private void add(TemplatePart part) {
        int last = parts.size() - 1;
        if (part instanceof Literal) {
            if (last >= 0 && parts.get(last) instanceof Literal before) {
                parts.set(last, new Literal(before.written() + part.written()));
                return;
            }
        } else if (!seen.add(part instanceof DateField ? part.written().replace("yyyy", "yy") : part.written())) {
            throw refused("it has " + part.written() + " twice", "Use each field once");
        }
        parts.add(part);
    }

    /** True if the parts are what a date pattern can spell, and then the number. */
    private boolean fitsShortForm() {
        List<TemplatePart> date = parts.subList(0, parts.size() - 1);
        boolean onlyDate = date.stream()
                .allMatch(part -> part instanceof DateField field
                        ? !field.isFiscal()
                        : part instanceof Literal && part.written().matches("[^A-Za-z]*"));
        return onlyDate && (date.isEmpty() || mistakeInDate(IdTemplate.asDatePattern(date)) == null);
    }

    private static Stream<TemplatePart> partsOfDate(String pattern) {
        return DATE_PIECE
                .matcher(pattern)
                .results()
                .map(MatchResult::group)
                .map(piece -> Objects.requireNonNullElse(DateField.named(piece), new Literal(piece)));
    }

    /** Null for a usable date pattern. Each field needs a fixed width, or date and number could be split in two ways. */
    private static @Nullable String mistakeInDate(String pattern) {
        if (pattern.length() > 32 || FORBIDDEN_IN_A_DATE.matcher(pattern).find()) {
            return "it may hold only yyyy, yy, MM, dd and separators such as - or /, 32 characters at most";
        }
        Set<Character> letters = new HashSet<>();
        for (String field : RUN_OF_ONE_LETTER
                .matcher(pattern)
                .results()
                .map(MatchResult::group)
                .toList()) {
            if (DateField.named(field) == null) {
                return field + " "
                        + switch (field.charAt(0)) {
                            case 'Y' -> "is the week-based year, which is wrong around New Year";
                            case 'm' -> "is the minute";
                            case 'D' -> "is the day of the year";
                            case 'y', 'M', 'd' -> "is not a number of fixed width, so two IDs could read the same";
                            default -> "is not a year, month or day field";
                        };
            }
            if (!letters.add(field.charAt(0))) {
                return "it has " + field + " twice";
            }
        }
        return letters.isEmpty() ? "it has no year, month or day field" : null;
    }

    /** The date pattern that the user most likely meant. */
    private static String correctedDate(String pattern) {
        String guess = RUN_OF_ONE_LETTER.matcher(pattern).replaceAll(field -> switch (field.group()
                .charAt(0)) {
            case 'y', 'Y' -> field.group().length() == 2 ? "yy" : "yyyy";
            case 'M', 'm' -> "MM";
            case 'd', 'D' -> "dd";
            default -> field.group();
        });
        return mistakeInDate(guess) == null ? guess : "yyyyMMdd";
    }

    private SetupException refused(String reason, String fix) {
        return new SetupException(
                names.isChosen()
                        ? ChosenTemplate.unusable(text, reason)
                        : "Tag " + quote(names.tag()) + " has the format " + quote(text) + ", but " + reason + ".",
                fix + " in " + names.of("format") + ".");
    }
}
