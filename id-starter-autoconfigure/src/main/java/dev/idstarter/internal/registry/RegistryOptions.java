package dev.idstarter.internal.registry;

import java.time.Clock;
import java.time.Duration;
import java.time.ZoneId;
import org.jspecify.annotations.Nullable;

/**
 * The settings that all tags share.
 *
 * @param restored the label of a restore from a backup; null for none
 */
public record RegistryOptions(
        Clock clock,
        ZoneId zone,
        Duration timeout,
        Duration startupTimeout,
        Duration maxClockSkew,
        Duration verifyInterval,
        @Nullable String restored) {}
