package dev.idstarter.benchmark;

import dev.idstarter.entity.GeneratedSequence;
import jakarta.persistence.Column;
import jakarta.persistence.Entity;
import jakarta.persistence.GeneratedValue;
import jakarta.persistence.GenerationType;
import jakarta.persistence.Id;
import jakarta.persistence.MappedSuperclass;
import java.util.List;
import org.apache.ibatis.annotations.Insert;

/** The rows of {@link BulkInserts}. Each has a key, a number under a unique index, and an item, and differs in who fills the first two. */
final class BulkRows {

    private BulkRows() {}

    @MappedSuperclass
    static class Row {
        String item = "strawberry jam";
    }

    static String orderNo(long key) {
        return "NO" + (2025041700000000L + key);
    }

    @Entity(name = "preset_row")
    static class Preset extends Row {
        @Id
        Long id;

        @Column(unique = true)
        String number;

        Preset() {}

        Preset(long key) {
            id = key;
            number = orderNo(key);
        }
    }

    @Entity(name = "identity_row")
    static class Identity extends Row {
        @Id
        @GeneratedValue(strategy = GenerationType.IDENTITY)
        Long id;

        @Column(unique = true)
        String number;

        Identity() {}

        Identity(long key) {
            number = orderNo(key);
        }
    }

    @Entity(name = "sequence_row")
    static class Sequence extends Row {
        @Id
        @GeneratedValue(strategy = GenerationType.SEQUENCE)
        Long id;

        @Column(unique = true)
        String number;

        Sequence() {}

        Sequence(long key) {
            number = orderNo(key);
        }
    }

    @MappedSuperclass
    static class Keyed extends Row {
        @Id
        @GeneratedSequence("key")
        Long id;
    }

    @Entity(name = "segment_row")
    static class Segment extends Keyed {
        @Column(unique = true)
        @GeneratedSequence("segment")
        String number;
    }

    @Entity(name = "sharded_row")
    static class Sharded extends Keyed {
        @Column(unique = true)
        @GeneratedSequence("sharded")
        String number;
    }

    @Entity(name = "gapless_row")
    static class Gapless extends Keyed {
        @Column(unique = true)
        @GeneratedSequence("gapless")
        String number;
    }

    @Entity(name = "tenant_row")
    static class OfTenant extends Keyed {
        @Column(unique = true)
        String tenant;

        @GeneratedSequence(value = "tenant", scope = "tenant")
        String number;

        OfTenant() {}

        OfTenant(long key) {
            tenant = "tenant-" + key;
        }
    }

    interface Mapper {
        String VALUES = " (id, number, item) values <foreach collection='list' item='row' separator=','>"
                + "(#{row.id}, #{row.number}, #{row.item})</foreach></script>";

        @Insert("<script>insert into preset_row" + VALUES)
        void preset(List<?> list);

        @Insert("<script>insert into sharded_row" + VALUES)
        void sharded(List<?> list);
    }
}
