/* Exports, as VisualVM's library reads them and as they come back. */
#include "base/containers/array.h"
#include "base/os/small_file.h"
#include "hprof/scanner.h"
#include "tests/interop/known_values.h"
#include "tests/support/model.h"
#include "tests/support/synthetic.h"

SCRATCH_SUITE(hprof_export);

static const char *read_by_visualvm(const char *paths) {
    return succeeds(
        shell("%s:" VISUALVM_JAR " VisualVmReading %s | tr -d '\\000'", java_command(newest_jdk()), paths));
}

static void expect_graph(const char *reading, int dump) {
    json_t *sample = largest_of(text_of("a.lapse --dump %d", dump), "Values$Sample");
    json_t *totals = row_in(json_of(heaplapse("info a.lapse --json")), "dumps", (size_t)dump - 1);
    expect_contains(reading, text_of("objects %lld\nsample %lld retains ", number_in(totals, "objects"),
                                     number_in(sample, "id")));
    expect_contains(reading, text_of("weak holds true\nsessions %d\n", 100 * dump));
    const char *holder = strstr(reading, "thread holder [");
    cr_assert(holder, "%s", reading);
    expect_contains(text_of("%.*s", (int)strcspn(holder, "\n"), holder), "Values.hold(");
}

TEST_ON_JDKS(sampled_engines, hprof_export, visualvm_finds_the_same_ids_graph_and_values) {
    record_values(java, "values=on", 2);
    succeeds(heaplapse("export a.lapse --format hprof --dump 1 -o 1.hprof && " CLI
                       " export a.lapse --format hprof -o - >2.hprof"));
    const char *reading = read_by_visualvm("1.hprof 2.hprof");
    expect_graph(reading, 1);
    expect_graph(reading, 2);
    static const char *const lines[] = {"yes true\n",
                                        "tiny -7\n",
                                        "small -1234\n",
                                        "whole -123456789\n",
                                        "third 0.33333334\n",
                                        "huge -1.5E300\n",
                                        "inherited -9223372036854775808\n",
                                        "shared -300\n",
                                        "numbers are [1, -2, 3]\n",
                                        "latin is cafe-acute\n",
                                        " /\n"};
    for (size_t i = 0; i < COUNT_OF(lines); i++) expect_contains(reading, lines[i]);
    expect_contains(reading, text_of(" retains %lld\n",
                                     number_in(largest_of("a.lapse", "Values$Sample"), "retained_bytes")));
}

Test(hprof_export, without_values_the_graph_and_the_sizes_are_there) {
    record_values(newest_jdk(), "", 1);
    outcome made = heaplapse("export a.lapse --format hprof -o a.hprof");
    expect_contains(made.err, "--values on");
    const char *reading = read_by_visualvm("a.hprof");
    expect_graph(reading, 1);
    expect_contains(reading, text_of(" retains %lld\n",
                                     number_in(largest_of("a.lapse", "Values$Sample"), "retained_bytes")));
    expect_failure(heaplapse("export a.lapse --format hprof --dump all -o b.hprof"), 2, "one dump");
    expect_failure(heaplapse("export a.lapse --format hprof -o /dev/full"), 1, "No space");
}

Test(hprof_export, arrays_of_wide_pointers_come_in_the_order_that_mat_needs) {
    jdk wide = *newest_jdk();
    snprintf(wide.flags, sizeof wide.flags, "-XX:-UseCompressedOops");
    record_values(&wide, "values=on", 1);
    succeeds(heaplapse("export a.lapse --format hprof -o a.hprof"));
    expect_known_values("a.hprof");
    buffer *bytes = scratch_buffer();
    hprof_file file;
    hl_error error = {0};
    cr_assert(small_file_read(bytes, ".", "a.hprof") &&
              hprof_open(&file, &(hprof_bytes){bytes->bytes, .size = bytes->size}, &error));
    uint64_t previous = UINT64_MAX;
    hprof_scanner scanner = hprof_scan(&file, &error);
    for (hprof_record record; hprof_next(&scanner, &record);) {
        if (record.tag != HPROF_OBJECT_ARRAY) continue;
        cr_assert(record.address < previous);
        previous = record.address;
    }
    cr_expect(scanner.is_whole && previous < UINT64_MAX);
}

Test(hprof_export, values_come_back_through_an_import) {
    succeeds(heaplapse("export '" SOURCE_FOLDER "/tests/golden/v1-values.lapse' --format hprof -o a.hprof"));
    expect_known_values("a.hprof");
}

/* These have pointers that fit no field, as of a class that was never prepared. */
Test(hprof_export, no_object_of_a_random_recording_is_lost) {
    for (uint64_t seed = 1; seed <= 5; seed++) {
        synthetic_save(random_recording(seed, 2, 300), "a.lapse");
        succeeds(heaplapse("export a.lapse --format hprof -o - | " CLI " import - --overwrite -o b.lapse"));
        const heap *dump = dump_in(model_of("a.lapse"), 2);
        const char *addresses =
            succeeds(heaplapse("cat b.lapse | awk '$1 == \"address\" {printf \" %%s \", $3}'"));
        for (size_t i = 0; i < dump->objects.count; i++)
            expect_contains(addresses,
                            text_of(" %llu ", (unsigned long long)dump->objects.items[i].described.id));
    }
}
