package dev.idstarter.faults;

import dev.idstarter.testservers.ServerProcess;
import dev.idstarter.testservers.TcpProxy;
import java.util.ArrayList;
import java.util.Collections;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.regex.Pattern;

/** Deals faults to the processes, servers and connections of a run, in an order that its seed decides. */
final class Saboteur {

    enum Fault {
        KILL_NODE(1),
        FREEZE_NODE(3),
        KILL_SERVER(1),
        FREEZE_SERVER(3),
        CUT_BEFORE_COMMIT(7),
        CUT_AFTER_COMMIT(7),
        CUT_ALL(2),
        BLACK_HOLE(1);

        final int weight;

        Fault(int weight) {
            this.weight = weight;
        }
    }

    private final List<Jvm> jvms;
    private final List<? extends ServerProcess> servers;
    private final List<TcpProxy> proxies;
    private final Pattern commit;
    private final Random random;
    private final List<Fault> deck = new ArrayList<>(List.of(Fault.values()));
    private final Map<Fault, Integer> dealt = new EnumMap<>(Fault.class);

    Saboteur(List<Jvm> jvms, List<? extends ServerProcess> servers, List<TcpProxy> proxies, Pattern commit, long seed) {
        this.jvms = jvms;
        this.servers = servers;
        this.proxies = proxies;
        this.commit = commit;
        this.random = new Random(seed);
        Collections.shuffle(deck, random);
    }

    /** First one fault of each kind, then each by its weight. */
    void strike() {
        if (deck.isEmpty()) {
            for (Fault fault : Fault.values()) {
                deck.addAll(Collections.nCopies(fault.weight, fault));
            }
            Collections.shuffle(deck, random);
        }
        Fault fault = deck.remove(0);
        Jvm jvm = jvms.get(random.nextInt(jvms.size()));
        ServerProcess server = servers.get(random.nextInt(servers.size()));
        // Some freezes outlast the timeout, and the first of each kind always does.
        int freezeMillis = dealt.containsKey(fault) ? 50 + random.nextInt(1400) : 1300;
        switch (fault) {
            case KILL_NODE -> {
                jvm.end();
                jvm.restart();
            }
            case FREEZE_NODE -> jvm.freezeDuring(() -> pass(freezeMillis));
            case KILL_SERVER -> server.restart();
            case FREEZE_SERVER -> {
                server.freeze();
                pass(freezeMillis);
                server.thaw();
            }
            case CUT_BEFORE_COMMIT ->
                awaitOne(proxies.stream().map(proxy -> proxy.cutBefore(commit)).toList());
            case CUT_AFTER_COMMIT ->
                awaitOne(proxies.stream().map(proxy -> proxy.cutAfter(commit)).toList());
            case CUT_ALL -> proxies.forEach(TcpProxy::cutAll);
            case BLACK_HOLE -> proxies.forEach(TcpProxy::blackHole);
        }
        dealt.merge(fault, 1, Integer::sum);
        pass(random.nextInt(150));
    }

    private void awaitOne(List<CompletableFuture<Void>> cuts) {
        CompletableFuture.anyOf(cuts.toArray(CompletableFuture<?>[]::new))
                .orTimeout(30, TimeUnit.SECONDS)
                .exceptionally(e -> {
                    throw new AssertionError("No write came after " + dealt + ": "
                            + jvms.stream().map(Jvm::log).toList());
                })
                .join();
        proxies.forEach(TcpProxy::heal);
    }

    /** How long a fault lasts is part of the fault. */
    private static void pass(int millis) {
        new CompletableFuture<Boolean>()
                .completeOnTimeout(true, millis, TimeUnit.MILLISECONDS)
                .join();
    }

    Map<Fault, Integer> dealt() {
        return Collections.unmodifiableMap(dealt);
    }

    int count() {
        return dealt.values().stream().mapToInt(Integer::intValue).sum();
    }
}
