#ifndef AGENT_JVM_LOG_H
#define AGENT_JVM_LOG_H

#include "base/text/error.h"

/* One line on the JVM's standard error. It may block, so never call it during a walk. */
PRINTF_LIKE(1) void log_line(const char *format, ...);

#endif
