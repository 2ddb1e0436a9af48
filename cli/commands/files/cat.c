#include "analysis/values/value_text.h"
#include "cli/asking.h"
#include "cli/output/event_line.h"
#include "format/events/resources.h"

static hl_flow end(line_writer *out) {
    line_end(out);
    return HL_CONTINUE;
}

/* So that --follow shows it at once. */
static hl_flow end_and_flush(line_writer *out) {
    line_end(out);
    line_flush(out);
    return HL_CONTINUE;
}

static hl_flow on_recording(void *out, const hl_recording *event) {
    line_begin(out, "recording");
    line_put_number(out, PART_MAIN, "pid", event->pid);
    line_put_number(out, PART_DETAIL, "start_ms", event->start_ms);
    for (size_t i = 0; i < event->property_count; i++) {
        line_put_text(out, PART_DETAIL, event->properties[i].key, event->properties[i].value);
    }
    return end_and_flush(out);
}

static hl_flow on_class_def(void *context, const hl_class *event) {
    line_writer *out = context;
    line_begin(out, "class");
    line_put_number(out, PART_MAIN, "id", event->object);
    line_put_text(out, PART_MAIN, "class", event->name);
    if (event->superclass) line_put_number(out, PART_DETAIL, "superclass_id", event->superclass->object);
    line_put_number(out, PART_DETAIL, "loader_id", event->loader);
    if (event->flags & HL_CLASS_HIDDEN) line_put_true(out, "hidden");
    line_end(out);
    for (uint32_t i = 0; out->style != LINE_SHORT && i < event->field_count; i++) {
        line_begin(out, "field");
        line_put_number(out, PART_MAIN, "class_id", event->object);
        line_put_text(out, PART_MAIN, "name", event->fields[i].name);
        line_put_text(out, PART_DETAIL, "type", event->fields[i].type);
        if (event->fields[i].is_static) line_put_true(out, "static");
        line_end(out);
    }
    return HL_CONTINUE;
}

static hl_flow on_dump_begin(void *out, const hl_dump *event) {
    line_begin(out, "dump");
    line_put_number(out, PART_MAIN, "dump", event->number);
    line_put_number(out, PART_DETAIL, "time_ms", event->time_ms);
    line_put_text(out, PART_DETAIL, "trigger", event->trigger);
    line_put_text(out, PART_DETAIL, "engine", event->engine);
    if (*event->label) line_put_text(out, PART_DETAIL, "label", event->label);
    return end(out);
}

static hl_flow on_new_obj(void *out, const hl_object *event) {
    line_begin(out, "new_obj");
    line_put_number(out, PART_MAIN, "id", event->id);
    line_put_text(out, PART_MAIN, "class", event->type->name);
    line_put_number(out, PART_DETAIL, "size", event->size);
    line_put_number(out, PART_DETAIL, "class_id", event->type->object);
    return end(out);
}

static hl_flow on_surv_obj(void *out, const hl_object *event) {
    line_begin(out, "surv_obj");
    line_put_number(out, PART_MAIN, "id", event->id);
    line_put_text(out, PART_DETAIL, "class", event->type->name);
    line_put_number(out, PART_DETAIL, "size", event->size);
    line_put_number(out, PART_DETAIL, "class_id", event->type->object);
    if (event->returned) line_put_true(out, "returned");
    return end(out);
}

static hl_flow on_birth(void *out, const hl_birth *event) {
    line_begin(out, "birth");
    line_put_number(out, PART_MAIN, "id", event->object);
    line_put_number(out, PART_MAIN, "dump", event->dump);
    return end(out);
}

static hl_flow on_ptr(void *out, const hl_pointer *event) {
    line_begin(out, "ptr");
    line_put_number(out, PART_MAIN, "from", event->from);
    line_put_number(out, PART_MAIN, "to", event->to);
    line_put_text(out, PART_DETAIL, "kind", hl_pointer_kind_name(event->kind));
    if (event->field) {
        line_put_text(out, PART_DETAIL, "field", event->field->name);
    } else if (event->kind <= HL_POINTER_CONSTANT || event->kind == HL_POINTER_LOCAL) {
        line_put_number(out, PART_DETAIL, "index", event->index);
    }
    line_put_text(out, PART_DETAIL, "strength", hl_strength_name(event->strength));
    return end(out);
}

static hl_flow on_root(void *out, const hl_root *event) {
    line_begin(out, "root");
    line_put_number(out, PART_MAIN, "id", event->object);
    line_put_text(out, PART_MAIN, "kind", hl_root_kind_name(event->kind));
    if (event->thread != 0) {
        line_put_number(out, PART_DETAIL, "thread", event->thread);
        line_put_number(out, PART_DETAIL, "depth", event->depth);
    }
    if (event->method) {
        line_put_text(out, PART_DETAIL, "method_class", event->method->owner->name);
        line_put_text(out, PART_DETAIL, "method", event->method->name);
    }
    return end(out);
}

static hl_flow on_thread(void *out, const hl_thread *event) {
    line_begin(out, "thread");
    line_put_number(out, PART_MAIN, "id", event->object);
    line_put_text(out, PART_MAIN, "name", event->name);
    return end(out);
}

static hl_flow on_stack(void *out, const hl_stack *event) {
    line_begin(out, "stack");
    line_put_number(out, PART_MAIN, "id", event->thread);
    line_put_text(out, PART_MAIN, "state", hl_thread_state_name(event->state));
    if (event->ran_out_of_memory) line_put_text(out, PART_DETAIL, "threw", "java.lang.OutOfMemoryError");
    hl_flow flow = end(out);
    for (uint32_t depth = 0; flow == HL_CONTINUE && depth < event->count; depth++) {
        const hl_stack_frame *frame = &event->frames[depth];
        if (!frame->method) continue;
        line_begin(out, "stack_frame");
        line_put_number(out, PART_MAIN, "id", event->thread);
        line_put_number(out, PART_MAIN, "depth", depth);
        line_put_text(out, PART_MAIN, "class", frame->method->owner->name);
        line_put_text(out, PART_MAIN, "method", frame->method->name);
        line_put_number(out, PART_MAIN, "line", frame->line);
        line_put_text(out, PART_DETAIL, "file", frame->file);
        flow = end(out);
    }
    return flow;
}

static hl_flow on_value(void *out, const hl_value *event) {
    buffer text = {0};
    value_put(&text, event->type, event->bits);
    line_begin(out, "value");
    line_put_number(out, PART_MAIN, "id", event->object);
    line_put_text(out, PART_MAIN, "field", event->field ? event->field->name : "?");
    line_put_text(out, PART_MAIN, "value", buffer_string(&text));
    line_put_text(out, PART_DETAIL, "type", hl_primitive_name(event->type));
    if (event->is_static) line_put_true(out, "static");
    buffer_free(&text);
    return end(out);
}

static hl_flow on_array(void *context, const hl_array *event) {
    line_writer *out = context;
    line_begin(out, "array");
    line_put_number(out, PART_MAIN, "id", event->object);
    line_put_number(out, PART_MAIN, "length", event->length);
    if (out->style == LINE_SHORT || event->type == HL_NOT_PRIMITIVE) return end(out);
    buffer text = {0};
    elements_put(&text, event, event->count, ",");
    line_put_text(out, PART_DETAIL, "type", hl_primitive_name(event->type));
    line_put_text(out, PART_DETAIL, "elements", buffer_string(&text));
    buffer_free(&text);
    return end(out);
}

static hl_flow on_frame_def(void *out, const hl_frame *event) {
    line_begin(out, "frame");
    line_put_number(out, PART_MAIN, "frame", event->number);
    line_put_text(out, PART_MAIN, "class", event->class_name);
    line_put_text(out, PART_MAIN, "method", event->method);
    line_put_number(out, PART_MAIN, "line", event->line);
    line_put_text(out, PART_DETAIL, "file", event->file);
    if (event->caller) line_put_number(out, PART_DETAIL, "caller", event->caller->number);
    return end(out);
}

static hl_flow on_allocation(void *out, const hl_allocation *event) {
    line_begin(out, "alloc");
    line_put_number(out, PART_MAIN, "id", event->object);
    line_put_number(out, PART_MAIN, "frame", event->site->number);
    return end(out);
}

static hl_flow on_addresses(void *out, const hl_addresses *event) {
    hl_flow flow = HL_CONTINUE;
    for (size_t i = 0; flow == HL_CONTINUE && i < event->count; i++) {
        line_begin(out, "address");
        line_put_number(out, PART_MAIN, "id", event->items[i].object);
        line_put_number(out, PART_MAIN, "address", event->items[i].address);
        flow = end(out);
    }
    return flow;
}

static void put_side(line_writer *out, const hl_call_side *side, const char *const keys[4]) {
    line_put_text(out, PART_MAIN, keys[0], side->type ? side->type->name : "-");
    if (side->object == HL_FOLDED) line_put_text(out, PART_MAIN, keys[1], "*");
    if (side->object != HL_FOLDED) line_put_number(out, PART_MAIN, keys[1], side->object);
    line_put_text(out, PART_MAIN, keys[2], side->type ? side->method->owner->name : "-");
    line_put_text(out, PART_MAIN, keys[3], side->type ? side->method->name : "-");
}

static const char *const callee_keys[] = {"class", "id", "method_class", "method"};

static hl_flow on_call(void *out, const hl_call *event) {
    line_begin(out, event->constructs ? "construction" : "call");
    put_side(out, &event->caller,
             (const char *[]){"caller_class", "caller_id", "caller_method_class", "caller_method"});
    put_side(out, &event->callee, callee_keys);
    line_put_number(out, PART_MAIN, "count", event->count);
    line_put_text(out, PART_DETAIL, "descriptor", event->callee.method->descriptor);
    return end(out);
}

static hl_flow on_destruction(void *out, const hl_destruction *event) {
    line_begin(out, "destruction");
    line_put_number(out, PART_MAIN, "id", event->object);
    line_put_text(out, PART_MAIN, "class", event->type->name);
    return end(out);
}

static hl_flow on_active_call(void *out, const hl_active_call *event) {
    line_begin(out, "active");
    line_put_number(out, PART_MAIN, "thread", event->thread);
    line_put_number(out, PART_MAIN, "depth", event->depth);
    put_side(out, &event->frame, callee_keys);
    line_put_text(out, PART_DETAIL, "thread_name", event->thread_name);
    return end(out);
}

static hl_flow on_unreached(void *out, const hl_unreached *event) {
    line_begin(out, "unreached");
    line_put_text(out, PART_MAIN, "class", event->type ? event->type->name : "?");
    line_put_number(out, PART_MAIN, "objects", event->objects);
    line_put_number(out, PART_MAIN, "bytes", event->bytes);
    return end(out);
}

static hl_flow on_native_buffer(void *out, const hl_native_buffer *event) {
    line_begin(out, "native_buffer");
    line_put_number(out, PART_MAIN, "id", event->object);
    line_put_number(out, PART_MAIN, "bytes", event->bytes);
    line_put_text(out, PART_MAIN, "kind", event->is_mapped ? "mapped" : "direct");
    return end(out);
}

static hl_flow on_resources(void *out, const hl_resources *event) {
    line_begin(out, "resources");
#define PUT_FIGURE(name) line_put_number(out, PART_DETAIL, #name, event->name);
    RESOURCE_FIGURES(PUT_FIGURE)
    return end(out);
}

static hl_flow on_dump_end(void *out, const hl_dump_end *event) {
    line_begin(out, "end");
    line_put_number(out, PART_MAIN, "dump", event->number);
    line_put_number(out, PART_DETAIL, "objects", event->counts.objects);
    line_put_number(out, PART_DETAIL, "bytes", event->counts.bytes);
    line_put_number(out, PART_DETAIL, "pointers", event->pointers);
    line_put_number(out, PART_DETAIL, "pause_ns", event->pause_ns);
    return end_and_flush(out);
}

static hl_flow on_dump_abandoned(void *out, const hl_dump_abandoned *event) {
    line_begin(out, "abandoned");
    line_put_number(out, PART_MAIN, "dump", event->number);
    line_put_text(out, PART_DETAIL, "reason", event->reason);
    return end_and_flush(out);
}

static hl_flow on_gc_begin(void *out, const hl_gc *event) {
    line_begin(out, "gc_start");
    line_put_number(out, PART_MAIN, "time_us", event->time_us);
    return end(out);
}

static hl_flow on_gc_end(void *out, const hl_gc *event) {
    line_begin(out, "gc_end");
    line_put_number(out, PART_MAIN, "time_us", event->time_us);
    return end(out);
}

static hl_flow on_recording_end(void *out, const hl_recording_end *event) {
    line_begin(out, "closed");
    line_put_text(out, PART_DETAIL, "reason", event->reason);
    return end(out);
}

static bool find_label(query *asked, void *dump) {
    return (*(uint32_t *)dump = source_number(asked->recording, query_chosen_dump(asked)));
}

/* Only a label needs the file's index, so a number also works on a pipe or a file that is followed. */
static bool open_and_choose(query *asked, input *file, const char *path, uint32_t *dump) {
    const char *text = query_text(asked, "dump");
    uint64_t number = 0;
    bool is_label = text && strcmp(text, "last") != 0 && !parse_count(text, &number);
    if (text && !is_label) *dump = number != 0 && number < HL_LAST_DUMP ? (uint32_t)number : HL_LAST_DUMP;
    if (text && *dump == HL_LAST_DUMP && strcmp(text, "last") != 0)
        return fail(&asked->error, HL_WRONG_USAGE, NO_DUMP_ZERO);
    return input_open(file, path, is_label ? READ_OFTEN : READ_ONCE, &asked->error) &&
           (!is_label || query_open(asked, file, find_label, dump));
}

static hl_flow note_dump(void *has_dump, const hl_dump *event) {
    (void)event;
    *(bool *)has_dump = true;
    return HL_CONTINUE;
}

static void print_events(const invocation *call, const input *file, uint32_t dump, hl_error *ending) {
    line_writer out = {.style = flag_value(call, "long") ? LINE_LONG : LINE_SHORT};
    if (flag_value(call, "json")) out.style = LINE_JSON;
    hl_listener listener = {.struct_size = sizeof(hl_listener),
                            .context = &out,
                            .recording = on_recording,
                            .class_def = on_class_def,
                            .dump_begin = on_dump_begin,
                            .birth = on_birth,
                            .new_obj = on_new_obj,
                            .surv_obj = on_surv_obj,
                            .ptr = on_ptr,
                            .root = on_root,
                            .thread = on_thread,
                            .stack = on_stack,
                            .value = on_value,
                            .array = on_array,
                            .frame_def = on_frame_def,
                            .allocation = on_allocation,
                            .addresses = on_addresses,
                            .call = on_call,
                            .destruction = on_destruction,
                            .active_call = on_active_call,
                            .unreached = on_unreached,
                            .native_buffer = on_native_buffer,
                            .resources = on_resources,
                            .dump_end = on_dump_end,
                            .dump_abandoned = on_dump_abandoned,
                            .recording_end = on_recording_end,
                            .gc_begin = dump == 0 ? on_gc_begin : NULL,
                            .gc_end = dump == 0 ? on_gc_end : NULL};
    bool has_dump = false;
    const hl_listener both[] = {listener, {sizeof listener, &has_dump, .dump_begin = note_dump}};
    uint32_t last = input_stream(file, (stream_choice){dump, flag_value(call, "follow") ? HL_READ_FOLLOW : 0},
                                 both, COUNT_OF(both), ending);
    line_flush(&out);
    buffer_free(&out.pending);
    warn_of_early_end(file->name, ending);
    if (dump != 0 && !has_dump) fail_no_dump(dump, last, ending);
}

static int run(const invocation *call) {
    query asked = terminal_query(&(question){.name = "cat", .parameters = PARAMETERS(DUMP_PARAMETER)});
    asked.remark = NULL;
    input file = {.fd = -1};
    uint32_t dump = 0;
    if (give_arguments(&asked, call) && open_and_choose(&asked, &file, call->operands[0], &dump))
        print_events(call, &file, dump, &asked.error);
    input_close(&file);
    return say_outcome(call, file.name, &asked.error);
}

const command cat_command = {
    .name = "cat",
    .operands = "FILE",
    .operand_count = 1,
    .summary = "Print a recording's events, one on each line",
    .examples = "  heaplapse cat app.lapse --dump 2 | grep '^new_obj'\n"
                "  heaplapse cat app.lapse --long --follow\n",
    .flags =
        (const flag[]){{"dump", "DUMP", "Only this dump, by number or label, or the last (default: all)"},
                       {"long", NULL, "Append sizes, fields and strengths"},
                       {"follow", NULL, "Wait for more while a JVM records to the file"},
                       {"json", NULL, "Print a JSON object on each line"},
                       {0}},
    .run = run};
