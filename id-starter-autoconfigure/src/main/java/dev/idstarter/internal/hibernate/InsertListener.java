package dev.idstarter.internal.hibernate;

import dev.idstarter.internal.entity.EntityIds;
import dev.idstarter.internal.entity.SequenceMember;
import java.util.List;
import java.util.Map;
import org.hibernate.event.spi.PostInsertEvent;
import org.hibernate.event.spi.PostInsertEventListener;
import org.hibernate.persister.entity.EntityPersister;

/** Reports each inserted row, which a gapless number needs before its transaction may commit. */
record InsertListener(Map<Class<?>, List<SequenceMember>> members, EntityIds ids) implements PostInsertEventListener {

    @Override
    public void onPostInsert(PostInsertEvent event) {
        for (SequenceMember member : members.getOrDefault(event.getEntity().getClass(), List.of())) {
            ids.inserted(member, event.getEntity());
        }
    }

    /** Abstract in Hibernate 6.6. */
    @Override
    public boolean requiresPostCommitHandling(EntityPersister persister) {
        return false;
    }
}
