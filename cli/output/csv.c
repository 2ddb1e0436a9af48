#include "cli/output/csv.h"

#include "base/text/text.h"

#include <string.h>

void csv_put_text(buffer *out, const char *text) {
    static buffer printable;
    printable.size = 0;
    text_put_printable(&printable, text, TEXT_KEEP_SPACES);
    text = buffer_string(&printable);
    out->failed |= printable.failed;
    const char *quote = strpbrk(text, ",\";") ? "\"" : "";
    buffer_put_string(out, quote);
    if (*text && strchr("=+-@ ", *text)) buffer_put_byte(out, '\'');
    for (; *text; text++) {
        if (*text == '"') buffer_put_byte(out, '"');
        buffer_put_byte(out, (uint8_t)*text);
    }
    buffer_put_string(out, quote);
}
