#include "agent/engines/direct/ids/ledger.h"

#include <stdio.h>
#include <sys/mman.h>
#include <sys/syscall.h>
#include <unistd.h>

#define MAPPING_NAME "heaplapse-ledger"

/* False if the mappings cannot be read. */
static bool find_mapping(ledger **book) {
    FILE *maps = fopen("/proc/self/maps", "re");
    if (!maps) return false;
    char *line = NULL;
    size_t capacity = 0;
    while (!*book && getline(&line, &capacity, maps) > 0) {
        if (strstr(line, " /memfd:" MAPPING_NAME " ")) *book = memory_at(strtoull(line, NULL, 16));
    }
    bool is_sure = *book || feof(maps);
    free(line);
    fclose(maps);
    return is_sure;
}

static bool create_mapping(void) {
    enum { CLOSE_ON_EXEC = 1 };
    int fd = (int)syscall(SYS_memfd_create, MAPPING_NAME, CLOSE_ON_EXEC);
    ledger *book = fd >= 0 && ftruncate(fd, sizeof *book) == 0
                       ? mmap(NULL, sizeof *book, PROT_READ | PROT_WRITE, MAP_PRIVATE, fd, 0)
                       : MAP_FAILED;
    if (fd >= 0) close(fd);
    if (book != MAP_FAILED) book->version = LEDGER_VERSION;
    return book != MAP_FAILED;
}

direct_verdict ledger_open(ledger **book) {
    *book = NULL;
    /* A new one is sought too, to be sure that the next recording will find it. */
    if (find_mapping(book) && !*book && create_mapping()) find_mapping(book);
    if (!*book) return DIRECT_NO_LEDGER;
    return (*book)->version == LEDGER_VERSION ? DIRECT_FITS : DIRECT_OTHER_LEDGER;
}
