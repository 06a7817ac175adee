package dev.idstarter.internal.format;

import java.time.LocalDate;

/** How often a tag's numbers begin again. A period is identified by its first day. */
public enum Reset {
    NEVER(""),
    YEARLY("yyyy"),
    MONTHLY("yyyy-MM"),
    DAILY("yyyy-MM-dd");

    /** The one period of a tag that never resets. */
    private static final LocalDate ALWAYS = LocalDate.EPOCH;

    private final String fields;

    Reset(String fields) {
        this.fields = fields;
    }

    /** The shortest date pattern that tells the periods apart. */
    String pattern() {
        return fields.replace("-", "");
    }

    public LocalDate periodOf(LocalDate day) {
        return switch (this) {
            case NEVER -> ALWAYS;
            case YEARLY -> day.withDayOfYear(1);
            case MONTHLY -> day.withDayOfMonth(1);
            case DAILY -> day;
        };
    }

    /** The period after this one; for {@link #NEVER}, a day that no clock reaches. */
    public LocalDate after(LocalDate period) {
        return switch (this) {
            case NEVER -> period.plusYears(1_000_000);
            case YEARLY -> period.plusYears(1);
            case MONTHLY -> period.plusMonths(1);
            case DAILY -> period.plusDays(1);
        };
    }

    /** What follows the tag in the name of a period's counter: {@code @20180730}, {@code @201807} or {@code @2018}. */
    public String suffix(LocalDate period) {
        return this == NEVER ? "" : "@" + name(period).replace("-", "");
    }

    /** The period as the end of a sentence, such as {@code " for 2018-07"}. */
    public String during(LocalDate period) {
        return this == NEVER ? "" : " for " + name(period);
    }

    private String name(LocalDate period) {
        return period.toString().substring(0, fields.length());
    }
}
