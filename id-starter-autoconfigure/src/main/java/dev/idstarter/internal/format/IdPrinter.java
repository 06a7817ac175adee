package dev.idstarter.internal.format;

import java.time.LocalDate;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Turns numbers into the IDs of one day and scope, with all but the number rendered once. Numbers run from 1 to the format's
 * highest.
 *
 * <p>Invariant: any number of threads may share a printer. Only {@code stem} is ever written, and without synchronization. A
 * stem is immutable and names its own range, so a thread that reads a stale stem still prints the right ID.
 */
public final class IdPrinter {

    /**
     * The text before the last three digits, which the thousand IDs from {@code first} share, and the Luhn digit of
     * {@code first}.
     */
    private record Stem(long first, String text, int luhn) {}

    /** The Luhn digit and the three digits of 0 to 999, in four bits each. Looking them up is quicker than dividing. */
    private static final int[] ENDINGS = IntStream.range(0, 1000)
            .map(n -> Luhn.of(Integer.toString(n)) << 12 | (n / 100) << 8 | (n / 10 % 10) << 4 | (n % 10))
            .toArray();

    private static final ThreadLocal<StringBuilder> BUFFERS = ThreadLocal.withInitial(StringBuilder::new);

    private final IdFormat format;
    private final LocalDate day;
    private final List<String> scope;
    private final Scrambler.@Nullable Permutation permutation;
    private final String head;
    private final String tail;
    private final String dateBefore;
    private final String dateAfter;

    /** The date's share of an ID as a {@code long}, before a check digit is appended. */
    private final long dateAsLong;

    /** True if an ID ends with the counter's number in decimal: it has no scrambling, no check digit and no tail. */
    private final boolean plain;

    private Stem stem = new Stem(-1000, "", 0);

    IdPrinter(IdFormat format, LocalDate day, List<String> scope) {
        IdTemplate template = format.template();
        this.format = format;
        this.day = day;
        this.scope = scope;
        this.permutation = format.style().permutation(format.reset().periodOf(day), scope);
        this.head = format.prefix() + template.beforeNumber(day, scope);
        this.tail = template.afterNumber(day, scope);
        this.dateBefore = template.dateBeforeNumber(day);
        this.dateAfter = template.dateAfterNumber(day);
        this.dateAsLong = dateBefore.length() + format.digits() > IdFormat.MOST_DIGITS
                ? 0
                : Alphabet.DECIMAL.parse(dateBefore) * Alphabet.DECIMAL.values(format.digits());
        this.plain = hasStems() && format.checkDigit() == CheckDigit.NONE && tail.isEmpty();
    }

    private boolean hasStems() {
        return format.style().isUnscrambledDecimal() && format.checkDigit() != CheckDigit.DAMM;
    }

    public LocalDate day() {
        return day;
    }

    public IdFormat format() {
        return format;
    }

    public List<String> scope() {
        return scope;
    }

    /** The text before the number. */
    public String head() {
        return head;
    }

    /** The text after the number and its check digit. */
    public String tail() {
        return tail;
    }

    /** Whether every day of this one's period gives the same IDs. */
    public boolean printsWholePeriod() {
        return otherDays().allMatch(other -> other.head.equals(head) && other.tail.equals(tail));
    }

    /** The text with which the IDs of every day of this one's period begin. */
    public String headOfPeriod() {
        int shared = otherDays()
                .mapToInt(other -> Arrays.mismatch(head.toCharArray(), other.head.toCharArray()))
                .filter(at -> at >= 0)
                .min()
                .orElse(head.length());
        return head.substring(0, shared);
    }

    /** Enough days of the period for each digit of the date to change, if it ever does. */
    private Stream<IdPrinter> otherDays() {
        LocalDate period = format.reset().periodOf(day);
        return !format.hasDate()
                ? Stream.empty()
                : Stream.concat(IntStream.range(0, 12).mapToObj(period::plusMonths), Stream.of(period.plusYears(119)))
                        .flatMap(first -> Stream.of(first, first.plusDays(27)))
                        .filter(other -> format.reset().periodOf(other).equals(period))
                        .map(other -> new IdPrinter(format, other, scope));
    }

    /** An equal printer with its own stem, for a thread whose numbers lie apart from those of other threads. */
    public IdPrinter copy() {
        return hasStems() ? new IdPrinter(format, day, scope) : this;
    }

    /** Only for a format that can be a {@code long}. */
    public long toLong(long number) {
        return plain ? dateAsLong + number : toLongCode(number);
    }

    private long toLongCode(long number) {
        Stem known = stem;
        long offset = number - known.first();
        if (offset >= 0 && offset < 1000) {
            // A long that has a stem and is not plain ends with a Luhn digit.
            return (dateAsLong + number) * 10 + luhn(known, ENDINGS[(int) offset]);
        }
        String id = printAndKeepStem(number);
        return Long.parseLong(id, format.prefix().length(), id.length(), 10);
    }

    public String toText(long number) {
        Stem known = stem;
        long offset = number - known.first();
        if (offset < 0 || offset >= 1000) {
            return printAndKeepStem(number);
        }
        int ending = ENDINGS[(int) offset];
        return plain ? known.text() + digit(ending >> 8) + digit(ending >> 4) + digit(ending) : withTail(known, ending);
    }

    private String withTail(Stem known, int ending) {
        return format.checkDigit() == CheckDigit.LUHN
                ? known.text()
                        + digit(ending >> 8)
                        + digit(ending >> 4)
                        + digit(ending)
                        + digit(luhn(known, ending))
                        + tail
                : known.text() + digit(ending >> 8) + digit(ending >> 4) + digit(ending) + tail;
    }

    private String printAndKeepStem(long number) {
        NumberStyle style = format.style();
        if (permutation != null) {
            return printCode(style, permutation.scramble(number));
        }
        String digits = style.alphabet().print(number, style.digits());
        // Unpadded numbers below 1,000 differ in length, so they share no stem.
        if ((number >= 1000 || style.digits() >= 3) && hasStems()) {
            String shared = digits.substring(0, digits.length() - 3);
            stem = new Stem(number - number % 1000, head + shared, Luhn.of(dateBefore + shared + "000" + dateAfter));
        }
        return head + digits + style.check(dateBefore, digits, dateAfter) + tail;
    }

    /** Codes share no stem, so each is printed whole, in a buffer that leaves only the string to allocate. */
    private String printCode(NumberStyle style, long code) {
        StringBuilder id = BUFFERS.get();
        id.setLength(0);
        style.alphabet().append(id, code, style.digits());
        if (style.checkDigit() == CheckDigit.DAMM) {
            id.append(Damm.of(style.alphabet(), dateBefore, id, dateAfter));
        } else if (style.checkDigit() == CheckDigit.LUHN) {
            id.append(Luhn.of(dateBefore + id + dateAfter));
        }
        return id.insert(0, head).append(tail).toString();
    }

    /**
     * Luhn's sum is taken digit by digit, so the stem's share and the ending's can be added. A date after the number
     * has an even width, and so does not change which digits are doubled.
     */
    private static int luhn(Stem stem, int ending) {
        return (stem.luhn() + (ending >> 12)) % 10;
    }

    /**
     * The JIT knows the range of this sum, which it would not of a bitwise or, and so drops its check that the digit is
     * Latin-1.
     */
    private static char digit(int lowestFourBits) {
        return (char) ('0' + (lowestFourBits & 15));
    }
}
