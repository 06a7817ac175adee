package dev.idstarter.internal.config;

import dev.idstarter.internal.jdbc.schema.JdbcSettings;
import java.time.Duration;
import java.time.ZoneId;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.springframework.boot.context.properties.ConfigurationProperties;
import org.springframework.boot.context.properties.bind.DefaultValue;

/**
 * The settings that all tags share, as they are written. {@link SettingsReader} binds and checks them.
 *
 * @param enabled Whether to configure the generators at all.
 * @param zone Time zone of dates and resets, unless a tag sets its own. Defaults to the JVM's.
 * @param timeout Longest that one call waits for the store.
 * @param startupTimeout How long start-up keeps trying a store that is down. Defaults to the timeout.
 * @param maxClockSkew How far this node's clock may run ahead of the store's before dates are held back.
 * @param verifyInterval How often to look for a rewound counter between reservations. 0 switches that off.
 * @param createMissing Whether to create a tag that the store has never seen. If false, such a tag fails start-up.
 * @param acceptDataLoss Whether to start on a store that is known to forget, and so to repeat IDs. For development.
 * @param discoverTags Whether IdGenerators.get also serves tags that exist only as rows in the database.
 * @param publicIdKey Secret of at least 32 characters under which keys become public IDs. Another secret gives other IDs.
 * @param restored Label of a restore from a backup, such as its date. Each tag skips ahead once for each label.
 */
@ConfigurationProperties("id-starter")
public record IdStarterProperties(
        @DefaultValue("true") boolean enabled,
        @Nullable ZoneId zone,
        @DefaultValue("3s") Duration timeout,
        @Nullable Duration startupTimeout,
        @DefaultValue("5m") Duration maxClockSkew,
        @DefaultValue("5s") Duration verifyInterval,
        @DefaultValue("true") boolean createMissing,
        @DefaultValue("false") boolean acceptDataLoss,
        @DefaultValue("false") boolean discoverTags,
        @Nullable String publicIdKey,
        @Nullable String restored,
        @DefaultValue Jdbc jdbc,
        @DefaultValue Redis redis,
        @DefaultValue Remote remote) {

    /** Without the secret. */
    @Override
    public String toString() {
        return "IdStarterProperties";
    }

    /**
     * The tables.
     *
     * @param initializeSchema When to create missing tables.
     * @param segmentLayout Convention of the segment table. Use leaf to share a live Meituan Leaf table.
     * @param segmentTable Table of segment counters. Defaults to leafsegment, or to leaf_alloc for the leaf layout.
     * @param sequenceTable Table of sharded-step rows.
     * @param stateTable Table of the tags' state records.
     * @param detailTable Table of the records' details. Defaults to id_tag_detail, beside the state table.
     * @param seriesTable Table of series counters. Defaults to id_series, beside the state table.
     * @param seriesFormatTable Table of the formats that scopes choose. Defaults to id_series_format, beside the state table.
     * @param workerTable Table of snowflake worker numbers. Defaults to id_worker, beside the state table.
     */
    public record Jdbc(
            @DefaultValue("embedded") JdbcSettings.InitializeSchema initializeSchema,
            @DefaultValue("default") SegmentLayout segmentLayout,
            @Nullable String segmentTable,
            @DefaultValue("id_sequence") String sequenceTable,
            @DefaultValue("id_tag_state") String stateTable,
            @Nullable String detailTable,
            @Nullable String seriesTable,
            @Nullable String seriesFormatTable,
            @Nullable String workerTable) {}

    /**
     * The keys, and their replicas.
     *
     * @param keyPrefix Text before each Redis key.
     * @param waitForReplicas How many replicas must have a reservation before it counts. Set it to the number of replicas
     *     of each primary.
     */
    public record Redis(
            @DefaultValue("id:") String keyPrefix, @Nullable Integer waitForReplicas) {}

    /**
     * The servers of the tags with store remote.
     *
     * @param urls Addresses of instances that have id-starter.web.ranges, all on one store.
     * @param headers Headers of each request by name, such as Authorization.
     */
    record Remote(@Nullable List<String> urls, @Nullable Map<String, String> headers) {

        /** Leaves out the addresses and headers, which may hold credentials. */
        @Override
        public String toString() {
            return "Remote";
        }
    }

    enum SegmentLayout {
        /** A column desc, and max_id is the highest number reserved. */
        DEFAULT,
        /** A column description, and max_id is the next number to reserve. */
        LEAF
    }
}
