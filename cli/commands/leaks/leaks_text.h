/* The answer of `leaks` as text. */
#ifndef CLI_COMMANDS_LEAKS_LEAKS_TEXT_H
#define CLI_COMMANDS_LEAKS_LEAKS_TEXT_H

#include "cli/output/answer_text.h"

/* The verdict, the sum by holder, and what lies outside the heap. */
void print_verdict(const json_t *answer);

void print_suspect(size_t rank, const json_t *leak, bool is_sampled);

/* +1.5 MiB, or -20 B. */
short_text change_text(double bytes);

/* Breaks the text between words, and indents each line. */
void print_paragraph(const char *indent, const char *text);

/* The first line of the verdict, for enough dumps. */
void print_headline(const json_t *answer);

#endif
