package com.example.reset;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.idstarter.IdGenerators;
import dev.idstarter.test.ResetIds;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Nested;
import org.junit.jupiter.api.RepeatedTest;
import org.junit.jupiter.api.extension.ExtendWith;
import org.springframework.beans.factory.annotation.Autowired;
import org.springframework.boot.test.context.SpringBootTest;
import org.springframework.boot.test.system.CapturedOutput;
import org.springframework.boot.test.system.OutputCaptureExtension;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.transaction.annotation.Transactional;

/** A suite that truncates every table before each test, with a tag of each strategy. */
@SpringBootTest(
        properties = {
            "id-starter.verify-interval=40ms",
            "id-starter.tags.parcel.strategy=sharded-step",
            "id-starter.tags.parcel.format=P{number:3}",
            "id-starter.tags.ticket.strategy=series",
            "id-starter.tags.ticket.format=T{number}",
            "id-starter.tags.event.strategy=snowflake"
        })
@ResetIds
@ExtendWith(OutputCaptureExtension.class)
class TruncatingTest {

    @Autowired
    JdbcTemplate sql;

    @Autowired
    PurchaseOrders orders;

    @Autowired
    IdGenerators ids;

    @BeforeEach
    void truncateEveryTable() {
        sql.queryForList("SELECT table_name FROM information_schema.tables WHERE table_schema = 'PUBLIC'", String.class)
                .forEach(table -> sql.execute("TRUNCATE TABLE " + table));
    }

    private void assertNextOrder(long key, String orderNo, long voucherNo) {
        assertThat(orders.saveAndFlush(new PurchaseOrder()))
                .extracting("id", "orderNo", "voucherNo")
                .containsExactly(key, orderNo, voucherNo);
    }

    private void assertEveryTagIssues(int n) {
        assertNextOrder(999 + n, "NO" + n, n);
        assertThat(ids.get("parcel").nextString()).isEqualTo("P00" + n);
        assertThat(ids.get("ticket").nextString()).isEqualTo("T" + n);
        assertThat(ids.get("event").nextLong()).isPositive();
    }

    /** Each of the four strategies begins its check of the counters with this statement. */
    private int checks() {
        return sql.queryForObject(
                "SELECT COALESCE(SUM(execution_count), 0) FROM information_schema.query_statistics"
                        + " WHERE sql_statement LIKE 'UPDATE id_tag_state SET stops = stops%'",
                Integer.class);
    }

    @RepeatedTest(3)
    void idsAreExactAndOutlastTheChecks(CapturedOutput log) {
        assertEveryTagIssues(1);

        sql.execute("SET QUERY_STATISTICS TRUE");
        int fiveRoundsLater = checks() + 5 * 4;
        await().until(() -> checks() >= fiveRoundsLater);

        assertEveryTagIssues(2);
        assertThat(log).doesNotContain("is stopped");
    }

    @RepeatedTest(2)
    @Transactional
    void testThatRollsBackBeginsAtTheStartToo() {
        assertEveryTagIssues(1);
    }

    @Nested
    class WithASavedFixture {
        @BeforeEach
        void saveAnOrder() {
            assertEveryTagIssues(1);
        }

        @RepeatedTest(2)
        void idsFollowThoseOfTheFixture() {
            assertEveryTagIssues(2);
        }
    }

    @Nested
    class WithInsertedRows {
        @BeforeEach
        void insertAnOrder() {
            sql.update(
                    "INSERT INTO purchase_order (id, order_no, voucher_no, tenant) VALUES (1041, 'NO41', 7, 'acme')");
        }

        @RepeatedTest(2)
        @Transactional
        void idsGoOnAboveRowsThatAreNotEvenCommitted() {
            assertNextOrder(1042, "NO42", 8);
        }
    }
}
