package dev.idstarter;

/**
 * An application's own store for segments. Its one bean of this type serves the tags that have {@code store: custom}.
 *
 * <p>It is called on the starter's threads, which are interrupted after {@code id-starter.timeout}. It answers for its
 * own counters: the starter keeps no state record for them and applies no clock limit, {@code start} or {@code
 * floor-query}.
 */
@FunctionalInterface
public interface SegmentSource {

    /**
     * Adds {@code n} to a counter atomically and durably. A counter that is new starts at 0.
     *
     * @param counter the tag, or for a resetting tag {@code tag@20180730}, {@code tag@201807} or {@code tag@2018}
     * @param n how many numbers to reserve, at least 1
     * @return the counter's new value; the caller owns the {@code n} numbers that end with it
     */
    long reserve(String counter, long n);
}
