/** Connections and transactions: the starter's own, and the caller's for a gapless series. */
@NullMarked
package dev.idstarter.internal.jdbc.connection;

import org.jspecify.annotations.NullMarked;
