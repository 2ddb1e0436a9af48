#include "base/text/quantity.h"
#include "cli/arguments/help.h"

#include <string.h>

#define SHELLS "bash|zsh|fish"
#define JVM_PIDS "heaplapse ps 2>/dev/null | grep -oE \"^ *[0-9]+\" | tr -d \" \""

/* Each character of `specials` gets a backslash, and a quote leaves and enters the quoted text. */
static void put_quoted(const char *text, const char *specials) {
    for (; *text; text++) {
        if (strchr(specials, *text)) putchar('\\');
        if (*text == '\'') fputs("'\\'", stdout);
        putchar(*text);
    }
}

/* A bar with spaces around it parts two forms of operands. */
static bool is_choice(const char *form) {
    return strchr(form, '|') && !strchr(form, ' ');
}

/* Prints the words of a choice, a command that lists JVMs, or nothing. */
static void put_candidates(const char *form, const char *before_command) {
    if (strcmp(form, "PID") == 0) printf("%s(" JVM_PIDS ")", before_command);
    for (const char *at = form; is_choice(form) && *at; at++) putchar(*at == '|' ? ' ' : *at);
}

static bool has_candidates(const char *form) {
    return strcmp(form, "PID") == 0 || is_choice(form);
}

static bool is_path(const char *form) {
    return strstr(form, "FILE") || strstr(form, "PATH") || strstr(form, "java");
}

/* Of a name with two words, or null. */
static const char *second_word(const command *self) {
    return strchr(self->name, ' ') ? strchr(self->name, ' ') + 1 : NULL;
}

static int first_word_length(const command *self) {
    return (int)strcspn(self->name, " ");
}

static void print_bash(void) {
    puts("_heaplapse() {\n    local word=${COMP_WORDS[COMP_CWORD]} name=${COMP_WORDS[1]} words=\n"
         "    local before=${COMP_WORDS[COMP_CWORD - 1]}\n"
         "    [[ $before == = ]] && before=${COMP_WORDS[COMP_CWORD - 2]}\n"
         "    [[ $word == = ]] && word=\n"
         "    ((COMP_CWORD == 1)) && name=\n"
         "    [[ $name == gcspy ]] && ((COMP_CWORD > 2)) && name+=\" ${COMP_WORDS[2]}\"\n"
         "    case $name,$before,${word:0:1} in");
    for (const command *const *each = all_commands; *each; each++) {
        for (flag_iterator iterator = {.of = *each}; next_flag(&iterator);) {
            if (!iterator.current.form) continue;
            printf("    '%s',--%s,*) words=\"", (*each)->name, iterator.current.name);
            put_candidates(iterator.current.form, "$");
            puts("\" ;;");
        }
        printf("    '%s',*,-) words='--help", (*each)->name);
        for (flag_iterator iterator = {.of = *each}; next_flag(&iterator);)
            printf(" --%s", iterator.current.name);
        printf("' ;;\n    '%s',*) words=\"", (*each)->name);
        put_candidates((*each)->operands, "$");
        puts("\" ;;");
    }
    fputs("    gcspy,*) words='", stdout);
    for (const command *const *each = all_commands; *each; each++) {
        if (second_word(*each)) printf("%s ", second_word(*each));
    }
    fputs("' ;;\n    ,*) words='--help --version", stdout);
    for (const command *const *each = all_commands; *each; each++)
        printf(" %.*s", first_word_length(*each), (*each)->name);
    puts("' ;;\n    esac\n    mapfile -t COMPREPLY < <(compgen -W \"$words\" -- \"$word\" | sort "
         "-u)\n}\ncomplete -o default -F _heaplapse heaplapse");
}

static void put_zsh_action(const char *form) {
    fputs(has_candidates(form) ? "{compadd " : is_path(form) ? "_files" : "", stdout);
    put_candidates(form, "$");
    fputs(has_candidates(form) ? "}' " : "' ", stdout);
}

static void put_zsh_names(bool are_second_words) {
    printf("if ((CURRENT == 2)); then\n    names=(%s\n",
           are_second_words ? "" : "'gcspy:Serve, print or record GCspy'");
    for (const command *const *each = all_commands; *each; each++) {
        if (are_second_words != (second_word(*each) != NULL)) continue;
        printf("        '%s:", are_second_words ? second_word(*each) : (*each)->name);
        put_quoted((*each)->summary, "");
        puts("'");
    }
    puts("    )\n    _describe command names\n    return\nfi\nshift words; ((CURRENT--))");
}

static void print_zsh(void) {
    puts("#compdef heaplapse\n_heaplapse() {\nlocal -a names\nlocal name=$words[2]");
    put_zsh_names(false);
    puts("if [[ $name == gcspy ]]; then\nname+=\" $words[2]\"");
    put_zsh_names(true);
    puts("fi\ncase $name in");
    for (const command *const *each = all_commands; *each; each++) {
        printf("'%s') _arguments -S ", (*each)->name);
        for (flag_iterator iterator = {.of = *each}; next_flag(&iterator);) {
            printf("\\\n    '--%s%s[", iterator.current.name, iterator.current.form ? "=" : "");
            put_quoted(iterator.current.help, "[]:");
            fputs(iterator.current.form ? "]:" : "]' ", stdout);
            if (!iterator.current.form) continue;
            put_quoted(iterator.current.form, ":");
            putchar(':');
            put_zsh_action(iterator.current.form);
        }
        fputs("\\\n    '*: :", stdout);
        put_zsh_action((*each)->operands);
        puts(";;");
    }
    puts("esac\n}\nif [[ $funcstack[1] == _heaplapse ]]; then _heaplapse \"$@\"; else compdef _heaplapse "
         "heaplapse; fi");
}

static void put_fish_values(const char *form) {
    fputs(is_path(form) ? "" : " -f", stdout);
    fputs(" -a '", stdout);
    put_candidates(form, "");
    putchar('\'');
}

static void put_fish_description(const char *text) {
    fputs(" -d '", stdout);
    put_quoted(text, "\\");
    puts("'");
}

static void print_fish(void) {
    puts("function __heaplapse_in\n    string match -qr -- \"^\\S+ $argv( |\\$)\" (string join ' ' -- "
         "(commandline -opc))\nend\n"
         "complete -c heaplapse -f -n __fish_use_subcommand -a gcspy");
    for (const command *const *each = all_commands; *each; each++) {
        const char *name = (*each)->name;
        printf("complete -c heaplapse -f -n '%s' -a %s",
               second_word(*each) ? "__heaplapse_in gcspy; and test (count (commandline -opc)) = 2"
                                  : "__fish_use_subcommand",
               second_word(*each) ? second_word(*each) : name);
        put_fish_description((*each)->summary);
        printf("complete -c heaplapse -n '__heaplapse_in \"%s\"'", name);
        put_fish_values((*each)->operands);
        putchar('\n');
        for (flag_iterator iterator = {.of = *each}; next_flag(&iterator);) {
            printf("complete -c heaplapse -n '__heaplapse_in \"%s\"' -l %s%s", name, iterator.current.name,
                   iterator.current.form ? " -r" : "");
            if (iterator.current.form) put_fish_values(iterator.current.form);
            put_fish_description(iterator.current.help);
        }
    }
}

static int run(const invocation *call) {
    static void (*const printers[])(void) = {print_bash, print_zsh, print_fish};
    uint64_t shell = 0;
    if (!parse_choice(SHELLS, call->operands[0], &shell))
        return usage_error(call, "completions takes " SHELLS ", not '%s'", call->operands[0]);
    printers[shell]();
    return EXIT_DONE;
}

const command completions_command = {.name = "completions",
                                     .operands = SHELLS,
                                     .operand_count = 1,
                                     .summary = "Print a shell's completions",
                                     .examples = "  source <(heaplapse completions bash)\n",
                                     .flags = (const flag[]){{0}},
                                     .run = run};
