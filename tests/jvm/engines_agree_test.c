/* Both engines find the same graph in a quiet JVM. Their ids differ, so each object is given a colour that
 * stands for its class, size and roots, and then, round by round, for the colours and labels of its pointers
 * in and out. */
#include "tests/support/jdks.h"
#include "tests/support/model.h"

SCRATCH_SUITE(engines_agree);

enum { ROUNDS = 12, MOST_SHOWN = 12, TRIES = 8 };

static uint64_t mixed(uint64_t colour, uint64_t more) {
    return hash_mix(hash_mix(colour + 1) ^ more);
}

static uint64_t text_colour(const char *text) {
    uint64_t colour = 0;
    for (; *text; text++) colour = mixed(colour, (uint8_t)*text);
    return colour;
}

static size_t position_of(const heap *dump, hl_id id) {
    return id_map_get(&dump->positions, id) - 1;
}

static uint64_t *first_colours(const heap *dump) {
    uint64_t *colours = kept_until_end(calloc(dump->objects.count, sizeof *colours), free);
    for (size_t i = 0; i < dump->objects.count; i++)
        colours[i] = mixed(text_colour(dump->objects.items[i].described.type->name),
                           dump->objects.items[i].described.size);
    for (const hl_root *root = dump->roots.items; root < dump->roots.items + dump->roots.count; root++) {
        uint64_t place =
            mixed(mixed(root->kind, root->depth), text_colour(root->method ? root->method->name : ""));
        colours[position_of(dump, root->object)] += place;
        if (root->thread) colours[position_of(dump, root->thread)] += mixed(place, 1);
    }
    for (const hl_thread *thread = dump->threads.items; thread < dump->threads.items + dump->threads.count;
         thread++)
        colours[position_of(dump, thread->object)] += text_colour(thread->name);
    for (size_t i = 0; i < dump->recording->classes.count; i++) {
        const hl_class *type = dump->recording->classes.items[i];
        if (id_map_get(&dump->positions, type->object))
            colours[position_of(dump, type->object)] += text_colour(type->name);
    }
    return colours;
}

static uint64_t *refined(const heap *dump, const uint64_t *colours) {
    uint64_t *next = kept_until_end(calloc(dump->objects.count, sizeof *next), free);
    for (size_t i = 0; i < dump->objects.count; i++) next[i] = mixed(colours[i], 0);
    for (size_t i = 0; i < dump->pointers.count; i++) {
        const hl_pointer *each = &dump->pointers.items[i].described;
        uint64_t label = mixed(mixed(mixed(each->kind, each->strength), each->index),
                               text_colour(each->field ? each->field->name : ""));
        label = mixed(label, text_colour(each->holder ? each->holder->name : ""));
        size_t from = position_of(dump, each->from);
        size_t to = position_of(dump, each->to);
        next[from] += mixed(label, colours[to]);
        next[to] += mixed(~label, colours[from]);
    }
    return next;
}

static const char *name_of(const heap *dump, const hl_object *object) {
    for (size_t i = 0; i < dump->recording->classes.count; i++) {
        if (dump->recording->classes.items[i]->object == object->id)
            return text_of("class %s", dump->recording->classes.items[i]->name);
    }
    return object->type->name;
}

/* The objects of the first whose colours the second lacks. */
static const char *surplus(const char *engine, const heap *first, const uint64_t *first_colours,
                           const heap *second, const uint64_t *second_colours) {
    id_map counts = {0};
    for (size_t i = 0; i < second->objects.count; i++)
        cr_assert(id_map_put(&counts, second_colours[i] | 1, id_map_get(&counts, second_colours[i] | 1) + 1));
    const char *list = "";
    for (size_t i = 0, shown = 0; i < first->objects.count && shown < MOST_SHOWN; i++) {
        uint64_t count = id_map_get(&counts, first_colours[i] | 1);
        if (count > 0) id_map_put(&counts, first_colours[i] | 1, count - 1);
        if (count > 0) continue;
        const hl_object *object = &first->objects.items[i].described;
        list = text_of("%s\n  only with %s: %s #%lu", list, engine, name_of(first, object), object->id);
        shown++;
    }
    id_map_free(&counts);
    return list;
}

/* "" if there is none. */
static const char *difference(const heap *left, const heap *right) {
    uint64_t *left_colours = first_colours(left);
    uint64_t *right_colours = first_colours(right);
    for (int round = 0; round < ROUNDS; round++) {
        const char *list = text_of("%s%s", surplus("direct", left, left_colours, right, right_colours),
                                   surplus("tags", right, right_colours, left, left_colours));
        if (*list) return text_of("in round %d:%s", round, list);
        left_colours = refined(left, left_colours);
        right_colours = refined(right, right_colours);
    }
    return "";
}

static const heap *dump_with(const program *jvm, const char *engine) {
    succeeds(heaplapse("attach %d --file %s.lapse --overwrite on --interval off --gc on --engine %s",
                       jvm->pid, engine, engine));
    dump_of(jvm);
    stop_recording(jvm);
    wait_until(shell("grep -qs heaplapse /proc/%d/task/*/comm", jvm->pid).status != 0);
    return dump_in(model_of(text_of("%s.lapse", engine)), 1);
}

/* The first recordings change the heap a little, and a program may take a while to come to rest. */
static void expect_agreement(const jdk *java, const program *jvm) {
    const char *found = "not compared";
    for (int i = 0; i < TRIES && *found; i++) {
        const heap *direct = dump_with(jvm, "direct");
        found = difference(direct, dump_with(jvm, "tags"));
    }
    cr_expect(!*found, "JDK %d %s, %s", java->version, java->flags, found);
}

TEST_ON_JDKS(direct_matrix, engines_agree, on_every_kind_of_pointer) {
    expect_agreement(java, start_jvm(java, "Shapes"));
}

TEST_ON_JDKS(direct_jdks, engines_agree, on_parked_virtual_threads) {
    if (java->version < 21) cr_skip_test("it has no virtual threads");
    program *jvm = start_jvm(java, "Leaks BlockedVirtualThreads leaking");
    program_ask(jvm, "work");
    expect_agreement(java, jvm);
}

TEST_ON_JDKS(direct_jdks, engines_agree, on_a_database_server) {
    if (!getenv("HEAPLAPSE_MATRIX") && java->version != newest_jdk()->version)
        cr_skip_test("scripts/matrix runs this");
    program *server = start_database(java);
    expect_agreement(java, server);
}
