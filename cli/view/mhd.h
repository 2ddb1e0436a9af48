/* libmicrohttpd, loaded on first use. It needs a dozen other libraries, and no other command should. */
#ifndef CLI_VIEW_MHD_H
#define CLI_VIEW_MHD_H

#include "base/text/error.h"

#include <microhttpd.h>

// clang-format off
#define MHD_FUNCTIONS(X) \
    X(add_response_header) X(create_response_from_buffer) \
    X(create_response_from_callback) X(destroy_response) X(lookup_connection_value) \
    X(queue_response) X(start_daemon) X(stop_daemon)
// clang-format on

#define MHD_MEMBER(name) __typeof__(MHD_##name) *(name);
extern struct mhd_functions { MHD_FUNCTIONS(MHD_MEMBER) } mhd;

bool mhd_load(hl_error *error);

#endif
