package dev.idstarter.series;

import org.junit.jupiter.api.Tag;

@Tag("slow")
class H2SeriesTest extends SeriesContract {}
