package dev.idstarter.internal.registry;

import static dev.idstarter.internal.Text.quote;

import dev.idstarter.internal.engine.guard.Counters;
import dev.idstarter.internal.engine.guard.Guard;
import dev.idstarter.internal.engine.guard.TagRegistration;
import dev.idstarter.internal.engine.record.TagSettings;
import dev.idstarter.internal.engine.store.OpenStore;
import dev.idstarter.internal.engine.tag.Floor;
import dev.idstarter.internal.engine.tag.Issuer;
import dev.idstarter.internal.format.IdFormat;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.commons.logging.Log;
import org.apache.commons.logging.LogFactory;
import org.jspecify.annotations.Nullable;

/** The open tags of one application. It checks all listed tags before it writes for any, and owns them until it closes. */
public final class Registry implements AutoCloseable {

    private static final Log LOG = LogFactory.getLog(Registry.class);

    /** A listed tag whose survey has passed. */
    record Surveyed(TagSpec spec, OpenStore store, TagRegistration<?> admission, TagRegistration.Survey found) {}

    /** A tag that is open. */
    record Entry(TagSpec spec, OpenStore store, Guard<?> guard) {}

    private final RegistryHost application;
    private final RegistryOptions options;
    private final StoreOpener stores;
    private final Map<String, Entry> open = new ConcurrentHashMap<>();
    private final @Nullable Discovery discovery;

    /**
     * Opens the tags.
     *
     * @param discoverIn the store in which further tags are looked for; null for none
     */
    public Registry(
            RegistryHost application, RegistryOptions options, List<TagSpec> specs, @Nullable String discoverIn) {
        this.application = application;
        this.options = options;
        this.stores = new StoreOpener(application, options);
        try {
            MovePlan.requireDistinct(specs);
            List<Surveyed> tags = survey(completed(specs));
            this.discovery = discoverIn == null ? null : discoveryIn(discoverIn);
            openAll(tags);
            stores.retain(Stream.concat(specs.stream().map(TagSpec::store), Stream.ofNullable(discoverIn))
                    .collect(Collectors.toSet()));
        } catch (RuntimeException e) {
            close();
            throw e;
        }
    }

    /** With the settings that only a tag's store knows. */
    private List<TagSpec> completed(List<TagSpec> specs) {
        Map<OpenStore, List<TagSettings>> byStore = new LinkedHashMap<>();
        specs.forEach(spec -> byStore.computeIfAbsent(
                        stores.get(spec.store(), "tag " + quote(spec.tag())), same -> new ArrayList<>())
                .add(spec.settings()));
        Map<String, TagSettings> complete = new HashMap<>();
        byStore.forEach((store, tags) -> store.atStartUp("look up the tags", () -> store.complete(tags))
                .forEach(settings -> complete.put(settings.tag(), settings)));
        return specs.stream()
                .map(spec -> spec.with(Objects.requireNonNull(complete.get(spec.tag()))))
                .toList();
    }

    private List<Surveyed> survey(List<TagSpec> specs) {
        Map<String, OpenStore> storeOf = new HashMap<>();
        Map<String, TagRegistration<?>> admissions = new HashMap<>();
        Map<OpenStore, List<TagRegistration<?>>> byStore = new LinkedHashMap<>();
        for (TagSpec spec : specs) {
            OpenStore store = stores.get(spec.store(), "tag " + quote(spec.tag()));
            TagRegistration<?> admission = admission(spec, store);
            storeOf.put(spec.tag(), store);
            admissions.put(spec.tag(), admission);
            byStore.computeIfAbsent(store, same -> new ArrayList<>()).add(admission);
        }
        byStore.forEach((store, tags) -> store.atStartUp("read the tags", () -> {
            TagRegistration.readAhead(tags);
            return true;
        }));
        List<Supplier<Surveyed>> surveys = new ArrayList<>();
        for (TagSpec spec : specs) {
            OpenStore store = Objects.requireNonNull(storeOf.get(spec.tag()));
            TagRegistration<?> admission = Objects.requireNonNull(admissions.get(spec.tag()));
            surveys.add(store.beginAtStartUp(
                    "check tag " + quote(spec.tag()), () -> new Surveyed(spec, store, admission, admission.survey())));
        }
        List<Surveyed> surveyed = surveys.stream().map(Supplier::get).toList();
        surveyed.forEach(tag -> application.settled(tag.spec(), tag.found().format()));
        return surveyed;
    }

    static TagRegistration<?> admission(TagSpec spec, OpenStore store) {
        return new TagRegistration<>(spec.settings(), store, spec.strategy().counters(spec.settings(), store));
    }

    private Discovery discoveryIn(String name) {
        OpenStore store = stores.get(name, "id-starter.discover-tags");
        store.records().requireRecords("id-starter.discover-tags");
        return new Discovery(store, new RecordedSpecs(application, options.zone()), this::serve);
    }

    private void openAll(List<Surveyed> tags) {
        RecordedSpecs recorded = new RecordedSpecs(application, options.zone());
        List<Move> moves = new ArrayList<>();
        Map<String, Floor> floors = new HashMap<>();
        for (Surveyed tag : tags) {
            Optional.ofNullable(MovePlan.survey(tag, stores, recorded))
                    .map(Move::new)
                    .ifPresent(moves::add);
            Optional.ofNullable(floorOf(
                            tag.spec(),
                            tag.store(),
                            tag.found().format(),
                            tag.admission().counters()))
                    .ifPresent(floor -> floors.put(tag.spec().tag(), floor));
        }
        new CollidingFormatCheck(tags, stores, application).check();

        stores.prepare();
        moves.forEach(Move::run);
        List<Supplier<Entry>> openings = tags.stream()
                .map(tag -> tag.store()
                        .beginAtStartUp(
                                "open tag " + quote(tag.spec().tag()),
                                () -> new Entry(
                                        tag.spec(),
                                        tag.store(),
                                        tag.admission()
                                                .open(floors.get(tag.spec().tag())))))
                .toList();
        List<Entry> entries = openings.stream().map(Supplier::get).toList();
        entries.forEach(this::serve);
        entries.forEach(entry -> entry.guard().issuer().awaitReady());
    }

    /** Runs the tag's floor query, if it has one. */
    @Nullable
    Floor floorOf(TagSpec spec, OpenStore store, IdFormat format, Counters<?> counters) {
        String query = spec.floorQuery();
        return query == null
                ? null
                : Floor.decode(
                        application.floor(spec.tag(), query),
                        spec.settings(),
                        format,
                        spec.settings().clock(store.executor()),
                        counters.store().ceiling(false));
    }

    private void serve(Entry entry) {
        Issuer issuer = entry.guard().issuer();
        entry.guard().start();
        open.put(issuer.tag(), entry);
        application.opened(issuer);
        LOG.info(issuer);
    }

    /** A tag that is open; null if there is none of that name. */
    public @Nullable Issuer get(String tag) {
        Entry entry = open.get(tag);
        return entry == null ? null : entry.guard().issuer();
    }

    /** As {@link #get}, but opens a tag that can be discovered. */
    public @Nullable Issuer find(String tag) {
        if (discovery != null && !open.containsKey(tag)) {
            discovery.look(tag);
        }
        return get(tag);
    }

    public List<String> tags() {
        return open.keySet().stream().sorted().toList();
    }

    List<Entry> entries() {
        return open.values().stream()
                .sorted(Comparator.comparing(entry -> entry.spec().tag()))
                .toList();
    }

    /** Drops all that the process holds, which a copy of it may hold too. */
    public void dropHeld() {
        open.values().forEach(entry -> entry.guard().tag().gate().renew());
    }

    @Override
    public void close() {
        open.values().forEach(entry -> entry.guard().issuer().retire());
        stores.close();
    }
}
