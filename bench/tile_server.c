/* A GCspy server with one space that uses all of the protocol. It prints its address, and sends an event for
 * each line of its input. Usage: tile-server TILES. Tile 1 is unused, 2 background, 3 has a separator, 4 a
 * link, and 5 is over its range. */
#include <heaplapse/gcspy.h>

#include <stdio.h>
#include <stdlib.h>

enum { LOAD, COUNT, STATE, STREAM_COUNT };
enum { LEAST_TILES = 8 };

static int64_t value_of(int stream, uint32_t tile, uint32_t event) {
    if (stream == LOAD) return tile == 5 ? 150 : (tile * 10 + 50 + event) % 101;
    return stream == COUNT ? tile % 7 : (tile + event) % 3;
}

static bool describe(hl_gcspy *server, uint32_t tiles) {
    const char *const states[] = {"Free", "Young", "Old", NULL};
    const hl_gcspy_stream streams[STREAM_COUNT] = {
        {sizeof *streams, "Load", " units", HL_GCSPY_PLUS, .max = 100, .color = 0x0000ff},
        {sizeof *streams, "Count", "", HL_GCSPY_MAX_VAR, .max = 1, .color = 0x00ff00},
        {sizeof *streams, "State", "", HL_GCSPY_ENUM, .enum_names = states}};
    bool ok = hl_gcspy_add_event(server, "Sweep") == 0 &&
              hl_gcspy_add_space(server, &(hl_gcspy_space){sizeof(hl_gcspy_space), "Blocks", "made up",
                                                           "Block ", "", true}) == 0;
    for (int i = 0; ok && i < STREAM_COUNT; i++) ok = hl_gcspy_add_stream(server, 0, &streams[i]) == i;
    return ok && hl_gcspy_resize(server, 0, tiles, NULL) == HL_OK && hl_gcspy_start(server) == HL_OK;
}

static void serve(hl_gcspy *server, uint32_t tiles, int64_t *values, uint8_t *controls) {
    const uint8_t first[] = {HL_GCSPY_USED, HL_GCSPY_UNUSED, HL_GCSPY_BACKGROUND,
                             HL_GCSPY_USED | HL_GCSPY_SEPARATOR, HL_GCSPY_USED | HL_GCSPY_LINK};
    for (uint32_t tile = 0; tile < tiles; tile++)
        controls[tile] = tile < sizeof first ? first[tile] : HL_GCSPY_USED;
    hl_gcspy_set_controls(server, 0, controls);
    puts(hl_gcspy_address(server));
    fflush(stdout);
    char line[80];
    for (uint32_t event = 0; fgets(line, sizeof line, stdin) && hl_gcspy_wait_for_client(server); event++) {
        for (int stream = 0; stream < STREAM_COUNT; stream++) {
            for (uint32_t tile = 0; tile < tiles; tile++) values[tile] = value_of(stream, tile, event);
            hl_gcspy_set_values(server, 0, stream, values);
        }
        hl_gcspy_send(server, 0, 0);
        hl_gcspy_safe_point(server);
    }
}

int main(int count, char **arguments) {
    uint32_t tiles = count == 2 ? (uint32_t)strtoul(arguments[1], NULL, 10) : 0;
    if (tiles < LEAST_TILES) return 2;
    hl_gcspy *server = hl_gcspy_create(
        &(hl_gcspy_config){.struct_size = sizeof(hl_gcspy_config), .address = "0", .name = "tile-server"},
        NULL);
    int64_t *values = calloc(tiles, sizeof *values);
    uint8_t *controls = calloc(tiles, 1);
    bool ok = server && values && controls && describe(server, tiles);
    if (ok) serve(server, tiles, values, controls);
    hl_gcspy_free(server);
    free(values);
    free(controls);
    return !ok;
}
