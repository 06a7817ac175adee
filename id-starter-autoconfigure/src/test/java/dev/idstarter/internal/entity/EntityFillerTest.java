package dev.idstarter.internal.entity;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.mockito.Mockito.mock;
import static org.mockito.Mockito.when;

import dev.idstarter.IdGenerator;
import dev.idstarter.IdGenerators;
import dev.idstarter.entity.GeneratedSequence;
import dev.idstarter.internal.SetupException;
import dev.idstarter.internal.TagCatalog;
import dev.idstarter.internal.columns.EntityColumns;
import java.util.AbstractList;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.atomic.AtomicLong;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.springframework.core.ResolvableType;

/** The shapes of objects. The frameworks themselves are tested in the compatibility module. */
class EntityFillerTest {

    private final AtomicLong counter = new AtomicLong();
    private final IdGenerators generators = mock(IdGenerators.class);
    private final EntityFiller filler = new EntityFiller(
            new EntityIds(mock(TagCatalog.class), () -> generators, () -> null, mock(EntityColumns.class)),
            field -> true,
            Value.class::equals);

    @BeforeEach
    void count() {
        IdGenerator generator = mock(IdGenerator.class);
        when(generator.nextLong()).thenAnswer(call -> counter.incrementAndGet());
        when(generators.get("key")).thenReturn(generator);
    }

    private Object fill(Object value) {
        return filler.fill(value, () -> null);
    }

    static class Node {
        @GeneratedSequence("key")
        long id;

        List<Node> neighbours = new ArrayList<>();
    }

    record Row(@GeneratedSequence("key") Long id) {}

    @SuppressWarnings("ArrayRecordComponent")
    record Holder(Row[] array, Set<Row> set, Map<String, Row> map) {}

    static class Batch<T> {
        List<T> rows = List.of();
    }

    @Test
    void objectsThatHoldEachOtherAreFilledOnce() {
        Node first = new Node();
        Node second = new Node();
        first.neighbours.add(second);
        second.neighbours.add(first);

        assertThat(fill(first)).isSameAs(first);
        assertThat(List.of(first.id, second.id, counter.get())).containsExactly(1L, 2L, 2L);
    }

    @Test
    void equalRecordsGetTheirOwnIdsAndTheOriginalsStayAsTheyWere() {
        Holder holder = new Holder(new Row[] {new Row(null)}, Set.of(new Row(null)), Map.of("a", new Row(null)));

        Holder filled = (Holder) fill(holder);

        assertThat(filled.array()).containsExactly(new Row(1L));
        assertThat(filled.set()).containsExactly(new Row(2L));
        assertThat(filled.map()).isEqualTo(Map.of("a", new Row(3L)));
        assertThat(holder.array()).containsExactly(new Row(null));
    }

    @Test
    void genericHolderGetsTheFilledCopies() {
        Batch<Row> batch = new Batch<>();
        batch.rows = List.of(new Row(null), new Row(7L));
        fill(batch);
        assertThat(batch.rows).containsExactly(new Row(1L), new Row(7L));
    }

    /** As Lombok compiles a value that caches its hash code. */
    static final class Value {
        @GeneratedSequence("key")
        final Long id;

        final transient List<String> events = new ArrayList<>();
        transient int $hashCodeCache = 7;

        Value(Long id) {
            this.id = id;
        }
    }

    @Test
    void copyOfAnImmutableObjectHasAllItsStateButACachedHashCode() {
        Value value = new Value(null);
        value.events.add("placed");

        Value copy = (Value) fill(value);

        assertThat(value.id).isNull();
        assertThat(copy.id).isEqualTo(1);
        assertThat(copy.events).containsExactly("placed");
        assertThat(copy.$hashCodeCache).isZero();
        assertThat(fill(copy)).isSameAs(copy);
    }

    record Plain(String name) {}

    record WithLazyList(@GeneratedSequence("key") Long id, List<Plain> others) {}

    @Test
    void listThatCannotHoldAnEntityIsNotRead() {
        List<Plain> unloaded = new AbstractList<>() {
            @Override
            public Plain get(int index) {
                throw new IllegalStateException("loaded");
            }

            @Override
            public int size() {
                throw new IllegalStateException("loaded");
            }
        };
        assertThat(((WithLazyList) fill(new WithLazyList(null, unloaded))).id()).isEqualTo(1);
    }

    static class OnStatic {
        @GeneratedSequence("key")
        static long id;
    }

    static class OnSetter {
        @GeneratedSequence("key")
        void setId(long id) {}
    }

    static class OnComputedGetter {
        @GeneratedSequence("key")
        long getId() {
            return 0;
        }
    }

    record OnShort(@GeneratedSequence("key") short id) {}

    @ParameterizedTest
    @ValueSource(classes = {OnStatic.class, OnSetter.class, OnComputedGetter.class, OnShort.class})
    void memberThatCannotTakeAnIdIsRefusedByName(Class<?> entity) {
        assertThatThrownBy(() -> filler.check(ResolvableType.forClassWithGenerics(Batch.class, entity)))
                .isInstanceOf(SetupException.class)
                .hasMessageContaining("is on " + entity.getSimpleName() + ".");
    }
}
