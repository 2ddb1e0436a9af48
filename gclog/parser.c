#include "gclog/parser.h"

#include "gclog/decorators.h"
#include "gclog/details.h"
#include "gclog/envelope.h"
#include "gclog/legacy.h"
#include "gclog/mending.h"
#include "gclog/scan.h"
#include "gclog/unified.h"

#include <stdlib.h>

struct gc_parser {
    sequence events;
    unified_reader unified;
    legacy_reader legacy;
    bool is_decorated;    /* this file's events are, so a line that is not is the program's */
    gc_stamp usual_stamp; /* the latest event's; a line with other decorators is not the JVM's */
    size_t file;
    uint64_t line_number;
    line_cutter lines;
    envelope envelopes[MOST_ENVELOPES];
    line_mender mender;
};

static void tell_unknown(const gc_parser *self, const char *text, bool is_loss) {
    const gc_listener *listener = &self->events.listener;
    if (listener->unknown_line)
        listener->unknown_line(listener->context, &(gc_line){self->file, self->line_number, text, is_loss});
}

/* Whether a line that nothing could read has a pause's name, or the figures with which an event ends. */
static bool is_remnant(const gc_parser *self, const char *line) {
    if (strstr(line, ") Pause ") || (strstr(line, " secs]") && !strstr(line, "real="))) return true;
    const char *rest = line;
    if (self->unified.lacks_duration && take_duration(&rest, &(double){0}) && !*rest) return true;
    for (const char *at = line; *at; at++) {
        if (!is_digit(*at) || (at > line && is_digit(at[-1]))) continue;
        const char *end = at;
        gc_event event;
        if (!take_heap(&end, &event)) continue;
        end = after_spaces(end);
        /* ZGC's phases end in the same way, but in seconds. */
        if (take_duration(&end, &event.ns) && end[-2] == 'm') return true;
    }
    return false;
}

static bool is_usual(const gc_parser *self, gc_stamp stamp) {
    if (!self->events.clock.has_events) return true;
    return isnan(stamp.uptime) == isnan(self->usual_stamp.uptime) &&
           isnan(stamp.wall) == isnan(self->usual_stamp.wall);
}

static bool read_decorated(gc_parser *self, const decorators *found) {
    message_meaning meaning =
        found->is_detail ? GC_DETAIL : unified_read(&self->unified, found->message, found->stamp);
    /* What looks like a decorator may be a prefix to a JDK 8 log. */
    if (meaning == NOT_GC && !self->is_decorated && legacy_read(&self->legacy, found->message)) return true;
    if (meaning == GC_TAKEN) {
        self->is_decorated = true;
        self->usual_stamp = found->stamp;
    } else if (is_usual(self, found->stamp) && !self->events.clock.has_changed_file) {
        runs_note_time(&self->events.clock, found->stamp);
    }
    return meaning != GC_BROKEN;
}

static bool read_plain(gc_parser *self, const char *line, bool *is_loss) {
    const char *message = self->is_decorated || self->legacy.depth > 0 ? NULL : unified_find_message(line);
    if (message) return unified_read(&self->unified, message, NO_STAMP) != GC_BROKEN;
    if (legacy_read(&self->legacy, line) || (!self->is_decorated && is_known_detail(line))) return true;
    *is_loss = is_remnant(self, line);
    return false;
}

/* After a line that was cut, the next is on the same line. */
static bool read_pieces(gc_parser *self, char *line, decorators *found) {
    for (bool is_understood = true;;) {
        decorators next;
        bool has_next = decorators_find(found->message, &next) &&
                        (stamp_is_known(next.stamp) || next.start == found->message);
        if (has_next) line[next.start - line] = 0;
        if (*found->message || !has_next) is_understood &= read_decorated(self, found);
        if (!has_next) return is_understood;
        line[next.start - line] = '[';
        *found = next;
    }
}

static void on_whole_line(void *context, char *line, uint64_t number) {
    gc_parser *self = context;
    self->line_number = number;
    decorators found;
    bool is_loss = true;
    bool is_understood =
        decorators_find(line, &found) ? read_pieces(self, line, &found) : read_plain(self, line, &is_loss);
    if (self->legacy.has_lost_record) tell_unknown(self, "(the record before this line has no end)", true);
    self->legacy.has_lost_record = false;
    if (!is_understood) tell_unknown(self, line, is_loss);
}

// NOLINTNEXTLINE(misc-no-recursion): no deeper than MOST_ENVELOPES
static void unwrap(gc_parser *self, const char *line, size_t depth) {
    char *inside = depth < MOST_ENVELOPES ? envelope_open(&self->envelopes[depth], line) : NULL;
    if (!inside) mending_add(&self->mender, line, self->lines.number);
    for (char *each; (each = strsep(&inside, "\n"));) {
        if (line_tidy(each, strlen(each)) > 0) unwrap(self, each, depth + 1);
    }
}

static void on_line(void *context, char *line) {
    unwrap(context, line, 0);
}

gc_parser *gc_parser_create(gc_listener listener) {
    gc_parser *self = calloc(1, sizeof *self);
    if (!self) return NULL;
    sequence_open(&self->events, listener);
    unified_open(&self->unified, &self->events);
    self->legacy.out = &self->events;
    self->usual_stamp = NO_STAMP;
    self->lines.context = self->mender.context = self;
    self->mender.on_line = on_whole_line;
    self->lines.on_line = on_line;
    return self;
}

void gc_parser_free(gc_parser *self) {
    free(self);
}

void gc_parser_feed(gc_parser *self, const void *bytes, size_t size) {
    lines_feed(&self->lines, bytes, size);
}

void gc_parser_end_file(gc_parser *self) {
    lines_end(&self->lines);
    mending_end(&self->mender);
    legacy_end(&self->legacy);
    if (self->legacy.has_lost_record) tell_unknown(self, "(the last record has no end)", true);
    self->file++;
    self->legacy.has_lost_record = self->is_decorated = false;
    self->events.clock.has_changed_file = self->events.clock.has_events;
}

void gc_parser_finish(gc_parser *self) {
    sequence_end(&self->events);
}

bool gc_parser_has_seen_start(const gc_parser *self) {
    return self->events.has_seen_start;
}
