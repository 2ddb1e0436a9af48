/* diff, lifetimes, path, object and dominators, on the known heaps. */
#include "tests/support/jdks.h"

SCRATCH_SUITE(analyses);

static void record_known_heap(void) {
    program *jvm = start_recorded_jvm(newest_jdk(), "", "KnownHeap");
    for (int i = 1; i <= 4; i++) {
        if (i > 1) program_ask(jvm, "step");
        succeeds(heaplapse("dump %d --label step-%d", jvm->pid, i));
    }
    stop_recording(jvm);
}

static json_t *first_row(const char *key, const char *command) {
    return row_in(json_of(heaplapse("%s --json", command)), key, 0);
}

Test(analyses, diff_counts_between_any_two_dumps) {
    record_known_heap();
    json_t *row = first_row("classes", "diff a.lapse step-1 3 --alive-at last --class 'KnownHeap$Added'");
    cr_expect(number_in(row, "born") == 100 && number_in(row, "survived") == 50 &&
              number_in(row, "still_alive") == 100);
    row = first_row("holders", "diff a.lapse 1 3 --alive-at 4 --by holder --class 'KnownHeap$Replaced'");
    cr_expect_str_eq(text_in(row, "holder"), "KnownHeap.REPLACED");
    cr_expect(number_in(row, "born") == 200 && number_in(row, "died") == 200 &&
              number_in(row, "still_alive") == 0);
    expect_contains(succeeds(heaplapse("diff a.lapse --class 'KnownHeap$*d'")),
                    "350 born, 200 died, 50 survived");
    expect_failure(heaplapse("diff a.lapse 3 1"), 1, "the earlier first");
    expect_failure(heaplapse("diff a.lapse nope"), 1, "no dump 'nope'");
}

Test(analyses, lifetimes_give_ages_and_survival) {
    record_known_heap();
    cr_expect_str_eq(strchr(succeeds(heaplapse("lifetimes a.lapse --class 'KnownHeap$*d'")), '\n') + 1,
                     "Born  Lived 1  Lived 2  Age 0  Age 1  Age 2+  From start  Class\n"
                     " 600       0%       0%    200      0       0           0  KnownHeap$Replaced\n"
                     " 150     100%     100%     50     50      50          50  KnownHeap$Added\n");
    json_t *age = row_in(first_row("classes", "lifetimes a.lapse --class 'KnownHeap$Replaced'"), "ages", 1);
    cr_expect(number_in(age, "eligible") == 400 && number_in(age, "reached") == 0);
}

Test(analyses, path_and_object_follow_one_object) {
    record_known_heap();
    json_t *merged = first_row("paths", "path a.lapse --dump 1 --class 'KnownHeap$Added'");
    expect_number(number_in(merged, "objects"), 50);
    cr_expect_str_eq(text_in(merged, "folded_path"),
                     "KnownHeap.added -> KnownHeap$Added.earlier (repeated) -> KnownHeap$Added");
    json_int_t head =
        number_in(first_row("objects", "dominators a.lapse --dump 1 --class 'KnownHeap$Added'"), "id");
    expect_contains(succeeds(heaplapse("path a.lapse %lld", head)), "(that step comes 150 times)");
    expect_number(number_in(first_row("paths", text_of("path a.lapse %lld", head)), "length"), 151);

    json_t *life = json_of(heaplapse("object a.lapse %lld --json", head));
    json_t *second = json_object_get(row_in(life, "dumps", 1), "in");
    cr_expect(number_in(life, "born") == 1 && json_is_null(json_object_get(life, "died")));
    expect_number(number_in(row_in(life, "dumps", 3), "retained_bytes"), 50 * 16);
    cr_expect_str_eq(text_in(row_in(second, "lost", 0), "through"), "KnownHeap.added");
    cr_expect_str_eq(text_in(row_in(second, "gained", 0), "through"), "KnownHeap$Added.earlier");

    json_int_t brief =
        number_in(first_row("paths", "path a.lapse --dump 2 --class 'KnownHeap$Replaced'"), "example_id");
    expect_contains(succeeds(heaplapse("object a.lapse %lld", brief)), "Born by dump 2; dead by dump 3");
    expect_failure(heaplapse("path a.lapse %lld", brief), 1, "dump 4 has no object");
    expect_failure(heaplapse("object a.lapse 99999999999"), 1, "no dump has an object");
}

Test(analyses, weak_pointers_make_no_path_and_loaders_retain_their_classes) {
    dump_of(start_recorded_jvm(newest_jdk(), "", "Shapes"));
    json_int_t referent =
        number_in(first_row("objects", "dominators a.lapse --class 'Shapes$Referent'"), "id");
    const char *paths = succeeds(heaplapse("path a.lapse %lld --top 9", referent));
    cr_expect(strstr(paths, "Shapes.REFERENT ->") && strstr(paths, "java.lang.Object[77777] ->") &&
              !strstr(paths, ".referent"));
    json_t *local = first_row("paths", "path a.lapse --class 'Shapes$OnlyOnStack'");
    expect_contains(succeeds(heaplapse("path a.lapse %lld", number_in(local, "example_id"))),
                    "in thread </script>\\x1b[31m");

    json_t *loader = first_row("loaders", "dominators a.lapse --by loader --class OneClassLoader");
    const char *under =
        succeeds(heaplapse("dominators a.lapse --under %lld", number_in(loader, "loader_id")));
    cr_expect(number_in(loader, "retained_bytes") > number_in(loader, "bytes") &&
              strstr(under, "  OneClassLoader\n"));
}
