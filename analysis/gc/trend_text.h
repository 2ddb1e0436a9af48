#ifndef ANALYSIS_GC_TREND_TEXT_H
#define ANALYSIS_GC_TREND_TEXT_H

#include "analysis/gc/gc_figures.h"

typedef struct trend_words {
    char text[500];
} trend_words;

/* A sentence or two on the heap after collection. */
trend_words trend_text(const gc_figures *figures);

#endif
