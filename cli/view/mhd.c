#include "cli/view/mhd.h"

#include <dlfcn.h>

struct mhd_functions mhd;

#define LOAD(name) &&(mhd.name = (__typeof__(mhd.name))dlsym(library, "MHD_" #name))

bool mhd_load(hl_error *error) {
    void *library = dlopen("libmicrohttpd.so.12", RTLD_NOW);
    return (library MHD_FUNCTIONS(LOAD)) ||
           fail(error, HL_UNSUPPORTED,
                "view and watch --metrics need libmicrohttpd (on Debian, the package libmicrohttpd12), "
                "though heaplapse report does not: %s",
                dlerror());
}
