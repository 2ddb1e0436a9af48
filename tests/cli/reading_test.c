/* cat, info, histogram and verify, on recordings made in code. */
#include "tests/support/synthetic.h"

SCRATCH_SUITE(reading);

static const hl_field next_field = {"next", "Foo", false};
static const hl_class foo = {1, HL_CLASS_FIELDS_KNOWN, "Foo", 101, 0, NULL, NULL, 0, 1, &next_field};
static const hl_class foos = {.number = 2, .flags = HL_CLASS_ARRAY, .name = "Foo[]", .object = 102};

static synthetic *first_dump(void) {
    synthetic *made = synthetic_begin();
    hub_class_def(&made->out, &foo);
    hub_class_def(&made->out, &foos);
    synthetic_dump_begin(made, 1, "");
    hub_new_obj(&made->out, &(hl_object){13, 16, &foo, false});
    hub_new_obj(&made->out, &(hl_object){25, 16, &foo, false});
    synthetic_dump_end(made, 1);
    synthetic_dump_begin(made, 2, "after");
    return made;
}

static void close_and_save(synthetic *made) {
    synthetic_dump_end(made, 2);
    synthetic_end(made);
    synthetic_save(made, "a.lapse");
}

static synthetic *two_dumps(void) {
    synthetic *made = first_dump();
    hub_new_obj(&made->out, &(hl_object){UINT64_C(5000000000), UINT64_C(6000000000), &foos, false});
    hub_surv_obj(&made->out, &(hl_object){25, 16, &foo, false});
    hub_ptr(&made->out,
            &(hl_pointer){UINT64_C(5000000000), 25, HL_POINTER_ELEMENT, HL_STRONG, 4, &foos, NULL});
    hub_ptr(&made->out, &(hl_pointer){25, 25, HL_POINTER_FIELD, HL_WEAK, 0, &foo, NULL});
    hub_root(&made->out, &(hl_root){.object = 25, .kind = HL_ROOT_JNI_GLOBAL});
    close_and_save(made);
    return made;
}

Test(reading, cat_prints_an_event_on_each_line) {
    two_dumps();
    cr_expect_str_eq(
        succeeds(heaplapse("cat a.lapse")),
        "recording 42\nclass 101 Foo\nclass 102 Foo[]\ndump 1\nnew_obj 13 Foo\nnew_obj 25 Foo\nend 1\n"
        "dump 2\nnew_obj 5000000000 Foo[]\nsurv_obj 25\nptr 5000000000 25\nptr 25 25\n"
        "root 25 jni_global\nend 2\nclosed\n");
    const char *detailed = succeeds(heaplapse("cat --long --dump 2 - <a.lapse"));
    expect_contains(detailed, "\nnew_obj 5000000000 Foo[] size=6000000000");
    expect_contains(
        detailed,
        " 25 kind=element index=4 strength=strong\nptr 25 25 kind=field field=next strength=weak\n");
    cr_expect(!strstr(detailed, "new_obj 13"));
    expect_contains(succeeds(heaplapse("cat --json a.lapse")),
                    "{\"event\":\"surv_obj\",\"id\":25,\"class\":\"Foo\",\"size\":16,\"class_id\":101}\n");
}

Test(reading, info_and_histogram_count_births_and_deaths) {
    two_dumps();
    json_t *info = json_of(heaplapse("info a.lapse --json"));
    json_t *second = row_in(info, "dumps", 1);
    cr_expect(json_is_false(json_object_get(info, "truncated")));
    const char *const keys[] = {"dump", "objects", "bytes", "new", "survived", "died", "pointers"};
    const json_int_t values[] = {2, 2, 6000000016, 1, 1, 1, 2};
    for (size_t i = 0; i < COUNT_OF(keys); i++) expect_number(number_in(second, keys[i]), values[i]);
    cr_expect(json_real_value(json_object_get(second, "pause_ms")) == 1.5);
    cr_expect_str_eq(text_in(second, "engine"), "tags");
    expect_contains(succeeds(heaplapse("info a.lapse")), "1.5 ms  after\n");

    cr_expect_str_eq(
        succeeds(heaplapse("histogram a.lapse --sort died --top 1")),
        "Dump 2: 2 objects, 5.6 GiB; 1 new, 1 died\n"
        "Objects  Bytes  New  Survived  Died  Unreached  Unreached bytes  Class\n"
        "      1     16    0         1     1          0                0  Foo\n... and 1 more\n");
    expect_number(number_in(row_in(json_of(heaplapse("histogram a.lapse --json")), "classes", 0), "bytes"),
                  6000000000);
    expect_number(
        number_in(row_in(json_of(heaplapse("histogram a.lapse --json --dump 1")), "classes", 0), "new"), 2);
    expect_failure(heaplapse("histogram a.lapse --dump 3"), 1, "has no dump 3; its last is 2");
}

Test(reading, an_early_end_is_a_warning_except_to_verify) {
    synthetic *made = two_dumps();
    write_file("cut.lapse", made->bytes.bytes, made->bytes.size - 90);
    const char *const commands[] = {"cat", "info", "histogram"};
    for (size_t i = 0; i < COUNT_OF(commands); i++) {
        expect_failure(heaplapse("%s cut.lapse", commands[i]), 0,
                       "warning: cut.lapse: the file ends early, with 1 whole dump");
    }
    json_t *info = json_of(heaplapse("info cut.lapse --json"));
    cr_expect(json_is_true(json_object_get(info, "truncated")) &&
              json_array_size(json_object_get(info, "dumps")) == 1);
    expect_failure(heaplapse("verify cut.lapse"), 1, "ends early");
}

Test(reading, damage_is_status_1_with_its_offset) {
    synthetic *made = two_dumps();
    made->bytes.bytes[made->bytes.size - 90] ^= 1;
    synthetic_save(made, "a.lapse");
    const char *const commands[] = {"cat", "info", "histogram", "verify"};
    for (size_t i = 0; i < COUNT_OF(commands); i++)
        expect_failure(heaplapse("%s a.lapse", commands[i]), 1, "at byte");
    expect_contains(heaplapse("cat a.lapse").out, "end 1\n");
}

Test(reading, other_files_are_named_for_what_they_are) {
    two_dumps();
    succeeds(shell("printf 'JAVA PROFILE 1.0.2\\0' >a.hprof; gzip -k a.lapse; echo hello >a.txt; : >empty"));
    expect_failure(heaplapse("info a.hprof"), 1, "the HPROF file ends in its header");
    expect_failure(heaplapse("info a.lapse.gz"), 1, "gunzip");
    expect_failure(heaplapse("cat a.txt"), 1, "a text file");
    expect_failure(heaplapse("verify empty"), 1, "empty");
    expect_failure(heaplapse("info missing"), 1, "missing: cannot open the file: No such file");
    expect_failure(heaplapse("info ."), 1, "folder");
    expect_failure(heaplapse("cat a.lapse >/dev/full"), 1, "cannot write the output");
}

Test(reading, verify_finds_events_that_contradict_each_other) {
    const struct {
        hl_object object;
        bool is_new;
        hl_id points_to;
        const char *complaint;
    } cases[] = {{{13, 16, &foo, false}, true, 13, "object 13 is new a second time"},
                 {{14, 16, &foo, false}, false, 14, "object 14 survives but was never new"},
                 {{13, 16, &foo, true}, false, 13, "object 13 is wrong about"},
                 {{25, 16, &foo, false}, false, 25, "object 25 appears twice"},
                 {{14, 16, &foo, false}, true, 13, "object 13 is mentioned before"}};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        synthetic *made = first_dump();
        hub_surv_obj(&made->out, &(hl_object){25, 16, &foo, false});
        (cases[i].is_new ? hub_new_obj : hub_surv_obj)(&made->out, &cases[i].object);
        hub_ptr(&made->out, &(hl_pointer){.from = 25, .to = cases[i].points_to, .kind = HL_POINTER_FIELD});
        close_and_save(made);
        expect_failure(heaplapse("verify a.lapse"), 1, cases[i].complaint);
    }
}

Test(reading, verify_accepts_consistent_random_recordings) {
    for (uint64_t seed = 1; seed <= 5; seed++) {
        synthetic_save(random_recording(seed, 6, 2000), "a.lapse");
        expect_number(number_in(json_of(heaplapse("verify a.lapse --json")), "dumps"), 6);
    }
}

Test(reading, names_stay_text) {
    const char *name = "A\x1b[2J\nptr 1 2\"\\\xc2\x9b%s";
    synthetic *made = synthetic_begin();
    hl_class odd = {.number = 1, .name = name};
    hub_class_def(&made->out, &odd);
    synthetic_dump_begin(made, 1, name);
    hub_new_obj(&made->out, &(hl_object){1, 16, &odd, false});
    hub_thread(&made->out, &(hl_thread){1, name});
    close_and_save(made);
    const char *const commands[] = {"cat",         "cat --long", "cat --json",      "info",
                                    "info --json", "histogram",  "histogram --json"};
    for (size_t i = 0; i < COUNT_OF(commands); i++) {
        const char *out = succeeds(heaplapse("%s a.lapse", commands[i]));
        cr_expect(strstr(out, "[2J") && !strchr(out, '\x1b') && !strstr(out, "\nptr") &&
                      !strstr(out, "\xc2\x9b"),
                  "%s", out);
    }
    cr_expect_str_eq(text_in(row_in(json_of(heaplapse("histogram a.lapse --json")), "classes", 0), "class"),
                     name);
    cr_expect_str_eq(text_in(json_of(heaplapse("cat a.lapse --json | grep new_obj")), "class"), name);
}
