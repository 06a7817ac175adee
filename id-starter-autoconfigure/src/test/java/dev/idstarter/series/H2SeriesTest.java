package dev.idstarter.series;

import org.junit.jupiter.api.Tag;

@Tag("slow")
class H2SeriesTest extends SeriesContract {

    @Override
    String waitersQuery() {
        return "SELECT COUNT(*) FROM information_schema.sessions WHERE session_id <> SESSION_ID()"
                + " AND executing_statement LIKE '%id_series%'";
    }
}
