#include "cli/mcp/session.h"
#include "cli/output/output.h"

#include <errno.h>
#include <stdio.h>
#include <sys/stat.h>

static bool is_under(const permissions *allowed, const char *path) {
    for (size_t i = 0; i < allowed->folders.count; i++) {
        const char *folder = allowed->folders.items[i];
        size_t length = strcmp(folder, "/") == 0 ? 0 : strlen(folder);
        if (strncmp(path, folder, length) == 0 && (path[length] == '/' || path[length] == 0)) return true;
    }
    return false;
}

static char *real_path_in(const char *folder, const char *name) {
    char *joined = NULL;
    require_memory(asprintf(&joined, "%s/%s", *name == '/' ? "" : folder, name) > 0);
    char *path = realpath(joined, NULL);
    free(joined);
    return path;
}

/* One message serves a file that is missing and one that is elsewhere, so that nothing is told of other
 * folders. */
char *permitted_path(const permissions *allowed, const char *name, hl_error *error) {
    for (size_t i = 0; i < allowed->folders.count; i++) {
        char *path = real_path_in(allowed->folders.items[i], name);
        bool is_allowed = path && is_under(allowed, path);
        struct stat file;
        if (is_allowed && stat(path, &file) == 0 && S_ISREG(file.st_mode)) return path;
        free(path);
        if (is_allowed)
            error_set(error, HL_INVALID,
                      "%.200s is a folder or a pipe; name a recording, an HPROF file or a GC log", name);
    }
    error_set(error, HL_NOT_FOUND,
              "there is no file %.150s under %.150s%s; check its name, or have the user start heaplapse mcp "
              "with its folder",
              name, allowed->folders.items[0],
              allowed->folders.count > 1 ? " or the other allowed folders" : "");
    return NULL;
}
