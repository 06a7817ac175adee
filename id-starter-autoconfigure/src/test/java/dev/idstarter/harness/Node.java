package dev.idstarter.harness;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.idstarter.IdGenerator;
import dev.idstarter.IdGenerators;
import dev.idstarter.autoconfigure.IdStarterAutoConfiguration;
import dev.idstarter.internal.SetupException;
import dev.idstarter.internal.actuate.ResumeEndpoint;
import dev.idstarter.internal.engine.guard.Guard;
import dev.idstarter.internal.engine.tag.OpenTags;
import dev.idstarter.internal.engine.tag.TagStatus;
import dev.idstarter.internal.registry.Registry;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.time.Clock;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.springframework.boot.env.YamlPropertySourceLoader;
import org.springframework.context.annotation.AnnotationConfigApplicationContext;
import org.springframework.core.env.MapPropertySource;
import org.springframework.core.io.ByteArrayResource;
import org.springframework.test.util.ReflectionTestUtils;

/** One application instance: a real context with the starter's auto-configuration, in the zone UTC unless told. */
public final class Node implements AutoCloseable {

    private final AnnotationConfigApplicationContext context;
    private volatile boolean crashed;

    private Node(AnnotationConfigApplicationContext context) {
        this.context = context;
    }

    /**
     * Begins to describe a node.
     *
     * @param started is given each node that starts, to close it later
     */
    public static Builder builder(Consumer<Node> started) {
        return new Builder(started);
    }

    public IdGenerator tag(String tag) {
        return context.getBean(IdGenerators.class).get(tag);
    }

    public TagStatus status(String tag) {
        return context.getBean(OpenTags.class).statuses().stream()
                .filter(status -> status.tag().equals(tag))
                .findFirst()
                .orElseThrow();
    }

    public AnnotationConfigApplicationContext context() {
        return context;
    }

    @Override
    public void close() {
        context.close();
    }

    /** Ends its work for the stores at once, so that it gives nothing back. */
    public void crash() {
        crashed = true;
        ReflectionTestUtils.invokeMethod(ReflectionTestUtils.getField(registry(), "stores"), "close");
    }

    public Registry registry() {
        return (Registry) ReflectionTestUtils.getField(context.getBean("idStarterIssuers"), "registry");
    }

    /** Waits until each loss that this node has witnessed has its mark in the store. A later mark undoes a resume. */
    void awaitMarks() {
        if (!context.isActive() || crashed) {
            return;
        }
        Collection<?> entries = ReflectionTestUtils.invokeMethod(registry(), "entries");
        for (Object entry : entries) {
            Guard<?> guard = ReflectionTestUtils.invokeMethod(entry, "guard");
            if (guard.store().keepsRecords()) {
                Threads.eventually(() -> {
                    synchronized (guard) {
                        assertThat(ReflectionTestUtils.getField(guard, "unwritten"))
                                .isNull();
                    }
                });
            }
        }
    }

    /** May start any number of like nodes. */
    public static final class Builder {
        private final Consumer<Node> started;
        private final Map<String, Object> properties = new LinkedHashMap<>();
        private final Map<String, Object> tagDefaults = new LinkedHashMap<>();
        private final List<Consumer<AnnotationConfigApplicationContext>> steps = new ArrayList<>();
        private Consumer<AnnotationConfigApplicationContext> last = context -> {};

        private Builder(Consumer<Node> started) {
            this.started = started;
        }

        /** Properties below {@code id-starter.}, such as {@code timeout=1s}. */
        public Builder with(String... settings) {
            for (String setting : settings) {
                String[] pair = setting.split("=", 2);
                properties.put("id-starter." + pair[0], pair[1]);
            }
            return this;
        }

        /** A tag with its properties, such as {@code step=10}. */
        public Builder tag(String tag, String... settings) {
            String key = "tags[" + tag + "]";
            with(key + "=");
            tagDefaults.forEach((name, value) -> with(key + "." + name + "=" + value));
            for (String setting : settings) {
                with(key + "." + setting);
            }
            return this;
        }

        /** A property of each tag that is added after this. */
        public Builder everyTag(String name, String value) {
            tagDefaults.put(name, value);
            return this;
        }

        public Builder yaml(String yaml) {
            return customize(context -> {
                try {
                    new YamlPropertySourceLoader()
                            .load("application.yml", new ByteArrayResource(yaml.getBytes(UTF_8), "application.yml"))
                            .forEach(context.getEnvironment().getPropertySources()::addLast);
                } catch (IOException e) {
                    throw new UncheckedIOException(e);
                }
            });
        }

        public Builder clock(Clock clock) {
            return bean("clock", Clock.class, () -> clock);
        }

        /** A bean of this name replaces an earlier one; the backends name theirs dataSource and redis. */
        public <T> Builder bean(String name, Class<T> type, Supplier<T> bean) {
            return customize(context -> {
                if (context.containsBeanDefinition(name)) {
                    context.removeBeanDefinition(name);
                }
                context.registerBean(name, type, bean);
            });
        }

        public Builder customize(Consumer<AnnotationConfigApplicationContext> step) {
            steps.add(step);
            return this;
        }

        /** A step that comes after all the others. */
        Builder beforeRefresh(Consumer<AnnotationConfigApplicationContext> step) {
            last = step;
            return this;
        }

        public Node start() {
            AnnotationConfigApplicationContext context = new AnnotationConfigApplicationContext();
            var sources = context.getEnvironment().getPropertySources();
            sources.addFirst(new MapPropertySource("test", new LinkedHashMap<>(properties)));
            steps.forEach(step -> step.accept(context));
            last.accept(context);
            sources.addLast(new MapPropertySource("defaults", Map.of("id-starter.zone", "UTC")));
            context.register(IdStarterAutoConfiguration.class);
            context.refresh();
            Node node = new Node(context);
            started.accept(node);
            return node;
        }

        /** The message with which start-up is refused. */
        public String refusal() {
            try {
                start();
            } catch (RuntimeException e) {
                for (Throwable cause = e; cause != null; cause = cause.getCause()) {
                    if (cause instanceof SetupException) {
                        return cause.getMessage();
                    }
                }
                throw e;
            }
            throw new AssertionError("Start-up was not refused");
        }
    }

    /** Calls the endpoint idsresume with these fields, and returns what it says of each tag. */
    @SuppressWarnings("unchecked")
    public Map<String, Map<String, Object>> resume(Map<String, String> fields) {
        awaitMarks();
        return (Map<String, Map<String, Object>>) new ResumeEndpoint(this::registry)
                .resume(fields.get("tag"), fields.get("highestId"), fields.get("margin"), fields.get("apply"))
                .get("tags");
    }
}
