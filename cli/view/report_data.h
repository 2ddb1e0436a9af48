/* All that a report's page would otherwise ask a server for. */
#ifndef CLI_VIEW_REPORT_DATA_H
#define CLI_VIEW_REPORT_DATA_H

#include "cli/view/subject.h"

/* Null on failure. */
json_t *report_data(const subject *file, hl_error *error);

#endif
