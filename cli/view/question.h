/* An analysis of the viewer's files, as the words of the command that answers it. */
#ifndef CLI_VIEW_QUESTION_H
#define CLI_VIEW_QUESTION_H

#include "base/containers/buffer.h"
#include "cli/view/subject.h"

/* Each word ends with NUL. Flags may be added between these two. */
void question_begin(buffer *words, const char *analysis);
void question_put_files(buffer *words, const char *analysis, const subject *files);
void question_put_flag(buffer *words, const char *name, const char *value);
void question_put_word(buffer *words, const char *word);

bool reads_gc_log(const char *analysis);

#endif
