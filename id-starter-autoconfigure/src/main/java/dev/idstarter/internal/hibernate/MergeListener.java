package dev.idstarter.internal.hibernate;

import dev.idstarter.internal.entity.EntityIds;
import dev.idstarter.internal.entity.SequenceMember;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import org.hibernate.Hibernate;
import org.hibernate.event.spi.EventSource;
import org.hibernate.event.spi.MergeContext;
import org.hibernate.event.spi.MergeEvent;
import org.hibernate.event.spi.MergeEventListener;
import org.hibernate.persister.entity.EntityPersister;
import org.jspecify.annotations.Nullable;

/**
 * Runs around Hibernate's merge, and sets each unset column of the argument for Hibernate to copy. The column gets the
 * stored value if there is a row, so that the merge does not wipe that value, and otherwise a new ID
 * unless it is deferred. It is unset again
 * after the merge, because an object that is merged twice would give two rows one number.
 */
final class MergeListener implements MergeEventListener {

    private final Map<Class<?>, List<SequenceMember>> columns;
    private final EntityIds ids;
    private final List<MergeEventListener> mergers;

    MergeListener(Map<Class<?>, List<SequenceMember>> columns, EntityIds ids, List<MergeEventListener> mergers) {
        this.columns = columns;
        this.ids = ids;
        this.mergers = List.copyOf(mergers);
    }

    @Override
    public void onMerge(MergeEvent event) {
        merge(event, merger -> merger.onMerge(event));
    }

    @Override
    public void onMerge(MergeEvent event, MergeContext cascade) {
        if (cascade.isOperatedOn(event.getOriginal())) {
            mergers.forEach(merger -> merger.onMerge(event, cascade));
        } else {
            merge(event, merger -> merger.onMerge(event, cascade));
        }
    }

    private void merge(MergeEvent event, Consumer<MergeEventListener> call) {
        List<Runnable> undo = new ArrayList<>();
        try {
            List<SequenceMember> copied = List.of();
            if (Hibernate.isInitialized(event.getOriginal())) {
                Object entity = Hibernate.unproxy(event.getOriginal());
                copied = columns.getOrDefault(entity.getClass(), List.of());
                setUnsetColumns(event, entity, undo);
            }
            mergers.forEach(call);
            copied.forEach(column -> ids.copied(column, Hibernate.unproxy(event.getResult())));
        } finally {
            undo.forEach(Runnable::run);
        }
    }

    private void setUnsetColumns(MergeEvent event, Object entity, List<Runnable> undo) {
        List<SequenceMember> unset = columns.getOrDefault(entity.getClass(), List.of()).stream()
                .filter(column -> !column.isSetOn(entity))
                .toList();
        if (unset.isEmpty()
                || event.getSession().getPersistenceContextInternal().isEntryFor(entity)) {
            return;
        }
        Object stored = stored(event, entity);
        for (SequenceMember column : unset) {
            if (stored == null && column.isDeferred()) {
                continue;
            }
            Object before = column.get(entity);
            column.set(
                    entity,
                    stored == null
                            ? ids.next(column, entity, new HibernateSession(event.getSession()))
                            : column.get(stored));
            undo.add(() -> column.set(entity, before));
        }
    }

    /** The entity's stored row, or null. Loading it costs no extra query, because the merge then finds it in the session. */
    private static @Nullable Object stored(MergeEvent event, Object entity) {
        EventSource session = event.getSession();
        EntityPersister persister = session.getEntityPersister(event.getEntityName(), entity);
        return Boolean.TRUE.equals(persister.isTransient(entity, session))
                ? null
                : Hibernate.unproxy(session.find(entity.getClass(), persister.getIdentifier(entity, session)));
    }
}
