#include "agent/engines/direct/ids/permit.h"

#include "agent/jvm/facts.h"

direct_verdict direct_permit_seek(direct_permit *permit, const jvm *vm, jthread thread) {
    direct_verdict verdict = hotspot_prove(&permit->layout, vm, thread);
    return verdict == DIRECT_FITS ? ledger_open(&permit->book) : verdict;
}

bool direct_would_help(const jvm *vm) {
    enum { LARGE_HEAP_BYTES = 128 << 20 };
    heap_gauge gauge = {0};
    return heap_gauge_open(&gauge, vm, &(hl_error){0}) &&
           heap_gauge_read(&gauge, vm).used >= LARGE_HEAP_BYTES &&
           hotspot_learn(&(hotspot){0}, vm) == DIRECT_FITS;
}
