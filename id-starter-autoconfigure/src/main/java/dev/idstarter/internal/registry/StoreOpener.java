package dev.idstarter.internal.registry;

import dev.idstarter.internal.SetupException;
import dev.idstarter.internal.engine.store.OpenStore;
import dev.idstarter.internal.engine.store.Risk;
import dev.idstarter.internal.engine.store.StoreDriver;
import dev.idstarter.internal.engine.store.StoreExecutor;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;

/** Connects to each store when it is first needed, without writing to it, and closes them all. */
final class StoreOpener implements AutoCloseable {

    private final RegistryHost host;
    private final RegistryOptions options;
    private final Map<String, OpenStore> started = new LinkedHashMap<>();
    private final Map<String, List<Risk>> risks = new HashMap<>();
    private final Set<String> used = new HashSet<>();

    StoreOpener(RegistryHost host, RegistryOptions options) {
        this.host = host;
        this.options = options;
    }

    /** A store that tags keep their counters in. Refuses one that is known to forget. */
    OpenStore forCounters(String name, String neededBy) {
        connected(name, neededBy);
        List<Risk> refused = risksOf(name).stream().filter(Risk::refused).toList();
        if (!refused.isEmpty() && !host.acceptsDataLoss()) {
            throw new SetupException(
                    "The " + name + " store, which " + neededBy + " needs, would repeat IDs. "
                            + refused.stream().map(Risk::problem).collect(Collectors.joining(" ")),
                    refused.stream().map(Risk::fix).collect(Collectors.joining(" "))
                            + " Where IDs may repeat, as in development, set id-starter.accept-data-loss to true instead.");
        }
        return get(name, neededBy);
    }

    /** A store that is written to, if only by a tag that leaves it. */
    OpenStore get(String name, String neededBy) {
        OpenStore store = connected(name, neededBy);
        if (used.add(name)) {
            risksOf(name)
                    .forEach(risk -> store.executor()
                            .notices()
                            .warn(risk.problem() + " " + risk.fix()
                                    + " A counter that is lost or set back can repeat IDs."));
            store.executor().log();
        }
        return store;
    }

    private OpenStore connected(String name, String neededBy) {
        OpenStore store = start(name, neededBy);
        if (!isConnected(name)) {
            store.atStartUp("connect", () -> connect(store));
        }
        return store;
    }

    private synchronized List<Risk> risksOf(String name) {
        return risks.getOrDefault(name, List.of());
    }

    /** A store that may be down, or unfit for counters, and may not have connected yet. Empty if it can't be set up. */
    Optional<OpenStore> unconnected(String name) {
        try {
            return Optional.of(start(name, "the search for other tags"));
        } catch (SetupException unfit) {
            return Optional.empty();
        }
    }

    /** Connects unless that has been done. Runs on a store thread. */
    boolean connect(OpenStore store) {
        if (!isConnected(store.name())) {
            List<Risk> found = store.driver().connect();
            store.readClock();
            synchronized (this) {
                risks.put(store.name(), found);
            }
        }
        return true;
    }

    private synchronized boolean isConnected(String name) {
        return risks.containsKey(name);
    }

    private synchronized OpenStore start(String name, String neededBy) {
        return started.computeIfAbsent(name, missing -> {
            StoreDriver driver = host.driver(name, neededBy);
            StoreExecutor executor = StoreExecutor.start(
                    name, options.timeout(), options.clock(), options.maxClockSkew(), driver.isInterruptible());
            return new OpenStore(driver, executor, options.startupTimeout());
        });
    }

    private synchronized List<OpenStore> all() {
        return List.copyOf(started.values());
    }

    /** The first write of a start-up, once nothing has been refused. */
    void prepare(List<TagSpec> specs) {
        for (OpenStore store : all()) {
            if (used.contains(store.name())) {
                store.atStartUp("create the tables", () -> {
                    store.driver()
                            .prepare(specs.stream()
                                    .filter(spec -> spec.store().equals(store.name()))
                                    .map(TagSpec::tag)
                                    .toList());
                    return true;
                });
            }
        }
    }

    void suspend() {
        all().forEach(store -> store.executor().suspend(store.driver()::disconnect));
    }

    void unsuspend() {
        all().forEach(store -> store.executor().unsuspend());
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
