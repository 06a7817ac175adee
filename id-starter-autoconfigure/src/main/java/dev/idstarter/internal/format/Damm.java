package dev.idstarter.internal.format;

/** Damm's check digit: the one with which the checked characters, in their printed order, lead from 0 back to 0. */
public final class Damm {

    /** Damm's quasigroup of order 10, row by row. */
    private static final String TABLE = "0317598642" + "7092154863" + "4206871359" + "1750983426" + "6123045978"
            + "3674209581" + "5869720134" + "8945362017" + "9438617205" + "2581436790";

    /** x^5 + x^2 + 1, which makes the 32 values a field. */
    private static final int POLYNOMIAL = 0b100101;

    private Damm() {}

    static char of(Alphabet alphabet, String before, CharSequence number, String after) {
        int state = run(alphabet, run(alphabet, 0, before), number);
        // A state leads to 0 with itself, so the first try is right unless something follows.
        int check = state;
        while (run(alphabet, step(alphabet, state, check), after) != 0) {
            check = (check + 1) % alphabet.radix();
        }
        return alphabet.characters.charAt(check);
    }

    private static int run(Alphabet alphabet, int from, CharSequence text) {
        int state = from;
        for (int i = 0; i < text.length(); i++) {
            state = step(alphabet, state, alphabet.valueOf(text.charAt(i)));
        }
        return state;
    }

    /** The state after one more character. It is 0 only if the value equals the state. */
    public static int step(Alphabet alphabet, int state, int value) {
        if (alphabet == Alphabet.DECIMAL) {
            return TABLE.charAt(state * 10 + value) - '0';
        }
        int doubled = (state ^ value) << 1;
        return doubled ^ (doubled >> 5) * POLYNOMIAL;
    }
}
