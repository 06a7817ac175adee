package dev.idstarter.internal.registry;

import dev.idstarter.internal.engine.guard.TagRegistration;
import dev.idstarter.internal.engine.store.OpenStore;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Supplier;

/**
 * Lets the tags that wait for a store thread share one read.
 *
 * <p>Invariant: a tag's reading was asked for after its step was queued, and is in place before the step begins. Only the
 * holder of the monitor takes tags from {@code unread}, and it keeps the monitor until it has read them.
 */
final class SharedReads {

    private final OpenStore store;
    private final Set<TagRegistration<?>> unread = ConcurrentHashMap.newKeySet();

    SharedReads(OpenStore store) {
        this.store = store;
    }

    /** As {@link OpenStore#start}, for a step that begins by reading the tag. */
    <T> CompletableFuture<T> start(String purpose, TagRegistration<?> tag, Supplier<T> step) {
        unread.add(tag);
        return store.start(purpose, () -> {
            read(tag);
            return step.get();
        });
    }

    private synchronized void read(TagRegistration<?> tag) {
        if (unread.contains(tag)) {
            List<TagRegistration<?>> all = new ArrayList<>(unread);
            all.forEach(unread::remove);
            TagRegistration.readAhead(all);
        }
    }
}
