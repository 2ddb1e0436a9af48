/* The known calls of java-fixtures/Calling.java. */
#include "tests/support/jdks.h"

#include <stdlib.h>

SCRATCH_SUITE(calls);

#define PATTERNS "Calling$*;!*Plain;Plugin"

static json_t *calls(const char *flags) {
    return json_of(heaplapse("calls a.lapse --json %s", flags));
}

static json_int_t total(const char *flags) {
    return number_in(calls(flags), "total");
}

static program *start_traced(const jdk *java, const char *options) {
    return start_recorded_jvm(java, text_of("calls='" PATTERNS "',%s", options),
                              "-Xcheck:jni -Xverify:all Calling");
}

static void obey(program *jvm, const char *commands) {
    for (char *rest = text_of("%s", commands); rest;) {
        const char *answer = program_ask(jvm, strsep(&rest, " "));
        cr_assert(strcmp(answer, "done") == 0 || strcmp(answer, "55") == 0, "%s", answer);
    }
}

/* Each distinct frame of the last dump as `C T F c t f count`, sorted, without the outer class's name. */
static const char *latest_frames(void) {
    return succeeds(shell(
        CLI " cat a.lapse --dump last 2>/dev/null | sed 's/Calling\\$//g' | awk '/^(call|construction) / "
            "{n[$2 \" \" $4 \" \" $5 \" \" $6 \" \" $8 \" \" $9] += $10} END {for (k in n) print k, n[k]}' | "
            "LC_ALL=C sort"));
}

static void expect_frames(program *jvm, const char *commands, const char *expected) {
    obey(jvm, commands);
    dump_of(jvm);
    const char *found = latest_frames();
    cr_expect(strcmp(found, expected) == 0, "after %s:\n%s", commands, found);
}

static void check_all_counts(const jdk *java, program *jvm) {
    dump_of(jvm);
    expect_frames(
        jvm, "shop",
        "- - - Cart Cart <init> 1\n- - - Cart Cart fill 1\n- - - Item Item compareTo 99\n- - - Tax Tax of 1\n"
        "Cart Basket add Item Priced price 100\n"
        "Cart Cart <init> Cart Basket <init> 1\nCart Cart <init> Cart Cart <init> 1\nCart Cart <init> Tax "
        "Tax of 1\n"
        "Cart Cart fill Cart Basket add 100\nCart Cart fill Item Item <init> 100\n"
        "Item Priced price Tax Tax of 100\n"
        "Tax Tax fibonacci Tax Tax fibonacci 176\nTax Tax of Tax Tax fibonacci 1\n");
    expect_frames(jvm, "throw",
                  "- - - Counter Counter recover 1\n"
                  "Counter Counter lambda$recover$1 Heir Heir <init> 1\n"
                  "Counter Counter lambda$recover$2 Heir Heir <init> 1\n"
                  "Counter Counter lambda$recover$3 Sized Sized <init> 1\n"
                  "Counter Counter recover Counter Counter bump 1\n"
                  "Counter Counter recover Counter Counter lambda$recover$1 1\n"
                  "Counter Counter recover Counter Counter lambda$recover$2 1\n"
                  "Counter Counter recover Counter Counter lambda$recover$3 1\n"
                  "Heir Heir <init> Heir Fragile <init> 1\nHeir Heir <init> Heir Heir check 2\n"
                  "Heir Heir check Tax Tax fall 1\nTax Tax fall Tax Tax fall 3\n");
    expect_frames(
        jvm, "callback lambda isolated",
        "- - - Counter Counter bumpInLambda 1\n- - - Plugin Plugin <init> 1\n- - - Plugin Plugin run 1\n"
        "- - - Tags Tags <init> 1\n"
        "Counter Counter bumpInLambda Counter Counter lambda$bumpInLambda$0 50\n"
        "Counter Counter lambda$bumpInLambda$0 Counter Counter bump 50\n"
        "Plugin Plugin run Plugin Plugin lambda$run$0 1\n"
        "Tags Tags <init> Tags Tags add 3\n");
    expect_frames(
        jvm, "threads",
        "- - - Counter Counter bumpSlowly 4\nCounter Counter bumpSlowly Counter Counter bump 20000\n");
    if (java->version < 21) return;
    expect_frames(jvm, "virtual",
                  "- - - Counter Counter <init> 200\n- - - Counter Counter bumpSlowly 200\n"
                  "Counter Counter bumpSlowly Counter Counter bump 4000\n");
    json_t *bumps = calls("--change --method bump --instances");
    expect_number(number_in(bumps, "rows"), 200);
    for (size_t i = 0; i < 200; i++)
        expect_number(number_in(row_in(bumps, "calls", i), "caller_id"),
                      number_in(row_in(bumps, "calls", i), "id"));
}

TEST_ON_EACH_JDK(calls, counts_are_exact_from_the_start) {
    program *jvm = start_traced(java, "");
    check_all_counts(java, jvm);
    expect_number(program_finish(jvm), 0);
    cr_expect_str_empty(program_log(jvm));
    succeeds(heaplapse("verify a.lapse"));
}

static const char *ids_in_dump(int dump, const char *type) {
    return succeeds(shell(CLI " cat a.lapse --long --dump %d 2>/dev/null | awk '/^(new|surv)_obj "
                              ".*Calling.%s / {print $2}' | sort -n",
                          dump, type));
}

static const char *ids_in_events(const char *event, int column, const char *type) {
    return succeeds(shell(CLI " cat a.lapse 2>/dev/null | awk '$1 == \"%s\" && /Calling.%s( [0-9]+ [^ ]+ [^ "
                              "]+ [0-9]+)?$/ {print $%d}' | sort -n",
                          event, type, column));
}

TEST_WITH_EACH_ENGINE(calls, attach_gives_the_ids_of_the_dumps_and_stop_restores_the_classes) {
    program *jvm = start_jvm(java, "-Xcheck:jni Calling");
    obey(jvm, "shop forget gc");
    for (int round = 0; round < 2; round++) {
        attach_to(jvm, "--overwrite on --calls 'Calling$*' --calls '!*Plain'");
        dump_of(jvm);
        /* The first call to an object that a dump has met is made while it is locked. */
        obey(jvm, "threads shop");
        dump_of(jvm);
        obey(jvm, "forget gc");
        dump_of(jvm);
        const char *items = ids_in_dump(2, "Item");
        cr_expect(strlen(items) > 200);
        cr_expect_str_eq(ids_in_events("construction", 7, "Item"), items);
        cr_expect_str_eq(ids_in_events("destruction", 2, "Item"), items);
        expect_number(total(text_of("--method bump --id %ld", strtol(ids_in_dump(1, "Counter"), NULL, 10))),
                      20000);
        json_t *creator = json_object_get(
            json_of(heaplapse("object a.lapse %ld --json", strtol(items, NULL, 10))), "creator");
        expect_number(number_in(creator, "id"), strtol(ids_in_dump(2, "Cart"), NULL, 10));
        cr_expect_str_eq(text_in(creator, "method"), "fill");
        stop_recording(jvm);
    }
    expect_number(program_finish(jvm), 0);
}

Test(calls, restored_code_calls_no_hook) {
    const jdk *java = newest_jdk();
    program *jvm = start_jvm(java, "-Xlog:redefine+class+load:file=changes.log Calling");
    obey(jvm, "shop");
    attach_to(jvm, "--calls 'Calling$Tax'");
    obey(jvm, "shop");
    stop_recording(jvm);
    expect_contains(file_text("changes.log"), "name=Calling$Tax, count=2");
    succeeds(heaplapse("attach %d --file b.lapse --interval off --calls 'Calling$Item'", jvm->pid));
    obey(jvm, "shop");
    stop_recording(jvm);
    expect_number(total(""), 1 + 100 + 1 + 177);
    expect_number(number_in(json_of(heaplapse("calls b.lapse --json")), "total"), 100 + 99);
}

TEST_WITH_EACH_ENGINE(calls, ids_agree_while_objects_are_made_during_dumps) {
    program *jvm = start_traced(java, "gc=on");
    obey(jvm, "churn");
    for (int i = 0; i < 8; i++) dump_of(jvm);
    stop_recording(jvm);
    succeeds(heaplapse("verify a.lapse"));
    /* The last may have been in its constructor as the recording ended. */
    const char *unmatched = succeeds(
        shell(CLI " cat a.lapse | awk '/^new_obj .*Calling.Item$/ {dumped[$2]} /^construction / {made[$7]} "
                  "END {for (id in dumped) {all++; if (!(id in made)) lost++}; print (all > 100 && lost <= "
                  "1) ? \"ok\" : lost \" of \" all}'"));
    cr_expect_str_eq(unmatched, "ok\n");
}

Test(calls, queries_choose_and_group_by_any_part) {
    program *jvm = start_traced(newest_jdk(), "");
    obey(jvm, "shop block");
    wait_until((dump_of(jvm), json_array_size(json_object_get(calls(""), "stacks")) == 1));
    obey(jvm, "brief gc");
    dump_of(jvm);
    obey(jvm, "brief");
    program_finish(jvm);
    expect_number(total("--method add"), 120);
    expect_number(total("--method add --dump last"), 110);
    expect_number(total("--method add --change"), 10);
    expect_number(total("--caller-method fill --class '*Item'"), 120);
    expect_number(total("--caller-method-class '*Basket' --method-class '*Priced' --dump 1"), 100);
    expect_number(total("--involving '*Item' --change"), 30);
    json_t *inherited = calls("--inherited --class '*Cart' --by method-class,method");
    expect_number(number_in(inherited, "rows"), 1);
    cr_expect_str_eq(text_in(row_in(inherited, "calls", 0), "method_class"), "Calling$Basket");
    cr_expect(!json_object_get(row_in(inherited, "calls", 0), "class"));
    expect_number(number_in(calls("--class '*Cart' --method '<init>' --by method"), "rows"), 1);
    json_t *overloads = calls("--constructions --class '*Cart' --descriptors");
    cr_expect_str_eq(text_in(row_in(overloads, "calls", 0), "descriptor"), "()V");
    expect_number(
        json_array_size(json_object_get(calls("--objects --per-class 2 --class '*Item'"), "objects")), 2);
    expect_number(number_in(row_in(calls("--instances --method fibonacci"), "calls", 0), "id"), 0);

    json_t *brief = row_in(calls("--change --constructions --class '*Cart' --instances"), "calls", 0);
    expect_contains(succeeds(heaplapse("object a.lapse %lld", number_in(brief, "id"))), "which no dump has");
    expect_number(total(text_of("--caller-id %lld --constructions", number_in(brief, "id"))), 10);
    json_t *last = calls("--objects --class '*Cart' --dump last");
    cr_expect(json_is_false(json_object_get(row_in(last, "objects", 0), "destroyed")));
    cr_expect(json_is_true(json_object_get(row_in(last, "objects", 1), "destroyed")));
    expect_number(number_in(row_in(last, "objects", 1), "received"), 3 + 1 + 10);
    cr_expect_str_eq(text_in(row_in(last, "stacks", 0), "thread_name"), "blocked");
    cr_expect_str_eq(text_in(row_in(row_in(last, "stacks", 0), "frames", 0), "method"), "block");
    static const char *const order[] = {"Counter", "Basket", "Cart", "Item"};
    for (size_t i = 0; i < 4; i++)
        cr_expect_str_eq(text_in(row_in(last, "classes", i), "class"), text_of("Calling$%s", order[i]));
    expect_contains(succeeds(heaplapse("calls a.lapse")), "Calling$Cart.add (from Calling$Basket)");

    expect_failure(heaplapse("calls a.lapse --by klass"), 2, "did you mean 'class'");
    expect_failure(heaplapse("calls '" SOURCE_FOLDER "/tests/golden/v1-jvm.lapse'"), 1,
                   "record with --calls");
    expect_failure(heaplapse("run --calls com/shop/ -- java"), 2, "with dots");
    expect_failure(heaplapse("run --calls '!a.*' -- java"), 2, "only excludes");
}

Test(calls, past_the_limit_instances_fold_and_counts_stay_exact) {
    program *jvm = start_traced(newest_jdk(), "max-call-detail=20");
    obey(jvm, "shop");
    for (int i = 0; i < 5; i++) {
        obey(jvm, "grow");
        dump_of(jvm);
    }
    stop_recording(jvm);
    succeeds(heaplapse("verify a.lapse"));
    expect_number(total("--constructions --class '*Item'"), 10100);
    expect_number(total("--caller-class '*Cart' --caller-method add --class '*Item' --method price"), 10100);
    expect_number(number_in(calls("--objects"), "rows"), 20);
    expect_contains(succeeds(heaplapse("calls a.lapse")), "are folded into their classes");
    expect_contains(succeeds(heaplapse("leaks a.lapse")), "Created by    Calling$Cart.fill");
}

/* Written by the commands shop, brief and gc, with no dump. */
Test(calls, the_golden_file_opens_whole) {
    succeeds(shell("cp '" SOURCE_FOLDER "/tests/golden/v1-calls.lapse' a.lapse"));
    succeeds(heaplapse("verify a.lapse"));
    expect_number(total("--method price"), 110);
    expect_number(total("--method fibonacci"), 177);
    cr_expect_str_eq(succeeds(shell(CLI " cat a.lapse | grep -c ^destruction")), "11\n");
}
