package dev.idstarter.autoconfigure;

import dev.idstarter.internal.jdbc.JdbcSettings;
import dev.idstarter.internal.registry.TagSpec;
import dev.idstarter.internal.remote.RemoteSettings;
import java.util.Map;

/** The whole checked configuration. */
record Settings(IdStarterProperties shared, JdbcSettings jdbc, RemoteSettings remote, Map<String, TagSpec> tags) {}
