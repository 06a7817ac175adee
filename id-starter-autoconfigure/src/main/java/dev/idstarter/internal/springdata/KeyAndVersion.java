package dev.idstarter.internal.springdata;

import dev.idstarter.internal.entity.SequenceMember;
import java.lang.annotation.Annotation;
import java.lang.reflect.Field;
import java.lang.reflect.Method;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.springframework.core.annotation.AnnotatedElementUtils;
import org.springframework.data.annotation.Id;
import org.springframework.data.annotation.Version;
import org.springframework.data.domain.Persistable;
import org.springframework.util.ReflectionUtils;
import org.springframework.util.StringUtils;

/**
 * The fields by which Spring Data tells a new entity from a stored one. No mapping context is asked: a callback does not
 * know which context it serves, and asking the wrong context would register the class there, and perhaps create its indexes.
 *
 * @param generatedKey the key, if it carries {@code @GeneratedSequence}
 */
record KeyAndVersion(
        @Nullable Field key,
        @Nullable SequenceMember generatedKey,
        @Nullable Field version) {

    static KeyAndVersion of(Class<?> type, List<SequenceMember> members, DataModule module) {
        List<Field> fields = DataModule.fieldsOf(type);
        Field key = annotated(type, fields, Id.class)
                .or(() -> fields.stream().filter(module::impliesKey).findFirst())
                .map(KeyAndVersion::accessible)
                .orElse(null);
        return new KeyAndVersion(
                key,
                members.stream()
                        .filter(member -> key != null && member.property().equals(key.getName()))
                        .findFirst()
                        .orElse(null),
                annotated(type, fields, Version.class)
                        .map(KeyAndVersion::accessible)
                        .orElse(null));
    }

    private static Optional<Field> annotated(
            Class<?> type, List<Field> fields, Class<? extends Annotation> annotation) {
        return fields.stream()
                .filter(field -> {
                    Method getter = ReflectionUtils.findMethod(type, "get" + StringUtils.capitalize(field.getName()));
                    return AnnotatedElementUtils.hasAnnotation(field, annotation)
                            || (getter != null && AnnotatedElementUtils.hasAnnotation(getter, annotation));
                })
                .findFirst();
    }

    private static Field accessible(Field field) {
        ReflectionUtils.makeAccessible(field);
        return field;
    }

    /** Whether the entity itself shows that it has not been stored. */
    boolean isNew(Object entity) {
        if (key == null || isEmpty(key, entity) || (generatedKey != null && !generatedKey.isSetOn(entity))) {
            return true;
        }
        return entity instanceof Persistable<?> persistable
                ? persistable.isNew()
                : version != null && isEmpty(version, entity);
    }

    private static boolean isEmpty(Field field, Object entity) {
        Object value = ReflectionUtils.getField(field, entity);
        return value == null || (field.getType().isPrimitive() && !SequenceMember.isSet(value));
    }
}
