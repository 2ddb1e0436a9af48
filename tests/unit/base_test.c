#include "base/containers/array.h"
#include "base/containers/crc32.h"
#include "base/containers/cursor.h"
#include "base/containers/id_set.h"
#include "base/os/clock.h"
#include "base/text/pattern.h"
#include "base/text/quantity.h"
#include "base/text/text.h"
#include "control/options.h"
#include "tests/support/random.h"
#include "tests/support/synthetic.h"

#include <fnmatch.h>

SCRATCH_SUITE(base);

Test(base, crc_matches_the_published_check_value) {
    expect_number(crc32_of("123456789", 9), 0xcbf43926);
}

Test(base, varints_and_zigzag_round_trip) {
    uint64_t state = 1;
    for (unsigned i = 0; i < 640; i++) {
        uint64_t value = random_next(&state) >> (i % 64);
        buffer *bytes = scratch_buffer();
        buffer_put_varint(bytes, zigzag(value));
        cursor in = cursor_over(bytes->bytes, bytes->size);
        cr_assert(unzigzag(cursor_varint(&in)) == value && !in.failed && cursor_left(&in) == 0);
        in = cursor_over(bytes->bytes, bytes->size - 1);
        cr_assert(cursor_varint(&in) == 0 && in.failed);
    }
}

Test(base, id_set_agrees_with_a_plain_array) {
    enum { RANGE = 20000 };
    static bool naive[RANGE];
    id_set set = {0};
    uint64_t state = 2;
    size_t disagreements = 0;
    for (int i = 0; i < 50000; i++) {
        uint64_t position = random_below(&state, RANGE);
        uint64_t id = position + ((position / 3000) << 55);
        disagreements += id_set_has(&set, id) != naive[position];
        if (i % 2) continue;
        disagreements += id_set_add(&set, id) == naive[position];
        naive[position] = true;
    }
    expect_number(disagreements, 0);
    id_set_free(&set);
}

static const char *random_word(uint64_t *state, const char *alphabet, size_t most) {
    char *word = text_of("%*s", (int)random_below(state, most + 1), "");
    for (char *at = word; *at; at++) *at = alphabet[random_below(state, strlen(alphabet))];
    return word;
}

Test(base, patterns_agree_with_fnmatch) {
    uint64_t state = 3;
    for (int i = 0; i < 2000; i++) {
        const char *pattern = random_word(&state, "ab.*", 5);
        const char *name = random_word(&state, "ab.", 7);
        cr_assert(pattern_matches(pattern, name) == (fnmatch(pattern, name, 0) == 0), "%s %s", pattern, name);
    }
    cr_expect(pattern_matches("int[]", "int[]"));
}

Test(base, any_bytes_become_text_that_json_accepts_and_terminals_ignore) {
    uint64_t state = 4;
    for (int i = 0; i < 2000; i++) {
        buffer *valid = scratch_buffer();
        text_put_valid(valid,
                       random_word(&state, "a \n\x1b\x80\x9b\xa0\xb0\xbf\xc0\xc2\xe0\xed\xf0\xf4\xff", 8));
        json_t *string = json_string(buffer_string(valid));
        cr_assert(string);
        json_decref(string);
        buffer *printable = scratch_buffer();
        text_put_printable(printable, buffer_string(valid), TEXT_ESCAPE_SPACES);
        cr_assert(!strpbrk(buffer_string(printable), " \n\x1b") &&
                  !strstr(buffer_string(printable), "\xc2\x9b"));
    }
}

Test(base, quantities_are_read_as_people_write_them) {
    uint64_t value = 0;
    cr_expect(parse_duration("300ms", &value) && value == 300 * MILLISECOND);
    cr_expect(parse_duration("1.5s", &value) && value == 1500 * MILLISECOND);
    cr_expect(parse_duration("5m", &value) && value == 300 * SECOND);
    cr_expect(parse_size("512k", &value) && value == 524288);
    cr_expect(parse_size("1.5GiB", &value) && value == 1610612736);
    const char *const wrong[] = {"", "30", "-1s", "s", "1e3s", "5x", "99999999999999999999d"};
    for (size_t i = 0; i < COUNT_OF(wrong); i++) cr_expect(!parse_duration(wrong[i], &value), "%s", wrong[i]);
    cr_expect(!parse_count("18446744073709551616", &value));
}

Test(base, any_path_survives_the_option_string) {
    uint64_t state = 5;
    for (int i = 0; i < 500; i++) {
        const char *path = text_of("/%s", random_word(&state, "a,= \\%pt", 10));
        buffer *pattern = scratch_buffer();
        buffer *text = scratch_buffer();
        buffer *expanded = scratch_buffer();
        file_pattern_quote(pattern, path);
        options_put_pair(text, "file", buffer_string(pattern));
        options_put_pair(text, "count", "3");
        recording_options options;
        cr_assert(options_parse(&options, buffer_string(text), &(hl_error){0}) && options.count == 3);
        file_pattern_expand(expanded, options.file, 1, 1);
        cr_assert_str_eq(buffer_string(expanded), path);
    }
}

Test(base, options_have_the_documented_defaults) {
    recording_options options;
    cr_assert(options_parse(&options, NULL, &(hl_error){0}));
    cr_expect(options.interval_ns == 60 * SECOND && options.count == UNLIMITED && !options.gc &&
              !options.overwrite);
    buffer *name = scratch_buffer();
    file_pattern_expand(name, options.file, 42, 1700000000123);
    cr_expect_str_eq(buffer_string(name), "heaplapse-42-20231114-221320-123.lapse");
    cr_assert(options_parse(&options, "gc=on, count=2\r", &(hl_error){0}));
    cr_expect(options.gc && options.count == 2);
}

Test(base, wrong_options_name_the_cause_and_the_fix) {
    const char *const cases[][2] = {{"intervall=5s", "'intervall'; did you mean 'interval'"},
                                    {"interval=5", "such as 300ms"},
                                    {"file", "quote the options twice"},
                                    {"file=a,b.lapse", "write \\,"},
                                    {"count=0", "whole number from 1"},
                                    {"scan=all", "reachable|full"}};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        recording_options options;
        hl_error error = {0};
        cr_expect(!options_parse(&options, cases[i][0], &error));
        expect_contains(error.message, cases[i][1]);
    }
}
