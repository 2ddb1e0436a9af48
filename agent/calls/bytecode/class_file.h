/* Reads and writes the pieces of a class file (JVMS 4). Its bytes are not trusted. */
#ifndef AGENT_CALLS_BYTECODE_CLASS_FILE_H
#define AGENT_CALLS_BYTECODE_CLASS_FILE_H

#include "base/containers/array.h"
#include "base/containers/buffer.h"
#include "base/containers/cursor.h"

enum {
    ACC_PUBLIC = 1,
    ACC_STATIC = 8,
    ACC_FINAL = 0x10,
    ACC_BRIDGE = 0x40,
    ACC_NATIVE = 0x100,
    ACC_SYNTHETIC = 0x1000
};
enum { MOST_CONSTANTS = 0xffff, CLASS_FILE_HEAD_BYTES = 8 };

typedef struct class_file {
    cursor whole;
    uint32_t major_version;
    ARRAY(const uint8_t *) constants; /* null for an index that is none */
    cursor pool;
    uint32_t this_class;
    uint32_t superclass;
    cursor methods; /* from their count to the end of the file */
} class_file;

/* False if it is malformed, or of a later form, or if memory is short. Close it either way. */
bool class_file_open(class_file *self, const uint8_t *bytes, size_t size);
void class_file_close(class_file *self);

/* Each is a failed cursor if the index names another kind of constant. */
cursor constant_text(const class_file *self, uint32_t index);
cursor constant_class_name(const class_file *self, uint32_t index);
cursor constant_method_name(const class_file *self, uint32_t index);
cursor constant_method_class(const class_file *self, uint32_t index);

bool bytes_are(cursor text, const char *word);
bool bytes_match(cursor first, cursor second);

/* Numbers are big-endian, of 1, 2 or 4 bytes. */
uint32_t take_big(cursor *in, size_t size);
cursor take_bytes(cursor *in, size_t size);
void put_big(buffer *out, uint32_t value, size_t size);
void put_bytes(buffer *out, cursor bytes);

/* Writes an attribute's name, and later the length of all that followed. */
size_t attribute_begin(buffer *out, uint32_t name);
void attribute_end(buffer *out, size_t begun);

/* Constants to follow those that a class has. Each call gives the index of what it adds. */
typedef struct new_constants {
    buffer bytes;
    uint32_t next;
} new_constants;

uint32_t add_text(new_constants *pool, const char *text);
uint32_t add_class(new_constants *pool, const char *name);
uint32_t add_method(new_constants *pool, uint32_t owner, const char *name, const char *descriptor);
uint32_t add_integer(new_constants *pool, uint32_t value);

/* The class with further constants and other methods; `rest` is what followed its own. False if any has
 * failed. */
bool class_file_put(buffer *out, const class_file *file, const new_constants *pool, const buffer *methods,
                    cursor rest);

#endif
