package dev.idstarter.internal.format;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.idstarter.ParsedId;
import dev.idstarter.internal.SetupException;
import java.math.BigInteger;
import java.time.LocalDate;
import java.time.format.DateTimeFormatter;
import java.util.List;
import java.util.Locale;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class IdFormatTest {

    private static final LocalDate DAY = LocalDate.of(2018, 7, 30);

    private static IdFormat format(String prefix, String pattern, int digits, boolean luhn) {
        return Written.shortForm(prefix, pattern, digits)
                .reset(Reset.NEVER)
                .check(luhn ? CheckDigit.LUHN : CheckDigit.NONE)
                .format();
    }

    @ParameterizedTest
    @CsvSource({
        "NO, yyyyMMdd,    8, false, 54,         NO2018073000000054, 2018073000000054",
        "'', none,        0, false, 10001,      10001,              10001",
        "U,  none,        6, false, 7,          U000007,            7",
        "A1, none,        0, true,  7992739871, A179927398713,      79927398713",
        "'', yyMM,        3, true,  5,          18070052,           18070052",
        "单,  yyyy-MM-dd-, 0, false, 12,         单2018-07-30-12,     "
    })
    void anIdIsPrefixDateNumberAndCheckDigit(
            String prefix, String pattern, int digits, boolean luhn, long number, String text, Long asLong) {
        IdPrinter printer = format(prefix, pattern, digits, luhn).printer(DAY);

        assertThat(printer.toText(number)).isEqualTo(text);
        if (asLong != null) {
            assertThat(printer.toLong(number)).isEqualTo(asLong);
        }
    }

    @Test
    void randomIdsMatchAPlainRenderingAndParseBack() {
        Random random = new Random(20180730);
        List<String> patterns = List.of("none", "yyyyMMdd", "yyMMdd", "ddMMyyyy", "yyyy/MM/dd");
        for (int i = 0; i < 20_000; i++) {
            String prefix = List.of("", "NO", "7", "é单").get(random.nextInt(4));
            String pattern = patterns.get(random.nextInt(patterns.size()));
            boolean luhn = random.nextBoolean();
            IdFormat format = format(prefix, pattern, random.nextInt(19), luhn);
            LocalDate day = DAY.plusDays(random.nextInt(20_000));
            long number = i % 10 == 0
                    ? format.maxNumber()
                    : Math.max(1, random.nextLong(format.maxNumber()) >> random.nextInt(60));
            String date = pattern.equals("none")
                    ? ""
                    : DateTimeFormatter.ofPattern(pattern).format(day);
            String digits = String.format(Locale.ROOT, "%0" + Math.max(1, format.digits()) + "d", number);

            String id = format.printer(day).toText(number);

            assertThat(id.substring(0, id.length() - (luhn ? 1 : 0))).isEqualTo(prefix + date + digits);
            String body = id.substring(prefix.length());
            assertThat(!luhn || passesLuhn(body)).as(id).isTrue();
            assertThat(format.parse(id)).isEqualTo(new ParsedId(prefix, date.isEmpty() ? null : day, number));
            if (format.whyNotLong() == null) {
                assertThat(BigInteger.valueOf(format.printer(day).toLong(number)))
                        .isEqualTo(new BigInteger(body));
            }
        }
    }

    @ParameterizedTest
    @CsvSource({"0, 单%d", "4, 单%04d", "7, 单%07d"})
    void consecutiveIdsAreRightAcrossEachThousand(int digits, String plain) {
        IdPrinter printer = format("单", "none", digits, false).printer(DAY);

        for (int number = 1; number <= 9999; number++) {
            assertThat(printer.toText(number)).isEqualTo(String.format(Locale.ROOT, plain, number));
        }
        assertThat(printer.toText(1234)).isEqualTo(String.format(Locale.ROOT, plain, 1234));
    }

    /** A new printer has no stem, so it prints each ID in full. */
    @ParameterizedTest
    @ValueSource(
            strings = {
                "{number}",
                "A{number:2}",
                "A{number:3}",
                "{yyMMdd}{number:7}",
                "T{number}/{yy}!",
                "{yyyy}-{number:4}.{MM}"
            })
    void aPrinterThatReusesItsStemPrintsWhatANewOneDoes(String template) {
        for (CheckDigit check : CheckDigit.values()) {
            IdFormat format = Written.template(template).check(check).format();
            IdPrinter texts = format.printer(DAY);
            IdPrinter longs = texts.copy();
            boolean asLong = format.whyNotLong() == null;
            for (long number = Math.min(2100, format.maxNumber()); number > 0; number--) {
                String id = format.printer(DAY).toText(number);

                assertThat(texts.toText(number)).isEqualTo(id);
                if (asLong) {
                    assertThat(longs.toLong(number))
                            .isEqualTo(
                                    Long.parseLong(id.substring(format.prefix().length())));
                }
            }
        }
    }

    private static boolean passesLuhn(String text) {
        String digits = new StringBuilder(text.replaceAll("\\D", "")).reverse().toString();
        int sum = 0;
        for (int i = 0; i < digits.length(); i++) {
            int weighted = (digits.charAt(i) - '0') * (1 + i % 2);
            sum += weighted / 10 + weighted % 10;
        }
        return sum % 10 == 0;
    }

    @Test
    void digitsAreAsciiInEveryLocale() {
        Locale before = Locale.getDefault();
        Locale.setDefault(Locale.forLanguageTag("th-TH-u-ca-buddhist-nu-thai"));
        try {
            assertThat(format("", "yyyyMMdd", 3, false).printer(DAY).toText(5)).isEqualTo("20180730005");
        } finally {
            Locale.setDefault(before);
        }
    }

    @ParameterizedTest
    @CsvSource({
        "yyyy-MM-dd, 4,  false, separator",
        "yyyyMMdd,   0,  false, id-starter.tags.t.digits",
        "yyyyMMdd,   11, false, 19 digits wide",
        "none,       18, true,  19 digits wide"
    })
    void aFormatThatCannotBeALongSaysWhy(String pattern, int digits, boolean luhn, String reason) {
        assertThat(format("", pattern, digits, luhn).whyNotLong()).contains("tag 't'", reason);
    }

    @ParameterizedTest
    @CsvSource({
        "XX2018073000549,   prefix 'NO'",
        "NO20180730,        too short",
        "NO20180730054,     'has 3 digits, not 5, counting the check digit'",
        "NO201807300000549, has 7 digits",
        "NO2018023000549,   is not a date",
        "NO20180730-0549,   other than the digits",
        "NO20180730٠٠٥٤٩,   other than the digits",
        "NO2018073000000,   number is 0",
        "NO2018073000540,   check digit is wrong"
    })
    void parseNamesWhatIsWrong(String id, String cause) {
        assertThatIllegalArgumentException()
                .isThrownBy(() -> format("NO", "yyyyMMdd", 4, true).parse(id))
                .withMessageContaining(cause);
    }

    @Test
    void parseKeepsHostileTextOutOfItsMessage() {
        IdFormat bare = format("", "none", 0, false);

        assertThatIllegalArgumentException()
                .isThrownBy(() -> bare.parse("1\nERROR"))
                .withMessageNotContaining("\n");
        assertThatIllegalArgumentException()
                .isThrownBy(() -> bare.parse("1".repeat(1_000_000)))
                .satisfies(
                        e -> assertThat(e.getMessage()).contains("longer than").hasSizeLessThan(400));
        assertThatIllegalArgumentException()
                .isThrownBy(() -> bare.parse("9".repeat(19)))
                .withMessageContaining("too large");
        assertThatIllegalArgumentException().isThrownBy(() -> bare.parse("007")).withMessageContaining("leading zero");
    }

    @ParameterizedTest
    @CsvSource({"yyyyMM, 2018075, 2018-07-01", "yy, 185, 2018-01-01", "MMdd, 02295, "})
    void theParsedDateIsTheFirstDayThatThePatternDenotes(String pattern, String id, LocalDate date) {
        assertThat(format("", pattern, 1, false).parse(id).date().orElse(null)).isEqualTo(date);
    }

    @ParameterizedTest
    @CsvSource({
        "none,       daily, would both give,  yyyyMMdd",
        "yyyyMM,     daily, would both give,  yyyyMMdd",
        "MMdd,       daily, would both give,  yyyyMMdd",
        "MMdd,       ,      would both give,  yyyyMMdd",
        "MM,         monthly, would both give, yyyyMM",
        "YYYYMMdd,   daily, week-based year,  yyyyMMdd",
        "yyyymmdd,   daily, minute,           yyyyMMdd",
        "yyyyMMDD,   daily, day of the year,  yyyyMMdd",
        "yyyyMd,     daily, fixed width,      yyyyMMdd",
        "YY-MM,      ,      week-based year,  yy-MM",
        "yyyyMMddHH, ,      'not a year, month', yyyyMMdd",
        "yyyyMMddMM, ,      twice,            yyyyMMdd",
        "20180730,   ,      may hold only,    yyyyMMdd"
    })
    void aPatternThatCouldRepeatIdsIsRefusedWithTheRightOne(
            String pattern, String reset, String mistake, String right) {
        Reset configured = reset == null ? null : Reset.named(reset);

        assertThatThrownBy(Written.shortForm("", pattern, 0).reset(configured)::format)
                .isInstanceOf(SetupException.class)
                .hasMessageContainingAll("Tag 't'", mistake, "id-starter.tags.t.date-pattern to " + right + ",");
    }

    @ParameterizedTest
    @CsvSource({
        "NO, yyyyMMdd, 8, NO,  yyyyMMdd, 8, true",
        "NO, yyyyMMdd, 8, NO,  yyyyMMdd, 6, false",
        "NO, yyyyMMdd, 8, NO,  none,     0, true",
        "A,  none,     4, A1,  none,     3, true",
        "A1, none,     3, A2,  none,     3, false",
        "A,  none,     0, A1B, none,     0, false",
        "A,  yy-MM,    3, A,   none,     8, false"
    })
    void formatsOverlapWhenOneTextFitsBoth(
            String prefix,
            String pattern,
            int digits,
            String otherPrefix,
            String otherPattern,
            int otherDigits,
            boolean overlap) {
        IdFormat one = format(prefix, pattern, digits, false);
        IdFormat other = format(otherPrefix, otherPattern, otherDigits, false);

        assertThat(List.of(one.overlaps(other), other.overlaps(one))).containsOnly(overlap);
    }
}
