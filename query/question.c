#include "query/question.h"

#include <string.h>

#define QUESTION_ADDRESS(name) &name##_question,
const question *const all_questions[] = {QUESTIONS(QUESTION_ADDRESS) NULL};

const question *question_named(const char *name) {
    const question *const *each = all_questions;
    while (*each && strcmp((*each)->name, name) != 0) each++;
    return *each;
}

bool is_always_light(const struct query *asked) {
    (void)asked;
    return true;
}
