package dev.idstarter.internal.format;

import java.text.Normalizer;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;

/** A text as the characters that count when a person types it: no separators, one case, and digits for their look-alikes. */
final class TypedText {

    /** This is not all punctuation, because a ? or * that stands for an unreadable character must not be skipped. */
    private static final Pattern SEPARATOR =
            Pattern.compile("[\\s\\p{Z}\\p{Cf}\\p{Pd}\\p{Pc}\\p{Ps}\\p{Pe}\\p{Pi}\\p{Pf}./\\\\,:;#'\"`·−。、]");

    /** A character that is no separator, and its place in the typed text. */
    private record Symbol(int folded, int start, int end) {}

    private final String text;
    private final List<Symbol> symbols = new ArrayList<>();

    /** Whatever in {@code literals} is neither a letter nor a digit is a separator too. */
    TypedText(String text, String literals) {
        this.text = text;
        for (int at = 0; at < text.length(); at = text.offsetByCodePoints(at, 1)) {
            int typed = text.codePointAt(at);
            String plain = Normalizer.normalize(Character.toString(typed), Normalizer.Form.NFKC);
            int character = plain.codePointCount(0, plain.length()) == 1 ? plain.codePointAt(0) : typed;
            boolean separates = SEPARATOR.matcher(Character.toString(character)).matches()
                    || (!Character.isLetterOrDigit(character) && literals.indexOf(typed) >= 0);
            if (!separates) {
                symbols.add(new Symbol(fold(character), at, at + Character.charCount(typed)));
            }
        }
    }

    private static int fold(int character) {
        if (Character.isDigit(character)) {
            return '0' + Character.digit(character, 10);
        }
        int upper = Character.toUpperCase(Character.toLowerCase(character));
        return upper == 'O' ? '0' : upper == 'I' || upper == 'L' ? '1' : upper;
    }

    int length() {
        return symbols.size();
    }

    boolean hasAt(int from, TypedText other) {
        int to = from + other.length();
        return to <= length() && folded(from, to).equals(other.folded(0, other.length()));
    }

    String folded(int from, int to) {
        StringBuilder folded = new StringBuilder();
        symbols.subList(from, to).forEach(symbol -> folded.appendCodePoint(symbol.folded()));
        return folded.toString();
    }

    String asTyped(int from, int to) {
        return from == to
                ? ""
                : text.substring(symbols.get(from).start(), symbols.get(to - 1).end());
    }

    /** Whether a separator comes before the character at this index, or after the last one. */
    boolean hasGapAt(int index) {
        return (index == 0 ? 0 : symbols.get(index - 1).end())
                < (index == length() ? text.length() : symbols.get(index).start());
    }

    boolean hasGapWithin(int from, int to) {
        return symbols.get(to - 1).end() - symbols.get(from).start()
                > symbols.subList(from, to).stream()
                        .mapToInt(symbol -> symbol.end() - symbol.start())
                        .sum();
    }
}
