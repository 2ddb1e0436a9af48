/* The tables of `sql` and `export`, which docs/reference/sql.md describes. */
#ifndef ANALYSIS_TABLES_SCHEMA_H
#define ANALYSIS_TABLES_SCHEMA_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

typedef enum table_id {
    TABLE_RECORDINGS,
    TABLE_DUMPS,
    TABLE_CLASSES,
    TABLE_CLASS_TOTALS,
    TABLE_OBJECTS,
    TABLE_FRAMES,
    TABLE_POINTERS,
    TABLE_ROOTS,
    TABLE_THREADS,
    TABLE_FIELD_VALUES,
    TABLE_ARRAYS,
    TABLE_STRINGS,
    TABLE_CALLS,
    TABLE_RETAINED,
    TABLE_ENTRIES,
    TABLE_PLAIN_VALUES,
    TABLE_COUNT,
    EXPORTED_TABLES = TABLE_RETAINED
} table_id;

typedef enum cell_type { CELL_NULL, CELL_INTEGER, CELL_REAL, CELL_TEXT } cell_type;

/* With the last two, the first column is `dump`. */
typedef enum table_scope { OF_THE_FILE, OF_EVERY_DUMP, OF_CHOSEN_DUMPS } table_scope;

enum { MOST_COLUMNS = 12 };

typedef struct table_schema {
    const char *name;
    struct {
        const char *name;
        cell_type type;
    } columns[MOST_COLUMNS + 1]; /* up to one with no name */
    table_scope scope;
    bool has_values;        /* of the program's data */
    bool has_key;           /* its first column is unique */
    const char *indexed[3]; /* columns, up to a null */
} table_schema;

extern const table_schema table_schemas[TABLE_COUNT];

/* INTEGER, REAL or TEXT. */
const char *sql_type_name(cell_type type);

typedef struct cell {
    cell_type type;
    union {
        int64_t integer;
        double real;
        const char *text;
    };
} cell;

#define NULL_CELL ((cell){.type = CELL_NULL})

static inline cell number_cell(uint64_t value) {
    return (cell){CELL_INTEGER, .integer = (int64_t)value};
}

/* Null for 0. */
static inline cell id_cell(uint64_t value) {
    return (cell){value ? CELL_INTEGER : CELL_NULL, .integer = (int64_t)value};
}

static inline cell real_cell(double value) {
    return (cell){CELL_REAL, .real = value};
}

static inline cell text_cell(const char *text) {
    return (cell){text ? CELL_TEXT : CELL_NULL, .text = text};
}

#endif
