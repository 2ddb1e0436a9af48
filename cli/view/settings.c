#include "cli/view/settings.h"

#include <errno.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

typedef struct settings_path {
    char text[PATH_MAX];
} settings_path;

static settings_path path_to(const char *tail) {
    settings_path path;
    const char *folder = getenv("XDG_CONFIG_HOME");
    const char *home = getenv("HOME");
    bool is_named = folder && *folder;
    snprintf(path.text, sizeof path.text, "%s%s%s",
             is_named ? folder
             : home   ? home
                      : "/nonexistent",
             is_named ? "" : "/.config", tail);
    return path;
}

json_t *settings_load(void) {
    json_t *settings = json_load_file(path_to("/heaplapse/viewer.json").text, 0, NULL);
    if (json_is_object(settings)) return settings;
    json_decref(settings);
    return json_object();
}

bool settings_save(const json_t *settings, hl_error *error) {
    mkdir(path_to("").text, 0700);
    mkdir(path_to("/heaplapse").text, 0700);
    settings_path draft = path_to("/heaplapse/viewer-XXXXXX");
    int fd = mkstemp(draft.text);
    bool ok = (fd >= 0 && json_dumpfd(settings, fd, JSON_COMPACT) == 0 &&
               rename(draft.text, path_to("/heaplapse/viewer.json").text) == 0) ||
              fail(error, HL_IO_ERROR, "cannot save the settings in %.300s: %s", path_to("/heaplapse").text,
                   strerror(errno));
    if (fd >= 0) close(fd);
    if (fd >= 0 && !ok) unlink(draft.text);
    return ok;
}
