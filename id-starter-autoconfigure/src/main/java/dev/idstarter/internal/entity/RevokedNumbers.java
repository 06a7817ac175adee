package dev.idstarter.internal.entity;

import java.lang.ref.Reference;
import java.lang.ref.ReferenceQueue;
import java.lang.ref.WeakReference;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/**
 * The Java records that still hold a gapless number which a rollback gave back, because a record's field can't be
 * unset. They are compared by identity, since an equal number may now belong to another document, and are held weakly.
 */
final class RevokedNumbers {

    private final Set<WeakHolder> holders = ConcurrentHashMap.newKeySet();
    private final ReferenceQueue<Object> collected = new ReferenceQueue<>();

    void add(SequenceMember member, Object entity) {
        for (Reference<?> gone = collected.poll(); gone != null; gone = collected.poll()) {
            holders.remove(gone);
        }
        holders.add(new WeakHolder(entity, member, collected));
    }

    boolean isEmpty() {
        return holders.isEmpty();
    }

    boolean isHeldBy(SequenceMember member, Object entity) {
        return !holders.isEmpty() && holders.contains(new WeakHolder(entity, member, null));
    }

    private static final class WeakHolder extends WeakReference<Object> {

        private final int hash;
        private final String member;

        WeakHolder(Object entity, SequenceMember member, @Nullable ReferenceQueue<Object> queue) {
            super(entity, queue);
            this.hash = System.identityHashCode(entity);
            this.member = member.property();
        }

        @Override
        public boolean equals(@Nullable Object other) {
            Object referent = get();
            return this == other
                    || (other instanceof WeakHolder key
                            && referent != null
                            && key.refersTo(referent)
                            && member.equals(key.member));
        }

        @Override
        public int hashCode() {
            return hash;
        }
    }
}
