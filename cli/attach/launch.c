#include "cli/attach/launch.h"

#include "base/os/clock.h"
#include "cli/output/output.h"

#include <errno.h>
#include <stdio.h>
#include <string.h>

#define AGENT_NAME "libheaplapse-agent.so"

bool find_agent(char library[PATH_MAX], hl_error *error) {
    const char *chosen = getenv("HEAPLAPSE_AGENT");
    if (chosen && *chosen) {
        return realpath(chosen, library) ||
               fail(error, HL_IO_ERROR, "HEAPLAPSE_AGENT names %s: %s", chosen, strerror(errno));
    }
    char folder[PATH_MAX];
    char *slash = realpath("/proc/self/exe", folder) ? strrchr(folder, '/') : NULL;
    static const char *const places[] = {"/", "/../lib/"};
    for (size_t i = 0; slash && i < COUNT_OF(places); i++) {
        snprintf(slash, (size_t)(folder + sizeof folder - slash), "%s" AGENT_NAME, places[i]);
        if (realpath(folder, library)) return true;
    }
    return fail(error, HL_IO_ERROR,
                AGENT_NAME " is not beside this program or in ../lib; set HEAPLAPSE_AGENT to its path");
}

void put_file_name(buffer *out, const invocation *call, const char *folder, long jvm_pid) {
    if (folder && call->options.file[0] != '/') {
        buffer_put_string(out, folder);
        if (strcmp(folder, "/") != 0) buffer_put_byte(out, '/');
    }
    file_pattern_expand(out, call->options.file, (uint64_t)jvm_pid, unix_ms());
    require_memory(!out->failed);
}

void put_agent_options(buffer *out, const invocation *call, const char *file) {
    for (size_t i = 0; i < option_spec_count; i++) {
        const char *key = option_specs[i].key;
        const char *value = flag_value(call, key);
        if (value && option_specs[i].kind == OPTION_PATTERNS && *call->options.calls)
            value = call->options.calls;
        if (value && !(file && strcmp(key, "file") == 0)) options_put_pair(out, key, value);
    }
    if (file) {
        buffer pattern = {0};
        file_pattern_quote(&pattern, file);
        options_put_pair(out, "file", buffer_string(&pattern));
        buffer_free(&pattern);
    }
    require_memory(!out->failed);
}
