package dev.idstarter.autoconfigure;

import dev.idstarter.IdGenerators;
import dev.idstarter.internal.SetupException;
import dev.idstarter.internal.TagCatalog;
import dev.idstarter.internal.web.IdController;
import java.util.List;
import java.util.Set;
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

/** Adds the HTTP routes when {@code id-starter.web.enabled} is set. */
@AutoConfiguration(afterName = "dev.idstarter.autoconfigure.IdStarterAutoConfiguration")
@ConditionalOnBean(TagCatalog.class)
@EnableConfigurationProperties(IdStarterWebProperties.class)
public final class IdStarterWebAutoConfiguration {

    IdStarterWebAutoConfiguration() {}

    @Configuration(proxyBeanMethods = false)
    @ConditionalOnWebApplication(type = ConditionalOnWebApplication.Type.SERVLET)
    @ConditionalOnClass(name = "org.springframework.web.servlet.DispatcherServlet")
    @Conditional(Enabled.class)
    static final class Routes {

        @Bean
        IdController idStarterController(IdStarterWebProperties web, IdGenerators generators, TagCatalog catalog) {
            List<String> tags = web.tags();
            if (tags == null) {
                return new IdController(generators, catalog, tag -> true);
            }
            if (tags.isEmpty()) {
                throw new SetupException(
                        "id-starter.web.tags is empty.", "List the tags to serve, or remove it to serve them all.");
            }
            tags.forEach(tag -> catalog.check(tag, String.class, "id-starter.web.tags"));
            return new IdController(generators, catalog, Set.copyOf(tags)::contains);
        }
    }

    @Configuration(proxyBeanMethods = false)
    @ConditionalOnMissingClass("org.springframework.web.servlet.DispatcherServlet")
    @Conditional(Enabled.class)
    static final class WithoutSpringMvc {

        WithoutSpringMvc() {
            LogFactory.getLog(IdStarterWebAutoConfiguration.class)
                    .warn("id-starter.web.enabled is set, but no IDs are served over HTTP. Add Spring MVC.");
        }
    }

    /** Reads the switch as the properties do, which take {@code yes} and {@code on} too. */
    static final class Enabled implements Condition {

        @Override
        public boolean matches(ConditionContext context, AnnotatedTypeMetadata metadata) {
            return Binder.get(context.getEnvironment())
                    .bind("id-starter.web.enabled", Boolean.class)
                    .orElseGet(() -> false);
        }
    }
}
