package com.example.guides;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.time.Clock;
import java.time.Instant;
import java.time.ZoneOffset;
import org.springframework.boot.builder.SpringApplicationBuilder;
import org.springframework.core.io.ClassPathResource;

/** A guide under docs/guides/, whose text, YAML and classes prebuild.groovy has copied. */
public record Guide(String name) {

    public String text() throws IOException {
        return new ClassPathResource("guides/" + name + ".md").getContentAsString(UTF_8);
    }

    public String yaml() {
        return "classpath:guides/" + name + ".yaml";
    }

    /** An application with only this guide's settings, on the day of the guides' examples. */
    public SpringApplicationBuilder application(Class<?> source) {
        Clock clock = Clock.fixed(Instant.parse("2026-04-17T12:00:00Z"), ZoneOffset.UTC);
        return new SpringApplicationBuilder(source)
                .properties("spring.config.location=" + yaml(), "TRACKING_KEY=correct horse battery staple, twice over")
                .initializers(context -> context.getBeanFactory().registerSingleton("clock", clock));
    }
}
