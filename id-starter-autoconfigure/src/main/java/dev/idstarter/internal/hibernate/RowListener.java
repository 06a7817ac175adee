package dev.idstarter.internal.hibernate;

import dev.idstarter.internal.entity.EntityIds;
import dev.idstarter.internal.entity.SequenceMember;
import java.util.List;
import java.util.Map;
import org.hibernate.event.spi.PostInsertEvent;
import org.hibernate.event.spi.PostInsertEventListener;
import org.hibernate.event.spi.PostLoadEvent;
import org.hibernate.event.spi.PostLoadEventListener;
import org.hibernate.event.spi.PostUpdateEvent;
import org.hibernate.event.spi.PostUpdateEventListener;
import org.hibernate.event.spi.PostUpsertEvent;
import org.hibernate.event.spi.PostUpsertEventListener;
import org.hibernate.event.spi.PreUpsertEvent;
import org.hibernate.event.spi.PreUpsertEventListener;
import org.hibernate.persister.entity.EntityPersister;

/**
 * Reports each written and loaded entity, so that the commit or rollback of a gapless number knows who holds the
 * number. Also refuses an upsert of an unset member.
 */
record RowListener(Map<Class<?>, List<SequenceMember>> members, EntityIds ids)
        implements PostInsertEventListener,
                PostUpdateEventListener,
                PostUpsertEventListener,
                PostLoadEventListener,
                PreUpsertEventListener {

    @Override
    public void onPostInsert(PostInsertEvent event) {
        stored(event.getEntity());
    }

    @Override
    public void onPostUpdate(PostUpdateEvent event) {
        stored(event.getEntity());
    }

    @Override
    public void onPostUpsert(PostUpsertEvent event) {
        stored(event.getEntity());
    }

    private void stored(Object entity) {
        for (SequenceMember member : membersOf(entity)) {
            ids.stored(member, entity);
        }
    }

    @Override
    public void onPostLoad(PostLoadEvent event) {
        for (SequenceMember member : membersOf(event.getEntity())) {
            ids.copied(member, event.getEntity());
        }
    }

    /** Hibernate asks no generator for a stateless session's upsert. */
    @Override
    public boolean onPreUpsert(PreUpsertEvent event) {
        for (SequenceMember member : members.getOrDefault(event.getPersister().getMappedClass(), List.of())) {
            if (member.isDueOn(event.getEntity())) {
                throw member.unsetInUpsert("StatelessSession.upsert");
            }
        }
        return false;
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
