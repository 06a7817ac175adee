package dev.idstarter.internal.format;

import static dev.idstarter.internal.Text.quote;

import dev.idstarter.internal.SetupException;
import java.time.LocalDate;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * How the number is printed.
 *
 * @param digits the width to which this node pads; 0 for none
 */
record NumberStyle(
        Alphabet alphabet, CheckDigit checkDigit, @Nullable Scrambler scrambler, int digits) {

    NumberStyle withDigits(int other) {
        return new NumberStyle(alphabet, checkDigit, scrambler, other);
    }

    /** With the other's scrambler, if it has one and this width is enough for scrambling. */
    NumberStyle scrambledLike(NumberStyle other) {
        return other.scrambler == null || digits < leastScrambledWidth()
                ? this
                : new NumberStyle(alphabet, checkDigit, other.scrambler, digits);
    }

    private int leastScrambledWidth() {
        return alphabet == Alphabet.DECIMAL ? 6 : 4;
    }

    void requireUsable(SettingNames names) {
        if (checkDigit == CheckDigit.LUHN && alphabet != Alphabet.DECIMAL) {
            throw new SetupException(
                    "Tag " + quote(names.tag())
                            + " has the alphabet base32 and the check digit luhn, which is only for decimal.",
                    "Set " + names.of("check-digit") + " to damm.");
        }
        int least = scrambler == null ? 0 : leastScrambledWidth();
        if (digits < least || digits > alphabet.widest) {
            throw new SetupException(
                    names.subject() + " has " + (digits == 0 ? "no fixed width" : "a width of " + digits)
                            + ", but "
                            + (digits < least
                                    ? "scramble-key needs a width with at least a million values."
                                    : "its number can have at most " + alphabet.widest + " " + alphabet.unit + "."),
                    "Set " + names.width() + " to " + Math.max(1, least) + " to " + alphabet.widest + ".");
        }
    }

    long maxNumber() {
        if (digits > 0) {
            return alphabet.values(digits) - 1;
        }
        return checkWidth() > 0 ? (Long.MAX_VALUE - 9) / 10 : Long.MAX_VALUE;
    }

    boolean isUnscrambledDecimal() {
        return alphabet == Alphabet.DECIMAL && scrambler == null;
    }

    int checkWidth() {
        return checkDigit == CheckDigit.NONE ? 0 : 1;
    }

    /** The check digit, if any, of a printed number between these digits of the date. */
    String check(String before, String number, String after) {
        return switch (checkDigit) {
            case NONE -> "";
            case DAMM -> String.valueOf(Damm.of(alphabet, before, number, after));
            case LUHN -> String.valueOf(Luhn.of(before + number + after));
        };
    }

    Scrambler.@Nullable Permutation permutation(LocalDate period, List<String> scope) {
        return scrambler == null ? null : scrambler.permutation(alphabet, digits, period, scope);
    }

    String shape() {
        return "{" + (digits > 0 ? digits + " " + alphabet.unit : "number")
                + (alphabet == Alphabet.BASE32 ? ", base32" : "") + (scrambler != null ? ", scrambled}" : "}")
                + (checkDigit == CheckDigit.NONE ? "" : checkDigit == CheckDigit.LUHN ? "{luhn}" : "{damm}");
    }
}
