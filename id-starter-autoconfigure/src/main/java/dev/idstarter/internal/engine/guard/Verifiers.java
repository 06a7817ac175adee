package dev.idstarter.internal.engine.guard;

import dev.idstarter.internal.engine.store.CounterStore;
import java.time.Duration;
import java.util.IdentityHashMap;

/** Starts open tags, and enters each into the rounds of checks that it shares with the others of its counter store. */
public final class Verifiers {

    private final Duration interval;
    private final IdentityHashMap<CounterStore<?>, Verifier<?>> byStore = new IdentityHashMap<>();

    public Verifiers(Duration interval) {
        this.interval = interval;
    }

    public <C> void start(Guard<C> guard) {
        guard.issuer().start();
        of(guard).add(guard);
    }

    @SuppressWarnings("unchecked") // each verifier is kept under the counter store that it was made for
    private synchronized <C> Verifier<C> of(Guard<C> guard) {
        return (Verifier<C>) byStore.computeIfAbsent(
                guard.counterStore(), same -> new Verifier<>(guard.store(), guard.counterStore(), interval));
    }
}
