package dev.idstarter.migration;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.springframework.jdbc.core.JdbcTemplate;

/** One section of a page under docs/, so that a test runs the steps that a reader would. */
public record Recipe(String text) {

    static Recipe of(String heading) {
        return in("migrating.md", heading);
    }

    public static Recipe in(String page, String heading) {
        try {
            return new Recipe(
                    Stream.of(Files.readString(Path.of("..", "docs", page)).split("(^|\n)##? "))
                            .filter(section -> section.startsWith(heading + "\n"))
                            .findFirst()
                            .orElseThrow(() -> new AssertionError(page + " has no section " + heading)));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** The section with each {@code <name>} filled in. */
    Recipe with(Map<String, ?> values) {
        String filled = text;
        for (Map.Entry<String, ?> value : values.entrySet()) {
            assertThat(filled).contains("<" + value.getKey() + ">");
            filled = filled.replace("<" + value.getKey() + ">", value.getValue().toString());
        }
        return new Recipe(filled);
    }

    public String block(String language, int index) {
        return Pattern.compile("(?s)```" + language + "\n(.*?)\n *```")
                .matcher(text)
                .results()
                .map(block -> block.group(1).stripIndent())
                .toList()
                .get(index);
    }

    List<String> statements(int index) {
        return List.of(block("sql", index).split(";\\s*"));
    }

    public void run(int index, JdbcTemplate sql) {
        statements(index).forEach(sql::execute);
    }

    /** Runs a rolling deploy's two SQL steps, and returns the section with the numbers that the first has chosen. */
    Recipe capped(JdbcTemplate sql) {
        Recipe chosen = with(sql.queryForMap(statements(0).get(0)));
        chosen.run(1, sql);
        return chosen;
    }
}
