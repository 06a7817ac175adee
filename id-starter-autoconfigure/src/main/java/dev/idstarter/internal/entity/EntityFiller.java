package dev.idstarter.internal.entity;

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
    private final EntityShapes shapes;

    /**
     * {@code follows} picks the fields whose content the framework inserts along with their owner, and {@code immutable}
     * the classes that are copied as records are.
     */
    public EntityFiller(EntityIds ids, Predicate<Field> follows, Predicate<Class<?>> immutable) {
        this.ids = ids;
        this.shapes = new EntityShapes(ids, follows, immutable);
    }

    /** Checks the annotations of every class that a value of this type can hold, and takes no ID. */
    public void check(ResolvableType type) {
        shapes.mayHoldEntities(type, new HashSet<>());
    }

    /** As {@link #check}, and returns those of the classes that have an annotated member. */
    public List<Class<?>> annotatedClasses(ResolvableType type) {
        Set<Class<?>> seen = new LinkedHashSet<>();
        shapes.mayHoldEntities(type, seen);
        return seen.stream()
                .filter(each -> !shapes.of(each).members().isEmpty())
                .toList();
    }

    /** Returns the value, or its filled copy. */
    public Object fill(Object value, OrmSession inserter) {
        return Objects.requireNonNull(filling(inserter).visit(value));
    }

    /**
     * Of the entity's own members and fields, fills only the chosen ones. A revoked number is replaced all the same,
     * since a copy that is made here could hide it.
     */
    public Object fill(Object entity, OrmSession inserter, Predicate<SequenceMember> members, Predicate<Field> parts) {
        Source chosen = (member, owner) ->
                members.test(member) || ids.isRevoked(member, owner) ? next(member, owner, inserter) : null;
        return filling(inserter).visitEntity(entity, chosen, parts);
    }

    private Pass filling(OrmSession inserter) {
        return new Pass((member, entity) -> next(member, entity, inserter));
    }

    private @Nullable Object next(SequenceMember member, Object entity, OrmSession inserter) {
        return ids.needsId(member, entity) ? ids.next(member, entity, inserter) : null;
    }

    /** The members that {@code fill} would give an ID. This takes none. */
    public List<SequenceMember> unset(Object value) {
        List<SequenceMember> unset = new ArrayList<>();
        new Pass(listing(unset)).visit(value);
        return unset;
    }

    /** The unset members of the entity itself, and of what the chosen ones of its fields hold. */
    public List<SequenceMember> unset(Object entity, Predicate<Field> parts) {
        List<SequenceMember> unset = new ArrayList<>();
        Source listing = listing(unset);
        new Pass(listing).visitEntity(entity, listing, parts);
        return unset;
    }

    private Source listing(List<SequenceMember> unset) {
        return (member, entity) -> {
            if (ids.needsId(member, entity)) {
                unset.add(member);
            }
            return null;
        };
    }

    /** Shows each annotated member that the value holds, with its entity. */
    public void forEachMember(Object value, BiConsumer<SequenceMember, Object> action) {
        new Pass((member, entity) -> {
                    action.accept(member, entity);
                    return null;
                })
                .visit(value);
    }

    private interface Source {

        /** Null leaves the member as it is. */
        @Nullable
        Object idFor(SequenceMember member, Object entity);
    }

    /** One walk. An object that is reached twice is filled once, and both references get the same copy. */
    @SuppressWarnings("ReferenceEquality") // a copy is told from its original by identity
    private final class Pass {

        private final IdentityHashMap<Object, Object> results = new IdentityHashMap<>();
        private final Source source;

        Pass(Source source) {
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

        Object visitEntity(Object entity, Source own, Predicate<Field> parts) {
            EntityShapes.Shape shape = shapes.of(entity.getClass());
            Map<SequenceMember, Object> taken = new LinkedHashMap<>();
            for (SequenceMember member : shape.members()) {
                Object id = own.idFor(member, entity);
                if (id != null) {
                    taken.put(member, id);
                }
            }
            Map<Field, @Nullable Object> replaced = new HashMap<>();
            for (Field field : shape.parts()) {
                Object part = parts.test(field) ? ReflectionUtils.getField(field, entity) : null;
                Object visited = visit(part);
                if (visited != part) {
                    replaced.put(field, visited);
                }
            }
            if (taken.isEmpty() && replaced.isEmpty()) {
                return entity;
            }
            Object filled = write(entity, shape, taken, replaced);
            if (filled != entity) {
                shape.members().forEach(member -> ids.copied(member, filled));
            }
            return filled;
        }

        private Object write(
                Object entity,
                EntityShapes.Shape shape,
                Map<SequenceMember, Object> taken,
                Map<Field, @Nullable Object> replaced) {
            if (entity instanceof Record) {
                Map<String, @Nullable Object> components = new HashMap<>();
                taken.forEach((member, id) -> components.put(member.property(), id));
                replaced.forEach((field, part) -> components.put(field.getName(), part));
                return Copies.ofRecord(entity, components);
            }
            Object target = shape.immutable() ? Copies.ofObject(entity) : entity;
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

        /** Visits the elements, and returns the results unless each is its original. */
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
