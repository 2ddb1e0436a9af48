#include "cli/reading.h"

#include "cli/output.h"

#include <string.h>
#include <unistd.h>

bool reading_from(reading *self, const invocation *call, uint32_t default_dump) {
    const char *text = flag_value(call, "dump");
    uint64_t dump = default_dump;
    if (text && strcmp(text, "last") == 0) {
        dump = HL_LAST_DUMP;
    } else if (!flag_number(call, "dump", HL_LAST_DUMP - 1, &dump)) {
        return false;
    }
    *self = (reading){.path = call->operands[0], .dump = (uint32_t)dump};
    return true;
}

void reading_run(reading *self, hl_listener listener) {
    reading_run_all(self, &listener, 1);
}

void reading_run_all(reading *self, const hl_listener *listeners, size_t count) {
    self->parser = hl_parser_create();
    require_memory(self->parser);
    for (size_t i = 0; i < count; i++)
        require_memory(hl_parser_add_listener(self->parser, &listeners[i]) == HL_OK);
    if (self->dump != ALL_DUMPS) hl_parser_select(self->parser, self->dump, self->dump);
    self->status = strcmp(self->path, "-") == 0 ? hl_parser_read_fd(self->parser, STDIN_FILENO, self->flags)
                                                : hl_parser_read_file(self->parser, self->path, self->flags);
}

bool reading_is_sound(const reading *self) {
    return self->status == HL_OK || self->status == HL_TRUNCATED;
}

int reading_finish(reading *self) {
    const char *name = strcmp(self->path, "-") == 0 ? "standard input" : self->path;
    const char *message = hl_parser_error(self->parser)->message;
    uint32_t count = hl_parser_dump_count(self->parser);
    int status = EXIT_FAILED;
    if (self->status == HL_TRUNCATED) say("warning: %s: %s", name, message);
    if (!reading_is_sound(self)) {
        /* The commands' listeners stop for no other reason. */
        say("%s: %s", name, self->status == HL_STOPPED ? "out of memory" : message);
    } else if (self->dump != ALL_DUMPS && count == 0) {
        say("%s has no whole dump; heaplapse info says whether any was abandoned", name);
    } else if (self->dump != HL_LAST_DUMP && self->dump > count) {
        say("%s has no dump %u; its last is %u", name, self->dump, count);
    } else {
        status = EXIT_DONE;
    }
    hl_parser_free(self->parser);
    return status;
}
