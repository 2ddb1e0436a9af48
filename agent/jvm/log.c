#include "agent/jvm/log.h"

#include "base/text/text.h"

#include <stdarg.h>
#include <stdio.h>
#include <unistd.h>

void log_line(const char *format, ...) {
    char message[2048];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(message, sizeof message, format, arguments);
    va_end(arguments);

    buffer line = {0};
    buffer_put_string(&line, "heaplapse: ");
    text_put_printable(&line, message, TEXT_KEEP_SPACES);
    buffer_put_byte(&line, '\n');
    if (!line.failed) (void)!write(STDERR_FILENO, line.bytes, line.size);
    buffer_free(&line);
}
