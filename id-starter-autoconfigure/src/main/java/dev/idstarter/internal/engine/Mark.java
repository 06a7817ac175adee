package dev.idstarter.internal.engine;

import java.time.LocalDate;

/** A stop mark: the highest number that any node has reported for the period whose counter was lost or set back. */
public record Mark(LocalDate period, long number) {}
