package com.example.jpa;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.example.jpa.Entities.ByGetters;
import com.example.jpa.Entities.ByIdentity;
import com.example.jpa.Entities.BySequence;
import com.example.jpa.Entities.Composite;
import com.example.jpa.Entities.Contract;
import com.example.jpa.Entities.IntegerKey;
import com.example.jpa.Entities.Keyed;
import com.example.jpa.Entities.Legacy;
import com.example.jpa.Entities.Line;
import com.example.jpa.Entities.Numbered;
import com.example.jpa.Entities.Primitives;
import com.example.jpa.Entities.Purchase;
import com.example.jpa.Entities.TenantKey;
import com.example.jpa.Entities.TextKey;
import com.example.jpa.Entities.Versioned;
import dev.idstarter.IdGenerationException;
import jakarta.persistence.OptimisticLockException;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.Stream;
import org.hibernate.SessionFactory;
import org.hibernate.Version;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.MethodSource;
import org.springframework.beans.BeanUtils;
import org.springframework.boot.SpringBootVersion;

class EntitiesTest extends JpaTest {

    private static final String ORDER_NO = "NO[1-9][0-9]*";
    private static final AtomicLong PRESET_KEYS = new AtomicLong();

    enum Way {
        SAVE,
        PERSIST,
        MERGE
    }

    private <T> T insert(Way way, T entity) {
        return switch (way) {
            case SAVE -> save(entity);
            case MERGE -> em.merge(entity);
            case PERSIST -> {
                em.persist(entity);
                yield entity;
            }
        };
    }

    private static Stream<Arguments> eachWayWith(Class<?>... types) {
        return Stream.of(Way.values()).flatMap(way -> Stream.of(types).map(type -> Arguments.of(way, type)));
    }

    static Stream<Arguments> anyKey() {
        return eachWayWith(Purchase.class, Versioned.class, Contract.class, ByIdentity.class, BySequence.class);
    }

    static Stream<Arguments> ourKey() {
        return eachWayWith(Purchase.class, Versioned.class);
    }

    @Test
    void runsOnTheHibernateOfItsBootAndOnVirtualThreadsWhereTheJdkHasThem() {
        assertThat(Version.getVersionString())
                .startsWith(SpringBootVersion.getVersion().startsWith("3.") ? "6.6." : "7.");
        assertThat(commit(() -> Thread.currentThread().toString()).startsWith("VirtualThread"))
                .isEqualTo(Runtime.version().feature() >= 21);
    }

    @ParameterizedTest
    @MethodSource("anyKey")
    void columnIsSetBeforeTheFlushAndEqualsWhatIsStored(Way way, Class<? extends Numbered> type) {
        assertUses(Keyed.class.isAssignableFrom(type) ? 1 : 0, 1, () -> {
            String[] seen = new String[1];
            Numbered saved = commit(() -> {
                Numbered entity = insert(way, BeanUtils.instantiateClass(type));
                seen[0] = entity.orderNo;
                return entity;
            });
            assertThat(seen[0])
                    .matches(ORDER_NO)
                    .isEqualTo(saved.seenByPrePersist)
                    .isEqualTo(stored(saved).orderNo);
        });
    }

    @ParameterizedTest
    @MethodSource("anyKey")
    void changeOfAnotherFieldBeforeTheFlushKeepsTheNumber(Way way, Class<? extends Numbered> type) {
        Numbered saved = commit(() -> {
            Numbered entity = insert(way, BeanUtils.instantiateClass(type));
            entity.item = "tea";
            return entity;
        });
        assertThat(stored(saved).item).isEqualTo("tea");
        assertThat(stored(saved).orderNo).matches(ORDER_NO).isEqualTo(saved.orderNo);
    }

    @ParameterizedTest
    @EnumSource
    void cascadeFillsChildrenOnceEach(Way way) {
        Purchase purchase = new Purchase();
        purchase.addLine();
        purchase.addLine();
        assertUses(3, 3, () -> {
            List<String> seen = commit(() -> insert(way, purchase).lines.stream()
                    .map(line -> line.orderNo)
                    .toList());
            assertThat(seen).doesNotContainNull().doesNotHaveDuplicates();
            assertThat(commit(() -> em.createQuery("select orderNo from Line", String.class)
                            .getResultList()))
                    .containsAll(seen);
        });
    }

    @Test
    void childThatOnlyTheFlushFindsIsFilled() {
        Purchase purchase = commit(() -> save(new Purchase()));
        Line line = commit(() -> em.find(Purchase.class, purchase.id).addLine());
        assertThat(line.seenByPrePersist).matches(ORDER_NO).isEqualTo(stored(line).orderNo);
    }

    @ParameterizedTest
    @MethodSource("ourKey")
    void presetValuesAreKeptAndUseNoNumber(Way way, Class<? extends Keyed<Long>> type) {
        Keyed<Long> entity = BeanUtils.instantiateClass(type);
        long key = PRESET_KEYS.incrementAndGet();
        entity.id = key;
        entity.orderNo = "imported";
        assertUses(0, 0, () -> {
            Keyed<Long> saved = commit(() -> insert(way, entity));
            assertThat(stored(saved).id).isEqualTo(key);
            assertThat(stored(saved).orderNo).isEqualTo("imported");
        });
    }

    @ParameterizedTest
    @MethodSource("ourKey")
    void presetKeyStillGetsItsColumnAtOnce(Way way, Class<? extends Keyed<Long>> type) {
        Keyed<Long> entity = BeanUtils.instantiateClass(type);
        entity.id = PRESET_KEYS.incrementAndGet();
        assertUses(0, 1, () -> {
            String seen = commit(() -> insert(way, entity).orderNo);
            assertThat(seen).matches(ORDER_NO).isEqualTo(stored(entity).orderNo);
        });
    }

    @ParameterizedTest
    @EnumSource
    void zeroAndTheEmptyStringCountAsUnset(Way way) {
        Purchase purchase = new Purchase();
        purchase.id = 0L;
        purchase.orderNo = "";
        Primitives primitives = new Primitives();
        primitives.boxed = 0L;
        TextKey text = new TextKey();
        text.id = "";

        Purchase storedPurchase = stored(commit(() -> insert(way, purchase)));
        Primitives numbers = stored(commit(() -> insert(way, primitives)));

        assertThat(storedPurchase.orderNo).matches(ORDER_NO);
        assertThat(List.of(storedPurchase.id, numbers.id, (long) numbers.small, numbers.boxed))
                .doesNotHaveDuplicates()
                .allMatch(id -> id >= 1000);
        assertThat(stored(commit(() -> insert(way, text))).id).matches(ORDER_NO);
    }

    @ParameterizedTest
    @EnumSource
    void annotatedGettersWorkLikeFields(Way way) {
        assertUses(1, 1, () -> {
            List<Object> seen = commit(() -> {
                ByGetters saved = insert(way, new ByGetters());
                return List.of(saved.getId(), saved.getOrderNo());
            });
            assertThat(commit(() -> em.find(ByGetters.class, seen.get(0))).getOrderNo())
                    .matches(ORDER_NO)
                    .isEqualTo(seen.get(1));
        });
    }

    @ParameterizedTest
    @EnumSource
    void partOfACompositeKeyIsGeneratedOnce(Way way) {
        assertUses(1, 0, () -> {
            Composite saved = commit(() -> insert(way, new Composite()));
            assertThat(commit(() -> em.find(Composite.class, new TenantKey("acme", saved.id))))
                    .isNotNull();
        });
    }

    @Test
    void integerKeyThatOverflowsIsAnErrorThatNamesTheField() {
        assertThat(commit(() -> save(new IntegerKey())).id).isEqualTo(Integer.MAX_VALUE);
        assertThatThrownBy(() -> commit(() -> save(new IntegerKey())))
                .isInstanceOf(IdGenerationException.class)
                .hasMessageContainingAll("IntegerKey.id", "'edge'", "2,147,483,648");
        assertThat(commit(() -> em.createQuery("select id from IntegerKey", Integer.class)
                        .getResultList()))
                .containsExactly(Integer.MAX_VALUE);
    }

    @Test
    void saveAfterARollbackStoresTheSameNumbers() {
        Purchase purchase = new Purchase();
        transactions.executeWithoutResult(status -> {
            save(purchase);
            em.flush();
            status.setRollbackOnly();
        });
        assertUses(0, 0, () -> commit(() -> save(purchase)));
        assertThat(stored(purchase).orderNo).matches(ORDER_NO).isEqualTo(purchase.orderNo);
    }

    @Test
    void columnCanBeChangedBeforeAndAfterTheInsert() {
        Purchase purchase = commit(() -> {
            Purchase saved = save(new Purchase());
            saved.orderNo = "early";
            return saved;
        });
        assertThat(stored(purchase).orderNo).isEqualTo("early");
        run(() -> em.find(Purchase.class, purchase.id).orderNo = "late");
        assertThat(stored(purchase).orderNo).isEqualTo("late");
    }

    @Test
    void mergeOfAnUnsetColumnKeepsTheStoredNumber() {
        Purchase purchase = commit(() -> save(new Purchase()));
        Purchase fromForm = new Purchase();
        fromForm.id = purchase.id;
        fromForm.item = "tea";
        assertUses(0, 0, () -> commit(() -> save(fromForm)));
        assertThat(stored(purchase).item).isEqualTo("tea");
        assertThat(stored(purchase).orderNo).isEqualTo(purchase.orderNo);
    }

    @Test
    void oneObjectMergedTwiceGivesTwoNumbers() {
        Purchase template = new Purchase();
        assertThat(commit(() -> em.merge(template)).orderNo).isNotEqualTo(commit(() -> em.merge(template)).orderNo);
        assertThat(template.orderNo).isNull();
    }

    @Test
    void updateOfAnOldRowWithoutANumberTakesNone() {
        long key = PRESET_KEYS.incrementAndGet();
        run(() -> em.createNativeQuery("insert into legacy (id) values (" + key + ")")
                .executeUpdate());
        assertUses(0, 0, () -> {
            Legacy detached = commit(() -> {
                Legacy managed = em.find(Legacy.class, key);
                managed.item = "tea";
                em.persist(managed);
                return em.merge(managed);
            });
            detached.item = "coffee";
            assertThat(stored(commit(() -> save(detached))).orderNo).isNull();
        });
    }

    @Test
    void savingADeletedRowInsertsItAgainUnlessItHasAVersion() {
        Purchase plain = commit(() -> save(new Purchase()));
        Versioned versioned = commit(() -> save(new Versioned()));
        run(() -> {
            em.remove(em.find(Purchase.class, plain.id));
            em.remove(em.find(Versioned.class, versioned.id));
        });
        assertThat(stored(commit(() -> save(plain))).orderNo).isEqualTo(plain.orderNo);
        assertThatThrownBy(() -> commit(() -> save(versioned))).isInstanceOf(OptimisticLockException.class);
    }

    @Test
    void hqlInsertGetsItsKeyAndMustListTheColumn() {
        for (String source : List.of("(item) values ('hql')", "(id, item) select 999L, 'hql'")) {
            assertThatThrownBy(() -> run(
                            () -> em.createQuery("insert into Legacy " + source).executeUpdate()))
                    .isInstanceOf(IdGenerationException.class)
                    .hasMessageContainingAll("Legacy.orderNo", "'order'", "HQL");
        }
        run(() -> em.createQuery("insert into Legacy (item, orderNo) values ('hql', 'own')")
                .executeUpdate());
        Legacy row = commit(() ->
                em.createQuery("from Legacy where item = 'hql'", Legacy.class).getSingleResult());
        assertThat(row.id).isGreaterThanOrEqualTo(1000);
        assertThat(row.orderNo).isEqualTo("own");
    }

    @Test
    void upsertIsRefusedUntilKeyAndColumnAreSet() {
        SessionFactory sessions = em.getEntityManagerFactory().unwrap(SessionFactory.class);
        Legacy row = new Legacy();
        row.id = PRESET_KEYS.incrementAndGet();
        TextKey text = new TextKey();
        text.id = "";

        assertThatThrownBy(() -> sessions.inStatelessTransaction(session -> session.upsert(row)))
                .isInstanceOf(IdGenerationException.class)
                .hasMessageContainingAll("Legacy.orderNo", "'order'", "upsert");
        assertThatThrownBy(() -> sessions.inStatelessTransaction(session -> session.upsert(text)))
                .hasMessageContaining("TextKey.id");
        assertThat(stored(row)).isNull();

        row.orderNo = "own";
        assertUses(0, 0, () -> sessions.inStatelessTransaction(session -> session.upsert(row)));
        assertThat(stored(row).orderNo).isEqualTo("own");
    }

    @Test
    void statelessSessionFillsKeyAndColumn() {
        Legacy row = new Legacy();
        em.getEntityManagerFactory()
                .unwrap(SessionFactory.class)
                .inStatelessTransaction(session -> session.insert(row));
        assertThat(stored(row).orderNo).matches(ORDER_NO).isEqualTo(row.orderNo);
    }

    @Test
    void concurrentTransactionsGetDistinctNumbers() {
        List<CompletableFuture<Purchase>> saves = Stream.generate(() -> begin(() -> save(new Purchase())))
                .limit(200)
                .toList();
        assertThat(saves.stream().map(save -> save.join().orderNo))
                .doesNotContainNull()
                .doesNotHaveDuplicates();
    }
}
