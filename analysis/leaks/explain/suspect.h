/* A leak as it is told. */
#ifndef ANALYSIS_LEAKS_EXPLAIN_SUSPECT_H
#define ANALYSIS_LEAKS_EXPLAIN_SUSPECT_H

#include "analysis/leaks/judge/findings.h"
#include "analysis/leaks/judge/outlook.h"

enum { MOST_EXAMPLES = 5, MOST_SPECIMENS = 32, MOST_OTHER_HOLDERS = 8 };

// clang-format off
#define LEAK_KINDS(X) \
    X(KIND_COLLECTION, "collection") X(KIND_CHAIN, "chain") X(KIND_BACKLOG, "backlog") X(KIND_ARRAY, "array") \
    X(KIND_REPEATS, "repeats") X(KIND_NATIVE_BUFFERS, "native_buffers") X(KIND_THREADS, "threads") X(KIND_LOCAL, "local") \
    X(KIND_THREAD_LOCAL, "thread_local") X(KIND_JNI_REFERENCES, "jni_references") X(KIND_CLASSES, "classes") \
    X(KIND_LOADERS, "loaders") X(KIND_FINALIZERS, "finalizers") X(KIND_CLEANERS, "cleaners") \
    X(KIND_CLEARED_REFERENCES, "cleared_references") X(KIND_SELF_HELD_REFERENTS, "self_held_referents")
// clang-format on
#define LEAK_KIND_NAME(name, word) name,
typedef enum leak_kind { LEAK_KINDS(LEAK_KIND_NAME) } leak_kind;

typedef struct leak_example {
    hl_id id;
    uint32_t node;
    uint32_t key_node; /* 0 unless it is in a map or a set */
    const char *value;
    const char *key;
    double grown_bytes; /* of its entry, where files were matched by key */
} leak_example;

/* Of a map, from the first of several files to the last. */
typedef struct key_counts {
    uint64_t kept;
    uint64_t added;
    uint64_t removed;
} key_counts;

typedef struct suspect {
    uint32_t position; /* of its finding */
    uint32_t top;      /* the route where its structure begins */
    uint32_t route;    /* of what accumulates, or of the collection's part that points to that */
    growth_form form;
    double grown_bytes; /* all that it is blamed for */
    double native_grown_bytes;
    double native_bytes;
    series objects; /* its entries with all that they bring */
    series bytes;

    hop_list path;
    hop holder;
    hop_list other_holders;
    series entries;

    uint32_t generations; /* the dumps in which its surviving entries were born */
    uint32_t example;     /* a node on its route, or on the nearest above that the last dump holds strongly */
    hl_id example_id;
    uint32_t specimens[MOST_SPECIMENS]; /* nodes, drawn evenly from its young objects */
    size_t specimen_count;
    const hl_frame *site; /* the commonest among its young sampled objects, or null */
    uint64_t site_samples;
    uint64_t samples;
    uint64_t retained_bytes;

    leak_kind kind;
    severity severity;
    const char *text;
    const char
        *subjects; /* the keys of thread-locals or the patterns of thread names that the text gives, or "" */
    size_t subject_count;
    leak_example examples[MOST_EXAMPLES]; /* none without values */
    size_t example_count;
    key_counts keys;
} suspect;

typedef ARRAY(suspect) suspect_list;

/* The patterns of their names, if nothing but being alive holds its threads; or null. It is "" for virtual
 * threads without names. */
static inline const char *suspect_threads(const suspect *leak) {
    bool are_only_alive = leak->kind == KIND_THREADS && leak->holder.start == FROM_ROOT;
    return are_only_alive && (leak->subject_count > 0 ||
                              is_virtual_thread_class(leak->path.items[leak->path.count - 1].target))
               ? leak->subjects
               : NULL;
}

static inline void suspect_free(suspect *leak) {
    array_free(&leak->path);
    array_free(&leak->other_holders);
}

#endif
