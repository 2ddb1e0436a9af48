/* The kind of a leak, and the threads, keys and loaders that a person needs to hear of. */
#ifndef ANALYSIS_LEAKS_EXPLAIN_CIRCUMSTANCES_H
#define ANALYSIS_LEAKS_EXPLAIN_CIRCUMSTANCES_H

#include "analysis/leaks/explain/suspect.h"

/* Zeroed to begin with. A text is empty where it does not apply or is not known. */
typedef struct circumstances {
    leak_kind kind;
    buffer thread;   /* its name, or for several the pattern of their names */
    buffer method;   /* the nearest to the program's own that the thread is in */
    buffer key;      /* the field that holds a ThreadLocal */
    buffer loader;   /* its class, and its name or the package of its classes */
    buffer pin;      /* the reference that keeps a loader */
    buffer amount;   /* "1,200 Session objects". Setting it says that there is only one dump */
    buffer owners;   /* how many objects have the holder's field, if that is not one */
    size_t subjects; /* how many keys or patterns of names those texts list */
    bool is_key_static;
    bool holds_its_referent; /* a thread-local's value leads to its key */
    bool is_of_cleaner;
    bool are_virtual;        /* its threads */
    bool is_on_many_threads; /* its local */
    bool is_emptied;         /* a collection's nodes that point to nothing */
} circumstances;

/* `values` may be null. False if memory is short. */
bool circumstances_find(circumstances *around, const suspect *leak, const survey *taken,
                        const value_table *values);
void circumstances_free(circumstances *around);

#endif
