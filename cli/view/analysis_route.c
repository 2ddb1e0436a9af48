#include "cli/output/output.h"
#include "cli/view/routes.h"

/* An answer is built in memory here, and a statement may have rows without end. */
#define USUAL_SQL_ROWS "1000"
enum { MOST_SQL_ROWS = 100000 };

static bool limit_rows(query *wanted) {
    if (wanted->question != &sql_question) return true;
    if (!query_text(wanted, "top")) return query_give(wanted, "top", USUAL_SQL_ROWS);
    return query_number(wanted, "top", 0) <= MOST_SQL_ROWS ||
           fail(&wanted->error, HL_WRONG_USAGE,
                "the viewer lists at most %d rows; heaplapse sql lists any number", MOST_SQL_ROWS);
}

reply answer_analysis(viewer *self, const request *asked, const char *name) {
    query wanted = {.question = question_named(name)};
    if (!wanted.question) return reply_not_found("there is no such analysis");
    for (const parameter *each = wanted.question->parameters; each->name; each++) {
        const char *text = request_value(asked, each->name);
        if (text && !query_give(&wanted, each->name, text)) return reply_failure(&wanted.error);
    }
    if (!limit_rows(&wanted)) return reply_failure(&wanted.error);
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
