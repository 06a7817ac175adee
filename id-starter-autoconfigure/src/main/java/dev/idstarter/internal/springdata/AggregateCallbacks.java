package dev.idstarter.internal.springdata;

import dev.idstarter.internal.entity.EntityFiller;
import dev.idstarter.internal.entity.EntityIds;
import dev.idstarter.internal.entity.SequenceMember;
import java.util.ArrayList;
import java.util.List;
import org.springframework.core.Ordered;
import org.springframework.data.annotation.Id;
import org.springframework.data.relational.core.conversion.DbAction;
import org.springframework.data.relational.core.conversion.MutableAggregateChange;
import org.springframework.data.relational.core.mapping.event.AfterConvertCallback;
import org.springframework.data.relational.core.mapping.event.AfterSaveCallback;
import org.springframework.data.relational.core.mapping.event.BeforeConvertCallback;
import org.springframework.data.relational.core.mapping.event.BeforeSaveCallback;

/**
 * Fills an aggregate in two steps. The key and the child entities must be ready before Spring Data plans its statements,
 * but only the plan tells whether the root is inserted or updated. Children are inserted in both cases.
 */
public final class AggregateCallbacks
        implements BeforeConvertCallback<Object>,
                BeforeSaveCallback<Object>,
                AfterSaveCallback<Object>,
                AfterConvertCallback<Object>,
                Ordered {

    private final EntityIds ids;
    private final EntityFiller filler;
    private final RevokedRecords revoked;

    public AggregateCallbacks(EntityIds ids, RevokedRecords revoked) {
        this.revoked = revoked;
        this.ids = ids;
        this.filler = DataModule.JDBC.filler(ids);
    }

    @Override
    public Object onBeforeConvert(Object root) {
        revoked.carryOverTo(root);
        return filler.fill(
                root,
                DataModule.UNKNOWN_SESSION,
                member -> member.propertyHas(Id.class) && (member.isPrimitive() || member.get(root) == null),
                field -> !DataModule.JDBC.embeds(field));
    }

    @Override
    public Object onBeforeSave(Object root, MutableAggregateChange<Object> change) {
        List<DbAction<?>> plan = new ArrayList<>();
        change.forEachAction(plan::add);
        if (plan.stream().anyMatch(DbAction.InsertRoot.class::isInstance)) {
            return filler.fill(root, DataModule.UNKNOWN_SESSION);
        }
        // A plan that neither inserts nor updates the root is an upsert, for which Spring Data 3.5 has no class.
        if (plan.stream().noneMatch(DbAction.UpdateRoot.class::isInstance)) {
            List<SequenceMember> unset = filler.unset(root);
            if (!unset.isEmpty()) {
                throw unset.get(0).unsetInUpsert("JdbcAggregateTemplate.upsert");
            }
        }
        for (SequenceMember member : ids.members(root.getClass())) {
            if (member.propertyHas(Id.class) && !member.isSetOn(root)) {
                throw DataModule.JDBC.unsetKeyInUpdate(member, "JdbcAggregateTemplate");
            }
        }
        return root;
    }

    /** Reports the saved root, which may be a further copy that Spring Data made to set a key or a version. */
    @Override
    public Object onAfterSave(Object root) {
        if (ids.hasUncommitted()) {
            filler.forEachMember(root, ids::stored);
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

    @Override
    public int getOrder() {
        return DataModule.CALLBACK_ORDER;
    }
}
