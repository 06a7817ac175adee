package dev.idstarter.internal.registry;

import static dev.idstarter.internal.Text.property;
import static dev.idstarter.internal.Text.quote;

import dev.idstarter.internal.SetupException;
import dev.idstarter.internal.engine.record.RecordStore;
import dev.idstarter.internal.engine.record.TagPlace;
import dev.idstarter.internal.engine.record.TagRecord;
import dev.idstarter.internal.format.IdFormat;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.commons.logging.Log;
import org.apache.commons.logging.LogFactory;
import org.jspecify.annotations.Nullable;

/**
 * Looks for other counters that could issue the IDs of a listed tag. Two listed tags get a warning. A tag that is new to its
 * store is refused if it looks like one that was moved or renamed without {@code moved-from}.
 */
record CollidingFormatCheck(List<Registry.Surveyed> tags, StoreOpener stores, RegistryHost application) {

    private static final Log LOG = LogFactory.getLog(CollidingFormatCheck.class);

    void check() {
        warnOfOverlaps();
        List<Registry.Surveyed> fresh = tags.stream()
                .filter(tag -> tag.found().record() == null
                        && tag.store().records().isShared()
                        && tag.spec().movedFrom() == null)
                .toList();
        for (String store : fresh.isEmpty() ? List.<String>of() : application.stores()) {
            if (refuseMoved(store, fresh)) {
                refuseRenamed(store, fresh);
            }
        }
        tags.stream().filter(tag -> !tag.store().records().isShared()).forEach(this::refuseLeftBehind);
        tags.stream()
                .filter(tag -> tag.spec().declaredNew()
                        && tag.found().record() != null
                        && tag.store().records().isShared())
                .forEach(tag -> LOG.warn("Tag " + quote(tag.spec().tag()) + " is in use, so remove "
                        + property(tag.spec().tag(), "moved-from.store")
                        + ". While that is none, a later move or rename is not refused."));
    }

    /** Only a prefix that begins with another can give equal IDs, so only those are compared. */
    private void warnOfOverlaps() {
        List<IdFormat> formats = tags.stream()
                .map(tag -> tag.found().format())
                .filter(format -> !format.prefix().isEmpty())
                .toList();
        for (int i = 0; i < formats.size(); i++) {
            IdFormat format = formats.get(i);
            formats.subList(0, i).stream()
                    .filter(other -> format.prefix().startsWith(other.prefix())
                            || other.prefix().startsWith(format.prefix()))
                    .filter(format::overlaps)
                    .findFirst()
                    .ifPresent(
                            other -> LOG.warn(
                                    "Tags " + quote(other.tag()) + " (" + other.shape() + ") and " + quote(format.tag())
                                            + " (" + format.shape()
                                            + ") could issue equal IDs, since each has its own counter. Give them different prefixes if their IDs must differ."));
        }
    }

    /** Returns false if the store can't be asked. */
    private boolean refuseMoved(String store, List<Registry.Surveyed> fresh) {
        for (Registry.Surveyed tag : fresh) {
            String name = tag.spec().tag();
            Optional<Boolean> found = tag.spec().store().equals(store)
                    ? Optional.of(false)
                    : ask(store, tag, records -> records.record(name) != null);
            if (found.isEmpty()) {
                return false;
            }
            if (found.get()) {
                refuse(
                        tag,
                        "the " + store + " store has its record",
                        stores.isShared(store)
                                ? property(name, "moved-from.store") + " to " + store
                                : property(name, "start")
                                        + " above it once nobody leases it any more, and moved-from.store to none");
            }
        }
        return true;
    }

    /** A leased tag has no record here to say that it is in use, so each start looks for a counter that it has left. */
    private void refuseLeftBehind(Registry.Surveyed tag) {
        TagRecord leased = tag.found().record();
        if (leased == null || tag.spec().declaredNew()) {
            return;
        }
        String name = tag.spec().tag();
        for (String store : application.stores()) {
            if (!store.equals(tag.spec().store())
                    && ask(store, tag, records -> isAnotherCounter(records.record(name), leased))
                            .orElse(false)) {
                throw new SetupException(
                        "Tag " + quote(name) + " has store " + tag.spec().store() + ", but the " + store
                                + " store has a counter of its own for it, which is not the servers'. IDs could repeat.",
                        "Raise the servers' counter above that one, with floor-query or idsresume there. Then, or if the"
                                + " two have nothing to do with each other, set " + property(name, "moved-from.store")
                                + " to none.");
            }
        }
    }

    private static boolean isAnotherCounter(@Nullable TagRecord found, TagRecord leased) {
        return found != null
                && !found.isFenced()
                && !Objects.equals(
                        found.notes().get(TagRecord.COUNTER_ID), leased.notes().get(TagRecord.COUNTER_ID));
    }

    private void refuseRenamed(String store, List<Registry.Surveyed> fresh) {
        List<Registry.Surveyed> prefixed = fresh.stream()
                .filter(tag -> !tag.found().format().prefix().isEmpty())
                .toList();
        if (prefixed.isEmpty()) {
            return;
        }
        Set<String> listed = tags.stream()
                .flatMap(tag -> Stream.of(tag.spec().place(), tag.spec().movedFrom()))
                .filter(Objects::nonNull)
                .map(TagPlace::toString)
                .collect(Collectors.toSet());
        for (TagRecord record :
                ask(store, prefixed.get(0), RecordStore::prefixed).orElse(List.of())) {
            if (prefixed.stream().anyMatch(tag -> tag.spec().tag().equals(record.tag()))
                    || listed.contains(new TagPlace(store, record.tag()).toString())
                    || listed.contains(record.notes().getOrDefault(TagRecord.MOVED_TO, ""))) {
                continue;
            }
            for (Registry.Surveyed tag : prefixed) {
                if (record.couldIssue(tag.found().format())) {
                    refuse(
                            tag,
                            "the " + store + " store has the tag " + quote(record.tag())
                                    + ", which this node doesn't list and whose IDs could be equal",
                            property(tag.spec().tag(), "moved-from.tag") + " to " + quote(record.tag())
                                    + (store.equals(tag.spec().store()) ? "" : " and moved-from.store to " + store));
                }
            }
        }
    }

    private <T> Optional<T> ask(String store, Registry.Surveyed tag, Function<RecordStore, T> question) {
        try {
            return Optional.of(stores.ask(store, question));
        } catch (RuntimeException e) {
            LOG.warn("Tag " + quote(tag.spec().tag()) + " is new to the "
                    + tag.spec().store() + " store, and the "
                    + store + " store could not be asked whether it has issued such IDs. If it has, set "
                    + property(tag.spec().tag(), "moved-from") + ". Cause: " + quote(String.valueOf(e.getMessage())));
            return Optional.empty();
        }
    }

    private static void refuse(Registry.Surveyed tag, String finding, String setting) {
        String name = tag.spec().tag();
        String problem = "Tag " + quote(name) + " is new to the " + tag.spec().store() + " store, but " + finding + ".";
        if (!tag.spec().declaredNew()) {
            throw new SetupException(
                    problem + " A new counter would repeat IDs.",
                    "To go on from that counter, set " + setting + ". If the tag really is new, start once with "
                            + property(name, "moved-from.store") + " set to none.");
        }
        LOG.warn(problem + " It begins a new counter, since its moved-from.store is none.");
    }
}
