package dev.idstarter.internal.format;

/** The Luhn check digit. Leading zeros don't change it, so an ID has the same one as text and as a {@code long}. */
final class Luhn {

    private Luhn() {}

    static int of(String digits) {
        int sum = 0;
        boolean doubled = true;
        for (int i = digits.length() - 1; i >= 0; i--) {
            int digit = digits.charAt(i) - '0';
            sum += !doubled ? digit : digit < 5 ? 2 * digit : 2 * digit - 9;
            doubled = !doubled;
        }
        return (10 - sum % 10) % 10;
    }
}
