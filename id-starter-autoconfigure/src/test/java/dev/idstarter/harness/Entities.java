package dev.idstarter.harness;

import dev.idstarter.IdGenerators;
import dev.idstarter.internal.TagCatalog;
import dev.idstarter.internal.columns.EntityColumns;
import dev.idstarter.internal.entity.Batches;
import dev.idstarter.internal.entity.EntityFiller;
import dev.idstarter.internal.entity.EntityIds;
import java.util.List;
import org.springframework.context.ApplicationContext;

/** Treats annotated objects as a persistence framework on this node would, but has no table for them. */
public final class Entities {

    public final EntityIds ids;
    private final EntityFiller filler;

    public Entities(Node node) {
        ApplicationContext beans = node.context();
        ids = new EntityIds(
                beans.getBean(TagCatalog.class),
                () -> beans.getBean(IdGenerators.class),
                () -> null,
                beans.getBean(EntityColumns.class));
        filler = new EntityFiller(ids, field -> false, type -> false);
    }

    /** Fills one entity, whose row is not written yet. */
    public <T> T persist(T entity) {
        filler.fill(entity, () -> null);
        return entity;
    }

    /** Fills entities that come as one list. */
    public <T> List<T> persistAtOnce(List<T> entities) {
        new Batches(filler.unset(entities)).during(() -> filler.fill(entities, () -> null));
        return entities;
    }

    /** Reports that the rows are written. */
    public void flush(List<?> entities) {
        filler.forEachMember(entities, ids::stored);
    }
}
