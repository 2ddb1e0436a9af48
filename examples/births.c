/* Counts the births and the survivors in each dump of a recording. */
#include <heaplapse/parser.h>
#include <stdio.h>

typedef struct tally {
    unsigned long born, survived;
} tally;

static hl_flow on_new(void *context, const hl_object *object) {
    (void)object;
    ((tally *)context)->born++;
    return HL_CONTINUE;
}

static hl_flow on_survivor(void *context, const hl_object *object) {
    (void)object;
    ((tally *)context)->survived++;
    return HL_CONTINUE;
}

static hl_flow on_end(void *context, const hl_dump_end *dump) {
    tally *counts = context;
    printf("dump %u: %lu born, %lu survived\n", dump->number, counts->born, counts->survived);
    *counts = (tally){0};
    return HL_CONTINUE;
}

int main(int argc, char **argv) {
    tally counts = {0};
    hl_listener listener = {.struct_size = sizeof listener,
                            .context = &counts,
                            .new_obj = on_new,
                            .surv_obj = on_survivor,
                            .dump_end = on_end};
    hl_parser *parser = hl_parser_create();
    if (argc != 2 || !parser || hl_parser_add_listener(parser, &listener) != HL_OK) return 2;
    hl_status status = hl_parser_read_file(parser, argv[1], 0);
    if (status != HL_OK) fprintf(stderr, "%s\n", hl_parser_error(parser)->message);
    hl_parser_free(parser);
    return status != HL_OK && status != HL_TRUNCATED;
}
