#include "agent/engines/direct/stacks/stack_chunks.h"

#include "agent/engines/direct/hotspot/fields.h"

/* Of a chunk's flags, three only tell that a collector has met it (oops/stackChunkOop.hpp). */
enum { MET_BY_COLLECTOR = 2 | 4 | 8, HAS_BITMAP = 16 };

void chunk_reader_open(chunk_reader *reader, const hotspot *spot, const jvm *vm) {
    *reader = (chunk_reader){.spot = spot};
    if (spot->version >= 21) oop_maps_open(&reader->maps, vm_tables_open(*vm->ti), spot->version);
}

void chunk_reader_free(chunk_reader *reader) {
    oop_maps_free(&reader->maps);
    array_free(&reader->references);
}

/* Compiled code may leave the base of compressed pointers for null, and that lies outside the heap. */
static bool add(chunk_reader *reader, address target) {
    return !is_in_heap(reader->spot, target) || array_push(&reader->references, target);
}

/* A collector that moves a chunk leaves a bit after the stack for each place that holds a reference, and
 * compresses those (oops/instanceStackChunkKlass.inline.hpp). */
static bool read_by_bitmap(chunk_reader *reader, address stack, uint64_t sp, uint64_t size) {
    uint32_t place_bytes = reader->spot->reference_bytes;
    uint64_t first = (sp - LINK_WORDS) * WORD_BYTES / place_bytes;
    uint64_t end = size * WORD_BYTES / place_bytes;
    for (uint64_t word = first / 64; word * 64 < end; word++) {
        for (uint64_t bits = read_word(stack + (size + word) * WORD_BYTES); bits != 0; bits &= bits - 1) {
            uint64_t place = word * 64 + (uint64_t)__builtin_ctzll(bits);
            if (place >= first && place < end &&
                !add(reader, read_reference(reader->spot, stack + place * place_bytes)))
                return false;
        }
    }
    return true;
}

/* The frames must end exactly at the bottom (runtime/stackChunkFrameStream.inline.hpp). */
static bool read_by_oop_maps(chunk_reader *reader, address stack, uint64_t sp, uint64_t bottom,
                             uint64_t size) {
    while (sp < bottom) {
        address frame = stack + sp * WORD_BYTES;
        frame_map map = oop_maps_find(&reader->maps, read_word(frame - WORD_BYTES));
        if (map.frame_words == 0) return false;
        for (uint32_t i = 0; i < map.slot_count; i++) {
            oop_slot slot = reader->maps.slots.items[map.first_slot + i];
            address place = frame + (address)(intptr_t)slot.offset;
            if (place >= stack + size * WORD_BYTES ||
                !add(reader, slot.is_narrow ? read_reference(reader->spot, place) : read_word(place)))
                return false;
        }
        sp += map.frame_words;
    }
    return sp == bottom;
}

/* The first updates of JDK 21 have no `bottom`. */
static void learn_chunks(chunk_reader *reader, address klass) {
    const hotspot *spot = reader->spot;
    reader->parent_at = field_offset(spot, klass, "parent");
    reader->size_at = field_offset(spot, klass, "size");
    reader->sp_at = field_offset(spot, klass, "sp");
    reader->bottom_at = field_offset(spot, klass, "bottom");
    reader->flags_at = field_offset(spot, klass, "flags");
    reader->stack_at = read_u32(klass + spot->meta.layout_helper) & ~(uint32_t)(WORD_BYTES - 1);
}

static bool read_chunk(chunk_reader *reader, address chunk) {
    if (reader->stack_at == 0) learn_chunks(reader, klass_of(reader->spot, chunk));
    if (!reader->parent_at || !reader->size_at || !reader->sp_at || !reader->flags_at) return false;
    address stack = chunk + reader->stack_at;
    uint32_t size = read_u32(chunk + reader->size_at);
    uint32_t sp = read_u32(chunk + reader->sp_at);
    uint8_t flags = read_u8(chunk + reader->flags_at);
    if (sp < LINK_WORDS || sp > size) return false;
    if (flags & HAS_BITMAP) return read_by_bitmap(reader, stack, sp, size);
    return (flags & ~MET_BY_COLLECTOR) == 0 && reader->bottom_at != 0 &&
           read_by_oop_maps(reader, stack, sp, read_u32(chunk + reader->bottom_at), size);
}

/* VirtualThread declares `cont`, and a superclass of that object declares `tail`. */
static uint32_t inherited_offset(const hotspot *spot, address object, const char *name) {
    uint32_t offset = 0;
    for (address klass = klass_of(spot, object); offset == 0 && klass != 0; klass = klass_super(spot, klass))
        offset = field_offset(spot, klass, name);
    return offset;
}

bool chunk_reader_read(chunk_reader *reader, address virtual_thread) {
    const hotspot *spot = reader->spot;
    reader->references.count = 0;
    if (reader->continuation_at == 0)
        reader->continuation_at = inherited_offset(spot, virtual_thread, "cont");
    address continuation =
        reader->continuation_at ? read_reference(spot, virtual_thread + reader->continuation_at) : 0;
    if (continuation != 0 && reader->tail_at == 0)
        reader->tail_at = inherited_offset(spot, continuation, "tail");
    if (continuation == 0 || reader->tail_at == 0) return false;
    for (address chunk = read_reference(spot, continuation + reader->tail_at); chunk != 0;
         chunk = read_reference(spot, chunk + reader->parent_at)) {
        if (!read_chunk(reader, chunk)) return false;
    }
    return true;
}
