/* Keeps a recording within `keep`. Some of its dumps are copied to a second file, which then takes the first
 * one's name. The two together never pass the budget, and a kill leaves one or the other whole. */
#ifndef AGENT_RECORDING_FILE_THINNING_H
#define AGENT_RECORDING_FILE_THINNING_H

#include "agent/recording/file/file_sink.h"
#include "format/writer.h"

/* Set the first group and zero the rest. */
typedef struct thinner {
    uint64_t budget;
    file_sink *file;
    hl_writer *writer;
    uint64_t reserve; /* for a dump that may come at any time, after which it must still be able to thin */

    bool has_dropped_landmarks;

    uint64_t bytes_per_dump; /* of those that the last thinning kept, but for the first */
} thinner;

/* About what a file with only the latest dump would take. */
uint64_t least_file_bytes(hl_writer *writer);

bool thinning_is_due(const thinner *self);

typedef struct thinning_order {
    uint64_t spare_memory;
    bool is_urgent; /* a dump has been refused, so it may keep fewer dumps for want of memory */
    bool (*goes_on)(void *context); /* asked many times a second */
    void *context;
} thinning_order;

/* If it fails, the file is as it was. HL_OVER_LIMIT means that not even one dump fits. */
bool thin(thinner *self, const thinning_order *order, hl_error *error);

#endif
