#include "cli/arguments/command.h"

#include "base/text/quantity.h"
#include "base/text/text.h"
#include "cli/output/output.h"

#include <getopt.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>

#define COMMAND_ADDRESS(name) &name##_command,
const command *const all_commands[] = {COMMANDS(COMMAND_ADDRESS, COMMAND_ADDRESS) NULL};

bool next_flag(flag_iterator *iterator) {
    const command *self = iterator->of;
    const parameter *parameters = self->question ? self->question->parameters : NULL;
    size_t shared = self->takes_recording_options ? option_spec_count : 0;
    while (parameters && parameters[shared].name) shared++;
    while (parameters && iterator->position < shared && !parameters[iterator->position].help)
        iterator->position++;
    size_t at = iterator->position++;
    iterator->initial = at < shared && !parameters ? option_specs[at].initial : NULL;
    if (at >= shared) {
        iterator->current = self->flags[at - shared];
    } else {
        iterator->current = parameters
                                ? (flag){parameters[at].name, parameters[at].form, parameters[at].help}
                                : (flag){option_specs[at].key, option_specs[at].form, option_specs[at].help};
    }
    return iterator->current.name;
}

int usage_error(const invocation *call, const char *format, ...) {
    char text[1024];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(text, sizeof text, format, arguments);
    va_end(arguments);
    say("%s", text);
    fprintf(stderr, "See heaplapse %s --help\n", call->command->name);
    return EXIT_USAGE;
}

/* Its name is null if there is none. */
static flag find_flag(const command *self, const char *name) {
    flag_iterator iterator = {.of = self};
    while (next_flag(&iterator) && strcmp(iterator.current.name, name) != 0) continue;
    return iterator.current;
}

static void refuse_unknown(const invocation *call, const char *word, const char *name) {
    nearest_word nearest = {.typed = name};
    for (flag_iterator iterator = {.of = call->command}; next_flag(&iterator);)
        nearest_word_offer(&nearest, iterator.current.name);
    nearest_word_offer(&nearest, "help");
    usage_error(call, "unknown option '%.*s'; did you mean '--%s'?", (int)strcspn(word, "="), word,
                nearest.best);
}

/* `word` is as it was typed. An abbreviation is refused, since a later option could make it ambiguous. */
static bool take_flag(invocation *call, const char *word, bool is_well_formed, const char *value) {
    char name[64];
    const char *start = word + strspn(word, "-");
    snprintf(name, sizeof name, "%.*s", (int)strcspn(start, "="), start);
    bool is_output = strcmp(word, "-o") == 0;
    flag found = find_flag(call->command, is_output ? "output" : name);
    const option_spec *spec = call->command->takes_recording_options ? option_find(name) : NULL;
    hl_error error = {0};
    if (!found.name || (!is_output && start != word + 2)) {
        refuse_unknown(call, word, name);
    } else if (found.form && (!is_well_formed || (!strchr(word, '=') && text_starts_with(value, "--")))) {
        usage_error(call, "option '--%s' needs a value: --%s %s", found.name, found.name, found.form);
    } else if (!is_well_formed) {
        usage_error(call, "option '--%s' takes no value", name);
    } else if (spec && !options_set(&call->options, spec, value, &error)) {
        usage_error(call, "%s", error.message);
    } else {
        require_memory(array_push(&call->flags, (given_flag){found.name, value ? value : ""}));
        return true;
    }
    return false;
}

/* Gives the count of operands, which it moves to the front; or SIZE_MAX if a flag is wrong. */
static size_t take_flags(invocation *call, char **arguments) {
    enum { OPERAND = 1, LONG_FLAG = 256 };
    ARRAY(struct option) options = {0};
    for (flag_iterator iterator = {.of = call->command}; next_flag(&iterator);)
        require_memory(array_push(&options, (struct option){iterator.current.name,
                                                            iterator.current.form != NULL, NULL, LONG_FLAG}));
    require_memory(array_push(&options, (struct option){0}));
    /* getopt_long passes over the first word, which is the command's name. */
    char **words = arguments - 1;
    int word_count = 1;
    while (words[word_count]) word_count++;
    size_t count = 0;
    for (int at = 1, code;
         count != SIZE_MAX &&
         (code = getopt_long(word_count, words,
                             call->command->takes_command_line ? "+:o:" : "-:o:", options.items, NULL)) != -1;
         at = optind) {
        if (code == OPERAND) {
            arguments[count++] = optarg;
        } else if (strcmp(words[at], "--help") == 0 || strcmp(words[at], "-h") == 0) {
            require_memory(array_push(&call->flags, (given_flag){"help", ""}));
            break;
        } else if (!take_flag(call, words[at], code != '?' && code != ':', optarg)) {
            count = SIZE_MAX;
        }
    }
    for (int at = optind; count != SIZE_MAX && at < word_count; at++) arguments[count++] = words[at];
    array_free(&options);
    return count;
}

bool invocation_parse(invocation *call, char **arguments) {
    const command *self = call->command;
    options_init(&call->options);
    call->operands = arguments;
    size_t count = take_flags(call, arguments);
    if (count == SIZE_MAX || flag_value(call, "help")) return count != SIZE_MAX;
    call->operands[count] = NULL;
    hl_error error = {0};
    if (!options_check(&call->options, &error)) {
        usage_error(call, "%s", error.message);
    } else if (count < self->operand_count) {
        usage_error(call, "%s needs %s", self->name, self->operands);
    } else if (count > self->operand_count + self->optional_operands && !self->takes_command_line) {
        usage_error(call, "unexpected argument '%s'",
                    call->operands[self->operand_count + self->optional_operands]);
    } else {
        return true;
    }
    return false;
}

const char *flag_value(const invocation *call, const char *name) {
    for (size_t i = call->flags.count; i-- > 0;) {
        if (strcmp(call->flags.items[i].name, name) == 0) return call->flags.items[i].value;
    }
    return NULL;
}

bool flag_number(const invocation *call, const char *name, uint64_t most, uint64_t *value) {
    const char *text = flag_value(call, name);
    if (!text || (parse_count(text, value) && *value >= 1 && *value <= most)) return true;
    char limit[32] = "";
    if (most <= INT32_MAX) snprintf(limit, sizeof limit, " to %d", (int)most);
    usage_error(call, "option '--%s' takes a whole number from 1%s, not '%s'", name, limit, text);
    return false;
}

bool flag_choice(const invocation *call, const char *name, uint64_t *position) {
    const char *text = flag_value(call, name);
    const char *words = find_flag(call->command, name).form;
    if (!text || parse_choice(words, text, position)) return true;
    usage_error(call, "option '--%s' takes %s, not '%s'", name, words, text);
    return false;
}
