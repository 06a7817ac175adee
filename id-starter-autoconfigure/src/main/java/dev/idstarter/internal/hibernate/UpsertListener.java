package dev.idstarter.internal.hibernate;

import dev.idstarter.internal.entity.SequenceMember;
import java.util.List;
import java.util.Map;
import org.hibernate.event.spi.PreUpsertEvent;
import org.hibernate.event.spi.PreUpsertEventListener;

/** Refuses a stateless session's upsert of an unset key or column, for which Hibernate asks no generator. */
final class UpsertListener implements PreUpsertEventListener {

    private final Map<Class<?>, List<SequenceMember>> members;

    UpsertListener(Map<Class<?>, List<SequenceMember>> members) {
        this.members = Map.copyOf(members);
    }

    @Override
    public boolean onPreUpsert(PreUpsertEvent event) {
        for (SequenceMember member : members.getOrDefault(event.getPersister().getMappedClass(), List.of())) {
            if (!member.isSetOn(event.getEntity())) {
                throw member.unsetInUpsert("StatelessSession.upsert");
            }
        }
        return false;
    }
}
