package dev.idstarter.autoconfigure;

import static org.assertj.core.api.Assertions.assertThat;

import dev.idstarter.internal.config.IdStarterProperties;
import dev.idstarter.internal.config.TagProperties;
import dev.idstarter.internal.hibernate.SequenceGenerator;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.springframework.aot.hint.MemberCategory;
import org.springframework.aot.hint.RuntimeHints;
import org.springframework.aot.hint.predicate.RuntimeHintsPredicates;

class IdStarterRuntimeHintsTest {

    private final RuntimeHints hints = new RuntimeHints();

    @BeforeEach
    void register() {
        new IdStarterRuntimeHints().registerHints(hints, getClass().getClassLoader());
    }

    @Test
    void everyScriptInTheJarHasAHint() throws IOException {
        Path root = Path.of("src/main/resources");
        try (Stream<Path> files = Files.walk(root.resolve("dev"))) {
            assertThat(files.filter(Files::isRegularFile)
                            .map(file -> root.relativize(file).toString().replace(File.separatorChar, '/')))
                    .isNotEmpty()
                    .allMatch(name ->
                            RuntimeHintsPredicates.resource().forResource(name).test(hints));
        }
    }

    @Test
    void propertiesMayBeBoundDownToNestedRecords() {
        for (Class<?> type : List.of(IdStarterProperties.class, IdStarterProperties.Jdbc.class, TagProperties.class)) {
            assertThat(RuntimeHintsPredicates.reflection()
                            .onType(type)
                            .withMemberCategory(MemberCategory.INVOKE_DECLARED_CONSTRUCTORS))
                    .accepts(hints);
            assertThat(type.getRecordComponents())
                    .allMatch(component -> RuntimeHintsPredicates.reflection()
                            .onMethodInvocation(component.getAccessor())
                            .test(hints));
        }
    }

    @Test
    void hibernateMayInstantiateTheGenerator() {
        assertThat(RuntimeHintsPredicates.reflection()
                        .onType(SequenceGenerator.class)
                        .withMemberCategory(MemberCategory.INVOKE_PUBLIC_CONSTRUCTORS))
                .accepts(hints);
    }
}
