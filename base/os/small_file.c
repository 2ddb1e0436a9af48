#include "base/os/small_file.h"

#include "base/text/text.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { READ_SIZE = 4096, MAX_SIZE = 256 << 20 };

char *small_file_read(buffer *contents, const char *folder, const char *name) {
    char path[PATH_MAX];
    snprintf(path, sizeof path, "%s/%s", folder, name);
    int fd = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
    if (fd < 0) return NULL;
    contents->size = 0;
    ssize_t got = -1;
    while (contents->size < MAX_SIZE && buffer_reserve(contents, READ_SIZE)) {
        got = read(fd, contents->bytes + contents->size, contents->capacity - contents->size);
        if (got <= 0) break;
        contents->size += (size_t)got;
    }
    int reason = got < 0 ? errno : EFBIG;
    close(fd);
    if (got != 0) {
        errno = reason;
        return NULL;
    }
    contents->bytes[contents->size] = 0;
    return (char *)contents->bytes;
}

const char *line_value(const char *text, const char *key) {
    for (const char *line = text; line; line = strchr(line, '\n')) {
        if (*line == '\n') line++;
        if (!text_starts_with(line, key)) continue;
        line += strlen(key);
        return line + strspn(line, " \t");
    }
    return NULL;
}

uint64_t line_number(const char *text, const char *key, uint64_t otherwise) {
    const char *value = line_value(text, key);
    return value && *value >= '0' && *value <= '9' ? strtoull(value, NULL, 10) : otherwise;
}
