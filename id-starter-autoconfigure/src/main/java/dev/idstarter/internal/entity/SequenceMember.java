package dev.idstarter.internal.entity;

import dev.idstarter.IdGenerationException;
import dev.idstarter.IdGenerator;
import dev.idstarter.entity.GeneratedSequence;
import dev.idstarter.internal.SetupException;
import dev.idstarter.internal.Text;
import dev.idstarter.internal.columns.MappedColumn;
import java.lang.annotation.Annotation;
import java.lang.reflect.AccessibleObject;
import java.lang.reflect.Field;
import java.lang.reflect.Member;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import javax.sql.DataSource;
import org.jspecify.annotations.Nullable;
import org.springframework.core.ResolvableType;
import org.springframework.util.ClassUtils;
import org.springframework.util.ReflectionUtils;
import org.springframework.util.StringUtils;

/** A field or getter that carries {@link GeneratedSequence}, as one class sees it: type variables are resolved. */
public final class SequenceMember {

    private static final Set<Class<?>> TYPES = Set.of(String.class, Long.class, Integer.class);

    private final String property;
    private final String label;
    private final String tag;
    private final boolean deferred;
    private final Class<?> declaredType;
    private final @Nullable Field field;
    private final AccessibleObject reader;
    private final AccessibleObject writer;
    private final SeriesPaths paths;

    private <M extends AccessibleObject & Member> SequenceMember(Class<?> owner, M member) {
        property = propertyOf(member);
        label = owner.getSimpleName() + "." + property;
        tag = member.getAnnotation(GeneratedSequence.class).value();
        deferred = member.getAnnotation(GeneratedSequence.class).deferred();
        if (Modifier.isStatic(member.getModifiers()) || (member instanceof Method m && m.getParameterCount() > 0)) {
            throw refusal("is neither a field of the entity nor a getter.", "Move the annotation to one.");
        }
        declaredType = (member instanceof Method getter
                        ? ResolvableType.forMethodReturnType(getter, owner)
                        : ResolvableType.forField((Field) member, owner))
                .toClass();
        if (!TYPES.contains(type())) {
            throw refusal(
                    "has the type " + declaredType.getSimpleName() + ", which can't hold the IDs of tag "
                            + Text.quote(tag) + ".",
                    "Declare it as String, Long, long, Integer or int.");
        }
        field = ReflectionUtils.findField(owner, property);
        reader = member;
        writer = member instanceof Method getter ? writerFor(owner, getter) : member;
        reader.setAccessible(true);
        writer.setAccessible(true);
        paths = new SeriesPaths(owner, member.getAnnotation(GeneratedSequence.class), this);
    }

    /**
     * The annotated members of a class, inherited ones included. They are in the order of their tags' names, so that
     * all classes lock gapless counters in one order.
     *
     * @throws SetupException if one can't hold an ID
     */
    public static List<SequenceMember> in(Class<?> owner) {
        // A record's annotation is on the field and on the accessor, so each property counts once.
        Map<String, SequenceMember> members = new LinkedHashMap<>();
        ReflectionUtils.doWithFields(
                owner,
                field -> members.computeIfAbsent(field.getName(), name -> new SequenceMember(owner, field)),
                field -> field.isAnnotationPresent(GeneratedSequence.class));
        ReflectionUtils.doWithMethods(
                owner,
                method -> members.computeIfAbsent(propertyOf(method), name -> new SequenceMember(owner, method)),
                method -> !method.isBridge() && method.isAnnotationPresent(GeneratedSequence.class));
        return members.values().stream()
                .sorted(Comparator.comparing(SequenceMember::tag)
                        .thenComparing(member -> member.paths.scope().toString()))
                .toList();
    }

    public static String propertyOf(Member member) {
        String name = member.getName();
        return member instanceof Method && name.matches("get\\p{Lu}.*")
                ? StringUtils.uncapitalizeAsProperty(name.substring(3))
                : name;
    }

    /** Whether a value is one to keep: not null, zero or the empty string. */
    public static boolean isSet(@Nullable Object value) {
        return value instanceof Number number ? number.longValue() != 0 : value != null && !value.equals("");
    }

    private AccessibleObject writerFor(Class<?> owner, Method getter) {
        Method setter =
                ReflectionUtils.findMethod(owner, "set" + StringUtils.capitalize(property), getter.getReturnType());
        AccessibleObject found = setter != null ? setter : field;
        if (found == null) {
            throw refusal("has no setter and no field of that name.", "Add a setter, or a field of that name.");
        }
        return found;
    }

    public String property() {
        return property;
    }

    /** The name for messages, such as {@code PurchaseOrder.orderNo}. */
    public String label() {
        return label;
    }

    public String tag() {
        return tag;
    }

    public boolean isDeferred() {
        return deferred;
    }

    /** The paths of the annotation's scope and date. */
    public List<PropertyPath> scopeAndDate() {
        return paths.all();
    }

    SeriesPaths paths() {
        return paths;
    }

    Class<?> type() {
        return ClassUtils.resolvePrimitiveIfNecessary(declaredType);
    }

    public boolean isPrimitive() {
        return declaredType.isPrimitive();
    }

    /** Whether the member is a final field, or a getter of one that has no setter. */
    public boolean isFinal() {
        return writer instanceof Field written && Modifier.isFinal(written.getModifiers());
    }

    public boolean has(Class<? extends Annotation> annotation) {
        return reader.isAnnotationPresent(annotation);
    }

    /** As {@link #has}, but a getter's field counts too. */
    public boolean propertyHas(Class<? extends Annotation> annotation) {
        return has(annotation) || (field != null && field.isAnnotationPresent(annotation));
    }

    public @Nullable Object get(Object entity) {
        return reader instanceof Method getter
                ? ReflectionUtils.invokeMethod(getter, entity)
                : ReflectionUtils.getField((Field) reader, entity);
    }

    public boolean isSetOn(Object entity) {
        return isSet(get(entity));
    }

    /** Whether an insert of the entity fills this member. */
    public boolean isDueOn(Object entity) {
        return !deferred && !isSetOn(entity);
    }

    public void set(Object entity, @Nullable Object value) {
        if (writer instanceof Method setter) {
            ReflectionUtils.invokeMethod(setter, entity, value);
        } else {
            ReflectionUtils.setField((Field) writer, entity, value);
        }
    }

    /**
     * Describes the member's column for the data check.
     *
     * @param columnOf gives the column of a path of the scope, or null if the table has none for it
     */
    public MappedColumn column(
            @Nullable DataSource source, String table, String column, Function<String, @Nullable String> columnOf) {
        return new MappedColumn(tag, source, table, column, type() != String.class, paths.scopeFields(columnOf));
    }

    Object takeFrom(IdGenerator generator) {
        if (type() == String.class) {
            return generator.nextString();
        }
        long id = generator.nextLong();
        if (type() == Long.class) {
            return id;
        }
        if (id > Integer.MAX_VALUE) {
            throw new IdGenerationException("Tag " + Text.quote(tag) + " has reached " + Text.grouped(id)
                    + ", which does not fit the Integer " + label + ". Make it a Long, and its column a bigint.");
        }
        return (int) id;
    }

    /** Refuses a statement that would store this member unset. */
    public IdGenerationException unfilled(String reason, String fix) {
        return new IdGenerationException(
                label + " has no value and can't get one from tag " + Text.quote(tag) + ": " + reason + ". " + fix);
    }

    /** Refuses an upsert with this member unset, because only the database knows whether the row is new. */
    public IdGenerationException unsetInUpsert(String statement) {
        return unfilled(
                statement + " may update a stored row, whose number a new ID would replace",
                "Set the value first, or use an insert for a new row and an update for a stored one.");
    }

    /** Refuses this member at start-up; {@code problem} continues a sentence that begins with its name. */
    public SetupException refusal(String problem, String fix) {
        return new SetupException("@GeneratedSequence is on " + label + ", which " + problem, fix);
    }
}
