/* The dump in which each object was born. Ids rise with time, so a boundary for each dump says nearly all. */
#ifndef ANALYSIS_BIRTHS_H
#define ANALYSIS_BIRTHS_H

#include "base/containers/array.h"
#include "base/containers/id_map.h"

#include <heaplapse/listener.h>

/* Set `first_dump`, and zero the rest. Whatever is older counts as born in that dump. */
typedef struct births {
    uint32_t first_dump;
    ARRAY(hl_id) highest_ids; /* up to each dump from the first */
    hl_id highest_id;
    id_map latecomers; /* id -> dump, for those below the boundary before theirs */
} births;

/* It must hear every dump from the first, in order. */
hl_listener births_listener(births *record);

/* For an object of a dump that it has heard, or is hearing. */
uint32_t birth_of(const births *record, hl_id id);
void births_free(births *record);

#endif
