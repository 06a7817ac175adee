package dev.idstarter.internal.format;

import java.time.LocalDate;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Prints any format. It is immutable. */
final class TemplateStamp extends IdPrinter {

    private final Numbering numbering;
    private final Scrambler.@Nullable Permutation permutation;
    private final int prefixEnd;
    private final String head;
    private final String tail;
    private final String dateBefore;
    private final String dateAfter;

    private TemplateStamp(IdFormat format, LocalDate day, List<String> scope) {
        super(day);
        Template template = format.template();
        this.numbering = format.numbering();
        this.permutation = numbering.permutation(format.reset().periodOf(day), scope);
        this.prefixEnd = format.prefix().length();
        this.head = format.prefix() + template.beforeNumber(day, scope);
        this.tail = template.afterNumber(day, scope);
        this.dateBefore = template.dateBeforeNumber(day);
        this.dateAfter = template.dateAfterNumber(day);
    }

    /** Keeps this class unloaded where all formats are short, so that the JIT calls their stamps without a type check. */
    static IdPrinter of(IdFormat format, LocalDate day, List<String> scope) {
        return new TemplateStamp(format, day, scope);
    }

    @Override
    public IdPrinter copy() {
        return this;
    }

    @Override
    public long toLong(long number) {
        String id = toText(number);
        return Long.parseLong(id, prefixEnd, id.length(), 10);
    }

    @Override
    public String toText(long number) {
        long shown = permutation == null ? number : permutation.scramble(number);
        String text = numbering.alphabet().print(shown, numbering.digits());
        return head + text + numbering.check(dateBefore, text, dateAfter) + tail;
    }
}
