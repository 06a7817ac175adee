package dev.idstarter.internal.format;

import dev.idstarter.internal.format.Part.Literal;
import dev.idstarter.internal.format.Part.ScopeField;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Collections;
import java.util.List;

/** Looks for a text that has the form of two formats, at any width that they have had, by walking both at once. */
final class Overlap {

    /** A place in an ID and the characters that it takes; none listed means any. */
    private record Position(String characters, boolean optional, boolean repeats) {
        static Position of(String characters) {
            return new Position(characters, false, false);
        }

        boolean sharesACharacterWith(Position other) {
            return characters.isEmpty()
                    || other.characters.isEmpty()
                    || characters.chars().anyMatch(character -> other.characters.indexOf(character) >= 0);
        }
    }

    private final List<Position> mine;
    private final List<Position> theirs;
    private final BitSet tried = new BitSet();

    private Overlap(IdFormat one, IdFormat other) {
        this.mine = places(one);
        this.theirs = places(other);
    }

    static boolean exists(IdFormat one, IdFormat other) {
        return new Overlap(one, other).bothEndFrom(0, 0);
    }

    private static List<Position> places(IdFormat format) {
        List<Part> parts = new ArrayList<>(format.template().parts());
        parts.add(0, new Literal(format.prefix()));
        List<Position> places = new ArrayList<>();
        for (Part part : parts) {
            if (part instanceof Literal) {
                part.written().chars().forEach(character -> places.add(Position.of(Character.toString(character))));
            } else if (part instanceof DateField field) {
                places.addAll(Collections.nCopies(field.width(), Position.of(Alphabet.DECIMAL.characters)));
            } else if (part instanceof ScopeField) {
                places.addAll(List.of(Position.of(""), new Position("", true, true)));
            } else {
                Numbering number = format.numbering();
                String characters = number.alphabet().characters;
                boolean unpadded = number.digits() == 0;
                int spare = unpadded ? 1 : number.widest() - number.narrowest();
                places.addAll(Collections.nCopies(
                        Math.max(1, number.narrowest()) + number.checkWidth(), Position.of(characters)));
                places.addAll(Collections.nCopies(spare, new Position(characters, true, unpadded)));
            }
        }
        return places;
    }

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
        return mine.get(i).sharesACharacterWith(theirs.get(j))
                && bothEndFrom(mine.get(i).repeats() ? i : i + 1, theirs.get(j).repeats() ? j : j + 1);
    }
}
