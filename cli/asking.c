#include "cli/asking.h"

#include "base/os/bulk.h"
#include "base/os/clock.h"

#include <stdatomic.h>
#include <stdio.h>
#include <unistd.h>

#define QUIET_START (300 * MILLISECOND)

enum { MOST_DUMP_OPERANDS = 2 };

static void complete(command *self) {
    static const flag usual_flags[] = {FLAG_MAPPING, FLAG_MEMORY, FLAG_JSON, {0}};
    const question *asked = self->question;
    self->name = asked->name;
    self->summary = asked->summary;
    self->operands = asked->operands;
    self->operand_count = 1;
    self->optional_operands = asked->reads_gc_log || asked->compare ? ANY_OPERANDS : 0;
    for (const parameter *each = asked->parameters; each->name; each++) {
        if (each->operand)
            *(each->help || each->may_be_absent ? &self->optional_operands : &self->operand_count) += 1;
    }
    if (!self->flags) self->flags = usual_flags;
    if (!self->run) self->run = ask_question;
}

void complete_question_commands(void) {
#define COMPLETE(name) complete(&name##_command);
    QUESTIONS(COMPLETE)
}

/* A command asks one question at a time. */
static struct {
    uint64_t started_ns;
    atomic_uint shown_dump;
    char *list_start; /* where a streamed list begins in the JSON; null until its first row */
} terminal;

static bool show_progress(void *context, uint32_t dump, uint32_t dump_count) {
    (void)context;
    if (dump > atomic_load(&terminal.shown_dump) && !terminal.list_start &&
        monotonic_ns() - terminal.started_ns > QUIET_START) {
        atomic_store(&terminal.shown_dump, dump);
        fprintf(stderr, "\rReading dump %u of %u...\033[K", dump, dump_count);
    }
    return true;
}

static void say_remark(void *context, const char *text) {
    (void)context;
    end_progress();
    say("%s", text);
}

query terminal_query(const question *asked) {
    terminal.started_ns = monotonic_ns();
    atomic_store(&terminal.shown_dump, 0);
    return (query){asked, {isatty(STDERR_FILENO) ? show_progress : NULL, NULL}, .remark = say_remark};
}

/* An operand after a recording may be a dump's label, even if a file has that name. */
static bool names_several_files(const question *asked, const invocation *call) {
    if (!asked->compare || !call->operands[1]) return false;
    bool takes_dumps = false;
    for (const parameter *each = asked->parameters; each->name; each++) takes_dumps |= each->operand != 0;
    const char *second = call->operands[1];
    bool looks_like_file = strstr(second, ".hprof") || text_ends_with(second, ".lapse");
    input file = {.fd = -1};
    bool is_file =
        !takes_dumps || looks_like_file ||
        (access(second, F_OK) == 0 && input_open(&file, second, READ_OFTEN, &(hl_error){0}) && file.is_hprof);
    input_close(&file);
    return is_file;
}

bool give_arguments(query *asked, const invocation *call) {
    asked->mapping = call->mapping;
    const char *memory = flag_value(call, "memory");
    uint64_t bytes = 0;
    if (memory && (!parse_size(memory, &bytes) || bytes == 0))
        return fail(&asked->error, HL_WRONG_USAGE,
                    "option '--memory' takes a size such as 512m or 2g, not '%.100s'", memory);
    bulk_set_memory_limit(bytes);
    size_t operand_count = 0;
    while (call->operands[operand_count]) operand_count++;
    if (names_several_files(asked->question, call)) operand_count = 1;
    if (asked->question->compare && operand_count > MOST_DUMP_OPERANDS + 1)
        return fail(&asked->error, HL_WRONG_USAGE, "unexpected argument '%.100s'",
                    call->operands[MOST_DUMP_OPERANDS + 1]);
    for (const parameter *each = asked->question->parameters; each->name; each++) {
        const char *text = each->operand && each->operand < operand_count ? call->operands[each->operand]
                                                                          : flag_value(call, each->name);
        if (text && !query_give(asked, each->name, text)) return false;
    }
    return true;
}

void warn_of_early_end(const char *file_name, hl_error *ending) {
    if (ending->status != HL_TRUNCATED) return;
    say("warning: %s: %s", file_name, ending->message);
    *ending = (hl_error){0};
}

int say_outcome(const invocation *call, const char *file_name, const hl_error *error) {
    if (error->status == HL_OK) return EXIT_DONE;
    end_progress();
    if (error->status == HL_WRONG_USAGE) return usage_error(call, "%s", error->message);
    /* Only output that cannot be written cancels a command, and that is said as it ends. */
    if (error->status != HL_CANCELLED)
        say("%s%s%s", file_name ? file_name : "", file_name ? ": " : "", error->message);
    return EXIT_FAILED;
}

/* Prints the answer as far as the list's opening bracket, or from its closing one. */
static void print_around_list(const json_t *answer, bool is_start) {
    char *text = json_text(answer, false);
    char *inside = strstr(text, terminal.list_start) + strlen(terminal.list_start);
    is_start ? printf("%.*s\n", (int)(inside - text), text) : printf("\n  %s\n", inside);
    free(text);
}

static bool print_json_row(void *context, const json_t *answer, const char *key, const json_t *row) {
    (void)context;
    bool is_first = !terminal.list_start;
    if (is_first) {
        end_progress();
        require_memory(asprintf(&terminal.list_start, "\n  \"%s\": [", key) > 0);
        print_around_list(answer, true);
    }
    char *text = json_text(row, true);
    printf("%s    %s", is_first ? "" : ",\n", text);
    free(text);
    return !ferror(stdout);
}

/* Whether a dump is named 0, which is wrong usage unless the file has such a label. */
static bool names_dump_zero(const query *asked) {
    bool found = false;
    for (const parameter *each = asked->question->parameters; each->name; each++)
        found |= each->type == TAKES_DUMP && query_text(asked, each->name) &&
                 strcmp(query_text(asked, each->name), "0") == 0;
    return found;
}

static json_t *ask_of_operands(query *asked, const invocation *call, const char **file_name) {
    bool takes_all = asked->question->reads_gc_log || names_several_files(asked->question, call);
    json_t *answer =
        query_paths(asked, takes_all ? call->operands : (char *[]){call->operands[0], NULL}, file_name);
    if (!answer && !takes_all && names_dump_zero(asked) && access(call->operands[0], F_OK) != 0)
        asked->error = (hl_error){HL_WRONG_USAGE, 0, NO_DUMP_ZERO};
    return answer;
}

int ask_question(const invocation *call) {
    const command *self = call->command;
    bool as_json = flag_value(call, "json") || flag_value(call, "chart");
    query asked = terminal_query(self->question);
    if (as_json) asked.take_row = print_json_row;
    if (!as_json && self->rows_in_text) query_give(&asked, "top", self->rows_in_text);
    if (!as_json && self->sort_in_text && !flag_value(call, "by"))
        query_give(&asked, "sort", self->sort_in_text);
    if (!as_json && self->switch_in_text) query_give(&asked, self->switch_in_text, "");
    const char *file_name = NULL;
    json_t *answer = give_arguments(&asked, call) ? ask_of_operands(&asked, call, &file_name) : NULL;
    if (answer) end_progress();
    if (answer && !as_json) self->print(call, answer);
    if (answer && as_json)
        terminal.list_start ? print_around_list(answer, false) : print_json(json_incref(answer));
    int status = say_outcome(call, file_name, &asked.error);
    if (status == EXIT_DONE && self->conclude) status = self->conclude(call, answer);
    json_decref(answer);
    free(terminal.list_start);
    return status;
}
