package com.example.jpa;

import static org.assertj.core.api.Assertions.assertThat;

import org.hibernate.Session;
import org.junit.jupiter.api.Test;

/** Hibernate 7 has no {@code Session.save}. */
class SessionSaveTest extends JpaTest {

    @Test
    @SuppressWarnings("deprecation")
    void changeOfAnotherFieldBeforeTheFlushKeepsTheNumber() {
        Entities.Legacy row = new Entities.Legacy();
        run(() -> {
            em.unwrap(Session.class).save(row);
            row.item = "tea";
        });
        assertThat(stored(row).orderNo).startsWith("NO").isEqualTo(row.orderNo);
    }
}
