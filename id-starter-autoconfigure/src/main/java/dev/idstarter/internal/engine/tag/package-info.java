/** One open tag in this process: its gate, capacity and clock, and the base of its generator. */
@NullMarked
package dev.idstarter.internal.engine.tag;

import org.jspecify.annotations.NullMarked;
