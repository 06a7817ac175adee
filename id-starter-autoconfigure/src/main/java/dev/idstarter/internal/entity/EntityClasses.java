package dev.idstarter.internal.entity;

import java.lang.reflect.Field;
import java.lang.reflect.Modifier;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Predicate;
import org.springframework.core.ResolvableType;
import org.springframework.util.ReflectionUtils;

/** Works out from declared types which fields can lead to an annotated member, so that no other field is ever read. */
final class EntityClasses {

    /** A class's annotated members, the fields that may hold further entities, and whether it is filled as a copy. */
    record EntityClass(List<SequenceMember> members, List<Field> parts, boolean immutable) {}

    private final EntityIds ids;
    private final Predicate<Field> follows;
    private final Predicate<Class<?>> immutable;
    private final Map<Class<?>, EntityClass> classes = new ConcurrentHashMap<>();

    EntityClasses(EntityIds ids, Predicate<Field> follows, Predicate<Class<?>> immutable) {
        this.ids = ids;
        this.follows = follows;
        this.immutable = immutable;
    }

    EntityClass of(Class<?> type) {
        return classes.computeIfAbsent(type, this::inspect);
    }

    /**
     * Visits every class that the type can hold, even when the answer is known, because a visit checks the class's
     * annotations.
     */
    boolean mayHoldEntities(ResolvableType type, Set<Class<?>> seen) {
        Class<?> raw = type.toClass();
        if (raw.isArray()) {
            return mayHoldEntities(type.getComponentType(), seen);
        }
        if (isInspectable(raw) && !seen.add(raw)) {
            return false;
        }
        if (Map.class.isAssignableFrom(raw)) {
            return mayHoldEntities(type.asMap().getGeneric(1), seen);
        }
        if (Collection.class.isAssignableFrom(raw)) {
            return mayHoldEntities(type.asCollection().getGeneric(0), seen);
        }
        if (!isInspectable(raw)) {
            return raw == Object.class;
        }
        boolean found = !ids.members(raw).isEmpty() || Modifier.isAbstract(raw.getModifiers());
        for (Field field : fieldsOf(raw)) {
            found |= mayHoldEntities(ResolvableType.forField(field, type), seen);
        }
        return found;
    }

    private EntityClass inspect(Class<?> type) {
        if (!isInspectable(type)) {
            return new EntityClass(List.of(), List.of(), false);
        }
        List<Field> parts = fieldsOf(type).stream()
                .filter(field -> mayHoldEntities(ResolvableType.forField(field, type), new HashSet<>()))
                .toList();
        parts.forEach(ReflectionUtils::makeAccessible);
        return new EntityClass(ids.members(type), parts, immutable.test(type));
    }

    private List<Field> fieldsOf(Class<?> type) {
        List<Field> fields = new ArrayList<>();
        ReflectionUtils.doWithFields(
                type,
                fields::add,
                field -> (field.getModifiers() & (Modifier.STATIC | Modifier.TRANSIENT)) == 0
                        && !field.isSynthetic()
                        && isInspectable(field.getDeclaringClass())
                        && follows.test(field));
        return fields;
    }

    /** False for the JDK's classes, and for a class whose module is closed to reflection. */
    private static boolean isInspectable(Class<?> type) {
        Module module = type.getModule();
        return module.getClassLoader() != null
                && module.getClassLoader() != ClassLoader.getPlatformClassLoader()
                && module.isOpen(type.getPackageName(), EntityClasses.class.getModule());
    }
}
