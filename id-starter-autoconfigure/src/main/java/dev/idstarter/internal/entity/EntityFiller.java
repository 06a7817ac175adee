package dev.idstarter.internal.entity;

import dev.idstarter.internal.entity.UncommittedNumbers.Due;
import java.lang.reflect.Field;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.IdentityHashMap;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;
import org.springframework.core.CollectionFactory;
import org.springframework.core.ResolvableType;
import org.springframework.util.ReflectionUtils;

/**
 * Gives IDs to the unset members of an object and of the entities that it holds. An object is filled in place. A record,
 * or an object that its framework treats as immutable, is replaced by a copy, and so is each collection, array or map on
 * the way to it.
 */
public final class EntityFiller {

    private final EntityIds ids;
    private final EntityClasses classes;

    /**
     * Creates a filler for one framework.
     *
     * @param follows picks the fields whose content the framework inserts along with their owner
     * @param immutable picks the classes that are filled as a copy
     */
    public EntityFiller(EntityIds ids, Predicate<Field> follows, Predicate<Class<?>> immutable) {
        this.ids = ids;
        this.classes = new EntityClasses(ids, follows, immutable);
    }

    /**
     * Checks the annotations of every class that a value of this type can hold, and returns the classes that have an annotated
     * member. This takes no ID.
     */
    public List<Class<?>> check(ResolvableType type) {
        Set<Class<?>> seen = new LinkedHashSet<>();
        classes.mayHoldEntities(type, seen);
        return seen.stream()
                .filter(each -> !classes.of(each).members().isEmpty())
                .toList();
    }

    /** Whether a value of this type can hold an entity, be it of a class that the type doesn't name. */
    public boolean mayHoldEntities(ResolvableType type) {
        return classes.mayHoldEntities(type, new HashSet<>());
    }

    /** Returns the value, or its filled copy. */
    public Object fill(Object value, OrmSession session) {
        return fill(value, session, member -> true);
    }

    /** Fills only the chosen members, wherever they are in the value. */
    public Object fill(Object value, OrmSession session, Predicate<SequenceMember> members) {
        IdSource all = fromTags(session);
        IdSource chosen = (member, owner) -> members.test(member) ? all.idFor(member, owner) : null;
        return Objects.requireNonNull(new Traversal(chosen).visit(value));
    }

    /**
     * Fills only the chosen members and fields of the entity itself. A revoked number is replaced even if its member is
     * not chosen: revoked numbers are found by the identity of their holder, which a copy that is made here would lose.
     */
    public Object fill(Object entity, OrmSession session, Predicate<SequenceMember> members, Predicate<Field> parts) {
        IdSource all = fromTags(session);
        IdSource chosen = (member, owner) ->
                members.test(member) || ids.isRevoked(member, owner) ? all.idFor(member, owner) : null;
        return new Traversal(all).visitEntity(entity, chosen, parts);
    }

    private IdSource fromTags(OrmSession session) {
        return (member, entity) -> ids.needsId(member, entity) ? ids.next(member, entity, session) : null;
    }

    /** Fills each unset member of the entity itself, deferred or not. */
    Object assign(Object entity, OrmSession session, Due due) {
        IdSource source = (member, owner) -> {
            if (member.isSetOn(owner) && !ids.isRevoked(member, owner)) {
                return null;
            }
            Object id = ids.next(member, owner, session, due);
            session.changed(owner, member.property());
            return id;
        };
        return new Traversal(source).visitEntity(entity, source, field -> false);
    }

    /** The members that {@code fill} would give an ID. This takes none. */
    public List<SequenceMember> unset(Object value) {
        List<SequenceMember> unset = new ArrayList<>();
        new Traversal(listing(unset)).visit(value);
        return unset;
    }

    /** The unset members of the entity itself, and of the entities that the chosen fields hold. */
    public List<SequenceMember> unset(Object entity, Predicate<Field> parts) {
        List<SequenceMember> unset = new ArrayList<>();
        IdSource listing = listing(unset);
        new Traversal(listing).visitEntity(entity, listing, parts);
        return unset;
    }

    private IdSource listing(List<SequenceMember> unset) {
        return (member, entity) -> {
            if (ids.needsId(member, entity)) {
                unset.add(member);
            }
            return null;
        };
    }

    /** Calls the action for each annotated member of each entity that the value holds. */
    public void forEachMember(Object value, BiConsumer<SequenceMember, Object> action) {
        new Traversal((member, entity) -> {
                    action.accept(member, entity);
                    return null;
                })
                .visit(value);
    }

    /** Returns a step that marks the numbers which are revoked in this value as revoked in a copy of it too. */
    public Consumer<Object> revocationsOf(Object value) {
        Set<List<Object>> numbers = new HashSet<>();
        if (ids.hasRevoked()) {
            forEachMember(value, (member, entity) -> {
                if (ids.isRevoked(member, entity)) {
                    numbers.add(Arrays.asList(member, member.get(entity)));
                }
            });
        }
        return copy -> {
            if (copy != value && !numbers.isEmpty()) {
                forEachMember(copy, (member, entity) -> {
                    if (numbers.contains(Arrays.asList(member, member.get(entity)))) {
                        ids.revoke(member, entity);
                    }
                });
            }
        };
    }

    private interface IdSource {

        /** Null leaves the member as it is. */
        @Nullable
        Object idFor(SequenceMember member, Object entity);
    }

    /**
     * One walk over an object graph. An object that is reached twice is filled once, and both references get the same
     * copy.
     */
    @SuppressWarnings("ReferenceEquality") // a copy is told from its original by identity
    private final class Traversal {

        private final IdentityHashMap<Object, Object> results = new IdentityHashMap<>();
        private final IdSource source;

        Traversal(IdSource source) {
            this.source = source;
        }

        @Nullable
        Object visit(@Nullable Object value) {
            if (value == null) {
                return null;
            }
            Object known = results.putIfAbsent(value, value);
            if (known != null) {
                return known;
            }
            Object result;
            if (value instanceof Map<?, ?> map) {
                result = visitMap(map);
            } else if (value instanceof Collection<?> collection) {
                result = visitCollection(collection);
            } else if (value instanceof Object[] array) {
                result = visitArray(array);
            } else {
                result = visitEntity(value, source, field -> true);
            }
            results.put(value, result);
            return result;
        }

        Object visitEntity(Object entity, IdSource own, Predicate<Field> parts) {
            EntityClasses.EntityClass entityClass = classes.of(entity.getClass());
            Map<SequenceMember, Object> taken = new LinkedHashMap<>();
            for (SequenceMember member : entityClass.members()) {
                Object id = own.idFor(member, entity);
                if (id != null) {
                    taken.put(member, id);
                }
            }
            Map<Field, @Nullable Object> replaced = new HashMap<>();
            for (Field field : entityClass.parts()) {
                Object part = parts.test(field) ? ReflectionUtils.getField(field, entity) : null;
                Object visited = visit(part);
                if (visited != part) {
                    replaced.put(field, visited);
                }
            }
            if (taken.isEmpty() && replaced.isEmpty()) {
                return entity;
            }
            Object filled = write(entity, entityClass, taken, replaced);
            if (filled != entity) {
                entityClass.members().forEach(member -> ids.copied(member, filled));
            }
            return filled;
        }

        private Object write(
                Object entity,
                EntityClasses.EntityClass entityClass,
                Map<SequenceMember, Object> taken,
                Map<Field, @Nullable Object> replaced) {
            if (entity instanceof Record) {
                Map<String, @Nullable Object> components = new HashMap<>();
                taken.forEach((member, id) -> components.put(member.property(), id));
                replaced.forEach((field, part) -> components.put(field.getName(), part));
                return EntityCopies.ofRecord(entity, components);
            }
            Object target = entityClass.immutable() ? EntityCopies.ofObject(entity) : entity;
            taken.forEach((member, id) -> member.set(target, id));
            replaced.forEach((field, part) -> ReflectionUtils.setField(field, target, part));
            return target;
        }

        private Object visitMap(Map<?, ?> map) {
            List<@Nullable Object> values = replacements(map.values());
            if (values == null) {
                return map;
            }
            Map<Object, @Nullable Object> copy = CollectionFactory.createApproximateMap(map, map.size());
            Iterator<@Nullable Object> next = values.iterator();
            map.keySet().forEach(key -> copy.put(key, next.next()));
            return copy;
        }

        private Object visitCollection(Collection<?> collection) {
            List<@Nullable Object> elements = replacements(collection);
            if (elements == null) {
                return collection;
            }
            Collection<@Nullable Object> copy =
                    CollectionFactory.createApproximateCollection(collection, collection.size());
            copy.addAll(elements);
            return copy;
        }

        private Object visitArray(Object[] array) {
            List<@Nullable Object> elements = replacements(Arrays.asList(array));
            return elements == null ? array : elements.toArray(array.clone());
        }

        /** Visits the elements and returns the results; null if no element was replaced by a copy. */
        private @Nullable List<@Nullable Object> replacements(Collection<?> elements) {
            List<@Nullable Object> visited = new ArrayList<>(elements.size());
            boolean replaced = false;
            for (Object element : elements) {
                Object result = visit(element);
                visited.add(result);
                replaced |= result != element;
            }
            return replaced ? visited : null;
        }
    }
}
