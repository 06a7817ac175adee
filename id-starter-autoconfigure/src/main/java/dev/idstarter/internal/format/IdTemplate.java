package dev.idstarter.internal.format;

import dev.idstarter.internal.format.TemplatePart.Literal;
import dev.idstarter.internal.format.TemplatePart.ScopeField;
import java.time.LocalDate;
import java.time.Month;
import java.util.List;
import java.util.Objects;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * What follows the prefix in an ID. It has exactly one number, and no two literals in a row.
 *
 * @param shortForm true if {@code date-pattern} and {@code digits} can spell this template. A store then records it as
 *     those properties, and its IDs may be longs
 */
record IdTemplate(List<TemplatePart> parts, DateFields dates, boolean shortForm) {

    static IdTemplate of(List<TemplatePart> parts, Month yearStarts, boolean shortForm) {
        return new IdTemplate(List.copyOf(parts), new DateFields(only(DateField.class, parts), yearStarts), shortForm);
    }

    static <T extends TemplatePart> List<T> only(Class<T> kind, List<TemplatePart> parts) {
        return parts.stream().filter(kind::isInstance).map(kind::cast).toList();
    }

    List<ScopeField> scopeFields() {
        return only(ScopeField.class, parts);
    }

    int numberAt() {
        return parts.indexOf(TemplatePart.NUMBER);
    }

    String beforeNumber(LocalDate day, List<String> scope) {
        return print(parts.subList(0, numberAt()), day, scope, "");
    }

    String afterNumber(LocalDate day, List<String> scope) {
        return print(parts.subList(numberAt() + 1, parts.size()), day, scope, "");
    }

    String dateBeforeNumber(LocalDate day) {
        return print(only(DateField.class, parts.subList(0, numberAt())), day, List.of(), "");
    }

    String dateAfterNumber(LocalDate day) {
        return print(only(DateField.class, parts.subList(numberAt(), parts.size())), day, List.of(), "");
    }

    String print(List<? extends TemplatePart> some, LocalDate day, List<String> scope, String number) {
        StringBuilder text = new StringBuilder();
        for (TemplatePart part : some) {
            if (part instanceof DateField field) {
                text.append(field.print(day, dates.yearStarts()));
            } else if (part instanceof ScopeField field) {
                text.append(field.of(scope));
            } else {
                text.append(part instanceof Literal ? part.written() : number);
            }
        }
        return text.toString();
    }

    /** The number of characters in the date and the literals. */
    int fixedWidth() {
        return parts.stream().mapToInt(IdTemplate::fixedWidth).sum();
    }

    static int fixedWidth(TemplatePart part) {
        return part instanceof DateField field
                ? field.width()
                : part instanceof Literal ? part.written().length() : 0;
    }

    /**
     * The parts between the one at {@code from} and the nearest scope field before (-1) or after (1) it; null if there
     * is no such field.
     */
    @Nullable
    List<TemplatePart> partsUpToScope(int from, int direction) {
        for (int at = from + direction; at >= 0 && at < parts.size(); at += direction) {
            if (parts.get(at) instanceof ScopeField) {
                return parts.subList(Math.min(from, at) + 1, Math.max(from, at));
            }
        }
        return null;
    }

    /** The first literal character of these parts that is not in the alphabet; empty if there is none. */
    private static String separatorIn(List<TemplatePart> some, Alphabet alphabet) {
        return only(Literal.class, some).stream()
                .flatMapToInt(literal -> literal.written().codePoints())
                .filter(character -> !alphabet.has(character))
                .mapToObj(Character::toString)
                .findFirst()
                .orElse("");
    }

    /**
     * The separator that ends this field's value, and that the value therefore can't hold. Empty for the last scope
     * field.
     */
    String separatorAfter(ScopeField field, Alphabet alphabet) {
        return separatorIn(Objects.requireNonNullElse(partsUpToScope(parts.indexOf(field), 1), List.of()), alphabet);
    }

    /** True if no separator stands between the number and a scope field before (-1) or after (1) it. */
    boolean numberTouchesScope(int side, Alphabet alphabet) {
        List<TemplatePart> between = partsUpToScope(numberAt(), side);
        return between != null && separatorIn(between, alphabet).isEmpty();
    }

    boolean numberTouchesScope(Alphabet alphabet) {
        return numberTouchesScope(-1, alphabet) || numberTouchesScope(1, alphabet);
    }

    /** The template in its one canonical spelling, with the given text for the number. */
    String written(String number) {
        return parts.stream()
                .map(part -> part.equals(TemplatePart.NUMBER) ? number : part.written())
                .collect(Collectors.joining());
    }

    /** The recorded {@code date-pattern}: all before the number in a short form, and otherwise the calendar fields. */
    String datePattern() {
        String pattern = asDatePattern(
                shortForm
                        ? parts.subList(0, numberAt())
                        : dates.fields().stream()
                                .filter(field -> !field.isFiscal())
                                .toList());
        return pattern.isEmpty() ? "none" : pattern;
    }

    static String asDatePattern(List<? extends TemplatePart> date) {
        return date.stream()
                .map(part -> part instanceof DateField field ? field.spelling : part.written())
                .collect(Collectors.joining());
    }
}
