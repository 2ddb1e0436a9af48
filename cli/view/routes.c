#include "cli/view/routes.h"

#include "base/text/text.h"
#include "cli/attach/agent_client.h"
#include "cli/view/settings.h"

#include <stdio.h>
#include <string.h>

json_t *viewer_state(const subject *file, tile_feed *feed) {
    json_t *state = json_object();
    subject_describe(file, state);
    feed_describe(feed, put_object(state, "tiles"));
    return state;
}

static reply answer_settings(const request *asked) {
    if (!asked->is_post) return reply_json(MHD_HTTP_OK, settings_load());
    json_t *settings = json_loadb((const char *)asked->body.bytes, asked->body.size, 0, NULL);
    hl_error error = {0};
    bool ok = json_is_object(settings) ? settings_save(settings, &error)
                                       : fail(&error, HL_INVALID, "the settings must be a JSON object");
    json_decref(settings);
    return ok ? reply_json(MHD_HTTP_OK, json_object()) : reply_failure(&error);
}

static reply answer_dump(const viewer *self) {
    hl_error error = {0};
    buffer state = {0};
    agent_take_dump(self->file.pid, NULL, &state, NULL, &error);
    buffer_free(&state);
    return error.status == HL_OK ? reply_json(MHD_HTTP_OK, json_object()) : reply_failure(&error);
}

reply viewer_answer(void *context, const request *asked) {
    viewer *self = context;
    const char *path = asked->path;
    if (strcmp(path, "api/settings") == 0) return answer_settings(asked);
    if (text_starts_with(path, "api/tiles/")) return answer_tiles(self, asked, path + strlen("api/tiles/"));
    if (asked->is_post) {
        if (strcmp(path, "api/dump") == 0 && self->file.pid != 0) return answer_dump(self);
    } else {
        if (!*path) return reply_with(MHD_HTTP_OK, "text/html; charset=utf-8", page_create(NULL));
        if (strcmp(path, "api/state") == 0)
            return reply_json(MHD_HTTP_OK, viewer_state(&self->file, &self->feed));
        if (text_starts_with(path, "api/analysis/"))
            return answer_analysis(self, asked, path + strlen("api/analysis/"));
    }
    return reply_not_found("there is no such route");
}
