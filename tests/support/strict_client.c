#include "tests/support/strict_client.h"

#include <arpa/inet.h>
#include <poll.h>
#include <unistd.h>

enum { CLIENT_BUFFER = 4 << 20, WAIT_MS = 120000 };
enum { PLUS = 1, MAX_VAR = 2, PERCENT = 3, PERCENT_VAR = 4, ENUM = 5 };

#define demand(condition)                                                         \
    do {                                                                          \
        if (!(condition)) cr_assert_fail("the server broke a rule: " #condition); \
    } while (0)

typedef struct message {
    const uint8_t *bytes;
    size_t size;
    size_t at;
} message;

static bool read_fully(int fd, void *into, size_t size) {
    for (ssize_t count = 0; size > 0; size -= (size_t)count, into = (char *)into + count) {
        demand(poll(&(struct pollfd){.fd = fd, .events = POLLIN}, 1, WAIT_MS) == 1);
        count = read(fd, into, size);
        if (count <= 0) return false;
    }
    return true;
}

/* Empty at the end of the connection. */
static message next_message(const spy *client) {
    static uint8_t bytes[CLIENT_BUFFER];
    uint32_t length = 0;
    if (!read_fully(client->fd, &length, sizeof length)) return (message){0};
    length = ntohl(length);
    demand(length > 0 && length <= CLIENT_BUFFER - 4);
    return read_fully(client->fd, bytes, length) ? (message){bytes, length, 0} : (message){0};
}

static int number(message *in, int size) {
    demand(in->at + (size_t)size <= in->size);
    int64_t value = in->bytes[in->at++];
    if (value >= 128) value -= 256;
    while (--size > 0) value = value * 256 + in->bytes[in->at++];
    return (int)value;
}

static const char *string(message *in) {
    size_t start = in->at;
    for (int byte = 0; (byte = number(in, 1));) demand(byte == '\n' || (byte >= ' ' && byte <= '~'));
    return text_of("%s", in->bytes + start);
}

static bool is_known_color(int color) {
    const int known[] = {0xff0000, 0x00ff00, 0x0000ff, 0x00ffff, 0xff00ff,
                         0xffff00, 0xffc800, 0xffafaf, 0xffffff};
    bool is_known = false;
    for (size_t i = 0; i < sizeof known / sizeof *known; i++) is_known |= known[i] == (color & 0xffffff);
    return is_known;
}

static void read_stream_descriptor(message *in, spy_stream *stream, int id, bool is_boot) {
    demand(number(in, 1) == id);
    int type = number(in, 1);
    const char *name = string(in);
    int min = number(in, 4);
    int max = number(in, 4);
    demand(is_boot || (strcmp(name, stream->name) == 0 && type == stream->type && min == stream->min &&
                       max == stream->max));
    *stream = (spy_stream){.name = name, .type = type, .min = min, .max = max};
    in->at += 8;
    string(in);
    string(in);
    stream->presentation = number(in, 1);
    in->at++;
    stream->max_stream = number(in, 1);
    demand(is_known_color(number(in, 3)));
    stream->enum_count = number(in, 1);
    for (int i = 0; i < stream->enum_count; i++) string(in);
    demand(max > min && type >= 0 && type <= 2);
    demand(stream->presentation != ENUM || (min == 0 && max == stream->enum_count - 1));
}

static void read_descriptor(message *in, spy *client, int boot_id) {
    int id = number(in, 2);
    demand(id >= 0 && id < client->space_count && (boot_id < 0 || id == boot_id));
    spy_space *space = &client->spaces[id];
    space->name = string(in);
    for (int i = 0; i < 3; i++) string(in);
    space->tiles = number(in, 4);
    string(in);
    in->at++;
    int streams = number(in, 2);
    demand(space->tiles <= SPY_MAX_TILES && streams > 0 && streams <= SPY_MAX_STREAMS);
    demand(boot_id >= 0 || streams == space->stream_count);
    space->stream_count = streams;
    space->resizes += boot_id < 0;
    for (int i = 0; i < streams; i++) read_stream_descriptor(in, &space->streams[i], i, boot_id >= 0);
    for (int i = 0; i < space->tiles; i++) space->tile_names[i] = string(in);
    memset(space->controls, 1, sizeof space->controls);
}

static void release_spy(void *client) {
    spy_hang_up(client);
    free(client);
}

spy *spy_dial(const char *address) {
    const char *colon = strchr(address, ':');
    struct sockaddr_in place = {.sin_family = AF_INET,
                                .sin_port = htons((uint16_t)strtol(colon + 1, NULL, 10))};
    spy *client = kept_until_end(calloc(1, sizeof *client), release_spy);
    client->fd = socket(AF_INET, SOCK_STREAM | SOCK_CLOEXEC, 0);
    cr_assert(inet_pton(AF_INET, text_of("%.*s", (int)(colon - address), address), &place.sin_addr) == 1);
    cr_assert(connect(client->fd, (struct sockaddr *)&place, sizeof place) == 0);
    return client;
}

void spy_hang_up(spy *client) {
    if (client->fd >= 0) close(client->fd);
    client->fd = -1;
}

spy *spy_connect(const char *address, bool pause_at_start) {
    spy *client = spy_dial(address);
    spy_send_bytes(client,
                   pause_at_start ? "\0\0\0\x0eGCspy666\0\0\0\0\1\1" : "\0\0\0\x0eGCspy666\0\0\0\0\1\0", 18);
    message in = next_message(client);
    demand(strcmp(string(&in), "GCspy666") == 0 && number(&in, 4) == 1);
    client->server_name = string(&in);
    demand(in.at == in.size);
    in = next_message(client);
    client->space_count = number(&in, 2);
    string(&in);
    client->event_count = number(&in, 2);
    demand(client->space_count <= SPY_MAX_SPACES && client->event_count <= SPY_MAX_EVENTS);
    for (int i = 0; i < client->event_count; i++) client->event_names[i] = string(&in);
    for (int i = 0; i < client->space_count; i++) {
        demand(in.at == in.size);
        in = next_message(client);
        read_descriptor(&in, client, i);
    }
    demand(in.at == in.size);
    return client;
}

static void check_stream(const spy_space *space, const spy_stream *stream) {
    demand(stream->has_values);
    for (int i = 0; i < space->tiles; i++) {
        int most =
            stream->presentation == PERCENT_VAR ? space->streams[stream->max_stream].values[i] : stream->max;
        demand(stream->values[i] >= stream->min);
        demand(stream->values[i] <= most || stream->presentation == PLUS || stream->presentation == MAX_VAR);
        demand(space->controls[i] & 7);
    }
}

static void read_event(message *in, spy *client) {
    client->event = number(in, 1);
    client->elapsed_ms = number(in, 4);
    client->compensation_ms = number(in, 4);
    demand(client->has_counts && client->event >= 0 && client->event < client->event_count);
    demand(client->compensation_ms >= 0 && client->compensation_ms <= client->elapsed_ms);
    for (const spy_space *space = client->spaces; space < client->spaces + client->space_count; space++) {
        for (int i = 0; i < space->stream_count; i++) check_stream(space, &space->streams[i]);
    }
}

static void read_stream_data(message *in, spy_space *space, bool is_summary) {
    int id = number(in, 1);
    demand(id >= 0 && id < space->stream_count);
    spy_stream *stream = &space->streams[id];
    int count = number(in, 4);
    if (is_summary) {
        int wanted =
            stream->presentation == ENUM ? stream->enum_count : 1 + (stream->presentation >= PERCENT);
        demand(count == 0 || (count == wanted && count <= 16));
        stream->summary_count = count;
        for (int i = 0; i < count; i++) stream->summary[i] = number(in, 4);
        return;
    }
    demand(count == space->tiles);
    for (int i = 0; i < count; i++) stream->values[i] = number(in, 1 << stream->type);
    stream->has_values = true;
}

static void read_space_data(message *in, spy *client, int command) {
    int id = number(in, 1);
    demand(id >= 0 && id < client->space_count);
    spy_space *space = &client->spaces[id];
    if (command == 13) {
        space->info = string(in);
    } else if (command == 9) {
        demand(number(in, 4) == space->tiles);
        for (int i = 0; i < space->tiles; i++) space->controls[i] = (uint8_t)number(in, 1);
    } else {
        demand(command == 7 || command == 12);
        read_stream_data(in, space, command == 12);
    }
}

static void read_command(message *in, spy *client, int command) {
    if (command == SPY_EVENT) {
        read_event(in, client);
    } else if (command == 14) {
        read_descriptor(in, client, -1);
    } else if (command == 11) {
        demand(number(in, 4) == client->event_count);
        for (int i = 0; i < client->event_count; i++) client->counts[i] = number(in, 4);
        client->has_counts = true;
    } else if (command != SPY_PAUSE && command != SPY_SHUTDOWN) {
        read_space_data(in, client, command);
    }
}

int spy_next(spy *client) {
    for (message in; (in = next_message(client)).size > 0;) {
        demand(number(&in, 4) == 666666);
        int command = number(&in, 1);
        read_command(&in, client, command);
        demand(number(&in, 1) == 0 && number(&in, 4) == -666 && in.at == in.size);
        if (command == SPY_EVENT || command == SPY_PAUSE || command == SPY_SHUTDOWN) return command;
    }
    return SPY_CLOSED;
}

void spy_await(spy *client, int command) {
    for (int met = 0; (met = spy_next(client)) != command;)
        cr_assert(met == SPY_EVENT, "met %d, not %d", met, command);
}

void spy_await_event(spy *client, const char *name) {
    do {
        spy_await(client, SPY_EVENT);
    } while (strcmp(client->event_names[client->event], name) != 0);
}

bool spy_is_silent_for(const spy *client, int ms) {
    return poll(&(struct pollfd){.fd = client->fd, .events = POLLIN}, 1, ms) == 0;
}

void spy_send_bytes(const spy *client, const void *bytes, size_t size) {
    cr_assert(write(client->fd, bytes, size) == (ssize_t)size);
}

static void put_int(buffer *out, int value) {
    uint32_t big_endian = htonl((uint32_t)value);
    buffer_put(out, &big_endian, sizeof big_endian);
}

static void send_command(const spy *client, int command, const buffer *payload) {
    buffer out = {0};
    put_int(&out, 10 + (int)payload->size);
    put_int(&out, 666666);
    buffer_put_byte(&out, (uint8_t)command);
    if (payload->size > 0) buffer_put(&out, payload->bytes, payload->size);
    buffer_put_byte(&out, 0);
    put_int(&out, -666);
    spy_send_bytes(client, out.bytes, out.size);
    buffer_free(&out);
}

void spy_send(const spy *client, int command) {
    send_command(client, command, &(buffer){0});
}

void spy_send_filters(const spy *client, const spy_filter *one_for_each_event) {
    buffer table = {0};
    buffer_put(&table, (uint8_t[]){0, (uint8_t)client->event_count}, 2);
    for (const spy_filter *each = one_for_each_event; each < one_for_each_event + client->event_count;
         each++) {
        buffer_put_byte(&table, !each->is_off);
        put_int(&table, each->delay_ms);
        buffer_put_byte(&table, each->pauses);
        put_int(&table, each->period ? each->period : 1);
    }
    send_command(client, 10, &table);
    buffer_free(&table);
}

const spy_space *spy_space_named(const spy *client, const char *name) {
    for (int i = 0; i < client->space_count; i++) {
        if (strcmp(client->spaces[i].name, name) == 0) return &client->spaces[i];
    }
    cr_assert_fail("no space %s", name);
    return NULL;
}

const spy_stream *spy_stream_named(const spy_space *space, const char *name) {
    for (int i = 0; i < space->stream_count; i++) {
        if (strcmp(space->streams[i].name, name) == 0) return &space->streams[i];
    }
    cr_assert_fail("no stream %s", name);
    return NULL;
}

int64_t spy_sum(const spy_space *space, const char *stream) {
    const spy_stream *found = spy_stream_named(space, stream);
    int64_t sum = 0;
    for (int i = 0; i < space->tiles; i++) sum += found->values[i];
    demand(found->summary_count > 0 && found->summary[0] == (sum < INT32_MAX ? sum : INT32_MAX));
    return sum;
}
