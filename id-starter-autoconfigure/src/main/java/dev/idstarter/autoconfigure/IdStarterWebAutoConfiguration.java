package dev.idstarter.autoconfigure;

import dev.idstarter.IdGenerators;
import dev.idstarter.internal.SetupException;
import dev.idstarter.internal.TagCatalog;
import dev.idstarter.internal.config.IdStarterWebProperties;
import dev.idstarter.internal.remote.RangeController;
import dev.idstarter.internal.remote.RangeRoute;
import dev.idstarter.internal.web.IdController;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;
import org.apache.commons.logging.LogFactory;
import org.springframework.boot.autoconfigure.AutoConfiguration;
import org.springframework.boot.autoconfigure.condition.ConditionalOnBean;
import org.springframework.boot.autoconfigure.condition.ConditionalOnClass;
import org.springframework.boot.autoconfigure.condition.ConditionalOnMissingClass;
import org.springframework.boot.autoconfigure.condition.ConditionalOnWebApplication;
import org.springframework.boot.context.properties.EnableConfigurationProperties;
import org.springframework.boot.context.properties.bind.Binder;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Condition;
import org.springframework.context.annotation.ConditionContext;
import org.springframework.context.annotation.Conditional;
import org.springframework.context.annotation.Configuration;
import org.springframework.core.type.AnnotatedTypeMetadata;

/** Adds the HTTP routes that {@code id-starter.web.enabled} and {@code id-starter.web.ranges} ask for. */
@AutoConfiguration(afterName = "dev.idstarter.autoconfigure.IdStarterAutoConfiguration")
@ConditionalOnBean(TagCatalog.class)
@EnableConfigurationProperties(IdStarterWebProperties.class)
public final class IdStarterWebAutoConfiguration {

    IdStarterWebAutoConfiguration() {}

    @Configuration(proxyBeanMethods = false)
    @ConditionalOnWebApplication(type = ConditionalOnWebApplication.Type.SERVLET)
    @ConditionalOnClass(name = "org.springframework.web.servlet.DispatcherServlet")
    static final class Routes {

        @Bean
        @Conditional(Enabled.class)
        IdController idStarterController(IdStarterWebProperties web, IdGenerators generators, TagCatalog catalog) {
            return new IdController(generators, catalog, served(web, catalog));
        }

        @Bean
        @Conditional(Ranges.class)
        RangeController idStarterRangeController(
                IdStarterWebProperties web, IdGenerators generators, TagCatalog catalog) {
            return new RangeController(new RangeRoute(generators, served(web, catalog)));
        }

        private static Predicate<String> served(IdStarterWebProperties web, TagCatalog catalog) {
            List<String> tags = web.tags();
            if (tags == null) {
                return tag -> true;
            }
            if (tags.isEmpty()) {
                throw new SetupException(
                        "id-starter.web.tags is empty.", "List the tags to serve, or remove it to serve them all.");
            }
            tags.forEach(tag -> catalog.check(tag, String.class, "id-starter.web.tags"));
            return Set.copyOf(tags)::contains;
        }
    }

    @Configuration(proxyBeanMethods = false)
    @ConditionalOnMissingClass("org.springframework.web.servlet.DispatcherServlet")
    static final class WithoutSpringMvc {

        WithoutSpringMvc(IdStarterWebProperties web) {
            if (web.enabled() || web.ranges()) {
                LogFactory.getLog(IdStarterWebAutoConfiguration.class)
                        .warn("id-starter.web." + (web.enabled() ? "enabled" : "ranges")
                                + " is set, but no IDs are served over HTTP. Add Spring MVC.");
            }
        }
    }

    /** Matches a boolean property as binding reads it. {@code @ConditionalOnProperty} would not take {@code yes} or {@code on}. */
    private abstract static class Switch implements Condition {
        private final String name;

        Switch(String name) {
            this.name = name;
        }

        @Override
        public boolean matches(ConditionContext context, AnnotatedTypeMetadata metadata) {
            return Binder.get(context.getEnvironment())
                    .bind("id-starter.web." + name, Boolean.class)
                    .orElseGet(() -> false);
        }
    }

    static final class Enabled extends Switch {
        Enabled() {
            super("enabled");
        }
    }

    static final class Ranges extends Switch {
        Ranges() {
            super("ranges");
        }
    }
}
