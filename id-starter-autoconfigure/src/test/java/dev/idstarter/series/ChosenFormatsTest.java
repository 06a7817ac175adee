package dev.idstarter.series;

import static dev.idstarter.harness.Threads.flat;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;

import dev.idstarter.IdSeries;
import dev.idstarter.SeriesAudit;
import dev.idstarter.SeriesAudit.Range;
import dev.idstarter.SeriesFormat;
import dev.idstarter.harness.MovableClock;
import dev.idstarter.harness.Node;
import dev.idstarter.harness.SqlBackend;
import dev.idstarter.test.InMemoryIds;
import java.time.LocalDate;
import java.time.Month;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Which formats a scope may choose, and what the audit makes of them. No database changes these, so a stand-in serves. */
class ChosenFormatsTest {

    private final MovableClock clock = MovableClock.at("2025-04-17T12:00:00Z");
    private final IdSeries all = InMemoryIds.of("INV-{yyyy}-{number:4}", clock, "tenant", "branch");
    private final IdSeries acme = all.in("acme", "N/W");

    private String nextIn(String template) {
        acme.useFormat(SeriesFormat.of(template));
        return acme.nextString();
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            INV                             |       | it has no number
            {number                         |       | a brace is not closed
            {number}{number}                |       | {number} twice
            {number:30}                     |       | at most 18 digits
            {customer}-{number}             |       | '{customer}' is neither a field
            {YYYY}-{number}                 |       | Write {yyyy}
            {MM}-{number}                   |       | would both give '01-1'
            {MM}-{number:3}                 |       | ({MM}-{number:3}) could repeat
            {tenant}{number}                |       | Put a separator
            {branch}/{tenant}/{number}      |       | the branch 'N/W' holds '/'
            {fiscal:yyyy}-{number}          |       | does not say when that starts
            F{yyyy}-{number}                | APRIL | Print the period as {fiscal:yyyy}
            F{number}                       | APRIL | neither prints a fiscal year
            ${user.home}{number}            |       | Leave out the quotes, and any $
            `A\\nB{number}`                 |       | control character
            `A\\u2028B{number}`             |       | line break
            A{yyyy}{number:1}               |       | go on after 12
            INV-{fiscal:yyyy}-{number:4}    | APRIL | an ID like 'INV-2025-1111'. The two count in different periods
            INV-{yyMM}-{number}             |       | earlier format 'INV-{yyyy}-{number:4}'
            INV-{yyyy}-0{number:3}          |       | an ID like 'INV-2025-0111'
            """)
    void aRefusalIsWrittenForTheTenant(String template, Month fiscal, String cause) {
        acme.nextStrings(12);
        SeriesFormat plain = SeriesFormat.of(template.replace("\\n", "\n").replace("\\u2028", "\u2028"));
        SeriesFormat format = fiscal == null ? plain : plain.fiscalYearStarts(fiscal);

        Throwable refusal = catchThrowable(() -> acme.useFormat(format));

        assertThat(refusal).isInstanceOf(IllegalArgumentException.class).hasMessageContaining(cause);
        assertThat(refusal.getMessage())
                .doesNotContain("Tag", "in-memory", "id-starter", "argument", "-starts", "\n", "\u2028");
        assertThatThrownBy(() -> acme.preview(format)).hasMessage(refusal.getMessage());
        assertThat(acme.nextString()).isEqualTo("INV-2025-0013");
    }

    @Test
    void aTemplatePastTheLimitIsRefusedAtOnce() {
        for (String template : Arrays.asList(null, " ", "{number}" + "x".repeat(193))) {
            assertThatIllegalArgumentException()
                    .isThrownBy(() -> SeriesFormat.of(template))
                    .withMessageContaining("1 to 200");
        }
    }

    @Test
    void onlyAFormatThatHasPrintedStandsInTheWay() {
        acme.useFormat(SeriesFormat.of("A{number}"));

        assertThat(nextIn("A1{number}")).isEqualTo("A11");
        assertThat(nextIn("INV-2025-{number:4}")).isEqualTo("INV-2025-0002");
        assertThat(nextIn("{tenant}-2025-{number:4}")).isEqualTo("acme-2025-0003");
        assertThatIllegalArgumentException().isThrownBy(() -> nextIn("acme-{yyyy}-{number:4}"));
    }

    @Test
    void theHundredFormatsThatAScopeMayPrintStayOpenToIt() {
        IntStream.range(0, 100).forEach(i -> nextIn(i + "/{number}"));

        assertThatIllegalArgumentException()
                .isThrownBy(() -> nextIn("A{number}"))
                .withMessageContaining("100 formats");
        assertThat(nextIn("7/{number}")).isEqualTo("7/101");
    }

    @Test
    void noRunOfAcceptedFormatsRepeatsAnId() {
        List<String> pieces =
                List.of("", "", "A", "1", "25", "-", "{yy}", "{yyyy}", "{yyMM}", "{fiscal:yy}", "{tenant}");
        int refused = 0;
        for (int seed = 0; seed < 40; seed++) {
            Random random = new Random(seed);
            Supplier<String> piece = () -> pieces.get(random.nextInt(pieces.size()));
            IdSeries series = all.in("1", "b" + seed);
            List<String> ids = new ArrayList<>();
            for (int change = 0; change < 12; change++) {
                String number = List.of("{number}", "{number:3}", "{number:4}").get(random.nextInt(3));
                SeriesFormat format = SeriesFormat.of(piece.get() + piece.get() + number + piece.get());
                try {
                    series.useFormat(
                            format.template().contains("fiscal")
                                    ? format.fiscalYearStarts(Month.of(1 + random.nextInt(6)))
                                    : format);
                } catch (IllegalArgumentException e) {
                    refused += e.getMessage().contains("earlier format") ? 1 : 0;
                }
                ids.addAll(series.nextStrings(30));
                ids.addAll(series.on(LocalDate.parse("2025-01-15")).nextStrings(30));
            }
            assertThat(ids).as("seed %d", seed).doesNotHaveDuplicates();
        }
        assertThat(refused).isGreaterThan(40);
    }

    @Test
    void aResetThatTheTagMakesLongerHoldsForEachScope() {
        try (SqlBackend store = SqlBackend.h2()) {
            Node node = store.node()
                    .clock(clock)
                    .tag(
                            "t",
                            "strategy=series",
                            "scope=tenant",
                            "scope-formats=true",
                            "format=T{yyyy}-{number}",
                            "reset=never",
                            "check-digit=luhn")
                    .start();
            IdSeries series = SeriesFixture.series(node, "t").in("acme");
            series.nextString();

            series.useFormat(SeriesFormat.of("A{yyMM}-{number}"));

            assertThat(series.on(LocalDate.parse("2024-01-01")).nextString()).isEqualTo("A2401-27");
        }
    }

    @Test
    void theAuditOfAChangedPeriodHoldsEachIdAgainstItsOwnCounter() {
        List<String> yearly = acme.nextStrings(3);
        List<String> monthly = List.of(nextIn("M{yyMM}-{number}"), acme.nextString());

        assertThat(acme.audit(flat(List.of(yearly, monthly)))).matches(SeriesAudit::isClean);
        assertThat(acme.audit(monthly)).matches(SeriesAudit::isClean);
        assertThat(acme.audit(yearly).missing()).containsExactly(new Range(1, 2));
        assertThat(acme.on(LocalDate.parse("2025-03-01")).audit(List.of("M2504-1")))
                .isEqualTo(new SeriesAudit(List.of(new Range(1, 3)), List.of(), List.of("M2504-1")));
    }

    @Test
    void theAuditTakesNoRoomForNumbersThatWereSkipped() {
        String first = nextIn("A{number}");
        acme.continueAfter(Long.MAX_VALUE - 2);

        assertThat(acme.audit(List.of(first, acme.nextString())).missing())
                .containsExactly(new Range(2, Long.MAX_VALUE - 2));
        assertThatIllegalArgumentException()
                .isThrownBy(() -> acme.audit(Arrays.asList(first, null)))
                .withMessageContaining("null");
    }

    @Test
    void aScopeWithoutNumbersHasNoLastAndACleanAudit() {
        assertThat(acme.last()).isEmpty();
        assertThat(acme.audit(List.of())).matches(SeriesAudit::isClean);
        assertThatIllegalArgumentException()
                .isThrownBy(() -> all.audit(List.of()))
                .withMessageContaining("[tenant, branch]");
    }

    @Test
    void aBadPageOfCountersIsRefused() {
        assertThatIllegalArgumentException()
                .isThrownBy(() -> all.counters(null, 1001))
                .withMessageContaining("1 to 1,000");
        assertThatIllegalArgumentException()
                .isThrownBy(() -> all.counters("<b>", 5))
                .withMessageContaining("names no page");
    }

    @Test
    void aStandInGivesLongsOnlyInItsOwnFormat() {
        IdSeries series = InMemoryIds.of("{number}", clock, "shop");
        series.in("a").useFormat(SeriesFormat.of("A{number}"));

        assertThat(series.in("b").nextLong()).isEqualTo(1);
        assertThatThrownBy(series.in("a")::nextLong).hasMessageContaining("can't be a long");
    }
}
