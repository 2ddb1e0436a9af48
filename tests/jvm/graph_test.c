/* The graph of java-fixtures/Shapes.java is whole and truthful. */
#include "tests/support/jdks.h"
#include "tests/support/model.h"

SCRATCH_SUITE(graph);

static hl_id shape(const heap *dump, const char *field) {
    return static_value(dump, "Shapes", field);
}

static void expect_fields(const heap *dump) {
    const hl_class *sub = class_named(dump->recording, "Shapes$Sub");
    const hl_pointer *a = field_pointer(dump, shape(dump, "SUB"), "a");
    const hl_pointer *b = field_pointer(dump, shape(dump, "SUB"), "b");
    const hl_pointer *s = field_pointer(dump, sub->object, "s");
    cr_expect(a->index == 5 && b->index == 7 && s->index == 8 && s->kind == HL_POINTER_STATIC);
    cr_expect_str_eq(type_of(dump, a->to), "Shapes$TargetOfA");
    cr_expect_str_eq(type_of(dump, b->to), "Shapes$TargetOfB");
    cr_expect_str_eq(type_of(dump, s->to), "Shapes$TargetOfS");
    cr_expect_str_eq(type_of(dump, static_value(dump, "Shapes$Base", "q")), "Shapes$TargetOfQ");
    expect_number(static_value(dump, "Shapes$Lower", "Z"), shape(dump, "Z"));
    expect_number(element_of(dump, shape(dump, "SPARSE"), 77777), shape(dump, "REFERENT"));
    cr_expect_str_eq(type_of(dump, shape(dump, "GRID")), "int[][]");
    cr_expect_str_eq(sub->superclass->name, "Shapes$Base");
    expect_contains(sub->loader_class->name, "AppClassLoader");
    expect_number(pointer_between(dump, sub->object, sub->superclass->object)->kind != 0, 1);
    cr_expect(!pointer_between(dump, shape(dump, "SUB"), sub->object));
}

static void expect_strengths(const heap *dump) {
    hl_id referent = shape(dump, "REFERENT");
    expect_number(pointer_between(dump, shape(dump, "SOFT"), referent)->strength, HL_SOFT);
    expect_number(pointer_between(dump, shape(dump, "WEAK"), referent)->strength, HL_WEAK);
    expect_number(pointer_between(dump, shape(dump, "PHANTOM"), referent)->strength, HL_PHANTOM);
    const hl_field *the_field = pointer_between(dump, shape(dump, "WEAK"), referent)->field;
    hl_id finalizable = shape(dump, "FINALIZABLE");
    size_t wrong = 0;
    size_t final = 0;
    for (size_t i = 0; i < dump->pointers.count; i++) {
        const hl_pointer *each = &dump->pointers.items[i].described;
        wrong += (each->strength != HL_STRONG) != (each->field == the_field);
        final += each->strength == HL_FINAL && each->to == finalizable;
    }
    cr_expect(wrong == 0 && final == 1);
}

/* A wrong field number would put an object in a primitive field, or a static among the instance fields. */
static void expect_plausible_fields(const heap *dump) {
    size_t wrong = 0;
    for (size_t i = 0; i < dump->pointers.count; i++) {
        const hl_pointer *each = &dump->pointers.items[i].described;
        if (each->kind != HL_POINTER_FIELD && each->kind != HL_POINTER_STATIC) continue;
        if (!(each->holder->flags & HL_CLASS_FIELDS_KNOWN)) continue;
        if (each->kind == HL_POINTER_FIELD)
            wrong += each->holder != object_in(dump, each->from)->described.type;
        wrong +=
            !each->field || each->field->is_static != (each->kind == HL_POINTER_STATIC) ||
            (strcmp(each->field->type, "java.lang.String") == 0 &&
             strcmp(type_of(dump, each->to), "java.lang.String") != 0) ||
            strstr(" int long boolean byte short char float double ", text_of(" %s ", each->field->type));
    }
    expect_number(wrong, 0);
}

static void expect_hidden_edges(const heap *dump) {
    expect_number(count_of_type(dump, "Shapes$OnlyInClassValue"), 1001);
    expect_number(count_of_type(dump, "Shapes$InPluginsClassValue"), 1);
    const hl_pointer *map =
        field_pointer(dump, class_named(dump->recording, "java.lang.String")->object, "classValueMap");
    cr_expect_str_eq(type_of(dump, map->to), "java.lang.ClassValue$ClassValueMap");
    cr_expect(!root_of(dump, map->to));
    const hl_class *array = class_named(dump->recording, "Plugin[]");
    expect_number(array->loader, shape(dump, "loaderOnly"));
    expect_number(pointer_between(dump, array->loader, array->object)->kind, HL_POINTER_DEFINED_CLASS);
}

static void expect_roots(const heap *dump) {
    const hl_root *local = root_of(dump, first_of_type(dump, "Shapes$OnlyOnStack"));
    cr_assert(local && local->kind == HL_ROOT_STACK_LOCAL && local->method);
    cr_expect_str_eq(local->method->owner->name, "Shapes");
    cr_expect_str_eq(local->method->name, "holdOnStack");
    cr_expect(local->depth >= 2 && root_of(dump, local->thread));
    size_t named = 0;
    for (size_t i = 0; i < dump->threads.count; i++) {
        const hl_thread *thread = &dump->threads.items[i];
        named += thread->object == local->thread && strcmp(thread->name, "</script>\x1b[31m") == 0;
        cr_expect(!strstr(thread->name, "heaplapse"));
    }
    expect_number(named, 1);
    size_t frameless_locals = 0;
    for (size_t i = 0; i < dump->roots.count; i++) {
        frameless_locals +=
            dump->roots.items[i].kind == HL_ROOT_JNI_LOCAL && dump->roots.items[i].thread == 0;
    }
    expect_number(frameless_locals, 0);
}

static void expect_names(const heap *dump) {
    hl_id odd = shape(dump, "oddlyNamed");
    cr_expect_str_eq(type_of(dump, odd), "\xf0\x9d\x92\x9c");
    cr_expect_str_eq(type_of(dump, field_pointer(dump, odd, "a\xef\xbf\xbd\x1b_b c\"dd")->to), "int[]");
    json_t *twins = json_of(heaplapse("histogram a.lapse --dump 1 --json --class Plugin"));
    cr_expect(number_in(row_in(twins, "classes", 0), "loader_id") !=
              number_in(row_in(twins, "classes", 1), "loader_id"));
    json_t *lambdas = json_of(heaplapse("histogram a.lapse --dump 1 --json --class 'Shapes$$Lambda*'"));
    expect_number(json_array_size(json_object_get(lambdas, "classes")), 1);
    cr_expect_str_eq(text_in(row_in(lambdas, "classes", 0), "class"), "Shapes$$Lambda");
    cr_expect(number_in(row_in(lambdas, "classes", 0), "objects") >= 3);
}

static void check_shapes(const jdk *java, const char *options) {
    program *jvm = start_recorded_jvm(java, options, "-Xcheck:jni Shapes");
    dump_of(jvm);
    program_ask(jvm, "prepare");
    program_ask(jvm, "drop");
    dump_of(jvm);
    expect_responsive(jvm);
    expect_number(program_finish(jvm), 0);
    cr_expect_str_empty(program_log(jvm));

    const model *recording = model_of("a.lapse");
    const heap *first = dump_in(recording, 1);
    expect_connected(first);
    expect_fields(first);
    expect_strengths(first);
    expect_hidden_edges(first);
    expect_roots(first);
    expect_names(first);

    const heap *second = dump_in(recording, 2);
    expect_plausible_fields(second);
    cr_expect_str_eq(type_of(second, static_value(second, "Shapes$Late", "held")), "Shapes$TargetOfS");
    expect_number(count_of_type(second, "Shapes$InPluginsClassValue"), 0);
}

TEST_WITH_EACH_ENGINE(graph, is_right) {
    check_shapes(java, "");
}

TEST_WITH_EACH_ENGINE(graph, is_right_by_follow_references) {
    check_shapes(java, "walk=follow");
}

TEST_WITH_EACH_ENGINE(graph, a_virtual_thread_retains_its_locals) {
    if (java->version < 21) cr_skip_test("JDK %d has no virtual threads", java->version);
    program *jvm = start_recorded_jvm(java, "", "Shapes");
    program_ask(jvm, "virtual");
    dump_of(jvm);
    const heap *dump = dump_in(model_of("a.lapse"), 1);
    id_map holders = {0};
    for (size_t i = 0; i < dump->pointers.count; i++) {
        const hl_pointer *each = &dump->pointers.items[i].described;
        if (strcmp(type_of(dump, each->to), "Shapes$OfVirtualThread") != 0) continue;
        cr_assert(each->kind == HL_POINTER_LOCAL && !root_of(dump, each->to));
        cr_assert_str_eq(type_of(dump, each->from), "java.lang.VirtualThread");
        id_map_put(&holders, each->from, 1);
    }
    expect_number(holders.count, 1000);
    id_map_free(&holders);
    expect_connected(dump);
}

TEST_WITH_EACH_ENGINE(graph, a_full_scan_counts_what_the_walk_did_not_reach) {
    program *jvm = start_recorded_jvm(java, "scan=full", "-XX:+UseSerialGC -Xms256m -Xmn128m Shapes");
    program_ask(jvm, "litter");
    dump_of(jvm);
    const heap *dump = dump_in(model_of("a.lapse"), 1);
    expect_number(count_of_type(dump, "Shapes$Litter"), 0);
    json_t *litter =
        row_in(json_of(heaplapse("histogram a.lapse --json --class 'Shapes$Litter'")), "classes", 0);
    expect_number(number_in(litter, "unreached_objects"), 5000);
    expect_number(number_in(litter, "unreached_bytes"), 5000 * 16);
    uint64_t explained = dump->end.counts.bytes + dump->end.unreached_bytes;
    cr_expect(explained > dump->begin.heap_used * 9 / 10 && explained < dump->begin.heap_used * 11 / 10);
    expect_contains(succeeds(heaplapse("info a.lapse")), "Unreached: ");
}

Test(graph, gc_on_collects_before_the_dump) {
    program *jvm = start_recorded_jvm(newest_jdk(), "scan=full,gc=on", "Shapes");
    program_ask(jvm, "litter");
    dump_of(jvm);
    expect_failure(heaplapse("histogram a.lapse --class 'Shapes$Litter'"), 0, "no class is called");
}

TEST_WITH_EACH_ENGINE(graph, an_array_whose_owner_was_optimised_away_is_found) {
    if (java->version < 16) cr_skip_test("JDK %d does not report it", java->version);
    dump_of(start_recorded_jvm(java, "", "-Xbatch -XX:-TieredCompilation Escaping"));
    const heap *dump = dump_in(model_of("a.lapse"), 1);
    cr_expect_str_eq(type_of(dump, field_pointer(dump, first_of_type(dump, "Escaping$Holder"), "owned")->to),
                     "Escaping$Payload[]");
}

Test(graph, a_deep_chain_and_an_array_past_2_gib_are_whole) {
    program *jvm = start_recorded_jvm(newest_jdk(), "", "-Xmx3g -XX:+UseG1GC Chain 1000000");
    program_ask(jvm, "huge");
    dump_of(jvm);
    stop_recording(jvm);
    succeeds(heaplapse("verify a.lapse"));
    json_t *classes = json_of(heaplapse("histogram a.lapse --json --top 2"));
    cr_expect(number_in(row_in(classes, "classes", 0), "bytes") > 2400000000);
    expect_number(number_in(row_in(classes, "classes", 1), "objects"), 1000000);
}

TEST_WITH_EACH_ENGINE(graph, holds_no_secret) {
    program *jvm = when_ready(program_start(
        "env TOKEN=hunter2secret " CLI " run --file a.lapse -- %s -Dtoken=hunter2secret Shapes hunter2secret",
        java_command(java)));
    dump_of(jvm);
    const char *listed = succeeds(heaplapse("ps"));
    cr_expect(strstr(listed, "Shapes") && !strstr(listed, "hunter2"));
    program_finish(jvm);
    const char *plain = succeeds(shell("zstd -dc <a.lapse | tr -cd '[:alnum:]'"));
    cr_expect(strstr(plain, "OnlyInClassValue") && !strstr(plain, "hunter2"));
    cr_expect_str_eq(succeeds(shell("stat -c %%a a.lapse")), "600\n");
}

TEST_WITH_EACH_ENGINE(graph, a_virtual_thread_that_is_being_constructed_is_not_entered) {
    if (java->version < 21) cr_skip_test("JDK %d has no virtual threads", java->version);
    static const char *const flags[] = {"", "-XX:-UseCompressedOops", "-XX:+UseZGC"};
    for (size_t i = 0; i < (java->is_direct ? 2 : 3); i++) {
        program *jvm = start_recorded_jvm(java, "overwrite=on", text_of("%s Unfinished", flags[i]));
        dump_of(jvm);
        expect_responsive(jvm);
        program_finish(jvm);
        expect_contains(succeeds(shell(CLI " cat a.lapse | grep '^new_obj.*VirtualThread$'")),
                        " java.lang.VirtualThread\n");
    }
}
