#include "cli/reading.h"

#include "cli/dump_file.h"
#include "cli/output/output.h"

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
    *self = (reading){.path = call->operands[0],
                      .dump = (uint32_t)dump,
                      .needs_values = call->command->needs == NEEDS_VALUES};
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
    dump_file file;
    bool is_open =
        dump_file_open(&file, self->path, self->needs_values ? OPEN_WITH_VALUES : 0, &self->unopened);
    self->is_converted = file.is_converted;
    self->status = is_open ? hl_parser_read_fd(self->parser, file.fd, self->flags) : self->unopened.status;
    if (is_open) close(file.fd);
}

const hl_error *reading_error(const reading *self) {
    return self->unopened.status != HL_OK ? &self->unopened : hl_parser_error(self->parser);
}

bool reading_is_sound(const reading *self) {
    return self->status == HL_OK || self->status == HL_TRUNCATED;
}

int reading_finish(reading *self) {
    const char *name = dump_file_name(self->path);
    const char *message = reading_error(self)->message;
    uint32_t count = hl_parser_dump_count(self->parser);
    int status = EXIT_FAILED;
    if (self->status == HL_TRUNCATED && !self->is_converted) say("warning: %s: %s", name, message);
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
