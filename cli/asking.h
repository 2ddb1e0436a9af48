/* Asks a command's question, and shows the answer, the progress and the errors. */
#ifndef CLI_ASKING_H
#define CLI_ASKING_H

#include "cli/arguments/command.h"
#include "cli/output/output.h"
#include "query/query.h"

/* Fills in what each question's command takes from the table. */
void complete_question_commands(void);

/* The whole of such a command. */
int ask_question(const invocation *call);

/* A query whose progress and remarks go to standard error. */
query terminal_query(const question *asked);

/* Gives it the command's flags and operands, and applies --memory. False with the query's error set. */
bool give_arguments(query *asked, const invocation *call);

/* If the file only ends early, this says so and clears the error. */
void warn_of_early_end(const char *file_name, hl_error *ending);

/* Says the error, if there is one, and gives the exit status. The name may be null. */
int say_outcome(const invocation *call, const char *file_name, const hl_error *error);

#endif
