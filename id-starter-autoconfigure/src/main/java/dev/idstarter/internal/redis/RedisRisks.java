package dev.idstarter.internal.redis;

import dev.idstarter.internal.engine.store.Risk;
import java.util.ArrayList;
import java.util.List;
import java.util.Properties;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Asks a Redis server, or each node of a cluster, whether it is set to forget. */
final class RedisRisks {

    private RedisRisks() {}

    /** Hosted servers often forbid {@code CONFIG GET}, so all that is refused is read from {@code INFO} too. */
    static List<Risk> of(Scripts scripts, @Nullable Integer awaitedReplicas) {
        Properties settings = scripts.settings(List.of("*append*", "maxmemory*"));
        List<Risk> risks = new ArrayList<>();
        String sync = "Set appendonly yes and appendfsync always.";
        if (values(settings, "appendonly").anyMatch("no"::equals)
                || values(settings, "aof_enabled").anyMatch("0"::equals)) {
            risks.add(Risk.refusal(
                    "Redis has no append-only file, so it loses acknowledged writes when its process dies.", sync));
        } else if (values(settings, "appendfsync").anyMatch(value -> !value.equals("always"))) {
            risks.add(Risk.warning("Redis can lose acknowledged writes in a crash.", sync));
        }
        if (values(settings, "no-appendfsync-on-rewrite").anyMatch("yes"::equals)) {
            risks.add(Risk.warning(
                    "Redis can lose acknowledged writes in a crash while it saves or rewrites its files.",
                    "Set no-appendfsync-on-rewrite no."));
        }
        if (Stream.concat(values(settings, "maxmemory-policy"), values(settings, "maxmemory_policy"))
                .anyMatch(value -> value.startsWith("allkeys"))) {
            risks.add(Risk.refusal(
                    "Redis may evict the counters.", "Set maxmemory-policy to noeviction or to a volatile policy."));
        }
        int replicas = values(settings, "connected_slaves")
                .mapToInt(Integer::parseInt)
                .max()
                .orElse(0);
        if (awaitedReplicas == null ? replicas > 0 : awaitedReplicas > 0 && awaitedReplicas < replicas) {
            risks.add(new Risk(
                    "Redis can lose acknowledged writes in a failover, since it has replicas that are not waited for.",
                    "Set " + Replicas.PROPERTY + " to " + replicas + ".",
                    awaitedReplicas == null));
        }
        return risks;
    }

    private static Stream<String> values(Properties settings, String name) {
        return settings.stringPropertyNames().stream()
                .filter(key -> key.equals(name) || key.endsWith("." + name))
                .map(settings::getProperty);
    }
}
