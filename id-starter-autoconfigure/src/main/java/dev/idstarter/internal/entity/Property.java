package dev.idstarter.internal.entity;

import java.lang.reflect.AccessibleObject;
import java.lang.reflect.Field;
import java.lang.reflect.Member;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.lang.reflect.Type;
import org.jspecify.annotations.Nullable;
import org.springframework.core.BridgeMethodResolver;
import org.springframework.core.ResolvableType;
import org.springframework.core.annotation.MergedAnnotation;
import org.springframework.core.annotation.MergedAnnotations;
import org.springframework.util.ReflectionUtils;
import org.springframework.util.StringUtils;

/**
 * One step of a {@link PropertyPath}.
 *
 * @param reader the getter, which a lazy proxy answers, or else the field
 */
public record Property(Member reader, @Nullable Field field, ResolvableType type) {

    /** Null if the owner has no such property that can be read. */
    static @Nullable Property find(ResolvableType owner, String name) {
        Method getter = ReflectionUtils.findMethod(owner.toClass(), "get" + StringUtils.capitalize(name));
        Field field = ReflectionUtils.findField(owner.toClass(), name);
        Member reader = getter != null ? BridgeMethodResolver.findBridgedMethod(getter) : field;
        if (name.isEmpty()
                || reader == null
                || Modifier.isStatic(reader.getModifiers())
                || !((AccessibleObject) reader).trySetAccessible()) {
            return null;
        }
        Type declared =
                reader instanceof Method method ? method.getGenericReturnType() : ((Field) reader).getGenericType();
        return new Property(reader, field, ResolvableType.forType(declared, owner.as(reader.getDeclaringClass())));
    }

    /** An annotation of the getter or the field. It is given by name, since its framework may be absent. */
    public MergedAnnotation<?> annotation(String name) {
        MergedAnnotation<?> own =
                MergedAnnotations.from((AccessibleObject) reader).get(name);
        return own.isPresent() || field == null
                ? own
                : MergedAnnotations.from(field).get(name);
    }

    @Nullable
    Object read(Object owner, OrmSession session) {
        Object value = reader instanceof Method getter
                ? ReflectionUtils.invokeMethod(getter, owner)
                : session.read((Field) reader, owner);
        return value != null ? value : session.valueAtInsert(this);
    }
}
