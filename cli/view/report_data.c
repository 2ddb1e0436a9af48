#include "cli/view/report_data.h"

#include "cli/asking.h"
#include "cli/view/routes.h"

#include <inttypes.h>
#include <string.h>

/* A report is for attaching to a ticket. Of a long tape it has events spread evenly among those with new
 * tiles. */
enum { MOST_SCENES = 60, MOST_EVENTS = 20000 };

/* The page asks for as many. */
#define BRANCHES_DRAWN "3000"

typedef struct gatherer {
    const subject *file;
    json_t *analyses;
    hl_error *error;
} gatherer;

/* The arguments are names and values by turns, in order of name, and end with a null. An empty value is left
 * out. The key is the route that the page would ask. */
static json_t *put_answer(const gatherer *self, const question *wanted, const char *const *arguments) {
    query asked = terminal_query(wanted);
    asked.remark = NULL;
    char key[128];
    size_t length = (size_t)snprintf(key, sizeof key, "%s", wanted->name);
    for (; *arguments; arguments += 2) {
        if (!*arguments[1]) continue;
        query_give(&asked, arguments[0], arguments[1]);
        char joint = strchr(key, '?') ? '&' : '?';
        length +=
            (size_t)snprintf(key + length, sizeof key - length, "%c%s=%s", joint, arguments[0], arguments[1]);
    }
    json_t *answer = subject_ask(self->file, &asked);
    if (!answer) {
        error_set(self->error, asked.error.status, "%s%s%.250s", wanted->reads_gc_log ? "" : self->file->name,
                  wanted->reads_gc_log ? "" : ": ", asked.error.message);
        return NULL;
    }
    json_object_del(answer, "file");
    return put_value(self->analyses, key, answer);
}

#define ASK(self, name, ...) put_answer(self, &name##_question, (const char *const[]){__VA_ARGS__})

static short_text dump_text(uint64_t number) {
    short_text text = {""};
    if (number != 0) snprintf(text.text, sizeof text.text, "%" PRIu64, number);
    return text;
}

static bool put_analyses(const gatherer *self) {
    const json_t *info = ASK(self, info, NULL);
    size_t count = rows_at(info, "dumps");
    if (count == 0) return info != NULL;
    short_text before_last = dump_text(count > 1 ? number_at(row_at(info, "dumps", count - 2), "dump") : 0);
    if (!ASK(self, histogram, NULL) || !ASK(self, histogram, "dump", before_last.text, NULL) ||
        !ASK(self, branches, "top", BRANCHES_DRAWN, NULL))
        return false;
    if (self->file->compared.count > 0) return ASK(self, leaks, NULL) && ASK(self, diff, NULL);
    if (count == 1) return ASK(self, suspects, NULL);
    const json_t *leaks = ASK(self, leaks, "from", dump_text(self->file->first_dump).text, "to",
                              dump_text(self->file->last_dump).text, NULL);
    return leaks && ASK(self, timeline, "by", "class", NULL) && ASK(self, timeline, "by", "birth", NULL) &&
           (flag_at(leaks, "enough_dumps") ||
            ASK(self, suspects, "dump", dump_text(self->file->last_dump).text, NULL));
}

static void put_base64(json_t *object, const char *key, const buffer *bytes) {
    static const char digits[] = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
    buffer text = {0};
    for (size_t at = 0; at < bytes->size; at += 3) {
        uint32_t group = 0;
        for (size_t i = 0; i < 3; i++) group = group << 8 | (at + i < bytes->size ? bytes->bytes[at + i] : 0);
        for (size_t i = 0; i < 4; i++)
            buffer_put_byte(&text,
                            (uint8_t)(at + i <= bytes->size ? digits[group >> (18 - 6 * i) & 63] : '='));
    }
    put_text(object, key, buffer_string(&text));
    buffer_free(&text);
}

static const int32_t *pictures_at(const tape *reel, size_t event) {
    return reel->rows.items + event * reel->row_width + ROW_HEAD;
}

static bool begins_scene(const tape *reel, size_t event) {
    return event == 0 || memcmp(pictures_at(reel, event), pictures_at(reel, event - 1),
                                reel->space_count * sizeof(int32_t)) != 0;
}

static void put_event_with_pictures(json_t *data, tape *reel, size_t event) {
    json_t *row = tape_rows(reel, event, 1);
    require_memory(json_array_extend(json_object_get(data, "events"), row) == 0);
    json_decref(row);
    json_t *pictures = json_object_get(data, "pictures");
    for (size_t space = 0; space < reel->space_count; space++) {
        char key[16];
        snprintf(key, sizeof key, "%d", pictures_at(reel, event)[space]);
        buffer picture = {0};
        if (!json_object_get(pictures, key) &&
            tape_picture(reel, (uint64_t)pictures_at(reel, event)[space], &picture))
            put_base64(pictures, key, &picture);
        buffer_free(&picture);
    }
}

static void put_tape(json_t *data, tape *reel) {
    put_array(data, "events");
    put_object(data, "pictures");
    size_t count = reel->heading ? reel->rows.count / reel->row_width : 0;
    size_t scenes = 0;
    for (size_t event = 0; event < count; event++) scenes += begins_scene(reel, event);
    bool takes_all = scenes <= MOST_SCENES && count <= MOST_EVENTS;
    for (size_t event = 0, scene = 0, taken = 0; event < count; event++) {
        bool is_due = begins_scene(reel, event) && scene++ * (MOST_SCENES - 1) >= taken * (scenes - 1);
        taken += is_due;
        if (takes_all || is_due) put_event_with_pictures(data, reel, event);
    }
    put_number(data, "events_left_out", count - json_array_size(json_object_get(data, "events")));
}

json_t *report_data(const subject *file, hl_error *error) {
    tile_feed feed;
    feed_open(&feed, file, false);
    if (file->kind != NO_FILE) feed_play_file(&feed);
    json_t *data = json_object();
    gatherer answers = {file, put_object(data, "analyses"), error};
    bool ok = (file->kind != RECORDING || put_analyses(&answers)) &&
              (file->logs.all.count == 0 || ASK(&answers, gclog, NULL));
    if (ok) feed_wait(&feed);
    ok = ok && (feed.phase != FEED_FAILED || fail(error, HL_DAMAGED, "%s: %s", file->name, feed.message));
    if (ok) {
        put_tape(data, &feed.reel);
        require_memory(json_object_set_new(data, "state", viewer_state(file, &feed)) == 0);
    }
    end_progress();
    feed_close(&feed);
    if (ok) return data;
    json_decref(data);
    return NULL;
}
