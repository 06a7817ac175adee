package dev.idstarter.internal.hibernate;

import dev.idstarter.internal.entity.SequenceMember;
import jakarta.persistence.Id;
import java.util.List;
import org.hibernate.engine.spi.LoadQueryInfluencers;
import org.hibernate.query.spi.QueryOptions;
import org.hibernate.query.spi.QueryParameterBindings;
import org.hibernate.query.sqm.internal.DomainParameterXref;
import org.hibernate.query.sqm.sql.SqmTranslator;
import org.hibernate.query.sqm.sql.SqmTranslatorFactory;
import org.hibernate.query.sqm.sql.StandardSqmTranslatorFactory;
import org.hibernate.query.sqm.tree.SqmDmlStatement;
import org.hibernate.query.sqm.tree.insert.SqmInsertStatement;
import org.hibernate.query.sqm.tree.select.SqmSelectStatement;
import org.hibernate.sql.ast.spi.SqlAstCreationContext;
import org.hibernate.sql.ast.tree.MutationStatement;
import org.hibernate.sql.ast.tree.select.SelectStatement;

/**
 * Refuses an HQL or criteria insert that leaves out an annotated column, since Hibernate generates only its key. No event
 * reports such a statement, so this class wraps the translator that Hibernate would have chosen. Public, as
 * Hibernate creates it by name.
 */
public final class HqlInsertCheck implements SqmTranslatorFactory {

    private final SqmTranslatorFactory standard = new StandardSqmTranslatorFactory();

    @Override
    public SqmTranslator<SelectStatement> createSelectTranslator(
            SqmSelectStatement<?> statement,
            QueryOptions options,
            DomainParameterXref parameters,
            QueryParameterBindings bindings,
            LoadQueryInfluencers influencers,
            SqlAstCreationContext context,
            boolean deduplicate) {
        return translators(influencers)
                .createSelectTranslator(statement, options, parameters, bindings, influencers, context, deduplicate);
    }

    @Override
    public SqmTranslator<? extends MutationStatement> createMutationTranslator(
            SqmDmlStatement<?> statement,
            QueryOptions options,
            DomainParameterXref parameters,
            QueryParameterBindings bindings,
            LoadQueryInfluencers influencers,
            SqlAstCreationContext context) {
        if (statement instanceof SqmInsertStatement<?> insert) {
            List<String> listed = insert.getInsertionTargetPaths().stream()
                    .map(path -> path.getNavigablePath().getLocalName())
                    .toList();
            for (SequenceMember member : SequenceMember.in(statement.getTarget().getJavaType())) {
                if (!member.has(Id.class) && !member.isDeferred() && !listed.contains(member.property())) {
                    throw member.unfilled(
                            "an HQL insert fills only the key",
                            "List " + member.property() + " in the statement, or persist the entity.");
                }
            }
        }
        return translators(influencers)
                .createMutationTranslator(statement, options, parameters, bindings, influencers, context);
    }

    private SqmTranslatorFactory translators(LoadQueryInfluencers influencers) {
        SqmTranslatorFactory ofDialect =
                influencers.getSessionFactory().getJdbcServices().getDialect().getSqmTranslatorFactory();
        return ofDialect != null ? ofDialect : standard;
    }
}
