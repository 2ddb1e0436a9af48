#include "agent/calls/bytecode/class_rewriter.h"

#include "agent/calls/bytecode/code_rewriter.h"
#include "agent/calls/bytecode/hook.h"

typedef struct rewriting {
    const class_file *file;
    method_numberer *number_of;
    void *context;
    new_constants pool;
    hook_constants constants;
    buffer methods;
    bool has_changed;
} rewriting;

static bool only_forwards(uint32_t access, cursor name) {
    static const char accessor[] = "access$";
    return access & ACC_BRIDGE ||
           (access & ACC_SYNTHETIC && bytes_are(take_bytes(&name, sizeof accessor - 1), accessor));
}

/* False if it has put nothing. */
static bool put_new_code(rewriting *self, uint32_t access, method_facts facts, cursor code) {
    code_plan plan = {.file = self->file, .is_constructor = bytes_are(facts.name, "<init>")};
    buffer fresh = {0};
    self->constants.method_number = self->pool.next;
    if (self->pool.next >= MOST_CONSTANTS) plan_refuse(&plan, "its class has too many constants");
    code_rewrite(&fresh, &plan, code, access & ACC_STATIC || bytes_are(facts.name, "<clinit>"),
                 &self->constants);
    facts.chained_class = plan.chained_class;
    facts.obstacle = fresh.failed ? "memory was short" : plan.obstacle;
    uint32_t number = self->number_of(self->context, &facts);
    bool is_changed = number != 0 && !facts.obstacle;
    if (is_changed) {
        add_integer(&self->pool, number);
        put_bytes(&self->methods, cursor_over(fresh.bytes, fresh.size));
    }
    plan_free(&plan);
    buffer_free(&fresh);
    self->has_changed |= is_changed;
    return is_changed;
}

static void put_method(rewriting *self, cursor *in) {
    cursor head = take_bytes(in, 8);
    put_bytes(&self->methods, head);
    uint32_t access = take_big(&head, 2);
    method_facts facts = {.name = constant_text(self->file, take_big(&head, 2))};
    facts.descriptor = constant_text(self->file, take_big(&head, 2));
    if (facts.name.failed || facts.descriptor.failed) cursor_fail(in);
    for (uint32_t count = take_big(&head, 2); count > 0 && !in->failed; count--) {
        uint32_t name = take_big(in, 2);
        cursor contents = take_bytes(in, take_big(in, 4));
        size_t begun = attribute_begin(&self->methods, name);
        bool is_wanted =
            bytes_are(constant_text(self->file, name), "Code") && !only_forwards(access, facts.name);
        if (!is_wanted || !put_new_code(self, access, facts, contents)) put_bytes(&self->methods, contents);
        attribute_end(&self->methods, begun);
    }
}

bool class_rewrite(buffer *out, const class_file *file, method_numberer *number_of, void *context) {
    rewriting self = {file, number_of, context, .pool = {.next = (uint32_t)file->constants.count}};
    self.constants.hook =
        add_method(&self.pool, add_class(&self.pool, HOOK_CLASS), HOOK_METHOD, HOOK_DESCRIPTOR);
    self.constants.throwable_class = add_class(&self.pool, "java/lang/Throwable");
    self.constants.stack_map_name = add_text(&self.pool, "StackMapTable");
    cursor in = file->methods;
    uint32_t count = take_big(&in, 2);
    put_big(&self.methods, count, 2);
    for (; count > 0 && !in.failed; count--) put_method(&self, &in);

    bool ok = self.has_changed && class_file_put(out, file, &self.pool, &self.methods, in);
    buffer_free(&self.pool.bytes);
    buffer_free(&self.methods);
    return ok;
}
