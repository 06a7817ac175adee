/** The statements on the state records, and on each strategy's counters. */
@NullMarked
package dev.idstarter.internal.jdbc.counters;

import org.jspecify.annotations.NullMarked;
