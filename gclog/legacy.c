#include "gclog/legacy.h"

#include "base/containers/array.h"
#include "gclog/naming.h"
#include "gclog/scan.h"

enum { DATE_LENGTH = sizeof "2026-12-25T09:30:00.123+0100" - 1 };

/* The field that ends with a colon just before `at`, as far back as it has these characters. */
static const char *field_before(const char *line, const char *at, const char *characters) {
    while (at > line && at[-1] == ' ') at--;
    if (at == line || *--at != ':') return NULL;
    while (at > line && strchr(characters, at[-1])) at--;
    return at;
}

/* DATE: UPTIME: #ID: , each of which may be missing. Where two threads' stamps ran together, neither is
 * taken. */
static gc_stamp stamp_before(const char *line, const char *at) {
    gc_stamp stamp = NO_STAMP;
    const char *field = field_before(line, at, "0123456789");
    if (field && field > line && field[-1] == '#') at = field - 1;
    field = field_before(line, at, "0123456789.,");
    if (field && *field == ',') field++;
    const char *next = field;
    double value = 0;
    if (field && (field == line || !strchr(":+-", field[-1])) && take_number(&next, &value) && *next == ':' &&
        next - field > 4 && !is_digit(next[-4])) {
        stamp.uptime = value;
        at = field;
    }
    field = field_before(line, at, "");
    if (field && field - line >= DATE_LENGTH) take_date(&(const char *){field - DATE_LENGTH}, &stamp.wall);
    return stamp;
}

static bracket *open_pause(legacy_reader *self) {
    for (size_t i = self->depth; i-- > 0;) {
        if (self->open[i].role == BRACKET_EVENT && self->open[i].event.type == GC_PAUSE)
            return &self->open[i];
    }
    return NULL;
}

void legacy_end(legacy_reader *self) {
    self->has_lost_record |= open_pause(self) != NULL;
    self->depth = 0;
}

static bool names_pause(const char *at) {
    if (begins(at, "Pause ")) return true;
    if (!take(&at, "GC") && !take(&at, "Full GC")) return false;
    at = after_spaces(at);
    return !is_letter(*at) || begins_with_any(at, "pause|remark|cleanup|Before GC|AdaptiveSize");
}

static bool names_phase(const char *at) {
    return begins_with_any(at, "Concurrent |GC concurrent-|CMS-concurrent-");
}

static bool names_jvm(const char *line) {
    return strstr(line, " VM (") && strstr(line, " JRE");
}

bool legacy_has_opening(const char *line) {
    for (const char *at = line; (at = strchr(at, '[')); at++) {
        if (names_pause(at + 1) || names_phase(at + 1)) return true;
    }
    return names_jvm(line) || strstr(line, "CommandLine flags:") || strstr(line, "GC log file ") ||
           strstr(line, "Total time for which") || strstr(line, "Application time:");
}

bool legacy_is_cut(const char *line) {
    size_t open = 0;
    bool goes_on = *line == ':' || *line == ',' || strstr(line, "K->");
    for (const char *at = line; (at = strpbrk(at, "[]")); at++) {
        if (*at == '[' && !begins(at, "[0x")) open++;
        goes_on |= *at == ']' && open == 0;
        if (*at == ']' && open > 0) open--;
    }
    return open > 0 || (goes_on && line[strlen(line) - 1] != ']') || strstr(line, "CommandLine flags:") ||
           (strstr(line, " VM (") && !names_jvm(line));
}

static const char *name_pause(legacy_reader *self, const char *at, bracket *fresh) {
    gc_event *event = &fresh->event;
    fresh->stamps_end = self->has_start_lines;
    if (begins_with_any(at, "Pause |GC pause|GC remark|GC cleanup")) {
        take_name(&at, event);
    } else {
        name_append(event->kind, *at == 'F' ? "Full GC" : "GC");
        at += strlen(event->kind);
    }
    take_qualifiers(&at, event);
    event->is_full = begins_with_any(event->kind, "Full GC|Pause Full");
    return at;
}

/* Some brackets inside a pause say what kind it is. */
static void note_part(legacy_reader *self, bracket *pause, const char *at) {
    gc_event *event = &pause->event;
    sequence_suggest(self->out, collector_of_generation(at));
    if (begins_with_any(at, "Tenured|CMS|ASCMS") && !begins_with_any(at, "CMS-|CMS Perm"))
        event->is_full = true;
    pause->may_enclose |= begins(at, "YG occupancy");
    if (strcmp(event->kind, "GC") != 0) return;
    if (begins(at, "YG occupancy")) name_append(event->kind, " (CMS Final Remark)");
    if (begins(at, "1 CMS-initial-mark")) name_append(event->kind, " (CMS Initial Mark)");
}

/* Returns where to go on. */
static const char *open_bracket(legacy_reader *self, const char *line, const char *opening) {
    const char *at = opening + 1;
    /* An address range or the name of an array class has no closing bracket. */
    if (begins(at, "0x") || *at == '[' || (*at == 'L' && strcspn(at, ".; ]") < strcspn(at, " ]"))) return at;
    bracket *pause = open_pause(self);
    bool is_pause = names_pause(at);
    if (is_pause && !(pause && pause->may_enclose)) legacy_end(self);
    if (is_pause && pause) pause->may_enclose = false;
    if (self->depth == MOST_BRACKETS) return at;
    bracket *fresh = &self->open[self->depth++];
    if (!is_pause && !names_phase(at)) {
        if (pause) note_part(self, pause, at);
        bool may_go_on = pause && begins_with_any(at, "ParNew|DefNew|Tenured|CMS|ASParNew|ASCMS|Class "
                                                      "Histogram|Heap Dump|Rescan|weak refs|GC ref-proc");
        fresh->role = may_go_on ? BRACKET_GENERATION : BRACKET_OTHER;
        return at;
    }
    *fresh = (bracket){BRACKET_EVENT, false, true, stamp_before(line, opening),
                       gc_event_of(is_pause ? GC_PAUSE : GC_CONCURRENT)};
    if (is_pause) return name_pause(self, at, fresh);
    if (!take(&at, "GC ") && *at == 'C' && at[1] == 'o') fresh->stamps_end = self->has_start_lines;
    take_name(&at, &fresh->event);
    take_qualifiers(&at, &fresh->event);
    return at;
}

static void finish_event(legacy_reader *self, bracket *closed) {
    gc_event *event = &closed->event;
    size_t length = strlen(event->kind);
    if (length > 4 && strcmp(event->kind + length - 4, "-end") == 0) event->kind[length - 4] = 0;
    if (strcmp(event->kind, "GC") == 0 && strcmp(event->cause, "CMS Final Remark") == 0)
        name_append(event->kind, " (CMS Final Remark)");
    if (strcmp(event->cause, "CMS Final Remark") == 0) *event->cause = 0;
    bracket *outer = open_pause(self);
    if (outer && event->type == GC_PAUSE) {
        outer->event.is_full |= event->is_full;
        outer->event.before = event->before;
        return;
    }
    /* Its stamp is later than that of the pause around it, which is told afterwards. */
    sequence_add(self->out, event, outer ? outer->stamp : closed->stamp, closed->stamps_end);
}

static void close_with_duration(legacy_reader *self, double ns) {
    bracket *closed = &self->open[--self->depth];
    if (closed->role != BRACKET_EVENT) return;
    closed->event.ns = ns;
    finish_event(self, closed);
}

static void close_without_duration(legacy_reader *self, const char *line, const char *at) {
    const bracket *top = &self->open[self->depth - 1];
    bool is_start = at - line >= 7 && begins(at - 7, ", start");
    self->has_start_lines |= is_start && top->role == BRACKET_EVENT;
    if (top->role == BRACKET_OTHER || is_start ||
        (top->role == BRACKET_EVENT && top->event.type != GC_PAUSE) ||
        (top->role == BRACKET_GENERATION && at > line && at[-1] == ')'))
        self->depth--;
}

static const char *read_figure(legacy_reader *self, const char *at) {
    bracket *top = &self->open[self->depth - 1];
    const char *next = at;
    double value = NAN;
    double capacity = NAN;
    if (take_duration(&next, &value) && *next == ']') {
        close_with_duration(self, value);
        return next + 1;
    }
    next = at;
    if (top->role == BRACKET_EVENT && take_heap(&next, &top->event)) return next;
    if (top->role == BRACKET_EVENT && take_size(&next, &value, &capacity) && !isnan(capacity)) {
        top->event.after = value;
        top->event.committed = capacity;
        if (isnan(top->event.before)) top->event.before = value;
        return next;
    }
    take_number(&at, &value);
    return at;
}

/* G1 gives the heap's figures some lines after the pause. */
static void read_late_heap(const legacy_reader *self, const char *line) {
    const char *at = strstr(line, "[Eden: ");
    at = at ? strstr(at, "Heap: ") : NULL;
    if (at && self->out->is_holding && isnan(self->out->held.after))
        take_heap(&(const char *){at + strlen("Heap: ")}, &self->out->held);
}

static bool read_header(legacy_reader *self, const char *line) {
    static const char *const flags[] = {[SERIAL] = "+UseSerialGC",
                                        [PARALLEL] = "+UseParallel",
                                        [CMS] = "+UseConcMarkSweepGC",
                                        [G1] = "+UseG1GC",
                                        [SHENANDOAH] = "+UseShenandoahGC"};
    if (strstr(line, "GC log file created")) {
        self->is_rotated = true;
    } else if (names_jvm(line)) {
        legacy_end(self);
        if (!self->is_rotated) sequence_start(self->out, NO_STAMP, NO_COLLECTOR);
        self->is_rotated = false;
    } else if (strstr(line, "CommandLine flags:")) {
        for (gc_collector each = SERIAL; each < COUNT_OF(flags); each++) {
            if (strstr(line, flags[each])) sequence_suggest(self->out, each);
        }
    } else {
        const char *at = strstr(line, "Total time for which");
        if (!at) at = strstr(line, "Application time:");
        if (at && self->depth == 0) runs_note_time(&self->out->clock, stamp_before(line, at));
        return at || strstr(line, "GC log file ");
    }
    return true;
}

/* The words may come after any prefix. */
static void note_upgrade(legacy_reader *self, const char *line) {
    for (const char *at = line; (at = strpbrk(at, "CD")); at++) {
        if (end_of_upgrade(at)) self->out->is_upgrading = true;
    }
}

bool legacy_read(legacy_reader *self, const char *line) {
    if (*after_spaces(line) != '[' && read_header(self, line) && !strchr(line, '[')) return true;
    bool is_of_use = self->depth > 0;
    if (strstr(line, " Full GC")) note_upgrade(self, line);
    for (const char *at = line; at && *at;) {
        if (*at == '[') {
            at = open_bracket(self, line, at);
            is_of_use |= self->depth > 0 && self->open[self->depth - 1].role == BRACKET_EVENT;
        } else if (self->depth == 0) {
            at = strchr(at, '[');
        } else if (is_digit(*at)) {
            at = read_figure(self, at);
        } else {
            if (*at == ']') close_without_duration(self, line, at);
            at++;
        }
    }
    while (self->depth > 0 && self->open[self->depth - 1].role == BRACKET_OTHER) self->depth--;
    read_late_heap(self, line);
    return is_of_use;
}
