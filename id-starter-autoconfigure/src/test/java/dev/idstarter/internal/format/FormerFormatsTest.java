package dev.idstarter.internal.format;

import static dev.idstarter.internal.format.Written.template;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.idstarter.ParsedId;
import java.time.LocalDate;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class FormerFormatsTest {

    private static IdFormat format(String text) {
        return template(text).reset(Reset.NEVER).scope("a").format();
    }

    private static IdFormat history(String current, String... former) {
        return format(current)
                .withFormer(Stream.of(former).map(FormerFormatsTest::format).toList());
    }

    @Test
    void idsOfEveryFormerFormatAreParsedAndRead() {
        IdFormat format = history("A{yy}/{number:5}", "A{yy}-{number:4}", "B{number}", "C{yy}/{number:3}");

        assertThat(format.parse("A26-0042").number()).isEqualTo(42);
        assertThat(format.read("b 7").id()).isEqualTo("B7");
        assertThat(format.read("a 26 0042").id()).isEqualTo("A26-0042");
        assertThat(format.parseEitherForm("7").id()).isEqualTo("B7");
        assertThat(format.prefixes()).containsExactly("A", "C");
        assertThat(List.of(format.narrowest(), format.widest())).containsExactly(3, 5);
        assertThatIllegalArgumentException()
                .isThrownBy(() -> format.read("B?"))
                .withMessageContainingAll("A{yy/}{5 digits}", "prefix 'A'");
    }

    @Test
    void aFormerPrefixIsParsedAtItsOwnWidth() {
        assertThat(history("A{number:5}", "A1{number:3}").parse("A1007")).isEqualTo(new ParsedId("A1", null, 7));
    }

    @Test
    void aTextThatFitsTwoWidthsIsNotGuessed() {
        assertThatIllegalArgumentException()
                .isThrownBy(() -> history("{a}/{number:5}", "{a}/{number:4}").read("B10042"))
                .withMessageContainingAll("'B/10042'", "'B1/0042'");
    }

    @Test
    void aLongOfAFormerWidthKeepsItsDate() {
        assertThat(history("{yyMMdd}{number:6}", "{yyMMdd}{number:4}").parseLongForm("3001010042"))
                .isEqualTo(new ParsedId("", LocalDate.of(2030, 1, 1), 42));
        assertThat(history("{ddMMyy}{number:5}", "{ddMMyy}{number:4}").whyNotLong())
                .contains("leading zero");
    }

    @Test
    void aFormerFormatIsUnscrambledWithTheCurrentKey() {
        IdFormat old = template("A{number:6}").key(Written.KEY).format();
        IdFormat format = template("B-{number:6}")
                .key(Written.KEY)
                .format()
                .withFormer(List.of(IdFormat.ofProperties("t", old.properties())));

        assertThat(format.parse(old.printer(LocalDate.EPOCH).toText(42)).number())
                .isEqualTo(42);
    }

    @ParameterizedTest
    @CsvSource({
        "A{yy}{number:4}, A{yy}{number:6},  true,  true",
        "A{yy}{number:4}, B{yy}{number},    false, true",
        "A{yy}{number:4}, A{yy}-{number:4}, false, false",
        "{a}{number:4},   {a}{number:5},    false, false"
    })
    void formatsPrintAlikeIfEqualTextsMeanTheSame(String one, String other, boolean alike, boolean sameTemplate) {
        assertThat(format(one).printsAlike(format(other))).isEqualTo(alike);
        assertThat(format(one).hasTemplateOf(format(other))).isEqualTo(sameTemplate);
    }

    @ParameterizedTest
    @CsvSource({
        "A{number:4},         B{number:6},         true",
        "{number},            {yyyyMMdd}{number:4}, true",
        "{number:6},          {yy}{number:6},      false",
        "{number:8},          {yy}{number:6},      true",
        "{ddMMyy}{number:4},  {ddMMyy}{number:5},  true",
        "{yyMMdd}{number:4},  {yyMMdd}{number:5},  false",
        "{yy}-{number:4},     {number},            false"
    })
    void formatsOverlapAsLongsWithoutPrefixesAndLeadingZeros(String one, String other, boolean overlap) {
        assertThat(List.of(
                        format(one).overlapsAsLong(format(other)), format(other).overlapsAsLong(format(one))))
                .containsOnly(overlap);
    }

    @ParameterizedTest
    @CsvSource({"digits, -1", "digits, x", "reset, hourly", "alphabet, greek", "format, {number"})
    void damagedPropertiesAreRefused(String name, String value) {
        Map<String, String> properties = new HashMap<>(format("A{number:4}").properties());
        properties.put(name, value);

        assertThatThrownBy(() -> IdFormat.ofProperties("t", properties)).hasMessageContaining("can't be read");
    }
}
