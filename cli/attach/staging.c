#include "cli/attach/staging.h"

#include "base/containers/array.h"
#include "base/containers/crc32.h"
#include "base/os/small_file.h"
#include "cli/attach/attach_socket.h"
#include "cli/attach/own_user.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <string.h>
#include <sys/statvfs.h>
#include <unistd.h>

static bool allows_execution(int fd) {
    struct statvfs mount;
    return fstatvfs(fd, &mount) == 0 && !(mount.f_flag & ST_NOEXEC);
}

static bool can_load(const target *process, const char *library) {
    if (strlen(library) > ATTACH_MAX_ARGUMENT || !target_shares_path(process, library)) return false;
    own_user saved = become_user_of(process);
    int fd = target_open_path(process, library, O_RDONLY);
    return_to_own_user(saved);
    if (fd < 0) return false;
    bool ok = allows_execution(fd);
    close(fd);
    return ok;
}

/* It gets its name only once it is whole: a JVM that maps half a library crashes. */
static bool write_copy(const target *process, int folder, const char *name, const buffer *contents) {
    char draft[NAME_MAX];
    snprintf(draft, sizeof draft, "%.100s.%d", name, getpid());
    own_user saved = become_user_of(process);
    unlinkat(folder, draft, 0);
    int fd = openat(folder, draft, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0555);
    bool ok = fd >= 0 && write(fd, contents->bytes, contents->size) == (ssize_t)contents->size;
    if (fd >= 0) ok &= close(fd) == 0;
    ok = ok && renameat(folder, draft, folder, name) == 0;
    if (fd >= 0 && !ok) unlinkat(folder, draft, 0);
    return_to_own_user(saved);
    return ok;
}

bool stage_agent(staged_agent *staged, const target *process, const char *library, hl_error *error) {
    static const char *const folders[] = {"/tmp", "/var/tmp", "/dev/shm", "/run"};
    staged->folder = -1;
    snprintf(staged->path, sizeof staged->path, "%s", library);
    if (can_load(process, library)) return true;

    buffer contents = {0};
    if (!small_file_read(&contents, "", library)) {
        buffer_free(&contents);
        return fail(error, HL_IO_ERROR, "cannot read %s: %s", library, strerror(errno));
    }
    /* The same name each time, so that the JVM finds the copy that it has loaded and maps no second one.
     * Containers may share the folder, and each has a process 1. */
    char name[80];
    snprintf(name, sizeof name, ".heaplapse-agent-%ld-%ju-%08x.so", process->own_pid,
             target_namespace(process, "pid"), crc32_of(contents.bytes, contents.size));
    for (size_t i = 0; staged->folder < 0 && i < COUNT_OF(folders); i++) {
        int folder = target_open_path(process, folders[i], O_PATH | O_DIRECTORY);
        if (folder >= 0 && allows_execution(folder) && write_copy(process, folder, name, &contents)) {
            staged->folder = folder;
            snprintf(staged->path, sizeof staged->path, "%s/%s", folders[i], name);
        } else if (folder >= 0) {
            close(folder);
        }
    }
    buffer_free(&contents);
    return staged->folder >= 0 || fail(error, HL_IO_ERROR,
                                       "the JVM cannot read the agent, and has no folder for a copy: one of "
                                       "its /tmp, /var/tmp, /dev/shm and "
                                       "/run must be writable and not mounted noexec");
}

void unstage_agent(staged_agent *staged) {
    if (staged->folder < 0) return;
    unlinkat(staged->folder, basename(staged->path), 0);
    close(staged->folder);
}
