package dev.idstarter.internal.springdata;

import dev.idstarter.IdGenerationException;
import dev.idstarter.internal.entity.EntityFiller;
import dev.idstarter.internal.entity.EntityIds;
import dev.idstarter.internal.entity.MappedClasses.Framework;
import dev.idstarter.internal.entity.OrmSession;
import dev.idstarter.internal.entity.SequenceMember;
import java.lang.reflect.Field;
import java.lang.reflect.Modifier;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.springframework.core.annotation.AnnotatedElementUtils;
import org.springframework.core.annotation.MergedAnnotation;
import org.springframework.core.annotation.MergedAnnotations;
import org.springframework.data.annotation.Id;
import org.springframework.data.annotation.ReadOnlyProperty;
import org.springframework.data.annotation.Reference;
import org.springframework.data.annotation.Transient;
import org.springframework.util.ReflectionUtils;

/** How each module of Spring Data maps a class. A module's own types appear by name, since it may be absent. */
enum DataModule {
    JDBC("Spring Data JDBC", Framework.JDBC),
    R2DBC("Spring Data R2DBC", Framework.R2DBC),
    MONGODB("Spring Data MongoDB", Framework.MONGODB),
    /** Served through Hibernate. */
    JPA("Spring Data JPA", null),
    /** Any other, such as Redis or Cassandra. */
    UNSERVED("Spring Data", null);

    /** Has no connection, because Spring Data doesn't tell a callback which data source it serves. */
    static final OrmSession UNKNOWN_SESSION = () -> null;

    /**
     * After auditing, whose order is 100, because auditing treats an entity that has a key as stored. Before the
     * application's unordered callbacks, so that they see the IDs.
     */
    static final int CALLBACK_ORDER = 101;

    private static final String ROOT = "org.springframework.data.";

    private final String title;
    private final @Nullable Framework framework;

    DataModule(String title, @Nullable Framework framework) {
        this.title = title;
        this.framework = framework;
    }

    /** The module that a mapping context or a repository's factory bean belongs to. */
    static DataModule of(Class<?> infrastructure) {
        for (Class<?> type = infrastructure; type != null; type = type.getSuperclass()) {
            if (type.getName().startsWith(ROOT)) {
                DataModule served = inPackage(type.getName().substring(ROOT.length()));
                if (served != null) {
                    return served;
                }
            }
        }
        return UNSERVED;
    }

    private static @Nullable DataModule inPackage(String name) {
        return switch (name.substring(0, name.indexOf('.') + 1)) {
            case "jdbc.", "relational." -> JDBC;
            case "r2dbc." -> R2DBC;
            case "mongodb." -> MONGODB;
            case "jpa." -> JPA;
            default -> null;
        };
    }

    String title() {
        return title;
    }

    /** Null for a module whose writes the starter's callbacks don't see. */
    @Nullable
    Framework framework() {
        return framework;
    }

    EntityFiller filler(EntityIds ids) {
        return new EntityFiller(ids, this::writes, type -> isImmutable(type, ids));
    }

    /** Whether the field's content is stored along with its owner. A reference stores only the key of its target. */
    private boolean writes(Field field) {
        MergedAnnotations annotations = MergedAnnotations.from(field);
        return !annotations.isPresent(Transient.class)
                && (this == JDBC
                        || !(annotations.isPresent(Reference.class) || annotations.isPresent(ReadOnlyProperty.class)));
    }

    /** Whether the field's members are stored as if they were its owner's. */
    boolean embeds(Field field) {
        return MergedAnnotations.from(field)
                .isPresent(ROOT
                        + (this == MONGODB ? "mongodb.core.mapping.Unwrapped" : "relational.core.mapping.Embedded"));
    }

    /** Whether the field is the key of a class that has no {@code @Id}. */
    boolean impliesKey(Field field) {
        if (this != MONGODB) {
            return false;
        }
        MergedAnnotation<?> mapping = MergedAnnotations.from(field).get(ROOT + "mongodb.core.mapping.Field");
        String stored = mapping.isPresent() ? mapping.getString("name") : "";
        return stored.isEmpty() ? field.getName().matches("_?id") : stored.equals("_id");
    }

    /**
     * A class with annotated members is copied only if one of them is final, so that a caller sees the IDs in a mutable
     * object. Any other class is copied if its key is final, as Spring Data does, or if it has no key and all its
     * fields are final.
     */
    private boolean isImmutable(Class<?> type, EntityIds ids) {
        List<SequenceMember> members = ids.members(type);
        if (!members.isEmpty()) {
            return members.stream().anyMatch(SequenceMember::isFinal);
        }
        List<Field> fields = fieldsOf(type);
        List<Field> keys = fields.stream()
                .filter(field -> AnnotatedElementUtils.isAnnotated(field, Id.class) || impliesKey(field))
                .toList();
        return (keys.isEmpty() ? fields : keys).stream().allMatch(field -> Modifier.isFinal(field.getModifiers()));
    }

    static List<Field> fieldsOf(Class<?> type) {
        List<Field> fields = new ArrayList<>();
        ReflectionUtils.doWithFields(
                type, fields::add, field -> (field.getModifiers() & (Modifier.STATIC | Modifier.TRANSIENT)) == 0);
        return fields;
    }

    /** Refuses an update that would change no row. */
    IdGenerationException unsetKeyInUpdate(SequenceMember key, String template) {
        return new IdGenerationException(key.label() + " is zero or empty, which " + title
                + " takes for the key of a stored row. Leave it null, or call " + template + ".insert.");
    }
}
