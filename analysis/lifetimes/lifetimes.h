/* How long the objects of each class live. Age is counted in dumps, and is 0 in the dump of birth. */
#ifndef ANALYSIS_LIFETIMES_H
#define ANALYSIS_LIFETIMES_H

#include "snapshot/source/source.h"

/* Band 0 is age 0, and band i the ages from 2^(i-1) to 2^i - 1. The last band has no upper end. */
enum { AGE_BANDS = 12 };

typedef struct lifetime_row {
    const hl_class *type;         /* the first of its name */
    uint64_t born;                /* after the first dump, whose objects are of unknown age */
    uint64_t from_start;          /* of the first dump, and in the last */
    uint64_t alive[AGE_BANDS];    /* of the born, in the last dump */
    uint64_t eligible[AGE_BANDS]; /* born early enough to have reached the band's first age */
    uint64_t reached[AGE_BANDS];  /* of those, the ones that did */
} lifetime_row;

typedef ARRAY(lifetime_row) lifetime_rows;

static inline uint32_t band_first_age(size_t band) {
    return band == 0 ? 0 : UINT32_C(1) << (band - 1);
}

uint64_t lifetime_born_and_alive(const lifetime_row *row);

/* Those with the most born and still alive come first. */
bool lifetimes_measure(lifetime_rows *rows, const source *recording, uint32_t first, uint32_t last,
                       hl_error *error);

#endif
