#include "cli/output/output.h"
#include "cli/view/routes.h"

#include <string.h>

enum { ROWS_IN_A_REPLY = 20000, TRACE_BLOCK_BYTES = 1 << 16 };

static uint64_t number_asked(const request *asked, const char *key) {
    uint64_t number = UINT64_MAX;
    return request_value(asked, key) && parse_count(request_value(asked, key), &number) ? number : UINT64_MAX;
}

static ssize_t read_trace(void *trace, uint64_t position, char *bytes, size_t room) {
    (void)position;
    int count = gzread(trace, bytes, room < TRACE_BLOCK_BYTES ? (unsigned)room : TRACE_BLOCK_BYTES);
    return count > 0 ? count : MHD_CONTENT_READER_END_WITH_ERROR;
}

static void close_trace(void *trace) {
    gzclose(trace);
}

static reply answer_trace(tape *reel) {
    uint64_t size = 0;
    gzFile trace = tape_open_trace(reel, &size);
    if (!trace) return reply_not_found("there are no tiles to save");
    struct MHD_Response *response =
        mhd.create_response_from_callback(size, TRACE_BLOCK_BYTES, read_trace, trace, close_trace);
    require_memory(response);
    mhd.add_response_header(response, "Content-Type", "application/octet-stream");
    mhd.add_response_header(response, "Content-Disposition", "attachment; filename=\"heaplapse.trace\"");
    return (reply){MHD_HTTP_OK, response};
}

static reply answer_question(tape *reel, const request *asked, const char *what) {
    if (strcmp(what, "events") == 0)
        return reply_json(MHD_HTTP_OK, tape_rows(reel, number_asked(asked, "from"), ROWS_IN_A_REPLY));
    if (strcmp(what, "trace") == 0) return answer_trace(reel);
    buffer picture = {0};
    if (strcmp(what, "picture") == 0 && tape_picture(reel, number_asked(asked, "number"), &picture))
        return reply_with(MHD_HTTP_OK, "application/octet-stream", picture);
    buffer_free(&picture);
    return reply_not_found("there is no such picture");
}

static bool fail_unconnected(hl_error *error) {
    return fail(error, HL_INVALID, "no GCspy server is connected");
}

static bool set_filters(tile_feed *feed, json_t *rows, hl_error *error) {
    json_t *heading = json_object();
    tape_describe(&feed->reel, heading);
    size_t count = json_array_size(json_object_get(heading, "event_names"));
    json_decref(heading);
    event_filter filters[HL_GCSPY_MAX_IDS];
    bool ok = json_array_size(rows) == count;
    for (size_t i = 0; ok && i < count; i++) {
        int is_enabled = 0;
        int pauses = 0;
        json_int_t delay = 0;
        json_int_t period = 0;
        ok = json_unpack(json_array_get(rows, i), "{sb sI sb sI}", "enabled", &is_enabled, "delay_ms", &delay,
                         "pause", &pauses, "period", &period) == 0 &&
             delay >= 0 && delay <= MAX_DELAY_MS && period >= 1 && period <= INT32_MAX;
        filters[i] = (event_filter){is_enabled, pauses, (uint32_t)delay, (uint32_t)period};
    }
    if (!ok)
        return fail(error, HL_INVALID,
                    "each event needs a filter, with a delay from 0 to %d ms and a period from 1",
                    MAX_DELAY_MS);
    return feed_set_filters(feed, filters, count) || fail_unconnected(error);
}

static bool connect_to(tile_feed *feed, const json_t *body, hl_error *error) {
    const char *address = json_string_value(json_object_get(body, "address"));
    if (!address || !net_address_parse(&(net_address){0}, address))
        return fail(error, HL_INVALID, "give an address such as localhost:3000");
    return feed_connect(feed, address, json_is_true(json_object_get(body, "pause")), error);
}

static bool obey(viewer *self, const char *action, json_t *body, hl_error *error) {
    static const char *const requests[] = {
        [COMMAND_PAUSE_REQ] = "pause", [COMMAND_RESTART] = "resume", [COMMAND_PLAY_ONE] = "step"};
    for (size_t i = 0; i < COUNT_OF(requests); i++) {
        if (requests[i] && strcmp(action, requests[i]) == 0)
            return feed_request(&self->feed, (wire_command)i) || fail_unconnected(error);
    }
    if (strcmp(action, "filters") == 0) return set_filters(&self->feed, body, error);
    if (strcmp(action, "connect") == 0) return connect_to(&self->feed, body, error);
    if (strcmp(action, "disconnect") == 0) {
        feed_stop(&self->feed);
        return true;
    }
    if (strcmp(action, "replay") != 0 || self->file.kind == NO_FILE)
        return fail(error, HL_INVALID, "there is no such action");
    feed_play_file(&self->feed);
    return true;
}

reply answer_tiles(viewer *self, const request *asked, const char *action) {
    if (!asked->is_post) return answer_question(&self->feed.reel, asked, action);
    json_t *body =
        asked->body.size > 0 ? json_loadb((const char *)asked->body.bytes, asked->body.size, 0, NULL) : NULL;
    hl_error error = {0};
    bool ok = obey(self, action, body, &error);
    json_decref(body);
    return ok ? reply_json(MHD_HTTP_OK, json_object()) : reply_failure(&error);
}
