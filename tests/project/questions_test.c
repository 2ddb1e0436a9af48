/* What derives from the table of questions. */
#include "query/question.h"
#include "query/typescript.h"
#include "tests/support/synthetic.h"

SCRATCH_SUITE(questions);

Test(questions, the_viewers_types_are_those_of_the_table) {
    buffer *types = scratch_buffer();
    typescript_put(types);
    write_file(BUILD_FOLDER "/questions.ts", types->bytes, types->size);
    cr_expect(strcmp(file_text(SOURCE_FOLDER "/viewer/src/api/questions.ts"), buffer_string(types)) == 0,
              "the table has changed: cp " BUILD_FOLDER "/questions.ts " SOURCE_FOLDER "/viewer/src/api/");
}

Test(questions, each_is_a_command_with_its_parameters_as_options) {
    for (const question *const *each = all_questions; *each; each++) {
        const char *help = succeeds(heaplapse("%s --help", (*each)->name));
        size_t count = 0;
        for (const parameter *one = (*each)->parameters; one->name; one++, count++) {
            if (one->help) expect_contains(help, text_of("  --%s ", one->name));
        }
        cr_expect_lt(count, MOST_PARAMETERS);
    }
}
