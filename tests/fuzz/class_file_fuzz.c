/* libFuzzer target for the class-file reader and the rewriter. What it writes must be readable in turn. */
#include "agent/calls/bytecode/class_rewriter.h"
#include "agent/calls/bytecode/method_parameters.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

static uint32_t number_all(void *context, const method_facts *facts) {
    (void)context;
    return (uint32_t)(cursor_left(&facts->name) + cursor_left(&facts->chained_class));
}

static const parameter_list *name_one(void *context, cursor name, cursor descriptor) {
    static parameter one = {"name", 0};
    static const parameter_list list = {&one, 1, 1};
    (void)context, (void)name, (void)descriptor;
    return &list;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    class_file file;
    class_file again = {0};
    buffer out = {0};
    bool is_written =
        class_file_open(&file, data, size) && (size % 4 ? class_rewrite(&out, &file, number_all, NULL)
                                                        : class_add_parameters(&out, &file, name_one, NULL));
    if (is_written && !class_file_open(&again, out.bytes, out.size)) abort();
    class_file_close(&again);
    class_file_close(&file);
    buffer_free(&out);
    return 0;
}
