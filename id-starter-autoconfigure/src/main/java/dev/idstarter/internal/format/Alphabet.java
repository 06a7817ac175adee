package dev.idstarter.internal.format;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.util.Arrays;

/** The characters in which a number and its check digit are printed. */
public enum Alphabet {
    DECIMAL("0123456789", IdFormat.MOST_DIGITS, "digits", "the digits 0 to 9"),

    /** Douglas Crockford's. */
    BASE32("0123456789ABCDEFGHJKMNPQRSTVWXYZ", 12, "characters", "0 to 9 and A to Z without I, L, O and U");

    final String characters;
    final int widest;
    final String unit;
    final String description;

    Alphabet(String characters, int widest, String unit, String description) {
        this.characters = characters;
        this.widest = widest;
        this.unit = unit;
        this.description = description;
    }

    public String characters() {
        return characters;
    }

    int radix() {
        return characters.length();
    }

    boolean has(int character) {
        return characters.indexOf(character) >= 0;
    }

    int valueOf(char character) {
        return character <= '9' ? character - '0' : characters.indexOf(character);
    }

    /** How many texts there are of this width. */
    long values(int width) {
        long values = 1;
        for (int i = 0; i < width; i++) {
            values = Math.multiplyExact(values, radix());
        }
        return values;
    }

    String print(long number, int width) {
        byte[] text = new byte[19];
        Arrays.fill(text, (byte) '0');
        int at = text.length;
        // Constant divisors compile to multiplications.
        for (long rest = number; rest > 0; rest = this == DECIMAL ? rest / 10 : rest / 32) {
            text[--at] = (byte) characters.charAt((int) (this == DECIMAL ? rest % 10 : rest % 32));
        }
        int from = Math.min(at, text.length - width);
        return new String(text, from, text.length - from, ISO_8859_1);
    }

    /** Appends a number that fits the width, and allocates nothing. */
    void append(StringBuilder text, long number, int width) {
        int start = text.length();
        text.setLength(start + width);
        long rest = number;
        for (int at = start + width - 1; at >= start; at--) {
            text.setCharAt(at, characters.charAt((int) (this == DECIMAL ? rest % 10 : rest % 32)));
            rest = this == DECIMAL ? rest / 10 : rest / 32;
        }
    }

    /** Throws {@link ArithmeticException} for more than a {@code long} holds. */
    long parse(String text) {
        long number = 0;
        for (int i = 0; i < text.length(); i++) {
            number = Math.addExact(Math.multiplyExact(number, radix()), valueOf(text.charAt(i)));
        }
        return number;
    }
}
