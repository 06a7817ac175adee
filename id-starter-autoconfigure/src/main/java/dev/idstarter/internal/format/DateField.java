package dev.idstarter.internal.format;

import java.time.LocalDate;
import java.time.Month;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A date field, whose width is fixed. The order matters: parsing reads the year from the first constant that a template
 * has.
 */
enum DateField implements TemplatePart {
    YEAR("yyyy"),
    FISCAL("fiscal:yyyy"),
    FISCAL_END("fiscal-end:yyyy"),
    SHORT_YEAR("yy"),
    SHORT_FISCAL("fiscal:yy"),
    SHORT_FISCAL_END("fiscal-end:yy"),
    MONTH("MM"),
    DAY("dd");

    final String spelling;

    DateField(String spelling) {
        this.spelling = spelling;
    }

    static @Nullable DateField named(String spelling) {
        return Stream.of(values())
                .filter(field -> field.spelling.equals(spelling))
                .findFirst()
                .orElse(null);
    }

    @Override
    public String written() {
        return "{" + spelling + "}";
    }

    int width() {
        return spelling.endsWith("yyyy") ? 4 : 2;
    }

    boolean isYear() {
        return spelling.endsWith("yy");
    }

    boolean isFiscal() {
        return spelling.startsWith("fiscal");
    }

    /** A year is returned with its century, even by a field of two digits. */
    int valueOn(LocalDate day, Month yearStarts) {
        return switch (this) {
            case YEAR, SHORT_YEAR -> day.getYear();
            case FISCAL, SHORT_FISCAL -> day.getYear() - (day.getMonthValue() < yearStarts.getValue() ? 1 : 0);
            case FISCAL_END, SHORT_FISCAL_END ->
                FISCAL.valueOn(day, yearStarts) + (yearStarts == Month.JANUARY ? 0 : 1);
            case MONTH -> day.getMonthValue();
            case DAY -> day.getDayOfMonth();
        };
    }

    String print(LocalDate day, Month yearStarts) {
        return Alphabet.DECIMAL.print(Math.floorMod(valueOn(day, yearStarts), width() == 4 ? 10_000 : 100), width());
    }
}
