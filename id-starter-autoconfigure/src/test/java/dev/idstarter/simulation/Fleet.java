package dev.idstarter.simulation;

import dev.idstarter.IdGenerationException;
import dev.idstarter.harness.MovableClock;
import dev.idstarter.internal.registry.Checks;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Consumer;
import java.util.function.Predicate;

/** The running nodes and remote clients of one history. All that they do goes into the ledger. */
final class Fleet implements AutoCloseable {

    private static final int MOST_RUNNING = 4;

    final Stores stores;
    final Ledger ledger = new Ledger();
    final Tenants tenants = new Tenants(this);
    final MovableClock clock = MovableClock.at("2060-12-30T12:00:00Z");

    /** What happened, for a person who reads a failure. */
    final List<String> trace = new ArrayList<>();

    /** Oldest first. */
    private final List<Instance> running = new ArrayList<>();

    /** The stores that the application has connections to. */
    private final List<String> reached;

    private RangeAddress address;
    private boolean annotated;
    private Lift.Label label;

    Fleet(Stores stores, List<String> reached) {
        this.stores = stores;
        this.reached = reached;
        stores.betweenCalls(() -> {
            stores.empty("jdbc");
            stores.empty("redis");
            stores.documents.empty();
            return null;
        });
    }

    LocalDate today() {
        return LocalDate.now(clock);
    }

    List<Instance> running() {
        return List.copyOf(running);
    }

    /** Nodes that start from now on know the columns that hold their IDs. */
    void annotate() {
        annotated = true;
    }

    /** Nodes that start from now on have a new label in {@code id-starter.restored}. */
    void relabel() {
        int now = ledger.tick();
        label = new Lift.Label("restore-" + now, now, today());
    }

    /**
     * Starts a node, or throws its refusal.
     *
     * @param before is given the node before its first call to a store
     * @return the node, whose wire is cut if it was killed
     */
    Instance start(Map<Integer, Tag> tags, Instance.Setup setup, Consumer<Instance> before) {
        Instance node = new Instance(stores, reached, tags, setup, ledger.tick(), annotated, label);
        ledger.instances.add(node);
        trace.add("  " + node + " starts with " + tags.values());
        before.accept(node);
        LocalDate day = today();
        int issued = ledger.issues.size();
        try {
            try {
                node.start(clock);
            } finally {
                node.wire.disarm();
            }
        } catch (IdGenerationException e) {
            if (!node.wire.isCut()) {
                node.close();
                trace.add("  " + node + " is refused: " + e.getMessage());
                throw e;
            }
        }
        ledger.admitted(node);
        running.add(node);
        if (node.wire.isCut()) {
            stop(node);
        } else {
            // A node that has stood still may have looked before the others went on.
            if (day.equals(today()) && issued == ledger.issues.size() && setup.wrongTable() == null) {
                tags.forEach((slot, tag) -> noteLiftsAtStart(node, slot, tag));
            }
            if (running.size() > MOST_RUNNING) {
                stop(running.get(0));
            }
        }
        settle();
        return node;
    }

    private void noteLiftsAtStart(Instance node, int slot, Tag tag) {
        Counter counter = tag.counter("", today());
        if (node.readsRows
                && !tag.isGapless()
                && !tag.isScoped()
                && (!tag.isSeries() || stores.hasSeriesRow(counter))) {
            ledger.lifted(Lift.byRows(node, tag, ledger.tick(), counter, stores.documents.ids(slot)));
        }
        if (node.label != null && !tag.isGapless() && !ledger.hasLossAfter(node.label.time())) {
            ledger.lifted(Lift.byLabel(node, tag, ledger.tick(), node.label));
        }
    }

    /** Starts a client of the serving node's segment tags, if there are any. */
    void startClient(boolean buffers) {
        Instance server = server();
        Map<Integer, Tag> leased = new HashMap<>(server == null ? Map.of() : server.tags);
        leased.values().removeIf(tag -> !tag.isSegment());
        if (!leased.isEmpty()) {
            address = address != null ? address : new RangeAddress();
            address.leadTo(server);
            start(leased, new Instance.Setup(buffers, null, address.url()), client -> {});
        }
    }

    /** The newest node; null if none runs. */
    private Instance server() {
        return running.stream()
                .filter(node -> !node.isClient())
                .reduce((older, newer) -> newer)
                .orElse(null);
    }

    /** The tag as the node now draws on it; null for a client that no server would answer, whose call would only wait. */
    private Tag served(Instance node, Tag tag) {
        if (!node.isClient()) {
            return tag;
        }
        Instance server = server();
        for (Tag offered : server == null ? List.<Tag>of() : server.tags.values()) {
            if (offered.isSegment() && offered.name().equals(tag.name())) {
                address.leadTo(server);
                return tag.with("store", offered.place().store());
            }
        }
        return null;
    }

    void stop(Instance node) {
        trace.add("  " + node + (node.wire.isCut() ? " is killed" : " stops"));
        running.remove(node);
        node.close();
    }

    void stopAll(Predicate<Instance> which) {
        running().stream().filter(which).forEach(this::stop);
    }

    /** Takes IDs of one slot, or throws what the call threw. Only a series heeds the scope and the day. */
    void issue(Instance node, int slot, String scope, LocalDate day, int count) {
        Tag configured = served(node, node.tags.get(slot));
        if (configured == null) {
            return;
        }
        String used = configured.isScoped() ? scope : "";
        LocalDate dated = configured.isSeries() ? day : today();
        Tag tag = tenants.inFormatOf(node, configured, used, dated);
        Counter counter = tag.counter(used, dated);
        boolean beginsByRows =
                tag.isSeries() && node.readsRows && node.setup.wrongTable() == null && !stores.hasSeriesRow(counter);
        AtomicReference<List<String>> ids = new AtomicReference<>();
        Runnable take = () -> ids.set(node.take(tag, used, dated, count));
        Runnable call = node.isClient() ? () -> address.call(take) : take;
        try {
            if (node.holdsNumbersOf(tag)) {
                call.run();
            } else {
                ledger.comparing(node, counter::equals, false, call);
            }
        } catch (IdGenerationException e) {
            trace.add("  " + node + " throws: " + e.getMessage());
            throw e;
        } finally {
            node.wire.disarm();
            settle();
        }
        trace.add("  " + node + " issues " + ids.get());
        if (beginsByRows && stores.hasSeriesRow(counter)) {
            ledger.lifted(Lift.byRows(node, tag, ledger.tick(), counter, stores.documents.ids(slot)));
        }
        for (String id : ids.get()) {
            long number =
                    node.use(tag, used, dated, generator -> generator.parse(id).number());
            Issue issue = new Issue(id, number, slot, tag, used, dated, node, ledger.tick());
            ledger.issued(issue);
            stores.documents.add(issue);
        }
    }

    /** The check that a node makes every {@code verify-interval}. It looks at the current period. */
    void check(Instance node) {
        List<Tag> tags =
                node.tags.values().stream().map(tag -> served(node, tag)).toList();
        if (tags.stream().allMatch(tag -> tag != null)) {
            Predicate<Counter> current = counter -> tags.stream()
                    .anyMatch(tag -> tag.place().equals(counter.place())
                            && tag.periodOf(today()).equals(counter.period())
                            && !Checks.knowsOfMove(node.registry(), tag.name()));
            try {
                ledger.comparing(node, current, true, () -> Checks.run(node.registry()));
            } catch (RuntimeException e) {
                if (!node.isClient()) {
                    throw e;
                }
                trace.add("  " + node + " fails its check: " + e.getMessage());
            }
            settle();
        }
    }

    void checkAll() {
        running().forEach(this::check);
    }

    /** Lets refills that are under way end, so that a history mostly runs alike. No check depends on that. */
    private void settle() {
        if (running.stream().anyMatch(node -> node.tags.values().stream().anyMatch(node::holdsNumbersOf))) {
            stores.betweenCalls(() -> null);
        }
    }

    @Override
    public void close() {
        ledger.instances.forEach(node -> node.wire.cut());
        running.stream().filter(Instance::isClient).forEach(Instance::close);
        if (address != null) {
            address.close();
        }
        running.stream().filter(node -> !node.isClient()).forEach(Instance::close);
    }
}
