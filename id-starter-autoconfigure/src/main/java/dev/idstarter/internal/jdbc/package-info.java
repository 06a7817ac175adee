/** The SQL stores. Internal: not offered to applications, and free to change in any release. */
@NullMarked
package dev.idstarter.internal.jdbc;

import org.jspecify.annotations.NullMarked;
