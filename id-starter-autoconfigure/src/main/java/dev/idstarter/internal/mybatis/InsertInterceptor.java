package dev.idstarter.internal.mybatis;

import dev.idstarter.internal.entity.EntityFiller;
import dev.idstarter.internal.entity.EntityIds;
import dev.idstarter.internal.entity.SequenceMember;
import java.lang.reflect.Field;
import java.lang.reflect.Method;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import org.apache.ibatis.binding.MapperMethod.ParamMap;
import org.apache.ibatis.exceptions.PersistenceException;
import org.apache.ibatis.executor.Executor;
import org.apache.ibatis.mapping.MappedStatement;
import org.apache.ibatis.mapping.SqlCommandType;
import org.apache.ibatis.plugin.Interceptor;
import org.apache.ibatis.plugin.Intercepts;
import org.apache.ibatis.plugin.Invocation;
import org.apache.ibatis.plugin.Signature;
import org.apache.ibatis.session.ResultHandler;
import org.apache.ibatis.session.RowBounds;
import org.springframework.core.ResolvableType;

/**
 * Fills the parameter of an insert. The executor is reached before dynamic SQL is built and before MyBatis-Plus assigns
 * keys, so both see the ID.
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
            args = {MappedStatement.class, Object.class, RowBounds.class})
})
final class InsertInterceptor implements Interceptor {

    private final EntityFiller filler;

    InsertInterceptor(EntityIds ids) {
        // A mapper returns no copy, so even a final field is filled in place, as MyBatis does with a generated key.
        this.filler = new EntityFiller(ids, InsertInterceptor::holdsRows, type -> false);
    }

    /** A reference to a single object is usually to a row that exists already, so it is not followed. */
    private static boolean holdsRows(Field field) {
        Class<?> type = field.getType();
        return type.isArray() || Collection.class.isAssignableFrom(type) || Map.class.isAssignableFrom(type);
    }

    void check(Class<?> mapper) {
        for (Method method : mapper.getMethods()) {
            for (int i = 0; i < method.getParameterCount(); i++) {
                filler.check(ResolvableType.forMethodParameter(method, i, mapper));
            }
        }
    }

    @Override
    public Object intercept(Invocation invocation) throws Throwable {
        Object[] arguments = invocation.getArgs();
        if (arguments[1] != null && needsIds((MappedStatement) arguments[0], arguments[1])) {
            arguments[1] = fill(arguments[1]);
        }
        return invocation.proceed();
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

    private Object fill(Object parameter) {
        Object filled = filler.fill(parameter);
        if (parameter instanceof ParamMap<?> && !(filled instanceof ParamMap<?>)) {
            // MyBatis knows named parameters by this class.
            ParamMap<Object> named = new ParamMap<>();
            ((Map<?, ?>) filled).forEach((name, value) -> named.put((String) name, value));
            return named;
        }
        return filled;
    }
}
