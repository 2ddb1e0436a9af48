/* The one table of recording options, shared by the agent and the command line. */
#ifndef CONTROL_OPTIONS_H
#define CONTROL_OPTIONS_H

#include "base/containers/buffer.h"
#include "base/text/error.h"

#include <limits.h>

/* The value of a limit or an interval that is off. */
#define UNLIMITED UINT64_MAX

enum { ENGINE_AUTO, ENGINE_TAGS, ENGINE_DIRECT };
enum { OVERWRITE_OFF, OVERWRITE_ON, OVERWRITE_BACKUP };
enum { SCAN_REACHABLE, SCAN_FULL };
enum { WALK_AUTO, WALK_FOLLOW };

/* In a rise, it marks a share of WHOLE_SHARE rather than bytes. */
#define RISE_IS_SHARE (UINT64_C(1) << 63)

typedef struct recording_options {
    char file[PATH_MAX]; /* with %p and %t still in it */
    uint64_t overwrite;
    uint64_t interval_ns;
    bool has_interval; /* it was given */
    uint64_t on_growth;
    uint64_t pause_budget; /* a share */
    uint64_t keep;
    uint64_t count;
    uint64_t gc;
    uint64_t engine;
    uint64_t addresses;
    uint64_t scan;
    uint64_t on_oom;
    uint64_t on_exit;
    uint64_t max_pause_ns;
    uint64_t max_wait_ns;
    uint64_t max_size;
    uint64_t max_memory; /* UNLIMITED: as much as the machine can spare */
    uint64_t walk;
    uint64_t values;
    uint64_t max_array;
    uint64_t alloc;
    char calls[PATH_MAX]; /* empty for off */
    uint64_t max_call_detail;
    char gcspy[PATH_MAX]; /* empty for off */
    uint64_t gcspy_wait;
    uint64_t gcspy_max_hold_ns;
    uint64_t gcspy_remote_pause;
} recording_options;

typedef enum option_kind {
    OPTION_PATH,
    OPTION_ADDRESS,
    OPTION_PATTERNS,
    OPTION_CHOICE,
    OPTION_DURATION,
    OPTION_COUNT,
    OPTION_SIZE,
    OPTION_SHARE,
    OPTION_RISE
} option_kind;

typedef struct option_spec {
    const char *key;
    option_kind kind;
    const char *form;      /* for help; for a choice, its words in order of value, joined by | */
    const char *unlimited; /* the word for UNLIMITED, if it has one */
    const char *initial;
    size_t offset;
    const char *help;
} option_spec;

extern const option_spec option_specs[];
extern const size_t option_spec_count;

const option_spec *option_find(const char *key);
void options_init(recording_options *options);
bool options_set(recording_options *options, const option_spec *spec, const char *value, hl_error *error);

/* Whether the options make sense together. */
bool options_check(const recording_options *options, hl_error *error);

/* The agent's form is key=value,key=value. In a value, \, is a comma and \\ a backslash. */
bool options_parse(recording_options *options, const char *text, hl_error *error);
void options_put_pair(buffer *out, const char *key, const char *value);

/* Replaces %p, %t and %%; the reverse protects a literal path. */
void file_pattern_expand(buffer *out, const char *pattern, uint64_t pid, uint64_t start_ms);
void file_pattern_quote(buffer *out, const char *path);

/* With overwrite=backup, the earlier recording's name gains this. */
#define BACKUP_ENDING ".old"

#endif
