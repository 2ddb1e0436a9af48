/* A recording that an analysis reads as often as it needs, with what holds for all of its dumps. */
#ifndef ANALYSIS_SOURCE_H
#define ANALYSIS_SOURCE_H

#include "analysis/summary/summary.h"
#include "base/containers/id_map.h"
#include "base/text/error.h"
#include "hprof/layout.h"

#include <heaplapse/parser.h>

typedef struct source {
    int fd;
    hl_parser *catalog; /* owns the classes, methods and frames below; its error says how the file ends */
    summary summary;
    ARRAY(const hl_class *) classes; /* each by number - 1 */
    ARRAY(const hl_method *) methods;
    ARRAY(const hl_frame *) frames;
    ARRAY(const hl_call_class *) call_classes;
    ARRAY(const hl_call_method *) call_methods;
    ARRAY(uint32_t) classes_by_dump; /* how many were defined when each dump ended */
    id_map class_of_mirror;          /* id -> class number */

    /* Optional. It hears of each dump that is about to be read, perhaps on another thread. */
    void (*progress)(uint32_t dump, uint32_t dump_count);
} source;

/* Takes over the descriptor of a regular file. One that ends early is no failure. Close it either way. */
bool source_open(source *recording, int fd, hl_error *error);
void source_close(source *recording);

/* For the last dump: all of them, and the calls that were made afterwards. */
#define TO_THE_END UINT32_MAX

/* Plays dumps first..last. A listener that stops must have set the error; otherwise memory is taken to be
 * short. Events point into a catalog of their own, which ends with the call: keep numbers, not pointers. */
bool source_play(const source *recording, uint32_t first, uint32_t last, const hl_listener *listeners,
                 size_t count, hl_error *error);

/* By class number, whether its name matches; a null pattern matches all. Null on failure; free it with free.
 */
bool *source_match_classes(const source *recording, const char *pattern, hl_error *error);

/* As far as its properties tell. */
heap_layout source_layout(const source *recording);

static inline uint32_t source_dump_count(const source *recording) {
    return (uint32_t)recording->summary.dumps.count;
}

static inline const dump_summary *source_dump(const source *recording, uint32_t number) {
    return &recording->summary.dumps.items[number - 1];
}

static inline const hl_class *source_class(const source *recording, uint32_t number) {
    return recording->classes.items[number - 1];
}

/* The class that this java.lang.Class object stands for, or null. */
static inline const hl_class *source_mirrored(const source *recording, hl_id id) {
    uint64_t number = id_map_get(&recording->class_of_mirror, id);
    return number ? source_class(recording, (uint32_t)number) : NULL;
}

#endif
