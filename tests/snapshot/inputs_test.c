/* Files that are packed, long, or made to be slow, and the containers that must cope with them. */
#include "base/containers/id_index.h"
#include "base/os/parallel.h"
#include "snapshot/input/input.h"
#include "tests/support/random.h"
#include "tests/support/synthetic.h"

SCRATCH_SUITE(inputs);

Test(inputs, every_packing_gives_the_plain_files_answer) {
    succeeds(heaplapse("export '" SOURCE_FOLDER "/tests/golden/v1-values.lapse' --format hprof -o a.hprof"));
    const char *plain = succeeds(heaplapse("histogram a.hprof --json"));
    const char *const packers[] = {
        "gzip <a.hprof",          "head -c 9999 a.hprof | gzip; tail -c +10000 a.hprof | gzip",
        "zstd -q <a.hprof",       "xz -1 <a.hprof",
        "zip -q - a.hprof | cat", "mkdir -p d; cp a.hprof d; zip -qr0 d.zip d; cat d.zip"};
    for (size_t i = 0; i < COUNT_OF(packers); i++) {
        cr_expect_str_eq(succeeds(shell("{ %s; } >packed && " CLI " histogram packed --json", packers[i])),
                         plain, "%s", packers[i]);
        expect_failure(shell("head -c $(($(stat -c %%s packed) * 9 / 10)) packed | " CLI " histogram -"), 0,
                       "cut short");
    }
    expect_failure(shell("gzip <a.hprof >packed; printf x | dd of=packed bs=1 seek=$(($(stat -c %%s packed) "
                         "- 7)) conv=notrunc 2>/dev/null; " CLI " histogram packed"),
                   1, "");
}

/* The reads that the kernel counts for a command stand in for its time. */
Test(inputs, following_an_object_through_many_dumps_reads_the_file_a_few_times) {
    enum { DUMPS = 1000 };
    static const hl_class type = {.number = 1, .name = "Item"};
    synthetic *made = synthetic_begin();
    hub_class_def(&made->out, &type);
    for (uint32_t dump = 1; dump <= DUMPS; dump++) {
        synthetic_dump_begin(made, dump, "");
        (dump == 1 ? hub_new_obj : hub_surv_obj)(&made->out, &(hl_object){1, 16, &type, false});
        hub_new_obj(&made->out, &(hl_object){dump + 1, 24, &type, false});
        hub_ptr(&made->out, &(hl_pointer){.from = 1, .to = dump + 1, .kind = HL_POINTER_FIELD});
        hub_root(&made->out, &(hl_root){.object = 1});
        synthetic_dump_end(made, dump);
    }
    synthetic_end(made);
    synthetic_save(made, "a.lapse");
    const char *reads =
        succeeds(shell(CLI " object a.lapse 1 --json >life && awk '/syscr/ {print $2}' /proc/$$/io"));
    cr_expect_lt(strtol(reads, NULL, 10), 100 * DUMPS);
    json_t *last = row_in(json_of(shell("cat life")), "dumps", DUMPS - 1);
    expect_number(number_in(last, "retained_bytes"), 40);
    expect_number(number_in(row_in(json_object_get(last, "out"), "lost", 0), "id"), DUMPS);
}

/* Each of these keys has the same low bits under hash_mix. */
Test(inputs, keys_that_are_made_to_collide_are_spread_all_the_same) {
    enum { KEYS = 20000 };
    const uint64_t inverse = UINT64_C(0xf1de83e19937733d);
    id_map map = {0};
    for (uint64_t i = 1; i <= KEYS; i++) {
        uint64_t key = (i << 48) * inverse;
        cr_assert((hash_mix(key) & UINT16_MAX) == 0 && id_map_put(&map, key, i));
    }
    size_t longest = 0;
    for (size_t at = 0, run = 0; at < map.capacity; at++) {
        run = map.slots[at].key ? run + 1 : 0;
        if (run > longest) longest = run;
    }
    cr_expect_lt(longest, 200);
    id_map_free(&map);
}

Test(inputs, an_index_numbers_ids_of_any_density) {
    for (uint64_t seed = 1; seed <= 60; seed++) {
        enum { COUNT = 3000 };
        uint64_t state = seed << 32;
        hl_id ids[COUNT + 1] = {seed % 2 ? 0 : random_below(&state, 5000)};
        id_set set = {0};
        for (size_t i = 1; i <= COUNT; i++) {
            uint64_t gap = i > seed * 40 && random_below(&state, 8) == 0
                               ? random_below(&state, UINT64_C(2) << seed % 30)
                               : 0;
            id_set_add(&set, ids[i] = ids[i - 1] + 1 + gap);
        }
        id_index index;
        cr_assert(id_index_build(&index, &set));
        id_iterator iterator = {.index = &index};
        for (uint32_t i = 1; i <= COUNT; i++) {
            bool follows_gap = ids[i] > ids[i - 1] + 1;
            cr_assert(id_index_find(&index, ids[i]) == i && id_index_id(&index, i) == ids[i] &&
                          next_id(&iterator) && iterator.id == ids[i] &&
                          (!follows_gap || id_index_find(&index, ids[i] - 1) == 0) &&
                          id_index_count_up_to(&index, ids[i] - 1) == i - 1,
                      "seed %lu, id %u", seed, i);
        }
        cr_assert(!next_id(&iterator) && id_index_find(&index, ids[COUNT] + 1) == 0 &&
                  id_index_find(&index, HL_MAX_ID) == 0);
        id_index_free(&index);
    }
}

typedef struct pieces {
    size_t committed;
    size_t first_bad;
} pieces;

static bool prepare_piece(void *context, size_t piece, size_t worker, hl_error *error) {
    (void)worker;
    return piece < ((pieces *)context)->first_bad || fail(error, HL_DAMAGED, "%zu", piece);
}

static bool commit_piece(void *context, size_t piece, size_t worker, hl_error *error) {
    (void)worker;
    return ((pieces *)context)->committed++ == piece || fail(error, HL_INVALID, "out of order");
}

Test(inputs, parallel_work_commits_in_order_and_fails_as_serial_work_would) {
    for (size_t first_bad = 0; first_bad <= 300; first_bad++) {
        pieces state = {0, first_bad};
        hl_error error = {0};
        cr_assert(parallel_run((parallel_job){&state, 300, 0, prepare_piece, commit_piece}, &error) ==
                  (first_bad == 300));
        cr_assert(state.committed == first_bad &&
                  strcmp(error.message, first_bad < 300 ? text_of("%zu", first_bad) : "") == 0);
    }
}

static bool refuse(const void *context, hl_error *error) {
    (void)context;
    return fail(error, HL_CANCELLED, "cancelled");
}

static int fail_the_test(void *context, const void *bytes, size_t size) {
    (void)context, (void)bytes;
    cr_expect_fail("%zu bytes were converted", size);
    return 0;
}

Test(inputs, unpacking_and_converting_hprof_can_be_cancelled) {
    succeeds(heaplapse("export '" SOURCE_FOLDER "/tests/golden/v1-jvm.lapse' --format hprof -o a.hprof"));
    succeeds(shell("gzip -1k a.hprof"));
    input file;
    hl_error error = {0};
    cr_assert(input_open(&file, "a.hprof.gz", READ_OFTEN, &error));
    file.watch.goes_on = refuse;
    cr_expect(!input_map_hprof(&file, &(hprof_bytes){0}, &error) && error.status == HL_CANCELLED);
    input_close(&file);

    error = (hl_error){0};
    cr_assert(input_open(&file, "a.hprof", READ_OFTEN, &error));
    file.watch.goes_on = refuse;
    expect_number(input_convert(&file, 0, fail_the_test, NULL, &error), HL_CANCELLED);
    input_close(&file);
}
