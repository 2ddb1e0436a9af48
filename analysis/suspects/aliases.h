/* The shortest path to a structure may run through a field that points to it only now and then, as a
 * reader's does. The field that had it in every file is the one to blame. */
#ifndef ANALYSIS_SUSPECTS_ALIASES_H
#define ANALYSIS_SUSPECTS_ALIASES_H

#include "analysis/suspects/telling.h"

/* Mends the paths and holders of suspects that have been named. False if memory is short. */
bool aliases_pass_over(const teller *told);

#endif
