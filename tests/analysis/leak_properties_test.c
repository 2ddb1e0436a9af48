/* What must hold of the verdict on any program, tried on generated ones. $HEAPLAPSE_MATRIX tries more. */
#include "tests/analysis/leak_checks.h"
#include "tests/analysis/toy_program.h"
#include "tests/support/random.h"

SCRATCH_SUITE(leak_properties);

static uint64_t seeds(uint64_t usual) {
    return getenv("HEAPLAPSE_MATRIX") ? 10 * usual : usual;
}

/* Every fourth is healthy. */
static toy_plan plan_number(uint64_t seed) {
    return random_plan(seed, seed % 4 == seed / 4 % 4);
}

static const char *failure_text(const toy_plan *plan) {
    return text_of("%s\n%s", plan_text(plan), heaplapse("leaks a.lapse").out);
}

/* Two bits for each part, one for each field; and the highest for any other holder. */
static uint32_t bit_of_holder(const char *holder) {
    static const char prefix[] = "shop.Part";
    if (strncmp(holder, prefix, strlen(prefix)) != 0) return UINT32_C(1) << 31;
    return UINT32_C(1) << (2 * (holder[strlen(prefix)] - '0') + (strstr(holder, ".second") != NULL));
}

static uint32_t holders_of(const json_t *suspect) {
    uint32_t bits = bit_of_holder(text_in(suspect, "holder"));
    for (size_t i = 0; i < json_array_size(json_object_get(suspect, "other_holders")); i++)
        bits |= bit_of_holder(json_string_value(row_in(suspect, "other_holders", i)));
    return bits;
}

static void expect_growth_of_dumps(const json_t *report, const char *context) {
    json_t *info = json_of(heaplapse("info a.lapse --json"));
    json_int_t first = number_in(row_in(info, "dumps", (size_t)number_in(report, "from") - 1), "bytes");
    json_int_t last = number_in(row_in(info, "dumps", (size_t)number_in(report, "to") - 1), "bytes");
    cr_expect(number_in(report, "grown_bytes") == last - first, "%s: grew by %lld, not %lld", context,
              number_in(report, "grown_bytes"), last - first);
    expect_sum_adds_up(report, context);
    /* A few holders fit in the list, so a remainder would be bytes that were lost or counted twice. */
    if (json_array_size(json_object_get(report, "holders")) < 100)
        cr_expect(number_in(report, "unexplained_bytes") == 0, "%s: %lld bytes have no holder", context,
                  number_in(report, "unexplained_bytes"));
}

static void expect_planted(const json_t *report, const toy_plan *plan, size_t part, toy_weight planted) {
    const uint32_t own = UINT32_C(3) << 2 * part;
    size_t found = 0;
    for (size_t i = 0; i < suspect_count(report); i++) {
        const json_t *suspect = row_in(report, "suspects", i);
        if (!(holders_of(suspect) & own)) continue;
        found++;
        bool names_all = plan->parts[part] != GROWING_TWO_INDEXES || holders_of(suspect) == own;
        if (!names_all || holders_of(suspect) & ~own || number_in(suspect, "grown_bytes") != planted.bytes ||
            number_in(suspect, "native_grown_bytes") != planted.native_bytes)
            cr_expect_fail("part %zu grew by %lld bytes, and is blamed for %lld: %s", part,
                           (long long)planted.bytes, number_in(suspect, "grown_bytes"), failure_text(plan));
    }
    if (found != (plan->parts[part] < LEAKING_KINDS))
        cr_expect_fail("part %zu is in %zu suspects: %s", part, found, failure_text(plan));
}

static void expect_the_truth(const toy_plan *plan) {
    toy_growth growth = toy_record(plan, "a.lapse");
    json_t *report = leak_report_of("");
    expect_growth_of_dumps(report, plan_text(plan));
    size_t leaks = 0;
    for (size_t part = 0; part < plan->part_count; part++) {
        expect_planted(report, plan, part, growth.of_part[part]);
        leaks += plan->parts[part] < LEAKING_KINDS;
    }
    cr_expect(suspect_count(report) == leaks && has_verdict(report, "leak") == (leaks > 0), "%s",
              plan_text(plan));
}

Test(leak_properties, each_kind_of_holder_is_judged_rightly_by_itself) {
    for (part_kind kind = 0; kind < PART_KINDS; kind++) {
        toy_plan plan = {.seed = kind, .part_count = 1, .parts = {kind}, .rounds = 6, .round_ms = 60000};
        expect_the_truth(&plan);
        if (kind >= LEAKING_KINDS && !has_verdict(leak_report_of(""), "steady"))
            cr_expect_fail("%s", failure_text(&plan));
    }
}

Test(leak_properties, each_planted_leak_is_one_suspect_with_all_its_growth) {
    for (uint64_t seed = 0; seed < seeds(32); seed++) {
        toy_plan plan = plan_number(seed);
        expect_the_truth(&plan);
    }
}

/* The verdict, with the holders of all suspects. */
static const char *judgement_of(const toy_plan *plan) {
    toy_record(plan, "a.lapse");
    json_t *report = leak_report_of("");
    expect_sum_adds_up(report, plan_text(plan));
    uint32_t holders = 0;
    for (size_t i = 0; i < suspect_count(report); i++) holders |= holders_of(row_in(report, "suspects", i));
    return text_of("%s, %zu suspects, holders %#x", text_in(report, "verdict"), suspect_count(report),
                   holders);
}

static void expect_judgement(const toy_plan *plan, const char *expected) {
    const char *actual = judgement_of(plan);
    if (strcmp(actual, expected) != 0)
        cr_expect_fail("'%s' became '%s': %s", expected, actual, failure_text(plan));
}

Test(leak_properties, the_names_of_the_programs_classes_do_not_matter) {
    const char *const suffixes[] = {"Entry", "Node", "Map", "List", "$Entry", "Reference"};
    for (uint64_t seed = 0; seed < seeds(12); seed++) {
        toy_plan plan = plan_number(1000 + seed);
        const char *expected = judgement_of(&plan);
        for (size_t i = seed % 2; i < COUNT_OF(suffixes); i += 2) {
            plan.suffix = suffixes[i];
            expect_judgement(&plan, expected);
        }
    }
}

Test(leak_properties, a_repeated_dump_does_not_matter) {
    for (uint64_t seed = 0; seed < seeds(12); seed++) {
        toy_plan plan = plan_number(2000 + seed);
        const char *expected = judgement_of(&plan);
        uint64_t state = seed;
        const uint32_t places[] = {1, 2 + (uint32_t)random_below(&state, plan.rounds - 2), plan.rounds};
        for (size_t i = 0; i < COUNT_OF(places); i++) {
            plan.repeated_round = places[i];
            plan.repeats = (seed + i) % 2 ? 1 : 3;
            expect_judgement(&plan, expected);
        }
    }
}

Test(leak_properties, a_missing_dump_does_not_matter) {
    for (uint64_t seed = 0; seed < seeds(8); seed++) {
        toy_plan plan = plan_number(3000 + seed);
        const char *expected = judgement_of(&plan);
        for (plan.skipped_round = 1; plan.skipped_round <= plan.rounds; plan.skipped_round++)
            expect_judgement(&plan, expected);
    }
}

Test(leak_properties, a_clock_that_stands_still_or_is_set_back_hides_no_leak) {
    toy_plan plan = {.part_count = 3, .parts = {GROWING_MAP, FULL_CACHE, BALLAST}, .rounds = 6};
    expect_the_truth(&plan);
    plan.round_ms = 60000;
    for (plan.set_back_round = 2; plan.set_back_round <= plan.rounds; plan.set_back_round++)
        expect_the_truth(&plan);
}

/* A ConcurrentHashMap copies some of its nodes when it resizes, and a heap that is nearly full slows a leak.
 */
Test(leak_properties, nodes_that_a_resize_replaces_are_no_evictions) {
    toy_heap *heap = toy_heap_begin();
    const hl_class *node = toy_class(heap, "shop.Node", NULL, "value");
    toy *table = toy_statics(heap, "shop.Chat", "online")->slots[0] = toy_array(heap, 4096);
    size_t count = 0;
    for (uint64_t round = 1; round <= 5; round++) {
        for (size_t i = 0; round == 5 && i < count; i += 4) {
            toy *value = table->slots[i]->slots[0];
            (table->slots[i] = toy_new(heap, node))->slots[0] = value;
        }
        for (size_t end = count + (round == 5 ? 75 : 100); count < end; count++)
            (table->slots[count] = toy_new(heap, node))->slots[0] = toy_bytes(heap, 2048);
        toy_dump(heap, round * 60000, NULL);
    }
    toy_heap_save(heap, "a.lapse");
    expect_contains(heaplapse("leaks a.lapse").out, "leak: 1 suspect");
}

/* Readers keep old versions of a tree's pages for a while, so its elements can fall as its pages rise. */
Test(leak_properties, copies_that_a_reader_lets_go_are_no_evictions) {
    toy_heap *heap = toy_heap_begin();
    const hl_class *page = toy_class(heap, "shop.Page", NULL, "children");
    toy **end = &toy_statics(heap, "shop.Table", "root")->slots[0];
    toy *children[500];
    for (size_t round = 0; round < 5; round++) {
        for (size_t i = 100 * round; i < 100 * (round + 1); i++) {
            *end = toy_new(heap, page);
            children[i] = (*end)->slots[0] = toy_array(heap, 3);
            children[i]->slots[1] = toy_bytes(heap, 2048);
            if (round >= 1 && round <= 3) children[i]->slots[2] = toy_bytes(heap, 512);
            end = &children[i]->slots[0];
        }
        for (size_t i = 0; round == 4 && i < 310; i++) children[i]->slots[2] = NULL;
        toy_dump(heap, round * 60000, NULL);
    }
    toy_heap_save(heap, "a.lapse");
    expect_contains(heaplapse("leaks a.lapse").out, "leak: 1 suspect");
}

/* The counts rise as unevenly as those of the pages that a healthy H2 had open. */
static json_t *report_of_repeats(bool replaces_objects) {
    static const size_t pointers[] = {4600, 5680, 5800, 5220, 5780, 7430};
    toy_heap *heap = toy_heap_begin();
    toy *owner = toy_statics(heap, "shop.Cursor", "rows");
    toy *rows[2000];
    for (size_t round = 0; round < COUNT_OF(pointers); round++) {
        for (size_t i = 0; (round == 0 || replaces_objects) && i < COUNT_OF(rows); i++)
            rows[i] = toy_bytes(heap, 16);
        owner->slots[0] = toy_array(heap, pointers[round]);
        for (size_t i = 0; i < pointers[round]; i++) owner->slots[0]->slots[i] = rows[i % COUNT_OF(rows)];
        toy_dump(heap, round * 60000, NULL);
    }
    toy_heap_save(heap, "a.lapse");
    return leak_report_of("");
}

Test(leak_properties, uneven_repeats_are_a_leak_only_if_their_objects_last) {
    expect_number(suspect_count(report_of_repeats(false)), 1);
    expect_number(suspect_count(report_of_repeats(true)), 0);
}

Test(leak_properties, thousands_of_dumps_without_classes_or_objects_are_steady) {
    synthetic *made = synthetic_begin();
    for (uint32_t number = 1; number <= 4000; number++) {
        synthetic_dump_begin(made, number, "");
        synthetic_dump_end(made, number);
    }
    synthetic_end(made);
    synthetic_save(made, "a.lapse");
    json_t *report = leak_report_of("");
    cr_expect_str_eq(text_in(report, "verdict"), "steady");
    expect_growth_of_dumps(report, "empty dumps");
}

Test(leak_properties, the_sum_adds_up_on_arbitrary_graphs) {
    for (uint64_t seed = 1; seed <= seeds(30); seed++) {
        uint64_t state = seed;
        uint32_t dumps = 4 + (uint32_t)random_below(&state, 20);
        synthetic_save(random_recording(seed, dumps, 1 + random_below(&state, 300)), "a.lapse");
        const char *range =
            seed % 2 ? "" : text_of("--from %u", 1 + (uint32_t)random_below(&state, dumps - 3));
        expect_growth_of_dumps(leak_report_of(range),
                               text_of("seed %llu %s", (unsigned long long)seed, range));
        expect_contains(succeeds(heaplapse("leaks a.lapse %s", range)), "in all, from");
    }
}
