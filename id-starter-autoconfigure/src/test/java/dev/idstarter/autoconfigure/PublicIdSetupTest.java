package dev.idstarter.autoconfigure;

import static org.assertj.core.api.Assertions.assertThat;
import static org.mockito.Mockito.mock;

import dev.idstarter.PublicIds;
import dev.idstarter.internal.SetupException;
import dev.idstarter.internal.config.Settings;
import dev.idstarter.web.PublicId;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;
import org.springframework.boot.LazyInitializationBeanFactoryPostProcessor;
import org.springframework.boot.autoconfigure.AutoConfigurations;
import org.springframework.boot.test.context.FilteredClassLoader;
import org.springframework.boot.test.context.runner.ApplicationContextRunner;
import org.springframework.boot.test.system.CapturedOutput;
import org.springframework.boot.test.system.OutputCaptureExtension;
import org.springframework.core.env.MapPropertySource;
import org.springframework.http.ResponseEntity;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.RequestBody;
import org.springframework.web.bind.annotation.RestController;
import org.springframework.web.reactive.result.method.annotation.RequestMappingHandlerAdapter;

/** What start-up accepts and refuses. The application public-ids in compatibility/ serves the requests. */
@ExtendWith(OutputCaptureExtension.class)
class PublicIdSetupTest {

    private static final String SECRET = "correct horse battery staple, twice over";

    /** These tests have Spring MVC without the servlet API. */
    private final ApplicationContextRunner withoutSecret = new ApplicationContextRunner()
            .withClassLoader(new FilteredClassLoader("org.springframework.web.servlet"))
            .withConfiguration(
                    AutoConfigurations.of(IdStarterAutoConfiguration.class, PublicIdAutoConfiguration.class));

    private final ApplicationContextRunner withSecret =
            withoutSecret.withPropertyValues("id-starter.public-id-key=" + SECRET);

    private static void assertRefused(ApplicationContextRunner runner, String... parts) {
        runner.run(context -> assertThat(context)
                .getFailure()
                .satisfies(failure -> assertThat(new SetupFailureAnalyzer().analyze(failure))
                        .extracting(analysis -> analysis.getCause())
                        .isInstanceOfSatisfying(
                                SetupException.class, cause -> assertThat(cause).hasMessageContainingAll(parts))));
    }

    @Test
    void theSecretAloneIsEnoughAndIsShownNowhere(CapturedOutput log) {
        withSecret.run(context -> {
            PublicIds ids = context.getBean(PublicIds.class);

            assertThat(ids.encode("cus", 41)).isEqualTo("cus_apafxfpk70mwdp");
            assertThat(ids + " " + context.getBean(Settings.class)).doesNotContain("horse");
        });
        assertThat(log).doesNotContain("horse", "lists no tags");
    }

    @Test
    void publicIdsStayOnWhenTheGeneratorsAreOff() {
        withSecret
                .withPropertyValues("id-starter.enabled=false")
                .run(context ->
                        assertThat(context).doesNotHaveBean(Settings.class).hasSingleBean(PublicIds.class));
    }

    @Test
    void noJacksonAndNoWebFrameworkIsNeeded() {
        withSecret
                .withClassLoader(new FilteredClassLoader("com.fasterxml", "tools.jackson", "org.springframework.web"))
                .run(context -> assertThat(context)
                        .hasSingleBean(PublicIds.class)
                        .doesNotHaveBean("idStarterJacksonModule")
                        .doesNotHaveBean("idStarterPublicIdCheck"));
    }

    @Test
    void theApplicationsOwnBeanNeedsNoSecret() {
        withoutSecret
                .withBean(PublicIds.class, () -> mock(PublicIds.class))
                .withBean(TakesOne.class)
                .run(context -> assertThat(context).hasSingleBean(PublicIds.class));
    }

    @ParameterizedTest
    @CsvSource({
        "'', is too short",
        "horse678901234567890123456789_1, is too short",
        "${THE_VARIABLE_THAT_NOBODY_HAS_DEFINED}, unresolved placeholder"
    })
    void aBadSecretFailsEvenALazyStartAndIsNotShown(String secret, String cause, CapturedOutput log) {
        assertRefused(
                withoutSecret
                        .withInitializer(context ->
                                context.addBeanFactoryPostProcessor(new LazyInitializationBeanFactoryPostProcessor()))
                        .withClassLoader(new FilteredClassLoader("org.springframework.web"))
                        .withPropertyValues("id-starter.public-id-key=" + secret),
                "id-starter.public-id-key",
                cause,
                "at least 32");
        assertThat(log).contains(cause).doesNotContain("horse");
    }

    @Test
    void aSecretThatYamlReadAsANumberIsRefused() {
        assertRefused(
                withoutSecret.withInitializer(context -> context.getEnvironment()
                        .getPropertySources()
                        .addFirst(new MapPropertySource("yaml", Map.of("id-starter.public-id-key", 1.2e34)))),
                "Put it in quotes.");
    }

    record Links(PublicIds ids) {}

    @Test
    void injectionWithoutASecretNamesTheProperty() {
        withoutSecret
                .withBean(Links.class)
                .run(context -> assertThat(new MissingPublicIdsFailureAnalyzer()
                                .analyze(context.getStartupFailure())
                                .getDescription())
                        .contains("id-starter.public-id-key is not set"));
    }

    record Line(@PublicId("ord") long order) {}

    record Page<T extends Comparable<T>>(T cursor, Page<T> next, Map<String, Line[]> lines) {}

    static class Row<K> {
        @PublicId("ord")
        public K id;
    }

    record Named(@PublicId("cus") String id) {}

    @RestController
    static class Unannotated {
        @GetMapping
        <T extends Comparable<T>> List<T> find(@PathVariable long id) {
            return List.of();
        }
    }

    @RestController
    static class TakesOne {
        @GetMapping
        void find(@PathVariable @PublicId("cus") long id) {}
    }

    interface Api {
        @GetMapping
        void find(@PathVariable @PublicId("cus") long id);
    }

    @RestController
    static class Inherits implements Api {
        @Override
        public void find(long id) {}
    }

    @RestController
    static class ReturnsOneDeepDown {
        @GetMapping
        ResponseEntity<List<Page<?>>> find() {
            return ResponseEntity.ok(List.of());
        }
    }

    @RestController
    static class TakesAGenericBody {
        @PostMapping
        void add(@RequestBody Row<Long> row) {}
    }

    @Test
    void anApplicationWithoutPublicIdsNeedsNoSecret() {
        withoutSecret
                .withBean(Unannotated.class)
                .run(context ->
                        assertThat(context.getBeansOfType(PublicIds.class)).isEmpty());
    }

    static Stream<Class<?>> users() {
        return Stream.of(TakesOne.class, Inherits.class, ReturnsOneDeepDown.class, TakesAGenericBody.class);
    }

    @ParameterizedTest
    @MethodSource("users")
    void aControllerThatUsesPublicIdsStartsOnlyWithASecret(Class<?> controller) {
        assertRefused(withoutSecret.withBean(controller), "@PublicId on ", "id-starter.public-id-key is not set");
        withSecret.withBean(controller).run(context -> assertThat(context).hasNotFailed());
    }

    @RestController
    static class BadKind {
        @GetMapping
        void find(@PathVariable @PublicId("cus_") long id) {}
    }

    @RestController
    static class BadParameter {
        @GetMapping
        void find(@PathVariable @PublicId("cus") int id) {}
    }

    @RestController
    static class BadComponent {
        @PostMapping
        void add(@RequestBody Named body) {}
    }

    @RestController
    static class WholeBody {
        @PostMapping
        void add(@RequestBody @PublicId("cus") List<Long> ids) {}
    }

    @RestController
    static class WholeResponse {
        @PostMapping
        @PublicId("cus")
        long add() {
            return 41;
        }
    }

    @RestController
    static class NoHandler {
        void onMessage(@PublicId("cus") long id) {}
    }

    static class Form {
        public void setId(@PublicId("cus") Long id) {}
    }

    @RestController
    static class BadSetter {
        @PostMapping
        void add(Form form) {}
    }

    static Stream<Arguments> mistakes() {
        return Stream.of(
                Arguments.of(BadKind.class, "BadKind.find has the kind 'cus_'"),
                Arguments.of(BadParameter.class, "BadParameter.find is on the type int"),
                Arguments.of(BadComponent.class, "Named.id is on the type java.lang.String"),
                Arguments.of(BadSetter.class, "Form.setId has no effect"),
                Arguments.of(WholeBody.class, "WholeBody.add can't convert a whole body"),
                Arguments.of(WholeResponse.class, "WholeResponse.add can't convert a whole response"),
                Arguments.of(NoHandler.class, "NoHandler.onMessage has no effect"));
    }

    @ParameterizedTest
    @MethodSource("mistakes")
    void anAnnotationThatCannotWorkFailsStartUp(Class<?> controller, String cause) {
        assertRefused(withSecret.withBean(controller), cause);
    }

    @Test
    void anAdapterThatWouldTakeRawKeysFailsStartUp() {
        assertRefused(withSecret.withBean(RequestMappingHandlerAdapter.class), "ConfigurableWebBindingInitializer");
    }
}
