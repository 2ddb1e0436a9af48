/* The sql command: its manual, its forms of output, its guards and what it costs. */
#include "analysis/tables/row_cursor.h"
#include "query/query.h"
#include "tests/support/jdks.h"
#include "tests/support/synthetic.h"

#include <float.h>
#include <unistd.h>

SCRATCH_SUITE(sql);

static outcome ask_of(const char *path, const char *flags, const char *text) {
    write_file("query.sql", text, strlen(text));
    return heaplapse("sql %s %s -- \"$(cat query.sql)\"", path, flags);
}

static outcome ask(const char *flags, const char *text) {
    return ask_of("a.lapse", flags, text);
}

/* The rows as CSV, without the titles. */
static const char *rows_of(const char *flags, const char *text) {
    return strchr(succeeds(ask(text_of("--csv %s", flags), text)), '\n') + 1;
}

static void save_recording(uint32_t dumps, size_t objects) {
    synthetic_save(random_recording(1, dumps, objects), "a.lapse");
}

Test(sql, each_query_in_the_manual_gives_the_known_answer) {
    /* What the rows of each must add up to, and whether an HPROF file can tell. */
    static const struct {
        const char *check;
        bool needs_recording;
    } answers[] = {
        {"max(retained_bytes) > 300 * 100", false},
        {"sum(name = 'java.lang.ref.WeakReference') > 0 AND sum(name LIKE '%$Entry') > 0", false},
        {"sum(text LIKE 'user%') = 300 AND sum(length = 20001) = 4", false},
        {"sum(name = 'Values$Row[]') = 1 AND min(retained_bytes) > 100000", false},
        {"sum(size = 300) = 1 AND min(size) > 100", false},
        {"count(DISTINCT value) FILTER (WHERE key LIKE '<i>key-%') = 300", false},
        {"sum(field = 'name') >= 2", false},
        {"sum(name = 'java.util.HashMap$Node' AND field = 'value' AND pointers = 300) = 1", false},
        {"sum(name = 'Values$Row') = 300", false},
        {"max(retained_bytes) > 300 * 100", false},
        {"sum(objects = 300) = 3 AND count(*) = 3", false},
        {"sum(retained_bytes = 24 + 416) = 200", false},
        {"sum(name LIKE '%AppClassLoader' AND classes >= 6) = 1", false},
        {"sum(name IN ('main', 'holder') AND retained_bytes > 0) = 2", false},
        {"sum(kind = 'stack_local' AND method = 'hold' AND name = 'Values$Base') = 1", false},
        {"sum(name = 'Values$Session' AND objects = 200 AND bytes = 4800) = 1", true},
        {"sum(name = 'Values$Row' AND field = 'status' AND text = 'a duplicate' AND copies = 300) = 1",
         false},
        {"sum(class = 'Values' AND method = 'obey') > 0", true},
        {"sum(caller_method = 'obey' AND class = 'Values$Session' AND objects = 300) = 1", true}};
    dump_hprof(newest_jdk(), record_values(newest_jdk(), "values=on,alloc=1k,calls=Values*", 3), "",
               "a.hprof");
    const char *at = file_text(SOURCE_FOLDER "/docs/reference/sql.md");
    size_t count = 0;
    for (; (at = strstr(at, "```sql\n")); count++) {
        at += strlen("```sql\n");
        cr_assert(count < COUNT_OF(answers));
        const char *check = text_of("SELECT %s AS holds FROM (%.*s)", answers[count].check,
                                    (int)(strstr(at, ";\n```") - at), at);
        cr_expect_str_eq(rows_of("", check), "1\n", "%s", check);
        const char *of_hprof = succeeds(ask_of("a.hprof", "--csv", check));
        if (!answers[count].needs_recording) cr_expect_str_eq(of_hprof, "holds\n1\n", "of HPROF: %s", check);
    }
    expect_number(count, COUNT_OF(answers));
}

Test(sql, values_come_as_they_are_and_stay_text) {
    record_values(newest_jdk(), "values=on", 1);
    cr_expect_str_eq(
        rows_of("",
                "SELECT field, type, integer_value, real_value FROM classes JOIN objects USING (class_id) "
                "JOIN field_values USING (id) WHERE name = 'Values$Sample' ORDER BY field"),
        "huge,double,,-1.5e+300\ninherited,long,-9223372036854775808,\nletter,char,8364,\n"
        "small,short,-1234,\nthird,float,,0.3333333432674408\ntiny,byte,-7,\nwhole,int,-123456789,\nyes,"
        "boolean,1,\n");
    cr_expect_str_eq(rows_of("", "SELECT integer_value FROM classes JOIN field_values ON id = object_id "
                                 "WHERE name = 'Values$Sample' AND field = 'shared'"),
                     "-300\n");
    cr_expect_str_eq(rows_of("", "SELECT length FROM strings WHERE text REGEXP '^\u20ac .$'"), "4\n");
    const char *risky = "SELECT text FROM strings WHERE text LIKE '=<b>%'";
    cr_expect_str_eq(succeeds(ask("", risky)), "text\n=<b>\",\\x0a\n");
    cr_expect_str_eq(rows_of("", risky), "\"'=<b>\"\",\\x0a\"\n");
    cr_expect_str_eq(text_in(row_in(json_of(ask("--json", risky)), "rows", 0), "text"), "=<b>\",\n");
}

Test(sql, json_has_every_column_whatever_it_holds) {
    save_recording(1, 10);
    json_t *row = row_in(
        json_of(ask("--json", "SELECT 1 AS a, 2 AS \"a:1\", 3 AS a, x'00ff' AS b, x'' AS b, -1e999 AS c, "
                              "1e999 - 1e999 AS d, CAST(x'61ff0062' AS TEXT) AS \"\xff\", 0.1 + 0.2 AS e, "
                              "(1 - pow(2, -53)) * pow(2, 1023) * 2 AS f")),
        "rows", 0);
    cr_expect(json_real_value(json_object_get(row, "e")) == 0.1 + 0.2 &&
              json_real_value(json_object_get(row, "f")) == DBL_MAX);
    json_object_del(row, "e");
    json_object_del(row, "f");
    cr_expect_str_eq(kept_until_end(json_dumps(row, 0), free),
                     "{\"a\": 1, \"a:1\": 2, \"a:2\": 3, \"b\": \"X'00FF'\", \"b:1\": \"X''\", \"c\": "
                     "\"-Infinity\", \"d\": null, "
                     "\"\ufffd\": \"a\ufffd\ufffdb\"}");
}

Test(sql, text_has_the_first_rows_and_the_other_forms_have_all) {
    save_recording(1, 400);
    const char *many = "SELECT id FROM objects LIMIT 150";
    expect_contains(succeeds(ask("", many)), "\n... and more; --top N");
    cr_expect_str_eq(succeeds(heaplapse("sql a.lapse '%s' | wc -l", many)), "102\n");
    cr_expect_str_eq(succeeds(heaplapse("sql a.lapse '%s' --csv | wc -l", many)), "151\n");
    for (size_t top = 149; top <= 151; top++) {
        json_t *answer = json_of(ask(top > 150 ? "--json" : text_of("--json --top %zu", top), many));
        expect_number(json_array_size(json_object_get(answer, "rows")), top > 150 ? 150 : top);
        expect_number(json_is_true(json_object_get(answer, "has_more")), top < 150);
    }
    cr_expect_str_eq(succeeds(ask("", "SELECT 'x' AS \"<a|b\", NULL AS n, char(27) AS c, 1000 AS number")),
                     "<a|b  n  c     number\nx        \\x1b    1000\n");
    cr_expect_str_eq(succeeds(ask("", "SELECT 1 AS a WHERE 0")), "a\nNo rows\n");
    cr_expect_str_eq(succeeds(ask("--csv", "SELECT 1 AS a, 2 AS \"=b\" WHERE 0")), "a,'=b\n");
    expect_contains(succeeds(ask("--json", "SELECT 1 AS a WHERE 0")), "\"rows\": []");
    expect_failure(ask("--csv --json", many), 2, "only one");
    expect_contains(ask("", "SELECT count(*) FROM strings").err, "--values on");
}

Test(sql, a_query_that_names_the_column_dump_sees_all_dumps) {
    static const char *const cases[][3] = {
        {"", "", "3\n"},
        {"", "WHERE 'dump' != '' /* dump */ AND NOT 0 IN (SELECT 1 AS dumps) -- dump", "3\n"},
        {"", "WHERE dump = 2", "2\n"},
        {"", "ORDER BY threads.\"DUMP\"", "1\n2\n3\n"},
        {"--dump 1", "", "1\n"},
        {"--dump 1", "WHERE dump = 2", ""},
        {"--dump 'a label'", "", "2\n"},
        {"--dump all", "", "1\n2\n3\n"}};
    save_recording(3, 10);
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        const char *text =
            text_of("WITH t (n, i, m) AS (SELECT * FROM threads %s\n) SELECT n FROM t", cases[i][1]);
        cr_expect_str_eq(rows_of(cases[i][0], text), cases[i][2], "%s %s", cases[i][0], text);
    }
    expect_failure(ask("--dump 4", "SELECT 1"), 1, "no dump 4");
    synthetic *empty = synthetic_begin();
    synthetic_end(empty);
    synthetic_save(empty, "a.lapse");
    for (const table_schema *table = table_schemas; table < table_schemas + TABLE_COUNT; table++)
        cr_expect_str_eq(rows_of("", text_of("SELECT count(*) FROM %s", table->name)),
                         table == table_schemas ? "1\n" : "0\n");
}

Test(sql, it_only_reads) {
    static const char *const refused[] = {"DELETE FROM objects",
                                          "INSERT INTO threads VALUES (1, 1, '')",
                                          "UPDATE sqlite_master SET sql = ''",
                                          "DROP TABLE objects",
                                          "CREATE TEMP TABLE t (a)",
                                          "ATTACH 'made.db' AS other",
                                          "VACUUM INTO 'made.db'",
                                          "VACUUM",
                                          "BEGIN",
                                          "ANALYZE",
                                          "PRAGMA writable_schema = ON",
                                          "PRAGMA temp_store_directory = '.'",
                                          "SELECT * FROM pragma_optimize",
                                          "SELECT load_extension('made')",
                                          "SELECT fts3_tokenizer('simple')"};
    save_recording(1, 10);
    for (size_t i = 0; i < COUNT_OF(refused); i++) expect_failure(ask("", refused[i]), 1, "may only read");
    expect_failure(ask("", "SELECT 1; ATTACH 'made.db' AS other"), 1, "one statement");
    expect_failure(ask("", "SELECT 1; SELECT 2"), 1, "one statement");
    cr_expect(access("made.db", F_OK) != 0);
    cr_expect_str_eq(rows_of("", "SELECT 1; -- and no more"), "1\n");
    expect_contains(rows_of("", "PRAGMA table_info(retained)"), "3,retained_bytes,INTEGER");
    cr_expect_str_eq(rows_of("", "SELECT count(*) FROM pragma_table_info('arrays'), json_each('[1, 2]')"),
                     "6\n");
}

Test(sql, an_error_names_its_cause_and_the_fix) {
    static const char *const cases[][2] = {
        {"SELECT * FROM object",
         "no such table: object; did you mean objects? The tables are recordings, dumps"},
        {"SELECT o.byts FROM objects o", "did you mean objects.bytes? The table objects has id, class_id"},
        {"SELECT retained_bytes FROM objects", "did you mean retained.retained_bytes?"},
        {"SELECT * FROM classes WHERE name = \"Foo\"", "single quotes"},
        {"SELECT id FROM objects, retained", "USING"},
        {"SELECT * FROM INSTANCEOF java.util.Map", "OQL"},
        {"SELECT @retainedHeapSize FROM objects", "OQL"},
        {"SELECT '1' REGEXP '\\d'", "[0-9]"},
        {"SELECT '1' REGEXP '('", "POSIX"},
        {"SELECT abs(-9223372036854775807 - 1)", "overflow"},
        {" ", "empty"}};
    save_recording(1, 10);
    for (size_t i = 0; i < COUNT_OF(cases); i++) expect_failure(ask("--json", cases[i][0]), 1, cases[i][1]);
    expect_failure(heaplapse("sql a.lapse"), 2, "FILE QUERY");
}

static bool is_cached(const char *kind) {
    return *shell("find .cache -name '%s*'", kind).out;
}

Test(sql, a_query_builds_only_what_it_reads) {
    static const char *const steps[][2] = {
        {"SELECT * FROM classes, threads", "ids"},
        {"SELECT id, born FROM objects WHERE died IS NULL", "graph"},
        {"SELECT * FROM objects WHERE died IS NULL", "departed"},
        {"SELECT * FROM objects JOIN pointers ON from_id = id WHERE id < 9", "referrers"},
        {"SELECT * FROM objects CROSS JOIN pointers ON to_id = id", "values"},
        {"SELECT * FROM arrays", "dominators"},
        {"SELECT * FROM retained", NULL}};
    save_recording(3, 50);
    for (size_t i = 0; i < COUNT_OF(steps); i++) {
        succeeds(ask("", steps[i][0]));
        cr_expect(i == 0 || is_cached(steps[i - 1][1]), "%s", steps[i][0]);
        cr_expect(!steps[i][1] || !is_cached(steps[i][1]), "%s", steps[i][0]);
    }
}

Test(sql, a_scan_holds_only_a_few_dumps) {
    save_recording(20, 50);
    hl_error error = {0};
    input file;
    source recording;
    table_set set;
    cr_assert(input_open(&file, "a.lapse", READ_OFTEN, &error) &&
              source_open(&recording, &file, NULL, (watcher){0}, &error) &&
              table_set_open(&set, &recording, 1, 20, &error));
    row_cursor rows = {.set = &set, .table = TABLE_POINTERS};
    for (row_cursor_start(&rows); row_cursor_next(&rows);) {
        size_t open_parts = 0;
        for (uint32_t dump = 1; dump <= 20; dump++) open_parts += set.slots[dump].part != NULL;
        cr_assert(open_parts <= 2);
    }
    cr_expect(error.status == HL_OK && rows.part->dump == 20);
    row_cursor_close(&rows);
    table_set_close(&set);
    source_close(&recording);
    input_close(&file);
}

/* The watcher is asked at even steps of the work, so the number of times measures that without a clock. */
static bool has_patience(void *patience, uint32_t dump, uint32_t dump_count) {
    (void)dump, (void)dump_count;
    return __atomic_sub_fetch((long *)patience, 1, __ATOMIC_RELAXED) > 0;
}

static hl_status status_with(watcher watch, const char *text) {
    query asked = {.question = &sql_question, .watch = watch};
    input file;
    cr_assert(input_open(&file, "a.lapse", READ_OFTEN, &asked.error) && query_give(&asked, "query", text));
    json_decref(query_dumps(&asked, &file));
    input_close(&file);
    return asked.error.status;
}

static hl_status status_of(const char *text, long patience) {
    return status_with((watcher){has_patience, &patience}, text);
}

#define COUNTING "WITH RECURSIVE n (i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n) "

Test(sql, it_can_be_cancelled_and_its_errors_have_codes) {
    save_recording(1, 10);
    expect_number(status_of(COUNTING "SELECT count(*) FROM n", 100), HL_CANCELLED);
    expect_number(status_of("SELECT * FROM nothing_here", 100), HL_NOT_FOUND);
    expect_number(status_of("SELEKT", 100), HL_INVALID);
}

/* One array holds every other object, and each of those points back to it. */
static void save_star(uint32_t count) {
    static const hl_class type = {.number = 1, .name = "Star"};
    synthetic *made = synthetic_begin();
    hub_class_def(&made->out, &type);
    for (uint32_t dump = 1; dump <= 2; dump++) {
        synthetic_dump_begin(made, dump, "");
        for (uint32_t id = 1; id <= count; id++) {
            (dump == 1 ? hub_new_obj : hub_surv_obj)(&made->out, &(hl_object){id, 8 * id, &type, false});
            hub_ptr(&made->out, &(hl_pointer){1, id, HL_POINTER_ELEMENT, HL_STRONG, id, &type, NULL});
            hub_ptr(&made->out, &(hl_pointer){id, 1, HL_POINTER_FIELD, HL_STRONG, 0, &type, NULL});
        }
        hub_root(&made->out, &(hl_root){.object = 1});
        synthetic_dump_end(made, dump);
    }
    synthetic_end(made);
    synthetic_save(made, "a.lapse");
}

Test(sql, no_join_by_equal_columns_is_quadratic) {
    static const char *const joins[] = {
        "objects JOIN classes USING (class_id) JOIN retained USING (id) JOIN pointers ON to_id = id",
        "retained a JOIN retained b ON b.dominator_id = a.id AND b.dump = a.dump",
        "objects a JOIN objects b USING (bytes)",
        "objects a JOIN objects b USING (class_id, bytes) WHERE a.died IS NULL AND b.died IS NULL",
        "pointers a JOIN pointers b USING (from_id, to_id) WHERE a.dump = 1 AND b.dump = 2",
        "objects CROSS JOIN pointers ON from_id = 1 AND slot = id",
        "pointers WHERE (from_id, to_id) IN (SELECT to_id, from_id FROM pointers)",
        "pointers WHERE from_id IN (SELECT id FROM objects) AND to_id IN (SELECT id FROM objects)",
        ("objects a JOIN retained b ON bytes = retained_bytes WHERE a.id IN (SELECT slot FROM pointers) AND "
         "b.id IN (SELECT slot FROM pointers)")};
    save_star(20000);
    for (size_t i = 0; i < COUNT_OF(joins); i++)
        cr_expect(status_of(text_of("SELECT count(*) FROM %s", joins[i]), 500) == HL_OK, "%s", joins[i]);
    expect_number(status_of("SELECT count(*) FROM objects a JOIN objects b ON a.id < b.id", 500),
                  HL_CANCELLED);
}

static bool has_no_temporary_file(void *folder, uint32_t dump, uint32_t dump_count) {
    (void)dump, (void)dump_count;
    return shell("ls -l /proc/%d/fd | grep -F '%s/'", getpid(), (char *)folder).status != 0;
}

Test(sql, what_outgrows_memory_goes_to_the_temporary_folder) {
    save_recording(1, 10);
    succeeds(shell("mkdir ours theirs"));
    setenv("TMPDIR", "ours", 1);
    setenv("SQLITE_TMPDIR", "theirs", 1);
    expect_number(
        status_with(
            (watcher){has_no_temporary_file, "/ours"}, COUNTING
            "SELECT count(DISTINCT b) FROM (SELECT i || hex(zeroblob(1000)) AS b FROM n LIMIT 50000)"),
        HL_CANCELLED);
}
