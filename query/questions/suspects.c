#include "analysis/suspects/suspects.h"
#include "analysis/suspects/settings.h"
#include "analysis/threads/threads.h"
#include "query/answers/suspect_parts.h"
#include "query/query.h"

static const shape part_shape = SHAPE(ClassPart, TEXT(class), NUMBER(objects), NUMBER(bytes));
static const shape point_shape = SHAPE(AccumulationPoint, OBJECT_MEMBERS);
static const shape suspect_shape =
    SHAPE(HeapSuspect, SUSPECT_MEMBERS, NUMBER(share_percent), NUMBER(instances), NUMBER(owners),
          RECORD(accumulation_point, point_shape, OPTIONAL), RECORD(made_of, part_shape, LIST));
static const shape thread_shape = SHAPE(ExhaustedThread, NUMBER(id), TEXT(name), TEXT(stack, LIST));
static const shape suspects_shape = SHAPE(
    HeapSuspects, FLAG(truncated), NUMBER(dump), NUMBER(object_count), NUMBER(bytes), NUMBER(native_bytes),
    NUMBER(heap_max_bytes, OPTIONAL), NUMBER(least_bytes), TEXT(largest_holder, NULLABLE),
    NUMBER(largest_holder_bytes), NUMBER(soft_bytes), TEXT(soft_holder, NULLABLE), NUMBER(unreached_bytes),
    TEXT(unreached_class, NULLABLE), RECORD(out_of_memory, thread_shape, OPTIONAL),
    RECORD(suspects, suspect_shape, LIST), NUMBER(row_count));

static void put_suspect(json_t *entry, const heap_suspects *found, size_t position) {
    const suspect *told = &found->suspects.items[position];
    const composition *made = &found->compositions.items[position];
    const graph *heap = found->dump.taken.last.heap;
    put_suspect_members(entry, &found->dump.taken, told);
    put_real(entry, "share_percent",
             100 * (double)told->retained_bytes / (double)(found->whole_bytes + !found->whole_bytes));
    put_whole(entry, "instances", told->entries.at[0]);
    put_number(entry, "owners", suspect_owners(&found->dump, told));
    if (made->point != 0)
        put_named(put_object(entry, "accumulation_point"), heap->recording, graph_id(heap, made->point),
                  graph_type(heap, made->point));
    json_t *parts = put_array(entry, "made_of");
    for (size_t i = 0; i < MOST_PARTS && made->parts[i].type; i++) {
        json_t *row = append_object(parts);
        put_text(row, "class", made->parts[i].type->name);
        put_number(row, "objects", made->parts[i].objects);
        put_number(row, "bytes", made->parts[i].bytes);
    }
}

static void put_whole_heap(json_t *answer, const heap_suspects *found) {
    const survey *taken = &found->dump.taken;
    put_dump_number(answer, "dump", taken->recording, taken->last.heap->dump);
    put_number(answer, "object_count", found->held.objects);
    put_number(answer, "bytes", found->held.bytes);
    put_number(answer, "native_bytes", found->held.native_bytes);
    put_number(answer, "least_bytes", least_suspect_bytes(found->whole_bytes));
    put_text(answer, "largest_holder",
             found->largest_holder ? division_name(&found->divided, found->largest_holder) : NULL);
    put_number(answer, "largest_holder_bytes",
               path_weight(division_count(&found->divided, found->largest_holder, 0)->held));
    put_number(answer, "soft_bytes", found->held.soft_bytes);
    put_text(answer, "soft_holder", NULL);
    if (found->soft_holder)
        put_hop(answer, "soft_holder", &survey_route(taken, found->soft_holder)->step, HOP_FULL);
    put_number(answer, "unreached_bytes", found->unreached_bytes);
    put_text(answer, "unreached_class", found->unreached_class ? found->unreached_class->name : NULL);
}

static bool put_exhausted_thread(json_t *answer, const graph *heap, hl_error *error) {
    thread_census census;
    bool ok = thread_census_take(&census, heap, error);
    for (size_t i = 0; ok && i < census.threads.count; i++) {
        const thread_record *thread = &census.threads.items[i];
        if (!thread->ran_out_of_memory) continue;
        json_t *entry = put_object(answer, "out_of_memory");
        put_number(entry, "id", graph_id(heap, thread->node));
        put_text(entry, "name", graph_thread_name(heap, graph_id(heap, thread->node)));
        json_t *stack = put_array(entry, "stack");
        for (size_t depth = 0; depth < thread->frame_count; depth++) {
            const hl_stack_frame *frame = &census.frames.items[thread->first_frame + depth];
            if (frame->method)
                append_frame(stack, frame->method->owner->name, frame->method->name, frame->file,
                             frame->line);
        }
    }
    thread_census_free(&census);
    return ok;
}

static bool find_suspects(query *asked, json_t *answer, uint64_t top) {
    (void)top;
    heap_suspects found;
    bool ok = heap_suspects_find(&found, asked->recording, query_chosen_dump(asked), &asked->error);
    if (ok) put_whole_heap(answer, &found);
    ok = ok && put_exhausted_thread(answer, found.dump.taken.last.heap, &asked->error);
    uint64_t limit = 0;
    ok = ok && settings_find_heap_limit(&limit, found.dump.taken.last.heap, &asked->error);
    if (limit != 0) put_number(answer, "heap_max_bytes", limit);
    json_t *rows = put_array(answer, "suspects");
    for (size_t i = 0; ok && i < found.suspects.count; i++) put_suspect(append_object(rows), &found, i);
    heap_suspects_free(&found);
    return ok;
}

static bool answer_suspects(query *asked, json_t *answer) {
    uint32_t dump = query_chosen_dump(asked);
    if (dump == 0 || !query_remember(asked, answer, dump, UINT64_MAX, find_suspects)) return false;
    query_keep_top(asked, answer, "suspects");
    return true;
}

const question suspects_question = {
    .name = "suspects",
    .summary = "Find what fills one dump, such as that of an OutOfMemoryError, and who holds it",
    .advice =
        "Start here with one HPROF file. Then give a suspect's example_id to path or object, and the name of "
        "the thread that ran out of memory to threads.",
    .operands = "FILE",
    .paged = "suspects",
    .parameters = PARAMETERS(DUMP_PARAMETER, TOP_PARAMETER("List only this many")),
    .answer_shape = &suspects_shape,
    .answer = answer_suspects};
