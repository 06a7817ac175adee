package dev.idstarter.internal.springdata;

import dev.idstarter.internal.entity.Batches;
import dev.idstarter.internal.entity.EntityFiller;
import dev.idstarter.internal.entity.EntityIds;
import dev.idstarter.internal.entity.SequenceMember;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;
import org.springframework.util.ClassUtils;

/**
 * What R2DBC and MongoDB fill and refuse. Their callbacks are not told whether a write inserts, so that is read from
 * the entity's key and version, or else from the method that was called on the template. The methods that fill may wait
 * for a store.
 */
final class EntityWrites {

    static final String USE_ANOTHER_TAG =
            "Use a series without gapless: true, or save the entity with JPA, MyBatis or Spring Data JDBC.";

    private final EntityIds ids;
    private final DataModule module;
    private final EntityFiller filler;
    private final Map<Class<?>, KeyAndVersion> keysAndVersions = new ConcurrentHashMap<>();

    EntityWrites(EntityIds ids, DataModule module) {
        this.ids = ids;
        this.module = module;
        this.filler = module.filler(ids);
    }

    /** Whether the entity, or one of a batch, has an unset member. This never waits. */
    boolean lacksIds(@Nullable Object value) {
        return value instanceof Collection<?> batch
                ? batch.stream().anyMatch(this::lacksIds)
                : value != null && !unset(value).isEmpty();
    }

    /** For an insert of an entity or a batch. This takes no ID. */
    Batches batchesFor(Object value) {
        Collection<?> entities = value instanceof Collection<?> batch ? batch : List.of(value);
        return new Batches(entities.stream()
                .filter(Objects::nonNull)
                .flatMap(entity -> unset(entity).stream())
                .toList());
    }

    /** Whether {@link #fill} would take an ID. This never waits, and refuses a write that can't be filled. */
    boolean takesIds(Object entity, boolean isUpdate) {
        List<SequenceMember> unset = unset(entity);
        if (!unset.isEmpty() && !isInserted(entity, isUpdate)) {
            List<SequenceMember> own = filler.unset(entity, module::embeds);
            // A version makes the write conditional on a stored row.
            if (!own.isEmpty() && !isUpdate && keyAndVersion(entity).version() == null) {
                throw own.get(0)
                        .unfilled(
                                "the entity has a key, so this call may update a stored one, whose number a new ID would replace",
                                "Set the value first. For a new entity, call insert(entity), or give its class a @Version.");
            }
            own.forEach(unset::remove);
        }
        refuseGapless(unset);
        return !unset.isEmpty();
    }

    /**
     * Fills all of a new entity. Of a stored entity it fills only the nested entities, which may be new.
     *
     * @param isUpdate whether the write is known to insert nothing
     */
    Object fill(Object entity, boolean isUpdate) {
        return isInserted(entity, isUpdate)
                ? filler.fill(entity, DataModule.UNKNOWN_SESSION)
                : filler.fill(entity, DataModule.UNKNOWN_SESSION, member -> false, field -> !module.embeds(field));
    }

    /**
     * For an insert of an entity or a batch: fills each entity that looks stored, which the callback would not fill.
     * Entities that look new are left to the callback, because auditing and the application's listeners must see them
     * first.
     */
    @Nullable
    Object fillIfItLooksStored(@Nullable Object value) {
        if (value instanceof Collection<?> batch) {
            List<@Nullable Object> filled = new ArrayList<>(batch.size());
            batch.forEach(entity -> filled.add(fillIfItLooksStored(entity)));
            return filled;
        }
        if (value == null || !lacksIds(value) || keyAndVersion(value).isNew(value)) {
            return value;
        }
        refuseGapless(unset(value));
        return filler.fill(value, DataModule.UNKNOWN_SESSION);
    }

    /** Refuses an unset member in an upsert or a replace, where a new ID could overwrite a stored one. */
    void refuseUnset(Object entity, String call) {
        List<SequenceMember> unset = unset(entity);
        if (!unset.isEmpty()) {
            throw unset.get(0).unsetInUpsert(call);
        }
    }

    /** Refuses an update whose key is zero or empty, which would change no row. */
    void refuseUnsetKey(Object entity, String template) {
        SequenceMember key = keyAndVersion(entity).generatedKey();
        if (key != null && key.get(entity) != null && !key.isSetOn(entity)) {
            throw module.unsetKeyInUpdate(key, template);
        }
    }

    private boolean isInserted(Object entity, boolean isUpdate) {
        return !isUpdate && keyAndVersion(entity).isNew(entity);
    }

    /** A raw document is no entity, and the fields of a lazy reference's proxy say nothing about its target. */
    private List<SequenceMember> unset(Object entity) {
        return entity instanceof Map || !ClassUtils.getUserClass(entity).equals(entity.getClass())
                ? new ArrayList<>()
                : filler.unset(entity);
    }

    private void refuseGapless(List<SequenceMember> members) {
        for (SequenceMember member : members) {
            if (ids.isGapless(member)) {
                throw member.unfilled(
                        "the tag is gapless, and " + module.title()
                                + " does not write in the JDBC transaction that holds its number",
                        USE_ANOTHER_TAG);
            }
        }
    }

    private KeyAndVersion keyAndVersion(Object entity) {
        return keysAndVersions.computeIfAbsent(
                entity.getClass(), type -> KeyAndVersion.of(type, ids.members(type), module));
    }
}
