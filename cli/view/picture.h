/* One space at one event, as the viewer takes it: a 32-bit length, that much JSON, padding to four bytes, the
 * 32-bit values of each stream, and a control byte for each tile. Numbers are little-endian, and the whole is
 * deflated. */
#ifndef CLI_VIEW_PICTURE_H
#define CLI_VIEW_PICTURE_H

#include "gcspy/model.h"

/* The caller frees it. */
buffer picture_of(const gcspy_space *space);

#endif
