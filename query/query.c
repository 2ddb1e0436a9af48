#include "query/query.h"

#include "base/os/bulk.h"

#include <stdarg.h>
#include <stdio.h>

#ifdef __SANITIZE_ADDRESS__
enum { CHECKS_SHAPES = true };
#else
enum { CHECKS_SHAPES = false };
#endif

enum { MOST_REMEMBERED_BYTES = 64 << 20 };

void query_remark(const query *asked, const char *format, ...) {
    char text[1024];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(text, sizeof text, format, arguments);
    va_end(arguments);
    if (asked->remark) asked->remark(asked->watch.context, text);
}

static bool lacks_identity(query *asked) {
    return fail(&asked->error, HL_UNANSWERABLE,
                "an HPROF dump is one moment, and its objects have no identity to follow; heaplapse suspects "
                "shows what fills it, leaks and diff compare several such files, and heaplapse attach PID "
                "records what grows");
}

bool query_has_identity(query *asked) {
    return summary_has_identity(&asked->recording->summary) || lacks_identity(asked);
}

static bool has_mapped_class(const source *recording, const name_mapping *mapping) {
    bool has_one = false;
    for (uint32_t number = 1; !has_one && number <= source_class_count(recording); number++)
        has_one = name_mapping_gave(mapping, source_class(recording, number)->name);
    return has_one;
}

bool query_open_file(query *asked, opened_file *opened, const input *file) {
    hl_error unusable = {0};
    opened->file = *file;
    opened->file.mapping = asked->mapping;
    opened->store = asked->skips_cache ? NULL : cache_open(file->name, &unusable);
    if (unusable.status == HL_INVALID)
        query_remark(asked, "warning: %s; the cache is not used", unusable.message);
    const source *recording = &opened->recording;
    if (!source_open(&opened->recording, &opened->file, opened->store, asked->watch, &asked->error))
        return false;
    if (recording->ending.status == HL_TRUNCATED)
        query_remark(asked, "warning: %s: %s", file->name, recording->ending.message);
    if (asked->mapping && !has_mapped_class(recording, asked->mapping))
        query_remark(asked,
                     "warning: %s has none of the mapping's classes; give the mapping of the build that ran",
                     file->name);
    const char *nameless = summary_property(&recording->summary, "nameless_classes");
    if (*nameless)
        query_remark(asked,
                     "warning: %s: the JVM never wrote the names of %s classes, so each is shown by its "
                     "fields, as in ?{key,value}",
                     file->name, nameless);
    const char *shortened = summary_property(&recording->summary, "shortened_arrays");
    if (*shortened)
        query_remark(asked,
                     "warning: %s: the JVM cut %s of its arrays at HPROF's limit of 4 GiB; each is larger "
                     "than it shows, and what "
                     "only its later elements held has no path to a root",
                     file->name, shortened);
    return true;
}

void query_close_file(opened_file *opened) {
    source_close(&opened->recording);
    cache_close(opened->store);
}

bool query_open(query *asked, const input *file, bool (*use)(query *asked, void *context), void *context) {
    const question *wanted = asked->question;
    if (wanted->needs_identity && file->is_hprof) return lacks_identity(asked);
    opened_file opened;
    asked->recording = &opened.recording;
    bool ok = query_open_file(asked, &opened, file);
    ok = ok ? (!wanted->needs_identity || query_has_identity(asked)) &&
                  (!wanted->needs_totals || snapshot_count_totals(asked->recording, &asked->error))
            : wanted->answers_damage && source_dump_count(asked->recording) > 0;
    ok = ok && use(asked, context);
    query_close_file(&opened);
    asked->recording = NULL;
    return ok;
}

static bool has_required(query *asked) {
    for (const parameter *each = asked->question->parameters; each->name; each++) {
        if (!each->help && !each->may_be_absent && !query_text(asked, each->name))
            return fail(&asked->error, HL_WRONG_USAGE, "%s needs its %s", asked->question->name, each->name);
    }
    return asked->error.status == HL_OK;
}

bool query_fill(query *asked, json_t *answer, bool (*work)(query *asked, json_t *answer)) {
    uint64_t losses = json_losses();
    if (asked->recording) put_flag(answer, "truncated", asked->recording->ending.status == HL_TRUNCATED);
    bool is_answered = work(asked, answer);
    if (asked->withholds_values) shape_withhold_values(asked->question->answer_shape, answer);
    return (is_answered && json_losses() == losses &&
            (!CHECKS_SHAPES || shape_check(asked->question->answer_shape, answer, &asked->error))) ||
           fail_memory(&asked->error);
}

static bool fill_answer(query *asked, void *answer) {
    return query_fill(asked, answer, asked->question->answer);
}

json_t *query_dumps(query *asked, const input *file) {
    json_t *answer = json_object();
    if (has_required(asked) && query_open(asked, file, fill_answer, answer)) return answer;
    json_decref(answer);
    return NULL;
}

static bool log_goes_on(const void *context, hl_error *error) {
    const watcher *watch = context;
    return !watch->goes_on || watch->goes_on(watch->context, 0, 0) ||
           fail(error, HL_CANCELLED, "the question was cancelled");
}

json_t *query_gc_log(query *asked, log_files *logs) {
    json_t *answer = json_object();
    asked->logs = logs;
    logs->goes_on = log_goes_on;
    logs->context = &asked->watch;
    if (has_required(asked) && fill_answer(asked, answer)) return answer;
    json_decref(answer);
    return NULL;
}

bool query_put_row(query *asked, json_t *answer, const char *key, json_t *row) {
    if (!asked->take_row)
        return append_value(json_object_get(answer, key), row) || fail_memory(&asked->error);
    bool ok = (!CHECKS_SHAPES || shape_check_row(asked->question->answer_shape, key, row, &asked->error)) &&
              (asked->take_row(asked->watch.context, answer, key, row) ||
               fail(&asked->error, HL_CANCELLED, "the question was cancelled"));
    json_decref(row);
    return ok;
}

void query_keep_top(const query *asked, json_t *answer, const char *key) {
    if (!has_member(answer, "row_count")) put_number(answer, "row_count", rows_at(answer, key));
    keep_rows(answer, key, query_number(asked, "top", UINT64_MAX));
}

static hash128 hash_arguments(const query *asked, uint32_t dump, uint64_t top) {
    hash128 hash = hash_bytes(dump ? asked->recording->catalog_hash : NO_HASH, &top, sizeof top);
    const hash128 circumstances[] = {name_mapping_hash(asked->mapping), asked->other_files};
    hash = hash_text(hash_bytes(hash, circumstances, sizeof circumstances), asked->question->name);
    for (const parameter *each = asked->question->parameters; each->name; each++) {
        const char *text = query_text(asked, each->name);
        bool is_chosen_dump = dump != 0 && strcmp(each->name, "dump") == 0;
        if (text && !is_chosen_dump && !each->applies_afterwards)
            hash = hash_text(hash_text(hash, each->name), text);
    }
    return hash;
}

static void store_answer(column_set *set, const json_t *answer) {
    size_t flags = JSON_COMPACT | JSON_REAL_PRECISION(17);
    size_t size = set->store ? json_dumpb(answer, NULL, 0, flags) : 0;
    char *text = size > 0 && size <= MOST_REMEMBERED_BYTES ? bulk_create(size, 1, &(hl_error){0}) : NULL;
    set->columns[0] = (column){text, size};
    if (text && json_dumpb(answer, text, size, flags) == size) column_set_store(set);
}

bool query_remember(query *asked, json_t *answer, uint32_t dump, uint64_t top,
                    bool (*work)(query *asked, json_t *answer, uint64_t top)) {
    hash128 key;
    cache *store =
        dump ? source_dump_key(asked->recording, dump, &key) : source_file_key(asked->recording, &key);
    column_set set;
    json_t *known = column_set_load(&set, store, key, "answer", hash_arguments(asked, dump, top))
                        ? json_loadb(set.columns[0].items, set.columns[0].bytes, 0, NULL)
                        : NULL;
    bool ok = known;
    if (!ok) {
        uint64_t losses = json_losses();
        ok = work(asked, known = json_object(), top);
        if (ok && json_losses() == losses && !set.mapping) store_answer(&set, known);
    }
    column_set_free(&set);
    return (json_object_update_new(answer, known) == 0 && ok) || fail_memory(&asked->error);
}

bool query_remember_dump(query *asked, json_t *answer,
                         bool (*work)(query *asked, json_t *answer, uint64_t top)) {
    uint32_t dump = query_chosen_dump(asked);
    return dump != 0 && query_remember(asked, answer, dump, query_number(asked, "top", UINT64_MAX), work);
}
