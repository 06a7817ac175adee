package dev.idstarter.internal.format;

import static dev.idstarter.internal.format.Written.template;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.LocalDate;
import java.util.List;
import java.util.Locale;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;

/** Freezes the algorithm: issued codes depend on it. */
class CodeVectorsTest {

    @Test
    void theManualsVectorsHold() throws IOException {
        String page = Files.readString(Path.of("../docs/stored-format.md"));
        MatchResult key = Pattern.compile("The key is `(.+)`, and its fingerprint is `(.+)`")
                .matcher(page)
                .results()
                .findFirst()
                .orElseThrow();
        List<MatchResult> rows = Pattern.compile(
                        "(?m)^\\| `(.+)` \\| (\\w+) \\| (\\S+) \\| (\\S+) \\| (\\d+) \\| `(.+)` \\|$")
                .matcher(page)
                .results()
                .toList();

        assertThat(rows).hasSize(8).allSatisfy(row -> {
            boolean scoped = !row.group(4).equals("none");
            IdFormat format = (scoped ? template(row.group(1)).scope("shop") : template(row.group(1)))
                    .alphabet(Alphabet.valueOf(row.group(2).toUpperCase(Locale.ROOT)))
                    .check(CheckDigit.DAMM)
                    .key(key.group(1))
                    .format();
            IdPrinter printer =
                    format.printer(LocalDate.parse(row.group(3)), scoped ? List.of(row.group(4)) : List.of());
            long number = Long.parseLong(row.group(5));

            assertThat(printer.toText(number)).isEqualTo(row.group(6));
            assertThat(format.parse(row.group(6)).number()).isEqualTo(number);
            assertThat(format.properties()).containsEntry("scramble-key", key.group(2));
        });
    }
}
