package dev.idstarter.internal.mybatis;

import dev.idstarter.internal.entity.EntityFiller;
import dev.idstarter.internal.entity.EntityIds;
import java.lang.reflect.Field;
import java.lang.reflect.Method;
import java.util.Collection;
import java.util.Map;
import org.apache.ibatis.binding.MapperMethod.ParamMap;
import org.apache.ibatis.executor.Executor;
import org.apache.ibatis.mapping.MappedStatement;
import org.apache.ibatis.mapping.SqlCommandType;
import org.apache.ibatis.plugin.Interceptor;
import org.apache.ibatis.plugin.Intercepts;
import org.apache.ibatis.plugin.Invocation;
import org.apache.ibatis.plugin.Signature;
import org.springframework.core.ResolvableType;

/**
 * Fills the parameter of an insert. The executor is reached before dynamic SQL is built and before MyBatis-Plus assigns
 * keys, so both see the ID.
 */
@Intercepts(
        @Signature(
                type = Executor.class,
                method = "update",
                args = {MappedStatement.class, Object.class}))
final class InsertInterceptor implements Interceptor {

    private final EntityFiller filler;

    InsertInterceptor(EntityIds ids) {
        this.filler = new EntityFiller(ids, InsertInterceptor::holdsRows);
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
        if (((MappedStatement) arguments[0]).getSqlCommandType() == SqlCommandType.INSERT && arguments[1] != null) {
            arguments[1] = fill(arguments[1]);
        }
        return invocation.proceed();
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
