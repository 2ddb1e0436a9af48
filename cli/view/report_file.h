#ifndef CLI_VIEW_REPORT_FILE_H
#define CLI_VIEW_REPORT_FILE_H

#include "cli/arguments/command.h"

/* Writes a report on the files, which end with a null. It says what is wrong and returns false. */
bool report_write(const invocation *call, char *const *files, const char *path);

#endif
