package dev.idstarter.internal.entity;

import java.lang.reflect.Constructor;
import java.lang.reflect.Modifier;
import java.lang.reflect.RecordComponent;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.springframework.beans.BeanUtils;
import org.springframework.objenesis.SpringObjenesis;
import org.springframework.util.ReflectionUtils;

/** Copies the entities that can't be filled in place. */
final class EntityCopies {

    private static final SpringObjenesis INSTANCES = new SpringObjenesis();

    /** Where Lombok keeps a hash code, which no longer holds once the copy is filled. */
    private static final String CACHED_HASH = "$hashCodeCache";

    private EntityCopies() {}

    /** Field by field, since a class may have state that none of its constructors takes. */
    static Object ofObject(Object original) {
        Object copy = INSTANCES.newInstance(original.getClass());
        ReflectionUtils.doWithFields(
                original.getClass(),
                field -> {
                    ReflectionUtils.makeAccessible(field);
                    field.set(copy, field.get(original));
                },
                field -> !Modifier.isStatic(field.getModifiers())
                        && !field.getName().equals(CACHED_HASH));
        return copy;
    }

    static Object ofRecord(Object original, Map<String, @Nullable Object> changes) {
        RecordComponent[] components = original.getClass().getRecordComponents();
        Class<?>[] types = new Class<?>[components.length];
        @Nullable Object[] arguments = new Object[components.length];
        for (int i = 0; i < components.length; i++) {
            RecordComponent component = components[i];
            ReflectionUtils.makeAccessible(component.getAccessor());
            types[i] = component.getType();
            arguments[i] = changes.getOrDefault(
                    component.getName(), ReflectionUtils.invokeMethod(component.getAccessor(), original));
        }
        try {
            Constructor<?> canonical = original.getClass().getDeclaredConstructor(types);
            return BeanUtils.instantiateClass(canonical, arguments);
        } catch (NoSuchMethodException e) {
            throw new IllegalStateException("Every record has a canonical constructor.", e);
        }
    }
}
