#include "base/containers/crc32.h"

#include <pthread.h>

/* tables[k][b] is the effect of byte b followed by k more bytes. */
static uint32_t tables[8][256];
static pthread_once_t tables_built = PTHREAD_ONCE_INIT;

static void build_tables(void) {
    for (uint32_t byte = 0; byte < 256; byte++) {
        uint32_t crc = byte;
        for (int k = 0; k < 8; k++) {
            for (int bit = 0; bit < 8; bit++) crc = (crc >> 1) ^ (crc & 1 ? 0xedb88320 : 0);
            tables[k][byte] = crc;
        }
    }
}

uint32_t crc32_of(const void *bytes, size_t size) {
    pthread_once(&tables_built, build_tables);
    const uint8_t *at = bytes;
    uint32_t crc = UINT32_MAX;
    for (; size >= 8; size -= 8, at += 8) {
        crc = tables[7][(crc ^ at[0]) & 0xff] ^ tables[6][((crc >> 8) ^ at[1]) & 0xff] ^
              tables[5][((crc >> 16) ^ at[2]) & 0xff] ^ tables[4][(crc >> 24) ^ at[3]] ^ tables[3][at[4]] ^
              tables[2][at[5]] ^ tables[1][at[6]] ^ tables[0][at[7]];
    }
    for (; size > 0; size--) crc = (crc >> 8) ^ tables[0][(crc ^ *at++) & 0xff];
    return ~crc;
}
