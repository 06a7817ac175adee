package dev.idstarter.internal.publicid;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import dev.idstarter.PublicIds;
import dev.idstarter.harness.Threads;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Random;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class ScrambledPublicIdsTest {

    static final String SECRET = "correct horse battery staple, twice over";

    private static final String CHARACTERS = "0123456789abcdefghjkmnpqrstvwxyz";

    private final PublicIds ids = new ScrambledPublicIds(SECRET);
    private final Random random = new Random(27);

    /** Of any magnitude, each as likely as the others. */
    private long anyKey() {
        return random.nextLong() >>> random.nextInt(1, 64);
    }

    private String anyOf(String characters, int length) {
        StringBuilder text = new StringBuilder();
        random.ints(length, 0, characters.length()).forEach(at -> text.append(characters.charAt(at)));
        return text.toString();
    }

    private String anyKind() {
        return anyOf("abcdefghijklmnopqrstuvwxyz", random.nextInt(1, 17));
    }

    private boolean decodes(String kind, String id) {
        try {
            ids.decode(kind, id);
            return true;
        } catch (IllegalArgumentException e) {
            return false;
        }
    }

    /** Freezes the algorithm: published IDs depend on it. */
    @Test
    void theManualsVectorsHold() throws IOException {
        String page = Files.readString(Path.of("../docs/stored-format.md"));

        assertThat(page).contains("The secret is `" + SECRET + "`");
        assertThat(Pattern.compile("(?m)^\\| `(\\w+)` \\| (\\d+) \\| `(\\w+)` \\|$")
                        .matcher(page)
                        .results())
                .hasSize(8)
                .allSatisfy(row -> {
                    long key = Long.parseLong(row.group(2));
                    assertThat(ids.encode(row.group(1), key)).isEqualTo(row.group(3));
                    assertThat(ids.decode(row.group(1), row.group(3))).isEqualTo(key);
                });
    }

    /** With more kinds than are cached. */
    @Test
    void everyKeyComesBackFromAnIdOfFixedLength() {
        LongStream edges = IntStream.range(0, 63)
                .mapToLong(bit -> 1L << bit)
                .flatMap(power -> LongStream.of(power - 1, power, power + 1, Long.MAX_VALUE - power + 1));
        Pattern shape = Pattern.compile("[a-z]+_[" + CHARACTERS + "]{14}");

        LongStream.concat(edges, LongStream.generate(this::anyKey).limit(20_000))
                .forEach(key -> {
                    String kind = anyKind();
                    String id = ids.encode(kind, key);

                    assertThat(id).startsWith(kind + "_").matches(shape);
                    assertThat(ids.decode(kind, id)).isEqualTo(key);
                });
    }

    @Test
    void aTextThatDecodesIsTheOnlySpellingOfItsKey() {
        List<String> accepted = IntStream.range(0, 32_000)
                .mapToObj(i -> "cus_" + anyOf(CHARACTERS, 13) + anyOf(CHARACTERS, 1))
                .filter(id -> decodes("cus", id))
                .toList();

        // One in 32 has the right check character, and one in four of those is in range.
        assertThat(accepted)
                .hasSizeBetween(200, 300)
                .allSatisfy(id ->
                        assertThat(ids.encode("cus", ids.decode("cus", id))).isEqualTo(id));
    }

    @Test
    void everyWrongCharacterAndEverySwapOfNeighboursIsRefused() {
        for (int i = 0; i < 20; i++) {
            String kind = anyKind();
            String id = ids.encode(kind, anyKey());
            List<String> typos = new ArrayList<>();
            for (int at = 0; at < id.length(); at++) {
                String before = id.substring(0, at);
                String after = id.substring(at + 1);
                char right = id.charAt(at);
                IntStream.concat(IntStream.range(' ', 128), IntStream.of(0, right + 128, right + 256, right + 0xFEE0))
                        .forEach(wrong -> typos.add(before + (char) wrong + after));
                typos.add(before + after);
                typos.add(before + right + right + after);
                if (!after.isEmpty()) {
                    typos.add(before + after.charAt(0) + right + after.substring(1));
                }
            }

            assertThat(typos.stream().filter(typo -> decodes(kind, typo))).containsOnly(id);
        }
    }

    @Test
    void kindsAndSecretsHavePermutationsOfTheirOwn() {
        PublicIds others = new ScrambledPublicIds(SECRET.toUpperCase(Locale.ROOT));

        assertThat(LongStream.range(0, 1000)
                        .mapToObj(key ->
                                List.of(ids.encode("cus", key), ids.encode("ord", key), others.encode("cus", key)))
                        .flatMap(List::stream)
                        .map(id -> id.substring(4, 17)))
                .doesNotHaveDuplicates();
    }

    @Test
    void anIdIsRefusedUnderAnotherKindsPrefix() {
        assertThat(LongStream.range(0, 1000)
                        .mapToObj(key -> ids.encode("ord", key).replace("ord_", "cus_")))
                .noneMatch(id -> decodes("cus", id));
    }

    @Test
    void consecutiveKeysShowNoOrder() {
        assertThat(LongStream.range(0, 10_000)
                        .filter(key -> ids.encode("cus", key).compareTo(ids.encode("cus", key + 1)) < 0)
                        .count())
                .isBetween(4_800L, 5_200L);
    }

    @Test
    void threadsGetTheSameIdsAsOneAlone() {
        List<String> alone = LongStream.range(0, 20_000)
                .mapToObj(key -> ids.encode("cus", key))
                .toList();

        assertThat(Threads.together(
                        4,
                        thread -> alone.stream()
                                .map(id -> ids.encode("cus", ids.decode("cus", id)))
                                .toList()))
                .allMatch(alone::equals);
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                "41                  | it does not begin with cus_.",
                "''                  | it does not begin with cus_.",
                "ord_d7rh74dhkwcy7v  | it does not begin with cus_.",
                "cus_41              | it has 6 characters, not 18.",
                "cus_APAFXFPK70MWDP  | it has characters other than 0 to 9 and a to z without i, l, o and u.",
                "cus_apafxfpk71mwdp  | it is mistyped, or was made under another secret."
            })
    void aRefusalSaysWhatIsWrong(String id, String reason) {
        assertThatIllegalArgumentException()
                .isThrownBy(() -> ids.decode("cus", id))
                .withMessage("'" + id + "' is not a public ID of kind 'cus': " + reason);
    }

    @Test
    void aRefusalCannotBreakOrFloodALog() {
        assertThatIllegalArgumentException()
                .isThrownBy(() -> ids.decode("cus", "\n".repeat(10_000)))
                .satisfies(e -> assertThat(e.getMessage()).doesNotContain("\n").hasSizeLessThan(300));
    }

    @ParameterizedTest
    @ValueSource(strings = {"", "Cus", "cus_", "c1", "küs", "cus\n", "abcdefghijklmnopq"})
    void aBadKindIsRefused(String kind) {
        assertThatIllegalArgumentException()
                .isThrownBy(() -> ids.encode(kind, 1))
                .withMessageContaining("1 to 16");
        assertThatIllegalArgumentException()
                .isThrownBy(() -> ids.decode(kind, ""))
                .withMessageContaining("1 to 16");
    }

    @Test
    void aNegativeKeyIsRefused() {
        assertThatIllegalArgumentException()
                .isThrownBy(() -> ids.encode("cus", -1))
                .withMessageContaining("negative");
    }
}
