/* HPROF files that no running JVM of ours writes whole. */
#include "hprof/index.h"
#include "hprof/output.h"
#include "tests/analysis/leak_checks.h"
#include "tests/analysis/toy_heap.h"

#include <signal.h>
#include <unistd.h>

SCRATCH_SUITE(hprof_forms);

static json_t *class_row(const char *path, const char *name) {
    return row_in(json_of(heaplapse("histogram %s --json --class '%s'", path, name)), "classes", 0);
}

static long long counted_by_jvm(const char *name, int column) {
    return strtoll(succeeds(shell("awk '$4 == \"%s\" { print $%d }' theirs", name, column)), NULL, 10);
}

TEST_ON_EACH_JDK(hprof_forms, the_files_of_a_killed_jvm_are_joined) {
    if (java->version < 22) cr_skip_test("this JDK writes one file");
    program *jvm = start_jvm(java, "-Xmx1g -XX:+UseG1GC -XX:ParallelGCThreads=4 Chain 6000000");
    program *dumper = program_start("'%s/bin/jcmd' %d GC.heap_dump -all -parallel=2 \"$PWD/a.hprof\"",
                                    java->home, jvm->pid);
    succeeds(shell("until [ $(cat a.hprof.p* 2>/dev/null | head -c 20000000 | wc -c) = 20000000 ]; do :; "
                   "done; kill -%d %d",
                   SIGKILL, jvm->pid));
    program_finish(dumper);
    succeeds(
        shell("truncate -s '<15000000' a.hprof.p*; for part in a.hprof.p*; do truncate -s -7 $part; done"));
    outcome joined = heaplapse("info a.hprof --json");
    expect_contains(joined.err, "cut short");
    json_int_t objects = number_in(row_in(json_of(joined), "dumps", 0), "objects");
    cr_expect(objects > 100000, "%lld", objects);
    expect_number(
        number_in(row_in(json_of(shell(CLI " info $(ls a.hprof.p* | head -n 1) --json")), "dumps", 0),
                  "objects"),
        objects);
    outcome largest = heaplapse("histogram a.hprof --top 1");
    expect_contains(succeeds(largest), strstr(largest.err, "never wrote the names") ? "?{" : "Chain$");
}

/* The same without a race: a whole file is dealt out as a JVM would have left it. */
Test(hprof_forms, segments_in_packed_files_with_cut_ends_give_all_that_is_whole) {
    program_ask(start_jvm(newest_jdk(), "Chain 100000"), "hprof whole.hprof");
    FILE *whole = fopen("whole.hprof", "r");
    cr_assert(whole);
    long starts[64];
    size_t count = 0;
    uint8_t head[9];
    for (fseek(whole, 31, SEEK_SET);
         count < COUNT_OF(starts) && fread(head, 1, sizeof head, whole) == sizeof head;) {
        if (head[0] == HPROF_SEGMENT || head[0] == HPROF_HEAP_END)
            starts[count++] = ftell(whole) - (long)sizeof head;
        fseek(whole, (long)head[5] << 24 | head[6] << 16 | head[7] << 8 | head[8], SEEK_CUR);
    }
    fclose(whole);
    cr_assert(count >= 4);
    long middle = starts[count / 2];
    succeeds(shell(
        "head -c %ld whole.hprof >a.hprof && head -c %ld whole.hprof | tail -c +%ld | gzip -1 >a.hprof.p0 && "
        "head -c %ld whole.hprof | tail -c +%ld >a.hprof.p2",
        starts[0] + 1000, middle + 1000, starts[0] + 1, starts[count - 1], middle + 1));
    expect_number(number_in(class_row("a.hprof", "Chain$*"), "objects"),
                  number_in(class_row("whole.hprof", "Chain$*"), "objects"));
}

TEST_ON_EACH_JDK(hprof_forms, fillers_are_no_int_arrays) {
    if (java->version < 21) cr_skip_test("this JDK counts them so itself");
    program *jvm = start_jvm(java, "-XX:+UseG1GC -XX:G1HeapRegionSize=1m -XX:MarkSweepDeadRatio=90 Contents");
    program_ask(jvm, "hprof first.hprof");
    succeeds(shell("'%s/bin/jcmd' %d GC.class_histogram >theirs", java->home, jvm->pid));
    program_ask(jvm, "hprof a.hprof");
    succeeds(heaplapse("import a.hprof -o a.lapse"));
    json_int_t ours = number_in(class_row("a.hprof", "int[]"), "bytes");
    cr_expect(llabs(ours - counted_by_jvm("[I", 3)) < ours / 20, "%lld against %lld", ours,
              counted_by_jvm("[I", 3));
    cr_expect(number_in(class_row("a.hprof", "*.FillerElement[]"), "bytes") > ours / 10);
    expect_number(number_in(class_row("a.lapse", "int[]"), "bytes"), ours);
}

TEST_ON_EACH_JDK(hprof_forms, the_old_agents_sizes_are_the_jvms) {
    if (java->version > 8) cr_skip_test("only JDK 8 has that agent");
    const char *const layouts[] = {"+", "-"};
    for (size_t i = 0; i < COUNT_OF(layouts); i++) {
        program *jvm = start_jvm(
            java,
            text_of("-XX:%sUseCompressedOops -agentlib:hprof=heap=dump,format=b,file=%zu.hprof Contents",
                    layouts[i], i));
        succeeds(shell("'%s/bin/jcmd' %d GC.class_histogram >theirs", java->home, jvm->pid));
        program_tell(jvm, "exit");
        program_finish(jvm);
        expect_number(number_in(class_row(text_of("%zu.hprof", i), "Contents$Row"), "bytes"),
                      counted_by_jvm("Contents$Row", 3));
        expect_number(number_in(class_row(text_of("%zu.hprof", i), "Contents$Case"), "bytes"),
                      counted_by_jvm("Contents$Case", 3));
    }
}

static void put(buffer *out, size_t bytes, uint64_t value) {
    uint8_t stored[8];
    hprof_store(stored, value, bytes);
    buffer_put(out, stored, bytes);
}

#define PUT_WORDS(out, ...)                                               \
    for (size_t at = 0; at < COUNT_OF(((uint32_t[]){__VA_ARGS__})); at++) \
    put(out, 4, (uint32_t[]){__VA_ARGS__}[at])

static void begin(buffer *out, unsigned tag, uint64_t bytes) {
    put(out, 1, tag);
    PUT_WORDS(out, 0, (uint32_t)bytes);
}

static buffer *file_of_version(const char *version) {
    buffer *out = scratch_buffer();
    buffer_put(out, text_of(HPROF_MAGIC "%s", version), sizeof HPROF_MAGIC "1.0.2");
    PUT_WORDS(out, 4, 0, 1);
    return out;
}

Test(hprof_forms, androids_records_and_sizes) {
    enum { CLASS = 0x1000, INSTANCE = 0x2000, ARRAY = 0x2014, LOST = 0x3000 };
    buffer *out = file_of_version("1.0.3");
    const char *const texts[] = {"com.shop.Photo", "pixels"};
    for (uint32_t i = 0; i < COUNT_OF(texts); i++) {
        begin(out, HPROF_UTF8, 4 + strlen(texts[i]));
        put(out, 4, i + 1);
        buffer_put_string(out, texts[i]);
    }
    begin(out, HPROF_LOAD_CLASS, 16);
    PUT_WORDS(out, 1, CLASS, 0, 1);
    buffer *heap = scratch_buffer();
    put(heap, 1, HPROF_HEAP_NAME);
    PUT_WORDS(heap, 'A', 1);
    put(heap, 1, HPROF_ROOT_JNI_MONITOR);
    PUT_WORDS(heap, INSTANCE, 1, 0);
    put(heap, 1, HPROF_UNREACHABLE);
    PUT_WORDS(heap, LOST);
    put(heap, 1, HPROF_CLASS);
    PUT_WORDS(heap, CLASS, 0, 0, 0, 0, 0, 0, 0, 20, 0);
    put(heap, 2, 1);
    put(heap, 5, 2 << 8 | HPROF_REFERENCE);
    put(heap, 1, HPROF_INSTANCE);
    PUT_WORDS(heap, INSTANCE, 0, CLASS, 4, ARRAY);
    for (uint32_t address = ARRAY; address <= LOST; address += LOST - ARRAY) {
        put(heap, 1, HPROF_ARRAY_WITHOUT_ELEMENTS);
        PUT_WORDS(heap, address, 0, 1001);
        put(heap, 1, HL_INT);
    }
    begin(out, HPROF_SEGMENT, heap->size);
    buffer_put(out, heap->bytes, heap->size);
    begin(out, HPROF_HEAP_END, 0);
    write_file("a.hprof", out->bytes, out->size);
    expect_number(number_in(largest_of("a.hprof", "com.shop.Photo"), "retained_bytes"), 24 + 12 + 4004);
    expect_number(number_in(json_of(heaplapse("suspects a.hprof --json")), "unreached_bytes"), 12 + 4004);
}

Test(hprof_forms, an_array_that_the_jvm_cut_is_told) {
    const uint32_t length = (UINT32_MAX - 18) / 8;
    buffer *out = file_of_version("1.0.2");
    begin(out, HPROF_SEGMENT, 14 + 8 * (uint64_t)length);
    put(out, 1, HPROF_PRIMITIVE_ARRAY);
    PUT_WORDS(out, 0x1000, 0, length);
    put(out, 1, HL_LONG);
    write_file("a.hprof", out->bytes, out->size);
    cr_assert(truncate("a.hprof", (off_t)(out->size + 8 * (uint64_t)length)) == 0);
    expect_failure(shell("HEAPLAPSE_CACHE=off " CLI " histogram a.hprof"), 0,
                   "cut 1 of its arrays at HPROF's limit of 4 GiB");
}

Test(hprof_forms, an_export_keeps_the_fields_of_a_class_that_is_not_prepared) {
    toy_heap *heap = toy_heap_begin();
    hl_class unprepared = {(uint32_t)heap->classes.count + 1, .name = "Unprepared"};
    hl_class *kept = malloc(sizeof *kept);
    *kept = unprepared;
    cr_assert(array_push(&heap->classes, kept) && hub_class_def(&heap->out, kept));
    cr_assert(hub_dump_begin(&heap->out, &(hl_dump){1, 1, "", "request", "tags", 0, 0}));
    hub_new_obj(&heap->out, &(hl_object){101, 16, kept, false});
    hub_new_obj(&heap->out, &(hl_object){102, 1016, heap->byte_array, false});
    hub_ptr(&heap->out, &(hl_pointer){101, 102, HL_POINTER_FIELD, HL_STRONG, 3, kept, NULL});
    hub_root(&heap->out, &(hl_root){101, .kind = HL_ROOT_JNI_GLOBAL});
    hub_dump_end(&heap->out, &(hl_dump_end){.number = 1});
    toy_heap_save(heap, "a.lapse");
    succeeds(heaplapse("export a.lapse --format hprof -o a.hprof"));
    expect_number(number_in(largest_of("a.hprof", "Unprepared"), "retained_bytes"), 16 + 1016);
    expect_contains(succeeds(heaplapse("path a.hprof --class 'byte[]'")), "Unprepared.<field 3>");
}

/* JDK 8 writes a whole heap as one segment. Each part costs calls into the kernel. */
Test(hprof_forms, one_large_segment_is_read_in_few_parts) {
    enum { ARRAY_RECORD_BYTES = 14, ARRAYS = 6 * HPROF_PART_BYTES / ARRAY_RECORD_BYTES };
    buffer file = {0};
    buffer_put(&file, "JAVA PROFILE 1.0.2", sizeof "JAVA PROFILE 1.0.2");
    PUT_WORDS(&file, 4, 0, 0);
    begin(&file, HPROF_SEGMENT, (uint64_t)ARRAYS * ARRAY_RECORD_BYTES);
    for (uint32_t i = 1; i <= ARRAYS; i++) {
        put(&file, 1, HPROF_PRIMITIVE_ARRAY);
        PUT_WORDS(&file, 16 * i, 0, 0);
        put(&file, 1, HL_BYTE);
    }
    begin(&file, HPROF_HEAP_END, 0);
    hprof_index index;
    hl_error error = {0};
    cr_assert(hprof_index_build(&index, &(hprof_bytes){.start = file.bytes, .size = file.size}, &error), "%s",
              error.message);
    cr_expect(index.addresses.count == ARRAYS && index.parts.count <= 6, "%zu parts", index.parts.count);
    hprof_index_free(&index);
    buffer_free(&file);
}
