package dev.idstarter.test;

import static dev.idstarter.harness.Threads.flat;
import static dev.idstarter.harness.Threads.times;
import static dev.idstarter.harness.Threads.together;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatNullPointerException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.mockito.Mockito.mock;
import static org.mockito.Mockito.when;

import dev.idstarter.IdGenerationException;
import dev.idstarter.IdGenerator;
import dev.idstarter.IdSeries;
import dev.idstarter.SequenceExhaustedException;
import dev.idstarter.migration.Recipe;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Clock;
import java.time.Instant;
import java.time.Month;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Set;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class InMemoryIdsTest {

    private static final Clock EVENING = Clock.fixed(Instant.parse("2026-03-31T20:00:00Z"), ZoneOffset.UTC);

    @Test
    void theManualsExamplesGiveTheIdsThatTheyShow() throws IOException {
        Clock clock = Clock.fixed(Instant.parse("2026-04-17T12:00:00Z"), ZoneOffset.UTC);
        IdGenerator orders = InMemoryIds.of("NO{yyyyMMdd}{number:8}", clock);

        assertThat(orders.nextString()).isEqualTo("NO2026041700000001");

        IdSeries invoices = InMemoryIds.of("{fiscal:yyyy}/{branch}/{number:4}", clock, Month.APRIL, "tenant", "branch");
        invoices.in("acme", "MUM").continueAfter(41);

        assertThat(invoices.in("acme", "MUM").nextString()).isEqualTo("2026/MUM/0042");

        assertThat(Files.readString(Path.of("src/test/java/dev/idstarter/test/InMemoryIdsTest.java")))
                .containsIgnoringWhitespaces(
                        Recipe.in("guides/testing.md", "Without Spring").block("java", 0),
                        Recipe.in("spring.md", "Unit tests").block("java", 0));
    }

    @Test
    void eachStandInCountsByItself() {
        assertThat(InMemoryIds.of("{number}", EVENING).nextLongs(2)).containsExactly(1, 2);
        assertThat(InMemoryIds.of("{number}", EVENING).nextLong()).isEqualTo(1);
    }

    @Test
    void theClocksZoneDecidesTheDayAndTheFiscalYear() {
        String template = "{fiscal:yyyy}/{yyyyMMdd}/{number}";
        Clock india = EVENING.withZone(ZoneId.of("Asia/Kolkata"));

        assertThat(InMemoryIds.of(template, EVENING, Month.APRIL).nextString()).isEqualTo("2025/20260331/1");
        assertThat(InMemoryIds.of(template, india, Month.APRIL).nextString()).isEqualTo("2026/20260401/1");
    }

    @Test
    void aMockedClockNeedsOnlyItsInstantAndZone() {
        Clock clock = mock(Clock.class);
        when(clock.getZone()).thenReturn(ZoneOffset.UTC);
        when(clock.instant()).thenReturn(EVENING.instant());

        assertThat(InMemoryIds.of("{yyyy}-{number}", clock).nextString()).isEqualTo("2026-1");
    }

    @Test
    void threadsShareDenseNumbers() {
        IdSeries pickups = InMemoryIds.of("{number}", EVENING, "shop");

        List<List<Long>> taken = together(8, i -> times(5_000, pickups.in("north")::nextLong));

        assertThat(flat(taken).stream().sorted().toList())
                .isEqualTo(LongStream.rangeClosed(1, 40_000).boxed().toList());
    }

    @Test
    void itStartsNoThreadThatWouldNeedClosing() {
        Set<Thread> before = Thread.getAllStackTraces().keySet();

        InMemoryIds.of("{number:2}", EVENING).nextLongs(99);

        assertThat(Thread.getAllStackTraces().keySet())
                .filteredOn(thread -> thread.getName().matches("(pool|id-starter)-.*"))
                .allMatch(before::contains);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            INV-{yyyy}             |       |        | Add {number}, or a padded one such as {number:6}, in the template.
            {number:19}            |       |        | Set the width of {number} in the template to 1 to 18.
            {YYYY}{number}         |       |        | Write {yyyy} in the template.
            {MMdd}{number}         |       |        | Print the period as {yyyyMMdd} in the template.
            "A{number}"            |       |        | leave out quotes that are not syntax, in the template.
            {shop}-{number}        |       |        | a name from the argument scope, in the template.
            {shop}{number}         |       | shop   | Put a separator such as - between {shop} and {number} in the template.
            {number}               |       | number | In the argument scope, give each part its own name
            {fiscal:yyyy}-{number} |       |        | Set the argument fiscalYearStarts to a month, such as April.
            {yyyy}-{number}        | APRIL |        | Print the period as {fiscal:yyyy} in the template.
            {number}               | APRIL |        | Add {fiscal:yyyy} to the template, or remove the argument fiscalYearStarts.
            """)
    void aBadTemplateIsRefusedWithAdviceOnTheArguments(String template, Month month, String part, String advice) {
        String[] scope = part == null ? new String[0] : new String[] {part};

        assertThatIllegalArgumentException()
                .isThrownBy(() -> {
                    if (month == null) {
                        InMemoryIds.of(template, EVENING, scope);
                    } else {
                        InMemoryIds.of(template, EVENING, month, scope);
                    }
                })
                .withMessageContaining(advice)
                .withMessageNotContainingAny("id-starter.", "YAML");
    }

    @Test
    void aRefusedCallAdvisesAChangeToTheTemplate() {
        IdSeries narrow = InMemoryIds.of("{number:1}", EVENING);
        narrow.continueAfter(9);

        assertThatThrownBy(narrow::nextString)
                .isInstanceOf(SequenceExhaustedException.class)
                .hasMessage(
                        "Tag 'in-memory' has used all 9 numbers. Raise the width of {number} in the template (now 1).");
        assertThatThrownBy(InMemoryIds.of("{yyyy}{number}", EVENING)::nextLong)
                .isInstanceOf(IdGenerationException.class)
                .hasMessageEndingWith("or set the width of {number} in the template.");
    }

    @Test
    void aNullArgumentIsNamed() {
        assertThatNullPointerException()
                .isThrownBy(() -> InMemoryIds.of(null, EVENING))
                .withMessage("template is null");
        assertThatNullPointerException()
                .isThrownBy(() -> InMemoryIds.of("{number}", null))
                .withMessage("clock is null");
    }
}
