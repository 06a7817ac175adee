package dev.idstarter.internal.entity;

import static dev.idstarter.internal.Text.quote;

import java.lang.reflect.AccessibleObject;
import java.lang.reflect.Field;
import java.lang.reflect.Member;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.lang.reflect.Type;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.springframework.core.BridgeMethodResolver;
import org.springframework.core.ResolvableType;
import org.springframework.util.ClassUtils;
import org.springframework.util.ReflectionUtils;
import org.springframework.util.StringUtils;

/**
 * A path such as {@code tenant.id}. Each step is a getter, which a lazy proxy answers, or else a field.
 *
 * @param type of the last step, boxed
 */
record PropertyPath(String text, List<Member> steps, Class<?> type) {

    static PropertyPath resolve(Class<?> entity, String text, SequenceMember wantedBy) {
        List<Member> steps = new ArrayList<>();
        ResolvableType type = ResolvableType.forClass(entity);
        for (String name : text.split("\\.", -1)) {
            Member step = name.isEmpty() ? null : find(type.toClass(), name);
            if (step == null
                    || Modifier.isStatic(step.getModifiers())
                    || !((AccessibleObject) step).trySetAccessible()) {
                throw wantedBy.refusal(
                        "reads " + quote(text) + ", but " + type.toClass().getSimpleName() + " has no property "
                                + quote(name) + ".",
                        "Name a field or getter of the entity, or a path of them such as tenant.id.");
            }
            steps.add(step);
            Type declared =
                    step instanceof Method getter ? getter.getGenericReturnType() : ((Field) step).getGenericType();
            type = ResolvableType.forType(declared, type.as(step.getDeclaringClass()));
        }
        return new PropertyPath(text, List.copyOf(steps), ClassUtils.resolvePrimitiveIfNecessary(type.toClass()));
    }

    private static @Nullable Member find(Class<?> owner, String name) {
        Method getter = ReflectionUtils.findMethod(owner, "get" + StringUtils.capitalize(name));
        return getter != null ? BridgeMethodResolver.findBridgedMethod(getter) : ReflectionUtils.findField(owner, name);
    }

    /** Null if any step of the path gives null. */
    @Nullable
    Object read(Object entity, OrmSession session) {
        Object value = entity;
        for (Member step : steps) {
            if (value == null) {
                return null;
            }
            value = step instanceof Method getter
                    ? ReflectionUtils.invokeMethod(getter, value)
                    : session.read((Field) step, value);
        }
        return value;
    }
}
