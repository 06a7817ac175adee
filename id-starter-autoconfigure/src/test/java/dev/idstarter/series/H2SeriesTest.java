package dev.idstarter.series;

class H2SeriesTest extends SeriesContract {}
