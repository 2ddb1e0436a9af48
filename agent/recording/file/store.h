/* The recording's file and its writer, with the care of the disk: the budget, the room kept for a last dump,
 * and a new file when the old one is gone. All of it is for the recorder's thread. */
#ifndef AGENT_RECORDING_FILE_STORE_H
#define AGENT_RECORDING_FILE_STORE_H

#include "agent/recording/file/thinning.h"

/* Set the file's descriptor to -1 and zero the rest. It must not move. */
typedef struct store {
    const recording_options *options;
    file_sink file;
    hl_writer *writer;
    thinner thinning;
    atomic_uint_fast64_t memory_room; /* for holding the dump under way */
    bool may_use_reserve;
    file_sink *successor;    /* while that is being begun */
    uint64_t refused_bytes;  /* of the latest dump, if it would have passed keep */
    uint64_t refused_after;  /* the last finished dump, when that happened before */
    uint64_t size_to_try_at; /* the next thinning waits at least until the file has this size */
    bool has_warned;
    char limit[200];
} store;

/* START_OK or why not. Close it either way. */
int store_open(store *self, const recording_options *options, uint64_t start_ms, hl_error *error);
void store_close(store *self);

/* Sets aside room for a dump of a full heap of this size. */
void store_reserve(store *self, uint64_t heap_bytes);

/* Around a dump that may use that room. The second sets it aside again, or for good gives it up. */
void store_open_reserve(store *self);
void store_close_reserve(store *self, bool is_still_needed);

/* Between dumps: begins a new file if the old one has been truncated, moved or removed. */
void store_check_file(store *self);

/* Between dumps. The second gives why no further dump can fit, or null. */
bool store_needs_thinning(const store *self);
const char *store_thin(store *self, thinning_order order);

#endif
