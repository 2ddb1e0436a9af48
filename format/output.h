/* Takes a writer's sections to its file. For version 2 it holds each dump back until it has ended, and then
 * stores it sorted, and if it can as changes. */
#ifndef FORMAT_OUTPUT_H
#define FORMAT_OUTPUT_H

#include "format/sorted/layer_writer.h"

#include <heaplapse/writer.h>

/* Version 1 needs only the first two. */
typedef struct output_store {
    hl_sink sink;
    void *context;
    int fd; /* from which it reads back what it has stored; with -1 it keeps about two dumps' sections instead
             */

    /* Optional. A closing section is small, and ends a dump or the file. */
    bool (*has_room)(void *context, uint64_t bytes, bool is_closing, hl_error *why);

    /* Whether a dump may take so much memory. One that may not goes out whole and unsorted, as it comes. */
    bool (*may_hold)(void *context, uint64_t bytes);

    /* A whole dump that is larger is written again only when the format demands it. */
    uint64_t cheap_whole_bytes;
} output_store;

/* How far a file has got. */
typedef struct output_position {
    uint64_t offset;
    uint32_t sequence;
    chain layers;
    layer_cost whole;   /* of its first layer */
    layer_cost changes; /* of the others together */
} output_position;

/* It must not move. */
typedef struct section_output {
    output_store store;
    unsigned major;
    hl_error *error;
    ZSTD_CCtx *zstd;
    output_position at;
    buffer packed;

    buffer definitions; /* all such sections, with which another file can begin */
    size_t stored_definitions;

    /* Of the dump under way. */
    bool is_in_dump;
    bool is_holding;
    bool is_begun_in_file;
    buffer head; /* the held sections that come before the graph's end, and after */
    buffer tail;
    sorter graph;
    layer_cost cost;
    bool is_whole;
    uint64_t dump_bytes;
    hl_error refusal; /* why the store has no room for it; the rest of it is then dropped */
} section_output;

bool fail_to_write(hl_error *error, int problem);

/* Each that is false has set the error. A refusal is no failure. Close it either way. */
bool output_begin(section_output *out, output_store store, unsigned major, hl_error *error);
void output_end(section_output *out);

bool output_put(section_output *out, section_kind kind, uint32_t dump, const buffer *parts,
                size_t part_count);

/* A catalog section that later ones depend on. If the store has no room, it waits. */
bool output_define(section_output *out, const buffer *records);

void output_begin_dump(section_output *out);

/* Whether the sorter and the held sections still fit. */
bool output_may_hold(section_output *out);

/* Gives up holding the dump. The sink gets its graph so far, and is to put that out unsorted. `flush` follows
 * it. */
bool output_spill(section_output *out, const entry_sink *sink, bool (*flush)(void *context));

/* Packs the graph of a held dump. If that fails, the dump can still be spilled. */
bool output_pack_graph(section_output *out, uint32_t dump);

/* After the end section. Look at the refusal afterwards. */
bool output_finish_dump(section_output *out);
void output_drop_dump(section_output *out);

/* Between dumps. The store is now an empty file, or the one that `copy` has written. */
bool output_restart(section_output *out, int fd);
void output_take_over(section_output *out, section_output *copy);

#endif
