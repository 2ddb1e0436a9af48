/* The viewer's layout and colours. A browser would keep them apart for each port, so they lie in the user's
 * configuration folder. */
#ifndef CLI_VIEW_SETTINGS_H
#define CLI_VIEW_SETTINGS_H

#include "base/text/error.h"

#include <jansson.h>

/* An empty object if there are none. */
json_t *settings_load(void);
bool settings_save(const json_t *settings, hl_error *error);

#endif
