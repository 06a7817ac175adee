package dev.idstarter.internal.config;

import dev.idstarter.internal.jdbc.schema.JdbcSettings;
import dev.idstarter.internal.registry.TagSpec;
import dev.idstarter.internal.remote.RemoteSettings;
import java.util.Map;

/** The whole checked configuration. */
public record Settings(
        IdStarterProperties shared, JdbcSettings jdbc, RemoteSettings remote, Map<String, TagSpec> tags) {}
