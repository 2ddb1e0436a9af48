#include "agent/engines/direct/hotspot/layout.h"

#include "base/containers/array.h"

static bool flag_is_on(vm_tables tables, const char *name) {
    address value = vm_flag_address(tables, name);
    return value != 0 && read_u8(value);
}

static uint32_t flag_number(vm_tables tables, const char *name, uint32_t otherwise) {
    address value = vm_flag_address(tables, name);
    return value != 0 ? read_u32(value) : otherwise;
}

static address static_word(vm_tables *tables, const char *type, const char *field) {
    address place = vm_static_address(tables, type, field);
    return place ? read_word(place) : 0;
}

static uint32_t static_int(vm_tables *tables, const char *type, const char *field) {
    address place = vm_static_address(tables, type, field);
    return place ? read_u32(place) : 0;
}

/* Whether no thread of the collector's moves an object or writes to a header while the program is paused. */
static bool rests_in_pauses(vm_tables tables, int version) {
    if (flag_is_on(tables, "UseZGC")) return version >= 25 || flag_is_on(tables, "ZGenerational");
    if (flag_is_on(tables, "UseShenandoahGC"))
        return flag_is_on(tables, "ShenandoahSuspendibleWorkers") ||
               vm_flag_address(tables, "ShenandoahSuspendibleWorkers") == 0;
    return flag_is_on(tables, "UseG1GC") || flag_is_on(tables, "UseParallelGC") ||
           flag_is_on(tables, "UseSerialGC");
}

direct_verdict hotspot_judge(const jvm *vm) {
    vm_tables tables = vm_tables_open(*vm->ti);
    int version = jvm_major_version(vm->ti);
#if !defined(__x86_64__) && !defined(__aarch64__)
    return DIRECT_WRONG_PROCESSOR;
#endif
    if (version != 17 && version != 21 && version != 25 && version != 26) return DIRECT_WRONG_VERSION;
    if (!rests_in_pauses(tables, version)) return DIRECT_WRONG_COLLECTOR;
    /* A biased header has a thread where the hash would be. */
    if (flag_is_on(tables, "UseBiasedLocking")) return DIRECT_BIASED_LOCKING;
    return flag_is_on(tables, "UseJVMCICompiler") ? DIRECT_OTHER_COMPILER : DIRECT_FITS;
}

static void learn_heap(hotspot *spot, vm_tables *tables) {
    address heap = static_word(tables, "Universe", "_collectedHeap");
    address reserved = heap + vm_field_offset(tables, "CollectedHeap", "_reserved");
    address start = reserved + vm_field_offset(tables, "MemRegion", "_start");
    address words = reserved + vm_field_offset(tables, "MemRegion", "_word_size");
    if (tables->is_incomplete) return;
    spot->heap_start = read_word(start);
    spot->heap_bytes = read_word(words) * WORD_BYTES;
    spot->alignment = flag_number(*tables, "ObjectAlignmentInBytes", WORD_BYTES);
    spot->reference_bytes = flag_is_on(*tables, "UseCompressedOops") ? 4 : WORD_BYTES;
    bool is_nested = spot->version < 25;
    spot->reference_base = static_word(tables, "CompressedOops", is_nested ? "_narrow_oop._base" : "_base");
    spot->reference_shift = static_int(tables, "CompressedOops", is_nested ? "_narrow_oop._shift" : "_shift");
}

/* No table has the collector's state. Each thread has a copy, first among its members for the collector
 * (runtime/thread.hpp, gc/shenandoah/shenandoahThreadLocalData.hpp). */
static shenandoah_layout learn_shenandoah(vm_tables *tables, int version) {
    address heap = static_word(tables, "Universe", "_collectedHeap");
    uint32_t words_before_state = version >= 25 ? 3 : version >= 21;
    return (shenandoah_layout){
        .regions = read_word(heap + vm_field_offset(tables, "ShenandoahHeap", "_regions")),
        .region_count = read_word(heap + vm_field_offset(tables, "ShenandoahHeap", "_num_regions")),
        .state_at = vm_field_offset(tables, "ShenandoahHeapRegion", "_state"),
        .collected_states = {vm_int_constant(tables, "ShenandoahHeapRegion::_cset"),
                             vm_int_constant(tables, "ShenandoahHeapRegion::_pinned_cset")},
        .thread_list = vm_static_address(tables, "ThreadsSMRSupport", "_java_thread_list"),
        .threads_at = vm_field_offset(tables, "ThreadsList", "_threads"),
        .gc_state_at = vm_type_size(tables, "ThreadShadow") + words_before_state * WORD_BYTES};
}

/* An array's length follows its class (oops/arrayOop.hpp). */
static void learn_class_pointers(hotspot *spot, vm_tables *tables) {
    spot->klass_at = vm_field_offset(tables, "oopDesc", "_metadata._klass");
    spot->klass_mask = UINT64_MAX;
    spot->length_at = spot->klass_at + WORD_BYTES;
    if (!flag_is_on(*tables, "UseCompressedClassPointers")) return;
    bool is_nested = spot->version < 25;
    spot->klass_base =
        static_word(tables, "CompressedKlassPointers", is_nested ? "_narrow_klass._base" : "_base");
    spot->klass_up =
        static_int(tables, "CompressedKlassPointers", is_nested ? "_narrow_klass._shift" : "_shift");
    if (flag_is_on(*tables, "UseCompactObjectHeaders")) {
        spot->klass_at = 0;
        spot->klass_down = (uint32_t)vm_long_constant(tables, "markWord::klass_shift");
        spot->klass_mask = UINT64_MAX << spot->klass_down;
        spot->length_at = WORD_BYTES;
    } else {
        spot->klass_mask = UINT32_MAX;
        spot->length_at = spot->klass_at + 4;
    }
}

/* Bit 7 lies unused between the age and the hash. From JDK 25 so do bits 8 to 10, and before it all
 * that is above the hash (oops/markWord.hpp). */
static bool learn_headers(hotspot *spot, vm_tables *tables) {
    enum { LEGACY_LOCKING = 1, AGE_BITS = 0x78 };
    bool is_old = spot->version < 25;
    spot->hash_shift = (uint32_t)vm_long_constant(tables, "markWord::hash_shift");
    spot->stamped_bit = UINT64_C(1) << 7;
    spot->in_table_bit = UINT64_C(1) << (is_old ? 62 : 8);
    /* JDK 17 has only that way of locking, and JDK 26 no longer has it. Neither has the flag. */
    spot->stack_locks_displace =
        spot->version == 17 || flag_number(*tables, "LockingMode", 0) == LEGACY_LOCKING;
    spot->monitors_displace = !flag_is_on(*tables, "UseObjectMonitorTable");
    spot->monitor_header = vm_field_offset(tables, "ObjectMonitor", is_old ? "_header" : "_metadata");
    return spot->hash_shift == (is_old ? 8 : 11) &&
           vm_long_constant(tables, "markWord::hash_mask") == INT32_MAX &&
           vm_long_constant(tables, "markWord::age_mask_in_place") == AGE_BITS &&
           (!spot->stack_locks_displace ||
            vm_field_offset(tables, "BasicLock", is_old ? "_displaced_header" : "_metadata") == 0);
}

static metadata_layout learn_metadata(vm_tables *tables, int version) {
    return (metadata_layout){
        .layout_helper = vm_field_offset(tables, "Klass", "_layout_helper"),
        .name = vm_field_offset(tables, "Klass", "_name"),
        .super = vm_field_offset(tables, "Klass", "_super"),
        .java_mirror = vm_field_offset(tables, "Klass", "_java_mirror"),
        .constants = vm_field_offset(tables, "InstanceKlass", "_constants"),
        .init_state = vm_field_offset(tables, "InstanceKlass", "_init_state"),
        .linked_state = vm_int_constant(tables, "InstanceKlass::linked"),
        .local_interfaces = vm_field_offset(tables, "InstanceKlass", "_local_interfaces"),
        .transitive_interfaces = vm_field_offset(tables, "InstanceKlass", "_transitive_interfaces"),
        .fields = vm_field_offset(tables, "InstanceKlass", version == 17 ? "_fields" : "_fieldinfo_stream"),
        .java_fields_count =
            version == 17 ? vm_field_offset(tables, "InstanceKlass", "_java_fields_count") : 0,
        .pool_size = vm_type_size(tables, "ConstantPool"),
        .pool_length = vm_field_offset(tables, "ConstantPool", "_length"),
        .pool_tags = vm_field_offset(tables, "ConstantPool", "_tags"),
        .pool_cache = vm_field_offset(tables, "ConstantPool", "_cache"),
        .pool_resolved_klasses = vm_field_offset(tables, "ConstantPool", "_resolved_klasses"),
        .resolved_references = vm_field_offset(tables, "ConstantPoolCache", "_resolved_references"),
        .reference_map = vm_field_offset(tables, "ConstantPoolCache", "_reference_map"),
        .symbol_length = vm_field_offset(tables, "Symbol", "_length"),
        .symbol_body = vm_field_offset(tables, "Symbol", "_body"),
        .mirrored_klass = static_int(tables, "java_lang_Class", "_klass_offset"),
        .mirror_words = static_int(tables, "java_lang_Class", "_oop_size_offset"),
        .vm_symbols = vm_static_address(tables, "Symbol", "_vm_symbols[0]")};
}

direct_verdict hotspot_learn(hotspot *spot, const jvm *vm) {
    vm_tables tables = vm_tables_open(*vm->ti);
    *spot = (hotspot){.version = jvm_major_version(vm->ti)};
    direct_verdict verdict = hotspot_judge(vm);
    if (verdict != DIRECT_FITS) return verdict;
    if (flag_is_on(tables, "UseZGC")) {
        spot->collector = ZGC;
    } else {
        learn_heap(spot, &tables);
        learn_class_pointers(spot, &tables);
        spot->meta = learn_metadata(&tables, spot->version);
    }
    if (flag_is_on(tables, "UseShenandoahGC") && !tables.is_incomplete) {
        spot->collector = SHENANDOAH;
        spot->shenandoah = learn_shenandoah(&tables, spot->version);
    }
    return learn_headers(spot, &tables) && !tables.is_incomplete ? DIRECT_FITS : DIRECT_UNKNOWN_LAYOUT;
}
