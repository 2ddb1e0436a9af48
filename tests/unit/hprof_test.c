/* HPROF files that today's JVMs do not write: old forms, cut and damaged ones. */
#include "hprof/output.h"
#include "tests/fuzz/hprof_check.h"
#include "tests/support/random.h"
#include "tests/support/synthetic.h"

SCRATCH_SUITE(hprof);

/* Pairs of a size and a number. */
#define PUT(out, ...) put_numbers(out, (const uint64_t[]){__VA_ARGS__, 0})

static void put_numbers(buffer *out, const uint64_t *pairs) {
    for (; pairs[0] != 0; pairs += 2) {
        cr_assert(buffer_reserve(out, pairs[0]));
        hprof_store(out->bytes + out->size, pairs[1], pairs[0]);
        out->size += pairs[0];
    }
}

static void put_text(buffer *out, uint64_t id, const char *text) {
    PUT(out, 1, HPROF_UTF8, 4, 0, 4, 4 + strlen(text), 4, id);
    buffer_put_string(out, text);
}

enum { LINK = 0x100, LINKS = 0x200, FIRST = 0x300, SECOND = 0x310, TABLE = 0x320, NUMBERS = 0x340 };

/* Of a 32-bit JVM, in one record whose length is true or, as of a JVM that was killed, 0. */
static buffer *small_file(bool has_length, uint64_t superclass) {
    buffer *out = scratch_buffer();
    buffer_put(out, HPROF_MAGIC "1.0.1", sizeof HPROF_MAGIC "1.0.1");
    PUT(out, 4, 4, 8, 1700000000000);
    put_text(out, 1, "shop/Link");
    put_text(out, 2, "[Lshop/Link;");
    put_text(out, 3, "next");
    put_text(out, 4, "count");
    PUT(out, 1, HPROF_LOAD_CLASS, 4, 0, 4, 16, 4, 1, 4, LINK, 4, 0, 4, 1);
    PUT(out, 1, HPROF_LOAD_CLASS, 4, 0, 4, 16, 4, 2, 4, LINKS, 4, 0, 4, 2);
    PUT(out, 1, HPROF_HEAP_DUMP, 4, 0, 4, 0);
    size_t start = out->size;
    PUT(out, 1, HPROF_CLASS, 4, LINK, 4, 0, 4, superclass, 4, 0, 8, 0, 8, 0, 4, 8, 2, 0, 2, 0, 2, 2, 4, 3, 1,
        HPROF_REFERENCE, 4, 4, 1, HL_INT);
    PUT(out, 1, HPROF_CLASS, 4, LINKS, 4, 0, 4, 0, 4, 0, 8, 0, 8, 0, 4, 0, 2, 0, 2, 0, 2, 0);
    PUT(out, 1, HPROF_INSTANCE, 4, FIRST, 4, 0, 4, LINK, 4, 8, 4, SECOND, 4, (uint32_t)-5);
    PUT(out, 1, HPROF_INSTANCE, 4, SECOND, 4, 0, 4, LINK, 4, 8, 4, 0xdead0, 4, 0);
    PUT(out, 1, HPROF_PRIMITIVE_ARRAY, 4, NUMBERS, 4, 0, 4, 2, 1, HL_SHORT, 2, 1, 2, 0xfffe);
    PUT(out, 1, HPROF_ROOT_UNKNOWN, 4, TABLE);
    PUT(out, 1, HPROF_OBJECT_ARRAY, 4, TABLE, 4, 0, 4, 4, 4, LINKS, 4, 0, 4, FIRST, 4, 0, 4, SECOND);
    if (has_length) hprof_store(out->bytes + start - 4, out->size - start, 4);
    return out;
}

static outcome events_of(const buffer *file, size_t size) {
    write_file("a.hprof", file->bytes, size);
    return heaplapse("cat a.hprof --long");
}

Test(hprof, a_32_bit_file_in_one_record) {
    const buffer *file = small_file(true, 0);
    outcome events = events_of(file, file->size);
    cr_expect_str_empty(events.err);
    static const char *const lines[] = {"new_obj 3 shop.Link size=16 ",
                                        "new_obj 5 shop.Link[] size=32 ",
                                        "ptr 3 4 kind=field field=next ",
                                        "value 3 count -5 ",
                                        "ptr 5 4 kind=element index=3 ",
                                        "array 6 2 type=short elements=[1,-2]",
                                        "root 5 other",
                                        "address 5 800\n"};
    for (size_t i = 0; i < COUNT_OF(lines); i++) expect_contains(events.out, lines[i]);
    cr_expect(!strstr(events.out, "ptr 4 "), "a pointer to nothing is left out");
}

Test(hprof, a_killed_jvm_leaves_no_length_and_half_an_array) {
    const buffer *file = small_file(false, 0);
    outcome events = events_of(file, file->size - 6);
    expect_contains(events.err, "cut short after 6 objects");
    expect_contains(succeeds(events), "ptr 5 3 kind=element index=1 ");
    cr_expect(!strstr(events.out, "ptr 5 4 "));
}

Test(hprof, a_class_that_is_its_own_superclass_is_damage) {
    const buffer *file = small_file(true, LINK);
    expect_failure(events_of(file, file->size), 1, "its own ancestor");
}

Test(hprof, any_cut_or_change_gives_a_sound_recording_or_an_error) {
    buffer *file = small_file(true, LINKS);
    expect_number(check_hprof(file->bytes, file->size), HL_OK);
    for (size_t size = 0; size < file->size; size += 3) {
        hl_status status = check_hprof(file->bytes, size);
        cr_assert(status != HL_OK && status != HL_STOPPED, "cut at %zu", size);
    }
    uint64_t state = 1;
    for (int round = 0; round < 300; round++) {
        uint8_t *byte = &file->bytes[random_below(&state, file->size)];
        uint8_t before = *byte;
        *byte = (uint8_t)(round % 2 ? random_next(&state) : random_below(&state, 4));
        cr_assert(check_hprof(file->bytes, file->size) != HL_STOPPED, "round %d", round);
        *byte = before;
    }
}
