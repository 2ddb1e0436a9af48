/* Turns a tool's arguments into a query, and its answer into a page. */
#include "base/text/quantity.h"
#include "cli/attach/agent_client.h"
#include "cli/mcp/paging.h"
#include "cli/mcp/session.h"

#include <inttypes.h>

enum { MOST_NOTES = 10 };

typedef struct tool_query {
    query asked;
    watcher caller;
    json_t *texts; /* that the query borrows */
    json_t *notes;
    paging page;
    ARRAY(char *) paths; /* ends with a null */
} tool_query;

static bool goes_on(void *context, uint32_t dump, uint32_t dump_count) {
    const tool_query *self = context;
    return self->caller.goes_on(self->caller.context, dump, dump_count);
}

static void note_remark(void *context, const char *text) {
    const tool_query *self = context;
    if (json_array_size(self->notes) < MOST_NOTES) append_text(self->notes, text);
}

static const char *number_text(const tool_query *self, uint64_t number) {
    return json_string_value(append_value(self->texts, json_sprintf("%" PRIu64, number)));
}

/* Assistants write a number with quotes as often as without. Null for any other type. */
static const char *text_of(const tool_query *self, const json_t *value) {
    if (json_is_true(value)) return "on";
    if (json_is_number(value))
        return json_string_value(append_value(self->texts, json_sprintf("%.17g", json_number_value(value))));
    return json_string_value(value);
}

static bool add_file(tool_query *self, const permissions *allowed, const json_t *name) {
    if (!json_is_string(name))
        return fail(&self->asked.error, HL_WRONG_USAGE,
                    "`file` takes a path, and `more_files` a list of paths");
    char *path = permitted_path(allowed, json_string_value(name), &self->asked.error);
    if (path) require_memory(array_push(&self->paths, path));
    return path;
}

static bool add_files(tool_query *self, const permissions *allowed, const json_t *names) {
    bool ok = json_is_array(names) || add_file(self, allowed, names);
    for (size_t i = 0; ok && i < json_array_size(names); i++)
        ok = add_file(self, allowed, json_array_get(names, i));
    return ok;
}

static bool has_parameter(const question *asked, const char *name) {
    const parameter *each = asked->parameters;
    while (each->name && strcmp(each->name, name) != 0) each++;
    return each->name;
}

static bool read_count(tool_query *self, const char *name, const char *text, uint64_t least, uint64_t most,
                       uint64_t *count) {
    return (parse_count(text, count) && *count >= least && *count <= most) ||
           fail(&self->asked.error, HL_WRONG_USAGE, "`%s` takes a whole number from %" PRIu64 " to %" PRIu64,
                name, least, most);
}

static bool read_argument(tool_query *self, const char *name, const json_t *value) {
    const question *asked = self->asked.question;
    if (json_is_null(value) || json_is_false(value)) return true;
    const char *text = text_of(self, value);
    if (!text)
        return fail(&self->asked.error, HL_WRONG_USAGE, "`%.100s` takes a text, a number or true", name);
    if (strcmp(name, "max_bytes") == 0)
        return read_count(self, name, text, LEAST_ANSWER_BYTES, INT32_MAX, &self->page.most_bytes);
    if (asked->paged && strcmp(name, "top") == 0)
        return read_count(self, name, text, 1, MOST_ROWS, &self->page.top);
    if (asked->paged && (strcmp(name, "offset") == 0 || strcmp(name, "skip") == 0))
        return read_count(self, name, text, 0, offset_parameter_of(asked) ? INT32_MAX : MOST_ROWS,
                          &self->page.offset);
    if (!has_parameter(asked, name))
        return fail(&self->asked.error, HL_WRONG_USAGE, "%s has no argument `%.100s`; its schema lists them",
                    asked->name, name);
    return query_give(&self->asked, name, text);
}

static bool read_arguments(tool_query *self, const permissions *allowed, json_t *arguments) {
    const question *asked = self->asked.question;
    bool ok = add_files(self, allowed, json_object_get(arguments, "file")) &&
              (!has_member(arguments, "more_files") ||
               add_files(self, allowed, json_object_get(arguments, "more_files")));
    if (ok && (self->paths.count == 0 || (self->paths.count > 1 && !asked->compare && !asked->reads_gc_log)))
        return fail(&self->asked.error, HL_WRONG_USAGE, "%s takes one file", asked->name);
    const char *name;
    json_t *value;
    json_object_foreach(arguments, name, value) {
        if (strcmp(name, "file") != 0 && strcmp(name, "more_files") != 0)
            ok = ok && read_argument(self, name, value);
    }
    return ok;
}

/* A row more than the page shows whether there is a next. */
static bool ask_for_page(tool_query *self) {
    const char *offset = offset_parameter_of(self->asked.question);
    self->page.unskipped = offset ? 0 : self->page.offset;
    if (!self->page.keys || !has_parameter(self->asked.question, "top")) return true;
    return (!offset || query_give(&self->asked, offset, number_text(self, self->page.offset))) &&
           query_give(&self->asked, "top", number_text(self, self->page.unskipped + self->page.top + 1));
}

static json_t *call_question(const permissions *allowed, const question *wanted, json_t *arguments,
                             watcher watch, hl_error *error) {
    tool_query self = {{wanted,
                        {goes_on, &self},
                        note_remark,
                        .withholds_values = !allowed->allows_values,
                        .mapping = allowed->mapping},
                       watch,
                       json_array(),
                       json_array(),
                       .page = {wanted->paged, .top = USUAL_ROWS, .most_bytes = USUAL_ANSWER_BYTES}};
    bool ok = read_arguments(&self, allowed, arguments) && ask_for_page(&self);
    require_memory(array_push(&self.paths, NULL));
    const char *file_name = NULL;
    json_t *answer = ok ? query_paths(&self.asked, self.paths.items, &file_name) : NULL;
    if (self.asked.error.status == HL_OK) {
        paging_apply(self.page, answer, self.notes);
        if (json_array_size(self.notes) > 0) put_value(answer, "notes", json_incref(self.notes));
    } else {
        error_set(error, self.asked.error.status, "%.100s%s%.400s", file_name ? basename(file_name) : "",
                  file_name ? ": " : "", self.asked.error.message);
        json_decref(answer);
        answer = NULL;
    }
    for (size_t i = 0; i < self.paths.count; i++) free(self.paths.items[i]);
    array_free(&self.paths);
    json_decref(self.texts);
    json_decref(self.notes);
    return answer;
}

static json_t *take_dump(const json_t *arguments, hl_error *error) {
    json_int_t pid = json_integer_value(json_object_get(arguments, "pid"));
    const char *label = text_at(arguments, "label");
    if (pid <= 0 || pid > INT32_MAX || strlen(label) > CONTROL_MAX_LABEL)
        error_set(error, HL_WRONG_USAGE,
                  "dump takes a JVM's `pid`, and perhaps a `label` of at most %d bytes", CONTROL_MAX_LABEL);
    buffer reply = {0};
    buffer path = {0};
    json_t *answer = NULL;
    if (error->status == HL_OK && agent_take_dump((int)pid, label, &reply, &path, error)) {
        answer = json_object();
        put_text(answer, "file", buffer_string(&path));
        put_number(answer, "dump", packet_get_number(&reply, "dumps"));
        put_milliseconds(answer, "pause_ms", packet_get_number(&reply, "pause_ns"));
    }
    buffer_free(&reply);
    buffer_free(&path);
    return answer;
}

json_t *tool_call(const permissions *allowed, const char *name, json_t *arguments, watcher watch,
                  hl_error *error) {
    const question *wanted = question_named(name);
    return wanted ? call_question(allowed, wanted, arguments, watch, error) : take_dump(arguments, error);
}
