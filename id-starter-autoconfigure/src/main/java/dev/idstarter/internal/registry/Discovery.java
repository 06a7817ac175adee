package dev.idstarter.internal.registry;

import static dev.idstarter.internal.Text.quote;

import dev.idstarter.IdGenerationException;
import dev.idstarter.internal.engine.guard.TagRegistration;
import dev.idstarter.internal.engine.record.TagPlace;
import dev.idstarter.internal.engine.record.TagRecord;
import dev.idstarter.internal.engine.store.OpenStore;
import dev.idstarter.internal.engine.store.Refusals;
import dev.idstarter.internal.engine.store.StoreLane;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.function.BiFunction;
import java.util.function.Consumer;
import java.util.function.Supplier;

/**
 * Opens tags that exist only in a store. Unknown names are answered from one list of its tags, which is read again at most
 * once a second after a short burst, so a flood of them costs no memory and little load.
 *
 * <p>Invariant: the fields are guarded by this object's monitor, which is never held during a wait. Callers share the one
 * listing, and the one opening of a tag, that is under way.
 */
final class Discovery {

    private static final long NANOS_PER_LOOK = Duration.ofSeconds(1).toNanos();
    private static final int BURST = 5;

    /** Paced apart from the list, so that a flood of unknown names can't keep a real tag from its next try. */
    private record Opening(CompletableFuture<?> result, long nextTry) {}

    private record Found(TagSpec spec, TagRegistration<?> registration) {}

    private final OpenStore store;
    private final StoreLane lane;

    private final RecordedSpecs recorded;
    private final BiFunction<TagSpec, TagRegistration<?>, Registry.Entry> opener;
    private final Consumer<Registry.Entry> serve;
    private final Map<String, Opening> openings = new HashMap<>();
    private Map<String, String> stored = Map.of();
    private CompletableFuture<Map<String, String>> listing = CompletableFuture.completedFuture(Map.of());
    private long nextLook = System.nanoTime() - BURST * NANOS_PER_LOOK;

    Discovery(
            OpenStore store,
            RecordedSpecs recorded,
            BiFunction<TagSpec, TagRegistration<?>, Registry.Entry> opener,
            Consumer<Registry.Entry> serve) {
        this.opener = opener;
        this.store = store;
        this.lane = new StoreLane("the search for a tag", store.executor());
        this.recorded = recorded;
        this.serve = serve;
    }

    /** Serves the tag if the store has it. */
    void look(String tag) {
        long deadline = System.nanoTime() + store.executor().timeout().toNanos();
        String strategy = await(tag, listingFor(tag), deadline).get(tag);
        if (strategy != null) {
            await(tag, opening(tag, strategy), deadline);
        }
    }

    private synchronized CompletableFuture<Map<String, String>> listingFor(String tag) {
        if (stored.containsKey(tag)) {
            return CompletableFuture.completedFuture(stored);
        }
        long now = System.nanoTime();
        if (listing.isDone() && now - nextLook >= 0) {
            nextLook = now - Math.min(now - nextLook, BURST * NANOS_PER_LOOK) + NANOS_PER_LOOK;
            listing = start("list the tags", store.driver()::tags).thenApply(this::listed);
        }
        return listing;
    }

    private synchronized Map<String, String> listed(Map<String, String> tags) {
        stored = tags;
        return tags;
    }

    private synchronized CompletableFuture<?> opening(String tag, String strategy) {
        Opening opening = openings.get(tag);
        long now = System.nanoTime();
        if (opening == null || (opening.result().isCompletedExceptionally() && now - opening.nextTry() >= 0)) {
            CompletableFuture<?> result = open(tag, strategy).thenAccept(serve);
            opening = new Opening(result, now + NANOS_PER_LOOK);
            openings.put(tag, opening);
        }
        return opening.result();
    }

    private CompletableFuture<Registry.Entry> open(String tag, String strategy) {
        return start("open tag " + quote(tag), () -> {
            Found found = described(found(recorded.ofRows(new TagPlace(store.name(), tag), strategy)));
            return opener.apply(found.spec(), found.registration());
        });
    }

    /** The tag as its record describes it, or else as its rows do. */
    private Found described(Found rows) {
        TagRecord record = rows.registration().record();
        return record == null ? rows : found(recorded.of(store.name(), record.requireInPlace()));
    }

    private Found found(TagSpec spec) {
        return new Found(spec, TagRegistration.of(spec.settings(), spec.strategy(), store, true));
    }

    private <T> CompletableFuture<T> start(String purpose, Supplier<T> work) {
        return lane.start(purpose, store.executor().timeout(), store.executor().timeout(), work);
    }

    private <T> T await(String tag, CompletableFuture<T> result, long deadline) {
        try {
            return lane.await(
                    "look for tag " + quote(tag), result, Duration.ofNanos(Math.max(1, deadline - System.nanoTime())));
        } catch (IdGenerationException e) {
            throw Refusals.again(e).get();
        }
    }
}
