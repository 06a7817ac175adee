package dev.idstarter.internal.entity;

import static dev.idstarter.internal.Text.quote;

import dev.idstarter.IdGenerationException;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;
import org.springframework.core.Ordered;
import org.springframework.transaction.support.TransactionSynchronization;
import org.springframework.transaction.support.TransactionSynchronizationManager;

/**
 * The gapless numbers that entities have taken in one transaction; only its thread comes here. It keeps two rules. The
 * transaction commits only if each number's row was inserted, or the series would have a gap. And no object keeps a
 * number that a rollback gave back, or saving it again would repeat the number.
 */
final class UncommittedNumbers implements TransactionSynchronization {

    private record Key(String tag, Object value) {}

    /** One number. Equal ones of other scopes differ in {@code paths}, the values that chose the counter. */
    private static final class Taken {
        final SequenceMember member;
        final Object value;
        final @Nullable Object unset;
        final List<@Nullable Object> paths;
        final OrmSession inserter;
        final IdentityHashMap<Object, SequenceMember> holders = new IdentityHashMap<>(2);
        boolean checkedBySession;
        boolean inserted;

        Taken(SequenceMember member, Object entity, Object value, List<@Nullable Object> paths, OrmSession inserter) {
            this.member = member;
            this.value = value;
            this.unset = member.get(entity);
            this.paths = paths;
            this.inserter = inserter;
            holders.put(entity, member);
        }

        Key key() {
            return new Key(member.tag(), value);
        }
    }

    /** How many numbers had been taken, and how many inserted. */
    private record Savepoint(int taken, int inserted) {}

    private final RevokedNumbers revoked;
    private final List<Taken> taken = new ArrayList<>();
    private final List<Taken> inserted = new ArrayList<>();
    private final Map<Key, List<Taken>> byValue = new HashMap<>();
    private final IdentityHashMap<Object, Savepoint> savepoints = new IdentityHashMap<>();

    /** For each batch that is not sent yet, how many numbers had been taken when it last grew. */
    private final IdentityHashMap<Object, Integer> batches = new IdentityHashMap<>(2);

    private @Nullable Taken queuedButUndone;

    /** One instance, so that a session keeps it once. */
    private final Runnable checkOfAll = this::requireAllInserted;

    private UncommittedNumbers(RevokedNumbers revoked) {
        this.revoked = revoked;
    }

    /** Null until the thread's transaction has taken a number. */
    static @Nullable UncommittedNumbers current(RevokedNumbers revoked) {
        return (UncommittedNumbers) TransactionSynchronizationManager.getResource(revoked);
    }

    /** Null without a transaction, where only a test's mock gives a number. */
    static @Nullable UncommittedNumbers open(RevokedNumbers revoked) {
        UncommittedNumbers numbers = current(revoked);
        if (numbers == null
                && TransactionSynchronizationManager.isSynchronizationActive()
                && TransactionSynchronizationManager.isActualTransactionActive()) {
            numbers = new UncommittedNumbers(revoked);
            TransactionSynchronizationManager.registerSynchronization(numbers);
            TransactionSynchronizationManager.registerSynchronization(numbers.new CommitCheck());
            numbers.resume();
        }
        return numbers;
    }

    void add(SequenceMember member, Object entity, Object value, List<@Nullable Object> paths, OrmSession inserter) {
        Taken number = new Taken(member, entity, value, paths, inserter);
        taken.add(number);
        byValue.computeIfAbsent(number.key(), key -> new ArrayList<>()).add(number);
        number.checkedBySession = inserter.checkAfterLastInsert(checkOfAll);
    }

    void batched(Object batch, boolean pending) {
        batches.put(batch, pending ? taken.size() : 0);
    }

    boolean awaitsInserts() {
        return inserted.size() < taken.size();
    }

    /** Notes that an entity, which may be a copy, holds one of these numbers, if it does. */
    void held(SequenceMember member, Object entity, ZoneId zone, boolean isInserted) {
        for (Taken number : find(member, entity, zone)) {
            number.holders.put(entity, member);
            if (isInserted && !number.inserted) {
                number.inserted = true;
                inserted.add(number);
            }
        }
    }

    boolean awaitsInsert(SequenceMember member, Object entity, ZoneId zone) {
        return find(member, entity, zone).stream().anyMatch(number -> !number.inserted);
    }

    private List<Taken> find(SequenceMember member, Object entity, ZoneId zone) {
        Object value = member.get(entity);
        List<Taken> equal = value == null ? List.of() : byValue.getOrDefault(new Key(member.tag(), value), List.of());
        List<Taken> own = equal.stream()
                .filter(number -> number.holders.containsKey(entity))
                .toList();
        if (equal.isEmpty() || !own.isEmpty()) {
            return own;
        }
        List<@Nullable Object> paths = member.paths().read(entity, equal.get(0).inserter, zone);
        return equal.stream().filter(number -> number.paths.equals(paths)).toList();
    }

    private void requireAllInserted() {
        requireInserted(number -> true);
    }

    private void requireInserted(Predicate<Taken> due) {
        if (queuedButUndone != null) {
            throw new IdGenerationException(
                    queuedButUndone.member.label() + " took "
                            + quote(queuedButUndone.value.toString()) + " from the gapless tag "
                            + quote(queuedButUndone.member.tag())
                            + ". A rollback to a savepoint gave it back while its row was still in a batch. The transaction is"
                            + " rolled back, since the number would repeat. Flush the batch after each insert within a savepoint.");
        }
        for (Taken number : taken) {
            if (!number.inserted && due.test(number)) {
                throw new IdGenerationException(number.member.label() + " took " + quote(number.value.toString())
                        + " from the gapless tag " + quote(number.member.tag())
                        + ", but no row was inserted with it. The transaction is rolled back, since it would leave a"
                        + " gap. Check an entity before you save it, or save each in a transaction of its own.");
            }
        }
    }

    @Override
    public void savepoint(Object savepoint) {
        savepoints.put(savepoint, new Savepoint(taken.size(), inserted.size()));
    }

    /** A savepoint that is not known is older than the first number. */
    @Override
    public void savepointRollback(Object savepoint) {
        Savepoint target = savepoints.getOrDefault(savepoint, new Savepoint(0, 0));
        if (target.taken() < taken.size() && batches.values().stream().anyMatch(count -> count > target.taken())) {
            queuedButUndone = taken.get(target.taken());
        }
        rollBackTo(target);
    }

    /** An unknown outcome counts as a rollback: a number that is taken out in vain repeats nothing. */
    @Override
    public void afterCompletion(int status) {
        suspend();
        if (status != STATUS_COMMITTED) {
            rollBackTo(new Savepoint(0, 0));
        }
    }

    private void rollBackTo(Savepoint savepoint) {
        removeFrom(inserted, savepoint.inserted()).forEach(number -> number.inserted = false);
        for (Taken number : removeFrom(taken, savepoint.taken())) {
            Objects.requireNonNull(byValue.get(number.key())).remove(number);
            number.holders.forEach((entity, member) -> takeOut(number, entity, member));
        }
    }

    private void takeOut(Taken number, Object entity, SequenceMember member) {
        if (!number.value.equals(member.get(entity))) {
            return;
        }
        if (entity instanceof Record) {
            revoked.add(member, entity);
        } else {
            member.set(entity, number.unset);
        }
    }

    private static List<Taken> removeFrom(List<Taken> numbers, int index) {
        List<Taken> tail = numbers.subList(Math.min(index, numbers.size()), numbers.size());
        List<Taken> removed = List.copyOf(tail);
        tail.clear();
        return removed;
    }

    @Override
    public void suspend() {
        TransactionSynchronizationManager.unbindResourceIfPossible(revoked);
    }

    @Override
    public void resume() {
        TransactionSynchronizationManager.bindResource(revoked, this);
    }

    /** First, since one of the application's callbacks may save the entity again. */
    @Override
    public int getOrder() {
        return Ordered.HIGHEST_PRECEDENCE;
    }

    /** Apart, as it must run last: after MyBatis has sent its batch. */
    private final class CommitCheck implements TransactionSynchronization {

        @Override
        public void beforeCommit(boolean readOnly) {
            requireInserted(number -> !number.checkedBySession);
        }
    }
}
