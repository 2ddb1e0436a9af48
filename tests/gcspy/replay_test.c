/* The driver and the commands, on recordings made in code. */
#include "gcspy/driver/birth_tiles.h"
#include "gcspy/driver/class_tiles.h"
#include "tests/support/program.h"
#include "tests/support/strict_client.h"
#include "tests/support/synthetic.h"

SCRATCH_SUITE(gcspy_replay);

static const char *serve(const char *arguments) {
    return strrchr(program_read_line(program_start(CLI " gcspy serve --port 0 --pace 0 %s", arguments)),
                   ' ') +
           1;
}

Test(gcspy_replay, tile_sums_equal_the_totals_however_long_the_recording) {
    enum { DUMPS = 560 };
    synthetic_save(random_recording(1, DUMPS, 100), "a.lapse");
    json_t *info = json_of(heaplapse("info a.lapse --json"));
    spy *client = spy_connect(serve("a.lapse"), true);
    spy_await(client, SPY_PAUSE);
    spy_send_filters(client, (spy_filter[]){{.period = 43}, {0}, {0}});
    spy_send(client, SPY_RESTART);
    while (spy_next(client) == SPY_EVENT) {
        const json_t *dump = row_in(info, "dumps", (size_t)client->counts[0] - 1);
        for (int i = 0; i < client->space_count; i++) {
            expect_number(spy_sum(&client->spaces[i], "Objects"), number_in(dump, "objects"));
            expect_number(spy_sum(&client->spaces[i], "New objects"), number_in(dump, "new"));
            expect_number(spy_sum(&client->spaces[i], "Died objects"), number_in(dump, "died"));
        }
        cr_expect(client->spaces[0].tiles <= MAX_BIRTH_TILES);
    }
    expect_number(client->counts[0], DUMPS);
    int separators = 0;
    for (int i = 0; i < client->spaces[0].tiles; i++)
        separators += (client->spaces[0].controls[i] & HL_GCSPY_SEPARATOR) != 0;
    expect_number(separators, MAX_BANDS - 1);
}

/* Each dump bears 64 objects, of which the first 16 stay. */
static void save_leak(uint32_t dumps, uint32_t classes) {
    synthetic *made = synthetic_begin();
    hl_class *types = kept_until_end(calloc(classes, sizeof *types), free);
    for (uint32_t i = 0; i < classes; i++) {
        types[i] = (hl_class){.number = i + 1, .name = text_of("p%u.%0300u", i % 7, i)};
        hub_class_def(&made->out, &types[i]);
    }
    for (uint32_t dump = 1; dump <= dumps; dump++) {
        hub_gc_begin(&made->out, &(hl_gc){0});
        hub_gc_end(&made->out, &(hl_gc){0});
        synthetic_dump_begin(made, dump, "");
        for (hl_id id = 1; id <= 64 * dump; id++) {
            hl_object object = {id, 24, &types[id % classes], false};
            if (id > 64 * (dump - 1)) hub_new_obj(&made->out, &object);
            if (id <= 64 * (dump - 1) && (id - 1) % 64 < 16) hub_surv_obj(&made->out, &object);
        }
        synthetic_dump_end(made, dump);
    }
    synthetic_end(made);
    synthetic_save(made, "a.lapse");
}

Test(gcspy_replay, a_leak_is_bands_that_never_empty_and_a_replay_can_be_stepped) {
    save_leak(3, 1);
    const char *address = serve("a.lapse");
    for (int visit = 0; visit < 2; visit++) {
        spy *client = spy_connect(address, true);
        expect_number(spy_next(client), SPY_PAUSE);
        for (int i = 0; i < 9; i++) {
            cr_expect(spy_is_silent_for(client, 10));
            spy_send(client, SPY_PLAY_ONE);
            cr_assert(spy_next(client) == SPY_EVENT && client->event == (i + 1) % 3);
        }
        const spy_space *objects = spy_space_named(client, "Objects");
        cr_assert(objects->tiles == 12);
        cr_expect_arr_eq(spy_stream_named(objects, "Objects")->values,
                         ((int32_t[]){16, 0, 0, 0, 16, 0, 0, 0, 16, 16, 16, 16}), 48);
        cr_expect_arr_eq(spy_stream_named(objects, "Died objects")->values,
                         ((int32_t[]){0, 0, 0, 0, 0, 16, 16, 16, 0, 0, 0, 0}), 48);
        cr_expect_arr_eq(objects->controls, ((uint8_t[]){1, 1, 1, 1, 9, 1, 1, 1, 9, 1, 1, 1}), 12);
        cr_expect_str_eq(objects->tile_names[4], " born in dump 2, ids 65-80");
        spy_send(client, SPY_RESTART);
        expect_number(spy_next(client), SPY_SHUTDOWN);
        spy_hang_up(client);
    }
}

Test(gcspy_replay, the_smallest_of_very_many_classes_share_a_tile) {
    save_leak(160, 9973);
    spy *client = spy_connect(serve("a.lapse"), false);
    spy_send_filters(client, (spy_filter[]){{.period = 159}, {.is_off = true}, {.is_off = true}});
    spy_await(client, SPY_SHUTDOWN);
    const spy_space *classes = spy_space_named(client, "Classes");
    expect_number(classes->tiles, MAX_CLASS_TILES);
    expect_contains(classes->tile_names[MAX_CLASS_TILES - 1], "smaller classes");
    expect_number(spy_sum(classes, "Used bytes"), (159 * 16 + 64) * 24);
}

static const char *printed(const char *file) {
    return succeeds(heaplapse("gcspy print %s --json --tiles", serve(file)));
}

Test(gcspy_replay, a_trace_replays_as_what_was_recorded) {
    save_leak(3, 2);
    const char *expected = printed("a.lapse");
    expect_contains(expected, "\"values\":[16,0,0,0,16,0,0,0,16,16,16,16]");
    expect_contains(succeeds(heaplapse("gcspy print %s", serve("a.lapse"))), "Heap dump 3, after ");
    const char *const names[] = {"a.trace", "a.trace.gz"};
    for (size_t i = 0; i < COUNT_OF(names); i++) {
        expect_contains(succeeds(heaplapse("gcspy record %s -o %s", serve("a.lapse"), names[i])), "9 events");
        cr_expect(strcmp(printed(names[i]), expected) == 0);
    }
    succeeds(shell("gzip -t a.trace.gz && zip -q a.zip a.trace && zip -q0 b.zip a.trace && head -c -20 "
                   "a.trace >cut.trace"));
    cr_expect(strcmp(printed("a.zip"), expected) == 0 && strcmp(printed("b.zip"), expected) == 0);
    const char *cut = printed("cut.trace");
    cr_expect(strncmp(cut, expected, strlen(cut)) == 0 && strlen(cut) > strlen(expected) / 2);
    expect_failure(heaplapse("gcspy record %s -o a.trace", serve("a.lapse")), 1, "--overwrite");
}

Test(gcspy_replay, mistakes_are_named) {
    succeeds(shell("echo hello >a.txt; printf '\\254\\355\\0\\5sr' >object.ser"));
    expect_failure(heaplapse("gcspy serve a.txt --port 0"), 1, "a text file");
    expect_failure(heaplapse("gcspy serve object.ser --port 0"), 1, "malformed");
    expect_failure(heaplapse("gcspy serve a.txt --port 70000"), 2, "[HOST:]PORT");
    expect_failure(heaplapse("gcspy print localhost"), 2, "not an address");
    expect_failure(heaplapse("gcspy record 1"), 2, "-o FILE");
    expect_failure(heaplapse("gcspy prnt"), 2, "did you mean 'gcspy print'");
    expect_failure(heaplapse("run --gcspy-wait on -- java"), 2, "needs 'gcspy'");
}
