package dev.idstarter.internal.entity;

import java.lang.ref.Reference;
import java.lang.ref.ReferenceQueue;
import java.lang.ref.WeakReference;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/**
 * The records that still show a gapless number which went back to its series. They are told by identity, since an equal
 * number now rightly belongs to another document, and are forgotten once nothing else refers to them.
 */
final class RevokedNumbers {

    private final Set<Key> keys = ConcurrentHashMap.newKeySet();
    private final ReferenceQueue<Object> collected = new ReferenceQueue<>();

    void add(SequenceMember member, Object entity) {
        for (Reference<?> gone = collected.poll(); gone != null; gone = collected.poll()) {
            keys.remove(gone);
        }
        keys.add(new Key(entity, member, collected));
    }

    boolean isHeldBy(SequenceMember member, Object entity) {
        return !keys.isEmpty() && keys.contains(new Key(entity, member, null));
    }

    private static final class Key extends WeakReference<Object> {

        private final int hash;
        private final String member;

        Key(Object entity, SequenceMember member, @Nullable ReferenceQueue<Object> queue) {
            super(entity, queue);
            this.hash = System.identityHashCode(entity);
            this.member = member.property();
        }

        @Override
        public boolean equals(@Nullable Object other) {
            Object referent = get();
            return this == other
                    || (other instanceof Key key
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
