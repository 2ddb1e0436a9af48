/* What `sql` answers in place, against the sqlite3 program on an export, which has real tables and indexes.
 */
#include "analysis/tables/schema.h"
#include "tests/support/jdks.h"
#include "tests/support/random.h"
#include "tests/support/synthetic.h"

#include <sqlite3.h>

SCRATCH_SUITE(sql_truth);

enum { QUERIES_AT_ONCE = 40 };

/* Each query has one column, r, with a line of text. */
static void expect_same(const char *path, const char *flags, const char *query) {
    write_file("query.sql", query, strlen(query));
    json_t *answer = json_of(heaplapse("sql %s %s --json \"$(cat query.sql)\"", path, flags));
    buffer *lines = scratch_buffer();
    for (size_t i = 0; i < json_array_size(json_object_get(answer, "rows")); i++) {
        buffer_put_string(lines, text_in(row_in(answer, "rows", i), "r"));
        buffer_put_byte(lines, '\n');
    }
    write_file("in-place", buffer_string(lines), lines->size);
    succeeds(shell("sqlite3 -bail a.db <query.sql >exported"));
    outcome difference = shell("export LC_ALL=C; sort -o in-place in-place; sort exported | diff in-place -");
    cr_expect(difference.status == 0, "%.600s\nfor %s", difference.out, query);
}

static size_t width_of(const table_schema *table) {
    size_t width = 0;
    while (table->columns[width].name) width++;
    return width;
}

static void expect_same_tables(const char *path, const char *flags) {
    succeeds(heaplapse("export %s --format sqlite --overwrite -o a.db %s", path, flags));
    const char *query = "SELECT 0 AS r WHERE 0";
    for (const table_schema *table = table_schemas; table < table_schemas + EXPORTED_TABLES; table++) {
        query = text_of("%s UNION ALL SELECT json_array('%s'", query, table->name);
        for (size_t i = 0; i < width_of(table); i++) query = text_of("%s, %s", query, table->columns[i].name);
        query = text_of("%s) FROM %s", query, table->name);
    }
    expect_same(path, flags, query);
}

typedef struct dice {
    uint64_t state;
    sqlite3 *export;
} dice;

#define ANY_OF(self, choices) ((choices)[random_below(&(self)->state, COUNT_OF(choices))])

static const table_schema *any_table(dice *self) {
    return &table_schemas[random_below(&self->state, EXPORTED_TABLES)];
}

/* Every other one is a column that has an index. */
static const char *any_column(dice *self, const table_schema *table) {
    const char *indexed = table->indexed[random_below(&self->state, 2)];
    if (random_below(&self->state, 2))
        return table->columns[random_below(&self->state, width_of(table))].name;
    return indexed ? indexed : table->indexed[0] ? table->indexed[0] : table->columns[0].name;
}

/* As a literal, what the row that the seed picks has in this column. */
static const char *value_in(const dice *self, const table_schema *table, const char *name, uint32_t seed) {
    sqlite3_stmt *found = NULL;
    const char *query = text_of(
        "SELECT quote(%1$s) FROM %2$s WHERE rowid >= (SELECT min(rowid) + %3$u %% count(*) FROM %2$s) "
        "AND length(quote(%1$s)) < 200 AND quote(%1$s) NOT LIKE '%%Inf' ORDER BY rowid",
        name, table->name, seed);
    cr_assert(sqlite3_prepare_v2(self->export, query, -1, &found, NULL) == SQLITE_OK);
    const char *value =
        sqlite3_step(found) == SQLITE_ROW ? text_of("%s", sqlite3_column_text(found, 0)) : "1";
    sqlite3_finalize(found);
    return value;
}

/* In a form, # and ~ stand for two values of the column. */
static const char *any_condition(dice *self, const char *alias, const table_schema *table, uint32_t seed) {
    static const char *const forms[] = {"= #",
                                        "= #",
                                        "= #",
                                        "IS #",
                                        "= # || ''",
                                        "= ' ' || # || '.0'",
                                        "= # * 1.0",
                                        "= # + 0.5",
                                        "= -#",
                                        "= 0",
                                        "= 1e300",
                                        "= NULL",
                                        "IS NULL",
                                        "IS NOT NULL",
                                        "IS (SELECT #)",
                                        "= CAST(# AS BLOB)",
                                        "= CAST(# AS INTEGER)",
                                        "= CAST(# AS TEXT)",
                                        "= upper(#) COLLATE NOCASE",
                                        "= # || ' ' COLLATE RTRIM",
                                        "IN (#, ~)",
                                        "IN (#, # || '', # * 1.0, NULL, ~)",
                                        "IN (SELECT # UNION SELECT # || '' UNION SELECT ~)",
                                        "NOT IN (#, ~)",
                                        "> #",
                                        "BETWEEN # AND ~"};
    const char *name = any_column(self, table);
    const char *text = text_of("%s.%s ", alias, name);
    for (const char *at = ANY_OF(self, forms); *at; at++) {
        text = strchr("#~", *at) ? text_of("%s(%s)", text, value_in(self, table, name, seed + (*at == '~')))
                                 : text_of("%s%c", text, *at);
    }
    return text;
}

/* Its conditions are met by one row, as far as their forms allow. */
static const char *any_filter(dice *self, const char *alias, const table_schema *table) {
    static const char *const links[] = {"AND", "AND", "OR"};
    uint32_t seed = (uint32_t)random_below(&self->state, INT32_MAX);
    const char *text = any_condition(self, alias, table, seed);
    while (random_below(&self->state, 2)) {
        const char *link = ANY_OF(self, links);
        text = text_of("%s %s %s", text, link, any_condition(self, alias, table, seed));
    }
    return text;
}

static const char *any_join(dice *self, const table_schema *left) {
    static const char *const joins[] = {"JOIN", "CROSS JOIN", "LEFT JOIN", "FULL JOIN"};
    const table_schema *right = random_below(&self->state, 3) ? any_table(self) : left;
    const char *names[2][2];
    for (size_t i = 0; i < 2; i++) {
        names[i][0] = any_column(self, left);
        names[i][1] = right == left ? names[i][0] : any_column(self, right);
    }
    const char *on =
        text_of("a.%s %s b.%s", names[0][0], random_below(&self->state, 4) ? "=" : "IS", names[0][1]);
    if (random_below(&self->state, 2)) on = text_of("%s AND a.%s = b.%s", on, names[1][0], names[1][1]);
    if (random_below(&self->state, 3) == 0) on = text_of("%s AND (%s)", on, any_filter(self, "b", right));
    switch (random_below(&self->state, 8)) {
    case 0: return text_of("WHERE EXISTS (SELECT 1 FROM %s AS b WHERE %s)", right->name, on);
    case 1: return text_of("WHERE a.%s IN (SELECT b.%s FROM %s AS b)", names[0][0], names[0][1], right->name);
    case 2:
        return text_of("WHERE (a.%s, a.%s) IN (SELECT b.%s, b.%s FROM %s AS b)", names[0][0], names[1][0],
                       names[0][1], names[1][1], right->name);
    default: return text_of("%s %s AS b ON %s", ANY_OF(self, joins), right->name, on);
    }
}

/* The export must have all dumps. A query's row has its number, its count of rows and a sum over them. */
static void expect_same_at_random(const char *path, uint64_t seed, int rounds, bool joins) {
    dice self = {.state = seed << 32};
    cr_assert(sqlite3_open_v2("a.db", &self.export, SQLITE_OPEN_READONLY, NULL) == SQLITE_OK);
    for (int round = 0; round < rounds; round++) {
        const char *query = "SELECT 0 AS r WHERE 0";
        for (int i = 0; i < QUERIES_AT_ONCE; i++) {
            const table_schema *table = any_table(&self);
            const char *rest =
                joins && i % 2 ? any_join(&self, table) : text_of("WHERE %s", any_filter(&self, "a", table));
            query =
                text_of("%s\nUNION ALL SELECT json_array(%d, count(*), sum(a.%s %% 9973)) FROM %s AS a %s",
                        query, i, table->columns[1].name, table->name, rest);
        }
        expect_same(path, "--dump all", query);
    }
    sqlite3_close(self.export);
}

static void expect_same_joins(const char *path) {
    static const char *const queries[] = {
        "json_array(name, count(*), sum(bytes)) AS r FROM objects JOIN classes USING (class_id) GROUP BY "
        "class_id",
        "json_array(a.class_id, field, b.class_id, count(*)) AS r FROM pointers JOIN objects a ON a.id = "
        "from_id "
        "JOIN objects b ON b.id = to_id GROUP BY a.class_id, field, b.class_id",
        "json_array(dump, count(*), sum(from_id)) AS r FROM objects CROSS JOIN pointers ON to_id = id GROUP "
        "BY dump",
        "json_array(dump, count(*)) AS r FROM pointers p WHERE NOT EXISTS (SELECT 1 FROM pointers q WHERE "
        "q.dump = p.dump - 1 AND q.from_id = p.from_id AND q.to_id = p.to_id) GROUP BY dump",
        "json_array(count(*), sum(b.id)) AS r FROM strings a JOIN strings b USING (dump, text)",
        "json_array(dump, id, kind, name, length) AS r FROM roots LEFT JOIN threads USING (dump, id) "
        "LEFT JOIN arrays USING (dump, id)",
        "json_array(count(*), sum(id)) AS r FROM strings WHERE text IN (SELECT id FROM objects)",
        "count(*) || '' AS r FROM strings WHERE (text, length) /**/ IN (SELECT id, 3 FROM objects)",
        "count(*) || '' AS r FROM strings WHERE(text, id)in(SELECT upper(text) COLLATE NOCASE, id FROM "
        "strings)",
        "json_array(id, method, line) AS r FROM frames CROSS JOIN objects USING (frame_id)",
        "json_array(rowid, id) AS r FROM objects WHERE rowid % 50 = 0"};
    for (size_t i = 0; i < COUNT_OF(queries); i++)
        expect_same(path, "--dump all", text_of("SELECT %s", queries[i]));
}

Test(sql_truth, random_conditions_and_joins_on_synthetic_recordings) {
    for (uint64_t seed = 1; seed <= 3; seed++) {
        synthetic_save(random_recording(seed, 1 + 2 * (uint32_t)seed % 5, 120), "a.lapse");
        expect_same_tables("a.lapse", "--dump last");
        expect_same_tables("a.lapse", "--dump 1");
        expect_same_tables("a.lapse", "--dump all");
        expect_same_at_random("a.lapse", seed, 8, true);
    }
}

Test(sql_truth, a_jvms_recording_and_its_hprof) {
    program *jvm = record_values(newest_jdk(), "values=on,alloc=1k,calls=Values*", 2);
    dump_hprof(newest_jdk(), jvm, "", "a.hprof");
    static const char *const paths[] = {"a.lapse", "a.hprof"};
    for (size_t i = 0; i < COUNT_OF(paths); i++) {
        expect_same_tables(paths[i], "--dump all");
        expect_same_joins(paths[i]);
        expect_same_at_random(paths[i], i, 3, false);
    }
}

/* An export shares its readers with `sql`, so they are held to the events that were written. */
Test(sql_truth, the_rows_are_those_of_the_events) {
    static const char *const script =
        "$1 == \"dump\" { dump = $2 } $1 == \"new\" { born[$2] = dump }"
        "$1 == \"new\" || $1 == \"surv\" { seen[$2] = dump; facts[$2] = $3 \" \" $4 }"
        "$1 == \"ptr\" { print $1, dump, $2, $3, ($5 == 0), ($4 == 2 || $4 == 4 || $4 == 11 ? $6 : \"-\") }"
        "$1 == \"array\" { print $1, dump, $2, $4 } $1 == \"root\" { print $1, dump, $2 }"
        "$1 == \"value\" { print $1, dump, $2, ($3 == 6 || $3 == 7 ? \"-\" : $4) }"
        "END { for (id in born) print id, facts[id], born[id], seen[id], (seen[id] < dump ? seen[id] + 1 : "
        "0) }";
    static const char *const query =
        "SELECT printf('%d %s %d %d %d %d', id, name, bytes, born, last_seen, died) FROM objects JOIN "
        "classes USING (class_id) "
        "UNION ALL SELECT printf('ptr %d %d %d %d %s', dump, from_id, to_id, strength = 'strong', "
        "ifnull(slot, '-')) FROM pointers "
        "UNION ALL SELECT printf('array %d %d %d', dump, id, length) FROM arrays "
        "UNION ALL SELECT printf('root %d %d', dump, id) FROM roots "
        "UNION ALL SELECT printf('value %d %d %s', dump, id, ifnull(integer_value, '-')) FROM field_values";
    synthetic *made = random_recording(7, 9, 3000);
    synthetic_save(made, "a.lapse");
    write_file("events", made->transcript.bytes, made->transcript.size);
    succeeds(shell("awk '%s' events | sort >expected && test -s expected", script));
    static const char *const caches[] = {"off", "kept", "kept"};
    for (size_t i = 0; i < COUNT_OF(caches); i++) {
        succeeds(shell("HEAPLAPSE_CACHE=%s " CLI " sql a.lapse --csv \"%s\" >found", caches[i], query));
        cr_expect_str_empty(shell("tail -n +2 found | sort | diff - expected | head").out);
    }
}

Test(sql_truth, retained_has_the_sizes_and_the_tree_of_dominators) {
    synthetic_save(random_recording(11, 3, 500), "a.lapse");
    for (int dump = 1; dump <= 3; dump++) {
        json_t *tree = json_of(heaplapse("dominators a.lapse --dump %d --top 1000 --json", dump));
        json_t *found = json_of(heaplapse(
            "sql a.lapse --json 'SELECT id, dominator_id, retained_bytes, retained_bytes - bytes - (SELECT "
            "ifnull(sum(retained_bytes), 0) FROM retained WHERE dump = r.dump AND dominator_id = r.id) AS "
            "rest "
            "FROM retained AS r JOIN objects USING (id) WHERE dump = %d'",
            dump));
        size_t count = json_array_size(json_object_get(found, "rows"));
        expect_number(count, number_in(tree, "object_count"));
        json_t *by_id = kept_until_end(json_object(), (void (*)(void *))json_delete);
        for (size_t i = 0; i < count; i++) {
            json_t *row = row_in(found, "rows", i);
            expect_number(number_in(row, "rest"), 0);
            json_object_set(by_id, text_of("%lld", number_in(row, "id")), row);
        }
        cr_assert(json_array_size(json_object_get(tree, "objects")) > 100);
        for (size_t i = 0; i < json_array_size(json_object_get(tree, "objects")); i++) {
            json_t *expected = row_in(tree, "objects", i);
            json_t *row = json_object_get(by_id, text_of("%lld", number_in(expected, "id")));
            json_t *dominator = json_object_get(row, "dominator_id");
            expect_number(number_in(row, "retained_bytes"), number_in(expected, "retained_bytes"));
            expect_number(json_integer_value(dominator), number_in(expected, "dominator_id"));
            expect_number(json_is_null(dominator), number_in(expected, "dominator_id") == 0);
        }
    }
}
