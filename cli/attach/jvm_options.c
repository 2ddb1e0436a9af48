#include "cli/attach/jvm_options.h"

#include "base/os/small_file.h"
#include "base/text/text.h"

#include <ctype.h>
#include <fcntl.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

enum { MAX_FILE_BYTES = 16 << 20 };

/* A list of words has a NUL after each. */
#define EACH_WORD(word, list)                                                     \
    for (const char *(word) = (const char *)(list)->bytes;                        \
         (list)->size > 0 && (word) < (const char *)(list)->bytes + (list)->size; \
         (word) += strlen(word) + 1)

static void put_word(buffer *words, const char *word) {
    buffer_put(words, word, strlen(word) + 1);
}

/* Blanks part words unless they are quoted, and # at the start of one begins a comment. */
static void split(buffer *words, const char *text) {
    while (text && *(text += strspn(text, " \t\r\n\f\v"))) {
        if (*text == '#') {
            text += strcspn(text, "\r\n");
            continue;
        }
        for (char quote = 0; *text && (quote || !isspace((unsigned char)*text)); text++) {
            if (quote ? *text == quote : *text == '"' || *text == '\'') {
                quote = (char)(quote ? 0 : *text);
            } else {
                buffer_put_byte(words, (uint8_t)*text);
            }
        }
        buffer_put_byte(words, 0);
    }
}

/* Only a plain file is opened for reading, since a pipe or a device could block or lose data. */
static void split_file(buffer *words, const target *process, const char *path) {
    buffer name = {0};
    buffer_put_string(&name, process->proc);
    buffer_put_string(&name, "/cwd/");
    buffer_put_string(&name, path);
    int fd = *path == '/' ? target_open_path(process, path, O_PATH)
                          : open(buffer_string(&name), O_PATH | O_CLOEXEC);
    struct stat file;
    buffer contents = {0};
    if (fd >= 0 && fstat(fd, &file) == 0 && S_ISREG(file.st_mode) && file.st_size > 0 &&
        file.st_size <= MAX_FILE_BYTES)
        split(words, small_file_read(&contents, "", path_of_fd(fd).text + 1));
    if (fd >= 0) close(fd);
    buffer_free(&contents);
    buffer_free(&name);
}

static void split_variable(buffer *words, const target *process, const char *name_and_sign) {
    buffer all = {0};
    if (!small_file_read(&all, process->proc, "environ")) all.size = 0;
    EACH_WORD(variable, &all) {
        if (text_starts_with(variable, name_and_sign)) split(words, variable + strlen(name_and_sign));
    }
    buffer_free(&all);
}

static bool takes_separate_value(const char *option) {
    if (strcmp(option, "-cp") == 0 || strcmp(option, "-classpath") == 0 || strcmp(option, "-p") == 0)
        return true;
    bool is_bare = strcmp(option, "--module") == 0 || strcmp(option, "--enable-preview") == 0 ||
                   strcmp(option, "--show-version") == 0;
    return text_starts_with(option, "--") && !strchr(option, '=') && !is_bare;
}

/* What the launcher makes of its arguments. Zeroed to begin with. */
typedef struct launch {
    buffer options;
    buffer main; /* empty until it is met; all that follows is the program's */
    bool awaits_value;
} launch;

static void take_argument(launch *parsed, const char *word) {
    if (parsed->main.size > 0) return;
    bool is_value = parsed->awaits_value;
    parsed->awaits_value = !is_value && takes_separate_value(word);
    if (is_value) return;
    if (text_starts_with(word, "--module=")) word += strlen("--module=");
    put_word(*word == '-' ? &parsed->options : &parsed->main, word);
}

/* Another launcher than java has arguments of its own making, so all may be options, and it is its own main.
 */
static void read_launch(launch *parsed, const target *process) {
    buffer line = {0};
    const char *program = small_file_read(&line, process->proc, "cmdline");
    if (program && strcmp(basename(program), "java") != 0) {
        buffer_put(&parsed->options, line.bytes, line.size + 1);
    } else if (program) {
        buffer arguments = {0};
        split_variable(&arguments, process, "JDK_JAVA_OPTIONS=");
        EACH_WORD(word, &line) {
            if (word != program) put_word(&arguments, word);
        }
        EACH_WORD(word, &arguments) {
            buffer in_file = {0};
            if (*word != '@') take_argument(parsed, word);
            if (*word == '@' && parsed->main.size == 0) split_file(&in_file, process, word + 1);
            EACH_WORD(each, &in_file) take_argument(parsed, each);
            buffer_free(&in_file);
        }
        buffer_free(&arguments);
    }
    if (program && parsed->main.size == 0) put_word(&parsed->main, basename(program));
    buffer_free(&line);
}

static void launch_free(launch *parsed) {
    buffer_free(&parsed->options);
    buffer_free(&parsed->main);
}

/* In the order in which HotSpot applies them (Arguments::parse in runtime/arguments.cpp). */
bool jvm_has_option(const target *process, const char *on, const char *off) {
    static const char file_option[] = "-XX:VMOptionsFile=";
    launch parsed = {0};
    split_variable(&parsed.options, process, "JAVA_TOOL_OPTIONS=");
    read_launch(&parsed, process);
    split_variable(&parsed.options, process, "_JAVA_OPTIONS=");
    buffer all = {0};
    EACH_WORD(option, &parsed.options) {
        put_word(&all, option);
        if (text_starts_with(option, file_option)) split_file(&all, process, option + strlen(file_option));
    }
    bool is_on = false;
    EACH_WORD(option, &all) is_on = strcmp(option, on) == 0 || (is_on && !(off && strcmp(option, off) == 0));
    buffer_free(&all);
    launch_free(&parsed);
    return is_on;
}

void jvm_put_main(buffer *out, const target *process) {
    launch parsed = {0};
    read_launch(&parsed, process);
    buffer_put_string(out, buffer_string(&parsed.main));
    launch_free(&parsed);
}
