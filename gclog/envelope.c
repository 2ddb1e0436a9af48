#include "gclog/envelope.h"

#include "base/containers/id_map.h"
#include "gclog/decorators.h"
#include "gclog/legacy.h"
#include "gclog/scan.h"
#include "gclog/unified.h"

#include <stdlib.h>

static char take_escape(const char **at) {
    const char *text = *at;
    if (*text == 'u' && strnlen(text, 5) == 5) {
        long code = strtol((char[]){text[1], text[2], text[3], text[4], 0}, NULL, 16);
        *at += 5;
        return (char)(code > 0 && code < 0x80 ? code : code == 0xa0 ? ' ' : '?');
    }
    ++*at;
    return (char)(*text == 'n' ? '\n' : *text == 'r' || *text == 't' ? ' ' : *text);
}

/* From after its opening quote to after its closing one, which a cut line lacks. */
static const char *unquote(const char *at, char *out) {
    while (*at && (*at != '"' || at[1] == '"')) {
        if (*at == '\\' && at[1]) {
            at++;
            *out++ = take_escape(&at);
        } else {
            *out++ = *at;
            at += *at == '"' ? 2 : 1;
        }
    }
    *out = 0;
    return at + (*at == '"');
}

/* By the word before its colon or equals sign, or else by its column. 0 if the quote begins no value. */
static uint64_t field_at(const char *line, const char *quote, size_t column) {
    const char *end = quote;
    while (end > line && end[-1] == ' ') end--;
    if (end == line || strchr(",;\t", end[-1])) return pair_key(1, column);
    if (!strchr(":=", *--end)) return 0;
    while (end > line && strchr(" \"", end[-1])) end--;
    uint64_t field = 2;
    while (end > line && !strchr(" \"{,", end[-1])) field = pair_key(field, (uint8_t) * --end);
    return field;
}

static bool is_of_jvm(const char *text) {
    decorators found;
    return (decorators_find(text, &found) && stamp_is_known(found.stamp)) || unified_find_message(text) ||
           legacy_has_opening(text);
}

char *envelope_open(envelope *self, const char *line) {
    const char *usual = NULL;
    size_t column = 0;
    for (const char *at = line, *quote; (quote = strchr(at, '"'));) {
        for (; at < quote; at++) column += strchr(",;\t", *at) != NULL;
        uint64_t field = field_at(line, quote, column);
        at = unquote(quote + 1, self->text);
        if (field == 0 || *after_spaces(at) == ':') continue;
        if (is_of_jvm(self->text)) {
            self->field = field;
            return self->text;
        }
        if (field == self->field && !usual) usual = quote;
    }
    if (!usual) return NULL;
    unquote(usual + 1, self->text);
    return self->text;
}
