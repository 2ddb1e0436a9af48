#include "agent/engines/direct/ids/registry.h"

#include <stdio.h>
#include <sys/mman.h>
#include <sys/syscall.h>
#include <unistd.h>

/* Every release seeks it by this name. */
#define MAPPING_NAME "heaplapse-ledger"

/* False if the mappings cannot be read. */
static bool find_mapping(registry **registered) {
    FILE *maps = fopen("/proc/self/maps", "re");
    if (!maps) return false;
    char *line = NULL;
    size_t capacity = 0;
    while (!*registered && getline(&line, &capacity, maps) > 0) {
        if (strstr(line, " /memfd:" MAPPING_NAME " ")) *registered = memory_at(strtoull(line, NULL, 16));
    }
    bool is_sure = *registered || feof(maps);
    free(line);
    fclose(maps);
    return is_sure;
}

static bool create_mapping(void) {
    enum { CLOSE_ON_EXEC = 1 };
    int fd = (int)syscall(SYS_memfd_create, MAPPING_NAME, CLOSE_ON_EXEC);
    registry *registered = fd >= 0 && ftruncate(fd, sizeof *registered) == 0
                               ? mmap(NULL, sizeof *registered, PROT_READ | PROT_WRITE, MAP_PRIVATE, fd, 0)
                               : MAP_FAILED;
    if (fd >= 0) close(fd);
    if (registered != MAP_FAILED) registered->version = REGISTRY_VERSION;
    return registered != MAP_FAILED;
}

direct_verdict registry_open(registry **registered) {
    *registered = NULL;
    /* A new one is sought too, to be sure that the next recording will find it. */
    if (find_mapping(registered) && !*registered && create_mapping()) find_mapping(registered);
    if (!*registered) return DIRECT_NO_REGISTRY;
    return (*registered)->version <= REGISTRY_VERSION ? DIRECT_FITS : DIRECT_OTHER_REGISTRY;
}

bool registry_has_ids(void) {
    registry *registered = NULL;
    return find_mapping(&registered) && registered &&
           (registered->version > REGISTRY_VERSION || registered->last_id > 0);
}
