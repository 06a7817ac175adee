package dev.idstarter.internal.format;

import java.time.LocalDate;
import java.time.Month;
import java.time.Period;
import java.util.List;
import java.util.stream.Stream;

/** How often a tag's numbers begin again. A period is identified by its first day. Equal resets are the same object. */
public final class Reset {
    private static final List<Reset> YEARS = Stream.of(Month.values())
            .map(month -> new Reset("yearly", "yyyy", Period.ofYears(1), month))
            .toList();

    /** The one period of a tag that never resets begins in 1970, and ends on a day that no clock reaches. */
    public static final Reset NEVER = new Reset("never", "", Period.ofYears(1_000_000), Month.JANUARY);

    public static final Reset YEARLY = yearlyFrom(Month.JANUARY);
    public static final Reset MONTHLY = new Reset("monthly", "yyyy-MM", Period.ofMonths(1), Month.JANUARY);
    public static final Reset DAILY = new Reset("daily", "yyyy-MM-dd", Period.ofDays(1), Month.JANUARY);

    private final String value;
    private final String fields;
    private final Period length;
    private final Month yearStarts;

    private Reset(String value, String fields, Period length, Month yearStarts) {
        this.value = value;
        this.fields = fields;
        this.length = length;
        this.yearStarts = yearStarts;
    }

    /** Once a fiscal year, which is named after the calendar year in which it begins. */
    public static Reset yearlyFrom(Month month) {
        return YEARS.get(month.getValue() - 1);
    }

    /** The reset that a property or a state record spells this way. */
    public static Reset named(String value) {
        return Stream.of(NEVER, YEARLY, MONTHLY, DAILY)
                .filter(reset -> reset.value.equalsIgnoreCase(value))
                .findFirst()
                .orElseThrow(() -> new IllegalArgumentException("There is no reset " + value));
    }

    /** The shortest date pattern that tells the periods apart. */
    String pattern() {
        return fields.replace("-", "");
    }

    public LocalDate periodOf(LocalDate day) {
        if (this == NEVER) {
            return LocalDate.EPOCH;
        }
        if (this == DAILY) {
            return day;
        }
        int months = this == MONTHLY ? 0 : Math.floorMod(day.getMonthValue() - yearStarts.getValue(), 12);
        return day.withDayOfMonth(1).minusMonths(months);
    }

    /** Whether each period of the other reset lies within one of this. */
    public boolean spans(Reset other) {
        return this == other || length.toTotalMonths() > other.length.toTotalMonths();
    }

    public LocalDate after(LocalDate period) {
        return period.plus(length);
    }

    /** What follows the tag in the name of a period's counter: {@code @20180730}, {@code @201807} or {@code @2018}. */
    public String suffix(LocalDate period) {
        return this == NEVER ? "" : "@" + name(period).replace("-", "");
    }

    /** The period as the end of a sentence, such as {@code " for 2018-07"}. */
    public String during(LocalDate period) {
        return this == NEVER ? "" : " for " + (yearStarts == Month.JANUARY ? name(period) : "the year from " + period);
    }

    private String name(LocalDate period) {
        return period.toString().substring(0, fields.length());
    }

    /** As the property {@code reset} spells it. */
    @Override
    public String toString() {
        return value;
    }
}
