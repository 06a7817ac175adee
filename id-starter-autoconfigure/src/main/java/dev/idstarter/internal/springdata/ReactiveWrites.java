package dev.idstarter.internal.springdata;

import dev.idstarter.internal.SetupException;
import dev.idstarter.internal.entity.Batches;
import dev.idstarter.internal.entity.EntityIds;
import java.util.Objects;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import org.aopalliance.intercept.MethodInterceptor;
import org.aopalliance.intercept.MethodInvocation;
import org.jspecify.annotations.Nullable;
import org.reactivestreams.Publisher;
import org.springframework.aop.ProxyMethodInvocation;
import org.springframework.util.function.SingletonSupplier;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;
import reactor.core.scheduler.Schedulers;
import reactor.util.context.Context;

/**
 * {@link EntityWrites} for the reactive templates. Any ID may have to wait for its store, so IDs are only taken on a
 * thread that this class got from Reactor's scheduler for blocking work. A write that takes none stays on its thread.
 *
 * <p>An insert moves to that thread as a whole, and the callback then fills in line. If each entity of a batch moved by
 * itself, the template would store and return them in the order in which they came back.
 */
final class ReactiveWrites implements MethodInterceptor {

    /** What the interceptor tells the callback, in the subscriber's context. */
    private enum ContextKey {
        /** A {@link BlockingInsert}. */
        INSERT,
        /** The class of the entity that is updated. A flag would also mark the inserts that the update's callbacks make. */
        UPDATED_CLASS
    }

    /** An insert that has moved to a thread that may wait. Only that thread uses the batches. */
    private record BlockingInsert(Thread thread, Batches batches) {}

    private final SingletonSupplier<EntityWrites> writes;

    ReactiveWrites(Supplier<EntityIds> ids, DataModule module) {
        writes = SingletonSupplier.of(() -> new EntityWrites(ids.get(), module));
    }

    /** Called by the template's before-convert callback. */
    Mono<Object> fill(Object entity) {
        return Mono.deferContextual(context -> {
            boolean isUpdate = entity.getClass().equals(context.getOrDefault(ContextKey.UPDATED_CLASS, null));
            if (!writes.obtain().takesIds(entity, isUpdate)) {
                return Mono.just(entity);
            }
            Supplier<Object> filled = () -> writes.obtain().fill(entity, isUpdate);
            BlockingInsert insert = context.getOrDefault(ContextKey.INSERT, null);
            return insert != null && insert.thread().equals(Thread.currentThread())
                    ? Mono.fromSupplier(() -> insert.batches().during(filled::get))
                    : Mono.fromSupplier(filled).subscribeOn(Schedulers.boundedElastic());
        });
    }

    @Override
    public @Nullable Object invoke(MethodInvocation call) throws Throwable {
        TemplateWrite write = TemplateWrite.of(call);
        Object argument = write.argument(call);
        if (argument == null || !(argument instanceof Mono || mayLackIds(argument))) {
            return call.proceed();
        }
        Flux<Object> result = Flux.defer(() -> switch (write) {
            case INSERT ->
                argument instanceof Mono<?> later
                        ? later.flatMapMany(value -> insert(call, value, Mono::just))
                        : insert(call, argument, value -> value);
            case UPDATE -> {
                writes.obtain().refuseUnsetKey(argument, "R2dbcEntityTemplate");
                yield proceed(call, call.getArguments())
                        .contextWrite(Context.of(ContextKey.UPDATED_CLASS, argument.getClass()));
            }
            case UPSERT, REPLACE -> {
                writes.obtain().refuseUnset(argument, TemplateWrite.nameOf(call));
                yield proceed(call, call.getArguments());
            }
        });
        return call.getMethod().getReturnType() == Mono.class ? result.singleOrEmpty() : result;
    }

    /**
     * Returns true for a class with a bad annotation, so that the refusal reaches the subscriber and is not thrown at
     * the caller.
     */
    private boolean mayLackIds(Object argument) {
        try {
            return writes.obtain().lacksIds(argument);
        } catch (SetupException refusedAgainOnSubscription) {
            return true;
        }
    }

    private Flux<Object> insert(MethodInvocation call, Object value, UnaryOperator<Object> asArgument) {
        @Nullable Object[] arguments = call.getArguments().clone();
        if (!writes.obtain().lacksIds(value)) {
            arguments[0] = asArgument.apply(value);
            return proceed(call, arguments);
        }
        return Flux.defer(() -> {
                    Batches batches = writes.obtain().batchesFor(value);
                    arguments[0] = asArgument.apply(batches.during(
                            () -> Objects.requireNonNull(writes.obtain().fillIfItLooksStored(value))));
                    return proceed(call, arguments)
                            .contextWrite(
                                    Context.of(ContextKey.INSERT, new BlockingInsert(Thread.currentThread(), batches)))
                            .contextWrite(outer -> outer.delete(ContextKey.UPDATED_CLASS));
                })
                .subscribeOn(Schedulers.boundedElastic());
    }

    /** Proceeds on a clone of the invocation, since a retry subscribes again and an invocation proceeds only once. */
    private static Flux<Object> proceed(MethodInvocation call, @Nullable Object[] arguments) {
        try {
            Object result =
                    ((ProxyMethodInvocation) call).invocableClone(arguments).proceed();
            return Flux.from((Publisher<?>) Objects.requireNonNull(result));
        } catch (Throwable e) {
            return Flux.error(e);
        }
    }
}
