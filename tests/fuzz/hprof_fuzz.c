/* libFuzzer target for HPROF, through to the analyses and exports of what it gives. */
#include "tests/fuzz/hprof_check.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    if (check_hprof(data, size) == HL_STOPPED) abort();
    return 0;
}
