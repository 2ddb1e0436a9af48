/* Runs one of heaplapse's own commands as a child. So the viewer shows just what the command line does, an
 * analysis can be ended at any time, and its memory goes when it does. */
#ifndef CLI_VIEW_SUBCOMMAND_H
#define CLI_VIEW_SUBCOMMAND_H

#include "base/containers/buffer.h"

/* Zeroed to begin with. */
typedef struct subcommand_result {
    bool has_succeeded;
    buffer output;
    buffer complaint; /* its last message, without the program's and the file's names */
} subcommand_result;

/* Called several times a second, with 0 until a dump is being read. False ends the child. */
typedef bool subcommand_watcher(void *context, uint32_t dump, uint32_t dump_count);

/* The arguments begin with the command's name, and end with a null. The watcher may be null. */
void subcommand_run(subcommand_result *result, const char *const *arguments, subcommand_watcher *watch,
                    void *context);
/* The same, with words that each end with NUL. */
void subcommand_run_words(subcommand_result *result, const buffer *words, subcommand_watcher *watch,
                          void *context);
void subcommand_result_free(subcommand_result *result);

/* A name under which a child can open a file that we hold, even once it is renamed or its container is gone.
 */
typedef struct held_path {
    char text[64];
} held_path;
held_path path_of_held(int fd);

#endif
