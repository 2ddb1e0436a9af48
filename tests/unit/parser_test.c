#include "tests/support/program.h"
#include "tests/support/random.h"
#include "tests/support/synthetic.h"

SCRATCH_SUITE(parser);

static void release_parser(void *parser) {
    hl_parser_free(parser);
}

static hl_parser *transcribing_parser(buffer *transcript) {
    hl_parser *parser = kept_until_end(hl_parser_create(), release_parser);
    hl_listener listener = transcript_listener(transcript);
    cr_assert(hl_parser_add_listener(parser, &listener) == HL_OK);
    return parser;
}

static void expect_same_text(buffer *actual, buffer *expected) {
    const char *a = buffer_string(actual);
    const char *b = buffer_string(expected);
    size_t at = 0;
    while (a[at] && a[at] == b[at]) at++;
    cr_expect(a[at] == b[at], "at %zu, '%.60s' is not '%.60s'", at, a + at, b + at);
}

Test(parser, hears_what_was_written_however_the_bytes_are_split) {
    for (uint64_t seed = 1; seed <= 30; seed++) {
        synthetic *made = random_recording(seed, 4, seed == 30 ? 150000 : seed * seed);
        buffer *heard = scratch_buffer();
        hl_parser *parser = transcribing_parser(heard);
        uint64_t state = seed;
        for (size_t at = 0, size = 0; at < made->bytes.size; at += size) {
            size = random_below(&state, UINT64_C(2) << (seed % 16));
            if (size > made->bytes.size - at) size = made->bytes.size - at;
            hl_parser_feed(parser, made->bytes.bytes + at, size);
        }
        cr_assert(hl_parser_finish(parser) == HL_OK, "%s", hl_parser_error(parser)->message);
        expect_same_text(heard, &made->transcript);
    }
}

Test(parser, reads_a_file_and_a_pipe_alike) {
    synthetic *made = random_recording(1, 3, 30000);
    synthetic_save(made, "a.lapse");
    buffer *from_file = scratch_buffer();
    buffer *from_pipe = scratch_buffer();
    expect_number(hl_parser_read_file(transcribing_parser(from_file), "a.lapse", 0), HL_OK);
    expect_number(hl_parser_read_fd(transcribing_parser(from_pipe), program_start("cat a.lapse")->output, 0),
                  HL_OK);
    expect_same_text(from_file, &made->transcript);
    expect_same_text(from_pipe, &made->transcript);
}

Test(parser, goes_to_a_dump_without_reading_earlier_objects) {
    synthetic *made = random_recording(2, 3, 3000);
    made->bytes.bytes[made->bytes.size / 6] ^= 0xff; /* among the objects of dump 1 */
    synthetic_save(made, "a.lapse");
    expect_number(hl_parser_read_file(transcribing_parser(scratch_buffer()), "a.lapse", 0), HL_DAMAGED);

    buffer *heard = scratch_buffer();
    hl_parser *parser = transcribing_parser(heard);
    hl_parser_select(parser, HL_LAST_DUMP, HL_LAST_DUMP);
    expect_number(hl_parser_read_file(parser, "a.lapse", 0), HL_OK);
    cr_assert(strstr(buffer_string(heard), "\ndump "));
    cr_expect(strcmp(strstr(buffer_string(heard), "\ndump "),
                     strstr(buffer_string(&made->transcript), "\ndump 3")) == 0);
}

static size_t count_lines(const char *text, const char *start) {
    size_t count = 0;
    for (const char *at = text; (at = strstr(at, start)); at++) count++;
    return count;
}

Test(parser, a_file_cut_anywhere_gives_its_whole_dumps) {
    synthetic *made = random_recording(3, 3, 8);
    size_t most = 0;
    for (size_t size = 0; size < made->bytes.size; size++) {
        write_file("cut.lapse", made->bytes.bytes, size);
        buffer *heard = scratch_buffer();
        hl_parser *parser = hl_parser_create();
        hl_listener listener = transcript_listener(heard);
        hl_parser_add_listener(parser, &listener);
        cr_assert(hl_parser_read_file(parser, "cut.lapse", 0) == HL_TRUNCATED, "cut at %zu", size);
        size_t dumps = hl_parser_dump_count(parser);
        const char *text = buffer_string(heard);
        cr_assert(dumps >= most && count_lines(text, "\ndump ") == dumps &&
                  count_lines(text, "\nend ") == dumps);
        cr_assert(strncmp(text, buffer_string(&made->transcript), heard->size) == 0);
        most = dumps;
        hl_parser_free(parser);
    }
    expect_number(most, 3);
}

Test(parser, a_changed_bit_anywhere_is_damage_at_or_before_it) {
    synthetic *made = random_recording(4, 2, 8);
    for (size_t at = 0; at < made->bytes.size; at++) {
        made->bytes.bytes[at] ^= (uint8_t)(1U << at % 8);
        hl_parser *parser = hl_parser_create();
        hl_parser_feed(parser, made->bytes.bytes, made->bytes.size);
        cr_assert(hl_parser_finish(parser) == HL_DAMAGED, "at %zu: %s", at, hl_parser_error(parser)->message);
        cr_assert(hl_parser_error(parser)->offset <= at && at - hl_parser_error(parser)->offset < 400);
        hl_parser_free(parser);
        made->bytes.bytes[at] ^= (uint8_t)(1U << at % 8);
    }
}

static hl_flow stop_at_second(void *context, const hl_object *event) {
    (void)event;
    return flow_of(++*(int *)context < 2);
}

Test(parser, listeners_are_told_in_order_and_any_can_stop) {
    synthetic *made = random_recording(5, 2, 50);
    buffer *first = scratch_buffer();
    buffer *last = scratch_buffer();
    int seen = 0;
    hl_parser *parser = transcribing_parser(first);
    hl_parser_add_listener(
        parser,
        &(hl_listener){.struct_size = sizeof(hl_listener), .context = &seen, .new_obj = stop_at_second});
    hl_listener third = transcript_listener(last);
    hl_parser_add_listener(parser, &third);
    expect_number(hl_parser_feed(parser, made->bytes.bytes, made->bytes.size), HL_STOPPED);
    expect_number(hl_parser_finish(parser), HL_STOPPED);
    expect_number(count_lines(buffer_string(first), "\nnew "), 2);
    expect_number(count_lines(buffer_string(last), "\nnew "), 1);
}

Test(parser, takes_the_shorter_listener_of_an_older_program) {
    synthetic *made = random_recording(6, 1, 50);
    buffer *heard = scratch_buffer();
    hl_listener older = transcript_listener(heard);
    older.struct_size = offsetof(hl_listener, ptr);
    hl_parser *parser = kept_until_end(hl_parser_create(), release_parser);
    expect_number(hl_parser_add_listener(parser, &older), HL_OK);
    expect_number(hl_parser_feed(parser, made->bytes.bytes, made->bytes.size), HL_OK);
    cr_expect(strstr(buffer_string(heard), "\nnew ") && !strstr(buffer_string(heard), "\nptr "));
}

Test(parser, hears_nothing_from_inside_an_abandoned_dump) {
    synthetic *made = synthetic_begin();
    hl_class type = {.number = 1, .name = "Foo"};
    synthetic_dump_begin(made, 1, "");
    hub_class_def(&made->out, &type);
    for (hl_id id = 1; id < 300000; id++) hub_new_obj(&made->out, &(hl_object){id, 16, &type, false});
    hub_dump_abandoned(&made->out, &(hl_dump_abandoned){1, 5, 6, "slow"});
    synthetic_end(made);
    synthetic_save(made, "a.lapse");
    buffer *heard = scratch_buffer();
    expect_number(hl_parser_read_file(transcribing_parser(heard), "a.lapse", 0), HL_OK);
    expect_contains(buffer_string(heard), "42\nclass 1 Foo 0 0 0 - - 0\nabandoned 1 5 6 slow\nclosed");
}

Test(parser, the_writer_refuses_events_out_of_order) {
    synthetic *made = synthetic_begin();
    cr_expect(!hub_ptr(&made->out, &(hl_pointer){.from = 1, .to = 2, .kind = HL_POINTER_FIELD}));
    expect_number(hl_writer_error(made->writer)->status, HL_INVALID);
    expect_contains(hl_writer_error(made->writer)->message, "ptr");
}
