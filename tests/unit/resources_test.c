/* Native buffers and resources in a file, and in the commands that show them. */
#include "tests/support/jdks.h"
#include "tests/support/synthetic.h"

#include <heaplapse/parser.h>

SCRATCH_SUITE(resource_events);

static const hl_class buffer_type = {.number = 1, .name = "Buffer"};
static const hl_resources figures = {1 << 30, 5000,   6000,  7000, 300,     11, 12,  13,
                                     14,      100000, 60000, 200,  1 << 29, 15, 1000};

static synthetic *begin_with_a_buffer(void) {
    synthetic *made = synthetic_begin();
    hub_class_def(&made->out, &buffer_type);
    synthetic_dump_begin(made, 1, "");
    hub_new_obj(&made->out, &(hl_object){7, 64, &buffer_type, false});
    hub_native_buffer(&made->out, &(hl_native_buffer){7, UINT64_C(1) << 33, true});
    return made;
}

/* Only the first of its two dumps has resources. */
static synthetic *save_sample(void) {
    synthetic *made = begin_with_a_buffer();
    hub_resources(&made->out, &figures);
    synthetic_dump_end(made, 1);
    synthetic_dump_begin(made, 2, "");
    synthetic_dump_end(made, 2);
    synthetic_end(made);
    synthetic_save(made, "a.lapse");
    return made;
}

static void expect_transcript(const char *path, synthetic *made) {
    buffer *heard = scratch_buffer();
    hl_parser *parser = hl_parser_create();
    hl_listener listener = transcript_listener(heard);
    hl_parser_add_listener(parser, &listener);
    expect_number(hl_parser_read_file(parser, path, 0), HL_OK);
    hl_parser_free(parser);
    cr_expect_str_eq(buffer_string(heard), buffer_string(&made->transcript));
}

Test(resource_events, listeners_hear_what_was_written) {
    synthetic *made = save_sample();
    expect_transcript("a.lapse", made);
    expect_transcript(SOURCE_FOLDER "/tests/golden/v1-resources.lapse", made);

    const char *lines = "native_buffer 7 8589934592 mapped\n";
    expect_contains(succeeds(heaplapse("cat a.lapse")),
                    text_of("%sresources\nend 1\ndump 2\nend 2\n", lines));
    expect_contains(succeeds(heaplapse("cat a.lapse --long")),
                    "resources heap_max=1073741824 direct_bytes=5000 ");
    shell("%s:'" PRODUCT_FOLDER "/heaplapse.jar' Reading a.lapse", java_command(newest_jdk()));
    expect_contains(file_text("a.lapse.txt"), lines);
    expect_contains(file_text("a.lapse.txt"), "# resources 1073741824 12 1000\nend 1\n");
}

Test(resource_events, info_and_timeline_give_those_that_there_are) {
    save_sample();
    json_t *info = json_of(heaplapse("info a.lapse --json"));
    expect_number(number_in(json_object_get(row_in(info, "dumps", 0), "resources"), "native_bytes"), 35500);
    cr_expect(!json_object_get(row_in(info, "dumps", 1), "resources"));
    json_t *series = json_object_get(json_of(heaplapse("timeline a.lapse --by birth --json")), "resources");
    expect_number(json_integer_value(row_in(series, "threads", 0)), 12);
    expect_number(json_integer_value(row_in(series, "threads", 1)), 0);
    expect_contains(succeeds(heaplapse("timeline a.lapse")), "-  Descriptors\n");
    const char *older = "'" SOURCE_FOLDER "/tests/golden/v1.lapse'";
    cr_expect(!json_object_get(json_of(heaplapse("timeline %s --json", older)), "resources"));
    cr_expect(!strstr(succeeds(heaplapse("info %s", older)), "The process had"));
}

static void expect_damage(hl_id second_buffer, const char *message) {
    synthetic *made = begin_with_a_buffer();
    hub_native_buffer(&made->out, &(hl_native_buffer){second_buffer, 1, false});
    synthetic_dump_end(made, 1);
    synthetic_end(made);
    synthetic_save(made, "a.lapse");
    expect_failure(heaplapse("verify a.lapse"), 1, message);
}

Test(resource_events, verify_wants_each_buffer_once_and_in_its_dump) {
    expect_damage(7, "is a native buffer twice");
    expect_damage(8, "is mentioned before");
}

Test(resource_events, the_writer_takes_them_once_in_a_dump) {
    cr_expect(!hub_resources(&synthetic_begin()->out, &figures));
    synthetic *made = begin_with_a_buffer();
    cr_expect(hub_resources(&made->out, &figures) && !hub_resources(&made->out, &figures));
}
