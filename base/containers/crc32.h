#ifndef BASE_CONTAINERS_CRC32_H
#define BASE_CONTAINERS_CRC32_H

#include <stddef.h>
#include <stdint.h>

/* The CRC-32 of gzip and PNG. */
uint32_t crc32_of(const void *bytes, size_t size);

#endif
