/* Results, errors and the library's version. */
#ifndef HEAPLAPSE_STATUS_H
#define HEAPLAPSE_STATUS_H

#include <stdint.h>

#define HL_VERSION "0.1.0"

#ifdef __cplusplus
#define HL_API extern "C" __attribute__((visibility("default")))
#else
#define HL_API __attribute__((visibility("default")))
#endif

#define HL_STATUSES(X)                                                                                    \
    X(HL_OK, 0, "ok")                                                                                     \
    X(HL_STOPPED, 1, "stopped")         /* a listener returned HL_STOP */                                 \
    X(HL_TRUNCATED, 2, "truncated")     /* ends early; what came before is sound */                       \
    X(HL_DAMAGED, 3, "damaged")         /* a checksum or a rule of the format */                          \
    X(HL_WRONG_KIND, 4, "wrong kind")   /* not a recording */                                             \
    X(HL_UNSUPPORTED, 5, "unsupported") /* needs a later reader */                                        \
    X(HL_OVER_LIMIT, 6, "over limit")   /* see the limits in format/README.md */                          \
    X(HL_NO_MEMORY, 7, "out of memory")                                                                   \
    X(HL_IO_ERROR, 8, "input/output error")                                                               \
    X(HL_INVALID, 9, "invalid argument")                                                                  \
    X(HL_WRONG_USAGE, 10, "wrong usage") /* these four come from questions, and never from the library */ \
    X(HL_NOT_FOUND, 11, "not found")                                                                      \
    X(HL_UNANSWERABLE, 12, "unanswerable") /* the file lacks what the question needs */                   \
    X(HL_CANCELLED, 13, "cancelled")

#define HL_ENUMERATOR(name, value, text) name = (value),
typedef enum hl_status { HL_STATUSES(HL_ENUMERATOR) } hl_status;

typedef struct hl_error {
    hl_status status;
    uint64_t offset;   /* of the part of the file at fault, where there is one */
    char message[512]; /* the cause, and the fix where one is known */
} hl_error;

/* Both return static strings. */
HL_API const char *hl_status_name(hl_status status);
HL_API const char *hl_version(void);

#endif
