#include "base/text/error.h"

#include <stdarg.h>
#include <stdio.h>

void error_set(hl_error *error, hl_status status, const char *format, ...) {
    if (error->status != HL_OK) return;
    error->status = status;
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(error->message, sizeof error->message, format, arguments);
    va_end(arguments);
}
