package dev.idstarter.autoconfigure;

import dev.idstarter.IdGenerator;
import dev.idstarter.IdGenerators;
import dev.idstarter.SegmentSource;
import java.time.Clock;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import javax.sql.DataSource;
import org.springframework.beans.factory.SmartInitializingSingleton;
import org.springframework.beans.factory.config.ConfigurableListableBeanFactory;
import org.springframework.beans.factory.config.Scope;
import org.springframework.context.ApplicationListener;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.context.event.ContextClosedEvent;
import org.springframework.util.ClassUtils;

/**
 * Keeps the tags open until the application's other beans are destroyed. Spring can't see that a bean needs them when
 * it takes IDs through a repository or a look-up, so all beans are taken to need them, except those that the tags need.
 *
 * <p>These dependencies are declared only when the context closes. Earlier, they could make a cycle with the migrations that the
 * tags wait for, and destroying one data source would destroy the whole application.
 */
final class ShutdownOrder implements SmartInitializingSingleton, ApplicationListener<ContextClosedEvent> {

    static final String NAME = "idStarterShutdownOrder";

    /** The types of the beans that issuing an ID may need. A scope may own the data source, and a container may be the store. */
    private static final List<String> SOURCES = List.of(
            IdGenerators.class.getName(),
            IdGenerator.class.getName(),
            DataSource.class.getName(),
            SegmentSource.class.getName(),
            Clock.class.getName(),
            Scope.class.getName(),
            "org.springframework.data.redis.connection.RedisConnectionFactory",
            "org.testcontainers.lifecycle.Startable");

    private final ConfigurableApplicationContext context;
    private final ConfigurableListableBeanFactory beans;

    ShutdownOrder(ConfigurableApplicationContext context) {
        this.context = context;
        this.beans = context.getBeanFactory();
    }

    /** Creates lazy generators now, because the first ID may be asked for during destruction, when no bean can be created. */
    @Override
    public void afterSingletonsInstantiated() {
        beans.getBeansOfType(IdGenerators.class, false, false);
        beans.getBeansOfType(IdGenerator.class, false, false);
    }

    /** Makes this bean depend on the sources, and every other bean on this bean, so that the sources are destroyed last. */
    @Override
    public void onApplicationEvent(ContextClosedEvent event) {
        if (!context.equals(event.getApplicationContext())) {
            return;
        }
        Set<String> last = new HashSet<>();
        sources().forEach(source -> addWithDependencies(source, last));
        last.forEach(name -> beans.registerDependentBean(name, NAME));
        addWithDependencies(NAME, last);

        // Dependents are destroyed in the order of registration, so this keeps Spring's own: newest first.
        String[] singletons = beans.getSingletonNames();
        for (int i = singletons.length - 1; i >= 0; i--) {
            if (!last.contains(singletons[i])) {
                beans.registerDependentBean(NAME, singletons[i]);
            }
        }
    }

    @Override
    public boolean supportsAsyncExecution() {
        return false;
    }

    private Stream<String> sources() {
        ClassLoader loader = beans.getBeanClassLoader();
        return Stream.concat(
                Stream.of(IdStarterAutoConfiguration.ISSUERS),
                SOURCES.stream()
                        .filter(type -> ClassUtils.isPresent(type, loader))
                        .map(type -> ClassUtils.resolveClassName(type, loader))
                        .flatMap(type -> Stream.of(beans.getBeanNamesForType(type, true, false))));
    }

    private void addWithDependencies(String name, Set<String> found) {
        if (found.add(name)) {
            for (String dependency : beans.getDependenciesForBean(name)) {
                addWithDependencies(dependency, found);
            }
        }
    }
}
