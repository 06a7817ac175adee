package dev.idstarter.internal.format;

import static dev.idstarter.internal.Text.quote;

import java.time.DateTimeException;
import java.time.LocalDate;
import java.time.Month;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** What the date fields of a template tell about a day. Two digits of a year stand for 2000 to 2099. */
record DateFields(List<DateField> fields, Month yearStarts) {

    private static final int CENTURY = 2000;

    boolean hasFiscalField() {
        return fields.stream().anyMatch(DateField::isFiscal);
    }

    /** True if a date that has lost a leading zero, and gained a digit at its end, can pass for another date. */
    boolean isAmbiguousWithoutLeadingZero() {
        return !fields.isEmpty() && !fields.get(0).isYear() && !fields.contains(DateField.YEAR);
    }

    /** The configured reset, or else the period of the finest field. A yearly reset follows the fiscal year. */
    Reset reset(@Nullable Reset configured) {
        Reset finest = fields.contains(DateField.DAY)
                ? Reset.DAILY
                : fields.contains(DateField.MONTH) ? Reset.MONTHLY : fields.isEmpty() ? Reset.NEVER : Reset.YEARLY;
        Reset reset = configured != null ? configured : finest;
        return reset == Reset.YEARLY ? Reset.yearlyFrom(yearStarts) : reset;
    }

    /** Two days of different periods that print the same; empty if the fields tell all periods apart. */
    List<LocalDate> twoDaysAlike(Reset reset) {
        for (int month = 1; month <= 12; month++) {
            LocalDate day = LocalDate.of(2026, month, 15);
            for (LocalDate other : List.of(day.plusDays(1), day.plusMonths(1), day.plusYears(1))) {
                if (!reset.periodOf(day).equals(reset.periodOf(other)) && areAlike(day, other)) {
                    return List.of(day, other);
                }
            }
        }
        return List.of();
    }

    private boolean areAlike(LocalDate one, LocalDate other) {
        for (DateField field : fields) {
            if (field.valueOn(one, yearStarts) != field.valueOn(other, yearStarts)) {
                return false;
            }
        }
        return true;
    }

    private List<String> print(LocalDate day) {
        return fields.stream().map(field -> field.print(day, yearStarts)).toList();
    }

    /** The year field that tells the most, from which parsing reads the year; null if there is no year field. */
    private @Nullable DateField year() {
        return fields.stream()
                .filter(DateField::isYear)
                .min(Comparator.naturalOrder())
                .orElse(null);
    }

    void requirePrintable(String tag, LocalDate day) {
        DateField year = year();
        for (DateField field : fields) {
            int value = field.valueOn(day, yearStarts);
            boolean full = field.width() == 4;
            if (full ? value < 0 || value > 9999 : field == year && (value < CENTURY || value > CENTURY + 99)) {
                throw new IllegalArgumentException("Tag " + quote(tag) + " can't number the date " + day + ": "
                        + field.written() + " stands for the years " + (full ? "0 to 9999" : "2000 to 2099")
                        + ", so the ID could equal one of another year. Check the date"
                        + (full ? "." : ", or use a tag whose year has four digits."));
            }
        }
    }

    /**
     * The first day that prints these digits; null if the fields have no year.
     *
     * @throws DateTimeException if no day prints them
     */
    @Nullable
    LocalDate parse(Map<DateField, String> printed) {
        if (!printed.values().stream().allMatch(text -> text.chars().allMatch(Alphabet.DECIMAL::has))) {
            throw new DateTimeException("Not digits");
        }
        DateField field = year();
        // 2000 is a leap year, so that MMdd reads 0229.
        int year = field == null
                ? CENTURY
                : Integer.parseInt(printed.getOrDefault(field, "")) + (field.width() == 2 ? CENTURY : 0);
        int dayOfMonth = Integer.parseInt(printed.getOrDefault(DateField.DAY, "1"));
        List<String> wanted = fields.stream().map(printed::get).toList();
        LocalDate from = LocalDate.of(field != null && field.isFiscal() ? year - 1 : year, 1, 1);
        for (int months = 0; months < 36; months++) {
            LocalDate day = from.plusMonths(months).plusDays(dayOfMonth - 1L);
            if ((field == null || field.valueOn(day, yearStarts) == year)
                    && print(day).equals(wanted)) {
                return field == null ? null : day;
            }
        }
        throw new DateTimeException("No such day");
    }
}
