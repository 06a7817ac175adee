/** Real servers on loopback, and ways to break them, for the tests and the benchmarks. Not offered to users. */
@NullMarked
package dev.idstarter.testservers;

import org.jspecify.annotations.NullMarked;
