/* One object's life, dump by dump. */
#ifndef ANALYSIS_HISTORY_HISTORY_H
#define ANALYSIS_HISTORY_HISTORY_H

#include "analysis/routes/hop.h"
#include "analysis/values/portraits.h"

/* A pointer to or from the object. */
typedef struct tie {
    hl_id other;
    uint32_t other_type;
    uint32_t node; /* of the other, in the dump that had the pointer */
    uint32_t index;
    uint8_t kind;
    uint8_t strength;
} tie;

typedef ARRAY(tie) tie_list;

typedef struct tie_changes {
    bool are_outgoing;
    size_t count;
    tie_list gained; /* since the last dump that had the object */
    tie_list lost;
} tie_changes;

typedef struct life_stage {
    const graph *heap;
    uint32_t node;
    uint64_t retained_bytes;
    bool is_strong; /* it has a strong path */
    size_t roots;
    tie_changes in;
    tie_changes out;
    portraits *values; /* null if there are none */
} life_stage;

typedef struct life {
    const hl_class *type; /* null if no dump has the object */
    uint64_t size;
    uint32_t first_dump;
    uint32_t last_dump;
    uint64_t address;     /* in its last dump; 0 unless that was recorded */
    const hl_frame *site; /* null unless it was sampled */
    char thread[256];     /* the start of its last name, if it is one */
} life;

typedef struct life_query {
    hl_id id;
    uint32_t first; /* each dump from this to the last that has the object is lent to `tell`, in order */
    uint32_t last;
    void (*tell)(void *context, const life_stage *stage);
    void *context;
} life_query;

bool life_follow(life *found, const source *recording, const life_query *query, hl_error *error);

hop tie_step(const life_stage *stage, const tie_changes *changes, const tie *each);

#endif
