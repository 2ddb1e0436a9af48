#include "analysis/threads/groups.h"
#include "analysis/threads/names.h"
#include "analysis/values/collections.h"
#include "analysis/values/portraits.h"
#include "base/os/bulk.h"
#include "query/answers/parts.h"
#include "query/query.h"

#define STATE_OF(name, value, text) "|" text
#define STATE_MEMBER TEXT(state, .words = (&HL_THREAD_STATES(STATE_OF)[1]))
#define HELD_MEMBERS OBJECT_MEMBERS, NUMBER(retained_bytes), TEXT(value, OPTIONAL, HEAP_VALUE)

static const shape local_shape = SHAPE(Local, HELD_MEMBERS, FLAG(is_shared));
static const shape frame_shape =
    SHAPE(StackFrame, TEXT(class), TEXT(method), TEXT(file), NUMBER(line), RECORD(locals, local_shape, LIST));
static const shape thread_local_shape = SHAPE(ThreadLocal, TEXT(key), NUMBER(key_id, OPTIONAL), HELD_MEMBERS);
static const shape thread_shape =
    SHAPE(Thread, OBJECT_MEMBERS, TEXT(name), STATE_MEMBER, FLAG(is_virtual), FLAG(ran_out_of_memory),
          NUMBER(retained_bytes), NUMBER(group), FLAG(lacks_frames), RECORD(frames, frame_shape, LIST),
          RECORD(thread_locals, thread_local_shape, LIST));
static const shape group_shape =
    SHAPE(ThreadGroup, TEXT(name), STATE_MEMBER, NUMBER(threads), NUMBER(retained_bytes), NUMBER(largest_id));
static const shape threads_shape =
    SHAPE(Threads, FLAG(truncated), NUMBER(dump), NUMBER(thread_count), NUMBER(virtual_count),
          NUMBER(retained_bytes), RECORD(groups, group_shape, LIST), NUMBER(group_count),
          RECORD(threads, thread_shape, LIST), NUMBER(row_count));

typedef struct lister {
    const thread_census *census;
    const thread_ranking *ranking;
    ARRAY(ranked_thread) listed;
    const dominator_tree *tree;
    const path_tree *paths;
    class_fact *facts;
    uint64_t *chosen;
    portraits *values; /* null if there are none */
    json_t *rows;      /* of the thread-locals that are being listed */
} lister;

static void put_held(json_t *row, const lister *self, uint32_t node) {
    const graph *heap = self->tree->heap;
    put_named(row, heap->recording, graph_id(heap, node), graph_type(heap, node));
    put_number(row, "retained_bytes", self->tree->retained[node]);
    const char *value =
        self->values && !graph_mirrored(heap, node) ? portrait_of(self->values, node, BRIEF_PORTRAIT) : "";
    if (*value) put_text(row, "value", value);
}

static void visit_thread_locals(lister *self, uint32_t thread, item_visitor *visit) {
    static const char *const maps[] = {"threadLocals", "inheritableThreadLocals"};
    for (size_t i = 0; i < COUNT_OF(maps); i++) {
        uint32_t map = graph_field_target(self->tree->heap, thread, maps[i]);
        if (map != 0) collection_walk(self->tree->heap, NULL, map, visit, self);
    }
}

static bool put_thread_local(void *context, collection_item item) {
    const lister *self = context;
    if (item.value == 0) return true;
    json_t *row = append_object(self->rows);
    put_text(row, "key", item.key ? "(a key that nothing holds)" : "(a key that was collected)");
    if (item.key != 0) put_number(row, "key_id", graph_id(self->tree->heap, item.key));
    if (self->paths->parents[item.key] != 0) {
        hop step = hop_holding(self->tree->heap, self->paths, self->facts, item.key);
        put_hop(row, "key", &step, HOP_FULL);
    }
    put_held(row, self, item.value);
    return true;
}

static void put_frames(json_t *rows, const lister *self, const thread_record *thread) {
    const local_variable *locals = self->census->locals.items;
    for (size_t depth = 0, at = thread->first_local, end = at + thread->local_count;
         depth < thread->frame_count; depth++) {
        const hl_stack_frame *frame = &self->census->frames.items[thread->first_frame + depth];
        if (!frame->method && (at == end || locals[at].depth != depth)) continue;
        json_t *row = append_object(rows);
        put_text(row, "class", frame->method ? frame->method->owner->name : "");
        put_text(row, "method", frame->method ? frame->method->name : "");
        put_text(row, "file", frame->file);
        put_number(row, "line", frame->line);
        for (json_t *list = put_array(row, "locals"); at < end && locals[at].depth == depth; at++) {
            json_t *local = append_object(list);
            put_held(local, self, locals[at].node);
            put_flag(local, "is_shared", self->tree->dominators[locals[at].node] != thread->node);
        }
    }
}

static void put_thread(json_t *row, lister *self, const ranked_thread *ranked) {
    const graph *heap = self->tree->heap;
    const thread_record *thread = ranked->thread;
    const char *name = thread_name(self->census, thread);
    if (!*name && self->values)
        name = plain_value_of(self->values, graph_field_target(heap, thread->node, "name"));
    put_named(row, heap->recording, graph_id(heap, thread->node), graph_type(heap, thread->node));
    put_text(row, "name", name ? name : "");
    put_text(row, "state",
             thread->state <= HL_THREAD_TERMINATED ? hl_thread_state_name(thread->state) : "UNKNOWN");
    put_flag(row, "is_virtual", thread->is_virtual);
    put_flag(row, "ran_out_of_memory", thread->ran_out_of_memory);
    put_number(row, "retained_bytes", ranked->retained_bytes);
    put_number(row, "group", ranked->group + 1);
    put_flag(row, "lacks_frames", thread->lacks_frames);
    put_frames(put_array(row, "frames"), self, thread);
    self->rows = put_array(row, "thread_locals");
    visit_thread_locals(self, thread->node, put_thread_local);
}

static bool choose_thread_local(void *context, collection_item item) {
    const lister *self = context;
    portrait_choose(self->chosen, self->tree->heap, item.value);
    return true;
}

static bool read_values(lister *self, value_table *values, hl_error *error) {
    const graph *heap = self->tree->heap;
    if (!BULK(self->chosen, heap->node_count / 64 + 1, error)) return false;
    for (size_t i = 0; i < self->listed.count; i++) {
        const thread_record *thread = self->listed.items[i].thread;
        portrait_choose(self->chosen, heap, graph_field_target(heap, thread->node, "name"));
        for (size_t at = 0; at < thread->local_count; at++)
            portrait_choose(self->chosen, heap, self->census->locals.items[thread->first_local + at].node);
        visit_thread_locals(self, thread->node, choose_thread_local);
    }
    return value_table_open_chosen(values, heap, self->chosen, error);
}

static void put_groups(json_t *answer, const lister *self, uint64_t offset, uint64_t top) {
    const thread_ranking *ranking = self->ranking;
    json_t *rows = put_array(answer, "groups");
    uint64_t bytes = 0;
    uint64_t virtual_count = 0;
    for (size_t i = 0; i < ranking->groups.count; i++) {
        const thread_group *group = &ranking->groups.items[i];
        bytes += group->retained_bytes;
        virtual_count += group->largest->is_virtual ? group->threads : 0;
        if (i < offset || i - offset >= top) continue;
        json_t *row = append_object(rows);
        buffer name = {0};
        put_with_stars(&name, thread_name(self->census, group->largest), group->differing_numbers);
        put_buffer(row, "name", &name);
        put_text(row, "state",
                 group->largest->state <= HL_THREAD_TERMINATED ? hl_thread_state_name(group->largest->state)
                                                               : "UNKNOWN");
        put_number(row, "threads", group->threads);
        put_number(row, "retained_bytes", group->retained_bytes);
        put_number(row, "largest_id", graph_id(self->tree->heap, group->largest->node));
    }
    put_number(answer, "group_count", ranking->groups.count);
    put_number(answer, "thread_count", ranking->threads.count);
    put_number(answer, "virtual_count", virtual_count);
    put_number(answer, "retained_bytes", bytes);
}

static bool choose_threads(lister *self, const query *asked, uint64_t top, json_t *answer) {
    const thread_ranking *ranking = self->ranking;
    bool is_grouped = query_text(asked, "grouped");
    uint64_t offset = query_number(asked, "offset", 0);
    uint64_t only = query_number(asked, "group", 0);
    size_t count = 0;
    for (size_t i = 0; i < (is_grouped ? ranking->groups.count : ranking->threads.count); i++) {
        const thread_record *largest = is_grouped ? ranking->groups.items[i].largest : NULL;
        ranked_thread each = is_grouped ? (ranked_thread){largest, self->tree->retained[largest->node], i}
                                        : ranking->threads.items[i];
        if (only != 0 && each.group + 1 != only) continue;
        if (count++ >= offset && self->listed.count < top && !array_push(&self->listed, each)) return false;
    }
    put_number(answer, "row_count", count);
    put_groups(answer, self, only ? only - 1 : is_grouped ? offset : 0, only ? 1 : top);
    return true;
}

static bool find_threads(query *asked, json_t *answer, uint64_t top) {
    hl_error *error = &asked->error;
    snapshot dump = snapshot_of(asked->recording, query_chosen_dump(asked));
    thread_census census = {0};
    thread_ranking ranking = {0};
    value_table values = {0};
    lister self = {&census, &ranking, .facts = class_facts_learn(asked->recording, 0, error)};
    self.tree = snapshot_dominators(&dump, error);
    self.paths = snapshot_paths(&dump, (path_search){self.facts, .is_steady = true}, error);
    bool has_values = source_has_values(asked->recording);
    bool ok = self.paths && thread_census_take(&census, &dump.heap, error) &&
              threads_rank(&ranking, &census, self.tree, query_text(asked, "name")) &&
              choose_threads(&self, asked, top, answer) &&
              (!has_values || read_values(&self, &values, error));
    portraits texts = portraits_of(&values);
    if (has_values) self.values = &texts;
    put_dump_number(answer, "dump", asked->recording, dump.dump);
    json_t *rows = put_array(answer, "threads");
    for (size_t i = 0; ok && i < self.listed.count; i++)
        put_thread(append_object(rows), &self, &self.listed.items[i]);
    portraits_free(&texts);
    value_table_close(&values);
    bulk_free(self.chosen);
    array_free(&self.listed);
    free(self.facts);
    thread_ranking_free(&ranking);
    thread_census_free(&census);
    snapshot_close(&dump);
    return ok || fail_memory(error);
}

static bool answer_threads(query *asked, json_t *answer) {
    return query_remember_dump(asked, answer, find_threads);
}

const question threads_question = {
    .name = "threads",
    .summary = "List the threads of one dump, with their stacks, locals and thread-locals",
    .advice = "Use it to see what each thread was doing and what its locals hold, above all after suspects "
              "has named "
              "a thread. Give `name` for one thread, or `grouped` for one of each kind.",
    .operands = "FILE",
    .paged = "threads",
    .parameters = PARAMETERS(
        DUMP_PARAMETER,
        PARAMETER("name", TAKES_TEXT, "PATTERN",
                  "Only threads of these names; text then shows every frame and local"),
        PARAMETER("group", TAKES_COUNT, "N", "Only the threads of this group"),
        SWITCH("grouped", "List only the largest of each group of like threads, as text always does"),
        TOP_PARAMETER("List this many"), OFFSET_PARAMETER("Pass over this many")),
    .answer_shape = &threads_shape,
    .answer = answer_threads};
