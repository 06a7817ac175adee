package dev.idstarter.internal.format;

/** The Luhn check digit. Leading zeros don't change it, so an ID has the same one as text and as a {@code long}. */
final class Luhn {

    private Luhn() {}

    static int of(long payload) {
        int sum = 0;
        boolean doubled = true;
        for (long rest = payload; rest > 0; rest /= 10) {
            sum += weigh((int) (rest % 10), doubled);
            doubled = !doubled;
        }
        return (10 - sum % 10) % 10;
    }

    /** Over the digits in {@code [from, to)}; separators are passed over. */
    static int of(byte[] text, int from, int to) {
        int sum = 0;
        boolean doubled = true;
        for (int i = to - 1; i >= from; i--) {
            if (text[i] >= '0' && text[i] <= '9') {
                sum += weigh(text[i] - '0', doubled);
                doubled = !doubled;
            }
        }
        return (10 - sum % 10) % 10;
    }

    private static int weigh(int digit, boolean doubled) {
        return !doubled ? digit : digit < 5 ? 2 * digit : 2 * digit - 9;
    }
}
