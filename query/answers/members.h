/* A page of an object's fields as a debugger lists them: in order, with the null ones. */
#ifndef QUERY_ANSWERS_MEMBERS_H
#define QUERY_ANSWERS_MEMBERS_H

#include "query/answers/contents.h"

extern const shape member_shape;

/* As `members` and `member_count`. A class has its statics. The JVM's own pointers follow the fields.
 * `values` may be null. False if memory is short. */
bool put_members(json_t *answer, const dominator_tree *tree, portraits *values, uint32_t node, page wanted);

#endif
