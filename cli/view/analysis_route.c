#include "cli/output/output.h"
#include "cli/view/question.h"
#include "cli/view/routes.h"

#include <string.h>

/* Those that only read the file. The first three decode no object. */
static const char *const analyses[] = {"info",      "histogram",  "gclog", "timeline", "leaks", "diff",
                                       "lifetimes", "dominators", "path",  "object",   "calls", "waste"};
static const char *const flags[] = {
    "dump",         "from",         "to",        "alive-at",      "by",
    "class",        "under",        "top",       "sort",          "method",
    "method-class", "caller-class", "caller-id", "caller-method", "caller-method-class",
    "involving",    "per-class"};
static const char *const switches[] = {"--instances", "--objects", "--constructions",
                                       "--inherited", "--change",  "--descriptors"};

static job_order order_for(const viewer *self, const request *asked, size_t analysis) {
    const char *by = request_value(asked, "by");
    bool reads_totals =
        analysis < 3 || (strcmp(analyses[analysis], "timeline") == 0 && (!by || strcmp(by, "class") == 0));
    job_order order = {.version = request_value(asked, "as_of") ? request_value(asked, "as_of") : "",
                       .is_heavy = !reads_totals};
    question_begin(&order.words, analyses[analysis]);
    for (size_t i = 0; i < COUNT_OF(flags); i++) {
        if (request_value(asked, flags[i]))
            question_put_flag(&order.words, flags[i], request_value(asked, flags[i]));
    }
    for (size_t i = 0; i < COUNT_OF(switches); i++) {
        if (request_value(asked, switches[i] + strlen("--"))) question_put_word(&order.words, switches[i]);
    }
    const char *id = reads_gc_log(analyses[analysis]) ? NULL : request_value(asked, "id");
    bool id_is_flag = strcmp(analyses[analysis], "calls") == 0;
    if (id && id_is_flag) question_put_flag(&order.words, "id", id);
    question_put_files(&order.words, analyses[analysis], &self->file);
    if (id && !id_is_flag) question_put_word(&order.words, id);
    require_memory(!order.words.failed);
    return order;
}

reply answer_analysis(viewer *self, const request *asked, const char *name) {
    size_t analysis = 0;
    while (analysis < COUNT_OF(analyses) && strcmp(analyses[analysis], name) != 0) analysis++;
    if (analysis == COUNT_OF(analyses)) return reply_error(MHD_HTTP_NOT_FOUND, "there is no such analysis");
    if (reads_gc_log(name) && self->file.logs.all.count == 0)
        return reply_error(MHD_HTTP_UNPROCESSABLE_CONTENT, "no GC log was given");
    if (!reads_gc_log(name) && self->file.kind != RECORDING)
        return reply_error(MHD_HTTP_UNPROCESSABLE_CONTENT, "analyses need a recording");
    job_order order = order_for(self, asked, analysis);
    job_news news = jobs_ask(&self->board, &order);
    buffer_free(&order.words);
    if (news.stage == JOB_SUCCEEDED) return reply_with(MHD_HTTP_OK, "application/json", news.text);
    if (news.stage == JOB_FAILED) {
        reply answer = reply_error(MHD_HTTP_UNPROCESSABLE_CONTENT, buffer_string(&news.text));
        buffer_free(&news.text);
        return answer;
    }
    json_t *progress = json_object();
    put_flag(progress, "is_waiting", news.stage == JOB_WAITING);
    put_number(progress, "dump", news.dump);
    put_number(progress, "dump_count", news.dump_count);
    return reply_json(MHD_HTTP_ACCEPTED, progress);
}
