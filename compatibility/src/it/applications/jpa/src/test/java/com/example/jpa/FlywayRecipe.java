package com.example.jpa;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.URISyntaxException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import org.springframework.boot.env.YamlPropertySourceLoader;
import org.springframework.boot.test.util.TestPropertyValues;
import org.springframework.context.ApplicationContextInitializer;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.core.io.ByteArrayResource;
import org.springframework.core.io.ClassPathResource;
import org.springframework.util.FileSystemUtils;

/** Does what the manual's section on Flyway says: copies the scripts of its table, and applies its YAML. */
class FlywayRecipe implements ApplicationContextInitializer<ConfigurableApplicationContext> {

    private static final Path MANUAL = Path.of("../../../../../docs/spring.md");
    private static final Pattern COPY = Pattern.compile("\\| `(\\S+\\.sql)` \\| `src/main/resources/(\\S+)` \\|");

    @Override
    public void initialize(ConfigurableApplicationContext context) {
        try {
            String recipe = Files.readString(MANUAL).split("(?m)^## Flyway")[1].split("(?m)^## ")[0];
            Path resources = Path.of(getClass()
                    .getProtectionDomain()
                    .getCodeSource()
                    .getLocation()
                    .toURI());
            FileSystemUtils.deleteRecursively(resources.resolve("db"));
            for (MatchResult copy : COPY.matcher(recipe).results().toList()) {
                Path target = resources.resolve(copy.group(2));
                Files.createDirectories(target.getParent());
                Files.write(target, new ClassPathResource(copy.group(1)).getContentAsByteArray());
            }
            String yaml = recipe.split("```yaml")[1].split("```")[0];
            new YamlPropertySourceLoader()
                    .load("recipe", new ByteArrayResource(yaml.getBytes()))
                    .forEach(context.getEnvironment().getPropertySources()::addFirst);
            TestPropertyValues.of("spring.flyway.enabled=true").applyTo(context);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        } catch (URISyntaxException e) {
            throw new IllegalStateException(e);
        }
    }
}
