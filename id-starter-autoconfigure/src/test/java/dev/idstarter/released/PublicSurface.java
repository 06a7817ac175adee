package dev.idstarter.released;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import com.jayway.jsonpath.DocumentContext;
import com.jayway.jsonpath.JsonPath;
import dev.idstarter.IdGenerator;
import dev.idstarter.SegmentSource;
import dev.idstarter.autoconfigure.IdStarterActuatorAutoConfiguration;
import dev.idstarter.autoconfigure.IdStarterAutoConfiguration;
import io.micrometer.core.instrument.Meter;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.binder.MeterBinder;
import io.micrometer.core.instrument.simple.SimpleMeterRegistry;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.Stream;
import org.springframework.asm.ClassReader;
import org.springframework.boot.autoconfigure.AutoConfigurations;
import org.springframework.boot.test.context.runner.ApplicationContextRunner;
import org.springframework.core.io.Resource;
import org.springframework.core.io.UrlResource;
import org.springframework.core.io.support.PathMatchingResourcePatternResolver;
import org.springframework.util.ClassUtils;

/** Lists what the starter on the classpath offers to applications, whether it is a released jar or today's classes. */
public final class PublicSurface {

    private static final String ROOT = IdGenerator.class
            .getResource("IdGenerator.class")
            .toString()
            .replace("dev/idstarter/IdGenerator.class", "");

    private final Set<String> lines = new TreeSet<>();

    private PublicSurface() {}

    /** Writes the list to the file that is named. Run it with a release's jar in place of {@code target/classes}. */
    public static void main(String[] arguments) throws IOException {
        Files.write(Path.of(arguments[0]), lines());
    }

    static Set<String> lines() throws IOException {
        PublicSurface offer = new PublicSurface();
        offer.addClasses();
        offer.addProperties();
        offer.addWhatATagBrings();
        return offer.lines;
    }

    private void addClasses() throws IOException {
        for (Resource file : new PathMatchingResourcePatternResolver().getResources(ROOT + "dev/**/*.class")) {
            ClassReader reader = new ClassReader(file.getContentAsByteArray());
            reader.accept(new Declarations(lines), ClassReader.SKIP_CODE);
            String name = reader.getClassName().replace('/', '.');
            if (!name.contains(".internal.")) {
                lines.addAll(Members.of(ClassUtils.resolveClassName(name, null)));
            }
        }
    }

    /** A property's choices are the constants of its enum, or the values of its hint. */
    private void addProperties() throws IOException {
        DocumentContext metadata = JsonPath.parse(
                new UrlResource(ROOT + "META-INF/spring-configuration-metadata.json").getContentAsString(UTF_8));
        for (Map<String, Object> property : metadata.<List<Map<String, Object>>>read("$.properties")) {
            String line = "property " + property.get("name");
            lines.add(line);
            String type = String.valueOf(property.get("type"));
            Stream.concat(
                            type.startsWith("dev.idstarter.") ? constantsOf(type) : Stream.empty(),
                            metadata
                                    .<List<Object>>read(
                                            "$.hints[?(@.name == '" + property.get("name") + "')].values[*].value")
                                    .stream())
                    .map(choice -> choice.toString().toLowerCase(Locale.ROOT).replace('_', '-'))
                    .forEach(choice -> lines.add(line + "=" + choice));
        }
    }

    private static Stream<Object> constantsOf(String type) {
        Object[] constants = ClassUtils.resolveClassName(type, null).getEnumConstants();
        return Stream.ofNullable(constants).flatMap(Stream::of);
    }

    private void addWhatATagBrings() {
        AtomicLong counter = new AtomicLong();
        new ApplicationContextRunner()
                .withConfiguration(AutoConfigurations.of(
                        IdStarterAutoConfiguration.class, IdStarterActuatorAutoConfiguration.class))
                .withBean("source", SegmentSource.class, () -> (name, count) -> counter.addAndGet(count))
                .withPropertyValues(
                        "id-starter.tags.order.store=custom",
                        "id-starter.tags.order-no.store=custom",
                        "id-starter.tags.TEST_NO.store=custom")
                .run(context -> {
                    for (String bean : context.getBeanDefinitionNames()) {
                        // A name with a package in it is Spring's own or a configuration class's.
                        if (!bean.contains(".") && !bean.equals("source")) {
                            lines.add("bean " + bean);
                            Stream.of(context.getAliases(bean)).forEach(alias -> lines.add("bean " + alias));
                        }
                    }
                    MeterRegistry registry = new SimpleMeterRegistry();
                    context.getBeansOfType(MeterBinder.class).values().forEach(binder -> binder.bindTo(registry));
                    registry.getMeters().stream()
                            .map(Meter::getId)
                            .filter(meter -> "order".equals(meter.getTag("tag")))
                            .forEach(this::addMeter);
                });
    }

    private void addMeter(Meter.Id meter) {
        String labels = meter.getTags().stream()
                .map(label -> label.getKey() + "=" + label.getValue())
                .collect(joining(",", "{", "}"));
        String unit = meter.getBaseUnit() == null ? "" : " in " + meter.getBaseUnit();
        lines.add("meter " + meter.getName() + labels + " " + meter.getType() + unit);
    }
}
