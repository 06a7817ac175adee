/** What both strategies share: store threads, clocks and the state record. Internal: not offered to applications, and free to change in any release. */
@NullMarked
package dev.idstarter.internal.engine;

import org.jspecify.annotations.NullMarked;
