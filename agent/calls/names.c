#include "agent/calls/names.h"

#include "base/containers/id_map.h"
#include "base/os/clock.h"
#include "format/events/type_name.h"

#include <stdatomic.h>
#include <string.h>

enum { INDEX_BITS = 22, GENERATIONS = 1 << (31 - INDEX_BITS), CHUNK = 1 << 11, MOST_TEXT_BYTES = 256 << 20 };

typedef struct entry {
    traced_method facts;
    hl_call_class type; /* one of these two; its number is 0 until it is published */
    hl_call_method method;
} entry;

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static atomic_uint recordings;
static atomic_uint generation;
static atomic_uint entry_count;

static struct names {
    bool is_open;
    entry *chunks[(1 << INDEX_BITS) / CHUNK]; /* never moved, so that they can be read without the lock */
    id_map numbers;                           /* by a hash of the names */
    ARRAY(char *) texts;
    size_t text_bytes;
    ARRAY(uint32_t) skipped;
    uint32_t published_classes; /* these are the recorder's own */
    uint32_t published_methods;
} names;

void names_open(void) {
    pthread_mutex_lock(&lock);
    /* Another copy of the agent may have been here before. */
    generation = 1 + (generation ? generation : (unsigned)unix_ms()) % (GENERATIONS - 1);
    recordings++;
    names.is_open = true;
    pthread_mutex_unlock(&lock);
}

void names_close(void) {
    pthread_mutex_lock(&lock);
    for (size_t i = 0; i < COUNT_OF(names.chunks); i++) free(names.chunks[i]);
    for (size_t i = 0; i < names.texts.count; i++) free(names.texts.items[i]);
    id_map_free(&names.numbers);
    array_free(&names.texts);
    array_free(&names.skipped);
    entry_count = 0;
    memset(&names, 0, sizeof names);
    pthread_mutex_unlock(&lock);
}

bool number_is_current(uint32_t number) {
    return number >> INDEX_BITS == generation && number % (1 << INDEX_BITS) < entry_count;
}

uint32_t names_recording(void) {
    return recordings;
}

static entry *entry_of(uint32_t number) {
    uint32_t index = number % (1 << INDEX_BITS);
    return &names.chunks[index / CHUNK][index % CHUNK];
}

const traced_method *names_facts(uint32_t method) {
    return &entry_of(method)->facts;
}

static const char *keep(const char *text) {
    names.text_bytes += strlen(text);
    char *copy = strdup(text);
    if (copy && array_push(&names.texts, copy)) return copy;
    free(copy);
    return "?";
}

static uint32_t find_or_add(uint64_t hash, bool *is_new) {
    uint32_t number = (uint32_t)id_map_get(&names.numbers, hash);
    *is_new = false;
    if (number != 0 || !names.is_open || entry_count == 1 << INDEX_BITS || names.text_bytes > MOST_TEXT_BYTES)
        return number;
    entry **chunk = &names.chunks[entry_count / CHUNK];
    if (!*chunk) *chunk = calloc(CHUNK, sizeof **chunk);
    number = generation << INDEX_BITS | entry_count;
    *is_new = *chunk && id_map_put(&names.numbers, hash, number);
    entry_count += *is_new;
    return *is_new ? number : 0;
}

uint32_t names_class(const char *name, const char *superclass) {
    bool is_new = false;
    pthread_mutex_lock(&lock);
    uint32_t number = find_or_add(text_key(0, name), &is_new);
    hl_call_class *type = number ? &entry_of(number)->type : NULL;
    if (is_new && type) *type = (hl_call_class){.name = keep(name), .superclass = ""};
    if (type && superclass && *superclass && !*type->superclass && type->number == 0)
        type->superclass = keep(superclass);
    pthread_mutex_unlock(&lock);
    return number;
}

uint32_t names_method(traced_method facts, const char *name, const char *descriptor, const char *obstacle,
                      bool *is_new) {
    uint64_t hash =
        text_key(text_key(pair_key(facts.owner, facts.chained_class), name), descriptor) + (obstacle ? 2 : 0);
    *is_new = false;
    pthread_mutex_lock(&lock);
    uint32_t number = number_is_current(facts.owner) ? find_or_add(hash, is_new) : 0;
    if (*is_new) {
        *entry_of(number) = (entry){facts, .method = {.name = keep(name),
                                                      .descriptor = keep(descriptor),
                                                      .skipped = obstacle ? obstacle : ""}};
        if (obstacle) (void)array_push(&names.skipped, number);
    }
    pthread_mutex_unlock(&lock);
    return number;
}

const hl_call_class *names_publish_class(uint32_t type, const hub *listeners) {
    hl_call_class *described = &entry_of(type)->type;
    if (described->number != 0) return described;
    pthread_mutex_lock(&lock);
    described->number = ++names.published_classes;
    pthread_mutex_unlock(&lock);
    return hub_call_class_def(listeners, described) ? described : NULL;
}

const hl_call_method *names_publish_method(uint32_t method, const hub *listeners) {
    hl_call_method *described = &entry_of(method)->method;
    if (described->number != 0) return described;
    described->owner = names_publish_class(names_facts(method)->owner, listeners);
    described->number = ++names.published_methods;
    return described->owner && hub_call_method_def(listeners, described) ? described : NULL;
}

bool names_publish_skipped(const hub *listeners) {
    for (;;) {
        pthread_mutex_lock(&lock);
        uint32_t method = names.skipped.count ? names.skipped.items[--names.skipped.count] : 0;
        pthread_mutex_unlock(&lock);
        if (method == 0) return true;
        if (!names_publish_method(method, listeners)) return false;
    }
}

bool class_name_put(buffer *out, const jvm *vm, jclass type) {
    char *signature = NULL;
    bool is_hidden = type && JVMTI(vm, GetClassSignature, type, &signature, NULL) == JVMTI_ERROR_NONE &&
                     type_name_put(out, signature);
    jvm_deallocate(vm, signature);
    return is_hidden;
}

uint32_t type_number(const jvm *vm, jclass type) {
    jlong tag = 0;
    JVMTI(vm, GetTag, type, &tag);
    jlong recording = (jlong)names_recording() << 32;
    if (tag > recording) return (uint32_t)tag;
    buffer texts[2] = {0};
    jclass superclass = JNI(vm, GetSuperclass, type);
    class_name_put(&texts[0], vm, type);
    class_name_put(&texts[1], vm, superclass);
    jvm_release(vm, superclass);
    uint32_t number = texts[0].size ? names_class(buffer_string(&texts[0]), buffer_string(&texts[1])) : 0;
    buffer_free(&texts[0]);
    buffer_free(&texts[1]);
    JVMTI(vm, SetTag, type, recording | number);
    return number;
}
