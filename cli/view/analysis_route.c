#include "cli/output/output.h"
#include "cli/view/routes.h"

reply answer_analysis(viewer *self, const request *asked, const char *name) {
    query wanted = {.question = question_named(name)};
    if (!wanted.question) return reply_not_found("there is no such analysis");
    for (const parameter *each = wanted.question->parameters; each->name; each++) {
        const char *text = request_value(asked, each->name);
        if (text && !query_give(&wanted, each->name, text)) return reply_failure(&wanted.error);
    }
    const char *version = request_value(asked, "as_of");
    job_news news = jobs_ask(&self->board, &wanted, version ? version : "");
    if (news.stage == JOB_SUCCEEDED) return reply_with(MHD_HTTP_OK, "application/json", news.text);
    if (news.stage == JOB_FAILED) return reply_failure(&news.error);
    json_t *progress = json_object();
    put_flag(progress, "is_waiting", news.stage == JOB_WAITING);
    put_number(progress, "dump", news.dump);
    put_number(progress, "dump_count", news.dump_count);
    return reply_json(MHD_HTTP_ACCEPTED, progress);
}
