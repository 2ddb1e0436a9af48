#include "analysis/gc/exhaustion.h"

#include "gclog/scan.h"

/* Survivor spaces and reserves stay empty even in a heap that is out of memory. */
#define FULL_SHARE 0.75
/* ZGC runs beside the program even then, which fills at once what it frees. */
#define FULL_SHARE_OF_ZGC 0.97
#define LEAST_ROOM_SHARE 0.05
/* Unified logging rounds sizes down to this. */
#define SIZE_STEP 0x1p20

static bool is_little(double bytes, heap_state heap) {
    return bytes <= fmax(SIZE_STEP, LEAST_ROOM_SHARE * heap.size);
}

/* Whether the program had to wait for it. Only then has the heap grown as far as it may, and is what remains
 * not just garbage that came while the collector ran. */
static bool is_last_resort(const exhaustion *self, const gc_event *event) {
    static const char other_causes[] =
        "System.gc|Explicit|Diagnostic|Heap Dump|Heap Inspection|Jvmti|WhiteBox|"
        "Metadata|Last ditch|CodeCache|G1 Periodic";
    if (event->collector == ZGC) return self->has_stalled || begins(event->cause, "Allocation Stall");
    if (begins(event->kind, "Pause Degenerated")) return true;
    return event->is_full && !begins_with_any(event->cause, other_causes);
}

static void find(exhaustion *self, heap_state heap) {
    if (!self->is_found) self->found = heap;
    self->is_found = true;
    self->has_passed = false;
}

void exhaustion_add_collection(exhaustion *self, const gc_event *collection, bool is_whole,
                               double allocated) {
    heap_state heap = {collection->at, collection->after, fmax(collection->limit, collection->committed)};
    double freed = fmax(0, fmax(collection->before - heap.bytes, collection->reclaimed));
    /* Shenandoah upgrades a degenerated pause that it finds futile, so one that it let stand must be plainer.
     */
    if (collection->collector == SHENANDOAH && !collection->is_full) freed *= 2;
    bool is_full = heap.bytes >= (collection->collector == ZGC ? FULL_SHARE_OF_ZGC : FULL_SHARE) * heap.size;
    bool is_futile = is_whole && is_full && is_little(freed, heap) && is_last_resort(self, collection);
    self->latest = heap;
    self->has_stalled &= !is_whole;
    self->has_passed |= !is_little(self->found.bytes - heap.bytes, heap);
    self->has_futile &= is_little(allocated - self->allocated, heap) &&
                        is_little(fabs(heap.bytes - self->futile.bytes), heap);
    if (!is_futile) return;
    /* One alone may come as a program loads its data, with room to go on. */
    if (self->has_futile) find(self, self->futile);
    self->futile = heap;
    self->has_futile = true;
    self->allocated = allocated;
}

void exhaustion_add_stall(exhaustion *self, const gc_event *stall) {
    self->has_stalled |= begins(stall->kind, "Allocation Stall");
    if (begins(stall->kind, "Out Of Memory"))
        find(self, (heap_state){stall->at, self->latest.bytes, self->latest.size});
}

void exhaustion_end(exhaustion *self) {
    if (self->has_futile && is_little(self->futile.size - self->futile.bytes, self->futile))
        find(self, self->futile);
}
