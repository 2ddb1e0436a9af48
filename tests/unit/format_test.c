/* Files that no writer of this release would make: later ones, and dishonest ones. */
#include "base/containers/crc32.h"
#include "format/section.h"
#include "tests/support/synthetic.h"

SCRATCH_SUITE(format);

enum { RAW_SIZE_AT = 24, STORED_SIZE_AT = 20, MAJOR_AT = 20 };

typedef struct crafted {
    buffer *bytes;
    uint32_t sequence;
    size_t last_section;
} crafted;

#define add_section(file, kind, flags, dump, ...)                                                \
    put_section(file, (section_header){kind, flags, 0, dump, 0, 0, 0}, (uint8_t[]){__VA_ARGS__}, \
                sizeof((uint8_t[]){__VA_ARGS__}))

static void put_section(crafted *file, section_header header, const uint8_t *raw, size_t size) {
    ZSTD_CCtx *zstd = ZSTD_createCCtx();
    header.sequence = file->sequence++;
    file->last_section = file->bytes->size;
    cr_assert(section_put(file->bytes, zstd, header, &(buffer){.bytes = (uint8_t *)raw, .size = size}, 1,
                          &(hl_error){0}));
    ZSTD_freeCCtx(zstd);
}

static crafted opened_file(void) {
    crafted file = {.bytes = scratch_buffer()};
    file_header_put(file.bytes, FORMAT_MAJOR);
    add_section(&file, SECTION_CATALOG, SECTION_REQUIRED, 0, 1, 3, 9, 42, 0);
    return file;
}

static void add_dump_begin(crafted *file) {
    add_section(file, SECTION_DUMP_BEGIN, SECTION_REQUIRED, 1, 4, 6, 1, 0, 0, 0, 0, 0);
}

/* Changes four bytes of a header, and mends its checksum. */
static void patch(uint8_t *header, size_t header_size, size_t at, uint32_t value) {
    memcpy(header + at, &value, sizeof value);
    uint32_t crc = crc32_of(header, header_size - sizeof crc);
    memcpy(header + header_size - sizeof crc, &crc, sizeof crc);
}

/* The command without sanitizers, since they reserve far more address space than the cap. */
static outcome verify_under_cap(const crafted *file) {
    write_file("a.lapse", file->bytes->bytes, file->bytes->size);
    return shell("ulimit -v 100000; ulimit -t 5; '" PRODUCT_FOLDER "/heaplapse' verify a.lapse");
}

Test(format, additions_of_a_later_release_are_skipped) {
    crafted file = opened_file();
    add_section(&file, 99, 0, 0, 1, 2, 3);
    add_section(&file, SECTION_CATALOG, SECTION_REQUIRED, 0, /* an unknown record */ 77, 2, 1, 1,
                /* a class with one more field */ 2, 11, 1, 0, 1, 'A', 5, 0, 0, 0, 0, 0, 123);
    add_dump_begin(&file);
    add_section(&file, SECTION_GRAPH, SECTION_REQUIRED, 1, /* one step, one shape, eight columns */ 1, 1, 8,
                10, 1, 0, 0, 0, 0, 0, 2, /* a new object of class 1 */ 1, 0, 1, 16, 0, 0, 0, 0, 0, 0,
                /* its step */ 0, 55, 55);
    add_section(&file, SECTION_DUMP_RECORDS, SECTION_REQUIRED, 1, 8, 6, 1, 1, 16, 1, 0, 0);
    add_section(&file, SECTION_DUMP_END, SECTION_REQUIRED, 1, 9, 13, 0, 0, 0, 1, 16, 1, 0, 0, 0, 0, 0, 0, 0);
    add_section(&file, SECTION_END, SECTION_REQUIRED, 0, 11, 2, 0, 0);
    succeeds(verify_under_cap(&file));
    cr_expect_str_eq(succeeds(heaplapse("cat a.lapse")),
                     "recording 42\nclass 5 A\ndump 1\nnew_obj 1 A\nend 1\nclosed\n");
}

Test(format, what_cannot_be_skipped_asks_for_an_upgrade) {
    crafted file = opened_file();
    add_section(&file, 99, SECTION_REQUIRED, 0, 1);
    expect_failure(verify_under_cap(&file), 1, "upgrade heaplapse");
    file = opened_file();
    patch(file.bytes->bytes, FILE_HEADER_SIZE, MAJOR_AT, FORMAT_MAJOR + 1);
    expect_failure(verify_under_cap(&file), 1, "upgrade heaplapse");
}

Test(format, absurd_section_sizes_are_refused_under_a_memory_cap) {
    const size_t places[] = {RAW_SIZE_AT, STORED_SIZE_AT};
    for (size_t i = 0; i < COUNT_OF(places); i++) {
        crafted file = opened_file();
        patch(file.bytes->bytes + file.last_section, SECTION_HEADER_SIZE, places[i], UINT32_MAX);
        expect_failure(verify_under_cap(&file), 1, "limit");
    }
}

Test(format, absurd_counts_are_refused_under_a_memory_cap) {
    crafted file = opened_file();
    add_section(&file, SECTION_CATALOG, SECTION_REQUIRED, 0, /* a class with 2^32 - 1 fields */ 2, 14, 1, 8,
                1, 'A', 5, 0, 0, 0, 0, 0xff, 0xff, 0xff, 0xff, 0x0f);
    expect_failure(verify_under_cap(&file), 1, "at byte");

    file = opened_file();
    add_dump_begin(&file);
    add_section(&file, SECTION_GRAPH, SECTION_REQUIRED, 1, /* 2^40 steps */ 0x80, 0x80, 0x80, 0x80, 0x80,
                0x20, 1);
    add_section(&file, SECTION_DUMP_END, SECTION_REQUIRED, 1, 9, 13, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0);
    expect_failure(verify_under_cap(&file), 1, "limit");
}

Test(format, a_section_that_unpacks_to_more_than_it_says_is_damage) {
    crafted file = opened_file();
    enum { SIZE = 15 << 20 };
    put_section(&file, (section_header){.kind = SECTION_CATALOG}, kept_until_end(calloc(SIZE, 1), free),
                SIZE);
    patch(file.bytes->bytes + file.last_section, SECTION_HEADER_SIZE, RAW_SIZE_AT, 10);
    expect_failure(verify_under_cap(&file), 1, "at byte");
}

Test(format, the_zstd_tool_accepts_a_recording) {
    synthetic_save(random_recording(1, 2, 100), "a.lapse");
    expect_contains(succeeds(shell("zstd -dc <a.lapse | tr -cd '[:alnum:]'")), "Synthetic");
}

/* A released file is never rewritten. The transcript beside it has its events. */
Test(format, the_golden_file_of_version_1_opens_whole) {
    succeeds(heaplapse("verify '" SOURCE_FOLDER "/tests/golden/v1.lapse'"));
    buffer *heard = scratch_buffer();
    hl_parser *parser = hl_parser_create();
    hl_listener listener = transcript_listener(heard);
    hl_parser_add_listener(parser, &listener);
    expect_number(hl_parser_read_file(parser, SOURCE_FOLDER "/tests/golden/v1.lapse", 0), HL_OK);
    hl_parser_free(parser);
    cr_expect(strcmp(buffer_string(heard), file_text(SOURCE_FOLDER "/tests/golden/v1.txt")) == 0);
}

Test(format, the_golden_recording_of_a_jvm_opens_whole) {
    succeeds(heaplapse("verify '" SOURCE_FOLDER "/tests/golden/v1-jvm.lapse'"));
    json_t *rows = json_of(heaplapse("histogram --json --class 'KnownHeap$Added' '" SOURCE_FOLDER
                                     "/tests/golden/v1-jvm.lapse'"));
    expect_number(number_in(row_in(rows, "classes", 0), "objects"), 100);
    expect_number(number_in(row_in(rows, "classes", 0), "new"), 50);
}
