package dev.idstarter.internal.hibernate;

import dev.idstarter.internal.columns.MappedColumn;
import dev.idstarter.internal.entity.EntityIds;
import dev.idstarter.internal.entity.SequenceMember;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.SortedSet;
import java.util.TreeSet;
import javax.sql.DataSource;
import org.hibernate.SessionFactory;
import org.hibernate.SessionFactoryObserver;
import org.hibernate.engine.jdbc.connections.spi.ConnectionProvider;
import org.hibernate.engine.spi.SessionFactoryImplementor;
import org.hibernate.metamodel.mapping.Association;
import org.hibernate.metamodel.mapping.BasicValuedModelPart;
import org.hibernate.metamodel.mapping.EmbeddableValuedModelPart;
import org.hibernate.metamodel.mapping.EntityAssociationMapping;
import org.hibernate.metamodel.mapping.EntityDiscriminatorMapping;
import org.hibernate.metamodel.mapping.EntityMappingType;
import org.hibernate.metamodel.mapping.ForeignKeyDescriptor;
import org.hibernate.metamodel.mapping.ModelPart;
import org.hibernate.metamodel.mapping.ModelPartContainer;
import org.hibernate.persister.entity.UnionSubclassEntityPersister;
import org.jspecify.annotations.Nullable;

/** Reports the columns of a factory's annotated members, once the factory has run its DDL and has its whole mapping. */
record HibernateColumns(Map<Class<?>, List<SequenceMember>> members, EntityIds ids) implements SessionFactoryObserver {

    @Override
    public void sessionFactoryCreated(SessionFactory created) {
        SessionFactoryImplementor factory = (SessionFactoryImplementor) created;
        // A factory with a connection for each tenant has no provider. Its sessions lend theirs to the primary data
        // source.
        ConnectionProvider connections = factory.getServiceRegistry().getService(ConnectionProvider.class);
        DataSource source = connections != null && connections.isUnwrappableAs(DataSource.class)
                ? connections.unwrap(DataSource.class)
                : null;
        List<MappedColumn> columns = new ArrayList<>();
        members.forEach((type, annotated) -> annotated.forEach(member -> {
            EntityMappingType entity = factory.getMappingMetamodel().getEntityDescriptor(type);
            BasicValuedModelPart part = columnAt(entity, member.property());
            // With a table for each class, an inherited member is mapped to the union of them all.
            boolean ownTable = entity instanceof UnionSubclassEntityPersister;
            if (part != null && !(ownTable && entity.isAbstract())) {
                String table =
                        ownTable ? entity.getMappedTableDetails().getTableName() : part.getContainingTableExpression();
                columns.add(member.column(source, table, part.getSelectionExpression(), path -> {
                            BasicValuedModelPart scope = columnAt(entity, path);
                            return scope != null
                                            && isPlain(scope)
                                            && (ownTable
                                                    || scope.getContainingTableExpression()
                                                            .equals(table))
                                    ? scope.getSelectionExpression()
                                    : null;
                        })
                        .withOwnRows(ownRows(factory, entity, table, member)));
            }
        }));
        ids.columns().add(() -> columns);
    }

    /**
     * The rows of those classes of the entity's hierarchy whose member has the same tag. Null if the table has no
     * discriminator, or if a class stands for its NULL or for all its other values.
     */
    private @Nullable String ownRows(
            SessionFactoryImplementor factory, EntityMappingType entity, String table, SequenceMember member) {
        EntityDiscriminatorMapping kind = entity.getDiscriminatorMapping();
        if (kind == null
                || !kind.hasPhysicalColumn()
                || kind.isFormula()
                || !kind.getContainingTableExpression().equals(table)) {
            return null;
        }
        SortedSet<String> literals = new TreeSet<>();
        members.forEach((type, annotated) -> {
            EntityMappingType other = factory.getMappingMetamodel().getEntityDescriptor(type);
            if (other.getRootEntityDescriptor().equals(entity.getRootEntityDescriptor())
                    && annotated.stream().anyMatch(each -> each.tag().equals(member.tag()))) {
                literals.add(String.valueOf(other.getDiscriminatorSQLValue()));
            }
        });
        String column = kind.getSelectionExpression();
        return literals.contains("null") || literals.contains("not null")
                ? null
                : column + " IS NOT NULL AND " + column + " IN (" + String.join(", ", literals) + ")";
    }

    /** An attribute converter could store any value, so that a search for the scope's own would find nothing. */
    private static boolean isPlain(BasicValuedModelPart part) {
        return !part.isFormula() && part.getJdbcMapping().getValueConverter() == null;
    }

    /** The column of a path that stays in the entity's row: through embeddables, and to the key of a reference. */
    private static @Nullable BasicValuedModelPart columnAt(ModelPartContainer owner, String path) {
        int dot = path.indexOf('.');
        ModelPart part = partOf(owner, dot < 0 ? path : path.substring(0, dot));
        if (dot < 0) {
            return part instanceof BasicValuedModelPart column ? column : null;
        }
        String rest = path.substring(dot + 1);
        if (part instanceof EntityAssociationMapping reference) {
            return reference.getSideNature() == ForeignKeyDescriptor.Nature.KEY
                            && reference.getTargetKeyPropertyNames().contains(rest)
                            && ((Association) reference)
                                            .getForeignKeyDescriptor()
                                            .getKeyPart()
                                    instanceof BasicValuedModelPart key
                    ? key
                    : null;
        }
        return part instanceof EmbeddableValuedModelPart embedded ? columnAt(embedded, rest) : null;
    }

    /** The parts of an {@code @IdClass} key belong to the identifier, and not to the entity. */
    private static @Nullable ModelPart partOf(ModelPartContainer owner, String name) {
        ModelPart part = owner.findSubPart(name, null);
        return !(part instanceof BasicValuedModelPart)
                        && owner instanceof EntityMappingType entity
                        && entity.getIdentifierMapping() instanceof EmbeddableValuedModelPart key
                        && key.findSubPart(name, null) != null
                ? key.findSubPart(name, null)
                : part;
    }
}
