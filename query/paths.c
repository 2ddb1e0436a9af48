#include "query/query.h"

static json_t *ask_of_logs(query *asked, char *const *paths) {
    log_files logs = {0};
    json_t *answer = log_files_open(&logs, paths, &asked->error) ? query_gc_log(asked, &logs) : NULL;
    log_files_close(&logs);
    return answer;
}

json_t *query_paths(query *asked, char *const *paths, const char **file_name) {
    if (asked->question->reads_gc_log) return ask_of_logs(asked, paths);
    ARRAY(input) files = {0};
    bool ok = true;
    for (; ok && *paths; paths++) {
        if (!(ok = array_push(&files, (input){0}) || fail_memory(&asked->error))) break;
        ok = input_open(&files.items[files.count - 1], *paths, READ_OFTEN, &asked->error);
        *file_name = files.items[files.count - 1].name;
    }
    if (ok && files.count > 1) *file_name = NULL;
    json_t *answer = !ok                ? NULL
                     : files.count == 1 ? query_dumps(asked, files.items)
                                        : query_files(asked, files.items, files.count);
    for (size_t i = 0; i < files.count; i++) input_close(&files.items[i]);
    array_free(&files);
    return answer;
}
