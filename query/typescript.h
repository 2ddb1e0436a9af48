#ifndef QUERY_TYPESCRIPT_H
#define QUERY_TYPESCRIPT_H

#include "base/containers/buffer.h"

/* The table of questions as the text of viewer/src/api/questions.ts. */
void typescript_put(buffer *out);

#endif
