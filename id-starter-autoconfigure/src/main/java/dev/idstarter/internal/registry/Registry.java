package dev.idstarter.internal.registry;

import static dev.idstarter.internal.Text.property;
import static dev.idstarter.internal.Text.quote;

import dev.idstarter.internal.SetupException;
import dev.idstarter.internal.engine.guard.Guard;
import dev.idstarter.internal.engine.guard.TagRegistration;
import dev.idstarter.internal.engine.guard.Verifiers;
import dev.idstarter.internal.engine.record.TagPlace;
import dev.idstarter.internal.engine.record.TagSettings;
import dev.idstarter.internal.engine.store.Ceiling;
import dev.idstarter.internal.engine.store.OpenStore;
import dev.idstarter.internal.engine.tag.Floor;
import dev.idstarter.internal.engine.tag.Issuer;
import dev.idstarter.internal.engine.tag.TagClock;
import dev.idstarter.internal.format.IdFormat;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.commons.logging.Log;
import org.apache.commons.logging.LogFactory;
import org.jspecify.annotations.Nullable;

/** The open tags of one application. It checks all listed tags before it writes for any, and owns them until it closes. */
public final class Registry implements AutoCloseable {

    private static final Log LOG = LogFactory.getLog(Registry.class);

    /** A step of start-up has one timeout, so it describes no more tags than a distant store can in that time. */
    private static final int TAGS_PER_STEP = 100;

    /** A listed tag whose survey has passed. */
    record Surveyed(TagSpec spec, OpenStore store, TagRegistration<?> registration, TagRegistration.Survey found) {

        /** Whether it is about to begin a counter that continues none. */
        boolean isNew() {
            return store.keepsRecords() && found.record() == null && spec.movedFrom() == null;
        }

        boolean hasNewFormat() {
            return store.keepsRecords()
                    && (found.record() == null || !found.history().has(found.format()));
        }

        /** Refuses the tag, unless the user has said that it has nothing to do with the other. */
        void refuseUnlessMeant(String problem, String fix) {
            if (!spec.declaredNew()) {
                throw new SetupException(
                        problem,
                        fix + " If the two have nothing to do with each other, start once with "
                                + property(spec.tag(), "moved-from.store") + " set to none.");
            }
            LOG.warn(problem + " It goes ahead, since its moved-from.store is none.");
        }
    }

    /** A tag that is open. */
    record Entry(TagSpec spec, OpenStore store, Guard<?> guard, DataCheck dataCheck) {}

    private final RegistryHost host;
    private final RecordedSpecs recorded;
    private final StoreOpener stores;
    private final Duration verifyInterval;
    private final Duration rowsLimit;
    private final @Nullable String restored;
    private final Verifiers verifiers;
    private final Map<String, Entry> open = new ConcurrentHashMap<>();
    private final List<FenceKeeper> fences = new ArrayList<>();
    private final List<Issuer> unfilled = new ArrayList<>();
    private final @Nullable Discovery discovery;

    /**
     * Opens the tags.
     *
     * @param discoverIn the store in which further tags are looked for; null for none
     */
    public Registry(RegistryHost host, RegistryOptions options, List<TagSpec> specs, @Nullable String discoverIn) {
        this.host = host;
        this.recorded = new RecordedSpecs(host, options.zone());
        this.stores = new StoreOpener(host, options);
        this.verifyInterval = options.verifyInterval();
        this.rowsLimit = OpenStore.firstReply(options.startupTimeout());
        this.restored = options.restored();
        this.verifiers = new Verifiers(verifyInterval);
        try {
            MovePlan.requireDistinct(specs);
            List<Surveyed> tags = survey(completed(specs));
            this.discovery = discoverIn == null ? null : discoveryIn(discoverIn);
            keepFences(openAll(tags));
            stores.retain(Stream.of(
                            specs.stream().map(TagSpec::store),
                            fences.stream().map(FenceKeeper::store),
                            Stream.ofNullable(discoverIn))
                    .flatMap(Function.identity())
                    .collect(Collectors.toSet()));
        } catch (RuntimeException e) {
            close();
            throw e;
        }
    }

    private OpenStore storeOf(TagSpec spec) {
        return stores.forCounters(spec.store(), "tag " + quote(spec.tag()));
    }

    /** The specs, with the settings added that only a tag's store knows. */
    private List<TagSpec> completed(List<TagSpec> specs) {
        Map<String, TagSettings> complete = new HashMap<>();
        specs.stream()
                .collect(Collectors.groupingBy(this::storeOf, LinkedHashMap::new, Collectors.toList()))
                .forEach((store, tags) -> {
                    for (int from = 0; from < tags.size(); from += TAGS_PER_STEP) {
                        List<TagSettings> some = tags.stream()
                                .skip(from)
                                .limit(TAGS_PER_STEP)
                                .map(TagSpec::settings)
                                .toList();
                        store.atStartUp("look up the tags", () -> store.complete(some))
                                .forEach(settings -> complete.put(settings.tag(), settings));
                    }
                });
        return specs.stream()
                .map(spec -> spec.with(Objects.requireNonNull(complete.get(spec.tag()))))
                .toList();
    }

    private List<Surveyed> survey(List<TagSpec> specs) {
        Map<OpenStore, List<TagRegistration<?>>> byStore = new LinkedHashMap<>();
        Map<TagSpec, TagRegistration<?>> registrations = new LinkedHashMap<>();
        for (TagSpec spec : specs) {
            TagRegistration<?> registration =
                    TagRegistration.of(spec.settings(), spec.strategy(), storeOf(spec), false);
            registrations.put(spec, registration);
            byStore.computeIfAbsent(storeOf(spec), same -> new ArrayList<>()).add(registration);
        }
        byStore.forEach((store, tags) -> store.atStartUp("read the tags", () -> {
            TagRegistration.readAhead(tags);
            return true;
        }));
        List<Supplier<Surveyed>> surveys = new ArrayList<>();
        registrations.forEach((spec, registration) -> {
            OpenStore store = storeOf(spec);
            surveys.add(store.beginAtStartUp(
                    "check tag " + quote(spec.tag()),
                    () -> new Surveyed(spec, store, registration, registration.survey())));
        });
        List<Surveyed> surveyed = surveys.stream().map(Supplier::get).toList();
        surveyed.forEach(tag -> host.settled(tag.spec(), tag.found().parsing()));
        return surveyed;
    }

    private Discovery discoveryIn(String name) {
        OpenStore store = stores.forCounters(name, "id-starter.discover-tags");
        store.records().requireRecords("id-starter.discover-tags");
        return new Discovery(
                store,
                recorded,
                (spec, registration) -> open(spec, store, registration, null),
                entry -> serve(entry, true));
    }

    /** Returns the records that it has compared the tags with. */
    private StoredTags openAll(List<Surveyed> tags) {
        Map<String, MovePlan> moves = new LinkedHashMap<>();
        Map<String, Floor> floors = new HashMap<>();
        for (Surveyed tag : tags) {
            Optional.ofNullable(MovePlan.survey(tag, stores, recorded))
                    .ifPresent(move -> moves.put(tag.spec().tag(), move));
            Optional.ofNullable(floorOf(
                            tag.spec(),
                            tag.store(),
                            tag.found().parsing(),
                            tag.registration().setup().store().ceiling(false)))
                    .ifPresent(floor -> floors.put(tag.spec().tag(), floor));
        }
        StoredTags others = new StoredTags(tags, stores, host);
        new UndeclaredMoveCheck(others).check(tags);
        new CollidingFormatCheck(tags, moves, others).check();
        stores.prepare(tags.stream().map(Surveyed::spec).toList());
        moves.values().forEach(plan -> new Move(plan).run());
        List<Supplier<Entry>> openings = tags.stream()
                .map(tag -> tag.store()
                        .beginAtStartUp(
                                "open tag " + quote(tag.spec().tag()),
                                () -> open(
                                        tag.spec(),
                                        tag.store(),
                                        tag.registration(),
                                        floors.get(tag.spec().tag()))))
                .toList();
        List<Entry> entries = openings.stream().map(Supplier::get).toList();
        for (Entry entry : entries) {
            // A range that is reserved before the rows are read would have to be dropped if they are ahead.
            boolean waits =
                    entry.spec().checkData() && host.hasColumns(entry.spec().tag());
            serve(entry, !waits);
            if (waits) {
                unfilled.add(entry.guard().issuer());
            }
        }
        for (Entry entry : entries) {
            String query = entry.spec().floorQuery();
            if (query != null && entry.spec().strategy().numbersOtherDays()) {
                entry.guard()
                        .rows()
                        .add(host.floorColumn(
                                entry.spec().tag(),
                                query,
                                entry.guard().tag().format().scope()));
                entry.dataCheck().add(List.of());
            }
            if (!unfilled.contains(entry.guard().issuer())) {
                entry.guard().issuer().awaitReady();
            }
        }
        return others;
    }

    /** Runs on a store thread. */
    private Entry open(TagSpec spec, OpenStore store, TagRegistration<?> registration, @Nullable Floor floor) {
        Guard<?> guard = registration.open(floor);
        if (restored != null) {
            new Restore(guard, restored).run();
        }
        return new Entry(spec, store, guard, new DataCheck(spec, guard, rowsLimit));
    }

    /** Makes the first reservations that have waited for the tags' rows to be checked. */
    public void prefill() {
        unfilled.forEach(Issuer::prefill);
        unfilled.forEach(Issuer::awaitReady);
        unfilled.clear();
    }

    /** Watches the fence of each place that a tag names in {@code moved-from}, if the application reaches that store. */
    private void keepFences(StoredTags others) {
        for (Entry entry : entries()) {
            TagPlace from = entry.spec().movedFrom();
            if (from != null && host.stores().contains(from.store())) {
                stores.unconnected(from.store())
                        .ifPresent(store -> fences.add(new FenceKeeper(entry, from, store, stores, recorded)));
            }
        }
        fences.forEach(fence -> fence.start(verifyInterval, others));
    }

    /** The keepers of the fences that this node's moves have left. */
    List<FenceKeeper> fences() {
        return fences;
    }

    /** Runs the tag's floor query, if it has one. That of a series is one of its columns. */
    @Nullable
    Floor floorOf(TagSpec spec, OpenStore store, IdFormat format, Ceiling ceiling) {
        String query = spec.floorQuery();
        return query == null || spec.strategy().numbersOtherDays()
                ? null
                : Floor.decode(
                        host.floor(spec.tag(), query, rowsLimit),
                        spec.settings(),
                        format,
                        TagClock.of(spec.settings(), store.executor()),
                        ceiling);
    }

    private void serve(Entry entry, boolean prefill) {
        Issuer issuer = entry.guard().issuer();
        verifiers.start(entry.guard());
        if (prefill) {
            issuer.prefill();
        }
        open.put(issuer.tag(), entry);
        host.opened(issuer);
        LOG.info(issuer);
    }

    /** A tag that is open; null if there is none of that name. */
    public @Nullable Issuer get(String tag) {
        Entry entry = open.get(tag);
        return entry == null ? null : entry.guard().issuer();
    }

    /** That of a tag that is open; null if there is none of that name. */
    public @Nullable DataCheck dataCheck(String tag) {
        Entry entry = open.get(tag);
        return entry == null ? null : entry.dataCheck();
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

    /** Whether a store no longer has the state record of a tag that is open. */
    public boolean hasLostARecord() {
        return entries().stream()
                .filter(entry -> entry.store().keepsRecords())
                .anyMatch(entry -> entry.store()
                        .atStartUp(
                                "read the record of tag " + quote(entry.spec().tag()),
                                () -> entry.store()
                                                .records()
                                                .record(entry.spec().tag())
                                        == null));
    }

    Duration verifyInterval() {
        return verifyInterval;
    }

    List<Entry> entries() {
        return open.values().stream()
                .sorted(Comparator.comparing(entry -> entry.spec().tag()))
                .toList();
    }

    /** Pauses the checks, and keeps a connection only for as long as a caller needs it. */
    public void suspend() {
        stores.suspend();
    }

    public void unsuspend() {
        stores.unsuspend();
    }

    /** Drops all that the process holds, which a copy of it may hold too. */
    public void dropHeld() {
        open.values().forEach(entry -> entry.guard().tag().gate().renew());
    }

    @Override
    public void close() {
        List<Runnable> waits = open.values().stream()
                .map(entry -> entry.guard().issuer().retire())
                .toList();
        waits.forEach(Runnable::run);
        stores.close();
    }
}
