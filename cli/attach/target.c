#include "cli/attach/target.h"

#include "base/os/small_file.h"

#include <errno.h>
#include <fcntl.h>
#include <linux/openat2.h>
#include <pwd.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <unistd.h>

/* The number in the given column of a line, or in its last if it has fewer. */
static long column(const char *status, const char *key, int position, long otherwise) {
    const char *at = line_value(status, key);
    long number = otherwise;
    for (char *end = NULL; at && *at >= '0' && *at <= '9' && position-- >= 0; at = end + strspn(end, " \t")) {
        number = strtol(at, &end, 10);
    }
    return number;
}

static bool read_status(target *process, hl_error *error) {
    enum { EFFECTIVE = 1, INNERMOST = 32 };
    buffer contents = {0};
    const char *status = small_file_read(&contents, process->proc, "status");
    long leader = status ? column(status, "Tgid:", 0, process->pid) : 0;
    if (status) {
        process->uid = (uid_t)column(status, "Uid:", EFFECTIVE, 0);
        process->gid = (gid_t)column(status, "Gid:", EFFECTIVE, 0);
        process->own_pid = column(status, "NSpid:", INNERMOST, process->pid);
    }
    buffer_free(&contents);
    if (leader == 0)
        return fail(error, HL_INVALID, "there is no process %d; heaplapse ps lists the JVMs", process->pid);
    return leader == process->pid ||
           fail(error, HL_INVALID, "%d is a thread of process %ld; give that pid", process->pid, leader);
}

bool target_open(target *process, pid_t pid, hl_error *error) {
    *process = (target){.pid = pid, .pidfd = (int)syscall(SYS_pidfd_open, pid, 0), .root = -1, .tmp = -1};
    snprintf(process->proc, sizeof process->proc, "/proc/%d", pid);
    if (!read_status(process, error)) {
        target_close(process);
        return false;
    }
    char root[48];
    snprintf(root, sizeof root, "%s/root", process->proc);
    process->root = open(root, O_PATH | O_DIRECTORY | O_CLOEXEC);
    /* A JVM with file capabilities hides its root even from its own user. */
    if (process->root < 0) process->root = open("/", O_PATH | O_DIRECTORY | O_CLOEXEC);
    process->tmp = target_open_path(process, "/tmp", O_PATH | O_DIRECTORY);
    return true;
}

void target_close(target *process) {
    if (process->pidfd >= 0) close(process->pidfd);
    if (process->root >= 0) close(process->root);
    if (process->tmp >= 0) close(process->tmp);
}

bool target_check_access(const target *process, hl_error *error) {
    return geteuid() == 0 || geteuid() == process->uid ||
           fail(error, HL_INVALID, "process %d belongs to user %s; run this as that user or as root",
                process->pid, user_name(process->uid));
}

int target_open_path(const target *process, const char *path, int flags) {
    struct open_how how = {.flags = (unsigned)(flags | O_CLOEXEC), .resolve = RESOLVE_IN_ROOT};
    int fd = (int)syscall(SYS_openat2, process->root, path, &how, sizeof how);
    if (fd >= 0 || (errno != ENOSYS && errno != EPERM && errno != EAGAIN)) return fd;
    return openat(process->root, path[1] ? path + 1 : ".", flags | O_CLOEXEC | O_NOFOLLOW);
}

bool target_shares_path(const target *process, const char *path) {
    struct stat ours;
    struct stat theirs;
    int fd = target_open_path(process, path, O_PATH);
    if (fd < 0) return false;
    bool is_same = stat(path, &ours) == 0 && fstat(fd, &theirs) == 0 && ours.st_dev == theirs.st_dev &&
                   ours.st_ino == theirs.st_ino;
    close(fd);
    return is_same;
}

void target_put_path(buffer *out, const target *process, const char *path) {
    int fd = target_open_path(process, path, O_PATH);
    if (fd >= 0 && !target_shares_path(process, path)) {
        buffer_put_string(out, process->proc);
        buffer_put_string(out, "/root");
    }
    if (fd >= 0) close(fd);
    buffer_put_string(out, path);
}

const char *user_name(uid_t uid) {
    static char number[16];
    const struct passwd *user = getpwuid(uid);
    snprintf(number, sizeof number, "%u", uid);
    return user ? user->pw_name : number;
}

uintmax_t target_namespace(const target *process, const char *kind) {
    char path[64];
    snprintf(path, sizeof path, "%s/ns/%s", process->proc, kind);
    struct stat theirs;
    return stat(path, &theirs) == 0 ? theirs.st_ino : 0;
}

bool target_shares_network(const target *process) {
    struct stat ours;
    return stat("/proc/self/ns/net", &ours) == 0 && target_namespace(process, "net") == ours.st_ino;
}
