/* The dump in which each object was born. Ids rise with time, so a boundary for each dump says nearly all. */
#ifndef SNAPSHOT_COLUMNS_BIRTHS_H
#define SNAPSHOT_COLUMNS_BIRTHS_H

#include "parser/birth_log.h"
#include "snapshot/columns/ids.h"

typedef struct births {
    uint32_t first_dump; /* whatever is older counts as born in it */
    uint32_t dump_count;
    const hl_id *highest_ids; /* up to each dump from the first */
    id_map latecomers;        /* id -> dump, for those below the boundary before theirs */
    column_set set;
} births;

/* Close it either way. */
bool births_open(births *record, const source *recording, uint32_t first, uint32_t last, hl_error *error);
void births_close(births *record);

/* For an object of one of its dumps. */
uint32_t birth_of(const births *record, hl_id id);

/* Fills a zeroed log up to this dump, if the file lacks any. Free it either way. */
bool log_births(birth_log *log, const source *recording, uint32_t last, hl_error *error);

/* The number of the dump that first saw an object which is new at this position. The file may lack that dump.
 */
uint32_t birth_number(const birth_log *log, const source *recording, uint32_t dump, hl_id id);

#endif
