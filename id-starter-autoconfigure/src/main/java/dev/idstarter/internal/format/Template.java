package dev.idstarter.internal.format;

import dev.idstarter.internal.format.Part.Literal;
import dev.idstarter.internal.format.Part.ScopeField;
import java.time.LocalDate;
import java.time.Month;
import java.util.List;
import java.util.Objects;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * What follows the prefix in an ID. It has exactly one number, and no two literals in a row.
 *
 * @param shortForm the date pattern that says the same, if the parts are only that and then the number
 */
record Template(List<Part> parts, Dates dates, @Nullable DatePattern shortForm) {

    static Template of(List<Part> parts, Month yearStarts, @Nullable DatePattern shortForm) {
        return new Template(List.copyOf(parts), new Dates(only(DateField.class, parts), yearStarts), shortForm);
    }

    static <T extends Part> List<T> only(Class<T> kind, List<Part> parts) {
        return parts.stream().filter(kind::isInstance).map(kind::cast).toList();
    }

    List<ScopeField> scopeFields() {
        return only(ScopeField.class, parts);
    }

    int numberAt() {
        return parts.indexOf(Part.NUMBER);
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

    String print(List<? extends Part> some, LocalDate day, List<String> scope, String number) {
        StringBuilder text = new StringBuilder();
        for (Part part : some) {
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

    /** The characters of the date and the literals. */
    int fixedWidth() {
        return parts.stream().mapToInt(Template::fixedWidth).sum();
    }

    static int fixedWidth(Part part) {
        return part instanceof DateField field
                ? field.width()
                : part instanceof Literal ? part.written().length() : 0;
    }

    /** The parts from this one up to the next part of the scope; null if there is none. */
    @Nullable
    List<Part> upToScope(int from, int direction) {
        for (int at = from + direction; at >= 0 && at < parts.size(); at += direction) {
            if (parts.get(at) instanceof ScopeField) {
                return parts.subList(Math.min(from, at) + 1, Math.max(from, at));
            }
        }
        return null;
    }

    /** The first character of these parts that no number or date has; empty if there is none. */
    static String separatorIn(List<Part> some, Alphabet alphabet) {
        return only(Literal.class, some).stream()
                .flatMapToInt(literal -> literal.written().codePoints())
                .filter(character -> !alphabet.has(character))
                .mapToObj(Character::toString)
                .findFirst()
                .orElse("");
    }

    /** The separator by which the end of this value is found, and which it therefore can't hold; empty for the last. */
    String endOf(ScopeField field, Alphabet alphabet) {
        return separatorIn(Objects.requireNonNullElse(upToScope(parts.indexOf(field), 1), List.of()), alphabet);
    }

    /** Whether only the number's width tells it from a part of the scope on that side: -1 or 1. */
    boolean numberTouchesScope(int side, Alphabet alphabet) {
        List<Part> between = upToScope(numberAt(), side);
        return between != null && separatorIn(between, alphabet).isEmpty();
    }

    boolean numberTouchesScope(Alphabet alphabet) {
        return numberTouchesScope(-1, alphabet) || numberTouchesScope(1, alphabet);
    }

    /** In one spelling, however it was written, and with this for the number. */
    String written(String number) {
        if (shortForm != null) {
            return (shortForm.isEmpty() ? "" : "{" + shortForm + "}") + number;
        }
        return parts.stream()
                .map(part -> part.equals(Part.NUMBER) ? number : part.written())
                .collect(Collectors.joining());
    }
}
