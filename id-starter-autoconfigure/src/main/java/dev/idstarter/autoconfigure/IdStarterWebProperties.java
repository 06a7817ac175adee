package dev.idstarter.autoconfigure;

import java.util.List;
import org.jspecify.annotations.Nullable;
import org.springframework.boot.context.properties.ConfigurationProperties;
import org.springframework.boot.context.properties.bind.DefaultValue;

/**
 * The settings of the HTTP routes.
 *
 * @param enabled Whether to serve IDs at /sequence/getSequence and /api/segment/get/{tag}. Needs Spring MVC.
 * @param tags Tags that the HTTP routes serve. All of them when not set.
 */
@ConfigurationProperties(prefix = "id-starter.web", ignoreUnknownFields = false)
record IdStarterWebProperties(
        @DefaultValue("false") boolean enabled, @Nullable List<String> tags) {}
