/* What a query is given: its arguments, and the dumps and objects that they name. */
#include "base/text/quantity.h"
#include "query/query.h"

#include <inttypes.h>
#include <stdio.h>

static size_t position_of(const query *asked, const char *name) {
    const parameter *all = asked->question->parameters;
    size_t position = 0;
    while (all[position].name && strcmp(all[position].name, name) != 0) position++;
    return position;
}

hl_id parse_id(const char *text, hl_error *error) {
    hl_id id = 0;
    if (parse_count(text + (*text == '#'), &id) && id != 0) return id;
    return fail(error, HL_WRONG_USAGE,
                "'%.100s' is not an object's id; leaks, dominators and objects print ids", text);
}

/* Null if it is of the type, and otherwise what it should be. */
static const char *parse(const parameter *expected, query_argument *given, short_text *most) {
    const char *text = given->text;
    switch (expected->type) {
    case TAKES_COUNT:
        if (expected->most) snprintf(most->text, sizeof most->text, " to %" PRIu64, expected->most);
        return parse_count(text, &given->number) && given->number >= 1 &&
                       (!expected->most || given->number <= expected->most)
                   ? NULL
                   : "a whole number from 1";
    case TAKES_NUMBER: return parse_count(text, &given->number) ? NULL : "a whole number";
    case TAKES_SIZE: return parse_size(text, &given->number) ? NULL : "a size such as 100k or 5m";
    case TAKES_TIME: return parse_duration(text, &given->number) ? NULL : "a time such as 90s or 1.5h";
    case TAKES_CHOICE: return parse_choice(expected->form, text, &given->number) ? NULL : expected->form;
    default: return NULL;
    }
}

bool query_give(query *asked, const char *name, const char *text) {
    const parameter *expected = &asked->question->parameters[position_of(asked, name)];
    if (!expected->name)
        return fail(&asked->error, HL_WRONG_USAGE, "%s has no option '--%.100s'", asked->question->name,
                    name);
    query_argument *given = &asked->arguments[position_of(asked, name)];
    *given = (query_argument){text, 0};
    if (expected->type == TAKES_ID) return (given->number = parse_id(text, &asked->error));
    short_text most = {""};
    const char *wanted = parse(expected, given, &most);
    return !wanted || fail(&asked->error, HL_WRONG_USAGE, "option '--%s' takes %s%s, not '%.100s'", name,
                           wanted, most.text, text);
}

const char *query_text(const query *asked, const char *name) {
    return asked->arguments[position_of(asked, name)].text;
}

uint64_t query_number(const query *asked, const char *name, uint64_t otherwise) {
    const query_argument *given = &asked->arguments[position_of(asked, name)];
    return given->text ? given->number : otherwise;
}

bool fail_no_dump(uint64_t number, uint32_t last, hl_error *error) {
    if (last == 0)
        return fail(error, HL_NOT_FOUND,
                    "it has no whole dump; heaplapse info says whether any was abandoned");
    if (number == 0) return fail(error, HL_WRONG_USAGE, NO_DUMP_ZERO);
    if (number < last)
        return fail(error, HL_NOT_FOUND,
                    "dump %" PRIu64 " is not among those that it has kept; heaplapse info lists them",
                    number);
    return fail(error, HL_NOT_FOUND, "it has no dump %" PRIu64 "; its last is %u", number, last);
}

static uint32_t parse_dump_number(const source *recording, const char *text, hl_error *error) {
    uint32_t last = source_number(recording, source_dump_count(recording));
    uint64_t number = 0;
    bool is_number = parse_count(text, &number);
    if (is_number && number >= 1 && number <= last) return (uint32_t)number;
    for (uint32_t dump = source_dump_count(recording); dump > 0; dump--) {
        if (strcmp(source_dump(recording, dump)->begin.label, text) == 0)
            return source_number(recording, dump);
    }
    if (is_number || last == 0) return fail_no_dump(number, last, error);
    if (strcmp(text, "last") == 0) return last;
    return fail(error, HL_NOT_FOUND,
                "it has no dump '%.100s'; its last is %u, and heaplapse info lists the labels", text, last);
}

uint32_t query_dump_number(query *asked, const char *name, uint32_t otherwise) {
    const char *text = query_text(asked, name);
    uint32_t chosen = parse_dump_number(asked->recording, text ? text : "1", &asked->error);
    return text || chosen == 0 ? chosen : otherwise;
}

uint32_t query_dump(query *asked, const char *name, uint32_t otherwise) {
    const source *recording = asked->recording;
    uint32_t number = query_dump_number(asked, name, source_number(recording, otherwise));
    uint32_t dump = number ? source_position(recording, number) : 0;
    if (source_number(recording, dump) == number || strcmp(name, "from") == 0) return dump;
    if (strcmp(name, "to") == 0 && dump > 1) return dump - 1;
    return fail_no_dump(number, source_number(recording, source_dump_count(recording)), &asked->error);
}

void put_dump_number(json_t *object, const char *key, const source *recording, uint32_t dump) {
    put_number(object, key, source_number(recording, dump));
}

uint32_t query_chosen_dump(query *asked) {
    return query_dump(asked, "dump", source_dump_count(asked->recording));
}

bool query_range(query *asked, uint32_t *first, uint32_t *last) {
    *first = query_dump(asked, "from", 1);
    *last = query_dump(asked, "to", source_dump_count(asked->recording));
    if (*first == 0 || *last == 0) return false;
    if (*first <= *last) return true;
    uint32_t from = query_dump_number(asked, "from", 1);
    uint32_t to = query_dump_number(asked, "to", UINT32_MAX);
    return from > to ? fail(&asked->error, HL_INVALID, "dump %u comes after dump %u; swap them", from, to)
                     : fail(&asked->error, HL_NOT_FOUND,
                            "none of the dumps %u to %u is kept; the nearest are %u and %u", from, to,
                            source_number(asked->recording, *last), source_number(asked->recording, *first));
}

uint32_t query_node(query *asked, snapshot *dump, hl_id id) {
    uint32_t node = snapshot_ids(dump, &asked->error) ? id_index_find(&dump->ids.all, id) : 0;
    if (node != 0) return node;
    return fail(&asked->error, HL_NOT_FOUND,
                "dump %u has no object %" PRIu64 "; heaplapse object says which dumps have it",
                source_number(dump->recording, dump->dump), id);
}
