package dev.idstarter.simulation;

import dev.idstarter.IdGenerationException;
import java.time.Duration;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import org.springframework.dao.DataAccessException;
import org.springframework.transaction.TransactionException;

/** Plays one history. At its end the operator must be able to make the latest configuration issue. */
final class Life {

    private final Fleet fleet;
    private final Stores stores;
    private final Ledger ledger;
    private final Operator operator;
    private final List<Map<Integer, Tag>> formerConfigurations = new ArrayList<>();
    private final Map<String, DatedBackup> backups = new HashMap<>();

    private record DatedBackup(Stores.Backup content, Stores.Backup documents, int time) {}

    /**
     * How a history has ended.
     *
     * @param fault null if it has kept both promises
     */
    record Outcome(Fault fault, Set<Excuse> excused, int ids, List<String> trace) {}

    private Life(Fleet fleet) {
        this.fleet = fleet;
        this.stores = fleet.stores;
        this.ledger = fleet.ledger;
        this.operator = new Operator(fleet);
    }

    static Outcome play(List<Step> history, Stores stores) {
        boolean hasRedis = history.stream().anyMatch(step -> step.verb().equals("deploy") && step.has("store"));
        try (Fleet fleet = new Fleet(stores, hasRedis ? List.of("jdbc", "redis") : List.of("jdbc"))) {
            Fault fault = null;
            try {
                Life life = new Life(fleet);
                history.forEach(life::play);
                life.play(Step.parse("mend"));
            } catch (Fault e) {
                fault = e;
            } catch (RuntimeException e) {
                fault = Fault.ofAdvice("Unexpected exception", e + " at " + Arrays.toString(e.getStackTrace()));
            }
            return new Outcome(fault, fleet.ledger.excused, fleet.ledger.issues.size(), fleet.trace);
        }
    }

    private void play(Step step) {
        fleet.trace.add(step.toString());
        operator.prefer(step.number("choice", 0));
        switch (step.verb()) {
            case "deploy" -> deploy(step);
            case "start" -> start(step);
            case "client" -> unattended(() -> fleet.startClient(step.has("buffers")));
            case "issue" -> withNode(step, node -> issue(step, node));
            case "choose" -> withNode(step, node -> choose(step, node));
            case "check" -> check(step);
            case "stop" -> stop(step);
            case "days" -> fleet.clock.advance(Duration.ofDays(step.number("n", 1)));
            case "backup" -> backUp(step.text("store", "jdbc"));
            case "restore" -> restore(step.text("store", "jdbc"), step.has("keep-rows"));
            case "annotate" -> fleet.annotate();
            case "label" -> fleet.relabel();
            case "delete" -> delete(step);
            case "resume" -> withNode(step, operator::resumeUnasked);
            case "mend" -> operator.mend();
            default -> throw new IllegalArgumentException("No such step: " + step);
        }
    }

    /** Edits one tag, and starts a node. The operator follows its refusals, unless it is to be killed. */
    private void deploy(Step step) {
        int slot = step.number("slot", 0);
        Map<Integer, Tag> tags = operator.configuration;
        Map<Integer, Tag> before = new TreeMap<>(tags);
        Tag tag = tags.getOrDefault(slot, slot == 0 ? Tag.FIRST : Tag.FIRST.with("name", "second"));
        Tag changed = (step.has("back") ? formerPlaceOf(tag, slot, step) : tag).changedBy(step);
        changed = step.has("tidy") ? changed.continuing(null) : changed;
        tags.remove(slot);
        if (!step.has("retire") && !operator.lists(changed.name())) {
            tags.put(slot, changed);
        } else if (!step.has("retire")) {
            tags.putAll(before);
        }
        formerConfigurations.add(0, before);
        if (step.has("kill") || step.has("pause") || step.has("table")) {
            start(step.without("version"));
        } else {
            operator.deploy(step.has("buffers"));
        }
        if (!step.has("rolling")) {
            fleet.stopAll(node -> !node.isClient() && !node.tags.equals(operator.configuration));
        }
    }

    private Tag formerPlaceOf(Tag tag, int slot, Step step) {
        return formerConfigurations.stream()
                .map(tags -> tags.get(slot))
                .filter(former -> former != null && !former.place().equals(tag.place()))
                .findFirst()
                .map(former -> former.continuing(step.has("moved") ? tag.place() : null))
                .orElse(tag);
    }

    /** Starts a node with the latest configuration or an earlier version, and nobody reads its refusal. */
    private void start(Step step) {
        int version = Math.min(step.number("version", 0), formerConfigurations.size());
        Map<Integer, Tag> tags = version == 0 ? operator.configuration : formerConfigurations.get(version - 1);
        if (!tags.isEmpty()) {
            String table = step.has("table")
                    ? Stores.tableWordOf(tags.values().iterator().next())
                    : null;
            Instance.Setup setup = new Instance.Setup(step.has("buffers"), table, null);
            interrupted(step, arm -> unattended(() -> fleet.start(tags, setup, arm)));
        }
    }

    /** Runs work whose node is killed after {@code kill} calls, or stands still after {@code pause} calls while others act. */
    private void interrupted(Step step, Consumer<Consumer<Instance>> work) {
        List<RuntimeException> failures = new ArrayList<>();
        work.accept(node -> {
            if (step.has("kill")) {
                node.wire.after(step.number("kill", 1), node.wire::cut);
            } else if (step.has("pause")) {
                node.wire.after(step.number("pause", 1), () -> {
                    try {
                        fleet.trace.add("  " + node + " stands still");
                        Step.parseAll(step.text("during", "").replace(';', '\n').replace(',', ' '))
                                .forEach(this::play);
                        fleet.trace.add("  " + node + " goes on");
                    } catch (RuntimeException e) {
                        failures.add(e);
                    }
                });
            }
        });
        if (!failures.isEmpty()) {
            throw failures.get(0);
        }
    }

    private void issue(Step step, Instance node) {
        int slot = node.tags.containsKey(step.number("slot", 0))
                ? step.number("slot", 0)
                : node.tags.keySet().iterator().next();
        String scope = step.text("scope", "MUM");
        LocalDate day = fleet.today().plusDays(step.number("day", 0));
        int count = step.number("n", 1);
        // Single calls leave the shards of a tag uneven, and a batch evens them out.
        Runnable call = step.has("singly")
                ? () -> IntStream.range(0, count).forEach(each -> fleet.issue(node, slot, scope, day, 1))
                : () -> fleet.issue(node, slot, scope, day, count);
        try {
            call.run();
        } catch (IdGenerationException e) {
            if (operator.continuesIfAsked(node, node.tags.get(slot), scope, day, e)) {
                unattended(call);
            }
        }
    }

    private void choose(Step step, Instance node) {
        node.tags.values().stream()
                .filter(Tag::hasScopeFormats)
                .forEach(tag -> unattended(() -> fleet.tenants.choose(node, tag, step.text("scope", "MUM"), step)));
    }

    private void check(Step step) {
        if (step.has("node")) {
            withNode(step, fleet::check);
        } else {
            fleet.checkAll();
        }
    }

    private void stop(Step step) {
        Consumer<Instance> stop = node -> {
            if (step.has("kill")) {
                node.wire.cut();
            }
            fleet.stop(node);
        };
        if (step.has("node")) {
            withNode(step, stop);
        } else {
            fleet.running().stream().filter(node -> !node.isClient()).forEach(stop);
        }
    }

    /** Node 0 is the newest that runs. */
    private void withNode(Step step, Consumer<Instance> action) {
        List<Instance> running = fleet.running();
        if (!running.isEmpty()) {
            action.accept(running.get(running.size() - 1 - step.number("node", 0) % running.size()));
        }
    }

    private void backUp(String store) {
        backups.put(
                store,
                stores.betweenCalls(
                        () -> new DatedBackup(stores.backUp(store), stores.documents.backUp(), ledger.tick())));
    }

    /** Without a backup, the store comes back empty. The application's rows go back with SQL, unless they are kept. */
    private void restore(String store, boolean keepRows) {
        DatedBackup backup =
                backups.getOrDefault(store, new DatedBackup(() -> stores.empty(store), stores.documents::empty, 0));
        stores.betweenCalls(() -> {
            backup.content().restore();
            if (store.equals("jdbc") && !keepRows) {
                backup.documents().restore();
            }
            ledger.restored(store, backup.time());
            return null;
        });
    }

    /** The record names a tag's counters, so their loss has no excuse; but it can't name each scope and past period. */
    private void delete(Step step) {
        Tag tag = operator.configuration.get(step.number("slot", 0));
        if (tag == null) {
            return;
        }
        LocalDate period = tag.periodOf(fleet.today().plusDays(step.number("day", 0)));
        Counter counter = tag.counter(step.text("scope", "MUM"), period);
        stores.betweenCalls(() -> {
            switch (step.text("what", "row")) {
                case "table" -> {
                    stores.deleteCounters(tag);
                    ledger.deleted(Loss.Kind.TABLE, tag.place().store(), issue -> ledger.areRelated(issue.tag(), tag));
                }
                case "format" -> {
                    stores.deleteFormat(counter);
                    ledger.forgotFormats(issue -> issue.scope().equals(counter.scope()));
                }
                case "record" -> {
                    stores.deleteRecord(tag.place());
                    ledger.forgot(Loss.Kind.RECORD, tag.place().store(), issue -> ledger.areRelated(issue.tag(), tag));
                }
                default -> {
                    stores.deleteRow(counter, tag);
                    Predicate<Issue> ofRow = issue -> ledger.areRelated(issue.tag(), tag)
                            && issue.scope().equals(counter.scope())
                            && tag.periodOf(issue.day()).equals(period);
                    if (tag.isSeries() && (tag.isScoped() || tag.isGapless() || hasTwoLaterPeriods(tag, period))) {
                        ledger.forgot(Loss.Kind.COUNTER, "jdbc", ofRow);
                    } else {
                        ledger.deleted(Loss.Kind.COUNTER, tag.place().store(), ofRow);
                    }
                }
            }
            return null;
        });
        // A gapless number is taken without a look at the other rows, so only the regular check finds an emptied table.
        fleet.running().stream()
                .filter(node -> node.tags.values().stream().anyMatch(Tag::isGapless))
                .forEach(fleet::check);
    }

    private boolean hasTwoLaterPeriods(Tag tag, LocalDate period) {
        return ledger.issues.stream()
                        .filter(issue -> ledger.areRelated(issue.tag(), tag))
                        .map(issue -> tag.periodOf(issue.day()))
                        .filter(period::isBefore)
                        .distinct()
                        .count()
                >= 2;
    }

    /** A refusal issues nothing, so it breaks no promise. */
    private void unattended(Runnable action) {
        try {
            action.run();
        } catch (IdGenerationException | DataAccessException | TransactionException e) {
            fleet.trace.add("  nobody reads that");
        }
    }
}
