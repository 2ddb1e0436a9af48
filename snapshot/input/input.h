/* A file of dumps as a user names it: a recording, or HPROF that may be packed; on disk, or through a pipe.
 */
#ifndef SNAPSHOT_INPUT_INPUT_H
#define SNAPSHOT_INPUT_INPUT_H

#include "base/text/error.h"
#include "hprof/import.h"
#include "parser/successor.h"
#include "snapshot/input/name_mapping.h"
#include "snapshot/input/unpacked_file.h"

#include <heaplapse/writer.h>

/* So many elements of each of an HPROF file's arrays are read, as an agent records by default. */
enum { HPROF_ARRAY_ELEMENTS = 256 };

typedef struct input {
    const char *path; /* borrowed */
    const char *name; /* for messages */
    int fd;
    bool is_hprof; /* anything else goes to the parser, which says what it is if it is no recording */
    bool is_packed;
    read_watch watch; /* over unpacking and reading HPROF */
    file_start start;
    const name_mapping *mapping; /* borrowed, or null; set it once the file is open */
} input;

/* With READ_ONCE, a recording in a pipe is left there. Any other pipe is saved first. */
typedef enum input_use { READ_OFTEN, READ_ONCE } input_use;

/* The path may be -. Close it either way. */
bool input_open(input *file, const char *path, input_use use, hl_error *error);

/* If an agent has replaced the file, the descriptor is the new one's from now on. Says whether it has. */
bool input_catch_up(const input *file);

/* The same file for another thread. Close it either way. */
bool input_reopen(input *file, const input *open_file, hl_error *error);
void input_close(input *file);

/* The bytes of an HPROF file, unpacked if need be. Each part's memory is given back once it has been read. */
bool input_map_hprof(const input *file, hprof_bytes *bytes, hl_error *error);
void input_unmap_hprof(hprof_bytes *bytes);

/* Writes an HPROF file as a recording. The status is as hprof_import's, or the writer's if that fails. */
hl_status input_convert(const input *file, uint32_t max_array, hl_sink sink, void *context, hl_error *error);

typedef struct stream_choice {
    uint32_t dump;  /* a number, HL_LAST_DUMP, or 0 for all */
    unsigned flags; /* as for hl_parser_read_fd */
} stream_choice;

/* Tells the listeners every event in the order of docs/reference/library.md, with no index and no cache.
 * *ending is as a parser's error. Gives the number of the last whole dump, or 0. */
uint32_t input_stream(const input *file, stream_choice choice, const hl_listener *listeners, size_t count,
                      hl_error *ending);

#endif
