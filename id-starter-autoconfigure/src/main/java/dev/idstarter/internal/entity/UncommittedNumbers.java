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
 * The gapless numbers that entities have taken in one transaction.
 *
 * <p>Invariant: only the transaction's thread uses an instance. The transaction commits only if each number's row was
 * inserted, or the series would have a gap. No object keeps a number that a rollback gave back, or saving the object
 * again would repeat it.
 */
final class UncommittedNumbers implements TransactionSynchronization {

    private record TagAndValue(String tag, Object value) {}

    /** One number. Equal numbers of other scopes or periods differ in {@code paths}, the values that chose the counter. */
    private static final class TakenNumber {
        final SequenceMember member;
        final Object value;
        final @Nullable Object unset;
        final List<@Nullable Object> paths;
        final OrmSession session;
        final IdentityHashMap<Object, SequenceMember> holders = new IdentityHashMap<>(2);
        boolean checkedBySession;
        boolean inserted;

        TakenNumber(
                SequenceMember member, Object entity, Object value, List<@Nullable Object> paths, OrmSession session) {
            this.member = member;
            this.value = value;
            this.unset = member.get(entity);
            this.paths = paths;
            this.session = session;
            holders.put(entity, member);
        }

        TagAndValue key() {
            return new TagAndValue(member.tag(), value);
        }
    }

    /** How many numbers had been taken, and how many inserted, at a savepoint. */
    private record Counts(int taken, int inserted) {}

    private final RevokedNumbers revoked;
    private final List<TakenNumber> taken = new ArrayList<>();
    private final List<TakenNumber> inserted = new ArrayList<>();
    private final Map<TagAndValue, List<TakenNumber>> byValue = new HashMap<>();
    private final IdentityHashMap<Object, Counts> savepoints = new IdentityHashMap<>();

    /** For each batch that is not sent yet, how many numbers had been taken when it last grew. */
    private final IdentityHashMap<Object, Integer> batches = new IdentityHashMap<>(2);

    private @Nullable TakenNumber rolledBackInABatch;

    /** Always the same instance, so that a session registers the check only once. */
    private final Runnable allInsertedCheck = this::requireAllInserted;

    private UncommittedNumbers(RevokedNumbers revoked) {
        this.revoked = revoked;
    }

    /** Null until the thread's transaction has taken a number. */
    static @Nullable UncommittedNumbers current(RevokedNumbers revoked) {
        return (UncommittedNumbers) TransactionSynchronizationManager.getResource(revoked);
    }

    /** Null if there is no transaction. A gapless series refuses that, so only a test's mock of one gets here. */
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

    void add(SequenceMember member, Object entity, Object value, List<@Nullable Object> paths, OrmSession session) {
        TakenNumber number = new TakenNumber(member, entity, value, paths, session);
        taken.add(number);
        byValue.computeIfAbsent(number.key(), key -> new ArrayList<>()).add(number);
        number.checkedBySession = session.checkAfterLastInsert(allInsertedCheck);
    }

    void batched(Object batch, boolean pending) {
        batches.put(batch, pending ? taken.size() : 0);
    }

    boolean awaitsInserts() {
        return inserted.size() < taken.size();
    }

    /** If the member holds a number of this transaction, adds the entity, which may be a copy, to the number's holders. */
    void addHolder(SequenceMember member, Object entity, ZoneId zone, boolean isInserted) {
        for (TakenNumber number : find(member, entity, zone)) {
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

    private List<TakenNumber> find(SequenceMember member, Object entity, ZoneId zone) {
        Object value = member.get(entity);
        List<TakenNumber> equal =
                value == null ? List.of() : byValue.getOrDefault(new TagAndValue(member.tag(), value), List.of());
        List<TakenNumber> own = equal.stream()
                .filter(number -> number.holders.containsKey(entity))
                .toList();
        if (equal.isEmpty() || !own.isEmpty()) {
            return own;
        }
        List<@Nullable Object> paths = member.paths().read(entity, equal.get(0).session, zone);
        return equal.stream().filter(number -> number.paths.equals(paths)).toList();
    }

    private void requireAllInserted() {
        requireInserted(number -> true);
    }

    private void requireInserted(Predicate<TakenNumber> due) {
        if (rolledBackInABatch != null) {
            throw new IdGenerationException(
                    rolledBackInABatch.member.label() + " took "
                            + quote(rolledBackInABatch.value.toString()) + " from the gapless tag "
                            + quote(rolledBackInABatch.member.tag())
                            + ". A rollback to a savepoint gave it back while its row was still in a batch. The transaction is"
                            + " rolled back, since the number would repeat. Flush the batch after each insert within a savepoint.");
        }
        for (TakenNumber number : taken) {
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
        savepoints.put(savepoint, new Counts(taken.size(), inserted.size()));
    }

    /** A savepoint that is not known is older than the first number. */
    @Override
    public void savepointRollback(Object savepoint) {
        Counts target = savepoints.getOrDefault(savepoint, new Counts(0, 0));
        if (target.taken() < taken.size() && batches.values().stream().anyMatch(count -> count > target.taken())) {
            rolledBackInABatch = taken.get(target.taken());
        }
        rollBackTo(target);
    }

    /** An unknown outcome counts as a rollback, because unsetting a committed number repeats no ID. */
    @Override
    public void afterCompletion(int status) {
        suspend();
        if (status != STATUS_COMMITTED) {
            rollBackTo(new Counts(0, 0));
        }
    }

    private void rollBackTo(Counts savepoint) {
        removeFrom(inserted, savepoint.inserted()).forEach(number -> number.inserted = false);
        for (TakenNumber number : removeFrom(taken, savepoint.taken())) {
            Objects.requireNonNull(byValue.get(number.key())).remove(number);
            number.holders.forEach((entity, member) -> unset(number, entity, member));
        }
    }

    private void unset(TakenNumber number, Object entity, SequenceMember member) {
        if (!number.value.equals(member.get(entity))) {
            return;
        }
        if (entity instanceof Record) {
            revoked.add(member, entity);
        } else {
            member.set(entity, number.unset);
        }
    }

    private static List<TakenNumber> removeFrom(List<TakenNumber> numbers, int index) {
        List<TakenNumber> tail = numbers.subList(Math.min(index, numbers.size()), numbers.size());
        List<TakenNumber> removed = List.copyOf(tail);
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

    /** Runs before the application's callbacks, since one of them may save the entity again. */
    @Override
    public int getOrder() {
        return Ordered.HIGHEST_PRECEDENCE;
    }

    /** A separate synchronization, because the check must run last, after MyBatis has sent its batch. */
    private final class CommitCheck implements TransactionSynchronization {

        @Override
        public void beforeCommit(boolean readOnly) {
            requireInserted(number -> !number.checkedBySession);
        }
    }
}
