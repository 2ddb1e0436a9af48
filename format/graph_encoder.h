#ifndef FORMAT_GRAPH_ENCODER_H
#define FORMAT_GRAPH_ENCODER_H

#include "base/containers/array.h"
#include "base/containers/buffer.h"
#include "format/graph.h"

enum { ENCODER_MAX_SHAPES = 1 << 15, ENCODER_MAX_STEPS = 1 << 18, GRAPH_PARTS = 1 + COLUMN_COUNT };

typedef struct known_shape {
    graph_shape shape;
    hl_id last_target;
} known_shape;

/* Builds one section at a time. A zeroed encoder is empty. */
typedef struct graph_encoder {
    buffer parts[GRAPH_PARTS]; /* the directory, then the columns */
    size_t steps;
    graph_history history;
    graph_shape waiting; /* an object that may share its step with a pointer to it */
    hl_id waiting_id;
    uint64_t waiting_size;
    size_t shape_count;
    known_shape shapes[ENCODER_MAX_SHAPES];
    uint16_t shape_slots[2 * ENCODER_MAX_SHAPES]; /* a hash table of positions in shapes, plus 1 */
} graph_encoder;

void graph_encode_object(graph_encoder *encoder, const object_entry *object);
void graph_encode_pointer(graph_encoder *encoder, const pointer_entry *pointer);

/* Leaves room for one more event and for sealing. */
static inline bool graph_encoder_is_full(const graph_encoder *encoder) {
    return encoder->steps >= ENCODER_MAX_STEPS || encoder->shape_count >= ENCODER_MAX_SHAPES - 3;
}

/* Completes `parts`. False if there is nothing in them. */
bool graph_encoder_seal(graph_encoder *encoder);
void graph_encoder_reset(graph_encoder *encoder);
void graph_encoder_free(graph_encoder *encoder);

#endif
