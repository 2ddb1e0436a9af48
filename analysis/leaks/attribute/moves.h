/* A survivor counts at every point where the last dump holds it. That is wrong for objects that pass from one
 * collection to another, and each collection's own fill shows by how much. */
#ifndef ANALYSIS_LEAKS_ATTRIBUTE_MOVES_H
#define ANALYSIS_LEAKS_ATTRIBUTE_MOVES_H

#include "analysis/leaks/attribute/structures.h"

/* Where one collection has more old objects than it then had room for, and another has too few of that class,
 * they are counted back to the other. A structure that has too many even so gets ROLE_MOVED_IN. */
bool moves_settle(survey *taken, const structure_list *structures, uint8_t *roles, bool *has_moves,
                  hl_error *error);

#endif
