/* The library, with a program of the test's own. */
#include "base/containers/array.h"
#include "base/os/clock.h"
#include "tests/support/program.h"
#include "tests/support/strict_client.h"

#include <heaplapse/gcspy.h>

#include <stdatomic.h>

SCRATCH_SUITE(gcspy_server);

enum { TICK, TOCK };

/* It takes turns between two events, and resizes its space at each tick. */
typedef struct clockwork {
    hl_gcspy *server;
    const char *address;
    uint32_t tiles;
    pthread_t thread;
    atomic_bool is_ending;
    atomic_int turns;
    atomic_int holds;
    atomic_int messages;
} clockwork;

static void fill(const clockwork *works, int turn) {
    static int64_t values[SPY_MAX_TILES];
    uint32_t tiles = works->tiles + (uint32_t)turn % 3;
    for (uint32_t i = 0; i < tiles; i++) values[i] = (int64_t)i * 60 - 10;
    hl_gcspy_resize(works->server, 0, tiles, NULL);
    hl_gcspy_set_values(works->server, 0, 0, values);
    hl_gcspy_set_values(works->server, 0, 1, values);
    hl_gcspy_set_controls(works->server, 0,
                          (uint8_t[SPY_MAX_TILES]){HL_GCSPY_LINK, HL_GCSPY_UNUSED | HL_GCSPY_SEPARATOR});
    hl_gcspy_set_info(works->server, 0, "caf\xc3\xa9");
}

static void *turn(void *argument) {
    clockwork *works = argument;
    while (!works->is_ending) {
        int event = works->turns % 2;
        if (event == TICK) fill(works, works->turns / 2);
        works->turns++;
        hl_gcspy_send(works->server, event, 0);
        hl_gcspy_safe_point(works->server);
        sleep_ns(MILLISECOND);
    }
    return NULL;
}

static bool on_hold(void *works) {
    return ++((clockwork *)works)->holds;
}

static void on_release(void *works) {
    ((clockwork *)works)->holds--;
}

static void on_message(void *works, const char *message) {
    (void)message;
    ((clockwork *)works)->messages++;
}

static void end_clockwork(void *argument) {
    clockwork *works = argument;
    works->is_ending = true;
    hl_gcspy_interrupt(works->server);
    pthread_join(works->thread, NULL);
    hl_gcspy_free(works->server);
    free(works);
}

static clockwork *start_clockwork(hl_gcspy_config config, uint32_t tiles) {
    clockwork *works = calloc(1, sizeof *works);
    config.struct_size = sizeof config;
    config.address = "0";
    config.name = "clockwork";
    config.context = works;
    config.hold = on_hold;
    config.release = on_release;
    config.log = on_message;
    hl_gcspy *server = works->server = hl_gcspy_create(&config, NULL);
    works->address = hl_gcspy_address(server);
    works->tiles = tiles;
    hl_gcspy_add_event(server, "Tick");
    hl_gcspy_add_event(server, "Tock");
    hl_gcspy_add_space(server, &(hl_gcspy_space){.struct_size = sizeof(hl_gcspy_space), .name = "Dial"});
    hl_gcspy_stream stream = {.struct_size = sizeof stream,
                              .name = "Wound",
                              .presentation = HL_GCSPY_PERCENT,
                              .max = 100,
                              .color = 0xf01008};
    hl_gcspy_add_stream(server, 0, &stream);
    stream.name = "Hand";
    stream.presentation = HL_GCSPY_ENUM;
    stream.enum_names = (const char *[]){"hour", "minute", NULL};
    hl_gcspy_add_stream(server, 0, &stream);
    cr_assert(hl_gcspy_start(server) == HL_OK && pthread_create(&works->thread, NULL, turn, works) == 0);
    return kept_until_end(works, end_clockwork);
}

static void expect_still(const clockwork *works, const spy *client) {
    int turns = works->turns;
    cr_expect(spy_is_silent_for(client, 100) && works->turns == turns && works->holds == 1);
}

static void expect_turning(const clockwork *works) {
    int turns = works->turns;
    wait_until(works->turns > turns + 2);
    expect_number(works->holds, 0);
}

Test(gcspy_server, sends_spaces_within_their_bounds_and_says_goodbye) {
    clockwork *works = start_clockwork((hl_gcspy_config){0}, 3);
    expect_contains(works->address, "127.0.0.1:");
    spy *client = spy_connect(works->address, false);
    cr_expect_str_eq(client->server_name, "clockwork");
    const spy_space *dial = spy_space_named(client, "Dial");
    while (dial->resizes < 3 || dial->tiles != 4) spy_await(client, SPY_EVENT);
    cr_expect_arr_eq(dial->streams[0].values, ((int32_t[]){0, 50, 100, 100}), 4 * sizeof(int32_t));
    cr_expect_arr_eq(dial->streams[0].summary, ((int32_t[]){250, 400}), 2 * sizeof(int32_t));
    cr_expect_arr_eq(dial->streams[1].summary, ((int32_t[]){1, 3}), 2 * sizeof(int32_t));
    cr_expect_arr_eq(dial->controls, ((uint8_t[]){17, 12, 1, 1}), 4);
    cr_expect_str_eq(dial->info, "caf?\n");
    spy_send(client, SPY_SHUTDOWN_REQ);
    spy_await(client, SPY_SHUTDOWN);
    expect_number(spy_next(client), SPY_CLOSED);
    spy_hang_up(client);
    spy_await(spy_connect(works->address, false), SPY_EVENT);
}

Test(gcspy_server, pause_step_and_restart_hold_and_release) {
    clockwork *works = start_clockwork((hl_gcspy_config){0}, 3);
    spy *client = spy_connect(works->address, true);
    spy_await(client, SPY_PAUSE);
    expect_still(works, client);
    for (int steps = 1; steps <= 3; steps++) {
        int turns = works->turns;
        for (int i = 0; i < steps; i++) spy_send(client, SPY_PLAY_ONE);
        for (int i = 0; i < steps; i++) expect_number(spy_next(client), SPY_EVENT);
        wait_until(works->holds == 1);
        expect_still(works, client);
        expect_number(works->turns, turns + steps);
        expect_number(client->counts[TICK] + client->counts[TOCK], works->turns);
    }
    spy_send(client, SPY_RESTART);
    expect_turning(works);
    spy_send(client, SPY_PAUSE_REQ);
    spy_await(client, SPY_PAUSE);
    expect_still(works, client);
    spy_hang_up(client);
    expect_turning(works);
}

Test(gcspy_server, filters_work_for_each_event_and_end_with_the_connection) {
    clockwork *works = start_clockwork((hl_gcspy_config){0}, 3);
    spy *client = spy_connect(works->address, true);
    spy_await(client, SPY_PAUSE);
    spy_send_filters(client, (spy_filter[]){{.is_off = true}, {.period = 3, .delay_ms = 50}});
    uint64_t start = monotonic_ns();
    spy_send(client, SPY_RESTART);
    for (int i = 0; i < 4; i++)
        cr_expect(spy_next(client) == SPY_EVENT && client->event == TOCK && client->counts[TOCK] % 3 == 1);
    cr_expect(monotonic_ns() - start >= 150 * MILLISECOND);

    spy_send_filters(client, (spy_filter[]){{.pauses = true}, {0}});
    spy_await(client, SPY_PAUSE);
    expect_number(client->event, TICK);
    expect_still(works, client);
    spy_send(client, SPY_SHUTDOWN_REQ);
    expect_number(spy_next(client), SPY_SHUTDOWN);
    spy_hang_up(client);
    client = spy_connect(works->address, false);
    for (int i = 0; i < 4; i++) expect_number(spy_next(client), SPY_EVENT);
}

Test(gcspy_server, a_hold_runs_out) {
    clockwork *works = start_clockwork((hl_gcspy_config){.max_hold_ms = 200}, 3);
    spy *client = spy_connect(works->address, true);
    spy_await(client, SPY_PAUSE);
    expect_number(spy_next(client), SPY_EVENT);
    expect_turning(works);
    expect_number(works->messages, 1);
}

Test(gcspy_server, a_bad_client_is_dropped_and_the_next_is_served) {
    clockwork *works = start_clockwork((hl_gcspy_config){.timeout_ms = 300}, 3);
#define BYTES(after_hello, text) \
    { after_hello, text, sizeof(text) - 1 }
    const struct {
        bool after_hello;
        const char *bytes;
        size_t size;
    } cases[] = {BYTES(false, ""),
                 BYTES(false, "\0\0\0\x0eGCs"),
                 BYTES(false, "GET / HTTP/1.1\r\n\r\n"),
                 BYTES(false, "\0\0\0\x0eGCspy667\0\0\0\0\1\0"),
                 BYTES(true, "\xff\xff\xff\xff"),
                 BYTES(true, "\0\0\0\x0a\0\x0a\x2c"),
                 BYTES(true, "\0\0\0\x0a\0\x0a\x2c\x2a\x08\0\xff\xff\xfd\x66"),
                 BYTES(true, "\0\0\0\x0c\0\x0a\x2c\x2a\x0a\0\0\0\xff\xff\xfd\x66")};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        spy *client = cases[i].after_hello ? spy_connect(works->address, true) : spy_dial(works->address);
        if (cases[i].after_hello) spy_await(client, SPY_PAUSE);
        spy_send_bytes(client, cases[i].bytes, cases[i].size);
        expect_number(spy_next(client), SPY_CLOSED);
        expect_turning(works);
    }
    spy *client = spy_connect(works->address, false);
    spy_send_filters(client, (spy_filter[]){{.period = -1}, {0}});
    spy_await(client, SPY_CLOSED);
    spy_await(spy_connect(works->address, false), SPY_EVENT);
    expect_number(works->messages, COUNT_OF(cases) + 1);
}

Test(gcspy_server, a_client_that_stops_reading_holds_up_nothing) {
    clockwork *works = start_clockwork((hl_gcspy_config){.timeout_ms = 1500}, 4000);
    spy_connect(works->address, false);
    expect_turning(works);
    spy_await(spy_connect(works->address, false), SPY_EVENT);
    expect_number(works->messages, 1);
}

Test(gcspy_server, refuses_what_would_break_the_client) {
    hl_gcspy *server =
        hl_gcspy_create(&(hl_gcspy_config){.struct_size = sizeof(hl_gcspy_config), .address = "0"}, NULL);
    hl_gcspy_add_event(server, "Tick");
    hl_gcspy_add_space(server, &(hl_gcspy_space){.struct_size = sizeof(hl_gcspy_space)});
    expect_number(hl_gcspy_start(server), HL_INVALID);
    hl_gcspy_stream stream = {.struct_size = sizeof stream, .min = 5, .max = 5};
    expect_number(hl_gcspy_add_stream(server, 0, &stream), -1);
    stream.max = 6;
    expect_number(hl_gcspy_add_stream(server, 0, &stream), 0);
    expect_number(hl_gcspy_resize(server, 0, 1 << 20, NULL), HL_OVER_LIMIT);
    expect_number(hl_gcspy_resize(server, 1, 1, NULL), HL_INVALID);
    expect_number(hl_gcspy_set_summary(server, 0, 0, (int64_t[]){1, 2}, 2), HL_INVALID);

    hl_error error;
    cr_expect(!hl_gcspy_create(
        &(hl_gcspy_config){.struct_size = sizeof(hl_gcspy_config), .address = hl_gcspy_address(server)},
        &error));
    expect_contains(error.message, "choose another port");
    hl_gcspy_free(server);
}

Test(gcspy_server, the_driver_in_the_manual_compiles_and_serves) {
    succeeds(shell("sed -n '/^```c$/,/^```$/{/^```/d;p}' '" SOURCE_FOLDER
                   "/docs/reference/gcspy-library.md' >pool.c && "
                   "cc -Wall -Wextra -Werror -I'" SOURCE_FOLDER "/include' pool.c '" PRODUCT_FOLDER
                   "/libheaplapse.a' -o pool"));
    spy *client = spy_connect(program_read_line(program_start("./pool 0")), false);
    spy_await_event(client, "Sweep");
    cr_expect(spy_sum(spy_space_named(client, "Pool"), "Used slots") > 0);
}
