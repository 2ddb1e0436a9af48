#include "analysis/values/value_text.h"

#include "base/text/text.h"

#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

/* With the fewest digits that read back as the same number. */
static void put_real(buffer *out, hl_primitive type, int64_t bits) {
    double real = hl_value_real(&(hl_value){.type = type, .bits = bits});
    if (!isfinite(real)) {
        buffer_put_string(out, isnan(real) ? "NaN" : &"-Infinity"[real > 0]);
        return;
    }
    char text[32];
    for (int digits = type == HL_FLOAT ? 6 : 15; digits <= 17; digits++) {
        snprintf(text, sizeof text, "%.*g", digits, real);
        if ((type == HL_FLOAT ? strtof(text, NULL) : strtod(text, NULL)) == real) break;
    }
    buffer_put_string(out, text);
    if (!strpbrk(text, ".e")) buffer_put_string(out, ".0");
}

void value_put(buffer *out, hl_primitive type, int64_t bits) {
    char text[24];
    if (type == HL_FLOAT || type == HL_DOUBLE) {
        put_real(out, type, bits);
    } else if (type == HL_BOOLEAN) {
        buffer_put_string(out, bits ? "true" : "false");
    } else if (type == HL_CHAR) {
        uint16_t code = (uint16_t)bits;
        bool is_plain = code >= ' ' && (code < 0xd800 || code > 0xdfff);
        snprintf(text, sizeof text, "\\u%04x", code);
        buffer_put_byte(out, '\'');
        if (is_plain) text_put_java(out, &code, sizeof code, true);
        buffer_put_string(out, is_plain ? "" : text);
        buffer_put_byte(out, '\'');
    } else {
        snprintf(text, sizeof text, "%" PRId64, bits);
        buffer_put_string(out, text);
    }
}

void quoted_put(buffer *out, const string_contents *string, uint32_t most_chars) {
    buffer_put_byte(out, '"');
    buffer_put_string(out, string_put(out, string, most_chars) ? "\"" : "\"...");
}

static bool looks_like_text(const hl_array *array) {
    bool is_text = array->type == HL_BYTE || array->type == HL_CHAR;
    for (uint32_t i = 0; is_text && i < array->count; i++) {
        int64_t code =
            primitive_read(array->type, (const char *)array->elements + i * primitive_bytes(array->type));
        is_text = code >= ' ' || code == '\n' || code == '\r' || code == '\t';
    }
    return is_text;
}

void array_put(buffer *out, const hl_array *array, uint32_t most_chars) {
    enum { CHARS_FOR_AN_ELEMENT = 8 };
    string_contents text = {.array = *array, .is_utf16 = array->type == HL_CHAR, .length = array->length};
    uint32_t most = most_chars < HL_MAX_ARRAY_ELEMENTS ? most_chars / CHARS_FOR_AN_ELEMENT : most_chars;
    looks_like_text(array) ? quoted_put(out, &text, most_chars) : elements_put(out, array, most, ", ");
}

void elements_put(buffer *out, const hl_array *array, uint32_t most, const char *separator) {
    uint32_t shown = array->count < most ? array->count : most;
    buffer_put_byte(out, '[');
    for (uint32_t i = 0; i < shown; i++) {
        value_put(
            out, array->type,
            primitive_read(array->type, (const char *)array->elements + i * primitive_bytes(array->type)));
        if (i + 1 < array->length) buffer_put_string(out, separator);
    }
    buffer_put_string(out, shown < array->length ? "...]" : "]");
}
