#include "agent/calls/bytecode/class_file.h"

#include <string.h>

enum {
    UTF8 = 1,
    INTEGER = 3,
    LONG = 5,
    DOUBLE = 6,
    CLASS = 7,
    METHOD = 10,
    INTERFACE_METHOD = 11,
    NAME_AND_TYPE = 12
};

cursor take_bytes(cursor *in, size_t size) {
    if (size > cursor_left(in)) size = cursor_fail(in);
    cursor taken = {in->at, size ? in->at + size : in->at, in->failed};
    in->at = taken.end;
    return taken;
}

uint32_t take_big(cursor *in, size_t size) {
    uint32_t value = 0;
    for (cursor bytes = take_bytes(in, size); bytes.at != bytes.end; bytes.at++)
        value = value << 8 | *bytes.at;
    return value;
}

void put_big(buffer *out, uint32_t value, size_t size) {
    while (size-- > 0) buffer_put_byte(out, (uint8_t)(value >> (8 * size)));
}

void put_bytes(buffer *out, cursor bytes) {
    if (cursor_left(&bytes) > 0) buffer_put(out, bytes.at, cursor_left(&bytes));
}

bool bytes_match(cursor first, cursor second) {
    size_t size = cursor_left(&first);
    return size > 0 && size == cursor_left(&second) && memcmp(first.at, second.at, size) == 0;
}

bool bytes_are(cursor text, const char *word) {
    return bytes_match(text, cursor_over((const uint8_t *)word, strlen(word)));
}

static bool read_pool(class_file *self, cursor *in) {
    static const uint8_t sizes[] = {0, 0, 0, 4, 4, 8, 8, 2, 2, 4, 4, 4, 4, 0, 0, 3, 2, 4, 4, 2, 2};
    uint32_t count = take_big(in, 2);
    self->pool = *in;
    if (!array_reserve(&self->constants, count + 2)) return false;
    self->constants.items[self->constants.count++] = NULL;
    while (self->constants.count < count && !in->failed) {
        self->constants.items[self->constants.count++] = in->at;
        uint32_t tag = take_big(in, 1);
        if (tag != UTF8 && (tag >= COUNT_OF(sizes) || sizes[tag] == 0)) return false;
        take_bytes(in, tag == UTF8 ? take_big(in, 2) : sizes[tag]);
        if (tag == LONG || tag == DOUBLE) self->constants.items[self->constants.count++] = NULL;
    }
    self->pool.end = in->at;
    return self->constants.count == count;
}

bool class_file_open(class_file *self, const uint8_t *bytes, size_t size) {
    *self = (class_file){.whole = cursor_over(bytes, size)};
    cursor in = self->whole;
    if (take_big(&in, 4) != 0xcafebabe) return false;
    self->major_version = take_big(&in, 4) & 0xffff;
    if (!read_pool(self, &in)) return false;
    take_bytes(&in, 2);
    self->this_class = take_big(&in, 2);
    self->superclass = take_big(&in, 2);
    take_bytes(&in, 2 * take_big(&in, 2));
    for (uint32_t fields = take_big(&in, 2); fields > 0 && !in.failed; fields--) {
        take_bytes(&in, 6);
        for (uint32_t attributes = take_big(&in, 2); attributes > 0 && !in.failed; attributes--) {
            take_bytes(&in, 2);
            take_bytes(&in, take_big(&in, 4));
        }
    }
    self->methods = in;
    return !in.failed && !constant_class_name(self, self->this_class).failed;
}

void class_file_close(class_file *self) {
    array_free(&self->constants);
}

/* What follows its tag. */
static cursor constant(const class_file *self, uint32_t index, uint8_t tag) {
    const uint8_t *at = index < self->constants.count ? self->constants.items[index] : NULL;
    bool matches = at && (*at == tag || (tag == METHOD && *at == INTERFACE_METHOD));
    return matches ? (cursor){at + 1, self->pool.end, false} : (cursor){.failed = true};
}

cursor constant_text(const class_file *self, uint32_t index) {
    cursor in = constant(self, index, UTF8);
    return take_bytes(&in, take_big(&in, 2));
}

cursor constant_class_name(const class_file *self, uint32_t index) {
    cursor in = constant(self, index, CLASS);
    return constant_text(self, take_big(&in, 2));
}

cursor constant_method_class(const class_file *self, uint32_t index) {
    cursor in = constant(self, index, METHOD);
    return constant_class_name(self, take_big(&in, 2));
}

cursor constant_method_name(const class_file *self, uint32_t index) {
    cursor in = constant(self, index, METHOD);
    in = constant(self, take_big(&in, 4) & 0xffff, NAME_AND_TYPE);
    return constant_text(self, take_big(&in, 2));
}

size_t attribute_begin(buffer *out, uint32_t name) {
    put_big(out, name, 2);
    put_big(out, 0, 4);
    return out->size;
}

void attribute_end(buffer *out, size_t begun) {
    for (size_t i = 1; i <= 4 && !out->failed; i++)
        out->bytes[begun - i] = (uint8_t)((out->size - begun) >> (8 * (i - 1)));
}

static uint32_t add_constant(new_constants *pool, uint8_t tag, uint32_t value, size_t size) {
    buffer_put_byte(&pool->bytes, tag);
    put_big(&pool->bytes, value, size);
    return pool->next++;
}

uint32_t add_text(new_constants *pool, const char *text) {
    uint32_t index = add_constant(pool, UTF8, (uint32_t)strlen(text), 2);
    buffer_put_string(&pool->bytes, text);
    return index;
}

uint32_t add_class(new_constants *pool, const char *name) {
    return add_constant(pool, CLASS, add_text(pool, name), 2);
}

uint32_t add_method(new_constants *pool, uint32_t owner, const char *name, const char *descriptor) {
    uint32_t name_index = add_text(pool, name);
    uint32_t both = add_constant(pool, NAME_AND_TYPE, name_index << 16 | add_text(pool, descriptor), 4);
    return add_constant(pool, METHOD, owner << 16 | both, 4);
}

uint32_t add_integer(new_constants *pool, uint32_t value) {
    return add_constant(pool, INTEGER, value, 4);
}

bool class_file_put(buffer *out, const class_file *file, const new_constants *pool, const buffer *methods,
                    cursor rest) {
    if (rest.failed || pool->bytes.failed || methods->failed || pool->next > MOST_CONSTANTS) return false;
    put_bytes(out, cursor_over(file->whole.at, CLASS_FILE_HEAD_BYTES));
    put_big(out, pool->next, 2);
    put_bytes(out, file->pool);
    put_bytes(out, cursor_over(pool->bytes.bytes, pool->bytes.size));
    put_bytes(out, (cursor){file->pool.end, file->methods.at, false});
    put_bytes(out, cursor_over(methods->bytes, methods->size));
    put_bytes(out, rest);
    return !out->failed;
}
