#include "agent/jvm/perf_counters.h"

address perf_counter_address(vm_tables tables, const char *name) {
    tables.is_incomplete = false;
    address start_at = vm_static_address(&tables, "PerfMemory", "_start");
    address top_at = vm_static_address(&tables, "PerfMemory", "_top");
    uint32_t first_at = vm_field_offset(&tables, "PerfDataPrologue", "entry_offset");
    uint32_t length_at = vm_field_offset(&tables, "PerfDataEntry", "entry_length");
    uint32_t name_at = vm_field_offset(&tables, "PerfDataEntry", "name_offset");
    uint32_t data_at = vm_field_offset(&tables, "PerfDataEntry", "data_offset");
    uint32_t head_bytes = vm_type_size(&tables, "PerfDataEntry");
    if (tables.is_incomplete || read_word(start_at) == 0) return 0;

    /* The memory is also a file that others can write, so no offset in it is trusted. */
    const address top = read_word(top_at);
    const size_t name_bytes = strlen(name) + 1;
    for (address entry = read_word(start_at) + read_u32(read_word(start_at) + first_at);
         entry + head_bytes <= top;) {
        address own_name = entry + read_u32(entry + name_at);
        address data = entry + read_u32(entry + data_at);
        if (own_name + name_bytes <= top && data + WORD_BYTES <= top &&
            memcmp(memory_at(own_name), name, name_bytes) == 0)
            return data;
        uint32_t length = read_u32(entry + length_at);
        if (length == 0) break;
        entry += length;
    }
    return 0;
}
