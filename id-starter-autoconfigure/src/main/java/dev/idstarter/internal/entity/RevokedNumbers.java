package dev.idstarter.internal.entity;

import java.lang.ref.Reference;
import java.lang.ref.ReferenceQueue;
import java.lang.ref.WeakReference;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/**
 * Knows the gapless numbers that went back to their series but could not be taken out of an object. They are told by
 * identity, since an equal number now rightly belongs to another document. A text is known by its own instance, which
 * every copy of an entity shares; any other number by the record that holds it. Each is forgotten with its object.
 */
final class RevokedNumbers {

    private final Set<Key> keys = ConcurrentHashMap.newKeySet();
    private final ReferenceQueue<Object> collected = new ReferenceQueue<>();

    void add(SequenceMember member, Object textOrRecord) {
        for (Reference<?> gone = collected.poll(); gone != null; gone = collected.poll()) {
            keys.remove(gone);
        }
        keys.add(new Key(textOrRecord, member, collected));
    }

    boolean isHeldBy(SequenceMember member, Object entity) {
        return !keys.isEmpty()
                && keys.contains(new Key(member.get(entity) instanceof String text ? text : entity, member, null));
    }

    private static final class Key extends WeakReference<Object> {

        private final int hash;
        private final String member;

        Key(Object textOrRecord, SequenceMember member, @Nullable ReferenceQueue<Object> queue) {
            super(textOrRecord, queue);
            this.hash = System.identityHashCode(textOrRecord);
            this.member = textOrRecord instanceof String ? member.tag() : member.property();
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
