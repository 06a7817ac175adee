package dev.idstarter.internal.strategy.segment;

import dev.idstarter.IdGenerationException;
import dev.idstarter.internal.engine.tag.Capacity;
import dev.idstarter.internal.engine.tag.Request;
import java.time.LocalDate;
import java.util.Iterator;
import java.util.LinkedHashSet;
import java.util.Set;
import java.util.function.Predicate;
import java.util.function.Supplier;

/** The callers that wait for a buffer, in order of arrival. Guarded by the buffer's lock. */
final class Waiters {

    private final Set<Request> requests = new LinkedHashSet<>();
    private long singles;
    private long inBatches;

    int size() {
        return requests.size();
    }

    long singles() {
        return singles;
    }

    long inBatches() {
        return inBatches;
    }

    long demand() {
        return singles + inBatches;
    }

    void add(Request request) {
        requests.add(request);
        tally(request, 1);
    }

    void remove(Request request) {
        if (requests.remove(request)) {
            tally(request, -1);
        }
    }

    /** Offers each waiter in turn, and removes those for which the answer is true. */
    void answer(Predicate<Request> answered) {
        for (Iterator<Request> each = requests.iterator(); each.hasNext(); ) {
            Request request = each.next();
            if (request.isAnswered() || answered.test(request)) {
                each.remove();
                tally(request, -1);
            }
        }
    }

    void refuseAll(Supplier<IdGenerationException> refusal) {
        answer(request -> {
            request.refuse(refusal);
            return true;
        });
    }

    /** Refuses those that the rest of the period can't serve, so that no reservation is made for them. */
    void refuseBeyond(long available, Capacity capacity, LocalDate period) {
        long[] rest = {available};
        answer(request -> {
            long left = rest[0];
            if (request.count() <= left) {
                rest[0] -= request.count();
                return false;
            }
            request.refuse(() -> capacity.exhausted(period, request.count(), left));
            return true;
        });
    }

    private void tally(Request request, int sign) {
        if (request.count() == 1) {
            singles += sign;
        } else {
            inBatches += (long) sign * request.count();
        }
    }
}
