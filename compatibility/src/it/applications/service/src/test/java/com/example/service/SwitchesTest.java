package com.example.service;

import static org.assertj.core.api.Assertions.assertThat;

import dev.idstarter.SegmentSource;
import dev.idstarter.autoconfigure.IdStarterActuatorAutoConfiguration;
import dev.idstarter.autoconfigure.IdStarterAutoConfiguration;
import dev.idstarter.autoconfigure.IdStarterWebAutoConfiguration;
import java.util.concurrent.atomic.AtomicLong;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.springframework.boot.autoconfigure.AutoConfigurations;
import org.springframework.boot.test.context.runner.WebApplicationContextRunner;

class SwitchesTest {

    private final AtomicLong counter = new AtomicLong();
    private final WebApplicationContextRunner runner = new WebApplicationContextRunner()
            .withConfiguration(AutoConfigurations.of(
                    IdStarterAutoConfiguration.class,
                    IdStarterWebAutoConfiguration.class,
                    IdStarterActuatorAutoConfiguration.class))
            .withBean(SegmentSource.class, () -> (name, n) -> counter.addAndGet(n))
            .withPropertyValues("id-starter.tags.user.store=custom");

    @Test
    void routesAreOffByDefaultAndMonitoringIsOn() {
        runner.run(context -> assertThat(context)
                .doesNotHaveBean("idStarterController")
                .doesNotHaveBean("idStarterRangeController")
                .hasBean("idStarterHealthIndicator")
                .hasBean("idStarterMeters")
                .hasBean("idStarterEndpoint"));
    }

    @ParameterizedTest
    @ValueSource(strings = {"true", "yes"})
    void propertySwitchesTheRoutesOn(String value) {
        runner.withPropertyValues("id-starter.web.enabled=" + value)
                .run(context ->
                        assertThat(context).hasBean("idStarterController").doesNotHaveBean("idStarterRangeController"));
    }

    @Test
    void disabledStarterAddsNothing() {
        runner.withPropertyValues("id-starter.enabled=false", "id-starter.web.enabled=true")
                .run(context ->
                        assertThat(context.getBeanDefinitionNames()).noneMatch(name -> name.startsWith("idStarter")));
    }

    @ParameterizedTest
    @ValueSource(strings = {"idStarter", "idstarter", "id-starter", "defaults"})
    void healthIndicatorIsSwitchedOffLikeBootsOwn(String name) {
        runner.withPropertyValues("management.health." + name + ".enabled=false")
                .run(context -> assertThat(context).doesNotHaveBean("idStarterHealthIndicator"));
    }

    @ParameterizedTest
    @CsvSource({
        "id-starter.web.tag=user, id-starter.web.tag",
        "id-starter.web.tags=usr, 'usr'",
        "id-starter.web.tags=, id-starter.web.tags is empty"
    })
    void badSettingFailsStartUpByName(String setting, String named) {
        runner.withPropertyValues("id-starter.web.enabled=true", setting)
                .run(context -> assertThat(context).getFailure().rootCause().hasMessageContaining(named));
    }
}
