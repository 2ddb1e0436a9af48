/* What a person is told of each kind of leak, with the usual remedy. */
#ifndef ANALYSIS_LEAKS_EXPLAIN_SENTENCES_H
#define ANALYSIS_LEAKS_EXPLAIN_SENTENCES_H

#include "analysis/leaks/explain/circumstances.h"

/* Sets its kind and its text. False if memory is short. */
bool suspect_put_in_words(suspect *leak, circumstances *around, string_store *texts);

#endif
