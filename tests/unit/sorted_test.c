/* Version 2: what is read back is what was written, whole, as changes or unsorted, and after dumps have been
 * dropped. */
#include "agent/recording/file/spacing.h"
#include "base/os/temporary_file.h"
#include "tests/support/random.h"
#include "tests/support/slow_heap.h"
#include "tests/support/synthetic.h"

#include <heaplapse/parser.h>

#include <fcntl.h>
#include <unistd.h>

SCRATCH_SUITE(sorted);

typedef struct disk {
    int fd;
    uint64_t state;
    uint64_t refuses_one_in; /* of the requests for room and for memory; 0 for none */
} disk;

static int write_to_disk(void *context, const void *bytes, size_t size) {
    return !write_whole(((disk *)context)->fd, bytes, size);
}

static bool may_hold(void *context, uint64_t bytes) {
    (void)bytes;
    disk *self = context;
    return self->refuses_one_in == 0 || random_below(&self->state, self->refuses_one_in) != 0;
}

static bool has_room(void *context, uint64_t bytes, bool is_closing, hl_error *why) {
    return is_closing || may_hold(context, bytes) || fail(why, HL_IO_ERROR, "no room");
}

static hl_writer *writer_to(disk *file, const char *path) {
    file->fd = open(path, O_RDWR | O_CREAT | O_TRUNC | O_CLOEXEC, 0600);
    return writer_create_sorted(
        (output_store){write_to_disk, file, file->fd, has_room, may_hold, UINT64_MAX});
}

static void close_writer(hl_writer *writer, const disk *file) {
    cr_expect(hl_writer_error(writer)->status == HL_OK, "%s", hl_writer_error(writer)->message);
    hl_writer_free(writer);
    close(file->fd);
}

static void record(slow_heap heap, const char *path, uint64_t refuses_one_in) {
    disk file = {.state = heap.seed, .refuses_one_in = refuses_one_in};
    hl_writer *writer = writer_to(&file, path);
    slow_heap_send(heap, hl_writer_listener(writer));
    close_writer(writer, &file);
}

static digests truth_of(slow_heap heap) {
    digests all = {0};
    hl_listener listener = digests_listener(&all);
    slow_heap_send(heap, &listener);
    return all;
}

static hl_status read_into(digests *all, const char *path, uint32_t first, uint32_t last) {
    hl_parser *parser = hl_parser_create();
    hl_listener listener = digests_listener(all);
    hl_parser_add_listener(parser, &listener);
    hl_parser_select(parser, first, last);
    hl_status status = hl_parser_read_file(parser, path, 0);
    hl_parser_free(parser);
    return status;
}

static void expect_same(const digests *heard, const digests *truth, uint64_t seed) {
    for (size_t dump = 1; dump <= MOST_SLOW_DUMPS; dump++) {
        if (heard->of[dump] != truth->of[dump]) cr_assert_fail("seed %lu differs in dump %zu", seed, dump);
    }
}

static void expect_file_to_hold(const char *path, slow_heap heap) {
    digests heard = {0};
    digests truth = truth_of(heap);
    expect_number(read_into(&heard, path, 1, UINT32_MAX), HL_OK);
    expect_same(&heard, &truth, heap.seed);
}

Test(sorted, every_event_comes_back_even_if_memory_or_room_run_short) {
    for (uint64_t seed = 1; seed <= 12; seed++) {
        slow_heap heap = {seed, 80, 1 + seed * seed * 5, NULL};
        record(heap, "a.lapse", seed % 3 ? 8 : 0);
        expect_file_to_hold("a.lapse", heap);
        succeeds(heaplapse("verify a.lapse"));
    }
}

Test(sorted, so_it_does_from_many_sections_and_through_the_snapshot) {
    slow_heap heap = {1, 5, 150000, NULL};
    record(heap, "a.lapse", 0);
    expect_file_to_hold("a.lapse", heap);
    json_t *info = json_of(heaplapse("info a.lapse --json"));
    cr_expect(number_in(row_in(info, "dumps", 4), "file_bytes") <
              number_in(row_in(info, "dumps", 0), "file_bytes") / 5);
    synthetic *plain = synthetic_begin();
    hl_listener without_start = *hl_writer_listener(plain->writer);
    without_start.recording = NULL;
    slow_heap_send(heap, &without_start);
    synthetic_save(plain, "b.lapse");
    const char *sums = "\"select count(*), sum(from_id % 1009 * (to_id % 1013) + slot), (select "
                       "sum(retained_bytes % 1019) from retained) from pointers\"";
    cr_expect_str_eq(succeeds(heaplapse("sql a.lapse %s", sums)),
                     succeeds(heaplapse("sql b.lapse %s", sums)));
}

Test(sorted, any_one_dump_can_be_read_from_a_file_a_pipe_or_bytes_in_any_split) {
    slow_heap heap = {2, 140, 300, NULL};
    record(heap, "a.lapse", 0);
    digests truth = truth_of(heap);
    digests heard = {0};
    for (uint32_t dump = 1; dump <= heap.dumps; dump++)
        expect_number(read_into(&heard, "a.lapse", dump, dump), HL_OK);
    expect_same(&heard, &truth, heap.seed);
    cr_expect(strcmp(succeeds(shell("cat a.lapse | " CLI " cat - --dump 99")),
                     succeeds(heaplapse("cat a.lapse --dump 99"))) == 0);

    heard = (digests){0};
    hl_parser *parser = hl_parser_create();
    hl_listener listener = digests_listener(&heard);
    hl_parser_add_listener(parser, &listener);
    int fd = open("a.lapse", O_RDONLY | O_CLOEXEC);
    char bytes[700];
    for (ssize_t count; (count = read(fd, bytes, 1 + random_below(&heap.seed, sizeof bytes))) > 0;)
        hl_parser_feed(parser, bytes, (size_t)count);
    expect_number(hl_parser_finish(parser), HL_OK);
    expect_same(&heard, &truth, heap.seed);
    hl_parser_free(parser);
    close(fd);
}

Test(sorted, events_that_share_nothing_with_the_dump_before_come_back_too) {
    for (uint64_t seed = 1; seed <= 20; seed++) {
        synthetic_save(random_recording(seed, 6, 200), "a.lapse");
        succeeds(heaplapse("extract a.lapse -o b.lapse --overwrite"));
        digests truth = {0};
        digests heard = {0};
        cr_assert(read_into(&truth, "a.lapse", 1, UINT32_MAX) == HL_OK &&
                  read_into(&heard, "b.lapse", 1, UINT32_MAX) == HL_OK);
        expect_same(&heard, &truth, seed);
    }
    succeeds(heaplapse("verify b.lapse"));
}

Test(sorted, damage_reaches_only_as_far_as_the_next_whole_dump) {
    slow_heap heap = {3, 140, 2000, NULL};
    record(heap, "a.lapse", 0);
    succeeds(shell("printf XXXX | dd of=a.lapse bs=1 seek=2000 conv=notrunc"));
    expect_failure(heaplapse("verify a.lapse"), 1, "checksum");
    expect_failure(heaplapse("dominators a.lapse --dump 2"), 1, "checksum");
    succeeds(heaplapse("dominators a.lapse --dump 65"));
    digests heard = {0};
    expect_number(read_into(&heard, "a.lapse", 65, 65), HL_OK);
    expect_number(heard.of[65], truth_of(heap).of[65]);
}

static void drop_dumps(const char *path, const bool *is_kept) {
    hl_error error = {0};
    excerpt all = {.fd = open(path, O_RDONLY | O_CLOEXEC), .last_dump = UINT32_MAX};
    disk file = {0};
    hl_writer *writer = writer_to(&file, "copy");
    cr_assert(excerpt_survey(&all, &error), "%s", error.message);
    for (size_t i = 0; i < all.dumps.count; i++)
        all.dumps.items[i].is_copied = is_kept[all.dumps.items[i].number];
    cr_assert(excerpt_copy(&all, writer, false, &error), "%s", error.message);
    hl_writer_listener(writer)->recording_end(writer, &(hl_recording_end){1, "done"});
    close_writer(writer, &file);
    close(all.fd);
    excerpt_free(&all);
    cr_assert(rename("copy", path) == 0);
}

Test(sorted, a_copy_of_some_dumps_is_what_taking_only_those_would_have_given) {
    for (uint64_t seed = 1; seed <= 8; seed++) {
        bool is_kept[MOST_SLOW_DUMPS + 1];
        uint64_t state = seed;
        for (size_t i = 0; i < COUNT_OF(is_kept); i++) is_kept[i] = random_below(&state, 3) == 0;
        record((slow_heap){seed, 60, 400, NULL}, "a.lapse", 0);
        drop_dumps("a.lapse", is_kept);
        expect_file_to_hold("a.lapse", (slow_heap){seed, 60, 400, is_kept});
        succeeds(heaplapse("verify a.lapse"));
    }
}

Test(sorted, questions_give_the_numbers_and_births_from_before_the_thinning) {
    const bool first[MOST_SLOW_DUMPS + 1] = {
        [2] = true, [5] = true, [9] = true, [14] = true, [20] = true, [29] = true, [30] = true};
    const bool second[MOST_SLOW_DUMPS + 1] = {[2] = true, [14] = true, [20] = true, [29] = true, [30] = true};
    record((slow_heap){5, 30, 3000, NULL}, "a.lapse", 0);
    succeeds(shell("cp a.lapse b.lapse"));
    drop_dumps("b.lapse", first);
    drop_dumps("b.lapse", second);
    const char *const questions[] = {
        "objects %s --dump 20",
        "objects %s --born 7 --json",
        "dominators %s --dump 14",
        "diff %s 14 29",
        "sql %s 'select dump, count(*) from pointers where dump = 20'",
        "sql %s 'select id, born, last_seen from objects where died is null order by id'"};
    for (size_t i = 0; i < COUNT_OF(questions); i++) {
        const char *whole = succeeds(heaplapse("%s", text_of(questions[i], "a.lapse")));
        cr_expect(strlen(whole) > 20 &&
                      strcmp(whole, succeeds(heaplapse("%s", text_of(questions[i], "b.lapse")))) == 0,
                  "%s", questions[i]);
    }
    json_int_t id =
        number_in(row_in(json_of(heaplapse("objects b.lapse --born 7 --json")), "objects", 0), "id");
    expect_number(number_in(json_of(heaplapse("object b.lapse %lld --json", id)), "born"), 7);
    expect_failure(heaplapse("histogram b.lapse --dump 7"), 1, "not among those that it has kept");
    expect_failure(heaplapse("cat b.lapse --dump 7"), 1, "not among those that it has kept");
    expect_contains(succeeds(heaplapse("timeline b.lapse --by birth")), "by dumps 3 to 14");
    json_t *range = json_of(heaplapse("lifetimes b.lapse --from 3 --to 28 --json"));
    cr_expect(number_in(range, "from") == 14 && number_in(range, "to") == 20);
    succeeds(heaplapse("export b.lapse --format sqlite --dump all -o b.db"));
    cr_expect_str_eq(succeeds(shell("sqlite3 b.db 'select group_concat(distinct dump) from pointers'")),
                     "2,14,20,29,30\n");

    succeeds(heaplapse("extract b.lapse --from 10 --to 29 -o c.lapse"));
    expect_number(number_in(json_of(heaplapse("verify c.lapse --json")), "dumps"), 3);
    cr_expect(strcmp(succeeds(heaplapse("objects c.lapse --dump 20")),
                     succeeds(heaplapse("objects a.lapse --dump 20"))) == 0);
    expect_failure(heaplapse("extract b.lapse -o c.lapse"), 1, "--overwrite");
}

/* A released file is never rewritten. It has whole dumps, changes, gaps and births. */
Test(sorted, the_golden_file_of_version_2_opens_whole) {
    static const bool is_kept[MOST_SLOW_DUMPS + 1] = {
        [1] = true, [2] = true, [6] = true, [7] = true, [12] = true};
    succeeds(heaplapse("verify '" SOURCE_FOLDER "/tests/golden/v2.lapse'"));
    expect_file_to_hold(SOURCE_FOLDER "/tests/golden/v2.lapse", (slow_heap){7, 12, 200, is_kept});
}

static size_t count_copied(const listed_dump *dumps, size_t from, size_t to) {
    size_t count = 0;
    for (size_t i = from; i < to; i++) count += dumps[i].is_copied;
    return count;
}

Test(sorted, thinning_keeps_recent_dumps_close_and_landmarks_longest) {
    enum { COUNT = 5000 };
    static listed_dump dumps[COUNT];
    for (uint32_t i = 0; i < COUNT; i++)
        dumps[i] = (listed_dump){i * UINT64_C(60000), i + 1, i == 77 || i == 3000, false};
    for (size_t most = 1; most <= 300; most += 1 + most / 4) {
        choose_dumps(dumps, COUNT, most);
        size_t kept = count_copied(dumps, 0, COUNT);
        cr_expect(kept <= most && kept >= most * 3 / 4, "%zu of %zu", kept, most);
        cr_expect(dumps[COUNT - 1].is_copied && dumps[0].is_copied == (most >= 2));
        cr_expect(most < 4 || (dumps[77].is_copied && dumps[3000].is_copied));
        cr_expect(most < 40 || (dumps[COUNT - 2].is_copied && count_copied(dumps, 1, COUNT / 2) >= 3));
    }
}
