/* The SQLite and CSV exports, read by the sqlite3 program. */
#include "analysis/tables/schema.h"
#include "tests/support/jdks.h"

SCRATCH_SUITE(tables);

#define MANUAL SOURCE_FOLDER "/docs/reference/sql.md"

static const char *ask(const char *query) {
    write_file("query.sql", query, strlen(query));
    return succeeds(shell("sqlite3 -bail a.db <query.sql"));
}

static void record_everything(void) {
    record_values(newest_jdk(), "values=on,alloc=1k,calls=Values*", 3);
    succeeds(heaplapse("export a.lapse --format sqlite -o a.db"));
}

Test(tables, rows_add_up_to_the_dumps_totals) {
    record_everything();
    succeeds(heaplapse("export a.lapse --format sqlite --dump all --overwrite -o a.db"));
    json_t *info = json_of(heaplapse("info a.lapse --json"));
    for (int dump = 1; dump <= 3; dump++) {
        json_t *totals = row_in(info, "dumps", (size_t)dump - 1);
        cr_expect_str_eq(ask(text_of("SELECT count(*) FROM objects WHERE born = %1$d; SELECT count(*) FROM "
                                     "pointers WHERE dump = %1$d;"
                                     "SELECT count(*) FROM roots WHERE dump = %1$d; SELECT sum(bytes) FROM "
                                     "class_totals WHERE dump = %1$d;",
                                     dump)),
                         text_of("%lld\n%lld\n%lld\n%lld\n", number_in(totals, "new"),
                                 number_in(totals, "pointers"), number_in(totals, "roots"),
                                 number_in(totals, "bytes")));
    }
    cr_expect_str_eq(ask("SELECT count(*) FROM objects WHERE died = 3"),
                     text_of("%lld\n", number_in(row_in(info, "dumps", 2), "died")));
    cr_expect_str_eq(ask("SELECT count(*) FROM pointers WHERE to_id NOT IN (SELECT id FROM objects)"), "0\n");
    cr_expect_str_eq(ask("SELECT integer_value, real_value FROM field_values WHERE dump = 3 AND field IN "
                         "('inherited', 'huge') GROUP BY field"),
                     "|-1.5e+300\n-9223372036854775808|\n");
    cr_expect_str_eq(ask("SELECT hex(text) FROM strings WHERE dump = 1 AND text LIKE '=<b>%'"),
                     "3D3C623E222C0A\n");
}

Test(tables, csv_has_the_same_rows_and_a_folder_takes_many_recordings) {
    record_everything();
    succeeds(heaplapse("export a.lapse --format csv -o fleet --name one"));
    succeeds(heaplapse("export '" SOURCE_FOLDER "/tests/golden/v1-calls.lapse' --format csv -o fleet"));
    expect_failure(heaplapse("export a.lapse --format csv -o fleet --name one"), 1, "--overwrite");
    expect_failure(heaplapse("export a.lapse --format csv -o fleet --name ../up"), 2, "letters");
    for (const table_schema *table = table_schemas; table < table_schemas + EXPORTED_TABLES; table++) {
        cr_expect_str_eq(
            succeeds(
                shell("head -qn 1 fleet/%s/recording=*/data.csv | uniq -c | awk '{print $1}'", table->name)),
            "2\n");
        const char *counts =
            ask(text_of(".import --csv fleet/%1$s/recording=one/data.csv csv_%1$s\n"
                        "SELECT count(*) > 0, count(*) - (SELECT count(*) FROM csv_%1$s) FROM %1$s;",
                        table->name));
        cr_expect_str_eq(counts, "1|0\n", "%s: %s", table->name, counts);
    }
    cr_expect_str_eq(ask("SELECT count(*) FROM pointers AS p JOIN csv_pointers AS c ON p.rowid = c.rowid "
                         "WHERE p.to_id != c.to_id OR coalesce(p.field, '') != c.field"),
                     "0\n");
    expect_contains(file_text("fleet/duckdb.sql"), "VIEW arrays AS FROM read_csv('arrays/*/*.csv', columns = "
                                                   "{'dump': 'BIGINT', 'id': 'BIGINT', 'length': 'BIGINT'}");
    cr_expect_str_eq(ask("SELECT text FROM csv_strings WHERE text LIKE '%<b>%'"), "'=<b>\",\\x0a\n");
}

Test(tables, the_manual_lists_every_column) {
    for (const table_schema *table = table_schemas; table < table_schemas + TABLE_COUNT; table++) {
        const char *row = succeeds(shell("grep '^| `%s` |' '" MANUAL "'", table->name));
        for (size_t i = 0; table->columns[i].name; i++)
            expect_contains(row, text_of("`%s`", table->columns[i].name));
    }
}
