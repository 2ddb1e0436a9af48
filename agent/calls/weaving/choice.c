#include "agent/calls/weaving/choice.h"

#include "agent/calls/names.h"
#include "agent/jvm/log.h"
#include "base/containers/id_map.h"
#include "base/text/pattern.h"

#include <limits.h>
#include <pthread.h>
#include <stdatomic.h>
#include <stdio.h>
#include <string.h>

enum { MOST_MESSAGES = 10 };

/* The hooks run on these, or they run while a thread is not quite itself. */
static const char never_traced[] =
    "java.heaplapse.* java.lang.Object java.lang.Class java.lang.System* java.lang.Thread java.lang.Thread$* "
    "java.lang.VirtualThread* jdk.internal.vm.*";

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static char chosen[PATH_MAX];
static id_map left_alone;
static atomic_uint messages;

void choice_set(const char *patterns) {
    pthread_mutex_lock(&lock);
    snprintf(chosen, sizeof chosen, "%s", patterns);
    id_map_free(&left_alone);
    pthread_mutex_unlock(&lock);
    messages = 0;
}

bool is_chosen(const char *name) {
    pthread_mutex_lock(&lock);
    bool matches = patterns_choose(chosen, name) && !id_map_get(&left_alone, text_key(0, name));
    pthread_mutex_unlock(&lock);
    return matches && !patterns_choose(never_traced, name);
}

bool is_chosen_by_name(const char *name) {
    bool is_named = false;
    pthread_mutex_lock(&lock);
    for (const char *at = chosen; !is_named && (at = strstr(at, name)); at++)
        is_named = (at == chosen || strchr(PATTERN_SEPARATORS, at[-1])) &&
                   strchr(PATTERN_SEPARATORS, at[strlen(name)]);
    pthread_mutex_unlock(&lock);
    return is_named;
}

void report_skipped(uint32_t owner, const char *owner_name, const char *method, const char *descriptor,
                    const char *obstacle) {
    bool is_new = false;
    names_method((traced_method){owner, 0}, method, descriptor, obstacle, &is_new);
    unsigned earlier = is_new ? messages++ : MOST_MESSAGES;
    if (earlier < MOST_MESSAGES)
        log_line("not tracing %.200s.%.100s: %s%s", owner_name, method, obstacle,
                 earlier == MOST_MESSAGES - 1 ? ". heaplapse calls lists any others" : "");
}

void leave_alone(uint32_t type, const char *name, const char *obstacle) {
    report_skipped(type, name, "*", "", obstacle);
    pthread_mutex_lock(&lock);
    id_map_put(&left_alone, text_key(0, name), 1);
    pthread_mutex_unlock(&lock);
}
