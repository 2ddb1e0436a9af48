#include "format/graph_decoder.h"

#include "base/containers/buffer.h"
#include "format/columns.h"
#include "format/graph.h"

#include <string.h>

enum { SHAPE_FIELDS = 10 };

/* A shape with its events filled in as far as it decides them. */
typedef struct ready_shape {
    graph_shape shape;
    hl_object object;
    hl_pointer pointer;
} ready_shape;

typedef struct decoder {
    cursor columns[COLUMN_COUNT];
    graph_history history;
    ready_shape shapes[];
} decoder;

static bool take_shape(cursor *in, const catalog *known, ready_shape *ready) {
    graph_shape *shape = &ready->shape;
    shape->object = (uint8_t)cursor_at_most(in, OBJECT_RETURNED);
    shape->id_mode = (uint8_t)cursor_at_most(in, ID_FROM_SOURCE);
    shape->type = (uint32_t)cursor_at_most(in, known->classes.count);
    shape->size = cursor_u32(in);
    shape->kind = (uint8_t)cursor_at_most(in, UINT8_MAX);
    shape->strength = (uint8_t)cursor_at_most(in, UINT8_MAX);
    shape->holder = (uint32_t)cursor_at_most(in, known->classes.count);
    shape->source = (uint16_t)cursor_at_most(in, SOURCE_POP + GRAPH_STACK_SIZE);
    shape->index_mode = (uint16_t)cursor_at_most(in, INDEX_GAP_IN_COLUMN);
    shape->index = cursor_u32(in);

    ready->object = (hl_object){.size = shape->size,
                                .type = catalog_class(known, shape->type),
                                .returned = shape->object == OBJECT_RETURNED};
    ready->pointer = (hl_pointer){.kind = (hl_pointer_kind)shape->kind,
                                  .strength = (hl_strength)shape->strength,
                                  .holder = catalog_class(known, shape->holder)};
    if (shape->kind == HL_POINTER_FIELD || shape->kind == HL_POINTER_STATIC) {
        if (shape->index_mode != INDEX_LITERAL) return false;
        ready->pointer.field = hl_class_field(ready->pointer.holder, shape->index);
    }
    return !in->failed && (shape->object == OBJECT_NONE ? shape->kind != 0 : shape->type != 0);
}

static inline bool take_source(decoder *state, ready_shape *ready) {
    graph_history *history = &state->history;
    const graph_shape *shape = &ready->shape;
    cursor *sources = &state->columns[COLUMN_SOURCES];
    if (shape->source == SOURCE_JUMP) {
        history_jump_source(history, history->last_jump + unzigzag(cursor_varint(sources)));
    } else if (shape->source != SOURCE_SAME) {
        uint64_t passed =
            shape->source == SOURCE_POP_MANY ? cursor_varint(sources) : shape->source - (uint64_t)SOURCE_POP;
        if (passed >= history->stack_depth) return false;
        history_pop_source(history, (uint32_t)passed);
    }
    cursor *gaps = &state->columns[COLUMN_GAPS];
    if (shape->index_mode == INDEX_LITERAL) {
        history->index = shape->index;
    } else {
        history->index += shape->index_mode == INDEX_GAP ? shape->index : cursor_u32(gaps);
    }
    ready->pointer.from = history->source;
    ready->pointer.index = history->index;
    return is_id(history->source) && !sources->failed && !gaps->failed;
}

static inline bool take_object(decoder *state, ready_shape *ready) {
    const graph_shape *shape = &ready->shape;
    const id_lane *lane = history_lane(&state->history, shape->object);
    hl_id id = lane->last + 1;
    if (shape->id_mode == ID_RESUME) {
        id = lane->before_jump + 1;
    } else if (shape->id_mode != ID_NEXT) {
        cursor *ids = &state->columns[COLUMN_IDS];
        id = (shape->id_mode == ID_FROM_LAST ? lane->last : state->history.source) +
             unzigzag(cursor_varint(ids));
        if (ids->failed) return false;
    }
    if (shape->size == 0) {
        ready->object.size = cursor_varint(&state->columns[COLUMN_SIZES]);
        if (state->columns[COLUMN_SIZES].failed) return false;
    }
    history_note_object(&state->history, shape, id);
    ready->object.id = ready->pointer.to = id;
    return is_id(id);
}

static inline bool take_target(decoder *state, hl_pointer *pointer) {
    cursor *targets = &state->columns[COLUMN_TARGETS];
    uint64_t code = cursor_varint(targets);
    pointer->to = (code & 1 ? pointer->from : pointer->to) + unzigzag(code >> 1);
    return is_id(pointer->to) && !targets->failed;
}

static hl_status take_steps(decoder *state, uint64_t steps, uint64_t shape_count, const hub *listeners) {
    cursor codes = state->columns[COLUMN_STEPS];
    for (; steps > 0; steps--) {
        uint64_t code = cursor_varint(&codes);
        if (code >= shape_count || codes.failed) return HL_DAMAGED;
        ready_shape *ready = &state->shapes[code];
        const graph_shape *shape = &ready->shape;
        if (shape->kind != 0 && !take_source(state, ready)) return HL_DAMAGED;
        if (shape->object == OBJECT_NONE) {
            if (!take_target(state, &ready->pointer)) return HL_DAMAGED;
        } else if (!take_object(state, ready)) {
            return HL_DAMAGED;
        } else if (shape->object == OBJECT_NEW ? !hub_new_obj(listeners, &ready->object)
                                               : !hub_surv_obj(listeners, &ready->object)) {
            return HL_STOPPED;
        }
        if (shape->kind != 0 && !hub_ptr(listeners, &ready->pointer)) return HL_STOPPED;
    }
    state->columns[COLUMN_STEPS] = codes;
    for (int i = 0; i < COLUMN_COUNT; i++) {
        if (cursor_left(&state->columns[i]) > 0) return HL_DAMAGED;
    }
    return HL_OK;
}

static hl_status decode(cursor section, uint64_t steps, uint64_t shape_count, const catalog *known,
                        const hub *listeners) {
    cursor columns[COLUMN_COUNT];
    if (!columns_take(&section, columns, COLUMN_COUNT) ||
        shape_count * SHAPE_FIELDS > cursor_left(&columns[COLUMN_SHAPES])) {
        return HL_DAMAGED;
    }
    decoder *state = calloc(1, sizeof *state + shape_count * sizeof(ready_shape));
    if (!state) return HL_NO_MEMORY;
    memcpy(state->columns, columns, sizeof columns);
    bool ok = true;
    for (uint64_t i = 0; ok && i < shape_count; i++) {
        ok = take_shape(&state->columns[COLUMN_SHAPES], known, &state->shapes[i]);
    }
    hl_status status = ok ? take_steps(state, steps, shape_count, listeners) : HL_DAMAGED;
    free(state);
    return status;
}

bool graph_decode(cursor section, const catalog *known, const hub *listeners, hl_error *error) {
    uint64_t steps = cursor_varint(&section);
    uint64_t shape_count = cursor_varint(&section);
    if (steps > GRAPH_MAX_STEPS || shape_count > GRAPH_MAX_SHAPES) {
        return fail(error, HL_OVER_LIMIT,
                    "a graph section claims more than the limit of %d steps or %d shapes", GRAPH_MAX_STEPS,
                    GRAPH_MAX_SHAPES);
    }
    switch (decode(section, steps, shape_count, known, listeners)) {
    case HL_OK: return true;
    case HL_STOPPED: return fail(error, HL_STOPPED, "a listener stopped");
    case HL_NO_MEMORY: return fail_memory(error);
    default: return fail(error, HL_DAMAGED, "a graph section breaks the format's rules");
    }
}
