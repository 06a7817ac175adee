package com.example.datajdbc;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.example.datajdbc.Purchase.Line;
import com.example.datajdbc.Purchase.Parcel;
import dev.idstarter.IdGenerationException;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.springframework.boot.data.jdbc.test.autoconfigure.DataJdbcTest;

@DataJdbcTest
class DataJdbcSliceTest extends SliceContract {

    /** Spring Data JDBC 3.5 has no upsert. */
    @Test
    void upsertIsRefusedUntilTheRootsColumnsAreSet() {
        assertThatThrownBy(() -> template.upsert(Purchase.of(7L, null)))
                .isInstanceOf(IdGenerationException.class)
                .hasMessageContainingAll("Purchase.orderNo", "'order'", "upsert");
        assertThatThrownBy(() -> template.upsert(new Purchase(7L, "own", "tea", new Parcel(null), List.of())))
                .hasMessageContaining("Parcel.parcelNo");
        assertThat(purchases.findAll()).isEmpty();

        Purchase saved = template.upsert(Purchase.of(null, "own", new Line(null)));

        assertThat(List.of(saved.id(), saved.lines().get(0).id())).allMatch(id -> id >= 1000);
        assertThat(purchases.findAll()).containsExactly(saved);
    }
}
