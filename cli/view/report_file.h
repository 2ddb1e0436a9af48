#ifndef CLI_VIEW_REPORT_FILE_H
#define CLI_VIEW_REPORT_FILE_H

#include "cli/arguments/command.h"
#include "cli/view/subject.h"

/* It says what is wrong and returns false. */
bool report_write(const invocation *call, const subject *file, const char *path);

#endif
