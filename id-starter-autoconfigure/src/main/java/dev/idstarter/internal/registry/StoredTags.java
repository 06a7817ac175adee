package dev.idstarter.internal.registry;

import static dev.idstarter.internal.Text.property;
import static dev.idstarter.internal.Text.quote;

import dev.idstarter.IdGenerationException;
import dev.idstarter.internal.engine.record.TagPlace;
import dev.idstarter.internal.engine.record.TagRecord;
import dev.idstarter.internal.engine.store.OpenStore;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.commons.logging.Log;
import org.apache.commons.logging.LogFactory;

/** The records in every store that the application reaches, as start-up has read them once. */
final class StoredTags {

    private static final Log LOG = LogFactory.getLog(StoredTags.class);

    private final Map<TagPlace, TagRecord> records = new TreeMap<>(Comparator.comparing(TagPlace::toString));
    private final Set<String> leasing = new HashSet<>();
    private final Set<TagPlace> listed = new HashSet<>();

    StoredTags(List<Registry.Surveyed> tags, StoreOpener stores, RegistryHost host) {
        tags.forEach(tag -> Stream.of(tag.spec().place(), tag.spec().movedFrom())
                .filter(Objects::nonNull)
                .forEach(listed::add));
        if (tags.stream()
                .anyMatch(tag -> tag.store().keepsRecords() || tag.found().record() != null)) {
            host.stores().forEach(name -> stores.unconnected(name).ifPresent(store -> read(store, tags, stores)));
        }
    }

    /** A store that is down does not keep the tags of the others from starting. */
    private void read(OpenStore store, List<Registry.Surveyed> tags, StoreOpener stores) {
        try {
            store.once("read the state records", () -> {
                        stores.connect(store);
                        // Another party's store costs a request for each name.
                        return store.driver()
                                .knownTags(tags.stream()
                                        .filter(tag -> !tag.spec().store().equals(store.name())
                                                && (store.keepsRecords() || tag.isNew()))
                                        .map(tag -> tag.spec().tag())
                                        .collect(Collectors.toSet()));
                    })
                    .forEach(record -> records.put(new TagPlace(store.name(), record.tag()), record));
            if (!store.keepsRecords()) {
                leasing.add(store.name());
            }
        } catch (IdGenerationException e) {
            tags.stream()
                    .filter(tag -> tag.hasNewFormat() || !tag.store().keepsRecords())
                    .findFirst()
                    .ifPresent(tag -> LOG.warn("The " + store.name()
                            + " store could not be asked whether it has issued IDs like those of tag "
                            + quote(tag.spec().tag()) + ". If it has, set "
                            + property(tag.spec().tag(), "moved-from") + ". Cause: "
                            + quote(String.valueOf(e.getMessage()))));
        }
    }

    Map<TagPlace, TagRecord> records() {
        return records;
    }

    /** Whether another party keeps that store's counters, so that no tag can be moved from it. */
    boolean isLeasing(String store) {
        return leasing.contains(store);
    }

    /** Where a tag is now, after all its moves. */
    TagPlace presentPlace(TagPlace place) {
        TagPlace present = place;
        Set<TagPlace> passed = new HashSet<>();
        while (passed.add(present) && records.containsKey(present)) {
            String to = Objects.requireNonNull(records.get(present)).notes().get(TagRecord.MOVED_TO);
            present = to == null ? present : TagPlace.parse(to);
        }
        return present;
    }

    /** Whether this node lists the tag, or one that continues it. */
    boolean isListed(TagPlace place) {
        return listed.contains(place) || listed.contains(presentPlace(place));
    }

    /** How a new tag can go on from the tag that was at this place, as a sentence. */
    String howToContinue(TagSpec spec, TagPlace place) {
        TagPlace from = presentPlace(place);
        List<String> settings = new ArrayList<>();
        if (!from.tag().equals(spec.tag())) {
            settings.add("moved-from.tag to " + quote(from.tag()));
        }
        if (!from.store().equals(spec.store())) {
            settings.add("moved-from.store to " + from.store());
        }
        return settings.isEmpty()
                ? "It has moved here before, and this store has no record of that. If the store was restored, add a new tag with another prefix."
                : "To go on from that counter, set " + property(spec.tag(), String.join(" and ", settings)) + ".";
    }
}
