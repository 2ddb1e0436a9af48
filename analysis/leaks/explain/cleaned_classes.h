/* Young objects that have a cleaner or a finalizer, and so may own memory outside the heap. */
#ifndef ANALYSIS_LEAKS_EXPLAIN_CLEANED_CLASSES_H
#define ANALYSIS_LEAKS_EXPLAIN_CLEANED_CLASSES_H

#include "analysis/leaks/measure/survey.h"

enum { MOST_CLEANED_CLASSES = 3 };

typedef struct cleaned_class {
    const hl_class *type;
    uint64_t objects;
} cleaned_class;

/* Fills a zeroed array with the commonest. Buffers are left out, as their bytes are known. False if memory is
 * short. */
bool find_cleaned_classes(cleaned_class commonest[MOST_CLEANED_CLASSES], const survey *taken);

#endif
