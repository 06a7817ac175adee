package dev.idstarter.internal.mybatis;

import dev.idstarter.internal.entity.EntityFiller;
import dev.idstarter.internal.entity.EntityIds;
import dev.idstarter.internal.entity.SequenceMember;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.apache.ibatis.executor.BatchResult;
import org.apache.ibatis.mapping.BoundSql;
import org.apache.ibatis.mapping.MappedStatement;
import org.apache.ibatis.mapping.ParameterMapping;
import org.apache.ibatis.mapping.SqlCommandType;
import org.apache.ibatis.reflection.MetaObject;
import org.jspecify.annotations.Nullable;

/**
 * Works out which gapless numbers a statement has stored. The statement must have bound the number, since a parameter
 * may hold children that a later statement inserts, and must have written a row for each, which an {@code insert
 * ignore} may not. A number that the application has assigned is also stored by an update, and as a plain value.
 */
record InsertedRows(EntityIds ids, EntityFiller filler) {

    void report(List<?> batches) {
        for (Object each : batches) {
            BatchResult batch = (BatchResult) each;
            int[] counts = batch.getUpdateCounts();
            for (int i = 0; i < counts.length; i++) {
                report(batch.getMappedStatement(), batch.getParameterObjects().get(i), counts[i]);
            }
        }
    }

    /** {@code rows} is negative if the driver does not know the count. */
    void report(MappedStatement statement, @Nullable Object parameter, int rows) {
        if (parameter == null || !ids.awaitsRows()) {
            return;
        }
        Map<SequenceMember, List<Object>> waiting = new HashMap<>();
        filler.forEachMember(parameter, (member, entity) -> {
            if (ids.awaitsRow(member, entity)) {
                waiting.computeIfAbsent(member, key -> new ArrayList<>()).add(entity);
            }
        });
        if (waiting.isEmpty() && !ids.hasUnsaved()) {
            return;
        }
        waiting.forEach((member, entities) -> entities.forEach(entity -> ids.copied(member, entity)));
        BoundSql sql = statement.getBoundSql(parameter);
        SqlCommandType type = statement.getSqlCommandType();
        boolean inserts = type == SqlCommandType.INSERT || SqlEffect.of(sql.getSql()) != SqlEffect.NO_INSERT;
        if (inserts && !waiting.isEmpty()) {
            Set<@Nullable Object> bound = new HashSet<>(boundValues(statement, parameter, sql));
            waiting.forEach((member, entities) -> {
                entities.removeIf(entity -> !bound.contains(member.get(entity)));
                if (rows < 0 || rows >= entities.size()) {
                    entities.forEach(entity -> ids.stored(member, entity));
                }
            });
        } else if (rows != 0 && (inserts || type == SqlCommandType.UPDATE || SqlEffect.updates(sql.getSql()))) {
            ids.saved(boundValues(statement, parameter, sql));
        }
    }

    private static List<Object> boundValues(MappedStatement statement, Object parameter, BoundSql sql) {
        MetaObject properties = statement.getConfiguration().newMetaObject(parameter);
        boolean isPlain = statement.getConfiguration().getTypeHandlerRegistry().hasTypeHandler(parameter.getClass());
        List<Object> values = new ArrayList<>();
        for (ParameterMapping mapping : sql.getParameterMappings()) {
            String name = mapping.getProperty();
            Object value = sql.hasAdditionalParameter(name)
                    ? sql.getAdditionalParameter(name)
                    : isPlain ? parameter : properties.getValue(name);
            if (value instanceof String || value instanceof Number) {
                values.add(value);
            }
        }
        return values;
    }
}
