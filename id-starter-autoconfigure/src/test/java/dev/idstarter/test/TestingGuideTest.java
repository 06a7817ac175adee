package dev.idstarter.test;

import static org.assertj.core.api.Assertions.assertThat;

import dev.idstarter.migration.Recipe;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class TestingGuideTest {

    private static final String JPA = "../compatibility/src/it/applications/jpa/src/test/";

    @ParameterizedTest
    @CsvSource({
        "Without Spring, src/test/java/dev/idstarter/test/InMemoryIdsTest.java",
        "In a test slice, " + JPA + "boot4/com/example/reset/OrderSliceTest.java",
        "Exact IDs and truncated tables, " + JPA + "java/com/example/reset/OrderTest.java"
    })
    void eachSnippetIsPartOfATest(String heading, Path test) throws IOException {
        assertThat(Files.readString(test))
                .containsIgnoringWhitespaces(
                        Recipe.in("guides/testing.md", heading).block("java", 0));
    }
}
