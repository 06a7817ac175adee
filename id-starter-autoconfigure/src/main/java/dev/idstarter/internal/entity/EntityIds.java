package dev.idstarter.internal.entity;

import dev.idstarter.IdGenerators;
import dev.idstarter.internal.TagCatalog;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Supplier;
import org.springframework.util.function.SingletonSupplier;

/** Joins annotated members to the tags of one application context. */
public final class EntityIds {

    private final TagCatalog catalog;
    private final SingletonSupplier<IdGenerators> generators;
    private final Map<Class<?>, List<SequenceMember>> checked = new ConcurrentHashMap<>();

    /** The generators are looked up at the first ID: they wait for the database, which may wait for the entities. */
    public EntityIds(TagCatalog catalog, Supplier<IdGenerators> generators) {
        this.catalog = catalog;
        this.generators = SingletonSupplier.of(generators);
    }

    /** The annotated members of a class, each checked against the configuration. This touches no store. */
    public List<SequenceMember> members(Class<?> type) {
        return checked.computeIfAbsent(type, this::check);
    }

    public Object next(SequenceMember member) {
        return member.takeFrom(generators.obtain().get(member.tag()));
    }

    private List<SequenceMember> check(Class<?> type) {
        List<SequenceMember> members = SequenceMember.in(type);
        members.forEach(member -> catalog.check(member.tag(), member.type(), member.label()));
        return members;
    }
}
