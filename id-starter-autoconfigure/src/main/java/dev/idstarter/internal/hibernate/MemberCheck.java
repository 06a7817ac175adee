package dev.idstarter.internal.hibernate;

import static dev.idstarter.internal.Text.quote;

import dev.idstarter.internal.entity.Property;
import dev.idstarter.internal.entity.PropertyPath;
import dev.idstarter.internal.entity.SequenceMember;
import jakarta.persistence.Entity;
import jakarta.persistence.Id;
import java.util.List;
import org.hibernate.mapping.PersistentClass;
import org.springframework.util.ClassUtils;

/** Refuses an annotated member of an entity that Hibernate would not store, or could not number as it is written. */
final class MemberCheck {

    /** These get their value after the entity has been numbered, and replace one that the application has set. */
    private static final List<String> FILLED_LATER = List.of(
            "org.springframework.data.annotation.CreatedDate",
            "org.springframework.data.annotation.CreatedBy",
            "org.springframework.data.annotation.LastModifiedDate",
            "org.springframework.data.annotation.LastModifiedBy",
            "org.hibernate.annotations.CreationTimestamp",
            "org.hibernate.annotations.UpdateTimestamp",
            "org.hibernate.annotations.CurrentTimestamp");

    private MemberCheck() {}

    static void check(PersistentClass entity, SequenceMember member) {
        if (!member.has(Id.class)) {
            checkColumn(entity, member);
        } else if (member.isDeferred()) {
            throw member.refusal("is the key, and a row can't be inserted without one.", "Remove deferred = true.");
        }
        if (!member.isDeferred()) {
            member.scopeAndDate().forEach(path -> refuseFilledLater(member, path));
        }
    }

    private static void checkColumn(PersistentClass entity, SequenceMember column) {
        var mapped = entity.getPropertyClosure().stream()
                .filter(each -> each.getName().equals(column.property()) && each.getValueGeneratorCreator() != null)
                .findFirst()
                .orElseThrow(() -> column.refusal(
                        "Hibernate does not map from there.",
                        "Put it on a persistent attribute: on the field where @Id is on a field, else on the getter."));
        if (column.isDeferred() && !mapped.getValue().hasAnyUpdatableColumns()) {
            throw column.refusal("is deferred, but no update can write it.", "Remove updatable = false.");
        }
    }

    /** A path that leads on to another entity finds its values filled. */
    private static void refuseFilledLater(SequenceMember member, PropertyPath path) {
        for (Property step : path.steps()) {
            for (String annotation : FILLED_LATER) {
                if (step.annotation(annotation).isPresent()) {
                    throw member.refusal(
                            "reads " + quote(path.text()) + ". JPA fills that @" + ClassUtils.getShortName(annotation)
                                    + " only after the number is taken.",
                            "Name a property that you set before you save. For today's date, leave date out. Or set"
                                    + " deferred = true, and call IdGenerators.assign once the row is inserted.");
                }
            }
            if (step.type().toClass().isAnnotationPresent(Entity.class)) {
                return;
            }
        }
    }
}
