package dev.idstarter.internal.engine.tag;

import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Supplier;

/** The status of each tag that the starter serves. It depends on no store, so monitoring never opens or awaits one. */
public final class OpenTags {

    private final List<Supplier<TagStatus>> tags = new ArrayList<>();
    private final List<Consumer<Supplier<TagStatus>>> watchers = new ArrayList<>();

    public void add(Supplier<TagStatus> tag) {
        List<Consumer<Supplier<TagStatus>>> present;
        synchronized (this) {
            tags.add(tag);
            present = List.copyOf(watchers);
        }
        present.forEach(watcher -> watcher.accept(tag));
    }

    /** Passes each tag to the watcher once: those that are open now, and later ones as they open. */
    public void watch(Consumer<Supplier<TagStatus>> watcher) {
        List<Supplier<TagStatus>> present;
        synchronized (this) {
            watchers.add(watcher);
            present = List.copyOf(tags);
        }
        present.forEach(watcher);
    }

    public List<TagStatus> statuses() {
        List<Supplier<TagStatus>> present;
        synchronized (this) {
            present = List.copyOf(tags);
        }
        return present.stream().map(Supplier::get).toList();
    }
}
