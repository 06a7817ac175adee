package dev.idstarter.internal.registry;

import dev.idstarter.internal.engine.store.TagMovedException;

/** Lets a test in another package run the check that a node otherwise runs every {@code verify-interval}. */
public final class Checks {

    private Checks() {}

    public static void run(Registry registry) {
        registry.entries().forEach(entry -> entry.guard().verify(true));
        registry.fences().forEach(FenceKeeper::check);
    }

    /** Whether the node has seen the tag leave, and so no longer watches its counters. */
    public static boolean knowsOfMove(Registry registry, String tag) {
        try {
            registry.entries().stream()
                    .filter(entry -> entry.spec().tag().equals(tag))
                    .forEach(entry -> entry.guard().requireInPlace());
            return false;
        } catch (TagMovedException e) {
            return true;
        }
    }

    /** Outdates every reply that is on its way, as a check does that finds its tag stopped. */
    public static void overtake(Registry registry) {
        registry.entries().forEach(entry -> entry.guard().tag().gate().renew());
    }
}
