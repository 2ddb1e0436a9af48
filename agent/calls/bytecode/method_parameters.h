#ifndef AGENT_CALLS_BYTECODE_METHOD_PARAMETERS_H
#define AGENT_CALLS_BYTECODE_METHOD_PARAMETERS_H

#include "agent/calls/bytecode/class_file.h"

typedef struct parameter {
    char *name; /* in the JVM's modified UTF-8; null for none */
    uint16_t flags;
} parameter;

typedef ARRAY(parameter) parameter_list;

/* Null if the method has none. */
typedef const parameter_list *parameter_finder(void *context, cursor name, cursor descriptor);

/* Gives a MethodParameters attribute to the methods that lack theirs. False if it has changed nothing. */
bool class_add_parameters(buffer *out, const class_file *file, parameter_finder *find, void *context);

#endif
