/* Which dumps are worth keeping: recent ones close together, and old ones far apart. */
#ifndef AGENT_RECORDING_FILE_SPACING_H
#define AGENT_RECORDING_FILE_SPACING_H

#include "parser/excerpt.h"

/* The last, the first and those with labels. */
size_t count_landmarks(const listed_dump *dumps, size_t count);

/* Sets is_copied for at most `most`, which is at least 1. Those go last that count_landmarks counts, in
 * reverse order. */
void choose_dumps(listed_dump *dumps, size_t count, size_t most);

#endif
