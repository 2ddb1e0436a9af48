#include "agent/jvm/resources.h"

#include "agent/jvm/perf_counters.h"
#include "base/os/spare_memory.h"
#include "base/os/usage.h"

/* A class's record with its name, and its row in the writer. */
enum { BYTES_PER_CLASS = 400 };

static void find_heap(resource_gauge *gauge, vm_tables tables) {
    address heap_at = vm_static_address(&tables, "Universe", "_collectedHeap");
    uint32_t reserved_at = vm_field_offset(&tables, "CollectedHeap", "_reserved");
    uint32_t start_at = vm_field_offset(&tables, "MemRegion", "_start");
    uint32_t words_at = vm_field_offset(&tables, "MemRegion", "_word_size");
    if (tables.is_incomplete) return;
    gauge->heap_start = read_word(read_word(heap_at) + reserved_at + start_at);
    gauge->heap_bytes = read_word(read_word(heap_at) + reserved_at + words_at) * WORD_BYTES;
}

void resource_gauge_open(resource_gauge *gauge, const jvm *vm) {
    vm_tables tables = vm_tables_open(*vm->ti);
    gauge->metaspace = perf_counter_address(tables, "sun.gc.metaspace.capacity");
    gauge->heap_is_shared_memory = vm_flag_is_on(*vm->ti, "UseZGC");
    if (!gauge->heap_is_shared_memory) find_heap(gauge, tables);
}

void resource_gauge_close(resource_gauge *gauge, const jvm *vm) {
    buffer_pools_free(&gauge->pools, vm);
}

/* The agent's own is left out. */
static uint64_t count_threads(const jvm *vm) {
    jint count = 0;
    jthread *threads = NULL;
    if (JVMTI(vm, GetAllThreads, &count, &threads) != JVMTI_ERROR_NONE) return 0;
    for (jint i = 0; i < count; i++) jvm_release(vm, threads[i]);
    jvm_deallocate(vm, threads);
    return count > 0 ? (uint64_t)count - 1 : 0;
}

static void read_resident(const resource_gauge *gauge, heap_usage heap, hl_resources *figures) {
    uint64_t in_heap = resident_bytes_in(gauge->heap_start, gauge->heap_bytes);
    resident_set set = resident_set_read();
    if (set.anonymous == 0) return;
    if (gauge->heap_is_shared_memory) {
        /* ZGC allocates all that it commits. The kernel's count has a page once for each of up to three
         * mappings. */
        figures->resident_heap_bytes = heap.committed;
        figures->resident_bytes = set.anonymous + heap.committed;
        figures->resident_file_bytes = set.file;
        return;
    }
    figures->resident_bytes = set.anonymous + set.huge;
    figures->resident_heap_bytes = in_heap <= figures->resident_bytes ? in_heap : 0;
    figures->resident_file_bytes = set.file + set.shared;
}

uint64_t resident_outside_heap(const resource_gauge *gauge) {
    hl_resources figures = {0};
    read_resident(gauge, (heap_usage){0}, &figures);
    return figures.resident_bytes - figures.resident_heap_bytes;
}

hl_resources resource_gauge_read(const resource_gauge *gauge, const class_table *classes, heap_usage heap,
                                 uint64_t engine_bytes) {
    hl_resources figures = {.heap_max = heap.max < INT64_MAX ? heap.max : 0,
                            .metaspace_bytes = gauge->metaspace ? read_word(gauge->metaspace) : 0,
                            .classes = classes_count_listed(classes),
                            .threads = count_threads(classes->vm),
                            .descriptors = open_descriptors(),
                            .descriptor_limit = descriptor_limit(),
                            .agent_bytes = engine_bytes + classes->loaded.count * BYTES_PER_CLASS,
                            .memory_limit = memory_limit("")};
    read_resident(gauge, heap, &figures);
    buffer_pools_read(&gauge->pools, classes->vm, &figures);
    uint64_t outside_heap = figures.resident_bytes - figures.resident_heap_bytes;
    if (figures.agent_bytes > outside_heap) figures.agent_bytes = outside_heap;
    return figures;
}
