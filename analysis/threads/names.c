#include "analysis/threads/names.h"

#include <string.h>

#define DIGITS "0123456789"

uint64_t differing_numbers(const char *one, const char *other) {
    uint64_t differing = 0;
    for (uint64_t bit = 1; *one || *other; bit <<= 1) {
        size_t letters = strcspn(one, DIGITS);
        if (strcspn(other, DIGITS) != letters || strncmp(one, other, letters) != 0) return 0;
        one += letters;
        other += letters;
        size_t digits = strspn(one, DIGITS);
        if (strspn(other, DIGITS) != digits || strncmp(one, other, digits) != 0) differing |= bit;
        one += digits;
        other += strspn(other, DIGITS);
    }
    return differing;
}

void put_with_stars(buffer *out, const char *name, uint64_t differing) {
    for (uint64_t bit = 1; *name; bit <<= 1) {
        size_t letters = strcspn(name, DIGITS);
        size_t digits = strspn(name + letters, DIGITS);
        buffer_put(out, name, differing & bit ? letters : letters + digits);
        if (differing & bit) buffer_put_byte(out, '*');
        name += letters + digits;
    }
}
