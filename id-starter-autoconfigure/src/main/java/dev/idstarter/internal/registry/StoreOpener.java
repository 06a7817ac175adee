package dev.idstarter.internal.registry;

import dev.idstarter.internal.engine.record.RecordStore;
import dev.idstarter.internal.engine.store.OpenStore;
import dev.idstarter.internal.engine.store.StoreDriver;
import dev.idstarter.internal.engine.store.StoreExecutor;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Function;

/** Connects to each store when it is first needed, without writing to it, and closes them all. Used during start-up. */
final class StoreOpener implements AutoCloseable {

    private final RegistryHost application;
    private final RegistryOptions options;
    private final Map<String, OpenStore> started = new LinkedHashMap<>();
    private final Map<String, List<String>> risks = new HashMap<>();
    private final Set<String> used = new HashSet<>();

    StoreOpener(RegistryHost application, RegistryOptions options) {
        this.application = application;
        this.options = options;
    }

    /** A store that is written to. */
    OpenStore get(String name, String neededBy) {
        OpenStore store = start(name, neededBy);
        if (!risks.containsKey(name)) {
            store.atStartUp("connect", () -> connect(store));
        }
        if (used.add(name)) {
            risks.getOrDefault(name, List.of())
                    .forEach(risk -> store.executor()
                            .notices()
                            .warn(risk + " A counter that is lost or set back can repeat IDs."));
            store.executor().log();
        }
        return store;
    }

    /** Puts a question to a store that may be down, or unfit for counters, without waiting for it to recover. */
    <T> T ask(String name, Function<RecordStore, T> question) {
        OpenStore store = start(name, "the search for new tags");
        if (!risks.containsKey(name)) {
            store.once("connect", () -> connect(store));
        }
        return store.once("read the state records", () -> question.apply(store.records()));
    }

    /** Of a store that has been asked. */
    synchronized boolean isShared(String name) {
        return Objects.requireNonNull(started.get(name)).records().isShared();
    }

    private synchronized OpenStore start(String name, String neededBy) {
        return started.computeIfAbsent(name, missing -> {
            StoreDriver driver = application.driver(name, neededBy);
            StoreExecutor executor = StoreExecutor.start(
                    name, options.timeout(), options.clock(), options.maxClockSkew(), driver.isInterruptible());
            return new OpenStore(driver, executor, options.verifyInterval(), options.startupTimeout());
        });
    }

    private synchronized List<OpenStore> all() {
        return List.copyOf(started.values());
    }

    private boolean connect(OpenStore store) {
        List<String> found = store.driver().connect();
        store.readClock();
        synchronized (this) {
            risks.put(store.name(), found);
        }
        return true;
    }

    /** The first write of a start-up, once nothing has been refused. */
    void prepare() {
        for (OpenStore store : all()) {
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
        for (OpenStore store : all()) {
            store.executor().log();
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
