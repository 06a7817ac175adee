package dev.idstarter.internal.format;

import static dev.idstarter.internal.format.Written.template;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.idstarter.internal.SetupException;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;

class CodesTest {

    private static final LocalDate DAY = LocalDate.of(2026, 7, 30);

    private static IdFormat aMillion(Alphabet alphabet) {
        return template(alphabet == Alphabet.DECIMAL ? "{number:6}" : "{number:4}")
                .alphabet(alphabet)
                .key(Written.KEY)
                .format();
    }

    /** In parallel, on one printer. */
    @ParameterizedTest
    @EnumSource
    void everyCodeOfAWidthAppearsOnceAndLeadsBackToItsNumber(Alphabet alphabet) {
        IdFormat format = aMillion(alphabet);
        IdPrinter printer = format.printer(DAY);
        Scrambler.Permutation permutation = format.style().permutation(LocalDate.EPOCH, List.of());

        int[] codes = LongStream.rangeClosed(1, format.maxNumber())
                .parallel()
                .mapToInt(number -> {
                    String id = printer.toText(number);
                    long code = alphabet.parse(id);
                    long back = number % 50 == 0 ? format.parse(id).number() : permutation.unscramble(code);
                    return back == number ? (int) code : 0;
                })
                .toArray();

        BitSet seen = new BitSet();
        IntStream.of(codes).forEach(seen::set);
        assertThat(List.of(seen.nextSetBit(0), seen.nextClearBit(1))).containsExactly(1, codes.length + 1);
    }

    @ParameterizedTest
    @EnumSource
    void consecutiveCodesShowNoOrder(Alphabet alphabet) {
        IdPrinter printer = template("{number:7}")
                .alphabet(alphabet)
                .key(Written.KEY)
                .format()
                .printer(DAY);
        List<String> codes =
                LongStream.rangeClosed(1, 100_000).mapToObj(printer::toText).toList();

        assertThat(IntStream.range(1, codes.size())
                        .filter(i -> codes.get(i).compareTo(codes.get(i - 1)) > 0)
                        .count())
                .isBetween(49_500L, 50_500L);
        int[][] counts = new int[7][alphabet.radix()];
        codes.forEach(code -> IntStream.range(0, 7).forEach(at -> counts[at][alphabet.valueOf(code.charAt(at))]++));
        double even = 100_000.0 / alphabet.radix();
        assertThat(Arrays.stream(counts).flatMapToInt(IntStream::of))
                .allMatch(count -> Math.abs(count - even) < 4.5 * Math.sqrt(even));
    }

    @ParameterizedTest
    @CsvSource({
        "DECIMAL, T{yyMM}{number:5}",
        "BASE32, T{yy}-{number:5}",
        "DECIMAL, {number:4}{yy}",
        "BASE32, {number:3}{yy}"
    })
    void dammCatchesEveryWrongCharacterAndEverySwap(Alphabet alphabet, String text) {
        IdFormat format =
                template(text).alphabet(alphabet).check(CheckDigit.DAMM).format();
        Random random = new Random(16);
        for (int round = 0; round < 25; round++) {
            String id =
                    format.printer(DAY.plusDays(random.nextInt(9000))).toText(1 + random.nextLong(format.maxNumber()));
            assertThat(format.parse(id).id()).isEqualTo(id);
            List<String> typos = new ArrayList<>();
            for (int at = 0; at < id.length(); at++) {
                for (char wrong : alphabet.characters.toCharArray()) {
                    typos.add(id.substring(0, at) + wrong + id.substring(at + 1));
                }
                if (at > 0) {
                    typos.add(id.substring(0, at - 1) + id.charAt(at) + id.charAt(at - 1) + id.substring(at + 1));
                }
            }
            typos.removeIf(id::equals);
            typos.forEach(typo -> assertThatIllegalArgumentException().isThrownBy(() -> format.parse(typo)));
        }
    }

    @ParameterizedTest
    @EnumSource
    void dammTellsEachPairFromItsSwapInEveryState(Alphabet alphabet) {
        int radix = alphabet.radix();

        assertThat(IntStream.range(0, radix * radix * radix)
                        .mapToObj(n -> alphabet.print(n, 3))
                        .filter(text -> {
                            String swapped = "" + text.charAt(0) + text.charAt(2) + text.charAt(1);
                            return !swapped.equals(text)
                                    && Damm.of(alphabet, "", text, "") == Damm.of(alphabet, "", swapped, "");
                        }))
                .isEmpty();
        assertThat(Damm.of(Alphabet.DECIMAL, "", "572", "")).isEqualTo('4');
    }

    @Test
    void eachPeriodAndScopeHasItsOwnCodes() {
        IdFormat format =
                template("{yy}-{number:9}").scope("tenant").key(Written.KEY).format();
        String id = format.printer(DAY, List.of("a")).toText(1);

        assertThat(format.printer(DAY.plusDays(1), List.of("a")).toText(1)).isEqualTo(id);
        assertThat(format.printer(DAY.plusYears(1), List.of("a")).toText(1)).doesNotEndWith(id.substring(3));
        assertThat(format.printer(DAY, List.of("b")).toText(1)).isNotEqualTo(id);
        assertThat(format.parse(id, List.of("a")).number()).isEqualTo(1);
        assertThatIllegalArgumentException().isThrownBy(() -> format.parse(id)).withMessageContaining("[tenant]");
    }

    @Test
    void aDecimalCodeInShortFormIsALongToo() {
        IdFormat format = Written.shortForm("7", "yyMM", 6)
                .check(CheckDigit.DAMM)
                .key(Written.KEY)
                .format();
        IdPrinter printer = format.printer(DAY);

        assertThat(format.whyNotLong()).isNull();
        assertThat("7" + printer.toLong(42)).isEqualTo(printer.toText(42));
        assertThat(format.parseLongForm("" + printer.toLong(42)).number()).isEqualTo(42);
        assertThat(aMillion(Alphabet.DECIMAL).isBareNumber()).isFalse();
        assertThat(aMillion(Alphabet.BASE32).whyNotLong()).contains("letters");
    }

    @ParameterizedTest
    @CsvSource({
        "{number:6},  DECIMAL, NONE, sesame,                                    too short",
        "{number:6},  DECIMAL, NONE, ${sesame_sesame_sesame_sesame_sesame},     unresolved placeholder",
        "{number:5},  DECIMAL, NONE, sesame sesame sesame sesame sesame,        at least a million",
        "{number:3},  BASE32,  NONE, sesame sesame sesame sesame sesame,        at least a million",
        "{number},    BASE32,  NONE, sesame sesame sesame sesame sesame,        no fixed width",
        "{number:13}, BASE32,  NONE, sesame sesame sesame sesame sesame,        at most 12",
        "{number:7},  BASE32,  LUHN, sesame sesame sesame sesame sesame,        check-digit to damm"
    })
    void aRefusalNamesItsCauseAndNeverTheKey(
            String text, Alphabet alphabet, CheckDigit check, String key, String cause) {
        assertThatThrownBy(template(text).alphabet(alphabet).check(check).key(key)::format)
                .isInstanceOf(SetupException.class)
                .hasMessageContaining(cause)
                .hasMessageNotContaining("sesame");
    }

    @Test
    void theRecordPinsKeyWidthAndAlphabetWithoutHoldingTheKey() {
        Written written = template("{number:7}").alphabet(Alphabet.BASE32).key(Written.KEY);
        IdFormat format = written.format();

        assertThat(written.settings() + " " + format + format.properties()).doesNotContain(Written.KEY);
        assertThat(format.properties()).containsEntry("alphabet", "base32").containsEntry("digits", "7");
        assertThat(written.key(Written.KEY + "!").format().properties()).isNotEqualTo(format.properties());
        assertThat(format.hasFixedWidth()).isTrue();
        assertThat(IdFormat.ofProperties("t", format.properties()).isScrambled())
                .isFalse();
    }
}
