/** Reads the properties into checked settings, and reports their mistakes. */
@NullMarked
package dev.idstarter.internal.config;

import org.jspecify.annotations.NullMarked;
