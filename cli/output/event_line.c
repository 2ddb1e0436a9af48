#include "cli/output/event_line.h"

#include "base/text/text.h"
#include "cli/arguments/command.h"
#include "cli/output/output.h"

#include <errno.h>
#include <stdio.h>
#include <string.h>

enum { FLUSH_BYTES = 1 << 16 };

static bool needs_json_escape(const char *text) {
    for (; *text; text++) {
        if ((unsigned char)*text < ' ' || (unsigned char)*text > '~' || *text == '"' || *text == '\\')
            return true;
    }
    return false;
}

static void put_json_string(buffer *out, const char *text) {
    if (!needs_json_escape(text)) {
        buffer_put_byte(out, '"');
        buffer_put_string(out, text);
        buffer_put_byte(out, '"');
        return;
    }
    json_t *string = json_string(text);
    char *escaped = json_dumps(string, JSON_ENCODE_ANY | JSON_ENSURE_ASCII);
    require_memory(escaped);
    buffer_put_string(out, escaped);
    free(escaped);
    json_decref(string);
}

void line_begin(line_writer *out, const char *event) {
    if (out->style == LINE_JSON) {
        buffer_put_string(&out->pending, "{\"event\":");
        put_json_string(&out->pending, event);
    } else {
        buffer_put_string(&out->pending, event);
    }
}

/* False if this style leaves the part out. */
static bool begin_part(line_writer *out, line_part part, const char *key) {
    if (out->style == LINE_SHORT && part == PART_DETAIL) return false;
    buffer_put_byte(&out->pending, out->style == LINE_JSON ? ',' : ' ');
    if (out->style == LINE_JSON) {
        put_json_string(&out->pending, key);
        buffer_put_byte(&out->pending, ':');
    } else if (part == PART_DETAIL) {
        text_put_printable(&out->pending, key, TEXT_ESCAPE_SPACES);
        buffer_put_byte(&out->pending, '=');
    }
    return true;
}

void line_put_number(line_writer *out, line_part part, const char *key, uint64_t value) {
    if (!begin_part(out, part, key)) return;
    text_put_number(&out->pending, value);
}

void line_put_text(line_writer *out, line_part part, const char *key, const char *text) {
    if (!begin_part(out, part, key)) return;
    if (out->style == LINE_JSON) {
        put_json_string(&out->pending, text);
    } else {
        text_put_printable(&out->pending, text, TEXT_ESCAPE_SPACES);
    }
}

void line_put_true(line_writer *out, const char *key) {
    if (begin_part(out, PART_DETAIL, key)) buffer_put_string(&out->pending, "true");
}

void line_end(line_writer *out) {
    if (out->style == LINE_JSON) buffer_put_byte(&out->pending, '}');
    buffer_put_byte(&out->pending, '\n');
    if (out->pending.size >= FLUSH_BYTES) line_flush(out);
}

void line_flush(line_writer *out) {
    require_memory(!out->pending.failed);
    if (out->pending.size == 0) return;
    if (fwrite(out->pending.bytes, out->pending.size, 1, stdout) != 1 || fflush(stdout) != 0) {
        say("cannot write the output: %s", strerror(errno));
        exit(EXIT_FAILED);
    }
    out->pending.size = 0;
}
