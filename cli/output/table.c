#include "cli/output/table.h"

#include "base/text/text.h"
#include "cli/output/output.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

/* A longer cell pushes its own row out of line, rather than widen every row. */
enum { MAX_WIDTH = 60 };

void table_columns(table *self, const char *titles) {
    while (*titles) {
        require_memory(array_push(&self->is_left_aligned, *titles == '<'));
        titles += *titles == '<';
        size_t length = strcspn(titles, "|");
        table_cell(self, "%.*s", (int)length, titles);
        titles += length + (titles[length] == '|');
    }
}

void table_cell(table *self, const char *format, ...) {
    char *text = NULL;
    va_list arguments;
    va_start(arguments, format);
    require_memory(vasprintf(&text, format, arguments) >= 0);
    va_end(arguments);
    buffer printable = {0};
    text_put_printable(&printable, text, TEXT_KEEP_SPACES);
    buffer_put_byte(&printable, 0);
    require_memory(!printable.failed && array_push(&self->cells, (char *)printable.bytes));
    free(text);
}

void table_count(table *self, uint64_t count) {
    table_cell(self, "%s", grouped_text(count).text);
}

void table_size(table *self, uint64_t bytes) {
    table_cell(self, "%s", size_text(bytes).text);
}

static int width_of(const char *text) {
    int width = 0;
    for (; *text && width < MAX_WIDTH; text++) width += (*text & 0xc0) != 0x80;
    return width;
}

void table_print(table *self) {
    size_t columns = self->is_left_aligned.count;
    int *widths = calloc(columns, sizeof *widths);
    require_memory(widths);
    for (size_t i = 0; i < self->cells.count; i++) {
        int width = width_of(self->cells.items[i]);
        if (width > widths[i % columns]) widths[i % columns] = width;
    }
    int owed_spaces = 0;
    for (size_t i = 0; i < self->cells.count; i++) {
        char *cell = self->cells.items[i];
        int padding = widths[i % columns] - width_of(cell);
        bool is_left = self->is_left_aligned.items[i % columns];
        if (!is_left) owed_spaces += padding;
        if (*cell) {
            printf("%*s%s", owed_spaces, "", cell);
            owed_spaces = 0;
        }
        owed_spaces += 2 + (is_left ? padding : 0);
        if ((i + 1) % columns == 0) {
            putchar('\n');
            owed_spaces = 0;
        }
        free(cell);
    }
    free(widths);
    array_free(&self->cells);
    array_free(&self->is_left_aligned);
}
