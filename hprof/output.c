#include "hprof/output.h"

enum { SEGMENT_BYTES = 1 << 20, HEAD_BYTES = 9 };

static void send(hprof_output *out, const void *bytes, size_t size) {
    int problem = out->error->status == HL_OK && size > 0 ? out->sink(out->context, bytes, size) : 0;
    if (problem != 0) error_set(out->error, HL_IO_ERROR, "cannot write the export: %s", strerror(problem));
}

static void store_head(uint8_t *head, unsigned tag, uint64_t body_bytes) {
    memset(head, 0, HEAD_BYTES);
    head[0] = (uint8_t)tag;
    hprof_store(head + HEAD_BYTES - 4, body_bytes, 4);
}

static void flush(hprof_output *out) {
    uint8_t head[HEAD_BYTES];
    store_head(head, HPROF_SEGMENT, out->pending.size);
    if (out->is_segment) send(out, head, sizeof head);
    send(out, out->pending.bytes, out->pending.size);
    out->pending.size = 0;
    out->is_segment = false;
}

uint8_t *hprof_put_room(hprof_output *out, size_t bytes) {
    if (!out->is_segment && out->pending.size >= SEGMENT_BYTES) flush(out);
    if (!buffer_reserve(&out->pending, bytes + 1)) (void)fail_memory(out->error);
    if (out->error->status != HL_OK) return NULL;
    out->pending.size += bytes;
    return memset(out->pending.bytes + out->pending.size - bytes, 0, bytes);
}

void hprof_put(hprof_output *out, uint64_t value, size_t bytes) {
    uint8_t *room = hprof_put_room(out, bytes);
    if (room) hprof_store(room, value, bytes);
}

void hprof_put_zeros(hprof_output *out, uint64_t bytes) {
    for (size_t part = 0; bytes > 0 && out->error->status == HL_OK; bytes -= part) {
        part = bytes < SEGMENT_BYTES ? bytes : SEGMENT_BYTES;
        hprof_put_room(out, part);
    }
}

static void put_bytes(hprof_output *out, const void *bytes, size_t size) {
    uint8_t *room = hprof_put_room(out, size);
    if (room) memcpy(room, bytes, size);
}

void hprof_put_header(hprof_output *out, uint64_t time_ms) {
    put_bytes(out, HPROF_MAGIC "1.0.2", sizeof HPROF_MAGIC "1.0.2");
    hprof_put(out, HPROF_ID_BYTES, 4);
    hprof_put(out, time_ms, 8);
}

void hprof_begin(hprof_output *out, unsigned tag, uint64_t body_bytes) {
    bool is_in_heap = tag >= HPROF_IN_HEAP;
    bool is_gathered = is_in_heap && body_bytes < SEGMENT_BYTES;
    if (is_gathered != out->is_segment || out->pending.size >= SEGMENT_BYTES) flush(out);
    out->is_segment = is_gathered;
    if (!is_gathered) {
        uint8_t head[HEAD_BYTES];
        store_head(head, is_in_heap ? HPROF_SEGMENT : tag, body_bytes + is_in_heap);
        put_bytes(out, head, sizeof head);
    }
    if (is_in_heap) hprof_put(out, tag, 1);
}

uint64_t hprof_text_id(hprof_output *out, const char *text) {
    uint64_t id = id_map_get(&out->texts, text_key(0, text));
    if (id != 0) return id;
    id = out->texts.count + 1;
    if (!id_map_put(&out->texts, text_key(0, text), id)) (void)fail_memory(out->error);
    hprof_begin(out, HPROF_UTF8, HPROF_ID_BYTES + strlen(text));
    hprof_put(out, id, HPROF_ID_BYTES);
    put_bytes(out, text, strlen(text));
    return id;
}

bool hprof_finish(hprof_output *out) {
    hprof_begin(out, HPROF_HEAP_END, 0);
    flush(out);
    buffer_free(&out->pending);
    id_map_free(&out->texts);
    return out->error->status == HL_OK;
}
