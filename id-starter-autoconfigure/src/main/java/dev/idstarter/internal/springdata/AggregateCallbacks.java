package dev.idstarter.internal.springdata;

import dev.idstarter.IdGenerationException;
import dev.idstarter.internal.entity.EntityFiller;
import dev.idstarter.internal.entity.EntityIds;
import dev.idstarter.internal.entity.Inserter;
import dev.idstarter.internal.entity.SequenceMember;
import java.lang.reflect.Field;
import java.lang.reflect.Modifier;
import java.util.ArrayList;
import java.util.List;
import org.springframework.beans.factory.BeanFactoryInitializer;
import org.springframework.beans.factory.ListableBeanFactory;
import org.springframework.core.Ordered;
import org.springframework.core.ResolvableType;
import org.springframework.core.annotation.AnnotatedElementUtils;
import org.springframework.data.annotation.Id;
import org.springframework.data.annotation.Transient;
import org.springframework.data.relational.core.conversion.DbAction;
import org.springframework.data.relational.core.conversion.MutableAggregateChange;
import org.springframework.data.relational.core.mapping.Embedded;
import org.springframework.data.relational.core.mapping.event.AfterConvertCallback;
import org.springframework.data.relational.core.mapping.event.AfterSaveCallback;
import org.springframework.data.relational.core.mapping.event.BeforeConvertCallback;
import org.springframework.data.relational.core.mapping.event.BeforeSaveCallback;
import org.springframework.data.repository.Repository;
import org.springframework.util.ReflectionUtils;

/**
 * Fills an aggregate in two steps. The key and the child entities must be ready before Spring Data plans its statements,
 * but only the plan tells whether the root is inserted or updated. Children are inserted in both cases.
 */
public final class AggregateCallbacks
        implements BeforeConvertCallback<Object>,
                BeforeSaveCallback<Object>,
                AfterSaveCallback<Object>,
                AfterConvertCallback<Object>,
                BeanFactoryInitializer<ListableBeanFactory>,
                Ordered {

    /** A callback is not told which data source it serves. */
    private static final Inserter TEMPLATE = () -> null;

    private final EntityIds ids;
    private final EntityFiller filler;

    public AggregateCallbacks(EntityIds ids) {
        this.ids = ids;
        this.filler = new EntityFiller(
                ids, field -> !AnnotatedElementUtils.isAnnotated(field, Transient.class), this::isImmutable);
    }

    /**
     * The annotated members decide, so that a caller who can see them change still does. Without any, the key does, as
     * Spring Data sets a final one on a copy; and without a key, all fields.
     */
    private boolean isImmutable(Class<?> type) {
        List<SequenceMember> members = ids.members(type);
        if (!members.isEmpty()) {
            return members.stream().anyMatch(SequenceMember::isFinal);
        }
        List<Field> fields = new ArrayList<>();
        ReflectionUtils.doWithFields(
                type, fields::add, field -> (field.getModifiers() & (Modifier.STATIC | Modifier.TRANSIENT)) == 0);
        List<Field> keys = fields.stream()
                .filter(field -> AnnotatedElementUtils.isAnnotated(field, Id.class))
                .toList();
        return (keys.isEmpty() ? fields : keys).stream().allMatch(field -> Modifier.isFinal(field.getModifiers()));
    }

    /** Runs before the application's beans are created, so a refusal leaves the store as it was. */
    @Override
    public void initialize(ListableBeanFactory beans) {
        for (String name : beans.getBeanNamesForType(Repository.class, true, false)) {
            filler.check(ResolvableType.forClass(beans.getType(name, false))
                    .as(Repository.class)
                    .getGeneric(0));
        }
    }

    @Override
    public Object onBeforeConvert(Object root) {
        return filler.fill(
                root,
                TEMPLATE,
                member -> member.propertyHas(Id.class) && (member.isPrimitive() || member.get(root) == null),
                field -> !AnnotatedElementUtils.isAnnotated(field, Embedded.class));
    }

    @Override
    public Object onBeforeSave(Object root, MutableAggregateChange<Object> change) {
        List<DbAction<?>> plan = new ArrayList<>();
        change.forEachAction(plan::add);
        if (plan.stream().anyMatch(DbAction.InsertRoot.class::isInstance)) {
            return filler.fill(root, TEMPLATE);
        }
        // An upsert is told by what it is not, since Spring Data 3.5 has no class for it.
        if (plan.stream().noneMatch(DbAction.UpdateRoot.class::isInstance)) {
            List<SequenceMember> unset = filler.unset(root);
            if (!unset.isEmpty()) {
                throw unset.get(0).unsetInUpsert("JdbcAggregateTemplate.upsert");
            }
        }
        for (SequenceMember member : ids.members(root.getClass())) {
            if (member.propertyHas(Id.class) && !member.isSetOn(root)) {
                throw new IdGenerationException(member.label()
                        + " is zero or empty, which Spring Data JDBC takes for the key of a stored row."
                        + " Leave it null, or call JdbcAggregateTemplate.insert.");
            }
        }
        return root;
    }

    /** The root may be a further copy by now, with a generated key or a version. */
    @Override
    public Object onAfterSave(Object root) {
        if (ids.hasUncommitted()) {
            filler.forEachMember(root, ids::inserted);
        }
        return root;
    }

    @Override
    public Object onAfterConvert(Object loaded) {
        if (ids.hasUncommitted()) {
            filler.forEachMember(loaded, ids::copied);
        }
        return loaded;
    }

    /** Ahead of the application's callbacks that have no order, so that they see the IDs. */
    @Override
    public int getOrder() {
        return 0;
    }
}
