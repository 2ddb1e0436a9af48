/* What each holding's change amounts to. */
#ifndef ANALYSIS_LEAKS_JUDGE_FINDINGS_H
#define ANALYSIS_LEAKS_JUDGE_FINDINGS_H

#include "analysis/leaks/attribute/links.h"

// clang-format off
#define JUDGEMENTS(X) \
    X(FLUCTUATES, "fluctuating") X(SHRANK, "shrank") X(LEVELLED_OFF, "levelled_off") X(SLOWS, "slowing") \
    X(TOO_EARLY, "unclear") X(BOUNDED, "bounded") X(MOVED, "moved") X(CLASS_LOADING, "class_loading") X(AWAITS_COLLECTION, "awaits_collection") \
    X(FOLLOWS_KEYS, "follows_keys") X(TRIFLE, "trifle") X(IGNORED, "ignored") X(LEAKS, "leak")
// clang-format on
#define JUDGEMENT_NAME(name, word) name,
typedef enum judgement { JUDGEMENTS(JUDGEMENT_NAME) } judgement;

/* The least that can be told from noise: either will do. */
enum { FEW_ENTRIES = 20, NOTICEABLE_BYTES = 16 << 10 };

/* A leak that reaches none of these is a trifle. */
enum {
    WEIGHTY_BYTES = 32 << 10,
    WEIGHTY_ENTRIES_A_DUMP = 40,
    WEIGHTY_LOADERS = 3,
    WEIGHTY_THREADS = 5,
    WEIGHTY_SHARE_OF_HEAP = 400
};

/* An array of the program's own that stays at most so large is room that is fixed. */
enum { SMALL_ARRAY_BYTES = (4 << 10) + 32 };

typedef enum growth_form {
    BY_ENTRIES,
    BY_STAYERS, /* among entries that come and go */
    BY_BACKLOG, /* entries leave, but fewer than come */
    BY_SIZE,    /* of an array that is replaced by a larger one */
    BY_REPEATS  /* of objects that it has already */
} growth_form;

/* One for each holding. The figures are those of the holding and of all that has been merged into it. */
typedef struct finding {
    uint32_t leader; /* its own position, or that of one that it has been merged into */
    judgement judged;
    growth_form form;
    bool may_double; /* an array was replaced by a much larger one, which may take long to fill */
    bool is_rising;  /* its structure is, whatever it has been judged */
    series bytes;
    series native_bytes;
    series entry_objects; /* as its form counts them */
    series entry_bytes;
    double loaders_gained;
} finding;

/* Null on failure; free it with bulk_free. */
finding *findings_judge(const holding_list *found, const link_list *links, hl_error *error);

/* Whether a leak is too small to trouble anyone with. Where the user gives a measure, only noise is. */
bool finding_is_trifle(const finding *each, const holding_list *found, uint32_t position,
                       bool has_own_measure);

#endif
