/* A question about several files that have one dump each. */
#include "analysis/suspects/compare/comparison.h"
#include "query/answers/parts.h"
#include "query/query.h"

enum { MOST_FILES = 256 };

/* The query comes first, so that the functions which answer it can find the rest. */
typedef struct file_query {
    query asked;
    const source *recordings[MOST_FILES];
    size_t count;
    bool has_cut_file;
} file_query;

/* Only the first word, since arguments may be secrets. */
static void put_program(json_t *row, const compared_file *file) {
    put_value(row, "program", json_stringn(file->command, strcspn(file->command, " ")));
}

static bool compare_files(query *asked, json_t *answer, uint64_t top) {
    (void)top;
    const file_query *self = (file_query *)asked;
    comparison files;
    bool ok = comparison_make(&files, self->recordings, self->count, &asked->error);
    json_t *rows = put_array(answer, "files");
    for (const compared_file *each = files.files; ok && each < files.files + files.points.count; each++) {
        json_t *row = append_object(rows);
        put_text(row, "name", each->recording->file->name);
        put_number(row, "time_ms", each->time_ms);
        put_number(row, "objects", each->whole.objects);
        put_number(row, "bytes", each->whole.bytes);
        put_program(row, each);
        put_flag(row, "is_of_other_program", files.stranger != 0 && each == &files.files[files.stranger]);
    }
    put_flag(answer, "is_inferred", true);
    put_number(answer, "from", 1);
    put_number(answer, "to", files.points.count);
    ok = ok && asked->question->compare(asked, &files, answer);
    comparison_free(&files);
    return ok;
}

static void warn_of_other_program(const query *asked, const json_t *answer) {
    const json_t *first = row_at(answer, "files", 0);
    EACH_ROW(file, answer, "files") {
        bool has_same_start =
            *text_at(file, "program") && strcmp(text_at(file, "program"), text_at(first, "program")) == 0;
        if (flag_at(file, "is_of_other_program"))
            query_remark(
                asked, "warning: %s and %s are of different programs%s, so what differs need not have grown",
                text_at(first, "name"), text_at(file, "name"),
                has_same_start ? ", or of one with different arguments" : "");
    }
}

static bool answer_of_files(query *asked, json_t *answer) {
    const file_query *self = (file_query *)asked;
    put_flag(answer, "truncated", self->has_cut_file);
    if (!query_remember(asked, answer, 0, 0, compare_files)) return false;
    warn_of_other_program(asked, answer);
    static const char *const lists[] = {"suspects", "classes", "holders"};
    for (size_t i = 0; i < COUNT_OF(lists); i++) {
        if (has_member(answer, lists[i]) && (i == 0 || !has_member(answer, "suspects")))
            query_keep_top(asked, answer, lists[i]);
    }
    return true;
}

static bool open_one(file_query *self, opened_file *opened, const input *file) {
    query *asked = &self->asked;
    source *recording = &opened->recording;
    bool ok =
        query_open_file(asked, opened, file) &&
        (source_dump_count(recording) == 1 ||
         fail(&asked->error, HL_INVALID,
              "it has %u dumps, and files that are compared have one each; ask about a recording by itself",
              source_dump_count(recording)));
    hash128 key = NO_HASH;
    if (ok && !source_file_key(recording, &key)) asked->recording->store = NULL;
    asked->other_files = hash_text(hash_bytes(asked->other_files, &key, sizeof key), file->name);
    if (ok) return true;
    hl_error cause = asked->error;
    asked->error = (hl_error){0};
    return fail(&asked->error, cause.status, "%.200s: %.300s", file->name, cause.message);
}

/* What a cut file lacks would read as memory that was freed. A recording's dumps are whole or absent. */
static void take_unless_cut(file_query *self, const source *recording) {
    bool is_truncated = recording->ending.status == HL_TRUNCATED;
    self->has_cut_file |= is_truncated;
    if (is_truncated && recording->file->is_hprof) {
        query_remark(&self->asked, "warning: %s is left out, since it has only a part of its heap",
                     recording->file->name);
    } else {
        self->recordings[self->count++] = recording;
    }
}

static bool has_no_dump_argument(query *asked) {
    for (const parameter *each = asked->question->parameters; each->name; each++) {
        if (each->type == TAKES_DUMP && query_text(asked, each->name))
            return fail(&asked->error, HL_WRONG_USAGE,
                        "option '--%s' is for a recording; name only the files that you want compared",
                        each->name);
    }
    return true;
}

json_t *query_files(query *asked, const input *files, size_t count) {
    if (count > MOST_FILES)
        error_set(&asked->error, HL_OVER_LIMIT, "at most %d files can be compared", MOST_FILES);
    if (asked->error.status != HL_OK || !has_no_dump_argument(asked)) return NULL;
    file_query self = {.asked = *asked};
    opened_file *opened = calloc(count, sizeof *opened);
    json_t *answer = json_object();
    bool ok = opened || fail_memory(&self.asked.error);
    if (ok) self.asked.recording = &opened->recording;
    size_t tried = 0;
    for (; ok && tried < count; tried++) {
        if ((ok = open_one(&self, &opened[tried], &files[tried])))
            take_unless_cut(&self, &opened[tried].recording);
    }
    ok = ok &&
         (self.count >= 2 ||
          fail(&self.asked.error, HL_UNANSWERABLE,
               "a comparison needs two whole files; heaplapse suspects reads a cut one as far as it goes")) &&
         query_fill(&self.asked, answer, answer_of_files);
    for (size_t i = 0; i < tried; i++) query_close_file(&opened[i]);
    free(opened);
    asked->error = self.asked.error;
    if (ok) return answer;
    json_decref(answer);
    return NULL;
}
