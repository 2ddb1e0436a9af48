/* What the command needs beside the question, to list a log's events. */
#ifndef QUERY_QUESTIONS_GCLOG_H
#define QUERY_QUESTIONS_GCLOG_H

#include "analysis/gc/gc_figures.h"
#include "query/query.h"

time_window gclog_window(const query *asked);

/* Sets the error for logs that have been read, and had no event in the window. */
bool gclog_fail_empty(query *asked, const log_files *logs);

#endif
