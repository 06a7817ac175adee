package dev.idstarter.autoconfigure;

import static org.assertj.core.api.Assertions.assertThat;
import static org.mockito.Mockito.mock;

import dev.idstarter.internal.TagCatalog;
import dev.idstarter.internal.engine.tag.OpenTags;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.springframework.boot.autoconfigure.AutoConfigurations;
import org.springframework.boot.test.context.FilteredClassLoader;
import org.springframework.boot.test.context.runner.ApplicationContextRunner;
import org.springframework.boot.test.system.CapturedOutput;
import org.springframework.boot.test.system.OutputCaptureExtension;

@ExtendWith(OutputCaptureExtension.class)
class WithoutWebOrActuatorTest {

    private final ApplicationContextRunner runner = new ApplicationContextRunner()
            .withConfiguration(AutoConfigurations.of(
                    IdStarterWebAutoConfiguration.class, IdStarterActuatorAutoConfiguration.class))
            .withClassLoader(new FilteredClassLoader("io.micrometer.core", "org.springframework.web"))
            .withBean(OpenTags.class)
            .withBean(TagCatalog.class, () -> mock(TagCatalog.class));

    @Test
    void applicationStartsWithNoBeanForThem(CapturedOutput log) {
        runner.run(context ->
                assertThat(context.getBeanDefinitionNames()).noneMatch(name -> name.startsWith("idStarter")));
        assertThat(log).doesNotContain("Spring MVC");
    }

    @Test
    void routesThatCannotBeServedAreReported(CapturedOutput log) {
        runner.withPropertyValues("id-starter.web.enabled=true")
                .run(context -> assertThat(context).hasNotFailed());
        assertThat(log).contains("Add Spring MVC.");
    }

    @Test
    void misspeltSwitchIsRefused() {
        runner.withPropertyValues("id-starter.web.enable=true")
                .run(context ->
                        assertThat(context).getFailure().rootCause().hasMessageContaining("id-starter.web.enable"));
    }
}
