/* The threads of an HPROF file, with their states and stacks. */
#ifndef HPROF_THREADS_H
#define HPROF_THREADS_H

#include "format/events/hub.h"
#include "hprof/classes.h"

typedef struct imported_thread {
    hl_id id;
    uint64_t trace;  /* its serial number + 1 */
    bool is_virtual; /* it is then no root, and holds its locals by pointers, as in a recording */
} imported_thread;

typedef struct thread_list {
    class_list *classes;
    ARRAY(imported_thread) all;
    id_map positions;      /* a serial number + 1 -> position + 1 */
    id_map method_numbers; /* from a class, a name and a descriptor */
    id_map file_names;     /* from a text's id */
} thread_list;

/* False if memory is short. Free it either way. */
bool thread_list_build(thread_list *threads, class_list *classes);
void thread_list_free(thread_list *threads);

/* From the serial number that comes next in a root's record. Null if there is no such thread. */
const imported_thread *thread_take(const thread_list *threads, cursor *in);

/* Each may define methods. If a listener stops, the error is not set. A method that the file does not name is
 * null. */
bool threads_deliver(thread_list *threads, const hub *listeners, hl_error *error);
bool thread_find_frame(thread_list *threads, const imported_thread *thread, uint64_t depth,
                       hl_stack_frame *frame, const hub *listeners, hl_error *error);

#endif
