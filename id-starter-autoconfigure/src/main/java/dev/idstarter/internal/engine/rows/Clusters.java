package dev.idstarter.internal.engine.rows;

import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** The numbers of a column that was read whole, in little memory: only the ends of each run of nearby numbers are kept. */
final class Clusters {

    /** Real numbers lie close together, so only scattered values come to more. The highest of those are forgotten. */
    private static final int MOST = 100_000;

    private record Cluster(long lowest, StoredId highest) {}

    private final long width;
    private final TreeMap<Long, Cluster> clusters = new TreeMap<>();
    private @Nullable StoredId highest;
    private long count;

    /** Takes numbers that are up to a hundredth of {@code gap} apart for one run. */
    Clusters(long gap) {
        this.width = Math.max(1, gap / 100);
    }

    void add(StoredId id) {
        count++;
        highest = StoredId.higher(highest, id);
        clusters.merge(
                id.number() / width,
                new Cluster(id.number(), id),
                (known, next) -> new Cluster(
                        Math.min(known.lowest(), next.lowest()),
                        known.highest().number() < id.number() ? id : known.highest()));
        if (clusters.size() > MOST) {
            clusters.pollLastEntry();
        }
    }

    long count() {
        return count;
    }

    /** The end of the last run that begins at or below {@code most}. */
    @Nullable
    StoredId highestUpTo(long most) {
        if (highest == null || highest.number() <= most) {
            return highest;
        }
        return clusters.headMap(most / width, true).descendingMap().values().stream()
                .filter(cluster -> cluster.lowest() <= most)
                .map(Cluster::highest)
                .findFirst()
                .orElse(null);
    }
}
