/* libFuzzer target for the class-file reader and the rewriter. What it writes must be readable in turn. */
#include "agent/bytecode/class_rewriter.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

static uint32_t number_all(void *context, const method_facts *facts) {
    (void)context;
    return (uint32_t)(cursor_left(&facts->name) + cursor_left(&facts->chained_class));
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    class_file file;
    class_file again = {0};
    buffer out = {0};
    if (class_file_open(&file, data, size) && class_rewrite(&out, &file, number_all, NULL) &&
        !class_file_open(&again, out.bytes, out.size))
        abort();
    class_file_close(&again);
    class_file_close(&file);
    buffer_free(&out);
    return 0;
}
