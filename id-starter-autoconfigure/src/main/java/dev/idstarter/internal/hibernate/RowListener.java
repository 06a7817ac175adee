package dev.idstarter.internal.hibernate;

import dev.idstarter.internal.entity.EntityIds;
import dev.idstarter.internal.entity.SequenceMember;
import java.util.List;
import java.util.Map;
import org.hibernate.event.spi.PostInsertEvent;
import org.hibernate.event.spi.PostInsertEventListener;
import org.hibernate.event.spi.PostLoadEvent;
import org.hibernate.event.spi.PostLoadEventListener;
import org.hibernate.persister.entity.EntityPersister;

/** Reports the rows that are inserted and loaded, which the commit and the rollback of a gapless number must know. */
record RowListener(Map<Class<?>, List<SequenceMember>> members, EntityIds ids)
        implements PostInsertEventListener, PostLoadEventListener {

    @Override
    public void onPostInsert(PostInsertEvent event) {
        for (SequenceMember member : membersOf(event.getEntity())) {
            ids.inserted(member, event.getEntity());
        }
    }

    @Override
    public void onPostLoad(PostLoadEvent event) {
        for (SequenceMember member : membersOf(event.getEntity())) {
            ids.copied(member, event.getEntity());
        }
    }

    private List<SequenceMember> membersOf(Object entity) {
        return members.getOrDefault(entity.getClass(), List.of());
    }

    /** Abstract in Hibernate 6.6. */
    @Override
    public boolean requiresPostCommitHandling(EntityPersister persister) {
        return false;
    }
}
