package dev.idstarter.internal.format;

import dev.idstarter.internal.format.TemplatePart.Literal;
import dev.idstarter.internal.format.TemplatePart.ScopeField;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Collections;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Looks for a text that could be an ID of two formats, at any width that each has had, by comparing them position by
 * position.
 */
final class OverlapCheck {

    /**
     * A position in an ID and the characters that may stand there. If {@code characters} is empty, any may.
     *
     * @param usual the character to show there in an example; empty for no preference
     */
    private record Position(String characters, boolean optional, boolean repeats, String usual) {

        Position(String characters, boolean optional, boolean repeats) {
            this(characters, optional, repeats, "");
        }

        static Position of(String characters) {
            return new Position(characters, false, false);
        }

        boolean allows(int character) {
            return characters.isEmpty() || characters.indexOf(character) >= 0;
        }

        /** Only if the two share one. A number can't be all zeros, so 1 comes before the other digits. */
        char characterSharedWith(Position other) {
            return (char) (usual + other.usual + "1" + characters + other.characters)
                    .chars()
                    .filter(character -> allows(character) && other.allows(character))
                    .findFirst()
                    .orElseThrow();
        }

        boolean sharesACharacterWith(Position other) {
            return characters.isEmpty()
                    || other.characters.isEmpty()
                    || characters.chars().anyMatch(character -> other.characters.indexOf(character) >= 0);
        }
    }

    private static final String DIGITS = Alphabet.DECIMAL.characters;
    private static final int DIGITS_OF_A_LONG = 19;

    private final List<Position> mine;
    private final List<Position> theirs;
    private final BitSet tried = new BitSet();

    /** The text that fills both, once one has been found. It grows from its end. */
    private final StringBuilder shared = new StringBuilder();

    private OverlapCheck(IdFormat one, IdFormat other, LocalDate day, List<String> scope) {
        this.mine = positions(one, day, scope);
        this.theirs = positions(other, day, scope);
    }

    static boolean exists(IdFormat one, IdFormat other) {
        return example(one, other, LocalDate.EPOCH, List.of()) != null;
    }

    /** As {@link IdFormat#sharedId}. With no values, a field of the scope may print any text. */
    static @Nullable String example(IdFormat one, IdFormat other, LocalDate day, List<String> scope) {
        OverlapCheck check = new OverlapCheck(one, other, day, scope);
        return check.bothEndFrom(0, 0) ? check.shared.toString() : null;
    }

    /** For formats that can be longs. A long has no leading zeros, so the two are compared from their last digits. */
    static boolean existsAsLong(IdFormat one, IdFormat other) {
        List<Position> mine = positionsInALong(one);
        List<Position> theirs = positionsInALong(other);
        return IntStream.range(0, DIGITS_OF_A_LONG).allMatch(at -> mine.get(at).sharesACharacterWith(theirs.get(at)));
    }

    /** A year is taken not to begin with 0. Otherwise a bare number would overlap with every ID of the year 2000. */
    private static List<Position> positionsInALong(IdFormat format) {
        List<Position> positions = new ArrayList<>();
        format.template()
                .dates()
                .fields()
                .forEach(field -> positions.addAll(
                        positions(field, positions.isEmpty() || field.width() == 4 ? "123456789" : DIGITS)));
        int width = format.digits() == 0
                ? DIGITS_OF_A_LONG
                : format.digits() + format.style().checkWidth();
        positions.addAll(Collections.nCopies(width, Position.of(DIGITS)));
        positions.addAll(0, Collections.nCopies(DIGITS_OF_A_LONG - positions.size(), Position.of("0")));
        return positions;
    }

    private static List<Position> positions(DateField field, String firstOfAYear) {
        List<Position> positions = new ArrayList<>(Collections.nCopies(field.width(), Position.of(DIGITS)));
        positions.set(0, Position.of(field.isYear() ? firstOfAYear : field == DateField.MONTH ? "01" : "0123"));
        return positions;
    }

    private static List<Position> positions(IdFormat format, LocalDate day, List<String> scope) {
        List<TemplatePart> parts = new ArrayList<>(format.template().parts());
        parts.add(0, new Literal(format.prefix()));
        parts.replaceAll(
                part -> part instanceof ScopeField field && !scope.isEmpty() ? new Literal(field.of(scope)) : part);
        List<Position> positions = new ArrayList<>();
        for (TemplatePart part : parts) {
            if (part instanceof Literal) {
                part.written().chars().forEach(character -> positions.add(Position.of(Character.toString(character))));
            } else if (part instanceof DateField field) {
                List<Position> digits = positions(field, DIGITS);
                String usual = field.print(day, format.template().dates().yearStarts());
                for (int at = 0; at < digits.size(); at++) {
                    positions.add(new Position(digits.get(at).characters(), false, false, usual.substring(at, at + 1)));
                }
            } else if (part instanceof ScopeField) {
                positions.addAll(List.of(Position.of(""), new Position("", true, true)));
            } else {
                NumberStyle number = format.style();
                String characters = number.alphabet().characters;
                boolean unpadded = number.digits() == 0;
                int spare = unpadded ? 1 : format.widest() - format.narrowest();
                positions.addAll(Collections.nCopies(
                        Math.max(1, format.narrowest()) + number.checkWidth(), Position.of(characters)));
                positions.addAll(Collections.nCopies(spare, new Position(characters, true, unpadded)));
            }
        }
        return positions;
    }

    /** True if one text can fill my positions from {@code i} and theirs from {@code j}, both to the end. */
    private boolean bothEndFrom(int i, int j) {
        int state = i * (theirs.size() + 1) + j;
        if (tried.get(state)) {
            return false;
        }
        tried.set(state);
        boolean more = i < mine.size();
        boolean moreOfTheirs = j < theirs.size();
        if ((more && mine.get(i).optional() && bothEndFrom(i + 1, j))
                || (moreOfTheirs && theirs.get(j).optional() && bothEndFrom(i, j + 1))) {
            return true;
        }
        if (!more || !moreOfTheirs) {
            return more == moreOfTheirs;
        }
        boolean found = mine.get(i).sharesACharacterWith(theirs.get(j))
                && bothEndFrom(mine.get(i).repeats() ? i : i + 1, theirs.get(j).repeats() ? j : j + 1);
        if (found) {
            shared.insert(0, mine.get(i).characterSharedWith(theirs.get(j)));
        }
        return found;
    }
}
