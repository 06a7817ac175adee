package dev.idstarter.internal.format;

import static dev.idstarter.internal.format.Written.template;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import dev.idstarter.IdGenerator;
import dev.idstarter.ParsedId;
import java.time.LocalDate;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ReadTest {

    private static IdFormat format(String text, Alphabet alphabet) {
        return template(text).scope("a", "b").alphabet(alphabet).format();
    }

    @ParameterizedTest
    @CsvSource({
        "TRK-{number:6},          BASE32,  ' trk 7k3-oil. ',    TRK-7K3011",
        "TRK-{number:6},          BASE32,  TRK7K3011,           TRK-7K3011",
        "TRK-{number:6},          BASE32,  ＴＲＫ－７Ｋ３–011,     TRK-7K3011",
        "no{yyyy-MM}+{number}x,   DECIMAL, N0 2O26/07 l2 X,     no2026-07+12x",
        "{yy}/{a}/{number:4},     DECIMAL, 26 - MUM - oo42,     26/MUM/0042",
        "{yy}/{a}/{number:4},     DECIMAL, 26Oslo0042,          26/Oslo/0042",
        "{yy}/{a}/{number:4},     DECIMAL, 26 New York 00 42,   26/New York/0042",
        "{a}-{number},            DECIMAL, B1 42,               B1-42",
        "{a}-{number},            DECIMAL, B-1-42,              B-1-42"
    })
    void anIdIsFoundHoweverItWasTyped(String text, Alphabet alphabet, String typed, String id) {
        IdFormat format = format(text, alphabet);

        assertThat(format.read(typed).id()).isEqualTo(id);
        assertThat(format.read(typed)).isEqualTo(format.parse(id));
    }

    @ParameterizedTest
    @CsvSource({
        "TRK-{number:6},  BASE32,  trk 7k301,  'has 5 characters, not 6'",
        "TRK-{number:6},  BASE32,  trk 7k30u1, characters other than",
        "TRK-{number:6},  BASE32,  trk,        too short",
        "TRK-{number:6},  BASE32,  7k3011,     prefix 'TRK-'",
        "{number},        DECIMAL, 12?4,       characters other than",
        "{number},        DECIMAL, '',         too short",
        "{a}-{number},    DECIMAL, B142,       can be read as 'B-142' and as 'B1-42'",
        "{a}/{number:4},  DECIMAL, B1/004,     'has 3 digits, not 4'",
        "{a}/{number:4},  DECIMAL, MUM/00042,  'has 5 digits, not 4'"
    })
    void aRefusalSaysWhatToAskFor(String text, Alphabet alphabet, String typed, String cause) {
        assertThatIllegalArgumentException()
                .isThrownBy(() -> format(text, alphabet).read(typed))
                .withMessageContainingAll("'" + typed + "' is not an ID", cause);
    }

    @Test
    void aWrongCheckDigitIsNamed() {
        IdFormat format = template("T-{number:3}").check(CheckDigit.DAMM).format();

        assertThat(format.read("t 572 4").number()).isEqualTo(572);
        assertThatIllegalArgumentException()
                .isThrownBy(() -> format.read("t 527 4"))
                .withMessageContaining("check digit");
    }

    @Test
    void aMissingCharacterIsCountedWithTheCheckDigit() {
        IdFormat format = template("TRK-{number:7}")
                .alphabet(Alphabet.BASE32)
                .check(CheckDigit.DAMM)
                .format();
        String id = format.printer(LocalDate.EPOCH).toText(123_456_789);

        assertThatIllegalArgumentException()
                .isThrownBy(() -> format.read(id.substring(0, id.length() - 1)))
                .withMessageEndingWith("its number has 7 characters, not 8, counting the check digit.");
        assertThat(format.read(id).number()).isEqualTo(123_456_789);
    }

    @Test
    void nullIsRefusedWithAMessage() {
        IdFormat format = template("{number}").format();

        assertThatIllegalArgumentException()
                .isThrownBy(() -> format.read(null))
                .withMessage("Tag 't' was given null in place of an ID.");
        assertThatIllegalArgumentException()
                .isThrownBy(() -> format.parse(null))
                .withMessage("Tag 't' was given null in place of an ID.");
    }

    @Test
    void longTextCostsLittle() {
        IdFormat format =
                template("{a}-{b}-{c}-{d}-{number}").scope("a", "b", "c", "d").format();

        assertThatIllegalArgumentException()
                .isThrownBy(() -> format.read(" ".repeat(256) + "1"))
                .withMessageContaining("longer than 256");
        assertThatIllegalArgumentException()
                .isThrownBy(() -> format.read("1".repeat(200)))
                .withMessageContaining("too many ways");
    }

    @Test
    void aGeneratorOfTheApplicationsOwnReadsABareNumber() {
        IdGenerator own = new IdGenerator() {
            @Override
            public String tag() {
                return "own";
            }

            @Override
            public long nextLong() {
                return 1042;
            }

            @Override
            public String nextString() {
                return "1042";
            }
        };

        assertThat(own.read(" lO-42\n").id()).isEqualTo(own.nextString());
        assertThat(own.read("1 042")).isEqualTo(new ParsedId("", null, 1042));
        assertThatIllegalArgumentException().isThrownBy(() -> own.read("1x"));
        assertThatIllegalArgumentException().isThrownBy(() -> own.read(null)).withMessageContaining("given null");
        assertThatIllegalArgumentException().isThrownBy(() -> own.parse(null)).withMessageContaining("given null");
        assertThatIllegalArgumentException().isThrownBy(() -> own.read("0".repeat(257)));
    }
}
