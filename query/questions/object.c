#include "analysis/history/history.h"
#include "analysis/values/collections.h"
#include "base/os/bulk.h"
#include "query/answers/members.h"
#include "query/query.h"
#include "snapshot/columns/births.h"

#include <inttypes.h>

static const shape tie_shape =
    SHAPE(Tie, OBJECT_MEMBERS, TEXT(through), TEXT(strength), TEXT(value, OPTIONAL, HEAP_VALUE));
static const shape changes_shape =
    SHAPE(TieChanges, NUMBER(count), RECORD(gained, tie_shape, LIST), NUMBER(gained_count),
          RECORD(lost, tie_shape, LIST), NUMBER(lost_count));
static const shape field_shape = SHAPE(FieldValue, TEXT(name), TEXT(type), TEXT(value, HEAP_VALUE));
static const shape stage_shape =
    SHAPE(Stage, NUMBER(dump), NUMBER(retained_bytes), FLAG(strong), NUMBER(roots), RECORD(in, changes_shape),
          RECORD(out, changes_shape), TEXT(value, OPTIONAL, HEAP_VALUE),
          RECORD(fields, field_shape, LIST, OPTIONAL));

/* An object that lived between two dumps has only its class and its creator. */
static const shape life_shape =
    SHAPE(Life, FLAG(truncated), OBJECT_MEMBERS, TEXT(thread, OPTIONAL), NUMBER(bytes, OPTIONAL),
          NUMBER(address, OPTIONAL), FLAG(has_identity, OPTIONAL), NUMBER(born, OPTIONAL),
          NUMBER(last_seen, OPTIONAL), NUMBER(died, OPTIONAL, NULLABLE),
          TEXT(allocation_stack, LIST, OPTIONAL), RECORD(creator, creator_shape, OPTIONAL),
          RECORD(dumps, stage_shape, LIST), RECORD(contents, contents_shape, OPTIONAL),
          RECORD(members, member_shape, LIST, OPTIONAL), NUMBER(member_count, OPTIONAL));

typedef struct narrator {
    json_t *stages;
    page wanted;
} narrator;

static void put_ties(json_t *rows, const narrator *out, const life_stage *stage, const tie_changes *changes,
                     const tie_list *ties) {
    const source *recording = stage->heap->recording;
    for (uint64_t i = out->wanted.offset; i < ties->count && page_holds(out->wanted, i); i++) {
        const tie *each = &ties->items[i];
        json_t *entry = append_object(rows);
        hop step = tie_step(stage, changes, each);
        put_named(entry, recording, each->other, source_class(recording, each->other_type));
        put_hop(entry, "through", &step, HOP_EXACT);
        put_text(entry, "strength", hl_strength_name((hl_strength)each->strength));
        bool has_value =
            stage->values && ties == &changes->gained && !source_mirrored(recording, each->other);
        const char *value = has_value ? portrait_of(stage->values, each->node, BRIEF_PORTRAIT) : "";
        if (*value) put_text(entry, "value", value);
    }
}

static void put_changes(json_t *entry, const narrator *out, const life_stage *stage,
                        const tie_changes *changes) {
    put_number(entry, "count", changes->count);
    put_ties(put_array(entry, "gained"), out, stage, changes, &changes->gained);
    put_number(entry, "gained_count", changes->gained.count);
    put_ties(put_array(entry, "lost"), out, stage, changes, &changes->lost);
    put_number(entry, "lost_count", changes->lost.count);
}

static void put_field(void *fields, const hl_field *field, const char *value) {
    json_t *entry = append_object(fields);
    put_text(entry, "name", field->name);
    put_text(entry, "type", field->type);
    put_text(entry, "value", value);
}

static void tell(void *context, const life_stage *stage) {
    const narrator *out = context;
    json_t *entry = append_object(out->stages);
    put_dump_number(entry, "dump", stage->heap->recording, stage->heap->dump);
    put_number(entry, "retained_bytes", stage->retained_bytes);
    put_flag(entry, "strong", stage->is_strong);
    put_number(entry, "roots", stage->roots);
    put_changes(put_object(entry, "in"), out, stage, &stage->in);
    put_changes(put_object(entry, "out"), out, stage, &stage->out);
    if (!stage->values) return;
    put_text(entry, "value", portrait_of(stage->values, stage->node, FULL_PORTRAIT));
    portraits_list_fields(stage->values, stage->node, put_field, put_array(entry, "fields"));
}

static bool put_life(json_t *answer, const source *recording, hl_id id, const life *found, hl_error *error) {
    birth_log log = {0};
    bool ok = log_births(&log, recording, found->first_dump, error);
    put_named(answer, recording, id, found->type);
    if (*found->thread) put_text(answer, "thread", found->thread);
    put_number(answer, "bytes", found->size);
    if (found->address) put_number(answer, "address", found->address);
    put_flag(answer, "has_identity", summary_has_identity(&recording->summary));
    put_number(answer, "born", birth_number(&log, recording, found->first_dump, id));
    put_dump_number(answer, "last_seen", recording, found->last_dump);
    put_text(answer, "died", NULL);
    if (found->last_dump < source_dump_count(recording))
        put_dump_number(answer, "died", recording, found->last_dump + 1);
    put_stack(answer, found->site);
    birth_log_free(&log);
    return ok;
}

/* An HPROF file has more of a long string than its table of values does. */
static bool put_whole_string(json_t *stage, const value_table *values, uint32_t node, hl_error *error) {
    string_contents string;
    uint64_t *chosen = NULL;
    value_table own = {0};
    if (!values->heap->recording->hprof || !value_table_string(values, node, &string) ||
        string.array.count == string.array.length)
        return true;
    if (!BULK(chosen, values->heap->node_count / 64 + 1, error)) return false;
    portrait_choose(chosen, values->heap, node);
    bool ok = value_table_open_chosen(&own, values->heap, chosen, error);
    portraits texts = portraits_of(&own);
    if (ok) put_text(stage, "value", portrait_of(&texts, node, FULL_PORTRAIT));
    portraits_free(&texts);
    value_table_close(&own);
    bulk_free(chosen);
    return ok;
}

/* Those of the last dump that is told. */
static bool put_last_contents(query *asked, json_t *answer, const narrator *out, hl_id id,
                              const hl_class *type) {
    hl_error *error = &asked->error;
    json_t *stage = json_array_get(out->stages, json_array_size(out->stages) - 1);
    bool has_text = asked->recording->hprof &&
                    (is_string_class(type) || class_descends_from(type, "java.lang.AbstractStringBuilder"));
    bool wants_members = query_text(asked, "members");
    if (!stage || (collection_kind_of(type) == NO_COLLECTION && !primitive_elements_of(type) && !has_text &&
                   !wants_members))
        return true;
    snapshot dump =
        snapshot_of(asked->recording, source_position(asked->recording, number_at(stage, "dump")));
    uint32_t node = query_node(asked, &dump, id);
    bool has_values = source_has_values(asked->recording);
    bool ok = snapshot_dominators(&dump, error) && (!has_values || snapshot_values(&dump, error));
    portraits texts = portraits_of(&dump.values);
    portraits *values = has_values ? &texts : NULL;
    ok = ok &&
         (has_text ? put_whole_string(stage, &dump.values, node, error)
                   : put_contents(answer, &dump.dominators, values, node, out->wanted, error)) &&
         (!wants_members || put_members(answer, &dump.dominators, values, node, out->wanted) ||
          fail_memory(error));
    portraits_free(&texts);
    snapshot_close(&dump);
    return ok;
}

static bool describe_object(query *asked, json_t *answer, uint64_t top) {
    const source *recording = asked->recording;
    narrator out = {json_array(), {query_number(asked, "offset", 0), top}};
    life_query wanted = {query_number(asked, "id", 0), .tell = tell, .context = &out};
    life found = {0};
    call_row creator;
    bool ok = calls_find_creator(&creator, recording, wanted.id, NULL, &asked->error) &&
              ((creator.count > 0 && source_dump_count(recording) == 0) ||
               (query_range(asked, &wanted.first, &wanted.last) &&
                life_follow(&found, recording, &wanted, &asked->error))) &&
              (found.type || creator.count > 0 ||
               fail(&asked->error, HL_NOT_FOUND,
                    "no dump has an object %" PRIu64 "; ids belong to one recording", wanted.id));
    if (ok && found.type)
        ok = put_life(answer, recording, wanted.id, &found, &asked->error) &&
             put_last_contents(asked, answer, &out, wanted.id, found.type);
    if (ok && !found.type) {
        put_number(answer, "id", wanted.id);
        put_text(answer, "class", call_part_name(recording, CALLEE_CLASS, creator.parts[CALLEE_CLASS]));
    }
    if (ok) put_creator(answer, recording, &creator);
    put_value(answer, "dumps", out.stages);
    return ok;
}

/* A page is worth remembering, since the size of a collection takes a walk through all of it. */
static bool answer_object(query *asked, json_t *answer) {
    uint64_t top = query_number(asked, "top", UINT64_MAX);
    return query_text(asked, "top") ? query_remember(asked, answer, 0, top, describe_object)
                                    : describe_object(asked, answer, top);
}

const question object_question = {
    .name = "object",
    .summary = "Show one object: its contents, retained size, birth, death and changing pointers",
    .advice = "Use it on an id that another tool gave. Set `from` to last to read only the last dump, which "
              "is quicker.",
    .operands = "FILE ID",
    .paged = "items|members|gained|lost",
    .parameters = PARAMETERS(
        PARAMETER("id", TAKES_ID, "ID", NULL, .operand = 1), FROM_PARAMETER(), TO_PARAMETER(),
        TOP_PARAMETER("List this many of its contents, and of its pointers for each kind of change"),
        OFFSET_PARAMETER("Pass over this many of each"),
        SWITCH("members", "In JSON, add every field in order, null ones too, with what each retains")),
    .answer_shape = &life_shape,
    .answer = answer_object};
