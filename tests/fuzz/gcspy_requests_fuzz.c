/* libFuzzer target for what a client sends. The input is messages with their lengths. */
#include "gcspy/requests.h"

#include <stdlib.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    enum { EVENTS = 3 };
    client_wishes wishes = {0};
    for (cursor in = cursor_over(data, size); cursor_left(&in) > WIRE_LENGTH_BYTES;) {
        uint32_t length = wire_take_count(&in, WIRE_LENGTH_BYTES, cursor_left(&in) - WIRE_LENGTH_BYTES);
        if (!requests_take(&wishes, cursor_over(in.at, length), EVENTS)) break;
        in.at += length;
        for (int i = 0; i < EVENTS; i++) {
            if (wishes.filters[i].period == 0 || wishes.filters[i].delay_ms > MAX_DELAY_MS) abort();
        }
    }
    return 0;
}
