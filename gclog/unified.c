#include "gclog/unified.h"

#include "base/containers/array.h"
#include "gclog/naming.h"
#include "gclog/scan.h"

void unified_open(unified_reader *self, sequence *out) {
    *self = (unified_reader){.out = out, .cycle_start = NO_STAMP, .committed = NAN, .reclaimed = NAN};
}

/* In a table that a shipper exports, further fields follow the message. */
static bool ends_field(const char *at) {
    return !*at || strchr("\",;\t", *at);
}

static gc_collector collector_named(const char *name) {
    static const char *const names[] = {
        [SERIAL] = "Serial",  [PARALLEL] = "Parallel",     [CMS] = "Concurrent Mark Sweep",
        [G1] = "G1",          [SHENANDOAH] = "Shenandoah", [ZGC] = "The Z Garbage Collector",
        [EPSILON] = "Epsilon"};
    for (gc_collector each = SERIAL; each < COLLECTOR_COUNT; each++) {
        const char *at = name;
        if (take(&at, names[each]) && ends_field(at)) return each;
    }
    return NO_COLLECTOR;
}

/* Shenandoah's reason for a cycle is a sentence full of figures. */
static void read_trigger(unified_reader *self, const char *text) {
    static const char *const causes[][2] = {{"Learning", "Learning"},
                                            {"Free", "Low Free Memory"},
                                            {"Average GC time", "Allocation Rate"},
                                            {"Allocated since", "Allocation Threshold"},
                                            {"Time since", "Timer"},
                                            {"Handle Allocation", "Allocation Failure"},
                                            {"Expedite", "Old Collection Pending"},
                                            {"Old has overgrown", "Old Growth"},
                                            {"Resume preparing", "Old Collection Pending"}};
    gc_event named = gc_event_of(GC_CYCLE);
    take_name(&(const char *){text}, &named);
    const char *cause = strstr(text, "System.gc()") ? "System.gc()" : named.kind;
    for (size_t i = 0; i < COUNT_OF(causes); i++) {
        if (!begins(text, causes[i][0])) continue;
        cause = causes[i][1];
        self->end = text + strlen(causes[i][0]);
    }
    *self->causes[0] = 0;
    name_append(self->causes[0], cause);
}

/* A row of ZGC's heap table, whose fourth column is the end of the cycle. */
static double at_cycle_end(unified_reader *self, const char *at) {
    double bytes = NAN;
    for (int column = 0; column < 4; column++) {
        at = after_spaces(at);
        bytes = NAN;
        if (!take(&at, "-")) take_size(&at, &bytes, &(double){0});
    }
    if (!isnan(bytes)) self->end = at;
    return bytes;
}

static void read_detail(unified_reader *self, const char *at) {
    at = after_spaces(at);
    if (take(&at, "Capacity:")) {
        self->committed = at_cycle_end(self, at);
    } else if (take(&at, "Reclaimed:")) {
        self->reclaimed = fmax(0, self->reclaimed) + at_cycle_end(self, at);
    } else if (!sequence_knows_collector(self->out)) {
        sequence_suggest(self->out, collector_of_generation(at));
    }
}

static message_meaning read_stall(unified_reader *self, const char *at, gc_stamp stamp) {
    gc_event event = gc_event_of(GC_STALL);
    take_name(&at, &event);
    /* A thread's name may have any brackets. */
    const char *close = strrchr(at, ')');
    const char *rest = close ? after_spaces(close + 1) : "";
    bool is_timed = !begins(event.kind, "Out Of Memory");
    if (!take(&at, " (") || !close || (is_timed && !take_duration(&rest, &event.ns))) return GC_BROKEN;
    self->end = rest;
    memcpy(event.cause, at, (size_t)(close - at < GC_NAME_BYTES ? close - at : GC_NAME_BYTES - 1));
    sequence_add(self->out, &event, stamp, true);
    return GC_TAKEN;
}

/* The sum of a cycle's delays, in Shenandoah's statistics: 12 of 1000 ms (1.2%): <total> */
static message_meaning read_pacing(unified_reader *self, const char *at, gc_stamp stamp) {
    gc_event event = gc_event_of(GC_STALL);
    if (!take_number(&at, &event.ns) || !begins(at, " of ") || !strstr(at, "%): <total>")) return NOT_GC;
    if (event.ns == 0 || event.ns > 1e10) return GC_DETAIL;
    self->end = strstr(at, "<total>") + strlen("<total>");
    event.ns *= 1e6;
    name_append(event.kind, "Allocation Pacing");
    sequence_suggest(self->out, SHENANDOAH);
    sequence_add(self->out, &event, stamp, true);
    return GC_TAKEN;
}

static message_meaning end_z_cycle(unified_reader *self, gc_event *event, gc_stamp stamp) {
    if (isnan(event->after)) {
        memcpy(self->causes[begins(event->kind, "Minor")], event->cause, GC_NAME_BYTES);
        return GC_DETAIL;
    }
    double seconds =
        isnan(stamp.uptime) ? stamp.wall - self->cycle_start.wall : stamp.uptime - self->cycle_start.uptime;
    if (isnan(event->ns) && seconds >= 0 && seconds < 1e7) event->ns = round(seconds * 1e3) * 1e6;
    event->committed = self->committed;
    event->reclaimed = self->reclaimed;
    self->committed = self->reclaimed = NAN;
    self->cycle_start = NO_STAMP;
    sequence_add(self->out, event, stamp, true);
    return GC_TAKEN;
}

static void name_generation(gc_event *event, char mark) {
    if (mark == 'y') name_append(event->kind, " (Minor)");
    if (mark == 'Y') name_append(event->kind, " (Major, young)");
    if (mark == 'O') name_append(event->kind, " (Major, old)");
}

static message_meaning read_event(unified_reader *self, const char *at, gc_event *event, char mark,
                                  gc_stamp stamp) {
    take_name(&at, event);
    take_qualifiers(&at, event);
    at = after_spaces(at);
    bool has_heap = take_heap(&at, event);
    take_qualifiers(&at, event);
    at = after_spaces(at);
    bool has_duration = take_duration(&at, &event->ns);
    self->lacks_duration = event->type == GC_PAUSE && !has_duration;
    bool is_ended = ends_field(at);
    bool is_start = !has_heap && at[-1] == ')';
    if (is_ended && (has_duration || is_start || event->type == GC_CYCLE)) self->end = at;
    if (event->type == GC_CYCLE)
        return is_ended || has_duration || strstr(at, "Aborted") ? end_z_cycle(self, event, stamp)
                                                                 : GC_BROKEN;
    /* At level debug, each of ZGC's threads reports its part of a phase under a name of the same form. */
    if (begins_with_any(event->cause, "ZWorker|XWorker|ZDriver|XDriver|VM Thread|RuntimeWorker"))
        return GC_DETAIL;
    if (!has_duration)
        return event->type == GC_PAUSE && (has_heap || is_digit(*at) || *at == '(') && !strstr(at, " us")
                   ? GC_BROKEN
                   : GC_DETAIL;

    if (event->type == GC_CONCURRENT && strstr(event->kind, " Cycle")) event->type = GC_CYCLE;
    event->is_full = begins(event->kind, "Pause Full");
    if (begins(event->kind, "Pause Mark Start")) self->cycle_start = stamp;
    if (!*event->cause && event->type == GC_PAUSE)
        memcpy(event->cause, self->causes[mark == 'y'], GC_NAME_BYTES);
    name_generation(event, mark);
    sequence_add(self->out, event, stamp, true);
    return GC_TAKEN;
}

static message_meaning read_numbered(unified_reader *self, const char *at, double id, gc_stamp stamp) {
    char mark = 0;
    if ((*at == 'y' || *at == 'Y' || *at == 'O') && at[1] == ':' && at[2] == ' ') mark = *at, at += 3;
    gc_type type = GC_TYPE_COUNT;
    if (begins(at, "Pause ")) type = GC_PAUSE;
    if (begins(at, "Concurrent ") || begins(at, "Coalescing and")) type = GC_CONCURRENT;
    if (begins(at, "Garbage Collection (") || begins(at, "Major Collection (") ||
        begins(at, "Minor Collection ("))
        type = GC_CYCLE;
    if (type == GC_TYPE_COUNT) {
        read_detail(self, at);
        return GC_DETAIL;
    }
    gc_event event = gc_event_of(type);
    event.id = id;
    return read_event(self, at, &event, mark, stamp);
}

static bool take_id(const char **at, double *id) {
    const char *next = *at;
    if (!take(&next, "GC(") || !take_number(&next, id) || !take(&next, ")") || *id > UINT32_MAX) return false;
    *at = next + (*next == ' ');
    return true;
}

/* ZGC says Out Of Memory of a stall that it could not end. */
static bool is_stall(const char *at) {
    return begins(at, "Allocation Stall (") || begins(at, "Relocation Stall (") ||
           begins(at, "Out Of Memory (");
}

message_meaning unified_read(unified_reader *self, const char *message, gc_stamp stamp) {
    const char *at = after_spaces(message);
    double id = NAN;
    self->lacks_duration = false;
    bool has_id = take_id(&at, &id);
    if (is_stall(at)) return read_stall(self, at, stamp);
    if (begins(at, "Trigger") && strstr(at, ": ")) {
        read_trigger(self, strstr(at, ": ") + 2);
        return GC_DETAIL;
    }
    if (end_of_upgrade(at)) {
        self->end = end_of_upgrade(at);
        self->out->is_upgrading = true;
        return GC_DETAIL;
    }
    if (has_id) return read_numbered(self, at, id, stamp);
    if (is_digit(*at)) return read_pacing(self, at, stamp);
    gc_collector collector = take(&at, "Using ") ? collector_named(at) : NO_COLLECTOR;
    if (collector == NO_COLLECTOR) return NOT_GC;
    unified_open(self, self->out);
    self->end = at + strlen(at);
    sequence_start(self->out, stamp, collector);
    return GC_TAKEN;
}

const char *unified_end_of(const char *message) {
    sequence nowhere;
    unified_reader trial;
    sequence_open(&nowhere, (gc_listener){0});
    unified_open(&trial, &nowhere);
    unified_read(&trial, message, NO_STAMP);
    return trial.end;
}

const char *unified_find_message(const char *line) {
    for (const char *at = line; (at = strpbrk(at, "GUARTCDO")); at++) {
        if (take_id(&(const char *){at}, &(double){0}) || is_stall(at) ||
            begins_with_any(at, "Trigger: |Trigger (") || end_of_upgrade(at))
            return at;
        if (begins(at, "Using ") && collector_named(at + strlen("Using ")) != NO_COLLECTOR) return at;
    }
    return NULL;
}
