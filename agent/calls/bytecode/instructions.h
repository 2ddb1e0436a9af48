/* The shapes of the JVM's instructions (JVMS 6.5). */
#ifndef AGENT_CALLS_BYTECODE_INSTRUCTIONS_H
#define AGENT_CALLS_BYTECODE_INSTRUCTIONS_H

#include "agent/calls/bytecode/class_file.h"

enum {
    OP_ACONST_NULL = 1,
    OP_ICONST_0 = 3,
    OP_LDC_W = 19,
    OP_ILOAD_1 = 27,
    OP_ILOAD_2 = 28,
    OP_ALOAD_0 = 42,
    OP_IRETURN = 172,
    OP_RETURN = 177,
    OP_INVOKESPECIAL = 183,
    OP_INVOKESTATIC = 184,
    OP_NEW = 187,
    OP_ATHROW = 191
};

typedef struct instruction {
    uint32_t pc;
    uint8_t opcode;
    cursor bytes; /* the opcode included */
    /* Where in those its offsets to other instructions lie: a switch's default, and then at each stride. */
    uint32_t first_jump; /* 0 if it has none */
    uint32_t second_jump;
    uint32_t stride;
    uint32_t jump_bytes;
} instruction;

/* The one at `pc`. False past the end, and if it is malformed. */
bool instruction_at(cursor code, uint32_t pc, instruction *found);

static inline uint32_t instruction_end(const instruction *self) {
    return self->pc + (uint32_t)cursor_left(&self->bytes);
}

/* The place of the offset after the one at `place`, or 0. */
uint32_t next_jump(const instruction *self, uint32_t place);

/* It may lie outside the code. */
int64_t jump_target(const instruction *self, uint32_t place);

bool is_return(const instruction *self);
bool stores_in_local_0(const instruction *self);

#endif
