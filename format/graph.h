/* Graph sections: objects and pointers as steps, each named by its shape. README.md explains the coding. */
#ifndef FORMAT_GRAPH_H
#define FORMAT_GRAPH_H

#include "format/sorted/entry.h"

enum { GRAPH_MAX_STEPS = 1 << 22, GRAPH_MAX_SHAPES = 1 << 16, GRAPH_STACK_SIZE = 4096 };

enum {
    COLUMN_SHAPES,
    COLUMN_STEPS,
    COLUMN_SIZES,
    COLUMN_GAPS,
    COLUMN_SOURCES,
    COLUMN_IDS,
    COLUMN_TARGETS,
    COLUMN_COUNT
};

enum { ID_NEXT, ID_RESUME, ID_FROM_LAST, ID_FROM_SOURCE };
enum { SOURCE_SAME, SOURCE_JUMP, SOURCE_POP_MANY, SOURCE_POP /* plus the number of entries passed over */ };
enum { INDEX_LITERAL, INDEX_GAP, INDEX_GAP_IN_COLUMN };

/* All that a step has in common with others. It has no padding, so it can be hashed and compared as bytes. */
typedef struct graph_shape {
    uint32_t type;
    uint32_t size; /* 0: in its column */
    uint32_t holder;
    uint32_t index;
    uint8_t object;
    uint8_t id_mode;
    uint8_t kind; /* 0: no pointer */
    uint8_t strength;
    uint16_t source;
    uint16_t index_mode;
} graph_shape;

/* New objects and survivors each count upwards, apart from each other. */
typedef struct id_lane {
    hl_id last;
    hl_id before_jump;
} id_lane;

/* What the encoder and the decoder both remember. It is zeroed at the start of a section. */
typedef struct graph_history {
    id_lane lanes[2];
    hl_id source;
    hl_id last_jump;
    uint32_t index;
    uint32_t stack_top;
    uint32_t stack_depth;
    hl_id stack[GRAPH_STACK_SIZE]; /* the latest objects, which a depth-first walk is about to visit */
} graph_history;

static inline id_lane *history_lane(graph_history *history, uint8_t object) {
    return &history->lanes[object != OBJECT_NEW];
}

static inline void history_note_object(graph_history *history, const graph_shape *shape, hl_id id) {
    id_lane *lane = history_lane(history, shape->object);
    if (shape->id_mode != ID_NEXT) lane->before_jump = lane->last;
    lane->last = id;
    history->stack[history->stack_top++ % GRAPH_STACK_SIZE] = id;
    history->stack_depth += history->stack_depth < GRAPH_STACK_SIZE;
}

static inline hl_id history_peek(const graph_history *history, uint32_t passed) {
    return history->stack[(history->stack_top - 1 - passed) % GRAPH_STACK_SIZE];
}

static inline void history_pop_source(graph_history *history, uint32_t passed) {
    history->source = history_peek(history, passed);
    history->stack_top -= passed + 1;
    history->stack_depth -= passed + 1;
    history->index = 0;
}

static inline void history_jump_source(graph_history *history, hl_id source) {
    history->source = history->last_jump = source;
    history->stack_depth = 0;
    history->index = 0;
}

#endif
