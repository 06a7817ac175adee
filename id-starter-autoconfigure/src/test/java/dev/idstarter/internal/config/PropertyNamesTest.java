package dev.idstarter.internal.config;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class PropertyNamesTest {

    record Source(String store) {}

    record Example(Source movedFrom, List<String> scope, int step) {}

    private final PropertyNames names = PropertyNames.of(Example.class);

    @Test
    void nestedPropertiesAndListElementsAreFoundByKeyAndByVariable() {
        assertThat(names.find("movedFrom.store")).isEqualTo("moved-from.store");
        assertThat(names.findVariable("MOVED_FROM_STORE")).isEqualTo("moved-from.store");
        assertThat(names.find("scope")).isEqualTo("scope");
        assertThat(names.find("scope[1]")).isEqualTo("scope[1]");
        assertThat(names.findVariable("SCOPE_1")).isEqualTo("scope[1]");
    }

    @ParameterizedTest
    @CsvSource({
        "stor, store",
        "DATE_PATERN, date-pattern",
        "move-from.tag, moved-from.tag",
        "moved-from.tga, moved-from.tag"
    })
    void theMostSimilarNameIsSuggested(String written, String suggestion) {
        assertThat(PropertyNames.OF_TAG.unknown("A tag", written, "here").fix())
                .startsWith("Did you mean " + suggestion + "?");
    }

    @Test
    void aMisspeltNestedKeyAndAnIndexOnASingleValueAreUnknown() {
        assertThat(names.find("moved-from.stor")).isNull();
        assertThat(names.find("step[0]")).isNull();
    }
}
