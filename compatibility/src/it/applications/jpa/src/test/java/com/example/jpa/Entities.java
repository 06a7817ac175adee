package com.example.jpa;

import dev.idstarter.entity.GeneratedSequence;
import jakarta.persistence.CascadeType;
import jakarta.persistence.Column;
import jakarta.persistence.Entity;
import jakarta.persistence.GeneratedValue;
import jakarta.persistence.GenerationType;
import jakarta.persistence.Id;
import jakarta.persistence.IdClass;
import jakarta.persistence.Inheritance;
import jakarta.persistence.InheritanceType;
import jakarta.persistence.ManyToOne;
import jakarta.persistence.MappedSuperclass;
import jakarta.persistence.OneToMany;
import jakarta.persistence.PrePersist;
import jakarta.persistence.Transient;
import jakarta.persistence.Version;
import jakarta.validation.constraints.NotNull;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.List;
import org.hibernate.annotations.DynamicInsert;
import org.hibernate.annotations.DynamicUpdate;

final class Entities {

    private Entities() {}

    @MappedSuperclass
    abstract static class Numbered {
        @NotNull
        @Column(nullable = false)
        @GeneratedSequence("order")
        String orderNo;

        String item;

        @Transient
        String seenByPrePersist;

        @PrePersist
        void look() {
            seenByPrePersist = orderNo;
        }
    }

    @MappedSuperclass
    abstract static class Keyed<K> extends Numbered {
        @Id
        @GeneratedSequence("key")
        K id;
    }

    @Entity(name = "Purchase")
    static class Purchase extends Keyed<Long> {
        @OneToMany(mappedBy = "purchase", cascade = CascadeType.ALL)
        List<Line> lines = new ArrayList<>();

        Line addLine() {
            Line line = new Line();
            line.purchase = this;
            lines.add(line);
            return line;
        }
    }

    @Entity(name = "Line")
    static class Line extends Keyed<Long> {
        @ManyToOne(cascade = {CascadeType.PERSIST, CascadeType.MERGE})
        Purchase purchase;
    }

    @Entity(name = "Versioned")
    static class Versioned extends Keyed<Long> {
        @Version
        Long version;
    }

    @Entity(name = "ByIdentity")
    static class ByIdentity extends Numbered {
        @Id
        @GeneratedValue(strategy = GenerationType.IDENTITY)
        Long id;
    }

    @Entity(name = "BySequence")
    static class BySequence extends Numbered {
        @Id
        @GeneratedValue(strategy = GenerationType.SEQUENCE)
        Long id;
    }

    @Entity(name = "Document")
    @Inheritance(strategy = InheritanceType.JOINED)
    abstract static class Document extends Keyed<Long> {}

    @Entity(name = "Contract")
    @DynamicInsert
    @DynamicUpdate
    static class Contract extends Document {
        String party;
    }

    @Entity(name = "Primitives")
    static class Primitives {
        @Id
        @GeneratedSequence("key")
        long id;

        @GeneratedSequence("key")
        int small;

        @GeneratedSequence("key")
        Long boxed;
    }

    @Entity(name = "TextKey")
    static class TextKey {
        @Id
        @GeneratedSequence("order")
        String id;
    }

    @Entity(name = "IntegerKey")
    static class IntegerKey {
        @Id
        @GeneratedSequence("edge")
        Integer id;
    }

    /** The fields have other names than the properties, so only the accessors lead to them. */
    @Entity(name = "ByGetters")
    static class ByGetters {
        private Long key;
        private String number;

        @Id
        @GeneratedSequence("key")
        Long getId() {
            return key;
        }

        void setId(Long id) {
            key = id;
        }

        @NotNull
        @GeneratedSequence("order")
        String getOrderNo() {
            return number;
        }

        void setOrderNo(String orderNo) {
            number = orderNo;
        }
    }

    record TenantKey(String tenant, Long id) implements Serializable {}

    @Entity(name = "Composite")
    @IdClass(TenantKey.class)
    static class Composite {
        @Id
        String tenant = "acme";

        @Id
        @GeneratedSequence("key")
        Long id;
    }

    @Entity(name = "Legacy")
    static class Legacy {
        @Id
        @GeneratedSequence("key")
        Long id;

        @GeneratedSequence("order")
        String orderNo;

        String item;
    }
}
