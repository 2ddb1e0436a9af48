#include "snapshot/input/name_mapping.h"

#include "base/containers/id_map.h"
#include "base/text/text.h"
#include "format/events/type_name.h"
#include "snapshot/input/unpacked_file.h"

#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <unistd.h>

enum { MOST_FILE_BYTES = 1 << 30, MOST_NAMESAKES = 4096 };

/* From a line such as "1:5:void put(int):10:14 -> a", or "int size -> b". */
typedef struct mapped_member {
    const char *type;
    const char *name;
    const char *parameters; /* null for a field */
    uint32_t first_line;    /* these two are 0 if it has none */
    uint32_t last_line;
    uint32_t first_source_line;
    uint32_t last_source_line;
    uint32_t earlier;           /* with the same new name: a position + 1, or 0 */
    uint32_t earlier_in_source; /* likewise with the same name in the source */
} mapped_member;

struct name_mapping {
    buffer text; /* the file, cut into words */
    hash128 hash;
    id_map classes; /* a new name -> the offset of the source's + 1 */
    ARRAY(mapped_member) members;
    id_map latest; /* these two from a class's name in the source and a member's */
    id_map latest_in_source;
};

static char *trimmed(char *text) {
    text += strspn(text, " \t");
    for (char *end = text + strlen(text); end > text && strchr(" \t", end[-1]);) *--end = 0;
    return text;
}

static uint32_t take_line_number(char **text) {
    uint32_t number = (uint32_t)strtoul(*text, text, 10);
    *text += **text == ':';
    return number;
}

static uint64_t member_key(const char *class_name, const char *name) {
    return text_key(text_key(0, class_name), name);
}

static bool add_member(name_mapping *self, const char *class_name, char *rest, const char *new_name) {
    mapped_member found = {.first_line = take_line_number(&rest)};
    found.last_line = take_line_number(&rest);
    found.type = strsep(&rest, " \t");
    if (!rest) return true;
    found.name = trimmed(strsep(&rest, "("));
    found.parameters = strsep(&rest, ")");
    if (rest && *rest++ == ':') {
        found.first_source_line = take_line_number(&rest);
        found.last_source_line = take_line_number(&rest);
    }
    uint64_t key = member_key(class_name, new_name);
    uint64_t source_key = member_key(class_name, found.name);
    found.earlier = (uint32_t)id_map_get(&self->latest, key);
    found.earlier_in_source = (uint32_t)id_map_get(&self->latest_in_source, source_key);
    return array_push(&self->members, found) && id_map_put(&self->latest, key, self->members.count) &&
           id_map_put(&self->latest_in_source, source_key, self->members.count);
}

static bool parse(name_mapping *self) {
    char *start = (char *)buffer_string(&self->text);
    char *rest = start + (text_starts_with(start, "\uFEFF") ? strlen("\uFEFF") : 0);
    const char *class_name = NULL;
    bool ok = !self->text.failed;
    for (char *line; ok && (line = strsep(&rest, "\r\n"));) {
        char *arrow = strstr(line = trimmed(line), "->");
        if (*line == '#' || !arrow || !text_is_valid((uint8_t *)line, strlen(line))) continue;
        *arrow = 0;
        char *new_name = trimmed(arrow + strlen("->"));
        if (text_ends_with(new_name, ":")) {
            new_name[strlen(new_name) - 1] = 0;
            class_name = trimmed(line);
            ok = id_map_put(&self->classes, text_key(0, trimmed(new_name)),
                            (uint64_t)(class_name - start) + 1);
        } else if (class_name) {
            ok = add_member(self, class_name, trimmed(line), new_name);
        }
    }
    return ok;
}

/* Null, or what is wrong. */
static const char *read_text(buffer *text, const char *path) {
    enum { BLOCK_BYTES = 1 << 16 };
    int fd = open(path, O_RDONLY | O_CLOEXEC);
    FILE *file = fd < 0 ? NULL : open_unpacked(fd);
    while (file && !feof(file) && !ferror(file) && text->size <= MOST_FILE_BYTES &&
           buffer_reserve(text, BLOCK_BYTES))
        text->size += fread(text->bytes + text->size, 1, BLOCK_BYTES, file);
    const char *problem = !file || ferror(file)          ? strerror(errno)
                          : text->size > MOST_FILE_BYTES ? "it is larger than 1 GiB"
                                                         : NULL;
    if (file) fclose(file);
    if (fd >= 0) close(fd);
    return problem;
}

name_mapping *name_mapping_read(const char *path, hl_error *error) {
    name_mapping *self = calloc(1, sizeof *self);
    const char *problem = self ? read_text(&self->text, path) : NULL;
    if (self) self->hash = hash_bytes(NO_HASH, self->text.bytes, self->text.size);
    if (!self || (!problem && !parse(self))) (void)fail_memory(error);
    if (self && !problem && self->classes.count == 0)
        problem = "it has no line such as 'com.shop.Cart -> a.b:'; give the mapping.txt of ProGuard or R8, "
                  "in UTF-8";
    if (problem) error_set(error, HL_INVALID, "cannot read the mapping in %.200s: %s", path, problem);
    if (error->status == HL_OK) return self;
    name_mapping_free(self);
    return NULL;
}

void name_mapping_free(name_mapping *mapping) {
    if (!mapping) return;
    buffer_free(&mapping->text);
    id_map_free(&mapping->classes);
    array_free(&mapping->members);
    id_map_free(&mapping->latest);
    id_map_free(&mapping->latest_in_source);
    free(mapping);
}

hash128 name_mapping_hash(const name_mapping *mapping) {
    return mapping ? mapping->hash : NO_HASH;
}

typedef struct renamer {
    const name_mapping *mapping;
    catalog *known;
    hl_error *error;
    buffer scratch;
} renamer;

/* An array and a lambda are named after another class. */
static const char *source_type(renamer *self, const char *name) {
    const char *lambda = strstr(name, "$$Lambda");
    const char *suffix = lambda ? lambda : name + strcspn(name, "[");
    self->scratch.size = 0;
    buffer_put(&self->scratch, name, (size_t)(suffix - name));
    uint64_t offset = id_map_get(&self->mapping->classes, text_key(0, buffer_string(&self->scratch)));
    const char *stem = offset ? (const char *)self->mapping->text.bytes + offset - 1 : name;
    if (offset == 0 || !*suffix) return stem;
    size_t size = strlen(stem) + strlen(suffix) + 1;
    char *whole = catalog_allocate(self->known, size, self->error);
    if (whole) snprintf(whole, size, "%s%s", stem, suffix);
    return whole ? whole : name;
}

static void put_parameters(buffer *out, renamer *self, const char *descriptor) {
    buffer signature = {0};
    buffer name = {0};
    for (const char *at = descriptor + (*descriptor == '('), *end; *at && *at != ')'; at = end) {
        end = at + strspn(at, "[");
        end += *end == 'L' ? strcspn(end, ";") : 0;
        end += *end != 0;
        signature.size = name.size = 0;
        buffer_put(&signature, at, (size_t)(end - at));
        type_name_put(&name, buffer_string(&signature));
        if (out->size > 0) buffer_put_byte(out, ',');
        buffer_put_string(out, source_type(self, buffer_string(&name)));
    }
    buffer_free(&signature);
    buffer_free(&name);
}

static bool has_line(const mapped_member *member, uint32_t line) {
    return line != 0 && line >= member->first_line && line <= member->last_line;
}

static uint32_t source_line(const mapped_member *member, uint32_t line) {
    if (!has_line(member, line) || member->first_source_line == 0) return line;
    return member->first_source_line +
           (member->last_source_line > member->first_source_line ? line - member->first_line : 0);
}

/* Several members may have one new name. Of the methods that share some lines, the last is the one that the
 * others were inlined into. */
static const mapped_member *find_member(const name_mapping *mapping, const char *class_name,
                                        mapped_member wanted) {
    const mapped_member *found = NULL;
    uint64_t position = id_map_get(&mapping->latest, member_key(class_name, wanted.name));
    for (int left = MOST_NAMESAKES; left > 0 && position != 0; left--) {
        const mapped_member *each = &mapping->members.items[position - 1];
        position = each->earlier;
        if (!each->parameters != !wanted.parameters) continue;
        if (has_line(each, wanted.first_line) ||
            (wanted.first_line == 0 && (each->parameters ? strcmp(each->parameters, wanted.parameters)
                                                         : strcmp(each->type, wanted.type)) == 0))
            return each;
        if (!found) found = each;
    }
    return found;
}

static void rename_class(renamer *self, hl_class *type) {
    type->name = source_type(self, type->name);
    for (hl_field *field = (hl_field *)type->fields; field && field < type->fields + type->field_count;
         field++) {
        field->type = source_type(self, field->type);
        const mapped_member *found =
            find_member(self->mapping, type->name, (mapped_member){.type = field->type, .name = field->name});
        if (found) field->name = found->name;
    }
}

static const mapped_member *rename_method(renamer *self, const char *class_name, const char **name,
                                          const char *descriptor, uint32_t line) {
    buffer parameters = {0};
    put_parameters(&parameters, self, descriptor);
    const mapped_member *found =
        find_member(self->mapping, class_name,
                    (mapped_member){"", *name, buffer_string(&parameters), .first_line = line});
    if (found) *name = found->name;
    buffer_free(&parameters);
    return found;
}

bool name_mapping_apply(const name_mapping *mapping, catalog *known, hl_error *error) {
    renamer self = {mapping, known, error, {0}};
    for (size_t i = 0; i < known->classes.count; i++) rename_class(&self, known->classes.items[i]);
    for (size_t i = 0; i < known->methods.count; i++) {
        hl_method *each = known->methods.items[i];
        rename_method(&self, each->owner->name, &each->name, each->descriptor, 0);
    }
    for (size_t i = 0; i < known->frames.count; i++) {
        hl_frame *each = known->frames.items[i];
        each->class_name = source_type(&self, each->class_name);
        const mapped_member *found = rename_method(&self, each->class_name, &each->method, "", each->line);
        if (found) each->line = source_line(found, each->line);
    }
    for (size_t i = 0; i < known->call_classes.count; i++) {
        hl_call_class *each = known->call_classes.items[i];
        each->name = source_type(&self, each->name);
        each->superclass = source_type(&self, each->superclass);
    }
    for (size_t i = 0; i < known->call_methods.count; i++) {
        hl_call_method *each = known->call_methods.items[i];
        rename_method(&self, each->owner->name, &each->name, each->descriptor, 0);
    }
    bool ok = !self.scratch.failed || fail_memory(error);
    buffer_free(&self.scratch);
    return ok && error->status == HL_OK;
}

bool name_mapping_gave(const name_mapping *mapping, const char *name) {
    return (uintptr_t)name - (uintptr_t)mapping->text.bytes < mapping->text.size;
}

uint32_t name_mapping_line(const name_mapping *mapping, const hl_method *method, uint32_t line) {
    uint64_t position =
        mapping ? id_map_get(&mapping->latest_in_source, member_key(method->owner->name, method->name)) : 0;
    for (int left = MOST_NAMESAKES; left > 0 && position != 0; left--) {
        const mapped_member *each = &mapping->members.items[position - 1];
        if (has_line(each, line)) return source_line(each, line);
        position = each->earlier_in_source;
    }
    return line;
}
