/* All that a GCspy server shows. Servers, clients and trace readers each keep one. A zeroed model is empty,
 * and it owns its strings. */
#ifndef GCSPY_MODEL_H
#define GCSPY_MODEL_H

#include "base/containers/array.h"
#include "base/containers/buffer.h"

#include <heaplapse/gcspy.h>

/* Tiles times streams, over all spaces. */
enum { MODEL_MAX_VALUES = 1 << 24 };

typedef struct gcspy_stream {
    char *name;
    char *prefix;
    char *suffix;
    uint8_t width; /* of a value on the wire: 1, 2 or 4 bytes */
    int32_t min;
    int32_t max;
    int32_t zero;
    int32_t initial;
    uint8_t presentation;
    uint8_t paint_style;
    uint8_t max_stream;
    uint32_t color;
    ARRAY(char *) enum_names;
    int32_t *values; /* one for each tile */
    int32_t summary[HL_GCSPY_MAX_IDS];
    size_t summary_count;
} gcspy_stream;

typedef struct gcspy_space {
    char *name;
    char *driver;
    char *tile_title;
    char *tile_info;
    char *unused_label;
    bool is_main;
    ARRAY(gcspy_stream) streams;
    uint32_t tile_count;
    buffer tile_names; /* each ends with NUL */
    uint8_t *controls;
    char *info; /* or null */

    /* Since whoever passes the model on last cleared them. */
    bool was_resized;
    bool has_changed;
} gcspy_space;

typedef struct gcspy_model {
    char *name; /* or null */
    char *info;
    ARRAY(char *) event_names;
    int32_t event_counts[HL_GCSPY_MAX_IDS];
    ARRAY(gcspy_space) spaces;
} gcspy_model;

typedef struct gcspy_event {
    uint32_t id;
    int32_t elapsed_ms;
    int32_t compensation_ms;
} gcspy_event;

/* Replaces *kept with a copy. False if memory is short. */
bool model_set_text(char **kept, const char *text);

/* Whether the limit allows `replaced` (which may be null) to give way to so many values. */
bool model_has_room(const gcspy_model *model, const gcspy_space *replaced, uint64_t values);

/* Every tile is then used, with each stream's initial value. False, with no tiles, if memory is short. */
bool space_set_tile_count(gcspy_space *space, uint32_t count);

int32_t space_tile_max(const gcspy_space *space, const gcspy_stream *stream, uint32_t tile);

/* The nearest value that the original client survives. */
int32_t space_safe_value(const gcspy_space *space, const gcspy_stream *stream, uint32_t tile);

size_t stream_summary_size(const gcspy_stream *stream);

void stream_free(gcspy_stream *stream);
void space_free(gcspy_space *space);
void model_free(gcspy_model *model);

static inline int32_t clamp_to_int32(int64_t value) {
    if (value < INT32_MIN) return INT32_MIN;
    return value > INT32_MAX ? INT32_MAX : (int32_t)value;
}

#endif
