#include "query/sql/planner.h"

#include "analysis/tables/readers/reader.h"

#include <math.h>

/* The rows that a lookup is taken to give. Their order matters more than their size: a join should follow
 * ids if it can, then other equal columns, and should never go through an IN list for each outer row. */
enum { ROWS_BY_POINTER = 2, ROWS_BY_VALUE = 50, ROWS_BY_LIST = 200 };
enum { ROWS_PER_LITERAL_MATCH = 4, USUAL_THREADS = 50, USUAL_ROOTS = 2000, USUAL_CALLS = 10000 };

/* What a column is compared with, from the least to the most use. */
typedef enum operand { NO_OPERAND, A_LIST, A_LITERAL, AN_EXPRESSION } operand;

typedef struct condition {
    operand operand;
    column_test test;
    int position; /* among the constraints */
} condition;

static operand operand_of(sqlite3_index_info *info, int position) {
    if (info->aConstraint[position].op == SQLITE_INDEX_CONSTRAINT_ISNULL) return A_LITERAL;
#if SQLITE_VERSION_NUMBER >= 3038000
    if (sqlite3_vtab_in(info, position, -1)) return A_LIST;
    if (sqlite3_vtab_rhs_value(info, position, &(sqlite3_value *){NULL}) == SQLITE_OK) return A_LITERAL;
#endif
    return AN_EXPRESSION;
}

static column_test test_of(unsigned char operation) {
    switch (operation) {
    case SQLITE_INDEX_CONSTRAINT_EQ: return TEST_EQUALS;
    case SQLITE_INDEX_CONSTRAINT_IS: return TEST_IS;
    case SQLITE_INDEX_CONSTRAINT_ISNULL: return TEST_IS_NULL;
    default: return TEST_NONE;
    }
}

/* SQLite checks a row against the one member of a list that found it, and then forgets the list's affinity.
 * That changes the answer for a text, as another collation would. */
static bool can_look_up(const planner *self, const table_schema *schema, sqlite3_index_info *info,
                        condition found) {
    if (schema->columns[info->aConstraint[found.position].iColumn].type != CELL_TEXT) return true;
    bool may_be_list = found.operand == A_LIST || (found.operand == AN_EXPRESSION && self->may_list_rows);
    return !may_be_list && sqlite3_stricmp(sqlite3_vtab_collation(info, found.position), "BINARY") == 0;
}

/* Gives the share of the rows that the conditions which it passes over are taken to leave. */
static double gather(const planner *self, const table_schema *schema, sqlite3_index_info *info,
                     condition *conditions) {
    double share = 1;
    for (int i = 0; i < info->nConstraint; i++) {
        const struct sqlite3_index_constraint *each = &info->aConstraint[i];
        if (!each->usable || each->iColumn < 0 || each->op > SQLITE_INDEX_CONSTRAINT_IS) continue;
        condition found = {operand_of(info, i), test_of(each->op), i};
        if (found.test != TEST_NONE && can_look_up(self, schema, info, found)) {
            if (found.operand > conditions[each->iColumn].operand) conditions[each->iColumn] = found;
        } else if (found.operand != AN_EXPRESSION && each->op <= SQLITE_INDEX_CONSTRAINT_REGEXP) {
            share /= ROWS_PER_LITERAL_MATCH;
        }
    }
    return share;
}

static bool is_indexed(const table_schema *schema, unsigned position) {
    bool found = position == 0 && schema->has_key;
    for (const char *const *name = schema->indexed; *name; name++)
        found |= strcmp(*name, schema->columns[position].name) == 0;
    return found;
}

/* SQLite starts a cursor for each member of a list, and for each combination of two lists. So only one is
 * taken, and only where nothing that is joined leads to the rows. */
static void drop_needless_lists(const table_schema *schema, condition *conditions, unsigned first) {
    unsigned best = MOST_COLUMNS;
    bool has_way = false;
    for (unsigned i = first; schema->columns[i].name; i++) {
        has_way |= conditions[i].operand == AN_EXPRESSION;
        if (conditions[i].operand == A_LIST && best == MOST_COLUMNS && is_indexed(schema, i)) best = i;
    }
    for (unsigned i = first; schema->columns[i].name; i++) {
        if (conditions[i].operand == A_LIST && (has_way || i != best)) conditions[i] = (condition){0};
    }
}

static double count_parts(const table_set *set, const table_schema *schema) {
    switch (schema->scope) {
    case OF_EVERY_DUMP: return fmax(1, source_dump_count(set->recording));
    case OF_CHOSEN_DUMPS: return fmax(1, set->last_dump + 1 - set->first_dump);
    default: return 1;
    }
}

/* In a part. It must not open one, since the query may never read it. */
static double guess_rows(const table_set *set, table_id table) {
    const source *recording = set->recording;
    double objects = set->last_dump ? (double)source_dump(recording, set->last_dump)->end.counts.objects : 0;
    switch (table) {
    case TABLE_RECORDINGS: return 1;
    case TABLE_DUMPS: return source_dump_count(recording);
    case TABLE_CLASSES:
    case TABLE_CLASS_TOTALS: return source_class_count(recording);
    case TABLE_FRAMES: return (double)recording->known->frames.count;
    case TABLE_POINTERS: return objects * ROWS_BY_POINTER;
    case TABLE_ROOTS: return USUAL_ROOTS;
    case TABLE_THREADS: return USUAL_THREADS;
    case TABLE_CALLS: return USUAL_CALLS;
    default: return objects;
    }
}

static double guess_matches(const table_set *set, table_id table, unsigned position, operand kind,
                            double rows) {
    const table_schema *schema = &table_schemas[table];
    const table_reader *reader = table_readers[table];
    if (!is_indexed(schema, position))
        return kind == A_LITERAL ? rows / ROWS_PER_LITERAL_MATCH : ROWS_BY_VALUE;
    double matches =
        table == TABLE_POINTERS || COLUMN_BIT(position) == reader->kept_column ? ROWS_BY_POINTER : 1;
    if (table == TABLE_OBJECTS && COLUMN_BIT(position) == reader->kept_column)
        matches = fmax(ROWS_BY_VALUE, rows / (source_class_count(set->recording) + 1));
    return kind == A_LIST ? fmax(matches, ROWS_BY_LIST) : matches;
}

void plan_lookup(const planner *self, table_id table, sqlite3_index_info *info) {
    const table_set *set = self->set;
    const table_schema *schema = &table_schemas[table];
    condition conditions[MOST_COLUMNS] = {0};
    double share = gather(self, schema, info, conditions);
    unsigned first = schema->scope != OF_THE_FILE;
    drop_needless_lists(schema, conditions, first);

    /* A table is never taken to be so small that to scan it is as good as to look it up. */
    double rows = fmax(guess_rows(set, table), 2 * ROWS_BY_LIST);
    double visited = rows;
    int argument = 0;
    for (unsigned i = 0; schema->columns[i].name; i++) {
        const condition *each = &conditions[i];
        if (each->operand == NO_OPERAND) continue;
        info->idxNum |= (int)each->test << 2 * i;
        if (each->test != TEST_IS_NULL) info->aConstraintUsage[each->position].argvIndex = ++argument;
        if (i >= first) visited = fmin(visited, guess_matches(set, table, i, each->operand, rows));
    }
    bool has_one_part = first && conditions[DUMP_COLUMN].operand > A_LIST;
    visited *= has_one_part ? 1 : count_parts(set, schema);
    info->estimatedCost = visited + 1;
    info->estimatedRows = (sqlite3_int64)fmax(1, visited * share);
}
