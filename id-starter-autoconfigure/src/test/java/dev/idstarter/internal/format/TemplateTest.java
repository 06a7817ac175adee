package dev.idstarter.internal.format;

import static dev.idstarter.internal.format.Written.template;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.idstarter.ParsedId;
import dev.idstarter.internal.SetupException;
import java.time.LocalDate;
import java.time.Month;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class TemplateTest {

    private static final LocalDate DAY = LocalDate.of(2026, 7, 30);

    @ParameterizedTest
    @CsvSource({
        "'{fiscal:yyyy}-{fiscal-end:yy}/{b}/{number:4}', APRIL,   2027-03-31, 2026-27/MUM/0042, 2026-04-01",
        "'{fiscal:yyyy}-{fiscal-end:yy}/{b}/{number:4}', APRIL,   2027-04-01, 2027-28/MUM/0042, 2027-04-01",
        "'{fiscal:yyyy}-{fiscal-end:yy}/{b}/{number:4}', APRIL,   1926-04-01, 1926-27/MUM/0042, 1926-04-01",
        "'FY{fiscal-end:yy}{b}{number:3}',               OCTOBER, 2026-12-01, FY27MUM042,       2026-10-01",
        "'{fiscal-end:yyyy}.{b}.{number}',               JANUARY, 2026-12-01, 2026.MUM.42,      2026-01-01",
        "'{b}/{fiscal:yy}{MM}/{number}',                 APRIL,   2027-02-10, MUM/2602/42,      2027-02-01",
        "'T{number}/{b}/{dd.MM.yy}!',                    ,        2028-02-29, T42/MUM/29.02.28!, 2028-02-29"
    })
    void printsItsFieldsAndParsesThemBack(String text, Month fiscal, LocalDate day, String id, LocalDate first) {
        IdFormat format = template(text).fiscal(fiscal).scope("a", "b").format();

        assertThat(format.printer(day, List.of("acme", "MUM")).toText(42)).isEqualTo(id);
        assertThat(format.parse(id)).isEqualTo(new ParsedId(id, format.prefix(), first, Map.of("b", "MUM"), 42));
        assertThat(format.reset().periodOf(day)).isEqualTo(first);
        assertThat(format.unprintedScope()).containsExactly("a");
        assertThat(format.whyNotLong()).contains("Use them as strings");
    }

    /** Values and literals come from the same few characters, so that they are as easy to confuse as can be. */
    @Test
    void everyAcceptedTemplateParsesWhatItPrintsAndNeverPrintsOneTextTwice() {
        Random random = new Random(14);
        List<String> fields = List.of("{a}", "{b}", "{yy}", "{MM}", "{dd}", "{fiscal:yy}", "{fiscal-end:yyyy}");
        int accepted = 0;
        for (int round = 0; round < 700; round++) {
            List<String> parts = new ArrayList<>(List.of(pick(random, "{number}", "{number:2}", "{number:6}")));
            fields.stream()
                    .filter(field -> random.nextInt(field.length() == 3 ? 2 : 3) == 0)
                    .forEach(parts::add);
            Collections.shuffle(parts, random);
            parts.replaceAll(part -> pick(random, "", "", "-", "-", "1", "A", "/1") + part);
            String text = String.join("", parts) + pick(random, "", "1", "-");
            Written written = template(text)
                    .scope("a", "b")
                    .fiscal(text.contains("fiscal") ? Month.of(1 + random.nextInt(12)) : null)
                    .reset(pick(random, null, null, Reset.NEVER, Reset.YEARLY))
                    .alphabet(pick(random, Alphabet.values()))
                    .check(pick(random, CheckDigit.values()));
            boolean scrambled = text.contains(":6") && random.nextBoolean();
            IdFormat format;
            try {
                format = written.key(scrambled ? Written.KEY : null).format();
            } catch (SetupException e) {
                assertThat(e.getMessage()).containsAnyOf("would both give", "only for decimal");
                continue;
            }
            accepted++;
            checkRandomIds(format, random);
            IdFormat outline = written.key(null).format();
            assertThat(IdFormat.ofProperties("t", format.properties())).isEqualTo(outline);
        }
        assertThat(accepted).isBetween(200, 600);
    }

    private static void checkRandomIds(IdFormat format, Random random) {
        Map<String, List<Object>> inputs = new HashMap<>();
        for (int i = 0; i < 40; i++) {
            IdFormat node = format.digits() == 0 || format.hasFixedWidth()
                    ? format
                    : format.withDigits(format.digits() + i % 2)
                            .withFormer(List.of(format, format.withDigits(format.digits() + 1)));
            List<String> scope = List.of("a", "b").stream()
                    .map(name -> format.unprintedScope().contains(name)
                            ? "x"
                            : pick(random, "A", "1", "-", "/") + pick(random, "", "1", "-1", "0", "A"))
                    .toList();
            LocalDate day = DAY.plusDays(random.nextInt(800));
            long number = pick(random, 1, 11, 10, 42);
            String id;
            try {
                id = node.printer(day, scope).toText(number);
            } catch (IllegalArgumentException e) {
                assertThat(e).hasMessageContaining("marks its end");
                continue;
            }
            LocalDate period = format.reset().periodOf(day);
            List<Object> input = List.of(period, scope, number);
            ParsedId parsed = node.parse(id, scope);
            assertThat(inputs.computeIfAbsent(id, key -> input)).as(id).isEqualTo(input);
            assertThat(List.of(
                            format.reset().periodOf(parsed.date().orElse(day)),
                            List.of(
                                    parsed.scope().getOrDefault("a", "x"),
                                    parsed.scope().getOrDefault("b", "x")),
                            parsed.number()))
                    .as("%s under %s", id, format.shape())
                    .isEqualTo(input);
            assertThat(node.read(" " + id + "\n", scope).id()).isEqualTo(id);
        }
    }

    @SafeVarargs
    private static <T> T pick(Random random, T... choices) {
        return choices[random.nextInt(choices.length)];
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            quoteCharacter = '"',
            value = {
                "{yyyy}/{number}        | APRIL | 2026-03-15 and 2026-04-15, which have their own counters as it resets yearly by the fiscal year, would both give '2026/1'. Print the period as {fiscal:yyyy}",
                "{MMdd}{number:2}       |       | 2026-01-15 and 2027-01-15",
                "{a}{number}            |       | a 'A' with number 11, and a 'A1' with number 1, would both give 'A11'",
                "{number}{yy}{a}        |       | a 'A' with number 1261, and a '126A' with number 1, would both give '126126A'",
                "{a}{b}-{number}        |       | a 'A' with b 'BC', and a 'AB' with b 'C', would both give 'ABC-1'",
                "{c}-{number}           |       | '{c}' is neither a field nor a part of its scope [a, b]",
                "{}{number}             |       | '{}' is neither",
                "{YYYY}{number}         |       | week-based year",
                "{number}-{number:3}    |       | {number} twice",
                "{yyyy}{yyMM}{number}   |       | {yy} twice",
                "{a}-{a}-{number}       |       | {a} twice",
                "{yyyy-{number}         |       | not closed",
                "{number}}              |       | no opening one",
                "{yyyy}                 |       | no number",
                "{number:0}             |       | no usable width",
                "{number:19}            |       | at most 18 digits",
                "${SHOP}{number}        |       | unresolved placeholder",
                "{fiscal:yy}{number}    |       | fiscal-year-starts to a month",
                "{yyyyMM}{number}       | APRIL | neither prints a fiscal year nor resets yearly"
            })
    void aMistakeIsRefusedWithItsCause(String text, Month fiscal, String cause) {
        assertThatThrownBy(template(text).fiscal(fiscal).scope("a", "b")::format)
                .isInstanceOf(SetupException.class)
                .hasMessageContainingAll("Tag 't'", cause, "id-starter.tags.t.");
    }

    @Test
    void settingsThatContradictEachOtherAreRefused() {
        assertThatThrownBy(template("{number}").prefix("")::format).hasMessageContaining("both format and prefix");
        for (String name : List.of("a", "number", "yy", "x,y", "")) {
            assertThatThrownBy(template("{number}").scope("a", name)::format).hasMessageContaining("in its scope");
        }
    }

    @Test
    void aDateOrScopeThatCouldPassForAnotherIsRefused() {
        IdFormat format = template("{yy}/{a}/{b}/{number}").scope("a", "b").format();
        Map.of(
                        List.of("x"), "scope [a, b], but got 1. Pass them in that order: to in(...)",
                        Arrays.asList("x", null), "the b is null. Give every part a value.",
                        List.of("x", "y "), "space at one end. Values are never trimmed",
                        List.of("x", "\u00a0y"), "space at one end",
                        List.of("x\ny", "y"), "'x?y' has a control character",
                        List.of("", "y"), "1 to 64",
                        List.of("x", "y".repeat(65)), "1 to 64",
                        List.of("😀".repeat(64), "😀".repeat(64)), "longer than 256 characters. Pass shorter values.",
                        List.of("N/W", "y"), "Pass a value without '/'.")
                .forEach((values, cause) -> assertThatIllegalArgumentException()
                        .isThrownBy(() -> format.printer(DAY, values))
                        .withMessageContaining(cause));
        assertThatIllegalArgumentException()
                .isThrownBy(() -> format.printer(DAY, List.of()))
                .withMessageContaining("[a, b]");
        assertThatIllegalArgumentException()
                .isThrownBy(() -> template("{number}").format().printer(DAY, List.of("x")))
                .withMessageContainingAll("has no scope", "Pass none");
        for (int year : List.of(1926, 2100)) {
            assertThatIllegalArgumentException()
                    .isThrownBy(() -> format.printer(DAY.withYear(year), List.of("x", "y")))
                    .withMessageContaining("2000 to 2099");
        }
        assertThatIllegalArgumentException()
                .isThrownBy(() -> template("{yyyy}{number}").format().printer(LocalDate.MAX, List.of()))
                .withMessageContaining("0 to 9999");
    }

    @ParameterizedTest
    @CsvSource({
        "NO{yyyyMMdd}{number:8},    NO, yyyyMMdd, 8, NO{yyyyMMdd}{8 digits}",
        "A-{uuuu}-{MM}/{number},    A-, yyyy-MM/, 0, A-{yyyy-MM/}{number}",
        "A{-yy}{number:3},          A,  -yy,      3, A{-yy}{3 digits}",
        "{number},                  '', none,     0, {number}"
    })
    void aShortFormIsTheSameFormatInEitherSpelling(
            String text, String prefix, String pattern, int digits, String shape) {
        IdFormat format = template(text).format();

        assertThat(format).isEqualTo(Written.shortForm(prefix, pattern, digits).format());
        assertThat(format.shape()).isEqualTo(shape);
        assertThat(format.properties()).containsEntry("date-pattern", pattern).doesNotContainKey("format");
        assertThat(format.isBareNumber()).isEqualTo(pattern.equals("none"));
    }

    @Test
    void thePropertiesOfATemplateHoldItsPrefixAndWidthApart() {
        IdFormat format = template("X{fiscal:yy}{MM}/{b}/{number:4}")
                .fiscal(Month.APRIL)
                .scope("a", "b")
                .format();

        assertThat(format.properties())
                .hasToString("{check-digit=none, date-pattern=MM, digits=4, fiscal-year-starts=april,"
                        + " format={fiscal:yy}{MM}/{b}/{number}, prefix=X, reset=monthly, scope=a,b}");
    }

    @Test
    void aWidthIsFixedIfOnlyItTellsNumberFromScope() {
        assertThat(template("{a}{number:4}").scope("a").format().hasFixedWidth())
                .isTrue();
        assertThat(template("{a}-{number:4}").scope("a").format().hasFixedWidth())
                .isFalse();
    }

    @ParameterizedTest
    @CsvSource({
        "A{number},       A1, 0, false",
        "A{number},       B,  0, true",
        "A{number:4},     A1, 4, true",
        "A{number:4},     A1, 3, false",
        "AB{a}-{number},  A,  0, false",
        "AB{yy}/{a}-{number}, A, 0, true"
    })
    void aFormerPrefixOverlapsIfAnIdCouldComeAgain(String text, String former, int formerDigits, boolean allowed) {
        IdFormat format = template(text).scope("a").format();

        assertThat(format.overlaps(format.withPrefix(former).withDigits(formerDigits)))
                .isNotEqualTo(allowed);
    }

    @Test
    void formerPrefixesStillParse() {
        IdFormat format = template("A{number:3}")
                .format()
                .withFormer(List.of(template("AB-{number:3}").format()));

        assertThat(format.parse("AB-007")).isEqualTo(new ParsedId("AB-", null, 7));
        assertThat(format.read("ab 007").id()).isEqualTo("AB-007");
        assertThat(format.printer(DAY).toText(7)).isEqualTo("A007");
    }

    @ParameterizedTest
    @CsvSource({
        "T{a}/{number}, TX-{yy}/{number:3}, DECIMAL, true",
        "T{a}/{number}, TX-{yy}-{number:3}, DECIMAL, false",
        "TK{number:3},  T{number:4},        BASE32,  true",
        "TU{number:3},  T{number:4},        BASE32,  false"
    })
    void templatesOverlapWhenOneTextFitsBoth(String first, String second, Alphabet alphabet, boolean overlap) {
        IdFormat one = template(first).scope("a").format();
        IdFormat other = template(second).alphabet(alphabet).format();

        assertThat(List.of(one.overlaps(other), other.overlaps(one))).containsOnly(overlap);
    }
}
