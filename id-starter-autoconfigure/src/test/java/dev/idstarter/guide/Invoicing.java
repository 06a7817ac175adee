package dev.idstarter.guide;

import dev.idstarter.IdGenerators;
import dev.idstarter.IdSeries;
import dev.idstarter.ParsedId;
import dev.idstarter.SeriesAudit;
import dev.idstarter.SeriesFormat;
import dev.idstarter.guide.Invoice.Kind;
import jakarta.persistence.EntityManager;
import jakarta.persistence.LockModeType;
import java.time.LocalDate;
import java.time.Month;
import java.time.ZoneId;
import java.util.List;
import org.springframework.beans.factory.annotation.Qualifier;
import org.springframework.transaction.annotation.Isolation;
import org.springframework.transaction.annotation.Transactional;

/** The service of docs/guides/multi-tenant-invoices.md. */
public class Invoicing {

    private final EntityManager entities;
    private final IdGenerators generators;
    private final IdSeries invoices;

    Invoicing(EntityManager entities, IdGenerators generators, @Qualifier("invoice") IdSeries invoices) {
        this.entities = entities;
        this.generators = generators;
        this.invoices = invoices;
    }

    @Transactional
    public String finalise(long id, LocalDate issuedOn) {
        Invoice invoice = entities.find(Invoice.class, id);
        entities.refresh(invoice, LockModeType.PESSIMISTIC_WRITE);
        if (invoice.number == null) {
            invoice.issuedOn = issuedOn;
            generators.assign(invoice);
        }
        return invoice.number;
    }

    public record Settings(String template, Month fiscalYearStarts, ZoneId zone) {

        SeriesFormat format() {
            return SeriesFormat.of(template).fiscalYearStarts(fiscalYearStarts).zone(zone);
        }
    }

    public SeriesFormat current(String tenant, Kind kind) {
        return invoices.in(tenant, kind.name()).currentFormat();
    }

    public String preview(String tenant, Kind kind, Settings settings) {
        return invoices.in(tenant, kind.name()).preview(settings.format());
    }

    @Transactional
    public void save(String tenant, Kind kind, Settings settings) {
        invoices.in(tenant, kind.name()).useFormat(settings.format());
    }

    @Transactional
    public String credit(long invoiceId, LocalDate issuedOn) {
        Invoice note = new Invoice();
        note.tenant = entities.find(Invoice.class, invoiceId).tenant;
        note.kind = Kind.CN;
        note.issuedOn = issuedOn;
        entities.persist(generators.assign(note));
        return note.number;
    }

    @Transactional
    public void takeOver(String tenant, Kind kind, Settings settings, String lastNumber) {
        IdSeries series = invoices.in(tenant, kind.name());
        series.useFormat(settings.format());
        ParsedId last = series.parse(lastNumber);
        last.date().map(series::on).orElse(series).continueAfter(last.number());
    }

    @Transactional(readOnly = true, isolation = Isolation.REPEATABLE_READ)
    public SeriesAudit audit(String tenant, Kind kind, LocalDate firstDay, LocalDate lastDay) {
        String query = "select number from Invoice where tenant = ?1 and kind = ?2"
                + " and issuedOn between ?3 and ?4 and number is not null";
        List<String> numbers = entities.createQuery(query, String.class)
                .setParameter(1, tenant)
                .setParameter(2, kind)
                .setParameter(3, firstDay)
                .setParameter(4, lastDay)
                .getResultList();
        return invoices.in(tenant, kind.name()).on(firstDay).audit(numbers);
    }
}
