/* The files of real JVMs, against their own histograms and the known heap of java-fixtures/Values.java. */
#include "base/containers/array.h"
#include "tests/interop/known_values.h"
#include "tests/support/model.h"

SCRATCH_SUITE(hprof_import);

static void expect_histogram_of(const jdk *java, const program *jvm, const char *path) {
    const char *theirs =
        succeeds(shell("'%s/bin/jcmd' %d GC.class_histogram | awk '$4 ~ /^(\\[L)?Values[$][A-Z]/ "
                       "{ if (sub(/^\\[L/, \"\", $4)) sub(/;/, \"[]\", $4); print $2, $3, $4 }' | sort",
                       java->home, jvm->pid));
    expect_contains(theirs, "Values$Row[]");
    json_t *rows =
        json_object_get(json_of(heaplapse("histogram %s --json --class 'Values$*'", path)), "classes");
    size_t matched = 0;
    for (size_t i = 0; i < json_array_size(rows); i++) {
        json_t *row = json_array_get(rows, i);
        if (strstr(text_in(row, "class"), "$$Lambda")) continue;
        expect_contains(theirs, text_of("%lld %lld %s\n", number_in(row, "objects"), number_in(row, "bytes"),
                                        text_in(row, "class")));
        matched++;
    }
    expect_number(matched, 5);
}

TEST_ON_EACH_JDK(hprof_import, a_dump_by_jcmd_has_the_jvms_sizes_values_and_roots) {
    program *jvm = start_jvm(java, "Values");
    program_ask(jvm, "leak");
    dump_hprof(java, jvm, "", "a.hprof");
    expect_histogram_of(java, jvm, "a.hprof");
    succeeds(heaplapse("import a.hprof -o a.lapse"));
    expect_known_values("a.lapse");
    expect_known_waste("a.hprof");

    const heap *dump = dump_in(model_of("a.lapse"), 1);
    hl_id sample = static_value(dump, "Values", "SAMPLE");
    expect_number(field_pointer(dump, field_pointer(dump, sample, "weak")->to, "referent")->strength,
                  HL_WEAK);
    cr_expect(class_named(dump->recording, "Values$$Lambda")->flags & HL_CLASS_HIDDEN);
    expect_contains(class_named(dump->recording, "Values")->loader_class->name, "AppClassLoader");
    const char *path =
        succeeds(heaplapse("path a.hprof %llu", (unsigned long long)first_of_type(dump, "Values$Base")));
    expect_contains(path, "local in Values.hold");
    expect_contains(path, "holder");
}

TEST_ON_EACH_JDK(hprof_import, each_layout_is_told_from_the_addresses) {
    const char *const layouts[] = {"-XX:-UseCompressedOops", java->version >= 25
                                                                 ? "-XX:+UseCompactObjectHeaders"
                                                                 : "-XX:ObjectAlignmentInBytes=32"};
    for (size_t i = 0; i < COUNT_OF(layouts); i++) {
        program *jvm = start_jvm(java, text_of("%s Values", layouts[i]));
        program_ask(jvm, "leak");
        const char *path = text_of("%zu.hprof", i);
        if (i == 0) dump_hprof(java, jvm, java->version >= 17 ? "-gz=1" : "", path);
        if (i == 1)
            succeeds(shell("'%s/bin/jmap' -dump:live,format=b,file=%s %d", java->home, path, jvm->pid));
        expect_histogram_of(java, jvm, path);
    }
}

TEST_ON_EACH_JDK(hprof_import, a_dump_on_out_of_memory_names_the_local_that_filled_the_heap) {
    program *jvm =
        start_jvm(java, "-Xmx16m -XX:+HeapDumpOnOutOfMemoryError -XX:HeapDumpPath=oom.hprof Values");
    for (program_tell(jvm, "exhaust"); strcmp(program_read_line(jvm), "full") != 0;) continue;
    json_t *largest = largest_of("oom.hprof", "java.util.ArrayList");
    cr_expect_str_eq(text_in(largest_of("oom.hprof", "*"), "thread"), "main");
    expect_number(number_in(largest, "dominator_id"), number_in(largest_of("oom.hprof", "*"), "id"));
    expect_contains(succeeds(heaplapse("path oom.hprof %lld", number_in(largest, "id"))),
                    "local in Values.obey");
}

Test(hprof_import, a_virtual_threads_stack_counts) {
    const jdk *java = newest_jdk();
    if (java->version < 21) cr_skip_test("no JDK has virtual threads");
    program *jvm = start_jvm(java, "Leaks BlockedVirtualThreads leaking");
    program_ask(jvm, "work");
    dump_hprof(java, jvm, "", "a.hprof");
    json_t *chunks =
        row_in(json_of(heaplapse("histogram a.hprof --json --class '*.StackChunk'")), "classes", 0);
    long long theirs =
        strtoll(succeeds(shell(
                    "'%s/bin/jcmd' %d GC.class_histogram | awk '$4 ~ /vm.StackChunk$/ {print int($3 / $2)}'",
                    java->home, jvm->pid)),
                NULL, 10);
    long long ours = number_in(chunks, "bytes") / number_in(chunks, "objects");
    cr_expect(ours > theirs * 3 / 4 && ours < theirs * 5 / 4, "%lld against %lld", ours, theirs);
}

static json_int_t objects_in(outcome info) {
    return number_in(row_in(json_of(info), "dumps", 0), "objects");
}

Test(hprof_import, packed_piped_cut_and_damaged_files) {
    dump_hprof(newest_jdk(), start_jvm(newest_jdk(), "Values"), "", "a.hprof");
    json_int_t objects = objects_in(heaplapse("info a.hprof --json"));
    succeeds(shell("gzip -1 -k a.hprof && zip -q1 a.zip a.hprof"));
    expect_number(objects_in(heaplapse("info a.zip --json")), objects);
    expect_number(objects_in(shell("cat a.hprof.gz | " CLI " info - --json")), objects);
    expect_number(objects_in(shell("cat a.hprof | " CLI " import - -o - | " CLI " info - --json")), objects);

    succeeds(shell("head -c -200000 a.hprof >cut.hprof && head -c -40000 a.hprof.gz >cut.gz"));
    const char *const cut[] = {"cut.hprof", "cut.gz"};
    for (size_t i = 0; i < COUNT_OF(cut); i++) {
        outcome info = heaplapse("info %s --json", cut[i]);
        expect_contains(info.err, "warning: cut.");
        cr_expect(json_is_true(json_object_get(json_of(info), "truncated")));
        cr_expect(objects_in(info) > objects / 2 && objects_in(info) < objects);
        cr_expect(json_is_true(json_object_get(largest_of(cut[i], "Values$Row[]"), "strong")));
    }
    expect_failure(heaplapse("verify cut.hprof"), 1, "cut short");
    expect_failure(shell("head -c 100000 a.hprof | " CLI " info -"), 1, "ends before its first object");
    expect_failure(shell("{ head -c 31 a.hprof; echo x; tail -c +33 a.hprof; } | " CLI " info -"), 1,
                   "damaged at byte 31");
    expect_failure(shell("printf 'JAVA PROFILE 1.0.1, created today by hprof' | " CLI " info -"), 1,
                   "format=b");

    succeeds(heaplapse("import a.hprof --values off -o a.lapse"));
    cr_expect_str_empty(shell("zstd -dc a.lapse | grep -a 'a duplicate'").out);
    const char *const followers[] = {"leaks a.hprof", "leaks a.lapse --check", "diff a.lapse",
                                     "lifetimes a.hprof.gz", "timeline a.lapse --by birth"};
    for (size_t i = 0; i < COUNT_OF(followers); i++)
        expect_failure(heaplapse("%s", followers[i]), 1, "no identity");
    expect_failure(heaplapse("import a.hprof -o a.lapse"), 1, "--overwrite");
    expect_failure(heaplapse("import a.hprof -o a.hprof --overwrite"), 1, "the file to read");
    expect_failure(heaplapse("import a.lapse -o b.lapse"), 1, "not an HPROF");
    expect_failure(heaplapse("import a.hprof -o /dev/full"), 1, "No space");
    cr_expect_str_empty(shell("ls -A | grep -E '^(b.lapse|.heaplapse)'").out);
}
