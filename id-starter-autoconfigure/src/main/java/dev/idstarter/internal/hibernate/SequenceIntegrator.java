package dev.idstarter.internal.hibernate;

import dev.idstarter.internal.entity.EntityIds;
import dev.idstarter.internal.entity.SequenceMember;
import jakarta.persistence.Id;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.hibernate.boot.Metadata;
import org.hibernate.boot.spi.BootstrapContext;
import org.hibernate.boot.spi.MetadataImplementor;
import org.hibernate.engine.spi.SessionFactoryImplementor;
import org.hibernate.event.service.spi.EventListenerRegistry;
import org.hibernate.event.spi.EventType;
import org.hibernate.event.spi.MergeEventListener;
import org.hibernate.integrator.spi.Integrator;
import org.hibernate.mapping.Component;
import org.hibernate.mapping.PersistentClass;
import org.hibernate.service.ServiceRegistry;
import org.hibernate.service.spi.SessionFactoryServiceRegistry;

/**
 * Found by Hibernate as a service. Refuses each annotation that Hibernate would ignore, and installs the listeners
 * that the factory's annotated keys and columns need.
 */
public final class SequenceIntegrator implements Integrator {

    @Override
    public void integrate(Metadata metadata, BootstrapContext bootstrap, SessionFactoryImplementor factory) {
        ((MetadataImplementor) metadata).visitRegisteredComponents(component -> refuseEmbedded(metadata, component));
        ServiceRegistry services = factory.getServiceRegistry();
        Map<Class<?>, List<SequenceMember>> members = new HashMap<>();
        Map<Class<?>, List<SequenceMember>> columns = new HashMap<>();
        for (PersistentClass entity : metadata.getEntityBindings()) {
            List<SequenceMember> all =
                    entity.getClassName() == null ? List.of() : SequenceMember.in(entity.getMappedClass());
            all.forEach(member -> MemberCheck.check(entity, member));
            if (!all.isEmpty()) {
                members.put(entity.getMappedClass(), all);
            }
            List<SequenceMember> found =
                    all.stream().filter(member -> !member.has(Id.class)).toList();
            if (!found.isEmpty()) {
                columns.put(entity.getMappedClass(), found);
            }
        }
        if (members.isEmpty()) {
            return;
        }
        EntityIds ids = EntityIdsSetting.read(
                services, members.values().iterator().next().get(0));
        factory.addObserver(new HibernateColumns(Map.copyOf(members), ids));
        EventListenerRegistry registry = services.requireService(EventListenerRegistry.class);
        RowListener rows = new RowListener(Map.copyOf(members), ids);
        registry.getEventListenerGroup(EventType.PRE_UPSERT).appendListener(rows);
        // Prepended, so that it sees the entity before a @PostPersist method can change it.
        registry.getEventListenerGroup(EventType.POST_INSERT).prependListener(rows);
        registry.getEventListenerGroup(EventType.POST_UPDATE).prependListener(rows);
        registry.getEventListenerGroup(EventType.POST_UPSERT).prependListener(rows);
        registry.getEventListenerGroup(EventType.POST_LOAD).appendListener(rows);
        if (!columns.isEmpty()) {
            fillColumns(registry, Map.copyOf(columns), ids);
        }
    }

    private static void fillColumns(
            EventListenerRegistry registry, Map<Class<?>, List<SequenceMember>> columns, EntityIds ids) {
        ColumnListener listener = new ColumnListener(columns, ids);
        registry.getEventListenerGroup(EventType.PERSIST).prependListener(listener);
        registry.getEventListenerGroup(EventType.PERSIST_ONFLUSH).prependListener(listener);
        registry.getEventListenerGroup(EventType.PRE_UPDATE).prependListener(listener);

        List<MergeEventListener> mergers = new ArrayList<>();
        registry.getEventListenerGroup(EventType.MERGE).fireEventOnEachListener(mergers, (l, list) -> list.add(l));
        registry.getEventListenerGroup(EventType.MERGE).clearListeners();
        registry.getEventListenerGroup(EventType.MERGE).appendListener(new MergeListener(columns, ids, mergers));
    }

    private static void refuseEmbedded(Metadata metadata, Component component) {
        String name = component.getComponentClassName();
        // Hibernate also describes the keys of an entity with an @IdClass as a component, of the entity's class.
        if (name != null && metadata.getEntityBinding(name) == null && !component.isEmbedded()) {
            List<SequenceMember> members = SequenceMember.in(component.getComponentClass());
            if (!members.isEmpty()) {
                throw members.get(0)
                        .refusal(
                                "is part of an embeddable.",
                                "Move it to the entity or to a @MappedSuperclass. For a composite key, use @IdClass.");
            }
        }
    }

    /** Abstract in Hibernate 6.6. */
    @Override
    public void disintegrate(SessionFactoryImplementor factory, SessionFactoryServiceRegistry services) {}
}
