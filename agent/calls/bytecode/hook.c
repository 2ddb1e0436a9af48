#include "agent/calls/bytecode/hook.h"

#include "agent/calls/bytecode/instructions.h"

enum { JAVA_8 = 52, NATIVE_ARGUMENTS = 5, HOOK_ARGUMENTS = 3 };

static void put_method_head(buffer *out, new_constants *pool, uint32_t access, const char *name,
                            const char *descriptor) {
    put_big(out, access | ACC_STATIC, 2);
    put_big(out, add_text(pool, name), 2);
    put_big(out, add_text(pool, descriptor), 2);
    put_big(out, access & ACC_NATIVE ? 0 : 1, 2);
}

/* note(receiver, System.identityHashCode(receiver), Thread.currentThread(), method, event) */
static void put_code(buffer *out, new_constants *pool, uint32_t own_class) {
    buffer code = {0};
    put_big(&code, OP_ALOAD_0 << 16 | OP_ALOAD_0 << 8 | OP_INVOKESTATIC, 3);
    put_big(
        &code,
        add_method(pool, add_class(pool, "java/lang/System"), "identityHashCode", "(Ljava/lang/Object;)I"),
        2);
    put_big(&code, OP_INVOKESTATIC, 1);
    put_big(&code,
            add_method(pool, add_class(pool, "java/lang/Thread"), "currentThread", "()Ljava/lang/Thread;"),
            2);
    put_big(&code, OP_ILOAD_1 << 16 | OP_ILOAD_2 << 8 | OP_INVOKESTATIC, 3);
    put_big(&code, add_method(pool, own_class, HOOK_NATIVE, HOOK_NATIVE_DESCRIPTOR), 2);
    put_big(&code, OP_RETURN, 1);

    size_t begun = attribute_begin(out, add_text(pool, "Code"));
    put_big(out, NATIVE_ARGUMENTS << 16 | HOOK_ARGUMENTS, 4);
    put_big(out, (uint32_t)code.size, 4);
    put_bytes(out, cursor_over(code.bytes, code.size));
    put_big(out, 0, 4); /* no handlers and no attributes */
    attribute_end(out, begun);
    out->failed |= code.failed;
    buffer_free(&code);
}

void hook_put_class(buffer *out) {
    new_constants pool = {.next = 1};
    buffer body = {0};
    uint32_t own_class = add_class(&pool, HOOK_CLASS);
    put_big(&body, (ACC_PUBLIC | ACC_FINAL) << 16 | own_class, 4);
    put_big(&body, add_class(&pool, "java/lang/Object"), 2);
    put_big(&body, 0, 4); /* no interfaces and no fields */
    put_big(&body, 2, 2);
    put_method_head(&body, &pool, ACC_NATIVE, HOOK_NATIVE, HOOK_NATIVE_DESCRIPTOR);
    put_method_head(&body, &pool, ACC_PUBLIC, HOOK_METHOD, HOOK_DESCRIPTOR);
    put_code(&body, &pool, own_class);
    put_big(&body, 0, 2);

    put_big(out, 0xcafebabe, 4);
    put_big(out, JAVA_8, 4);
    put_big(out, pool.next, 2);
    put_bytes(out, cursor_over(pool.bytes.bytes, pool.bytes.size));
    put_bytes(out, cursor_over(body.bytes, body.size));
    out->failed |= pool.bytes.failed || body.failed;
    buffer_free(&pool.bytes);
    buffer_free(&body);
}
