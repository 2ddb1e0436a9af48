/* Threads, as far as the last dump's roots tell of them. Only frames that have a local are known. */
#ifndef ANALYSIS_LEAKS_EXPLAIN_THREADS_H
#define ANALYSIS_LEAKS_EXPLAIN_THREADS_H

#include "analysis/leaks/measure/survey.h"

/* Its name. Each run of digits in which threads of like names differ becomes a star. */
void put_thread_names(buffer *out, const survey *taken, hl_id thread);

/* Its innermost method that does more than park, and the program's own method that led there. */
void put_thread_method(buffer *out, const survey *taken, hl_id thread);

/* The program's innermost method, if the dump has the thread's stack. */
void put_virtual_thread_method(buffer *out, const survey *taken, hl_id thread);

/* The thread whose job it is to run a finalizer or a cleaner, or 0. */
hl_id thread_that_runs(const survey *taken, uint32_t reference);

#endif
