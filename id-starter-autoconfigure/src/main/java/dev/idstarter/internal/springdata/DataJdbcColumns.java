package dev.idstarter.internal.springdata;

import dev.idstarter.internal.columns.MappedColumn;
import dev.idstarter.internal.entity.SequenceMember;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.springframework.beans.factory.ListableBeanFactory;
import org.springframework.data.mapping.PersistentPropertyPath;
import org.springframework.data.relational.core.dialect.Dialect;
import org.springframework.data.relational.core.mapping.AggregatePath;
import org.springframework.data.relational.core.mapping.RelationalMappingContext;
import org.springframework.data.relational.core.mapping.RelationalPersistentEntity;
import org.springframework.data.relational.core.mapping.RelationalPersistentProperty;
import org.springframework.data.relational.core.sql.IdentifierProcessing;

/** The columns of the annotated members that Spring Data JDBC maps, on the primary data source. */
public record DataJdbcColumns(ListableBeanFactory beans) implements Supplier<List<MappedColumn>> {

    @Override
    public List<MappedColumn> get() {
        List<MappedColumn> columns = new ArrayList<>();
        for (RelationalMappingContext context : beans.getBeansOfType(RelationalMappingContext.class, false, false)
                .values()) {
            if (DataModule.of(context.getClass()) == DataModule.JDBC) {
                context.getPersistentEntities().forEach(root -> addColumns(context, root, columns));
            }
        }
        return columns;
    }

    /** A path names the table and the prefix that an embedded or child entity has within this aggregate. */
    private void addColumns(
            RelationalMappingContext context, RelationalPersistentEntity<?> root, List<MappedColumn> columns) {
        for (PersistentPropertyPath<RelationalPersistentProperty> found :
                context.findPersistentPropertyPaths(root.getType(), property -> memberOf(property) != null)) {
            Dialect dialect = beans.getBeanProvider(Dialect.class).getIfUnique();
            if (dialect == null) {
                return;
            }
            IdentifierProcessing quoting = dialect.getIdentifierProcessing();
            AggregatePath path = context.getAggregatePath(found);
            columns.add(Objects.requireNonNull(memberOf(found.getLeafProperty()))
                    .column(
                            null,
                            path.getTableInfo().qualifiedTableName().toSql(quoting),
                            path.getColumnInfo().name().toSql(quoting),
                            scope -> {
                                AggregatePath part = within(path.getParentPath(), scope);
                                return part == null
                                        ? null
                                        : part.getColumnInfo().name().toSql(quoting);
                            }));
        }
    }

    private static @Nullable SequenceMember memberOf(RelationalPersistentProperty property) {
        return SequenceMember.in(property.getOwner().getType()).stream()
                .filter(member -> member.property().equals(property.getName()))
                .findFirst()
                .orElse(null);
    }

    /** The column of a path that stays in the owner's row: through embedded entities, and to the key of a reference. */
    private static @Nullable AggregatePath within(AggregatePath owner, String path) {
        String[] steps = path.split("\\.", 2);
        RelationalPersistentProperty property = owner.getRequiredLeafEntity().getPersistentProperty(steps[0]);
        if (property == null) {
            return null;
        }
        AggregatePath next = owner.append(property);
        if (steps.length == 1 || (property.isAssociation() && steps[1].equals("id"))) {
            return next;
        }
        return property.isEmbedded() ? within(next, steps[1]) : null;
    }
}
