/* Follows any GCspy server. */
#ifndef GCSPY_CLIENT_H
#define GCSPY_CLIENT_H

#include "gcspy/updates.h"

/* Takes over the connection, and reads into the reader until the server shuts down, a callback returns false,
 * or `stop_fd` (-1 for none) becomes readable. It never leaves the program paused. */
bool gcspy_follow(int connection, update_reader *reader, int stop_fd, bool pauses_at_start, hl_error *error);

#endif
