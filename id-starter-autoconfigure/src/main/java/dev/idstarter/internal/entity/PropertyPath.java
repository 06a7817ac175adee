package dev.idstarter.internal.entity;

import static dev.idstarter.internal.Text.quote;

import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.springframework.core.ResolvableType;
import org.springframework.util.ClassUtils;

/** A path such as {@code tenant.id}. */
public record PropertyPath(String text, List<Property> steps) {

    static PropertyPath resolve(Class<?> entity, String text, SequenceMember wantedBy) {
        List<Property> steps = new ArrayList<>();
        ResolvableType type = ResolvableType.forClass(entity);
        for (String name : text.split("\\.", -1)) {
            Property step = Property.find(type, name);
            if (step == null) {
                throw wantedBy.refusal(
                        "reads " + quote(text) + ", but " + type.toClass().getSimpleName() + " has no property "
                                + quote(name) + ".",
                        "Name a field or getter of the entity, or a path of them such as tenant.id.");
            }
            steps.add(step);
            type = step.type();
        }
        return new PropertyPath(text, List.copyOf(steps));
    }

    /** The type of the last step, boxed. */
    Class<?> type() {
        return ClassUtils.resolvePrimitiveIfNecessary(
                steps.get(steps.size() - 1).type().toClass());
    }

    /** Null if any step of the path gives null. */
    @Nullable
    Object read(Object entity, OrmSession session) {
        Object value = entity;
        for (Property step : steps) {
            if (value == null) {
                return null;
            }
            value = step.read(value, session);
        }
        return value;
    }
}
