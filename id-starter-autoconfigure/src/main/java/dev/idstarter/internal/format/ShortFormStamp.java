package dev.idstarter.internal.format;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.time.LocalDate;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;

/** The quick way to print a prefix, a date, a plain decimal number and perhaps a Luhn digit. */
final class ShortFormStamp extends IdPrinter {

    /** What a thousand consecutive IDs have in common: all but their last three digits. */
    private record Stem(long first, String text) {}

    /** The digits of 0 to 999, in four bits each. Looking them up is quicker than dividing. */
    private static final int[] TAILS = IntStream.range(0, 1000)
            .map(n -> (n / 100) << 8 | (n / 10 % 10) << 4 | (n % 10))
            .toArray();

    // Shared without synchronization: a stem is immutable and names its range, so a stale one does no harm.
    private Stem stem = new Stem(-1000, "");

    private final byte[] template;
    private final int prefixEnd;
    private final int dateEnd;
    private final int digits;
    private final boolean luhn;
    private final long base;

    ShortFormStamp(IdFormat format, LocalDate day) {
        super(day);
        String date = format.template().beforeNumber(day, List.of());
        this.digits = format.digits();
        this.luhn = format.checkDigit() == CheckDigit.LUHN;
        this.template = (format.prefix() + date + "0".repeat(digits)).getBytes(UTF_8);
        this.prefixEnd = format.prefix().getBytes(UTF_8).length;
        this.dateEnd = template.length - digits;
        this.base = date.isEmpty() || format.whyNotLong() != null ? 0 : Long.parseLong(date + "0".repeat(digits));
    }

    private ShortFormStamp(ShortFormStamp model) {
        super(model.day());
        this.digits = model.digits;
        this.luhn = model.luhn;
        this.template = model.template;
        this.prefixEnd = model.prefixEnd;
        this.dateEnd = model.dateEnd;
        this.base = model.base;
    }

    @Override
    public IdPrinter copy() {
        return new ShortFormStamp(this);
    }

    @Override
    public long toLong(long number) {
        long id = base + number;
        return luhn ? id * 10 + Luhn.of(id) : id;
    }

    @Override
    public String toText(long number) {
        Stem known = stem;
        long offset = number - known.first();
        if (offset < 0 || offset >= 1000) {
            return renderAndKeepStem(number);
        }
        int tail = TAILS[(int) offset];
        return known.text() + digit(tail >> 8) + digit(tail >> 4) + digit(tail);
    }

    private String renderAndKeepStem(long number) {
        String whole = render(number);
        if (!luhn && number >= 1000) {
            stem = new Stem(number - number % 1000, whole.substring(0, whole.length() - 3));
        }
        return whole;
    }

    /** C2 knows the range of a sum, but not of an or, and so drops the checks that each digit is Latin-1. */
    private static char digit(int lowestFourBits) {
        return (char) ('0' + (lowestFourBits & 15));
    }

    private String render(long number) {
        int end = dateEnd + (digits > 0 ? digits : lengthOf(number));
        byte[] id = Arrays.copyOf(template, luhn ? end + 1 : end);
        int at = end;
        for (long rest = number; rest > 0; rest /= 10) {
            id[--at] = (byte) ('0' + rest % 10);
        }
        if (luhn) {
            id[end] = (byte) ('0' + Luhn.of(id, prefixEnd, end));
        }
        return new String(id, UTF_8);
    }

    private static int lengthOf(long number) {
        int length = 1;
        for (long bound = 10; length < 19 && number >= bound; bound *= 10) {
            length++;
        }
        return length;
    }
}
