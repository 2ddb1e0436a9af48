#include "agent/jvm/identity.h"
#include "agent/jvm/walk.h"
#include "base/os/spare_memory.h"
#include "cli/attach/attach_socket.h"
#include "control/protocol.h"
#include "format/events/type_name.h"
#include "tests/support/random.h"
#include "tests/support/synthetic.h"

SCRATCH_SUITE(agent_parts);

Test(agent_parts, id_words_agree_with_a_naive_history_across_abandoned_attempts) {
    enum { OBJECTS = 200 };
    static identities ids;
    uint64_t id_words[OBJECTS];
    uint32_t last_finished_with[OBJECTS] = {0};
    uint32_t last_finished = 0;
    uint64_t state = 1;
    size_t disagreements = 0;
    for (size_t i = 0; i < OBJECTS; i++) id_words[i] = identity_new_tag(&ids, false);
    for (uint32_t attempt = 1; attempt <= 300; attempt++) {
        cr_assert(identity_begin_attempt(&ids));
        bool finishes = random_below(&state, 2);
        for (size_t i = 0; i < OBJECTS; i++) {
            if (random_below(&state, OBJECTS) > i) continue;
            sighting survivor = last_finished_with[i] == last_finished ? SEEN_SURVIVOR : SEEN_RETURNED;
            disagreements +=
                identity_see(&ids, &id_words[i]) != (last_finished_with[i] ? survivor : SEEN_NEW);
            disagreements +=
                identity_see(&ids, &id_words[i]) != SEEN_ALREADY || id_word_id(id_words[i]) != i + 1;
            if (finishes) last_finished_with[i] = attempt;
        }
        if (finishes) identity_finish_attempt(&ids);
        if (finishes) last_finished = attempt;
    }
    expect_number(disagreements, 0);
}

Test(agent_parts, ids_and_attempts_run_out_rather_than_wrap) {
    static identities ids;
    ids.last_id = ID_WORD_MAX_ID - 1;
    ids.attempt = MAX_ATTEMPTS - 1;
    uint64_t id_word = identity_new_tag(&ids, false);
    cr_expect(identity_begin_attempt(&ids) && identity_see(&ids, &id_word) == SEEN_NEW &&
              id_word_id(id_word) == ID_WORD_MAX_ID);
    cr_expect(identity_new_tag(&ids, false) == 0 && !identity_begin_attempt(&ids));
}

Test(agent_parts, types_are_spelled_as_in_source) {
    const struct {
        const char *signature;
        const char *name;
        bool is_hidden;
    } cases[] = {{"[[I", "int[][]", false},
                 {"[Ljava/util/Map$Entry;", "java.util.Map$Entry[]", false},
                 {"LOuter$1;", "Outer$1", false},
                 {"LI;", "I", false},
                 {"La/P$$Lambda$12/1175962212;", "a.P$$Lambda", true},
                 {"La/P$$Lambda$1/0x0000000800060840;", "a.P$$Lambda", true},
                 {"LP$$Lambda$1.0x00007f4a9c000a08;", "P$$Lambda", true},
                 {"[LP$$Lambda.0x00007f4a9c000a08;", "P$$Lambda[]", true},
                 {"LHidden$2.0x01;", "Hidden$2", true},
                 {"L\xed\xa0\xb5\xed\xb2\x9c;", "\xf0\x9d\x92\x9c", false}};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        buffer *name = scratch_buffer();
        expect_number(type_name_put(name, cases[i].signature), cases[i].is_hidden);
        cr_expect_str_eq(buffer_string(name), cases[i].name);
    }
}

Test(agent_parts, spare_memory_is_the_tightest_limit_above_the_process) {
    succeeds(shell("mkdir -p proc/self && echo 'MemAvailable:    9000 kB' >proc/meminfo"));
    expect_number(spare_memory("."), 9216000);
    succeeds(shell(
        "echo 0::/pod/app >proc/self/cgroup && mkdir -p sys/fs/cgroup/pod/app && cd sys/fs/cgroup/pod && "
        "echo max >app/memory.max && echo 5000 >memory.max && echo 3000 >memory.current && "
        "printf 'active_file 9\\ninactive_file 500\\n' >memory.stat"));
    expect_number(spare_memory("."), 2500);
    expect_number(memory_limit("."), 5000);
    succeeds(shell(
        "printf '5:cpu:/x\\n4:memory:/docker/unseen\\n' >proc/self/cgroup && mkdir sys/fs/cgroup/memory && "
        "cd sys/fs/cgroup/memory && echo 800 >memory.limit_in_bytes && echo 100 >memory.usage_in_bytes"));
    expect_number(spare_memory("."), 700);
    expect_number(memory_limit("."), 800);
    succeeds(shell("echo 9223372036854771712 >sys/fs/cgroup/memory/memory.limit_in_bytes"));
    expect_number(memory_limit("."), 0);
}

Test(agent_parts, spare_memory_counts_ulimits_throttling_and_strict_overcommit) {
    succeeds(shell("mkdir -p proc/self proc/sys/vm sys/fs/cgroup && cd proc && echo 0::/ >self/cgroup && "
                   "printf 'MemAvailable: 900 kB\\nCommitLimit: 50 kB\\nCommitted_AS: 48 kB\\n' >meminfo && "
                   "printf 'VmSize:\\t 100 kB\\nVmData:\\t 10 kB\\n' >self/status && echo 0 "
                   ">sys/vm/overcommit_memory && "
                   "printf 'Max data size  unlimited  unlimited\\nMax address space  unlimited  "
                   "unlimited\\n' >self/limits"));
    expect_number(spare_memory("."), 921600);
    cr_expect(spare_address_space(".") == UINT64_MAX);
    succeeds(shell(
        "printf 'Max data size  20000  unlimited\\nMax address space  102500  999999\\n' >proc/self/limits"));
    expect_number(spare_memory("."), 20000 - 10240);
    expect_number(spare_address_space("."), 100);
    succeeds(shell("echo 2 >proc/sys/vm/overcommit_memory"));
    expect_number(spare_memory("."), 2048);
    succeeds(shell("cd sys/fs/cgroup && echo 700 >memory.high && echo 200 >memory.current"));
    expect_number(spare_memory("."), 500);
}

static jvmtiError JNICALL refuse_iterate(jvmtiEnv *ti, jvmtiHeapRootCallback root,
                                         jvmtiStackReferenceCallback local,
                                         jvmtiObjectReferenceCallback reference, const void *visitor) {
    (void)ti, (void)root, (void)local, (void)reference, (void)visitor;
    return JVMTI_ERROR_NOT_AVAILABLE;
}

static jvmtiError JNICALL follow_one_root(jvmtiEnv *ti, jint filter, jclass type, jobject start,
                                          const jvmtiHeapCallbacks *callbacks, const void *visitor) {
    (void)ti, (void)filter, (void)type, (void)start;
    jlong tag = 0;
    jint answer = callbacks->heap_reference_callback(JVMTI_HEAP_REFERENCE_MONITOR, NULL, 0, 0, 16, &tag, NULL,
                                                     -1, (void *)visitor);
    cr_expect(answer == JVMTI_VISIT_OBJECTS && tag == 5);
    return JVMTI_ERROR_NONE;
}

static walk_verdict tag_root(void *kind, const walk_root *root, walk_object *object) {
    *(hl_root_kind *)kind = root->kind;
    object->tag = 5;
    return WALK_ENTER;
}

Test(agent_parts, a_jvm_without_the_older_walk_gets_the_newer) {
    for (int has_entry = 0; has_entry <= 1; has_entry++) {
        struct jvmtiInterface_1_ functions = {.FollowReferences = follow_one_root,
                                              .IterateOverReachableObjects =
                                                  has_entry ? refuse_iterate : NULL};
        jvmtiEnv ti = &functions;
        bool use_follow = false;
        hl_root_kind kind = HL_ROOT_OTHER;
        cr_expect(walk_heap(&(jvm){.ti = &ti}, &use_follow,
                            &(walk_visitor){.context = &kind, .root = tag_root, .materialises = true},
                            &(hl_error){0}));
        cr_expect(use_follow && kind == HL_ROOT_MONITOR);
    }
}

Test(agent_parts, only_the_agents_own_code_counts_as_a_load) {
    int code = -1;
    cr_expect(attach_parse_reply("0\n0\n", &code, &(hl_error){0}) && code == 0);
    cr_expect(attach_parse_reply("0\nreturn code: 1017\n", &code, &(hl_error){0}) && code == 1017);
    cr_expect(attach_parse_reply("-1\nDynamic agent loading is only permitted in the live phase\n", &code,
                                 &(hl_error){0}) &&
              code == START_JVM_NOT_READY);
    const char *const failures[][2] = {
        {"", "without an answer"},
        {"0\n", "no reason"},
        {"-1\n", "status -1"},
        {"0\n/a.so was not loaded.\nno such file\n", "was not loaded. no such file"}};
    for (size_t i = 0; i < COUNT_OF(failures); i++) {
        hl_error error = {0};
        cr_expect(!attach_parse_reply(failures[i][0], &code, &error));
        expect_contains(error.message, failures[i][1]);
    }
}
