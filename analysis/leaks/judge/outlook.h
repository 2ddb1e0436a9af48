/* Memory as a whole, in the heap and outside it: how each kind moved, and when it will run out. */
#ifndef ANALYSIS_LEAKS_JUDGE_OUTLOOK_H
#define ANALYSIS_LEAKS_JUDGE_OUTLOOK_H

#include "analysis/leaks/measure/survey.h"
#include "analysis/leaks/measure/trend.h"

// clang-format off
#define RESOURCES(X) \
    X(HEAP, "heap") X(DIRECT_BUFFERS, "direct_buffers") X(MAPPED_BUFFERS, "mapped_buffers") X(METASPACE, "metaspace") \
    X(CLASSES, "classes") X(THREADS, "threads") X(DESCRIPTORS, "descriptors") X(RESIDENT, "resident") X(NATIVE, "native")
// clang-format on
#define RESOURCE_NAME(name, word) name,
typedef enum resource { RESOURCES(RESOURCE_NAME) RESOURCE_COUNT } resource;

typedef struct resource_course {
    bool is_known;
    series values;
    bool is_rising; /* by enough to matter */
    double limit;   /* 0 if it has none */
    double ms_left; /* at its recent pace; INFINITY unless it is rising to a limit */
} resource_course;

/* NATIVE is the resident memory that none of the others accounts for. */
typedef struct outlook {
    resource_course of[RESOURCE_COUNT];
} outlook;

/* The last two are what the suspects gained, in the heap and outside it. They set the pace where that is
 * faster. */
outlook outlook_of(const survey *taken, double leaked_bytes, double leaked_native_bytes);

/* Whether so much growth matters in a heap of this size. */
bool matters_in_heap(double grown_bytes, double bytes);

/* By how soon the leak alone would use up what is left: within a day, within a month, or later. */
typedef enum severity { SEVERITY_LOW, SEVERITY_MEDIUM, SEVERITY_HIGH } severity;

severity severity_of(const outlook *whole, const points *at, double grown_bytes, double native_grown_bytes);

/* Whether so much of it, or so many bytes of a heap, are rising by enough to matter. */
bool resource_is_rising(resource what, const series *values, const points *at);
bool heap_is_rising(const series *bytes, const points *at);

/* The heap's bytes without those that only weak references reach. */
series held_bytes(const survey *taken);

#endif
