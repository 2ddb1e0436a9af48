/* The answer of `leaks` as text. */
#ifndef CLI_COMMANDS_LEAKS_LEAKS_TEXT_H
#define CLI_COMMANDS_LEAKS_LEAKS_TEXT_H

#include "cli/output/answer_text.h"

/* The verdict, the sum by holder, and what lies outside the heap. */
void print_verdict(const json_t *answer);

void print_suspect(size_t rank, const json_t *leak, bool is_sampled);

/* Of a suspect of either kind. */
void print_holders(const json_t *suspect);
void print_examples(const json_t *suspect);

/* The first line of the verdict, for enough dumps. */
void print_headline(const json_t *answer);
void print_out_of_memory(const json_t *answer); /* which the headline does too */

#endif
