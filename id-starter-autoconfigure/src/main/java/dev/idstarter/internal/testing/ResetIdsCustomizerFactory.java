package dev.idstarter.internal.testing;

import dev.idstarter.test.ResetIds;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.core.env.MapPropertySource;
import org.springframework.test.context.ContextConfigurationAttributes;
import org.springframework.test.context.ContextCustomizer;
import org.springframework.test.context.ContextCustomizerFactory;
import org.springframework.test.context.MergedContextConfiguration;
import org.springframework.test.context.TestContextAnnotationUtils;

/** Gives the test classes that have {@link ResetIds} a context whose tags can be reset. */
final class ResetIdsCustomizerFactory implements ContextCustomizerFactory {

    @Override
    public @Nullable ContextCustomizer createContextCustomizer(
            Class<?> test, List<ContextConfigurationAttributes> attributes) {
        return TestContextAnnotationUtils.hasAnnotation(test, ResetIds.class) ? new Customizer() : null;
    }

    /** A record, since test classes share a context only if their customizers are equal. */
    private record Customizer() implements ContextCustomizer {
        @Override
        public void customizeContext(ConfigurableApplicationContext context, MergedContextConfiguration configuration) {
            // Each test creates the counters again.
            context.getEnvironment()
                    .getPropertySources()
                    .addFirst(new MapPropertySource("@ResetIds", Map.of("id-starter.create-missing", true)));
            ResettableTags tags = new ResettableTags(context);
            context.getBeanFactory().registerSingleton(ResettableTags.NAME, tags);
            context.getBeanFactory().addBeanPostProcessor(new TagBeanProxies(tags));
        }
    }
}
