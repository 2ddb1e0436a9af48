#include "agent/engines/direct/hotspot/oop_storage.h"

#include <fcntl.h>
#include <link.h>
#include <unistd.h>

/* An OopStorage begins with its name and its array of blocks. A block has 64 slots and then a bit for each
 * that is in use. */
enum { ARRAY_AT = 8, BLOCK_COUNT_AT = 8, BLOCKS_AT = 24, BLOCK_SLOTS = 64 };

enum { NEIGHBOURHOOD = 16 * WORD_BYTES };

typedef struct search {
    const char *name;
    address jni_variable; /* JNIHandles::_global_handles */
    int pipe[2];
    address found;
} search;

/* Through a pipe, a bad address is an error and not a crash. */
static bool try_read(const search *state, address place, void *out, size_t bytes) {
    ssize_t written = write(state->pipe[1], memory_at(place), bytes);
    return written > 0 && read(state->pipe[0], out, (size_t)written) == (ssize_t)bytes;
}

static bool is_named(const search *state, address store, const char *name) {
    address text = 0;
    char found[32];
    return try_read(state, store, &text, sizeof text) && try_read(state, text, found, strlen(name) + 1) &&
           memcmp(found, name, strlen(name) + 1) == 0;
}

static void search_around(search *state, address middle) {
    for (address at = middle - NEIGHBOURHOOD; at <= middle + NEIGHBOURHOOD; at += WORD_BYTES) {
        if (is_named(state, read_word(at), state->name)) state->found = read_word(at);
    }
}

/* No table exports it. It stands near the store of JNI globals in OopStorageSet::_storages, which lies
 * in the same segment as the variable that names that one. */
static int search_library(struct dl_phdr_info *library, size_t size, void *context) {
    (void)size;
    search *state = context;
    for (size_t i = 0; i < library->dlpi_phnum; i++) {
        address start = (library->dlpi_addr + library->dlpi_phdr[i].p_vaddr) & ~(address)(WORD_BYTES - 1);
        address end = start + library->dlpi_phdr[i].p_memsz;
        if (library->dlpi_phdr[i].p_type != PT_LOAD || state->jni_variable < start ||
            state->jni_variable >= end)
            continue;
        for (address at = start + NEIGHBOURHOOD; at + NEIGHBOURHOOD < end; at += WORD_BYTES) {
            if (read_word(at) == read_word(state->jni_variable)) search_around(state, at);
        }
        return 1;
    }
    return 0;
}

address oop_storage_find(const jvm *vm, const char *name) {
    vm_tables tables = vm_tables_open(*vm->ti);
    search state = {name, .jni_variable = vm_static_address(&tables, "JNIHandles", "_global_handles")};
    if (state.jni_variable == 0 || pipe2(state.pipe, O_CLOEXEC) != 0) return 0;
    dl_iterate_phdr(search_library, &state);
    close(state.pipe[0]);
    close(state.pipe[1]);
    return state.found;
}

void oop_storage_visit(address store, void (*visit)(void *context, address object), void *context) {
    address array = read_word(store + ARRAY_AT);
    for (uint64_t i = 0; i < read_word(array + BLOCK_COUNT_AT); i++) {
        address block = read_word(array + BLOCKS_AT + i * WORD_BYTES);
        for (uint64_t used = read_word(block + (address)BLOCK_SLOTS * WORD_BYTES); used != 0;
             used &= used - 1) {
            address object = read_word(block + (address)__builtin_ctzll(used) * WORD_BYTES);
            if (object != 0) visit(context, object);
        }
    }
}
