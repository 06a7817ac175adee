package dev.idstarter.internal.registry;

/** Lets a test in another package run the check that a node otherwise runs every {@code verify-interval}. */
public final class Checks {

    private Checks() {}

    public static void run(Registry registry) {
        registry.entries().forEach(entry -> entry.guard().verify(true));
        registry.fences().forEach(FenceKeeper::check);
    }

    /** Outdates every reply that is on its way, as a check does that finds its tag stopped. */
    public static void overtake(Registry registry) {
        registry.entries().forEach(entry -> entry.guard().tag().gate().renew());
    }
}
