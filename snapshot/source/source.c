#include "snapshot/source/source.h"

#include "base/text/pattern.h"
#include "snapshot/source/hprof_source.h"

static size_t end_of_dumps(const source *recording) {
    return recording->dumps.count ? recording->dumps.items[recording->dumps.count - 1].end_section : 0;
}

static bool index_section(void *context, const section_header *header, uint64_t offset,
                          const uint8_t *stored) {
    source *recording = context;
    if (header->kind == SECTION_CATALOG)
        recording->catalog_hash = hash_bytes(recording->catalog_hash, stored, header->stored_size);
    if (header->dump == 0 || header->kind == SECTION_DUMP_ABANDONED) return true;
    section_place place = {*header, offset};
    uint32_t dump = place.header.dump = (uint32_t)recording->dumps.count + 1;
    if (!array_push(&recording->sections, place)) return false;
    if (header->kind != SECTION_DUMP_END) return true;
    dump_place ended = {end_of_dumps(recording), recording->sections.count, dump,
                        source_class_count(recording), recording->catalog_hash};
    for (size_t at = ended.first_section; dump > 1 && at < ended.end_section; at++) {
        if (recording->sections.items[at].header.flags & SECTION_OF_CHANGES)
            ended.whole_dump = recording->dumps.items[dump - 2].whole_dump;
    }
    return array_push(&recording->dumps, ended);
}

uint32_t source_position(const source *recording, uint64_t number) {
    uint32_t low = 1;
    for (uint32_t high = source_dump_count(recording) + 1; low < high;) {
        uint32_t middle = low + (high - low) / 2;
        if (source_number(recording, middle) < number) {
            low = middle + 1;
        } else {
            high = middle;
        }
    }
    return low;
}

static hl_flow on_class_def(void *context, const hl_class *event) {
    return flow_of(event->object == 0 ||
                   id_map_put(&((source *)context)->class_of_mirror, event->object, event->number));
}

bool source_open(source *recording, const input *file, cache *store, watcher watch, hl_error *error) {
    *recording = (source){.file = file, .store = store, .watch = watch, .parser = hl_parser_create()};
    hl_parser *parser = recording->parser;
    hl_listener summarizer = summary_listener(&recording->summary);
    hl_listener cataloguer = {
        .struct_size = sizeof cataloguer, .context = recording, .class_def = on_class_def};
    if (!parser || hl_parser_add_listener(parser, &summarizer) != HL_OK ||
        hl_parser_add_listener(parser, &cataloguer) != HL_OK)
        return fail_memory(error);
    recording->known = &parser->known;
    parser->index_section = index_section;
    parser->index_context = recording;
    if (file->is_hprof && !hprof_source_open(recording, error)) return false;
    if (!file->is_hprof) hl_parser_read_fd(parser, file->fd, 0);
    if (recording->ending.status == HL_OK) recording->ending = parser->error;
    if (file->mapping && !name_mapping_apply(file->mapping, &parser->known, error)) return false;
    if (parser->error.status == HL_OK || parser->error.status == HL_TRUNCATED) return true;
    if (parser->error.status != HL_STOPPED) *error = parser->error;
    return fail_memory(error);
}

void source_close(source *recording) {
    hprof_source_close(recording->hprof);
    hl_parser_free(recording->parser);
    summary_free(&recording->summary);
    array_free(&recording->sections);
    array_free(&recording->dumps);
    id_map_free(&recording->class_of_mirror);
}

bool source_goes_on(const source *recording, uint32_t dump, hl_error *error) {
    const watcher *watch = &recording->watch;
    uint32_t count = recording->hprof ? 1 : source_dump_count(recording);
    return error->status == HL_OK &&
           (!watch->goes_on || watch->goes_on(watch->context, dump < count ? dump : count, count) ||
            fail(error, HL_CANCELLED, "the question was cancelled"));
}

cache *source_dump_key(const source *recording, uint32_t dump, hash128 *key) {
    if (!recording->store || recording->hprof) return source_file_key(recording, key);
    const dump_place *place = &recording->dumps.items[dump - 1];
    const section_place *last = &recording->sections.items[place->end_section - 1];
    uint64_t start = recording->sections.items[place->first_section].offset;
    *key = place->catalog_hash;
    for (size_t at = recording->dumps.items[place->whole_dump - 1].first_section; at < place->first_section;
         at++) {
        const section_place *base = &recording->sections.items[at];
        if (section_is_sorted(&base->header) &&
            !hash_file(key, recording->file->fd, base->offset + SECTION_HEADER_SIZE,
                       base->header.stored_size))
            return NULL;
    }
    return hash_file(key, recording->file->fd, start,
                     last->offset + SECTION_HEADER_SIZE + last->header.stored_size - start)
               ? recording->store
               : NULL;
}

cache *source_file_key(const source *recording, hash128 *key) {
    *key = recording->hprof ? recording->hprof->key
                            : hash_bytes(NO_HASH, &recording->ending.status, sizeof(hl_status));
    return recording->store &&
                   (recording->hprof ||
                    cache_hash_file(recording->store, key, recording->file->fd, recording->parser->offset))
               ? recording->store
               : NULL;
}

static hl_flow find_address(void *context, const hl_addresses *event) {
    hl_address *wanted = context;
    for (size_t i = 0; i < event->count; i++) {
        if (event->items[i].object == wanted->object) *wanted = event->items[i];
    }
    return HL_CONTINUE;
}

uint64_t source_address(const source *recording, uint32_t dump, hl_id id, hl_error *error) {
    if (recording->hprof) return hprof_source_address(recording->hprof, id);
    hl_address wanted = {id, 0};
    source_play(recording, dump, dump,
                &(hl_listener){sizeof(hl_listener), &wanted, .addresses = find_address}, error);
    return wanted.address;
}

bool *source_match_classes(const source *recording, const char *pattern, hl_error *error) {
    bool *is_matched = calloc((size_t)source_class_count(recording) + 1, sizeof *is_matched);
    if (!is_matched) (void)fail_memory(error);
    for (uint32_t number = 1; is_matched && number <= source_class_count(recording); number++)
        is_matched[number] = !pattern || pattern_matches(pattern, source_class(recording, number)->name);
    return is_matched;
}

static bool has_property(const source *recording, const char *key, const char *value) {
    return strcmp(summary_property(&recording->summary, key), value) == 0;
}

heap_layout source_layout(const source *recording) {
    heap_layout layout = USUAL_LAYOUT;
    if (has_property(recording, "compact_headers", "on")) layout.header_bytes = 8;
    if (has_property(recording, "compressed_pointers", "off")) layout.reference_bytes = 8;
    return layout;
}

bool source_has_values(const source *recording) {
    return has_property(recording, "values", "on");
}

const hl_class *source_class_named(const source *recording, const char *name) {
    for (uint32_t number = 1; number <= source_class_count(recording); number++) {
        if (strcmp(source_class(recording, number)->name, name) == 0) return source_class(recording, number);
    }
    return NULL;
}
