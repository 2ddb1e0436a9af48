#include "cli/arguments/command.h"

#include "base/text/quantity.h"
#include "base/text/text.h"
#include "cli/output/output.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

#define COMMAND_ADDRESS(name) &name##_command,
const command *const all_commands[] = {COMMANDS(COMMAND_ADDRESS) NULL};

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

static const flag *find_flag(const command *self, const char *name) {
    for (const flag *each = self->flags; each->name; each++) {
        if (strcmp(each->name, name) == 0) return each;
    }
    return NULL;
}

static void refuse_unknown(const invocation *call, const char *argument, const char *name) {
    nearest_word nearest = {.typed = name};
    for (const flag *each = call->command->flags; each->name; each++)
        nearest_word_offer(&nearest, each->name);
    for (size_t i = 0; call->command->takes_recording_options && i < option_spec_count; i++) {
        nearest_word_offer(&nearest, option_specs[i].key);
    }
    nearest_word_offer(&nearest, "help");
    usage_error(call, "unknown option '%s'; did you mean '--%s'?", argument, nearest.best);
}

/* Returns how many arguments it took; 0 if they are wrong. */
static size_t take_flag(invocation *call, char **arguments) {
    static char output[] = "--output";
    if (strcmp(arguments[0], "-o") == 0 && find_flag(call->command, "output")) arguments[0] = output;
    char *name = arguments[0] + strspn(arguments[0], "-");
    char *value = strchr(name, '=');
    if (value) *value++ = 0;
    const flag *own = find_flag(call->command, name);
    const option_spec *spec = call->command->takes_recording_options ? option_find(name) : NULL;
    if ((!own && !spec) || name != arguments[0] + 2) {
        refuse_unknown(call, arguments[0], name);
        return 0;
    }
    const char *form = own ? own->form : spec->form;
    size_t taken = form && !value ? 2 : 1;
    if (taken == 2 && arguments[1] && !text_starts_with(arguments[1], "--")) value = arguments[1];
    hl_error error = {0};
    if (form && !value) {
        usage_error(call, "option '--%s' needs a value: --%s %s", name, name, form);
    } else if (!form && value) {
        usage_error(call, "option '--%s' takes no value", name);
    } else if (!own && !options_set(&call->options, spec, value, &error)) {
        usage_error(call, "%s", error.message);
    } else {
        require_memory(array_push(&call->flags, (given_flag){name, value ? value : ""}));
        return taken;
    }
    return 0;
}

bool invocation_parse(invocation *call, char **arguments) {
    const command *self = call->command;
    options_init(&call->options);
    call->operands = arguments;
    size_t count = 0;
    for (bool takes_flags = true; *arguments;) {
        if (takes_flags && strcmp(*arguments, "--") == 0) {
            takes_flags = false;
            arguments++;
        } else if (takes_flags && (strcmp(*arguments, "--help") == 0 || strcmp(*arguments, "-h") == 0)) {
            require_memory(array_push(&call->flags, (given_flag){"help", ""}));
            return true;
        } else if (takes_flags && (*arguments)[0] == '-' && (*arguments)[1]) {
            size_t taken = take_flag(call, arguments);
            if (taken == 0) return false;
            arguments += taken;
        } else {
            call->operands[count++] = *arguments++;
            takes_flags &= !self->takes_command_line;
        }
    }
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
    const char *words = find_flag(call->command, name)->form;
    if (!text || parse_choice(words, text, position)) return true;
    usage_error(call, "option '--%s' takes %s, not '%s'", name, words, text);
    return false;
}
