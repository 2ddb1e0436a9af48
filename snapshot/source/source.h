/* An input, opened for questions: what holds for all of its dumps, and where each dump's events lie. Once it
 * is open, any thread may read it.
 *
 * Here and in the analyses, a dump is known by its position in the file, from 1. Users know it by its number,
 * which is larger once earlier dumps have been dropped. */
#ifndef SNAPSHOT_SOURCE_SOURCE_H
#define SNAPSHOT_SOURCE_SOURCE_H

#include "base/containers/id_map.h"
#include "base/os/parallel.h"
#include "hprof/layout.h"
#include "parser/stream.h"
#include "snapshot/cache/cache.h"
#include "snapshot/input/input.h"
#include "snapshot/source/summary.h"

/* It hears of each dump that is being read, often and on any thread. False cancels the question. */
typedef struct watcher {
    bool (*goes_on)(void *context, uint32_t dump, uint32_t dump_count);
    void *context;
} watcher;

typedef struct section_place {
    section_header header;
    uint64_t offset;
} section_place;

typedef struct dump_place {
    size_t first_section;
    size_t end_section;
    uint32_t whole_dump;  /* the one that its changes rest on, or itself */
    uint32_t classes;     /* how many were defined when it ended */
    hash128 catalog_hash; /* of their definitions */
} dump_place;

typedef struct source {
    const input *file;
    cache *store; /* or null */
    watcher watch;

    summary summary;
    hl_error ending; /* HL_TRUNCATED if the file ends early */
    const catalog *known;
    id_map class_of_mirror; /* id -> class number */

    hl_parser *parser;             /* it owns the catalog */
    ARRAY(section_place) sections; /* of the whole dumps, and calls that were made between them */
    ARRAY(dump_place) dumps;
    hash128 catalog_hash;
    struct hprof_source *hprof; /* null for a recording */
} source;

/* It borrows the file and the cache. A file that ends early is no failure, and of one that is damaged the
 * summary has what came before. Close it either way. It must not move. */
bool source_open(source *recording, const input *file, cache *store, watcher watch, hl_error *error);
void source_close(source *recording);

/* Tells the watcher. False, with the error set, if that cancels. */
bool source_goes_on(const source *recording, uint32_t dump, hl_error *error);

/* For the last dump: all of them, and the calls that were made afterwards. */
#define TO_THE_END UINT32_MAX

/* Plays dumps first..last, without the catalog's events. A listener that stops must have set the error;
 * otherwise memory is taken to be short. A pointer may come before the object that it leads to. */
bool source_play(const source *recording, uint32_t first, uint32_t last, const hl_listener *listener,
                 hl_error *error);

/* Takes a dump's objects and pointers, or its values, a part at a time on several threads. */
typedef struct part_reader {
    hl_listener listener; /* its context is a worker; it never stops */
    void *workers;        /* an array of MOST_WORKERS */
    size_t worker_bytes;
    bool (*commit)(void *worker,
                   hl_error *error); /* after each part, one at a time and in the file's order */

    /* What an HPROF file is asked for, where `max_array` is 0 for the usual. A recording gives all it has. */
    hprof_reading wanted;
} part_reader;

bool source_play_parts(const source *recording, uint32_t dump, const part_reader *reader, hl_error *error);

/* Checks the checksums of these dumps' sections. Otherwise damage shows only in what is decoded. */
bool source_check(const source *recording, uint32_t first, uint32_t last, hl_error *error);

/* What the cache knows a dump by, and the whole file. Each gives the cache, or null if none can be used. */
cache *source_dump_key(const source *recording, uint32_t dump, hash128 *key);
cache *source_file_key(const source *recording, hash128 *key);

/* 0 unless it was recorded. */
uint64_t source_address(const source *recording, uint32_t dump, hl_id id, hl_error *error);

/* By class number, whether its name matches; a null pattern matches all. Null on failure; free it with free.
 */
bool *source_match_classes(const source *recording, const char *pattern, hl_error *error);

/* As far as its properties tell. */
heap_layout source_layout(const source *recording);
bool source_has_values(const source *recording);

static inline uint32_t source_dump_count(const source *recording) {
    return (uint32_t)recording->summary.dumps.count;
}

static inline const dump_summary *source_dump(const source *recording, uint32_t number) {
    return &recording->summary.dumps.items[number - 1];
}

/* It accepts 0, and the position after the last. */
static inline uint32_t source_number(const source *recording, uint32_t dump) {
    uint32_t count = source_dump_count(recording);
    uint32_t known = dump < count ? dump : count;
    return (known ? source_dump(recording, known)->begin.number : 0) + dump - known;
}

/* Of the first dump whose number is at least this, or else the position after the last. */
uint32_t source_position(const source *recording, uint64_t number);

static inline bool source_has_gaps(const source *recording) {
    return source_number(recording, source_dump_count(recording)) != source_dump_count(recording);
}

static inline uint32_t source_class_count(const source *recording) {
    return (uint32_t)recording->known->classes.count;
}

static inline uint32_t source_classes_by(const source *recording, uint32_t dump) {
    return recording->dumps.items[dump - 1].classes;
}

static inline const hl_class *source_class(const source *recording, uint32_t number) {
    return recording->known->classes.items[number - 1];
}

/* The first of that name, or null. */
const hl_class *source_class_named(const source *recording, const char *name);

/* The class that this java.lang.Class object stands for, or null. */
static inline const hl_class *source_mirrored(const source *recording, hl_id id) {
    uint64_t number = id_map_get(&recording->class_of_mirror, id);
    return number ? source_class(recording, (uint32_t)number) : NULL;
}

#endif
