package dev.idstarter.internal.config;

import java.util.List;
import org.jspecify.annotations.Nullable;
import org.springframework.boot.context.properties.ConfigurationProperties;
import org.springframework.boot.context.properties.bind.DefaultValue;

/**
 * The settings of the HTTP routes.
 *
 * @param enabled Whether to serve IDs at /sequence/getSequence and /api/segment/get/{tag}. Needs Spring MVC.
 * @param ranges Whether to lease ranges at /sequence/ranges to applications with store remote. Needs Spring MVC.
 * @param tags Tags that the HTTP routes serve. All of them when not set.
 */
@ConfigurationProperties(prefix = "id-starter.web", ignoreUnknownFields = false)
public record IdStarterWebProperties(
        @DefaultValue("false") boolean enabled,
        @DefaultValue("false") boolean ranges,
        @Nullable List<String> tags) {}
