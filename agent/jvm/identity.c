#include "agent/jvm/identity.h"

uint64_t identity_new_tag(identities *ids, bool is_mirror) {
    if (ids->last_id >= ID_WORD_MAX_ID) return 0;
    hl_id id = ++ids->last_id;
    if (id > ID_WORD_MAX_ID) return 0;
    if (!is_mirror) return id;
    if (ids->mirrors.count == UINT32_MAX - 1 || !array_push(&ids->mirrors, (mirror){.id_word = id})) return 0;
    return TAG_IS_SLOT | ids->mirrors.count;
}

bool identity_begin_attempt(identities *ids) {
    if (ids->attempt == MAX_ATTEMPTS) return false;
    ids->attempt++;
    return true;
}

void identity_finish_attempt(identities *ids) {
    ids->finished[ids->attempt / 8] |= (uint8_t)(1U << (ids->attempt % 8));
    ids->last_finished = ids->attempt;
}
