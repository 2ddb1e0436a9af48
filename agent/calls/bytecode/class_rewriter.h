#ifndef AGENT_CALLS_BYTECODE_CLASS_REWRITER_H
#define AGENT_CALLS_BYTECODE_CLASS_REWRITER_H

#include "agent/calls/bytecode/class_file.h"

/* Its texts are the class file's own. */
typedef struct method_facts {
    cursor name;
    cursor descriptor;
    cursor chained_class; /* of a constructor: the one whose constructor it calls */
    const char *obstacle; /* null if it can be rewritten */
} method_facts;

/* Gives the number that the method's hooks pass on; 0 leaves it alone. */
typedef uint32_t method_numberer(void *context, const method_facts *facts);

/* Puts hooks into each method that has code, but for the compiler's bridges and accessors. False if there is
 * none to change, if the file is malformed, or if memory is short. */
bool class_rewrite(buffer *out, const class_file *file, method_numberer *number_of, void *context);

#endif
