#include "analysis/suspects/suspects.h"

#include "base/os/bulk.h"
#include "base/text/text.h"

#include <math.h>

/* In a heap of a few megabytes, the JDK's own tables have a tenth each. So a share times its bytes must reach
 * the second figure as well. */
enum { LEAST_SHARE = 10, LEAST_WEIGHTED_BYTES = 512 << 10 };

uint64_t least_suspect_bytes(uint64_t heap_bytes) {
    return (uint64_t)fmax((double)heap_bytes / LEAST_SHARE, sqrt((double)heap_bytes * LEAST_WEIGHTED_BYTES)) +
           1;
}

static bool sum_up(heap_suspects *found, hl_error *error) {
    const counted_dump *dump = &found->dump;
    uint64_t *soft = NULL; /* by route of the holder */
    if (!BULK(soft, dump->taken.map.routes.count, error)) return false;
    for (uint32_t number = 1; number < dump->taken.map.routes.count; number++) {
        const counted_route *each = &dump->routes[number];
        path_count_add(&found->held, each->own);

        if ((soft[each->blamed] += each->own.soft_bytes) > soft[found->soft_holder])
            found->soft_holder = each->blamed;
    }
    bulk_free(soft);
    for (uint32_t number = 1; number <= source_class_count(dump->taken.recording); number++) {
        const hl_class *type = source_class(dump->taken.recording, number);
        if (text_starts_with(type->name, "jdk.internal.vm.Filler")) continue;
        found->unreached_bytes += dump->unreached[number];
        if (dump->unreached[number] > dump->unreached[class_number(found->unreached_class)])
            found->unreached_class = type;
    }
    bool is_cut =
        dump->taken.recording->ending.status == HL_TRUNCATED && dump->taken.recording->file->is_hprof;
    found->whole_bytes = found->held.bytes + (is_cut ? found->unreached_bytes : 0);
    return true;
}

static bool choose_holders(heap_suspects *found, uint64_t least) {
    for (uint32_t holder = 1; holder <= division_holder_count(&found->divided); holder++) {
        path_count held = division_count(&found->divided, holder, 0)->held;
        if (path_weight(held) > path_weight(division_count(&found->divided, found->largest_holder, 0)->held))
            found->largest_holder = holder;
        suspect chosen = {holder, .grown_bytes = (double)held.bytes,
                          .native_bytes = (double)held.native_bytes,
                          .native_grown_bytes = (double)held.native_bytes};
        if ((held.bytes >= least || held.native_bytes >= least_suspect_bytes(path_weight(found->held))) &&
            !array_push(&found->suspects, chosen))
            return false;
    }
    return true;
}

static int larger_part_first(const void *left, const void *right) {
    const class_part *a = left;
    const class_part *b = right;
    return a->bytes != b->bytes ? COMPARE(b->bytes, a->bytes)
                                : COMPARE(class_number(a->type), class_number(b->type));
}

static bool compose(heap_suspects *found, const suspect *told) {
    const survey *taken = &found->dump.taken;
    size_t count = (size_t)source_class_count(taken->recording) + MOST_PARTS;
    class_part *parts = calloc(count, sizeof *parts);
    if (!parts) return false;
    for (uint32_t number = 1; number < taken->map.routes.count; number++) {
        const counted_route *each = &found->dump.routes[number];
        const hl_class *type = survey_route(taken, number)->step.target;
        class_part *sum = &parts[taken->facts[type->number].namesake];
        if (found->divided.holders[each->path] == told->position)
            *sum = (class_part){type, sum->objects + each->own.objects, sum->bytes + each->own.bytes};
    }
    qsort(parts, count, sizeof *parts, larger_part_first);
    composition made = {.point = told->example};
    memcpy(made.parts, parts, sizeof made.parts);
    free(parts);
    for (uint32_t node = told->example; node != 0 && node != AT_START;
         node = taken->last.tree->parents[node]) {
        if (taken->last.routes[node] == told->top) made.point = node;
    }
    return array_push(&found->compositions, made);
}

static int larger_first(const void *left, const void *right) {
    const suspect *a = left;
    const suspect *b = right;
    return a->retained_bytes != b->retained_bytes ? COMPARE(b->retained_bytes, a->retained_bytes)
                                                  : COMPARE(a->position, b->position);
}

bool heap_suspects_find(heap_suspects *found, const source *recording, uint32_t dump, hl_error *error) {
    *found = (heap_suspects){0};
    teller telling = {&found->dump, &found->divided, &found->suspects, &found->texts, NULL};
    bool ok = counted_dump_open(&found->dump, &found->census, recording, dump, error) &&
              path_census_add(&found->census, &found->dump, error) && sum_up(found, error);
    uint64_t least = least_suspect_bytes(found->whole_bytes);
    ok = ok && division_make(&found->divided, &found->census, least, error) && choose_holders(found, least) &&
         teller_find_objects(&telling, error) && teller_put_in_words(&telling, NULL, error);
    teller_free(&telling);
    array_sort(&found->suspects, larger_first);
    for (size_t i = 0; ok && i < found->suspects.count; i++) ok = compose(found, &found->suspects.items[i]);
    return ok || fail_memory(error);
}

void heap_suspects_free(heap_suspects *found) {
    for (size_t i = 0; i < found->suspects.count; i++) suspect_free(&found->suspects.items[i]);
    array_free(&found->suspects);
    array_free(&found->compositions);
    string_store_free(&found->texts);
    division_free(&found->divided);
    path_census_free(&found->census);
    counted_dump_free(&found->dump);
}
