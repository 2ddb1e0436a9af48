#include "cli/attach/interrupts.h"

#include <signal.h>
#include <stddef.h>

static sigset_t interrupts(void) {
    sigset_t set;
    sigemptyset(&set);
    sigaddset(&set, SIGINT);
    sigaddset(&set, SIGTERM);
    sigaddset(&set, SIGHUP);
    return set;
}

void defer_interrupts(void) {
    sigset_t set = interrupts();
    sigprocmask(SIG_BLOCK, &set, NULL);
}

bool is_interrupted(void) {
    sigset_t pending;
    sigpending(&pending);
    return sigismember(&pending, SIGINT) || sigismember(&pending, SIGTERM) || sigismember(&pending, SIGHUP);
}

void allow_interrupts(void) {
    sigset_t set = interrupts();
    sigprocmask(SIG_UNBLOCK, &set, NULL);
}
