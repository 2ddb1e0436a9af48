#include "base/os/quiet_thread.h"

#include <signal.h>
#include <string.h>

/* musl's default of 128 KiB leaves zstd little room. */
enum { STACK_BYTES = 1 << 20 };

bool quiet_thread_start(pthread_t *thread, const char *name, void *(*run)(void *), void *argument,
                        hl_error *error) {
    sigset_t blocked;
    sigset_t before;
    sigfillset(&blocked);
    sigdelset(&blocked, SIGSEGV);
    sigdelset(&blocked, SIGBUS);
    pthread_attr_t attributes;
    pthread_attr_init(&attributes);
    pthread_attr_setstacksize(&attributes, STACK_BYTES);
    pthread_sigmask(SIG_SETMASK, &blocked, &before);
    int problem = pthread_create(thread, &attributes, run, argument);
    pthread_sigmask(SIG_SETMASK, &before, NULL);
    pthread_attr_destroy(&attributes);
    if (problem != 0) return fail(error, HL_NO_MEMORY, "cannot start a thread: %s", strerror(problem));
    pthread_setname_np(*thread, name);
    return true;
}
