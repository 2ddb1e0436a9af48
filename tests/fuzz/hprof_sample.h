/* A few hundred bytes of HPROF with most kinds of record, as a 32-bit JVM would write them. */
#ifndef TESTS_FUZZ_HPROF_SAMPLE_H
#define TESTS_FUZZ_HPROF_SAMPLE_H

#include "base/containers/array.h"
#include "hprof/output.h"

/* Pairs of a size and a number. */
#define PUT(out, ...) put_numbers(out, (const uint64_t[]){__VA_ARGS__, 0})

static void put_numbers(buffer *out, const uint64_t *pairs) {
    for (; pairs[0] != 0 && buffer_reserve(out, pairs[0]); pairs += 2) {
        hprof_store(out->bytes + out->size, pairs[1], pairs[0]);
        out->size += pairs[0];
    }
}

enum { LINK = 0x100, LINKS = 0x200, FIRST = 0x300, SECOND = 0x310, TABLE = 0x320, NUMBERS = 0x340 };
enum { STRING = 0x400, THREAD = 0x500, NAME = 0x600, WORKER = 0x610, SAME_NAME = 0x620, LETTERS = 0x630 };
enum { NEXT_TEXT = 5, COUNT_TEXT, VALUE_TEXT, NAME_TEXT };

static void put_sample_names(buffer *out) {
    static const char *const texts[] = {
        "shop/Link", "[Lshop/Link;", "java/lang/String", "java/lang/Thread", "next", "count",
        "value",     "name"};
    static const uint64_t classes[] = {LINK, LINKS, STRING, THREAD};
    for (size_t i = 0; i < COUNT_OF(texts); i++) {
        PUT(out, 1, HPROF_UTF8, 4, 0, 4, 4 + strlen(texts[i]), 4, i + 1);
        buffer_put_string(out, texts[i]);
    }
    for (size_t i = 0; i < COUNT_OF(classes); i++)
        PUT(out, 1, HPROF_LOAD_CLASS, 4, 0, 4, 16, 4, i + 1, 4, classes[i], 4, 0, 4, i + 1);
    PUT(out, 1, HPROF_FRAME, 4, 0, 4, 24, 4, 1, 4, NEXT_TEXT, 4, NEXT_TEXT, 4, NEXT_TEXT, 4, 1, 4, 12);
    PUT(out, 1, HPROF_TRACE, 4, 0, 4, 16, 4, 2, 4, 1, 4, 1, 4, 1);
}

static void begin_class(buffer *out, uint64_t address, uint64_t superclass) {
    PUT(out, 1, HPROF_CLASS, 4, address, 4, 0, 4, superclass, 4, 0, 8, 0, 8, 0, 4, 0);
}

static void put_sample_thread(buffer *out) {
    begin_class(out, STRING, 0);
    PUT(out, 2, 0, 2, 0, 2, 1, 4, VALUE_TEXT, 1, HPROF_REFERENCE);
    begin_class(out, THREAD, 0);
    PUT(out, 2, 0, 2, 1, 4, NEXT_TEXT, 1, HPROF_REFERENCE, 4, SAME_NAME, 2, 1, 4, NAME_TEXT, 1,
        HPROF_REFERENCE);
    PUT(out, 1, HPROF_INSTANCE, 4, NAME, 4, 0, 4, STRING, 4, 4, 4, LETTERS);
    PUT(out, 1, HPROF_INSTANCE, 4, SAME_NAME, 4, 0, 4, STRING, 4, 4, 4, LETTERS);
    PUT(out, 1, HPROF_INSTANCE, 4, WORKER, 4, 0, 4, THREAD, 4, 4, 4, NAME);
    PUT(out, 1, HPROF_PRIMITIVE_ARRAY, 4, LETTERS, 4, 0, 4, 2, 1, HL_CHAR, 2, 'a', 2, 'b');
    PUT(out, 1, HPROF_ROOT_THREAD, 4, WORKER, 4, 1, 4, 2);
    PUT(out, 1, HPROF_ROOT_JAVA_FRAME, 4, FIRST, 4, 1, 4, 0);
}

/* The heap is one record, whose length is true or, as of a JVM that was killed, 0. */
static void put_hprof_sample(buffer *out, bool has_length, uint64_t superclass_of_link) {
    buffer_put(out, HPROF_MAGIC "1.0.1", sizeof HPROF_MAGIC "1.0.1");
    PUT(out, 4, 4, 8, 1700000000000);
    put_sample_names(out);
    PUT(out, 1, HPROF_HEAP_DUMP, 4, 0, 4, 0);
    size_t start = out->size;
    begin_class(out, LINK, superclass_of_link);
    PUT(out, 2, 1, 2, 7, 1, HPROF_REFERENCE, 4, SECOND);
    PUT(out, 2, 1, 4, COUNT_TEXT, 1, HL_LONG, 8, 9);
    PUT(out, 2, 2, 4, NEXT_TEXT, 1, HPROF_REFERENCE, 4, COUNT_TEXT, 1, HL_INT);
    begin_class(out, LINKS, 0);
    PUT(out, 2, 0, 2, 0, 2, 0);
    put_sample_thread(out);
    PUT(out, 1, HPROF_INSTANCE, 4, FIRST, 4, 0, 4, LINK, 4, 8, 4, SECOND, 4, (uint32_t)-5);
    PUT(out, 1, HPROF_INSTANCE, 4, SECOND, 4, 0, 4, LINK, 4, 8, 4, 0xdead0, 4, 0);
    PUT(out, 1, HPROF_PRIMITIVE_ARRAY, 4, NUMBERS, 4, 0, 4, 2, 1, HL_SHORT, 2, 1, 2, 0xfffe);
    PUT(out, 1, HPROF_ROOT_UNKNOWN, 4, TABLE);
    PUT(out, 1, HPROF_OBJECT_ARRAY, 4, TABLE, 4, 0, 4, 4, 4, LINKS, 4, 0, 4, FIRST, 4, 0, 4, SECOND);
    if (has_length && !out->failed) hprof_store(out->bytes + start - 4, out->size - start, 4);
}

#endif
