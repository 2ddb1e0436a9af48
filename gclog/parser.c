#include "gclog/parser.h"

#include "gclog/decorators.h"
#include "gclog/details.h"
#include "gclog/legacy.h"
#include "gclog/lines.h"
#include "gclog/unified.h"

#include <stdlib.h>

struct gc_parser {
    sequence events;
    unified_reader unified;
    legacy_reader legacy;
    bool is_decorated;    /* this file's events are, so a line that is not is the program's */
    gc_stamp usual_stamp; /* the latest event's; a line with other decorators is not the JVM's */
    line_cutter lines;
};

static void tell_unknown(const gc_parser *self, const char *text) {
    const gc_listener *listener = &self->events.listener;
    if (listener->unknown_line) listener->unknown_line(listener->context, self->lines.number, text);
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

static bool read_plain(gc_parser *self, const char *line) {
    const char *message = self->is_decorated || self->legacy.depth > 0 ? NULL : unified_find_message(line);
    if (message) return unified_read(&self->unified, message, NO_STAMP) != GC_BROKEN;
    return legacy_read(&self->legacy, line) || (!self->is_decorated && is_known_detail(line));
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

static void on_line(void *context, char *line) {
    gc_parser *self = context;
    decorators found;
    bool is_understood =
        decorators_find(line, &found) ? read_pieces(self, line, &found) : read_plain(self, line);
    if (self->legacy.has_lost_record) tell_unknown(self, "(the record before this line has no end)");
    self->legacy.has_lost_record = false;
    if (!is_understood) tell_unknown(self, line);
}

gc_parser *gc_parser_create(gc_listener listener) {
    gc_parser *self = calloc(1, sizeof *self);
    if (!self) return NULL;
    sequence_open(&self->events, listener);
    unified_open(&self->unified, &self->events);
    self->legacy.out = &self->events;
    self->usual_stamp = NO_STAMP;
    self->lines.context = self;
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
    uint64_t last_line = self->lines.number + (self->lines.length > 0);
    lines_end(&self->lines);
    legacy_end(&self->legacy);
    self->lines.number = last_line;
    if (self->legacy.has_lost_record) tell_unknown(self, "(the last record has no end)");
    self->lines.number = 0;
    self->legacy.has_lost_record = self->is_decorated = false;
    self->events.clock.has_changed_file = self->events.clock.has_events;
}

void gc_parser_finish(gc_parser *self) {
    sequence_end(&self->events);
}

bool gc_parser_has_seen_start(const gc_parser *self) {
    return self->events.has_seen_start;
}
