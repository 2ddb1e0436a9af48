/* One pattern for the numbered names of a pool's threads. */
#ifndef ANALYSIS_THREADS_NAMES_H
#define ANALYSIS_THREADS_NAMES_H

#include "base/containers/buffer.h"

/* A bit for each run of digits in which they differ; 0 if they differ in anything else. */
uint64_t differing_numbers(const char *one, const char *other);

/* With a star for each of those runs. */
void put_with_stars(buffer *out, const char *name, uint64_t differing);

#endif
