/* A GC log's figures as text, and its events as CSV. */
#ifndef CLI_COMMANDS_GCLOG_GC_OUTPUT_H
#define CLI_COMMANDS_GCLOG_GC_OUTPUT_H

#include "cli/arguments/command.h"
#include "gclog/event.h"

void gc_print_text(const invocation *call, const json_t *answer);

void gc_print_csv_titles(void);
void gc_print_csv_row(const gc_event *event);

#endif
