#include "tests/analysis/leak_checks.h"

#include "base/containers/array.h"

void record_rounds(const jdk *java, const char *options, const char *fixture, int rounds) {
    program *jvm =
        start_recorded_jvm(java, text_of("overwrite=on,%s", options), text_of("-Xmx400m %s", fixture));
    for (int i = 0; i < rounds; i++) {
        program_ask(jvm, "work");
        succeeds(shell("'" PRODUCT_FOLDER "/heaplapse' dump %d --label round-%d", jvm->pid, i + 1));
    }
    stop_recording(jvm);
    program_tell(jvm, "exit");
}

const reported_leak *reported_leaks(size_t *count) {
    static reported_leak all[32];
    char *lines = file_text(SOURCE_FOLDER "/tests/analysis/reported_leaks.tsv");
    cr_assert_str_eq(strsep(&lines, "\n"), "case\tblame\treport");
    *count = 0;
    for (char *line; (line = strsep(&lines, "\n")) && *line; ++*count) {
        cr_assert(*count < COUNT_OF(all));
        all[*count].name = strsep(&line, "\t");
        all[*count].blame = strsep(&line, "\t");
        cr_assert(all[*count].blame && *all[*count].blame, "%s has no blame", all[*count].name);
    }
    cr_assert(*count >= 20);
    return all;
}

bool blames(const json_t *report, const char *blame) {
    const char *const keys[] = {"holder", "other_holders", "path", "text"};
    bool is_named = false;
    for (size_t i = 0; suspect_count(report) > 0 && i < COUNT_OF(keys); i++)
        is_named = is_named || strstr(member_text(row_in(report, "suspects", 0), keys[i]), blame);
    return is_named;
}

json_t *leak_report_of(const char *flags) {
    return json_of(heaplapse("leaks a.lapse --json %s", flags));
}

size_t suspect_count(const json_t *report) {
    return json_array_size(json_object_get(report, "suspects"));
}

bool has_verdict(const json_t *report, const char *verdict) {
    return strcmp(text_in(report, "verdict"), verdict) == 0;
}

const char *member_text(const json_t *object, const char *key) {
    return kept_until_end(json_dumps(json_object_get(object, key), JSON_ENCODE_ANY), free);
}

void expect_sum_adds_up(const json_t *report, const char *context) {
    json_int_t sum = number_in(report, "unexplained_bytes");
    for (size_t i = 0; i < json_array_size(json_object_get(report, "holders")); i++)
        sum += number_in(row_in(report, "holders", i), "grown_bytes");
    cr_expect(sum == number_in(report, "grown_bytes"), "%s: the parts make %lld, not %lld", context, sum,
              number_in(report, "grown_bytes"));
}

void expect_no_suspect(const char *context) {
    outcome result = heaplapse("leaks a.lapse --check");
    bool is_steady = strstr(result.out, "steady: No leak") == result.out;
    bool is_growing = strstr(result.out, "growing: ") == result.out && !strstr(result.out, "No leak");
    cr_expect(result.status == 0 && (is_steady || is_growing), "%s: %s%s", context, result.out, result.err);
}
