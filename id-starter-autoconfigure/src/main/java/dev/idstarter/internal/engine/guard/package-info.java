/** The safety protocol: how a tag is registered, reserves, is checked against its store, and stops. */
@NullMarked
package dev.idstarter.internal.engine.guard;

import org.jspecify.annotations.NullMarked;
