/* What a command is, and how its arguments reach it. */
#ifndef CLI_ARGUMENTS_COMMAND_H
#define CLI_ARGUMENTS_COMMAND_H

#include "base/containers/array.h"
#include "control/options.h"
#include "query/question.h"

enum { EXIT_DONE = 0, EXIT_FAILED = 1, EXIT_USAGE = 2 };

enum { ANY_OPERANDS = 1 << 30 };

typedef struct flag {
    const char *name;
    const char *form; /* of its value; null if it takes none */
    const char *help;
} flag;

#define FLAG_JSON \
    { "json", NULL, "Print JSON" }
#define FLAG_MEMORY \
    { "memory", "SIZE", "Keep what is beyond this in $TMPDIR (default: half of the free memory)" }

#define FLAG_MAPPING \
    { "mapping", "FILE", "Give an obfuscated program its names back, from a mapping of ProGuard or R8" }

// clang-format off
#define FLAGS_RANGE \
    {"from", "DUMP", "Judge growth from this dump, by number or label (default: the first)"}, \
    {"to", "DUMP", "Judge it up to this dump (default: the last)"}
// clang-format on

typedef struct given_flag {
    const char *name;
    const char *value; /* "" if it takes none */
} given_flag;

typedef struct invocation {
    const struct command *command;
    ARRAY(given_flag) flags; /* recording options among them */
    char **operands;         /* ends with a null */
    recording_options options;
    struct name_mapping *mapping; /* that --mapping names, or null */
} invocation;

/* One with a `question` gets its name, summary, operands and most of its flags from that, and needs only
 * `examples` and `print`. */
typedef struct command {
    const char *name;
    const char *operands; /* for help */
    size_t operand_count;
    size_t optional_operands;
    bool takes_command_line; /* from its first operand on, all is another program's */
    bool takes_recording_options;
    const char *summary;
    const char *examples;
    const flag *flags; /* ends with a zeroed one */
    int (*run)(const invocation *call);

    const question *question;
    void (*print)(const invocation *call, const json_t *answer); /* as text */
    const char *rows_in_text;                                    /* the `top` of text; or null */
    const char *sort_in_text;   /* the `sort` of text, unless --by is given; or null */
    const char *switch_in_text; /* one that text always has; or null */
    int (*conclude)(const invocation *call, const json_t *answer); /* gives the exit status; or null */
} command;

// clang-format off
#define COMMANDS(X, QUESTION) \
    X(run) X(ps) X(attach) X(dump) X(status) X(stop) X(watch) X(view) X(report) X(mcp) QUESTIONS(QUESTION) \
    X(cat) X(verify) X(extract) X(import) X(export) X(cache) \
    X(gcspy_serve) X(gcspy_print) X(gcspy_record) X(manual) X(completions)
// clang-format on
#define DECLARE_COMMAND(name) extern const command name##_command;
#define DECLARE_QUESTION_COMMAND(name) extern command name##_command;
COMMANDS(DECLARE_COMMAND, DECLARE_QUESTION_COMMAND)
extern const command *const all_commands[]; /* ends with a null */

/* A command's flags: the recording options or its question's parameters, and then its own. Set `of` and zero
 * the rest. */
typedef struct flag_iterator {
    const command *of;
    size_t position;

    flag current;
    const char *initial; /* null if its help says so */
} flag_iterator;

bool next_flag(flag_iterator *iterator);

/* Reorders `arguments`. It says what is wrong and returns false. */
bool invocation_parse(invocation *call, char **arguments);

/* The last value given, or null. */
const char *flag_value(const invocation *call, const char *name);

/* Each leaves *value alone if the flag is absent. They say what is wrong and return false. */
bool flag_number(const invocation *call, const char *name, uint64_t most, uint64_t *value);
bool flag_choice(const invocation *call, const char *name, uint64_t *position);

/* Says it, points to the command's help, and returns EXIT_USAGE. */
PRINTF_LIKE(2) int usage_error(const invocation *call, const char *format, ...);

#endif
