package dev.idstarter.simulation;

import java.time.LocalDate;

/** One run of numbers. The scope is spelt as its row has it, and is empty if the tag has none. */
record Counter(Place place, String scope, LocalDate period) {}
