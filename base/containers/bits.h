/* An array of words as a bit for each number. */
#ifndef BASE_CONTAINERS_BITS_H
#define BASE_CONTAINERS_BITS_H

#include <stdbool.h>
#include <stdint.h>

static inline bool has_bit(const uint64_t *bits, uint64_t number) {
    return bits[number / 64] >> number % 64 & 1;
}

static inline void set_bit(uint64_t *bits, uint64_t number) {
    bits[number / 64] |= UINT64_C(1) << number % 64;
}

#endif
