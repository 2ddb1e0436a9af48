#include "parser/excerpt.h"

#include "base/containers/id_set.h"
#include "parser/stream.h"

static bool goes_on(const excerpt *self, hl_error *error) {
    return !self->goes_on || self->goes_on(self->context) ||
           fail(error, HL_CANCELLED, "the copy was cancelled");
}

/* It takes over the parser. A listener that stops has set the error, or else is short of memory. */
static bool read_with(hl_parser *parser, int fd, const hl_listener *first, const hl_listener *second,
                      hl_error *error) {
    bool ok = parser && hl_parser_add_listener(parser, first) == HL_OK &&
              hl_parser_add_listener(parser, second) == HL_OK;
    hl_status status = ok ? hl_parser_read_fd(parser, fd, 0) : HL_STOPPED;
    ok = status == HL_OK || status == HL_TRUNCATED;
    if (!ok && status != HL_STOPPED) *error = *hl_parser_error(parser);
    hl_parser_free(parser);
    return ok;
}

typedef struct surveyor {
    excerpt *result;
    hl_error *error;
} surveyor;

static hl_flow list_dump(void *context, const hl_dump *event) {
    const surveyor *self = context;
    self->result->births.dump = event->number;
    return flow_of(goes_on(self->result, self->error) &&
                   array_push(&self->result->dumps,
                              (listed_dump){event->time_ms, event->number, *event->label != 0, false}));
}

bool excerpt_survey(excerpt *self, hl_error *error) {
    hl_parser *parser = hl_parser_create();
    if (parser) hl_parser_select(parser, 1, self->last_dump);
    hl_listener lister = {sizeof lister, &(surveyor){self, error}, .dump_begin = list_dump};
    hl_listener registrar = birth_log_listener(&self->births);
    return read_with(parser, self->fd, &lister, &registrar, error) || fail_memory(error);
}

typedef struct copier {
    const excerpt *from;
    const hl_listener *to;
    const hl_parser *parser;
    bool has_interludes;
    hl_error *error;
    uint32_t dump;
    uint32_t last_abandoned;
    id_set ever;
    id_set previous;
    id_set current;
} copier;

static int by_number(const void *number, const void *dump) {
    return COMPARE(*(const uint32_t *)number, ((const listed_dump *)dump)->number);
}

/* What follows the recording's last dump has the next number. */
static bool is_copied(const void *context, uint32_t number) {
    const copier *self = context;
    const listed_dump *all = self->from->dumps.items;
    size_t count = self->from->dumps.count;
    if (count == 0 || number > all[count - 1].number)
        return self->has_interludes && self->from->last_dump == UINT32_MAX &&
               number == (count ? all[count - 1].number + 1 : 1);
    const listed_dump *found = bsearch(&number, all, count, sizeof *all, by_number);
    return found && found->is_copied;
}

static hl_flow copy_begin(void *context, const hl_dump *event) {
    copier *self = context;
    self->dump = event->number;
    return goes_on(self->from, self->error) ? self->to->dump_begin(self->to->context, event) : HL_STOP;
}

static hl_flow copy_object(void *context, const hl_object *event) {
    copier *self = context;
    const hl_listener *to = self->to;
    hl_object object = *event;
    id_set_add(&self->current, object.id);
    object.returned = !id_set_has(&self->previous, object.id);
    if (!object.returned || !id_set_add(&self->ever, object.id)) return to->surv_obj(to->context, &object);
    hl_birth born = {object.id, birth_log_find(&self->from->births, object.id)};
    if (born.dump != 0 && born.dump < self->dump) to->birth(to->context, &born);
    object.returned = false;
    return to->new_obj(to->context, &object);
}

static hl_flow copy_end(void *context, const hl_dump_end *event) {
    copier *self = context;
    if (self->current.failed || self->ever.failed) return HL_STOP;
    id_set_free(&self->previous);
    self->previous = self->current;
    self->current = (id_set){0};
    return self->to->dump_end(self->to->context, event);
}

/* One of each row of them is enough to say why a dump was late. */
static hl_flow copy_abandoned(void *context, const hl_dump_abandoned *event) {
    copier *self = context;
    if (event->number == self->last_abandoned && !self->has_interludes) return HL_CONTINUE;
    self->last_abandoned = event->number;
    return self->to->dump_abandoned(self->to->context, event);
}

static bool is_in_interlude(const copier *self) {
    return self->has_interludes && is_copied(self, self->parser->last_dump + 1);
}

static hl_flow copy_gc_begin(void *context, const hl_gc *event) {
    const copier *self = context;
    return is_in_interlude(self) ? self->to->gc_begin(self->to->context, event) : HL_CONTINUE;
}

static hl_flow copy_gc_end(void *context, const hl_gc *event) {
    const copier *self = context;
    return is_in_interlude(self) ? self->to->gc_end(self->to->context, event) : HL_CONTINUE;
}

bool excerpt_copy(const excerpt *self, hl_writer *to, bool has_interludes, hl_error *error) {
    hl_parser *parser = hl_parser_create();
    copier state = {self, hl_writer_listener(to), parser, has_interludes, .error = error};
    hl_listener retold = {sizeof retold,
                          &state,
                          .dump_begin = copy_begin,
                          .new_obj = copy_object,
                          .surv_obj = copy_object,
                          .dump_end = copy_end,
                          .dump_abandoned = copy_abandoned,
                          .gc_begin = copy_gc_begin,
                          .gc_end = copy_gc_end};
    hl_listener rest = *state.to;
#define LEAVE_TO_RETOLD(name, type) \
    if (retold.name) rest.name = NULL;
    HL_EVENTS(LEAVE_TO_RETOLD)
    rest.birth = NULL;
    rest.recording_end = NULL;
    if (parser) parser->selects = is_copied;
    if (parser) parser->selects_context = &state;
    bool ok = read_with(parser, self->fd, &retold, &rest, error) && writer_flush(to);
    id_set_free(&state.ever);
    id_set_free(&state.previous);
    id_set_free(&state.current);
    if (!ok && error->status == HL_OK)
        *error = hl_writer_error(to)->status != HL_OK ? *hl_writer_error(to) : writer_output(to)->refusal;
    return ok || fail_memory(error);
}

void excerpt_free(excerpt *self) {
    array_free(&self->dumps);
    birth_log_free(&self->births);
}
