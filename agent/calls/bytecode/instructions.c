#include "agent/calls/bytecode/instructions.h"

enum {
    OP_ISTORE = 54,
    OP_ASTORE = 58,
    OP_ISTORE_0 = 59,
    OP_ASTORE_0 = 75,
    OP_IINC = 132,
    OP_IFEQ = 153,
    OP_JSR = 168,
    OP_TABLESWITCH = 170,
    OP_LOOKUPSWITCH = 171,
    OP_WIDE = 196,
    OP_IFNULL = 198,
    OP_IFNONNULL = 199,
    OP_GOTO_W = 200,
    OP_JSR_W = 201
};

/* Sixteen opcodes a row; 0 where it depends on the operands. */
static const char lengths[] = "1111111111111111"
                              "2323322222111111"
                              "1111111111111111"
                              "1111112222211111"
                              "1111111111111111"
                              "1111111111111111"
                              "1111111111111111"
                              "1111111111111111"
                              "1111311111111111"
                              "1111111113333333"
                              "3333333332001111"
                              "1133333335532311"
                              "3311043355";

static uint64_t measure_switch(instruction *self, cursor rest) {
    uint32_t aligned = 4 - self->pc % 4;
    take_bytes(&rest, aligned + 4);
    int64_t first = (int32_t)take_big(&rest, 4);
    bool is_table = self->opcode == OP_TABLESWITCH;
    int64_t cases = is_table ? (int32_t)take_big(&rest, 4) - first + 1 : first;
    self->first_jump = aligned;
    self->second_jump = aligned + 12;
    self->stride = is_table ? 4 : 8;
    self->jump_bytes = 4;
    return cases < 0 || rest.failed ? UINT32_MAX
                                    : aligned + (is_table ? 12 : 8) + (uint64_t)cases * self->stride;
}

bool instruction_at(cursor code, uint32_t pc, instruction *found) {
    take_bytes(&code, pc);
    if (cursor_left(&code) == 0 || *code.at > OP_JSR_W) return false;
    uint8_t opcode = *code.at;
    *found = (instruction){.pc = pc, .opcode = opcode};
    uint64_t length = (uint64_t)(lengths[opcode] - '0');
    if (opcode == OP_WIDE) length = cursor_left(&code) > 1 && code.at[1] == OP_IINC ? 6 : 4;
    if (opcode == OP_TABLESWITCH || opcode == OP_LOOKUPSWITCH) length = measure_switch(found, code);
    if ((opcode >= OP_IFEQ && opcode <= OP_JSR) || opcode >= OP_IFNULL) {
        found->first_jump = 1;
        found->jump_bytes = (uint32_t)length - 1;
    }
    found->bytes = take_bytes(&code, length);
    return !code.failed;
}

uint32_t next_jump(const instruction *self, uint32_t place) {
    place = place == self->first_jump ? self->second_jump : place + self->stride;
    return place < cursor_left(&self->bytes) ? place : 0;
}

int64_t jump_target(const instruction *self, uint32_t place) {
    cursor in = {self->bytes.at + place, self->bytes.end, false};
    uint32_t offset = take_big(&in, self->jump_bytes);
    return (int64_t)self->pc + (self->jump_bytes == 2 ? (int16_t)offset : (int32_t)offset);
}

bool is_return(const instruction *self) {
    return self->opcode >= OP_IRETURN && self->opcode <= OP_RETURN;
}

bool stores_in_local_0(const instruction *self) {
    cursor in = self->bytes;
    bool is_wide = self->opcode == OP_WIDE;
    take_bytes(&in, is_wide);
    uint32_t opcode = take_big(&in, 1);
    if (opcode >= OP_ISTORE && opcode <= OP_ASTORE) return take_big(&in, is_wide ? 2 : 1) == 0;
    return opcode >= OP_ISTORE_0 && opcode <= OP_ASTORE_0 && (opcode - OP_ISTORE_0) % 4 == 0;
}
