package dev.idstarter.internal.hibernate;

import dev.idstarter.entity.GeneratedSequence;
import dev.idstarter.internal.entity.EntityIds;
import dev.idstarter.internal.entity.SequenceMember;
import java.lang.reflect.Member;
import java.util.EnumSet;
import java.util.List;
import org.hibernate.engine.spi.SharedSessionContractImplementor;
import org.hibernate.generator.AnnotationBasedGenerator;
import org.hibernate.generator.BeforeExecutionGenerator;
import org.hibernate.generator.EventType;
import org.hibernate.generator.GeneratorCreationContext;
import org.hibernate.mapping.PersistentClass;
import org.jspecify.annotations.Nullable;

/**
 * What Hibernate asks for a key when an entity is saved, and for a column just before the INSERT. Columns are normally
 * set by then, by {@link ColumnListener}. Hibernate 6.6 needs the class to be public and to have no constructor arguments.
 */
public final class SequenceGenerator implements BeforeExecutionGenerator, AnnotationBasedGenerator<GeneratedSequence> {

    private static final long serialVersionUID = 1L;

    @SuppressWarnings("NullAway.Init")
    private transient EntityIds ids;

    @SuppressWarnings("NullAway.Init")
    private transient SequenceMember member;

    /** Only Hibernate 7 has this overload. It names no member for an {@code @EmbeddedId}, whose type is then refused. */
    @Override
    public void initialize(GeneratedSequence annotation, GeneratorCreationContext context) {
        if (context.getMemberDetails() == null) {
            SequenceMember.in(context.getRootClass().getMappedClass());
        }
        initialize(annotation, context.getMemberDetails().toJavaMember(), context);
    }

    /** Hibernate 6.6 has only this overload. */
    @Override
    @SuppressWarnings("removal")
    public void initialize(GeneratedSequence annotation, Member annotated, GeneratorCreationContext context) {
        // The entity, where it is known, resolves a type variable of its mapped superclass.
        PersistentClass entity = context.getPersistentClass();
        Class<?> declaring = annotated.getDeclaringClass();
        Class<?> owner = entity != null && declaring.isAssignableFrom(entity.getMappedClass())
                ? entity.getMappedClass()
                : declaring;
        ids = EntityIdsSetting.read(context.getServiceRegistry(), find(SequenceMember.in(owner), annotated));
        member = find(ids.members(owner), annotated);
    }

    private static SequenceMember find(List<SequenceMember> members, Member annotated) {
        return members.stream()
                .filter(member -> member.property().equals(SequenceMember.propertyOf(annotated)))
                .findFirst()
                .orElseThrow();
    }

    /** The entity's own value comes first: {@code current} is a snapshot, and the result is written to the entity. */
    @Override
    public @Nullable Object generate(
            SharedSessionContractImplementor session,
            @Nullable Object entity,
            @Nullable Object current,
            EventType event) {
        Object live = entity == null ? null : member.get(entity);
        Object kept = SequenceMember.isSet(live) ? live : current;
        return member.isDeferred() || SequenceMember.isSet(kept)
                ? kept
                : ids.next(member, entity, new HibernateSession(session));
    }

    @Override
    public EnumSet<EventType> getEventTypes() {
        return EnumSet.of(EventType.INSERT);
    }

    @Override
    public boolean allowAssignedIdentifiers() {
        return true;
    }

    /** Otherwise Hibernate 7 leaves the column out of every UPDATE. */
    @Override
    public boolean allowMutation() {
        return true;
    }
}
