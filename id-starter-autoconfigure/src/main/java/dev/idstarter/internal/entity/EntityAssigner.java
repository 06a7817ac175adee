package dev.idstarter.internal.entity;

import dev.idstarter.internal.entity.MappedClasses.Framework;
import dev.idstarter.internal.entity.UncommittedNumbers.Due;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Fills an entity when the application asks for that, outside any framework's insert. */
public final class EntityAssigner {

    /** A JPA entity without its proxy, and the session that will write it. */
    public record JpaEntity(Object target, OrmSession session) {}

    private final EntityIds ids;
    private final MappedClasses mapped;
    private final Function<Object, @Nullable JpaEntity> jpa;
    private final EntityFiller inPlace;
    private final EntityFiller copying;

    /**
     * Creates the assigner of one context.
     *
     * @param jpa gives null for an object that is no JPA entity
     */
    public EntityAssigner(EntityIds ids, MappedClasses mapped, Function<Object, @Nullable JpaEntity> jpa) {
        this.ids = ids;
        this.mapped = mapped;
        this.jpa = jpa;
        this.inPlace = new EntityFiller(ids, field -> false, type -> false);
        this.copying = new EntityFiller(
                ids, field -> false, type -> ids.members(type).stream().anyMatch(SequenceMember::isFinal));
    }

    @SuppressWarnings("unchecked") // a copy has the class of its original
    public <T> T assign(@Nullable T entity) {
        if (entity == null) {
            throw new IllegalArgumentException("IdGenerators.assign was given null in place of an entity.");
        }
        JpaEntity persistent = jpa.apply(entity);
        Class<?> type = (persistent != null ? persistent.target() : entity).getClass();
        if (ids.members(type).isEmpty()) {
            throw new IllegalArgumentException("IdGenerators.assign was given a " + type.getName()
                    + ", which has no @GeneratedSequence field. Pass the object that has the field itself.");
        }
        if (persistent != null) {
            inPlace.assign(persistent.target(), persistent.session(), Due.SAVE);
            return entity;
        }
        boolean watched = mapped.isMappedBy(Framework.MYBATIS, type) || mapped.isMappedBy(Framework.JDBC, type);
        return (T) copying.assign(entity, () -> null, watched ? Due.SAVE : Due.NOTHING);
    }
}
