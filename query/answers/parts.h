/* What several answers have in common: objects, paths, stacks and the sides of calls. */
#ifndef QUERY_ANSWERS_PARTS_H
#define QUERY_ANSWERS_PARTS_H

#include "analysis/calls/call_query.h"
#include "analysis/routes/hop.h"
#include "query/answers/shape.h"

/* `stands_for` is the class that a java.lang.Class is. */
#define OBJECT_MEMBERS NUMBER(id), TEXT(class), TEXT(stands_for, OPTIONAL)
void put_named(json_t *object, const source *recording, hl_id id, const hl_class *type);

/* Frees the text. With a null key it appends to an array. */
void put_buffer(json_t *object, const char *key, buffer *text);

/* Likewise with a null key. */
void put_hop(json_t *object, const char *key, const hop *step, hop_style style);
void put_hop_target(json_t *object, const char *key, const hop *step);

#define PATH_MEMBERS TEXT(path, LIST), TEXT(folded_path)
void put_path(json_t *object, const hop_list *steps, const class_fact *facts);

/* As `allocation_stack`. The site may be null. */
void put_stack(json_t *object, const hl_frame *site);

/* As a line of a stack trace. */
void append_frame(json_t *stack, const char *class_name, const char *method, const char *file, uint32_t line);

/* Those of an answer that compares files. */
extern const shape compared_file_shape;
#define COMPARISON_MEMBERS FLAG(is_inferred, OPTIONAL), RECORD(files, compared_file_shape, LIST, OPTIONAL)

/* As JSON spells them. */
extern const char *const call_part_keys[CALL_PARTS];
enum { SIDE_PARTS = CALLEE_CLASS };

/* A part that was not grouped by is absent. An absent caller's are null, as is the id of folded instances. */
#define SIDE_MEMBERS                                                                                         \
    TEXT(class, OPTIONAL, NULLABLE), NUMBER(id, OPTIONAL, NULLABLE), TEXT(method_class, OPTIONAL, NULLABLE), \
        TEXT(method, OPTIONAL, NULLABLE)

/* `keys` and `parts` start at either side, and `grouped` is shifted to match. */
void put_side(json_t *object, const source *recording, const char *const *keys, const uint64_t *parts,
              unsigned grouped);

/* As `creator`, if there is one. */
extern const shape creator_shape;
void put_creator(json_t *object, const source *recording, const call_row *creator);

#endif
