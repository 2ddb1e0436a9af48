/* The tools' descriptions and schemas, from the table of questions. */
#include "analysis/tables/schema.h"
#include "cli/mcp/paging.h"
#include "cli/mcp/session.h"
#include "query/answers/parts.h"

static json_t *put_property(json_t *properties, const char *name, const char *type, const char *description) {
    return put_value(properties, name, json_pack("{ss ss}", "type", type, "description", description));
}

static void put_parameter(json_t *properties, const parameter *each) {
    bool is_number = each->type == TAKES_COUNT || each->type == TAKES_NUMBER || each->type == TAKES_ID;
    bool is_id = strcmp(each->name, "id") == 0 && !each->help;
    const char *help = each->help ? each->help
                       : is_id    ? "An object's id, as the other tools give it"
                                  : "One SELECT statement";
    json_t *property = put_property(properties, each->name,
                                    each->type == TAKES_NOTHING ? "boolean"
                                    : is_number || is_id        ? "integer"
                                                                : "string",
                                    help);
    if (each->type != TAKES_CHOICE) return;
    json_t *words = put_array(property, "enum");
    for (const char *at = each->form; *at; at += strcspn(at, "|"), at += *at != 0)
        append_value(words, json_stringn(at, strcspn(at, "|")));
}

static json_t *schema_of(const question *asked) {
    json_t *schema = json_pack("{ss s{} s[s] sb}", "type", "object", "properties", "required", "file",
                               "additionalProperties", false);
    json_t *properties = json_object_get(schema, "properties");
    put_property(properties, "file", "string",
                 asked->reads_gc_log ? "The path of a GC log"
                                     : "The path of a recording (.lapse) or of an HPROF file");
    if (asked->reads_gc_log || asked->compare) {
        json_t *more =
            put_property(properties, "more_files", "array",
                         asked->compare ? "Further HPROF files of the same program, to compare with"
                                        : "The log's other parts");
        put_value(more, "items", json_pack("{ss}", "type", "string"));
    }
    for (const parameter *each = asked->parameters; each->name; each++) {
        put_parameter(properties, each);
        if (!each->help && !each->may_be_absent) append_text(json_object_get(schema, "required"), each->name);
    }
    if (asked->paged) {
        put_property(properties, "top", "integer", "The most rows of a page (default: 10)");
        put_property(properties, "offset", "integer", "The rows to pass over, as `next` gives it");
    }
    put_property(properties, "max_bytes", "integer",
                 "Lists are cut to keep the answer to about this size (default: 12000)");
    return schema;
}

static void put_tables(buffer *out) {
    buffer_put_string(out, " An object's class is classes.name, by class_id. The tables are:");
    for (const table_schema *table = table_schemas; table < table_schemas + TABLE_COUNT; table++) {
        buffer_put_byte(out, ' ');
        buffer_put_string(out, table->name);
        for (size_t i = 0; table->columns[i].name; i++) {
            buffer_put_string(out, i ? ", " : "(");
            buffer_put_string(out, table->columns[i].name);
        }
        buffer_put_byte(out, ')');
    }
}

static void put_question(json_t *tool, const question *asked) {
    buffer description = {0};
    buffer_put_string(&description, asked->summary);
    buffer_put_string(&description, ". ");
    buffer_put_string(&description, asked->advice);
    if (asked == &sql_question) put_tables(&description);
    put_text(tool, "name", asked->name);
    put_buffer(tool, "description", &description);
    put_value(tool, "inputSchema", schema_of(asked));
    put_value(tool, "annotations", json_pack("{sb sb}", "readOnlyHint", true, "openWorldHint", false));
}

static void put_dump_tool(json_t *tool) {
    put_text(tool, "name", "dump");
    put_text(
        tool, "description",
        "Take a dump now of a JVM that heaplapse is recording. It pauses that program, so ask the user "
        "first. "
        "Use it before and after a piece of work, and then call diff or leaks on the file that it names.");
    json_t *schema = put_value(tool, "inputSchema",
                               json_pack("{ss s{} s[s]}", "type", "object", "properties", "required", "pid"));
    put_property(json_object_get(schema, "properties"), "pid", "integer", "The JVM's process id");
    put_property(json_object_get(schema, "properties"), "label", "string", "A name for the dump");
    put_value(tool, "annotations", json_pack("{sb sb}", "readOnlyHint", false, "destructiveHint", false));
}

json_t *tools_list(const permissions *allowed) {
    json_t *tools = json_array();
    for (const question *const *asked = all_questions; *asked; asked++)
        put_question(append_object(tools), *asked);
    if (allowed->allows_pause) put_dump_tool(append_object(tools));
    return tools;
}

bool tool_exists(const permissions *allowed, const char *name) {
    return question_named(name) || (allowed->allows_pause && strcmp(name, "dump") == 0);
}
