/* What java-fixtures/Contents.java holds, against what the JDK itself prints. */
#include "base/containers/array.h"
#include "tests/analysis/leak_checks.h"

SCRATCH_SUITE(contents);

static int by_text(const void *left, const void *right) {
    return strcmp(*(const char *const *)left, *(const char *const *)right);
}

static const char *cell_text(const json_t *row, const char *key) {
    return json_is_null(json_object_get(row, key)) ? "null" : text_in(row, key);
}

static const char *line_of(const json_t *rows, json_int_t number, bool is_map, bool is_sorted) {
    const char *parts[128];
    size_t count = 0;
    for (size_t i = 0; i < json_array_size(rows); i++) {
        const json_t *row = json_array_get(rows, i);
        if (number_in(row, "number") == number && count < COUNT_OF(parts))
            parts[count++] = is_map ? text_of("%s=%s", cell_text(row, "key"), cell_text(row, "value"))
                                    : cell_text(row, "value");
    }
    if (is_sorted) qsort(parts, count, sizeof *parts, by_text);
    const char *line = is_sorted ? "*" : "";
    for (size_t i = 0; i < count; i++) line = text_of("%s%s%s", line, i ? ";" : "", parts[i]);
    return line;
}

static void expect_cases(program *jvm, const char *path) {
    const json_t *rows = json_object_get(
        json_of(heaplapse("sql %s --json \"SELECT coalesce((SELECT integer_value FROM field_values v WHERE "
                          "v.id = p.from_id), 0) AS number, e.key, e.value "
                          "FROM pointers p JOIN entries e ON e.id = p.to_id WHERE p.field = 'subject' ORDER "
                          "BY e.position\"",
                          path)),
        "rows");
    int number = 0;
    for (const char *truth; strcmp(truth = program_ask(jvm, text_of("%d", number)), "end") != 0; number++) {
        const char *ours = line_of(rows, number, strchr(truth, '='), *truth == '*');
        cr_expect(strcmp(ours, truth) == 0, "case %d of %s: %s\nis not %s", number, path, ours, truth);
    }
    cr_expect(number > 40);
    const char *unsettled = succeeds(heaplapse("sql %s \"SELECT e.value FROM pointers p JOIN entries e ON "
                                               "e.id = p.to_id WHERE p.field = 'UNSETTLED'\"",
                                               path));
    cr_expect(strstr(unsettled, "2020-02-02T03:04:05") &&
                  (strstr(unsettled, "2000-01-01T") || strstr(unsettled, "2000-12-31T")) &&
                  strstr(unsettled, "'é'"),
              "%s", unsettled);
}

static const json_t *row_with(const json_t *answer, const char *list, const char *key, const char *part) {
    for (size_t i = 0; i < json_array_size(json_object_get(answer, list)); i++) {
        if (strstr(text_in(row_in(answer, list, i), key), part)) return row_in(answer, list, i);
    }
    cr_assert_fail("no %s in %.2000s", part, member_text(answer, list));
    return NULL;
}

static void expect_threads(const char *path) {
    json_t *answer = json_of(heaplapse("threads %s --json --name 'holder-*'", path));
    const json_t *thread = row_in(answer, "threads", 0);
    const json_t *frame = row_with(thread, "frames", "method", "hold");
    expect_contains(member_text(answer, "groups"),
                    "[{\"name\": \"holder-*\", \"state\": \"WAITING\", \"threads\": 3,");
    cr_expect_str_eq(text_in(row_in(thread, "frames", 0), "file"), "Native Method");
    expect_contains(succeeds(shell("sed -n %lldp '" SOURCE_FOLDER "/java-fixtures/Contents.java'",
                                   number_in(frame, "line"))),
                    "LockSupport.park()");
    expect_number(number_in(row_in(frame, "locals", 0), "retained_bytes"), 700016);
    expect_number(number_in(row_with(thread, "thread_locals", "key", "Contents.SCRATCH"), "retained_bytes"),
                  400016);
    cr_expect(number_in(thread, "retained_bytes") - 1100032 < 4096 &&
              number_in(thread, "retained_bytes") > 1100032);
    expect_contains(succeeds(heaplapse("threads %s", path)), "3 threads \"holder-*\", WAITING, retain 3.");
}

static void expect_owners(const char *path) {
    expect_number(number_in(largest_of(path, "Contents$Thumbnails"), "soft_bytes"), 4000000);
    expect_number(number_in(largest_of(path, "Contents$Textures"), "native_bytes"), 3 << 16);
    expect_contains(succeeds(heaplapse("dominators %s --top 8", path)), "Contents$Thumbnails");
    expect_contains(member_text(json_of(heaplapse("suspects %s --json", path)), "soft_holder"),
                    "Thumbnails.images");
}

static void expect_waste(const char *path) {
    json_t *waste = json_of(heaplapse("waste %s --json", path));
    expect_number(number_in(row_with(waste, "duplicate_arrays", "holder", "$Row.defaults"), "wasted_bytes"),
                  9 * 2016);
    expect_number(number_in(row_with(waste, "sparse_arrays", "holder", "$Row.unused"), "wasted_bytes"),
                  10 * 8000);
    expect_number(number_in(row_with(waste, "sparse_arrays", "holder", "$Row.unused"), "empty"), 10);
    expect_number(number_in(row_with(waste, "sparse_arrays", "holder", "$Row.slots"), "wasted_bytes"),
                  10 * 99 * 4);
    expect_number(number_in(row_with(waste, "boxes", "holder", "$Row.total"), "wasted_bytes"),
                  10 * (24 + 4 - 8));
}

TEST_ON_EACH_JDK(contents, an_hprof_file_has_them_with_threads_owners_and_waste) {
    program *jvm = start_jvm(java, "Contents");
    program_ask(jvm, "hprof a.hprof");
    expect_cases(jvm, "a.hprof");
    expect_threads("a.hprof");
    expect_owners("a.hprof");
    expect_waste("a.hprof");
}

TEST_ON_JDKS(sampled_engines, contents, so_has_a_recording) {
    program *jvm = start_recorded_jvm(java, "values=on,max-array=1000", "Contents");
    dump_of(jvm);
    stop_recording(jvm);
    succeeds(heaplapse("verify a.lapse"));
    expect_cases(jvm, "a.lapse");
    expect_threads("a.lapse");
    expect_owners("a.lapse");
    expect_waste("a.lapse");
}

static json_int_t static_id(const char *field) {
    return number_in(
        row_in(json_of(heaplapse(
                   "sql a.hprof --json \"SELECT to_id FROM pointers WHERE field = '%s' AND kind = 'static'\"",
                   field)),
               "rows", 0),
        "to_id");
}

Test(contents, object_pages_them_and_a_flame_graph_adds_up) {
    program_ask(start_jvm(newest_jdk(), "Contents"), "hprof a.hprof");
    const char *text = succeeds(heaplapse("object a.hprof %lld --offset 4 --top 2", static_id("ROWS")));
    expect_contains(text, "10 elements\n  [4] Contents$Row{total=1004, ");
    expect_contains(text, "... and 4 more; --offset 6 goes on");
    expect_contains(succeeds(heaplapse("object a.hprof %lld", static_id("MESSAGE"))),
                    "position 0, limit 9, capacity 9: \"say hello\"");
    json_t *array = json_object_get(
        json_of(heaplapse(
            "object a.hprof %lld --json --offset 499",
            number_in(row_in(json_of(heaplapse("sql a.hprof --json \"SELECT p.to_id FROM pointers p JOIN "
                                               "arrays a ON a.id = p.to_id WHERE p.field = 'defaults'\"")),
                             "rows", 0),
                      "to_id"))),
        "contents");
    cr_expect_str_eq(member_text(array, "items"), "[{\"position\": 499, \"value\": {\"value\": \"7\"}}]");

    succeeds(heaplapse("export a.hprof --format folded -o a.folded"));
    expect_number(strtoll(succeeds(shell("awk '{ sum += $NF } END { print sum }' a.folded")), NULL, 10),
                  number_in(json_of(heaplapse("dominators a.hprof --json")), "bytes"));
    expect_contains(
        file_text("a.folded"),
        "class Contents;ROWS: java.util.ArrayList;java.lang.Object[];Contents$Row;unused: long[] 80160\n");
}

Test(contents, a_mapping_gives_names_and_lines_back) {
    program_ask(start_jvm(newest_jdk(), "Contents"), "hprof a.hprof");
    const char mapping[] =
        "\xef\xbb\xbf# compiler: R8\r\ncom.shop.Shop -> Contents:\r\n    java.util.List orders -> ROWS\r\n"
        "    1:999:void other(int):5 -> hold\r\n    1:999:void keep():1001:1999 -> hold\r\nstray line\r\n"
        "com.shop.Order -> Contents$Row:\r\n    long[] spare -> unused\r\n";
    write_file("mapping.txt", mapping, strlen(mapping));
    json_t *plain = json_of(heaplapse("threads a.hprof --json --name holder-1"));
    json_t *mapped = json_of(heaplapse("threads a.hprof --json --name holder-1 --mapping mapping.txt"));
    const json_t *frame = row_with(row_in(mapped, "threads", 0), "frames", "method", "keep");
    cr_expect_str_eq(text_in(frame, "class"), "com.shop.Shop");
    expect_number(number_in(frame, "line"),
                  1000 +
                      number_in(row_with(row_in(plain, "threads", 0), "frames", "method", "hold"), "line"));
    expect_contains(
        succeeds(heaplapse("export a.hprof --format folded -o - --mapping mapping.txt")),
        "class com.shop.Shop;orders: java.util.ArrayList;java.lang.Object[];com.shop.Order;spare: long[] ");
    expect_contains(succeeds(heaplapse("histogram a.hprof --mapping mapping.txt --class 'com.shop.*'")),
                    "com.shop.Order");
    expect_failure(heaplapse("suspects a.hprof --mapping a.hprof"), 1, "give the mapping.txt");
    expect_failure(heaplapse("suspects a.hprof --mapping none.txt"), 1, "No such file");
    succeeds(shell("echo 'com.shop.Shop -> a.a:' >other.txt"));
    expect_failure(heaplapse("histogram a.hprof --mapping other.txt"), 0, "none of the mapping's classes");
}

Test(contents, virtual_threads_have_stacks_and_locals_and_keep_their_holder_in_an_export) {
    const jdk *java = newest_jdk();
    if (java->version < 22) cr_skip_test("no JDK dumps the stacks of virtual threads");
    program *jvm = start_recorded_jvm(java, "", "Leaks BlockedVirtualThreads leaking");
    program_ask(jvm, "work");
    program_ask(jvm, "hprof a.hprof");
    dump_of(jvm);
    stop_recording(jvm);
    succeeds(heaplapse("export a.lapse --format hprof -o b.hprof"));
    const char *const files[] = {"a.hprof", "a.lapse", "b.hprof"};
    for (size_t i = 0; i < COUNT_OF(files); i++) {
        json_t *threads = json_of(heaplapse("threads %s --json", files[i]));
        if (i < 2) expect_number(number_in(threads, "virtual_count"), 100);
        if (i < 2)
            expect_contains(member_text(threads, "threads"),
                            "\"class\": \"java.util.concurrent.CountDownLatch$Sync\"");
        if (i < 2)
            expect_contains(member_text(threads, "threads"),
                            "\"class\": \"java.util.concurrent.FutureTask\", \"method\": \"run\"");
        if (i == 0)
            expect_contains(member_text(threads, "groups"), "\"state\": \"WAITING\", \"threads\": 100");
        const char *path = succeeds(heaplapse(
            "path %s %lld", files[i], number_in(largest_of(files[i], "java.lang.VirtualThread"), "id")));
        expect_contains(path, "VTHREADS");
    }
}
