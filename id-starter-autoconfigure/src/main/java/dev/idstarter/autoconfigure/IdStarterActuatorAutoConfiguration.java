package dev.idstarter.autoconfigure;

import dev.idstarter.internal.actuate.IdsEndpoint;
import dev.idstarter.internal.actuate.ResumeEndpoint;
import dev.idstarter.internal.actuate.TagHealth;
import dev.idstarter.internal.actuate.TagMeters;
import dev.idstarter.internal.engine.tag.OpenTags;
import org.springframework.beans.factory.ObjectProvider;
import org.springframework.boot.autoconfigure.AutoConfiguration;
import org.springframework.boot.autoconfigure.condition.ConditionalOnBean;
import org.springframework.boot.autoconfigure.condition.ConditionalOnClass;
import org.springframework.boot.autoconfigure.condition.ConditionalOnMissingBean;
import org.springframework.boot.context.properties.bind.Binder;
import org.springframework.boot.health.contributor.Health;
import org.springframework.boot.health.contributor.HealthIndicator;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Condition;
import org.springframework.context.annotation.ConditionContext;
import org.springframework.context.annotation.Conditional;
import org.springframework.context.annotation.Configuration;
import org.springframework.core.type.AnnotatedTypeMetadata;

/** Adds the meters, the health indicator {@code idStarter} and the endpoint {@code ids}, each if its library is there. */
@AutoConfiguration(afterName = "dev.idstarter.autoconfigure.IdStarterAutoConfiguration")
@ConditionalOnBean(OpenTags.class)
public final class IdStarterActuatorAutoConfiguration {

    IdStarterActuatorAutoConfiguration() {}

    @Configuration(proxyBeanMethods = false)
    @ConditionalOnClass(name = "io.micrometer.core.instrument.binder.MeterBinder")
    static final class Meters {

        @Bean
        TagMeters idStarterMeters(OpenTags tags) {
            return new TagMeters(tags);
        }
    }

    @Configuration(proxyBeanMethods = false)
    @ConditionalOnClass(name = "org.springframework.boot.actuate.endpoint.annotation.Endpoint")
    static final class Endpoint {

        @Bean
        IdsEndpoint idStarterEndpoint(OpenTags tags, ObjectProvider<Issuers> issuers) {
            return new IdsEndpoint(tags, tag -> issuers.getObject().registry().get(tag));
        }

        @Bean
        IdsEndpoint.WebExtension idStarterEndpointWebExtension(IdsEndpoint endpoint) {
            return new IdsEndpoint.WebExtension(endpoint);
        }

        @Bean
        ResumeEndpoint idStarterResumeEndpoint(ObjectProvider<Issuers> issuers) {
            return new ResumeEndpoint(() -> issuers.getObject().registry());
        }

        @Bean
        ResumeEndpoint.WebExtension idStarterResumeWebExtension(ResumeEndpoint endpoint) {
            return new ResumeEndpoint.WebExtension(endpoint);
        }
    }

    @Configuration(proxyBeanMethods = false)
    @ConditionalOnClass(name = "org.springframework.boot.health.contributor.HealthIndicator")
    @Conditional(HealthEnabled.class)
    static final class Boot4Health {

        @Bean
        @ConditionalOnMissingBean(name = "idStarterHealthIndicator")
        HealthIndicator idStarterHealthIndicator(OpenTags tags) {
            return () -> {
                TagHealth health = TagHealth.of(tags.statuses());
                return Health.status(health.status())
                        .withDetails(health.details())
                        .build();
            };
        }
    }

    @Configuration(proxyBeanMethods = false)
    @ConditionalOnClass(name = "org.springframework.boot.actuate.health.HealthIndicator")
    @Conditional(HealthEnabled.class)
    static final class Boot3Health {

        @Bean
        @ConditionalOnMissingBean(name = "idStarterHealthIndicator")
        org.springframework.boot.actuate.health.HealthIndicator idStarterHealthIndicator(OpenTags tags) {
            return () -> {
                TagHealth health = TagHealth.of(tags.statuses());
                return org.springframework.boot.actuate.health.Health.status(health.status())
                        .withDetails(health.details())
                        .build();
            };
        }
    }

    /** What {@code @ConditionalOnEnabledHealthIndicator} does. That annotation moved in Boot 4. */
    static final class HealthEnabled implements Condition {

        @Override
        public boolean matches(ConditionContext context, AnnotatedTypeMetadata metadata) {
            Binder binder = Binder.get(context.getEnvironment());
            return binder.bind("management.health.id-starter.enabled", Boolean.class)
                    .orElseGet(() -> binder.bind("management.health.defaults.enabled", Boolean.class)
                            .orElseGet(() -> true));
        }
    }
}
