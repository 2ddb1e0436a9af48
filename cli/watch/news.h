/* Tells a watch's changes: on the terminal, in a report and to a command. */
#ifndef CLI_WATCH_NEWS_H
#define CLI_WATCH_NEWS_H

#include "cli/watch/judge.h"

/* What has been told. */
typedef struct news {
    const invocation *call;
    char verdict[16];
    json_t *holders; /* an object, whose keys are the suspects since the verdict changed */
    uint64_t out_of_memory_ms;
    char file[PATH_MAX];         /* the name that the recording last had */
    uint64_t alarming_recording; /* the count of recordings when the report last told of trouble, or 0 */
} news;

news news_of(const invocation *call);
void news_free(news *self);

/* It is silent unless the verdict has changed, a holder has become a suspect or memory has run out. The file
 * is the one that was judged, or null if none was. */
void news_tell(news *self, judge *state, const input *file);

#endif
