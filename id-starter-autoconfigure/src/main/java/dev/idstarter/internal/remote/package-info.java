/** Ranges that are leased over HTTP: the client's store, and the server's route. Internal: not offered to applications, and free to change in any release. */
@NullMarked
package dev.idstarter.internal.remote;

import org.jspecify.annotations.NullMarked;
