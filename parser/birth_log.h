/* The number of the dump in which each object was first seen, even if the file lacks that dump. Ids rise with
 * time, so a boundary for each dump says nearly all. */
#ifndef PARSER_BIRTH_LOG_H
#define PARSER_BIRTH_LOG_H

#include "base/containers/array.h"
#include "base/containers/id_map.h"

#include <heaplapse/listener.h>

/* Zeroed to begin with. */
typedef struct birth_log {
    ARRAY(hl_birth) boundaries; /* each has the last id of a run */
    id_map latecomers;          /* id -> dump, for those in the run of another */
    size_t most_latecomers;     /* any further ones count as their neighbours do; 0 for no limit */
    uint32_t dump;              /* that is being read */
    hl_birth announced;
} birth_log;

/* It takes new objects, and stops only if memory is short. Whoever plays the dumps sets `dump` for each. */
hl_listener birth_log_listener(birth_log *log);
void birth_log_free(birth_log *log);

/* 0 for an id above all that it has had. */
uint32_t birth_log_find(const birth_log *log, hl_id id);

#endif
