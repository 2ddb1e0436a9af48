/* HPROF files that today's JVMs do not write: old forms, cut and damaged ones. */
#include "tests/fuzz/hprof_check.h"
#include "tests/fuzz/hprof_sample.h"
#include "tests/support/random.h"
#include "tests/support/synthetic.h"

SCRATCH_SUITE(hprof);

static buffer *small_file(bool has_length, uint64_t superclass) {
    buffer *file = scratch_buffer();
    put_hprof_sample(file, has_length, superclass);
    return file;
}

static outcome events_of(const buffer *file, size_t size) {
    write_file("a.hprof", file->bytes, size);
    return heaplapse("cat a.hprof --long");
}

Test(hprof, a_32_bit_file_in_one_record) {
    const buffer *file = small_file(true, 0);
    outcome events = events_of(file, file->size);
    cr_expect_str_empty(events.err);
    static const char *const lines[] = {
        "new_obj 3 shop.Link size=16 ",
        "new_obj 5 shop.Link[] size=32 ",
        "ptr 3 4 kind=field field=next ",
        "value 3 count -5 ",
        "ptr 5 4 kind=element index=3 ",
        "array 6 2 type=short elements=[1,-2]",
        "root 5 other",
        "thread 10 ab\n",
        "root 3 stack_local thread=10 depth=0 method_class=shop.Link method=next\n",
        "ptr 1 4 kind=constant index=7 ",
        "value 1 count 9 ",
        "address 5 800\n"};
    for (size_t i = 0; i < COUNT_OF(lines); i++) expect_contains(events.out, lines[i]);
    cr_expect(!strstr(events.out, "ptr 4 "), "a pointer to nothing is left out");
}

Test(hprof, a_killed_jvm_leaves_no_length_and_half_an_array) {
    const buffer *file = small_file(false, 0);
    outcome events = events_of(file, file->size - 6);
    expect_contains(events.err, "cut short after 12 objects");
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
