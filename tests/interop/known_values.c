#include "tests/interop/known_values.h"

#include "base/containers/array.h"

static const char *story_of(const char *path, json_int_t id) {
    return succeeds(heaplapse("object %s %lld --from last --top 20", path, id));
}

void expect_known_values(const char *path) {
    static const char *const lines[] = {"= yes true\n",
                                        "= tiny -7\n",
                                        "= letter '\u20ac'\n",
                                        "= small -1234\n",
                                        "= zero 0\n",
                                        "= whole -123456789\n",
                                        "= third 0.33333334\n",
                                        "= huge -1.5e+300\n",
                                        "= inherited -9223372036854775808\n",
                                        "latin: \"caf\u00e9\"\n",
                                        "wide: \"\u20ac \U0001f600\"\n",
                                        "risky: \"=<b>\",\\x0a\"\n",
                                        "unit: DAYS\n",
                                        "boxed: 1099511627776\n",
                                        "numbers: length 3: [1, -2, 3]\n",
                                        "reals: length 1000: [0.5, 0.5, ",
                                        "slots: length 5\n"};
    const char *story = story_of(path, number_in(largest_of(path, "Values$Sample"), "id"));
    for (size_t i = 0; i < COUNT_OF(lines); i++) expect_contains(story, lines[i]);
    const char *mirror = succeeds(heaplapse(
        "cat %s --dump last | awk '$1 == \"class\" && $3 == \"Values$Sample\" {print $2; exit}'", path));
    expect_contains(story_of(path, strtoll(mirror, NULL, 10)), "= shared -300\n");
}

void expect_known_waste(const char *path) {
    json_t *waste = json_of(heaplapse("waste %s --json", path));
    json_t *pages = row_in(waste, "strings", 0);
    expect_number(number_in(pages, "copies"), 3);
    expect_number(number_in(pages, "length"), 20001);
    cr_expect(json_is_false(json_object_get(pages, "whole")));
    cr_expect_str_eq(text_in(pages, "holder"), "Values.PAGES");

    /* One more is the constant. Each copy is 24 bytes and an array of 11 bytes or chars. */
    json_t *statuses = row_in(waste, "strings", 1);
    cr_expect_str_eq(text_in(statuses, "text"), "a duplicate");
    cr_expect_str_eq(text_in(statuses, "holder"), "Values$Row.status");
    expect_number(number_in(statuses, "copies"), 301);
    json_int_t each = number_in(statuses, "wasted_bytes") / 300;
    cr_expect(each == 24 + 32 || each == 24 + 40, "%lld", each);

    json_t *notes = row_in(waste, "collections", 0);
    cr_expect_str_eq(text_in(notes, "holder"), "Values$Row.notes");
    cr_expect_str_eq(text_in(notes, "class"), "java.util.ArrayList");
    expect_number(number_in(notes, "collections"), 300);
    expect_number(number_in(notes, "empty"), 200);
    expect_number(number_in(notes, "used_slots"), 100);
    expect_number(number_in(notes, "wasted_bytes"), (300 * 100 - 100) * 4);
}
