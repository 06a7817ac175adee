package dev.idstarter.internal.hibernate;

import dev.idstarter.internal.entity.EntityIds;
import dev.idstarter.internal.entity.SequenceMember;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import org.hibernate.event.spi.PersistContext;
import org.hibernate.event.spi.PersistEvent;
import org.hibernate.event.spi.PersistEventListener;
import org.hibernate.event.spi.PreUpdateEvent;
import org.hibernate.event.spi.PreUpdateEventListener;

/** Fills columns when an entity is persisted, since Hibernate would ask the generator only at the flush. */
final class ColumnListener implements PersistEventListener, PreUpdateEventListener {

    private final Map<Class<?>, List<SequenceMember>> columns;
    private final EntityIds ids;

    ColumnListener(Map<Class<?>, List<SequenceMember>> columns, EntityIds ids) {
        this.columns = columns;
        this.ids = ids;
    }

    @Override
    public void onPersist(PersistEvent event, PersistContext cascade) {
        onPersist(event);
    }

    @Override
    public void onPersist(PersistEvent event) {
        Object entity = event.getObject();
        for (SequenceMember column : columnsOf(entity)) {
            // A cascade also reaches stored rows, whose empty columns stay empty.
            if (column.isDueOn(entity)
                    && !event.getSession().getPersistenceContextInternal().isEntryFor(entity)) {
                column.set(entity, ids.next(column, entity, new HibernateSession(event.getSession())));
            }
        }
    }

    /**
     * Hibernate 6.6's {@code Session.save} is no persist, so its columns are filled by the INSERT. An UPDATE in the same
     * flush has copied the entity's state before that, and would write NULL over the number.
     */
    @Override
    public boolean onPreUpdate(PreUpdateEvent event) {
        for (SequenceMember column : columnsOf(event.getEntity())) {
            int index = Arrays.asList(event.getPersister().getPropertyNames()).indexOf(column.property());
            if (!SequenceMember.isSet(event.getState()[index]) && column.isSetOn(event.getEntity())) {
                event.getState()[index] = column.get(event.getEntity());
            }
        }
        return false;
    }

    /** Empty for a proxy: its class is not mapped, and it stands for a stored row. */
    private List<SequenceMember> columnsOf(Object entity) {
        return columns.getOrDefault(entity.getClass(), List.of());
    }
}
