package dev.idstarter.internal.entity;

import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Supplier;
import org.springframework.util.function.SingletonSupplier;

/** Which frameworks save annotated classes, as far as start-up can tell. Hibernate keeps its own account. */
public final class MappedClasses {

    public enum Framework {
        MYBATIS,
        JDBC,
        R2DBC,
        MONGODB
    }

    private record Mapping(Framework framework, Class<?> type) {}

    private final Set<Mapping> mappings = ConcurrentHashMap.newKeySet();
    private final SingletonSupplier<Boolean> usedOutsideJpa;

    public MappedClasses(Supplier<Boolean> usedOutsideJpa) {
        this.usedOutsideJpa = SingletonSupplier.of(usedOutsideJpa);
    }

    /** Notes an annotated class that a mapper, a repository or a mapping context names. */
    public void add(Framework framework, Class<?> annotated) {
        mappings.add(new Mapping(framework, annotated));
    }

    public boolean isMappedBy(Framework framework, Class<?> type) {
        return mappings.contains(new Mapping(framework, type));
    }

    /** Whether the framework names an annotated class, or the application has one that any framework might be given. */
    public boolean mayBeUsedBy(Framework framework) {
        return mappings.stream().anyMatch(mapping -> mapping.framework() == framework) || usedOutsideJpa.obtain();
    }
}
