#include "cli/view/question.h"

#include "cli/view/subcommand.h"

#include <string.h>

bool reads_gc_log(const char *analysis) {
    return strcmp(analysis, "gclog") == 0;
}

void question_put_word(buffer *words, const char *word) {
    buffer_put(words, word, strlen(word) + 1);
}

void question_begin(buffer *words, const char *analysis) {
    question_put_word(words, analysis);
    question_put_word(words, reads_gc_log(analysis) ? "--chart" : "--json");
}

void question_put_flag(buffer *words, const char *name, const char *value) {
    buffer_put_string(words, "--");
    buffer_put_string(words, name);
    buffer_put_byte(words, '=');
    question_put_word(words, value);
}

void question_put_files(buffer *words, const char *analysis, const subject *files) {
    question_put_word(words, "--");
    if (!reads_gc_log(analysis)) question_put_word(words, path_of_held(files->fd).text);
    for (size_t i = 0; reads_gc_log(analysis) && i < files->logs.all.count; i++)
        question_put_word(words, path_of_held(files->logs.all.items[i].fd).text);
}
