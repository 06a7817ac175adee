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
 * ignore} may not.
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
        if (parameter == null || !ids.awaitsInserts()) {
            return;
        }
        Map<SequenceMember, List<Object>> waiting = new HashMap<>();
        filler.forEachMember(parameter, (member, entity) -> {
            if (ids.awaitsInsert(member, entity)) {
                waiting.computeIfAbsent(member, key -> new ArrayList<>()).add(entity);
            }
        });
        if (waiting.isEmpty()) {
            return;
        }
        BoundSql sql = statement.getBoundSql(parameter);
        if (statement.getSqlCommandType() != SqlCommandType.INSERT
                && SqlEffect.of(sql.getSql()) == SqlEffect.NO_INSERT) {
            return;
        }
        Set<@Nullable Object> bound = boundValues(statement.getConfiguration().newMetaObject(parameter), sql);
        waiting.forEach((member, entities) -> {
            entities.removeIf(entity -> !bound.contains(member.get(entity)));
            if (rows < 0 || rows >= entities.size()) {
                entities.forEach(entity -> ids.inserted(member, entity));
            }
        });
    }

    private static Set<@Nullable Object> boundValues(MetaObject parameter, BoundSql sql) {
        Set<@Nullable Object> values = new HashSet<>();
        for (ParameterMapping mapping : sql.getParameterMappings()) {
            String name = mapping.getProperty();
            Object value =
                    sql.hasAdditionalParameter(name) ? sql.getAdditionalParameter(name) : parameter.getValue(name);
            if (value instanceof String || value instanceof Number) {
                values.add(value);
            }
        }
        return values;
    }
}
