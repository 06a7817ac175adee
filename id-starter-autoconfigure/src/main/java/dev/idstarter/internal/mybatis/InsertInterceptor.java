package dev.idstarter.internal.mybatis;

import dev.idstarter.internal.entity.Batches;
import dev.idstarter.internal.entity.EntityFiller;
import dev.idstarter.internal.entity.EntityIds;
import dev.idstarter.internal.entity.OrmSession;
import dev.idstarter.internal.entity.SequenceMember;
import java.lang.reflect.Field;
import java.sql.Statement;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import org.apache.ibatis.binding.MapperMethod.ParamMap;
import org.apache.ibatis.cache.CacheKey;
import org.apache.ibatis.exceptions.PersistenceException;
import org.apache.ibatis.executor.BatchExecutor;
import org.apache.ibatis.executor.Executor;
import org.apache.ibatis.executor.parameter.ParameterHandler;
import org.apache.ibatis.mapping.BoundSql;
import org.apache.ibatis.mapping.MappedStatement;
import org.apache.ibatis.mapping.SqlCommandType;
import org.apache.ibatis.plugin.Interceptor;
import org.apache.ibatis.plugin.Intercepts;
import org.apache.ibatis.plugin.Invocation;
import org.apache.ibatis.plugin.Signature;
import org.apache.ibatis.session.ResultHandler;
import org.apache.ibatis.session.RowBounds;

/**
 * Fills the parameter of an insert. The executor is reached before dynamic SQL is built and before MyBatis-Plus assigns
 * keys, so both see the ID. It also reports which rows were written, because a gapless number commits only with its row.
 */
@Intercepts({
    @Signature(
            type = Executor.class,
            method = "update",
            args = {MappedStatement.class, Object.class}),
    @Signature(
            type = Executor.class,
            method = "query",
            args = {MappedStatement.class, Object.class, RowBounds.class, ResultHandler.class}),
    @Signature(
            type = Executor.class,
            method = "queryCursor",
            args = {MappedStatement.class, Object.class, RowBounds.class}),
    @Signature(
            type = Executor.class,
            method = "query",
            args = {
                MappedStatement.class,
                Object.class,
                RowBounds.class,
                ResultHandler.class,
                CacheKey.class,
                BoundSql.class
            }),
    @Signature(
            type = Executor.class,
            method = "flushStatements",
            args = {}),
    @Signature(type = Executor.class, method = "commit", args = boolean.class)
})
final class InsertInterceptor implements Interceptor {

    /** The overload of {@code query} with this many arguments is given its SQL, so it is too late to fill. */
    private static final int BUILT_QUERY = 6;

    private final EntityIds ids;
    private final EntityFiller filler;
    private final InsertedRows rows;
    private final AutomaticFill automatic;

    InsertInterceptor(EntityIds ids) {
        // A mapper returns no copy, so even a final field is filled in place, as MyBatis does with a generated key.
        this.filler = new EntityFiller(ids, InsertInterceptor::holdsRows, type -> false);
        this.ids = ids;
        this.rows = new InsertedRows(ids, filler);
        this.automatic = new AutomaticFill(filler);
    }

    /** A reference to a single object is usually to a row that exists already, so it is not followed. */
    private static boolean holdsRows(Field field) {
        Class<?> type = field.getType();
        return type.isArray() || Collection.class.isAssignableFrom(type) || Map.class.isAssignableFrom(type);
    }

    EntityFiller filler() {
        return filler;
    }

    @Override
    public Object plugin(Object target) {
        if (target instanceof ParameterHandler) {
            automatic.afterRegularRun();
        }
        return Interceptor.super.plugin(target);
    }

    @Override
    public Object intercept(Invocation invocation) throws Throwable {
        Object[] arguments = invocation.getArgs();
        Executor executor = (Executor) invocation.getTarget();
        String method = invocation.getMethod().getName();
        if (method.equals("flushStatements")) {
            ids.batched(executor, false);
            List<?> batches = (List<?>) invocation.proceed();
            rows.report(batches);
            return batches;
        }
        if (!method.equals("update") && ids.awaitsRows()) {
            // A query or a commit would send the batch and drop its update counts, so the batch is sent here.
            ids.batched(executor, false);
            rows.report(executor.flushStatements());
        }
        if (!(arguments[0] instanceof MappedStatement statement)) {
            return invocation.proceed();
        }
        Object result = arguments[1] != null && arguments.length != BUILT_QUERY && needsIds(statement, arguments[1])
                ? fillAndProceed(
                        invocation, statement, () -> executor.getTransaction().getConnection())
                : invocation.proceed();
        int count = result instanceof Integer updated ? updated : rowsOf(result, arguments);
        if (count != BatchExecutor.BATCH_UPDATE_RETURN_VALUE) {
            rows.report(statement, arguments[1], count);
        } else if (ids.awaitsRows()) {
            ids.batched(executor, true);
        }
        if (result instanceof List<?> && ids.hasUncommitted()) {
            filler.forEachMember(result, ids::copied);
        }
        return result;
    }

    /** A cursor or a result handler hides how many rows a query returned. */
    private static int rowsOf(Object result, Object[] arguments) {
        return result instanceof List<?> list && arguments[3] == null ? list.size() : Statement.SUCCESS_NO_INFO;
    }

    /** Any kind of statement can insert, as a select with {@code insert ... returning} does. */
    private boolean needsIds(MappedStatement statement, Object parameter) {
        if (statement.getSqlCommandType() == SqlCommandType.INSERT) {
            return true;
        }
        List<SequenceMember> unset = filler.unset(parameter);
        SqlEffect effect = unset.isEmpty() ? SqlEffect.NO_INSERT : effectOf(statement, parameter);
        if (effect == SqlEffect.UPSERT) {
            throw unset.get(0).unsetInUpsert(statement.getId());
        }
        if (effect == SqlEffect.NO_INSERT && statement.getSqlCommandType() == SqlCommandType.UPDATE) {
            // A deferred member needs an ID only if it is a record's, and holds a number that may be another row's by
            // now.
            unset.stream().filter(SequenceMember::isDeferred).findFirst().ifPresent(member -> {
                throw member.unfilled("a rollback has given its number back", "Call IdGenerators.assign again.");
            });
        }
        return effect == SqlEffect.INSERT;
    }

    private static SqlEffect effectOf(MappedStatement statement, Object parameter) {
        try {
            return SqlEffect.of(statement.getBoundSql(parameter).getSql());
        } catch (PersistenceException e) {
            // The SQL may need a parameter that a later plug-in adds. If not, MyBatis meets the same fault and reports
            // it.
            return SqlEffect.NO_INSERT;
        }
    }

    private Object fillAndProceed(Invocation invocation, MappedStatement statement, OrmSession session)
            throws ReflectiveOperationException {
        Object[] arguments = invocation.getArgs();
        List<SequenceMember> unset = filler.unset(arguments[1]);
        Batches batches = new Batches(unset);
        if (statement.getSqlCommandType() != SqlCommandType.INSERT
                || unset.stream().noneMatch(automatic::feeds)) {
            arguments[1] = fill(arguments[1], session, batches, member -> true);
            return invocation.proceed();
        }
        // The application's handler sees the keys, as in its regular run. Gapless numbers keep their order.
        arguments[1] =
                fill(arguments[1], session, batches, member -> !automatic.feeds(member) && !ids.isGapless(member));
        try {
            automatic.runEarly(statement, arguments[1]);
            arguments[1] = fill(arguments[1], session, batches, member -> true);
            return invocation.proceed();
        } finally {
            automatic.end();
        }
    }

    private Object fill(Object parameter, OrmSession session, Batches batches, Predicate<SequenceMember> members) {
        Object filled = batches.during(() -> filler.fill(parameter, session, members));
        if (parameter instanceof ParamMap<?> && !(filled instanceof ParamMap<?>)) {
            // The copy is a plain map, but MyBatis recognizes named parameters only in a ParamMap.
            ParamMap<Object> named = new ParamMap<>();
            ((Map<?, ?>) filled).forEach((name, value) -> named.put((String) name, value));
            return named;
        }
        return filled;
    }
}
