package dev.idstarter.internal.registry;

import java.time.Clock;
import java.time.Duration;
import java.time.ZoneId;

/** The settings that all tags share. */
public record RegistryOptions(
        Clock clock,
        ZoneId zone,
        Duration timeout,
        Duration startupTimeout,
        Duration maxClockSkew,
        Duration verifyInterval) {}
