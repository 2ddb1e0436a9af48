#include "tests/fuzz/hprof_sample.h"

#include <stdio.h>

int main(void) {
    buffer file = {0};
    put_hprof_sample(&file, true, 0);
    bool ok = fwrite(file.bytes, file.size, 1, stdout) == 1;
    buffer_free(&file);
    return !ok;
}
