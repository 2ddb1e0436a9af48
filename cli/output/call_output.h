/* Call frames and their census, as text and JSON. */
#ifndef CLI_OUTPUT_CALL_OUTPUT_H
#define CLI_OUTPUT_CALL_OUTPUT_H

#include "analysis/calls/call_census.h"
#include "analysis/calls/call_query.h"
#include "cli/analysing.h"

/* As JSON spells them. */
extern const char *const call_part_keys[CALL_PARTS];

void put_calls(json_t *document, const analysis *session, const call_answer *answer, const call_query *query);
void print_calls(const analysis *session, const call_answer *answer, const call_query *query);

void put_census(json_t *document, const analysis *session, const call_census *census);
void print_objects(const analysis *session, const call_census *census);

/* Each does nothing if there is no creator. */
void put_creator(json_t *object, const source *recording, const call_row *creator);
void print_creator(const char *lead, const source *recording, const call_row *creator);

#endif
