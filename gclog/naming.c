#include "gclog/naming.h"

#include "gclog/scan.h"

static void append_part(char name[GC_NAME_BYTES], const char *text, size_t length) {
    size_t used = strlen(name);
    if (length > GC_NAME_BYTES - 1 - used) length = GC_NAME_BYTES - 1 - used;
    memcpy(name + used, text, length);
    name[used + length] = 0;
}

void name_append(char name[GC_NAME_BYTES], const char *text) {
    append_part(name, text, strlen(text));
}

void take_name(const char **at, gc_event *event) {
    const char *end = *at;
    for (const char *next = *at; is_letter(*next) || *next == ' ' || (*next == '-' && is_letter(next[1]));
         next++) {
        if (*next != ' ') end = next + 1;
        /* JDK 8's Shenandoah runs its next sentence into the name. */
        if (*next >= 'a' && next[1] >= 'A' && next[1] <= 'Z') break;
    }
    append_part(event->kind, *at, (size_t)(end - *at));
    *at = end;
}

/* At its closing bracket; System.gc() has brackets inside. */
static const char *end_of_qualifier(const char *at) {
    for (size_t depth = 0, i = 0; at[i] && i < 2 * GC_NAME_BYTES; i++) {
        depth += at[i] == '(';
        if (at[i] == ')' && --depth == 0) return at + i;
    }
    return NULL;
}

void take_qualifiers(const char **at, gc_event *event) {
    static const char of_kind[] =
        "(Normal)|(Mixed)|(Concurrent Start)|(Prepare Mixed)|(Concurrent End)|(young)|(mixed)|(initial-mark)|"
        "(Young)|(Old)|(Global)|(YOUNG)|(OLD)|(GLOBAL)|(CMS Initial Mark)";
    static const char dropped[] = "(unload classes)|(process weakrefs)|(update refs)|(Major)";
    for (const char *open = after_spaces(*at), *close; *open == '(' && (close = end_of_qualifier(open));
         open = after_spaces(*at)) {
        *at = close + 1;
        if (is_digit(open[1]) || begins_with_any(open, dropped)) continue;
        if (begins_with_any(open, of_kind) || begins(event->kind, "Pause Degenerated")) {
            name_append(event->kind, " ");
            append_part(event->kind, open, (size_t)(*at - open));
        } else {
            if (*event->cause) name_append(event->cause, ", ");
            append_part(event->cause, open + 1, (size_t)(close - open - 1));
        }
    }
}

const char *end_of_upgrade(const char *text) {
    bool is_upgrade = take(&text, "Degenerated GC upgrading to Full GC") ||
                      take(&text, "Cannot finish degeneration, upgrading to Full GC") ||
                      take(&text, "Cancelling GC: Upgrade To Full GC");
    return is_upgrade ? text : NULL;
}

gc_collector collector_of_event(const gc_event *event) {
    const char *kind = event->kind;
    if (begins_with_any(kind, "Pause Init Mark|Pause Init Update|Pause Final|Pause Degenerated|Concurrent "
                              "evacuation|Concurrent marking"))
        return SHENANDOAH;
    if (begins_with_any(kind,
                        "Pause Mark |Pause Relocate|Garbage Collection|Major Collection|Minor Collection") ||
        event->type == GC_STALL)
        return ZGC;
    if (begins(event->cause, "G1 ") || event->type == GC_CYCLE ||
        begins_with_any(kind,
                        "Pause Cleanup|Pause Mixed|Pause Young (|GC pause|GC remark|GC cleanup|concurrent-"))
        return G1;
    if (strstr(kind, "CMS") || begins(kind, "Concurrent Sweep") ||
        (begins(kind, "Pause Initial Mark") && !*event->cause))
        return CMS;
    return begins(event->cause, "Ergonomics") ? PARALLEL : NO_COLLECTOR;
}

gc_collector collector_of_generation(const char *text) {
    if (begins_with_any(text, "PSYoungGen|ParOldGen|PSOldGen")) return PARALLEL;
    if (begins_with_any(text, "ParNew|ASParNew|CMS")) return CMS;
    if (begins_with_any(text, "DefNew|Tenured")) return SERIAL;
    return begins(text, "Eden regions") ? G1 : NO_COLLECTOR;
}
