package dev.idstarter.autoconfigure;

import dev.idstarter.PublicIds;
import dev.idstarter.internal.publicid.ControllerCheck;
import dev.idstarter.internal.publicid.Jackson2PublicIds;
import dev.idstarter.internal.publicid.Jackson3PublicIds;
import dev.idstarter.internal.publicid.PublicIdSecret;
import dev.idstarter.internal.publicid.RequestConversions;
import dev.idstarter.internal.publicid.ScrambledPublicIds;
import org.jspecify.annotations.Nullable;
import org.springframework.beans.factory.ListableBeanFactory;
import org.springframework.beans.factory.ObjectProvider;
import org.springframework.beans.factory.SmartInitializingSingleton;
import org.springframework.boot.actuate.endpoint.SanitizingFunction;
import org.springframework.boot.autoconfigure.AutoConfiguration;
import org.springframework.boot.autoconfigure.condition.ConditionalOnClass;
import org.springframework.boot.autoconfigure.condition.ConditionalOnMissingBean;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;
import org.springframework.context.annotation.Lazy;
import org.springframework.core.env.Environment;
import org.springframework.web.servlet.mvc.method.annotation.RequestMappingHandlerAdapter;
import tools.jackson.databind.JacksonModule;

/**
 * Gives an application {@code PublicIds}, and applies {@code @PublicId} in Jackson, MVC and WebFlux. It ignores
 * {@code id-starter.enabled}: it opens no store, and without it a controller would take raw keys.
 */
@AutoConfiguration
public final class PublicIdAutoConfiguration {

    PublicIdAutoConfiguration() {}

    /** Null without a secret. A condition would be settled at build time under AOT, when the secret is not at hand. */
    @Bean
    @Lazy(false)
    @ConditionalOnMissingBean
    @Nullable
    PublicIds idStarterPublicIds(Environment environment) {
        String secret = PublicIdSecret.read(environment);
        return secret == null ? null : new ScrambledPublicIds(secret);
    }

    @Configuration(proxyBeanMethods = false)
    @ConditionalOnClass(name = "com.fasterxml.jackson.databind.ObjectMapper")
    static final class Jackson2 {

        @Bean
        com.fasterxml.jackson.databind.Module idStarterJackson2Module(ObjectProvider<PublicIds> ids) {
            return new Jackson2PublicIds(ids.getIfAvailable());
        }
    }

    @Configuration(proxyBeanMethods = false)
    @ConditionalOnClass(name = "tools.jackson.databind.ObjectMapper")
    static final class Jackson3 {

        @Bean
        JacksonModule idStarterJacksonModule(ObjectProvider<PublicIds> ids) {
            return new Jackson3PublicIds(ids.getIfAvailable());
        }
    }

    @Configuration(proxyBeanMethods = false)
    @ConditionalOnClass(name = "org.springframework.web.bind.annotation.RequestMapping")
    static final class Controllers {

        @Bean
        SmartInitializingSingleton idStarterPublicIdCheck(ListableBeanFactory beans, ObjectProvider<PublicIds> ids) {
            return () -> ControllerCheck.run(beans, ids.getIfAvailable());
        }
    }

    @Configuration(proxyBeanMethods = false)
    @ConditionalOnClass(name = "org.springframework.web.servlet.DispatcherServlet")
    static final class Mvc {

        @Bean
        SmartInitializingSingleton idStarterMvcPublicIds(
                ObjectProvider<RequestMappingHandlerAdapter> adapters, ObjectProvider<PublicIds> provider) {
            return () -> provider.ifAvailable(ids ->
                    adapters.forEach(adapter -> RequestConversions.install(adapter.getWebBindingInitializer(), ids)));
        }
    }

    @Configuration(proxyBeanMethods = false)
    @ConditionalOnClass(name = "org.springframework.web.reactive.DispatcherHandler")
    static final class WebFlux {

        @Bean
        SmartInitializingSingleton idStarterWebFluxPublicIds(
                ObjectProvider<org.springframework.web.reactive.result.method.annotation.RequestMappingHandlerAdapter>
                        adapters,
                ObjectProvider<PublicIds> provider) {
            return () -> provider.ifAvailable(ids ->
                    adapters.forEach(adapter -> RequestConversions.install(adapter.getWebBindingInitializer(), ids)));
        }
    }

    @Configuration(proxyBeanMethods = false)
    @ConditionalOnClass(name = "org.springframework.boot.actuate.endpoint.SanitizingFunction")
    static final class Actuator {

        /** By value, so that it also hides the variable that the property's placeholder names. */
        @Bean
        SanitizingFunction idStarterPublicIdKeySanitizer(Environment environment) {
            String secret = PublicIdSecret.read(environment);
            return data -> secret != null && String.valueOf(data.getValue()).contains(secret)
                    ? data.withSanitizedValue()
                    : data;
        }
    }
}
