package dev.idstarter.test;

import static org.assertj.core.api.Assertions.assertThat;

import dev.idstarter.IdGenerator;
import dev.idstarter.IdSeries;
import dev.idstarter.ParsedId;
import dev.idstarter.harness.MovableClock;
import dev.idstarter.harness.SqlBackend;
import java.time.Duration;
import java.time.LocalDate;
import java.time.Month;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Random;
import java.util.Set;
import java.util.function.Function;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Makes the same calls on a stand-in and on a real tag of the same name on H2. */
class LikeARealTagTest {

    private static final List<String> VALUES = List.of("MUM", "MUM", "DEL", "mum", "a/b", "a~", "MUM ", "");
    private static final List<String> DATES = List.of("2024-03-31", "2024-04-01", "2031-12-31", "1926-01-01");

    private final MovableClock clock = MovableClock.at("2024-03-28T12:00:00Z");

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            {number}                                            |       |
            NO{yyyyMMdd}{number:2}                              |       |
            {yyMM}{number}                                      |       | shop
            INV-{yy}-{number:18}                                |       |
            {fiscal:yyyy}-{fiscal-end:yy}/{branch}/{number:2}   | APRIL | tenant,branch
            """)
    void everyCallEndsAsOnARealSeries(String template, Month month, String scope) {
        String[] names = scope == null ? new String[0] : scope.split(",", -1);
        IdSeries standIn =
                month == null ? InMemoryIds.of(template, clock, names) : InMemoryIds.of(template, clock, month, names);
        List<String> settings = new ArrayList<>(List.of("strategy=series", "format=" + template));
        if (month != null) {
            settings.add("fiscal-year-starts=" + month);
        }
        if (scope != null) {
            settings.add("scope=" + scope);
        }
        try (SqlBackend store = SqlBackend.h2()) {
            IdSeries real = (IdSeries) realTag(store, settings.toArray(String[]::new));
            Random random = new Random(1);
            Set<String> kinds = new HashSet<>();

            for (int step = 0; step < 600; step++) {
                if (random.nextInt(20) == 0) {
                    clock.advance(Duration.ofHours(random.nextInt(-24, 120)));
                }
                Function<IdSeries, Object> call = view(random, names.length).andThen(call(random));
                String expected = outcome(call, real).replaceAll("id-starter\\.\\S+format", "the template");

                assertThat(outcome(call, standIn)).as("call %d", step).isEqualTo(expected);
                kinds.add(expected.substring(0, expected.indexOf(':')));
            }

            assertThat(kinds).contains("Returned", "IllegalArgumentException", "SequenceExhaustedException");
        }
    }

    @Test
    void itIssuesWhatASegmentTagWithTheShortFormDoes() {
        IdGenerator standIn = InMemoryIds.of("NO{yyyyMMdd}{number:8}", clock);
        try (SqlBackend store = SqlBackend.h2()) {
            IdGenerator real = realTag(store, "prefix=NO", "date-pattern=yyyyMMdd", "digits=8");

            for (int day = 0; day < 3; day++) {
                assertThat(standIn.nextStrings(3)).isEqualTo(real.nextStrings(3));
                assertThat(standIn.nextLong()).isEqualTo(real.nextLong());
                clock.advance(Duration.ofDays(1));
            }
        }
    }

    private IdGenerator realTag(SqlBackend store, String... settings) {
        return store.node().clock(clock).tag("in-memory", settings).start().tag("in-memory");
    }

    private static Function<IdSeries, IdSeries> view(Random random, int parts) {
        String[] values = new String[random.nextInt(20) == 0 ? parts + 1 : parts];
        Arrays.setAll(values, i -> VALUES.get(random.nextInt(VALUES.size())));
        LocalDate date = random.nextInt(3) == 0 ? LocalDate.parse(DATES.get(random.nextInt(DATES.size()))) : null;
        return series -> {
            IdSeries scoped = values.length == 0 ? series : series.in(values);
            return date == null ? scoped : scoped.on(date);
        };
    }

    private static Function<IdSeries, Object> call(Random random) {
        int count = random.nextInt(40);
        long number = random.nextInt(10) == 0
                ? List.of(Long.MAX_VALUE - 3, 999_999_999_999_999_990L).get(random.nextInt(2))
                : random.nextInt(-5, 110);
        List<Function<IdSeries, Object>> calls = List.of(
                IdSeries::tag,
                IdSeries::peek,
                IdSeries::nextString,
                IdSeries::nextLong,
                series -> series.nextStrings(count),
                series -> Arrays.toString(series.nextLongs(count)),
                series -> {
                    series.continueAfter(number);
                    return series.peek();
                },
                series -> parts(series.parse(series.nextString())),
                series -> parts(series.parse(series.peek() + "x")),
                series -> parts(
                        series.read(" " + series.peek().toLowerCase(Locale.ROOT).replace('0', 'O'))));
        return calls.get(random.nextInt(calls.size()));
    }

    private static String parts(ParsedId parsed) {
        return parsed.id() + " " + parsed;
    }

    private static String outcome(Function<IdSeries, Object> call, IdSeries series) {
        try {
            return "Returned: " + call.apply(series);
        } catch (RuntimeException e) {
            return e.getClass().getSimpleName() + ": " + e.getMessage();
        }
    }
}
