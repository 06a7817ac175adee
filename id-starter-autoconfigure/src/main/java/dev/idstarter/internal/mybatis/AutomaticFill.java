package dev.idstarter.internal.mybatis;

import dev.idstarter.internal.entity.EntityFiller;
import dev.idstarter.internal.entity.Property;
import dev.idstarter.internal.entity.SequenceMember;
import java.lang.reflect.Field;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Stream;
import org.apache.ibatis.mapping.BoundSql;
import org.apache.ibatis.mapping.MappedStatement;
import org.springframework.core.annotation.MergedAnnotation;
import org.springframework.util.ReflectionUtils;

/**
 * MyBatis-Plus fills a scope or a date when it creates the parameter handler. The SQL is built by then, and needs the
 * number. So its filling is run once beforehand, and what the number was taken for is put back after the regular run,
 * which might give another day.
 */
final class AutomaticFill {

    private static final String TABLE_FIELD = "com.baomidou.mybatisplus.annotation.TableField";

    private final EntityFiller filler;
    private final Map<SequenceMember, List<Field>> filledFields = new ConcurrentHashMap<>();

    /** From {@link #runEarly} to the end of the statement, since MyBatis passes nothing else along to a plug-in. */
    @SuppressWarnings("ThreadLocalUsage") // One per context.
    private final ThreadLocal<List<Runnable>> restorers = new ThreadLocal<>();

    AutomaticFill(EntityFiller filler) {
        this.filler = filler;
    }

    boolean feeds(SequenceMember member) {
        return !fieldsOf(member).isEmpty();
    }

    private List<Field> fieldsOf(SequenceMember member) {
        return filledFields.computeIfAbsent(
                member,
                key -> member.scopeAndDate().stream()
                        .map(path -> path.steps().get(0))
                        .filter(AutomaticFill::isFilled)
                        .flatMap(property -> Stream.ofNullable(property.field()))
                        .filter(Field::trySetAccessible)
                        .toList());
    }

    private static boolean isFilled(Property property) {
        MergedAnnotation<?> mapping = property.annotation(TABLE_FIELD);
        return mapping.isPresent()
                && mapping.getValue("fill").orElseThrow().toString().startsWith("INSERT");
    }

    /** The caller must go on to {@link #end}. */
    void runEarly(MappedStatement statement, Object parameter) {
        List<Runnable> unsetKeys = new ArrayList<>();
        filler.forEachMember(parameter, (member, entity) -> {
            if (member.isDueOn(entity) && !(entity instanceof Record)) {
                Object unset = member.get(entity);
                unsetKeys.add(() -> member.set(entity, unset));
            }
        });
        BoundSql none = new BoundSql(statement.getConfiguration(), "", List.of(), parameter);
        statement.getLang().createParameterHandler(statement, parameter, none);
        // MyBatis-Plus has given an empty key an ID of its own.
        unsetKeys.forEach(Runnable::run);

        List<Runnable> values = new ArrayList<>();
        filler.forEachMember(parameter, (member, entity) -> {
            for (Field field : member.isDueOn(entity) ? fieldsOf(member) : List.<Field>of()) {
                Object value = ReflectionUtils.getField(field, entity);
                values.add(() -> ReflectionUtils.setField(field, entity, value));
            }
        });
        restorers.set(values);
    }

    /** A parameter handler has been created on this thread, and has bound nothing yet. */
    void afterRegularRun() {
        List<Runnable> values = restorers.get();
        if (values != null) {
            values.forEach(Runnable::run);
        }
    }

    void end() {
        restorers.remove();
    }
}
