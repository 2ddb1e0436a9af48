/* One object's life, dump by dump. */
#ifndef ANALYSIS_HISTORY_H
#define ANALYSIS_HISTORY_H

#include "analysis/routes/hop.h"
#include "analysis/values/portraits.h"

/* A pointer to or from the object. */
typedef struct tie {
    hl_id other;
    const hl_class *other_type;
    hop step;
    hl_strength strength;
    uint32_t node; /* of the other, in the dump that had the pointer */
} tie;

typedef ARRAY(tie) tie_list;

typedef struct tie_changes {
    size_t count;
    tie_list gained; /* since the last dump that had the object */
    tie_list lost;
} tie_changes;

typedef struct life_stage {
    uint32_t dump;
    uint64_t retained_bytes;
    bool is_strong; /* it has a strong path */
    size_t roots;
    tie_changes in;
    tie_changes out;
    uint32_t node;
    portraits *values; /* of the object and of its gained ties; null if there are none */
} life_stage;

typedef struct life {
    const hl_class *type; /* null if no dump has the object */
    const hl_class *mirrored;
    uint64_t size;
    uint32_t first_dump;
    uint32_t last_dump;
    uint64_t address;     /* in its last dump; 0 unless that was recorded */
    const hl_frame *site; /* null unless it was sampled */
    char thread[256];     /* the start of its last name, if it is one */
} life;

/* Reads every dump once. */
bool life_find(life *found, const source *recording, hl_id id, hl_error *error);

/* Lends each dump from first to last that has the object to `tell`. */
bool life_follow(const source *recording, hl_id id, uint32_t first, uint32_t last,
                 void (*tell)(void *context, const life_stage *stage), void *context, hl_error *error);

#endif
