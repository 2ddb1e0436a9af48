/* What the viewer's server answers. docs/guides/viewer.md lists the routes. */
#ifndef CLI_VIEW_ROUTES_H
#define CLI_VIEW_ROUTES_H

#include "cli/view/http.h"
#include "cli/view/jobs.h"
#include "cli/view/tile_feed.h"

typedef struct viewer {
    subject file;
    tile_feed feed;
    job_board board;
} viewer;

/* For an http_server whose context is a viewer. */
reply viewer_answer(void *context, const request *asked);

/* The caller frees it. */
json_t *viewer_state(const subject *file, tile_feed *feed);

/* Each takes what follows its own part of the path. */
reply answer_analysis(viewer *self, const request *asked, const char *name);
reply answer_tiles(viewer *self, const request *asked, const char *action);

#endif
