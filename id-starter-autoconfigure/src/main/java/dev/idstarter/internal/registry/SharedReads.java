package dev.idstarter.internal.registry;

import dev.idstarter.internal.engine.Admission;
import dev.idstarter.internal.engine.Store;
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

    private final Store store;
    private final Set<Admission<?>> unread = ConcurrentHashMap.newKeySet();

    SharedReads(Store store) {
        this.store = store;
    }

    /** As {@link Store#start}, for a step that begins by reading the tag. */
    <T> CompletableFuture<T> start(String purpose, Admission<?> tag, Supplier<T> step) {
        unread.add(tag);
        return store.start(purpose, () -> {
            read(tag);
            return step.get();
        });
    }

    private synchronized void read(Admission<?> tag) {
        if (unread.contains(tag)) {
            List<Admission<?>> all = new ArrayList<>(unread);
            all.forEach(unread::remove);
            Admission.readAhead(all);
        }
    }
}
