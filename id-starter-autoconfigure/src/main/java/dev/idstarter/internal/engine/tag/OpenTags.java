package dev.idstarter.internal.engine.tag;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;
import java.util.function.Supplier;

/** The status of each tag that the starter serves. It depends on no store, so monitoring never opens or awaits one. */
public final class OpenTags {

    private final List<Supplier<TagStatus>> tags = new ArrayList<>();
    private final List<Consumer<Supplier<TagStatus>>> watchers = new ArrayList<>();

    private final Map<String, Supplier<TagStatus>> latest = new ConcurrentHashMap<>();

    /** A tag that has been opened anew takes the place of its former self. */
    public void add(Supplier<TagStatus> opened) {
        String name = opened.get().tag();
        if (latest.put(name, opened) != null) {
            return;
        }
        Supplier<TagStatus> tag = () -> latest.getOrDefault(name, opened).get();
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
