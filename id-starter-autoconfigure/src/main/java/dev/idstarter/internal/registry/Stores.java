package dev.idstarter.internal.registry;

import dev.idstarter.internal.engine.RecordStore;
import dev.idstarter.internal.engine.Store;
import dev.idstarter.internal.engine.StoreDriver;
import dev.idstarter.internal.engine.StoreLink;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Function;

/** Connects to each store when it is first needed, without writing to it, and closes them all. Used during start-up. */
final class Stores implements AutoCloseable {

    private final Application application;
    private final Options options;
    private final Map<String, Store> started = new LinkedHashMap<>();
    private final Map<String, List<String>> risks = new HashMap<>();
    private final Set<String> used = new HashSet<>();

    Stores(Application application, Options options) {
        this.application = application;
        this.options = options;
    }

    /** A store that is written to. */
    Store get(String name, String neededBy) {
        Store store = start(name, neededBy);
        if (!risks.containsKey(name)) {
            store.atStartUp("connect", () -> connect(store));
        }
        if (used.add(name)) {
            risks.getOrDefault(name, List.of())
                    .forEach(risk ->
                            store.link().notices().warn(risk + " A counter that is lost or set back can repeat IDs."));
            store.link().log();
        }
        return store;
    }

    /** Puts a question to a store that may be down, or unfit for counters, without waiting for it to recover. */
    <T> T ask(String name, Function<RecordStore, T> question) {
        Store store = start(name, "the search for new tags");
        if (!risks.containsKey(name)) {
            store.once("connect", () -> connect(store));
        }
        return store.once("read the state records", () -> question.apply(store.records()));
    }

    /** Of a store that has been asked. */
    synchronized boolean isShared(String name) {
        return Objects.requireNonNull(started.get(name)).records().isShared();
    }

    private synchronized Store start(String name, String neededBy) {
        return started.computeIfAbsent(name, missing -> {
            StoreDriver driver = application.driver(name, neededBy);
            StoreLink link = StoreLink.start(
                    name, options.timeout(), options.clock(), options.maxClockSkew(), driver.isInterruptible());
            return new Store(driver, link, options.verifyInterval(), options.startupTimeout());
        });
    }

    private synchronized List<Store> all() {
        return List.copyOf(started.values());
    }

    private boolean connect(Store store) {
        List<String> found = store.driver().connect();
        store.readClock();
        synchronized (this) {
            risks.put(store.name(), found);
        }
        return true;
    }

    /** The first write of a start-up, once nothing has been refused. */
    void prepare() {
        for (Store store : all()) {
            if (used.contains(store.name())) {
                store.atStartUp("create the tables", () -> {
                    store.driver().prepare();
                    return true;
                });
            }
        }
    }

    /** Closes the stores that only start-up needed. */
    void retain(Set<String> names) {
        for (Store store : all()) {
            store.link().log();
            if (!names.contains(store.name())) {
                store.close();
                synchronized (this) {
                    started.remove(store.name());
                }
            }
        }
    }

    @Override
    public void close() {
        retain(Set.of());
    }
}
