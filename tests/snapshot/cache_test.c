/* The cache never changes an answer, and keeps to its own rules. */
#include "base/text/quantity.h"
#include "tests/support/random.h"
#include "tests/support/synthetic.h"

#include <sched.h>
#include <sys/mount.h>
#include <unistd.h>

SCRATCH_SUITE(cache);

#define FOLDER ".cache/heaplapse"

/* Large enough for stamps and for the writer's own thread. */
enum { MANY_LINKS = 400000 };

/* A chain from a root, in which one link has another size. */
static void save_chain(const char *path, hl_id links, hl_id heavy) {
    static const hl_field next = {"next", "Link", false};
    static const hl_class type = {1, HL_CLASS_FIELDS_KNOWN, "Link", .field_count = 1, .fields = &next};
    synthetic *made = synthetic_begin();
    made->out.listeners.count = 1; /* the writer, without the transcript */
    hub_class_def(&made->out, &type);
    synthetic_dump_begin(made, 1, "");
    for (hl_id id = 1; id <= links; id++) hub_new_obj(&made->out, &(hl_object){id, 16, &type, false});
    for (hl_id id = 1; id < links; id++)
        hub_ptr(&made->out, &(hl_pointer){id, id + 1, HL_POINTER_FIELD, id == heavy ? HL_WEAK : HL_STRONG, 0,
                                          &type, &next});
    hub_root(&made->out, &(hl_root){.object = 1});
    synthetic_dump_end(made, 1);
    synthetic_end(made);
    synthetic_save(made, path);
}

/* All that a user sees of it. */
static const char *ask(const char *setting, const char *question) {
    outcome result = shell("%s " CLI " %s", setting, question);
    return text_of("%d\n%s\n%s", result.status, result.out, result.err);
}

static void expect_as_without_cache(const char *setting, const char *question) {
    const char *cached = ask(setting, question);
    const char *plain = ask("HEAPLAPSE_CACHE=off", question);
    cr_expect(strcmp(cached, plain) == 0, "%s %s gave\n%.1000s\nand without the cache\n%.1000s", setting,
              question, cached, plain);
}

/* Each file with its inode, which changes when the file is written again. */
static const char *inventory(void) {
    return succeeds(shell("find " FOLDER " -type f -printf '%%p %%i %%s\\n' | sort"));
}

static long long bytes_in_cache(void) {
    return strtoll(
        succeeds(shell("find " FOLDER " -type f -printf '%%s\\n' | awk '{sum += $1} END {print sum + 0}'")),
        NULL, 10);
}

Test(cache, answers_are_the_same_cold_warm_and_off) {
    static const char *const questions[] = {"dominators %s",
                                            "dominators %s --by class",
                                            "dominators %s --by loader --dump 1",
                                            "histogram %s",
                                            "info %s",
                                            "leaks %s",
                                            "diff %s",
                                            "diff %s 2 4 --alive-at last --by holder",
                                            "lifetimes %s",
                                            "timeline %s --by birth",
                                            "path %s --class 'Class*'",
                                            "waste %s",
                                            "objects %s --sort retained --top 40",
                                            "objects %s --born 1 --holder '*'"};
    for (uint64_t seed = 1; seed <= 4; seed++) {
        const char *path = seed % 2 ? "a.lapse" : "a.hprof";
        synthetic_save(random_recording(seed, 6, 300), "a.lapse");
        if (seed % 2 == 0)
            succeeds(shell("cp '" SOURCE_FOLDER "/tests/golden/v1-%s.lapse' a.lapse",
                           seed == 2 ? "jvm" : "values"));
        if (seed % 2 == 0) succeeds(heaplapse("export a.lapse --format hprof --overwrite -o a.hprof"));
        json_int_t id = number_in(
            row_in(json_of(shell("HEAPLAPSE_CACHE=off " CLI " objects %s --skip 99 --top 1 --json", path)),
                   "objects", 0),
            "id");
        const char *all[COUNT_OF(questions) + 3] = {text_of("path %s %lld", path, id),
                                                    text_of("object %s %lld", path, id),
                                                    text_of("dominators %s --under %lld", path, id)};
        for (size_t i = 0; i < COUNT_OF(questions); i++) all[i + 3] = text_of(questions[i], path);
        /* Each order leaves other columns for the next question to find. */
        uint64_t state = seed << 32;
        for (size_t left = COUNT_OF(all); left > 0; left--) {
            size_t chosen = random_below(&state, left);
            const char *question = text_of("%s --json", all[chosen]);
            all[chosen] = all[left - 1];
            const char *plain = ask("HEAPLAPSE_CACHE=off", question);
            cr_expect(strcmp(ask("", question), plain) == 0, "seed %lu, cold: %s", seed, question);
            cr_expect(strcmp(ask("", question), plain) == 0, "seed %lu, warm: %s", seed, question);
        }
    }
}

Test(cache, a_second_question_builds_nothing_and_does_not_unpack_the_file) {
    succeeds(heaplapse("export '" SOURCE_FOLDER
                       "/tests/golden/v1-values.lapse' --format hprof -o - | gzip >a.hprof.gz"));
    expect_failure(shell("TMPDIR=missing " CLI " dominators a.hprof.gz"), 1, "set TMPDIR");
    succeeds(heaplapse("object a.hprof.gz 5 && " CLI " path a.hprof.gz 5 && " CLI
                       " dominators a.hprof.gz --top 1"));
    /* Answers are remembered too, and are small. */
    const char *columns = "find " FOLDER " -type f -size +20k -printf '%p %i %s\\n' | sort";
    const char *before = succeeds(shell("%s", columns));
    succeeds(shell("export TMPDIR=missing; for words in 'object a.hprof.gz 9' 'path a.hprof.gz 9' "
                   "'dominators a.hprof.gz' "
                   "'histogram a.hprof.gz' 'objects a.hprof.gz --values' 'info a.hprof.gz'; do " CLI
                   " $words || exit; done"));
    cr_expect_str_eq(succeeds(shell("%s", columns)), before);
}

Test(cache, a_growing_file_keeps_the_columns_of_its_earlier_dumps) {
    synthetic *made = random_recording(7, 6, 300);
    const char *kept = NULL;
    for (size_t sixths = 2; sixths <= 6; sixths++) {
        write_file("a.lapse", made->bytes.bytes, made->bytes.size * sixths / 6);
        expect_as_without_cache("", "dominators a.lapse --dump 1 --json");
        if (!kept) kept = succeeds(shell("find " FOLDER " -name 'dominators-*' -printf '%%p %%i\\n'"));
        expect_as_without_cache("", "dominators a.lapse --json");
        expect_as_without_cache("", "lifetimes a.lapse --json");
        expect_as_without_cache("", "objects a.lapse --json");
    }
    cr_expect(*kept);
    expect_contains(succeeds(shell("find " FOLDER " -name 'dominators-*' -printf '%%p %%i\\n'")), kept);
}

Test(cache, a_file_replaced_under_the_same_name_size_and_time_gets_its_own_answer) {
    save_chain("a.lapse", MANY_LINKS, 0);
    succeeds(heaplapse("export a.lapse --format hprof -o a.hprof && cp -p a.hprof first"));
    wait_until(*succeeds(heaplapse("dominators a.hprof >/dev/null && find " FOLDER " -name hash")));
    const char *before = ask("", "dominators a.hprof --top 1");
    /* This clears the pointer of the link in the middle, in place. */
    succeeds(shell("at=$(LC_ALL=C grep -obUaP '\\x00{3}\\x08\\x00{5}\\x03\\x0d\\x41' a.hprof | cut -d: -f1); "
                   "head -c 8 /dev/zero | dd of=a.hprof bs=1 seek=$((at + 4)) conv=notrunc 2>/dev/null; "
                   "touch -r first a.hprof"));
    cr_expect_str_neq(ask("", "dominators a.hprof --top 1"), before);
    expect_as_without_cache("", "dominators a.hprof --top 1");

    for (hl_id cut = 10; cut <= 11; cut++) {
        save_chain("b.lapse", 100, cut);
        succeeds(shell("touch -r first b.lapse"));
        expect_number(
            number_in(row_in(json_of(heaplapse("dominators b.lapse --under 1 --json")), "objects", 0),
                      "retained_bytes"),
            16 * cut);
    }
}

Test(cache, damage_to_the_file_is_told_whatever_the_cache_has) {
    synthetic *made = random_recording(3, 4, 300);
    synthetic_save(made, "a.lapse");
    succeeds(heaplapse("lifetimes a.lapse && " CLI " dominators a.lapse"));
    for (size_t at = 200; at < made->bytes.size; at += made->bytes.size / 7) {
        made->bytes.bytes[at] ^= 1;
        synthetic_save(made, "a.lapse");
        made->bytes.bytes[at] ^= 1;
        expect_as_without_cache("", "lifetimes a.lapse");
        expect_as_without_cache("", "dominators a.lapse");
    }
}

Test(cache, damaged_columns_are_built_again) {
    static const char *const harms[] = {
        ("cp -p $f saved; printf '\\377\\377\\377\\177' | dd of=$f bs=1 "
         "seek=$(($(stat -c %s $f) / 8 * 4)) conv=notrunc; touch -r saved $f"),
        "truncate -s -9 $f", ": >$f", "cp \"$(dirname $f)/ids\" $f"};
    save_chain("a.lapse", MANY_LINKS, 0);
    const char *question = "object a.lapse 200000 --json";
    const char *right = ask("", question);
    expect_contains(inventory(), ".checked");
    for (size_t i = 0; i < COUNT_OF(harms); i++) {
        shell("for f in $(find " FOLDER " -type f ! -name '*.checked' ! -name origin); do %s; done",
              harms[i]);
        cr_expect(strcmp(ask("", question), right) == 0, "after %s", harms[i]);
    }
    const char *mended = inventory();
    cr_expect_str_eq(ask("", question), right);
    cr_expect_str_eq(inventory(), mended);
}

Test(cache, another_version_has_entries_of_its_own) {
    save_chain("a.lapse", 100, 0);
    const char *first = succeeds(heaplapse("dominators a.lapse"));
    cr_expect_str_eq(succeeds(shell("cp " CLI " other && echo >>other && ./other dominators a.lapse")),
                     first);
    cr_expect_str_eq(succeeds(shell("ls " FOLDER " | wc -l")), "2\n");
}

Test(cache, commands_may_run_at_once_be_killed_and_have_it_cleared) {
    save_chain("a.lapse", MANY_LINKS, 77);
    const char *right = succeeds(shell("HEAPLAPSE_CACHE=off " CLI " object a.lapse 50"));
    succeeds(
        shell("for i in 1 2 3 4; do " CLI " object a.lapse 50 >out$i & done; " CLI " cache clear; wait"));
    for (int i = 1; i <= 4; i++) cr_expect_str_eq(file_text(text_of("out%d", i)), right);
    for (int round = 0; round < 2; round++) {
        shell(CLI " cache clear; " CLI " object a.lapse 50 & until find " FOLDER
                  " -name '%s*' | grep -q .; do :; done; kill -9 $!; wait",
              round ? "dominators" : "graph");
        cr_expect_str_eq(succeeds(heaplapse("object a.lapse 50")), right);
        cr_expect(!strstr(inventory(), ".part"));
    }
}

Test(cache, a_command_answers_where_the_cache_cannot_be_used) {
    save_chain("a.lapse", 20000, 0);
    write_file("file", "", 0);
    const char *const settings[] = {"HEAPLAPSE_CACHE=file",       "HEAPLAPSE_CACHE=file/below",
                                    "HEAPLAPSE_CACHE=/proc/none", "env -u HOME -u XDG_CACHE_HOME",
                                    "HEAPLAPSE_CACHE_SIZE=0",     "ulimit -f 64;"};
    for (size_t i = 0; i < COUNT_OF(settings); i++)
        expect_as_without_cache(settings[i], "dominators a.lapse --top 3");
    expect_failure(shell("HEAPLAPSE_CACHE_SIZE=lots " CLI " dominators a.lapse"), 0,
                   "takes a size such as 500m");
    expect_failure(shell("HEAPLAPSE_CACHE=file " CLI " cache"), 1,
                   "set HEAPLAPSE_CACHE to a folder of your own");
    expect_failure(shell("HEAPLAPSE_CACHE=off " CLI " cache"), 1, "the cache is off");
}

Test(cache, a_full_or_read_only_disk_changes_nothing) {
    if (unshare(CLONE_NEWNS) != 0 || mount(NULL, "/", NULL, MS_REC | MS_PRIVATE, NULL) != 0)
        cr_skip_test("namespaces are not allowed here");
    save_chain("a.lapse", 20000, 0);
    succeeds(shell("mkdir disk"));
    cr_assert(mount("none", "disk", "tmpfs", 0, "size=2m") == 0);
    expect_as_without_cache("HEAPLAPSE_CACHE=disk/cache", "path a.lapse 9");
    shell("cat /dev/zero >disk/filler");
    expect_as_without_cache("HEAPLAPSE_CACHE=disk/cache", "object a.lapse 9");
    cr_assert(mount(NULL, "disk", NULL, MS_REMOUNT | MS_RDONLY, NULL) == 0);
    expect_as_without_cache("HEAPLAPSE_CACHE=disk/cache", "object a.lapse 9");
    umount("disk");
}

Test(cache, is_private_and_touches_only_its_own) {
    save_chain("a.lapse", 100, 0);
    succeeds(shell(
        "umask 0; mkdir -m 755 empty shared shared/0123456789abcdef0123456789abcdef; touch shared/notes; " CLI
        " dominators a.lapse && "
        "HEAPLAPSE_CACHE=empty " CLI " dominators a.lapse && HEAPLAPSE_CACHE=shared " CLI
        " dominators a.lapse"));
    cr_expect_str_empty(succeeds(shell("find .cache empty shared/*.snapshot -perm /077")));
    cr_expect_str_eq(succeeds(shell("HEAPLAPSE_CACHE=shared " CLI
                                    " cache clear >/dev/null; stat -c %%a shared; ls shared")),
                     "755\n0123456789abcdef0123456789abcdef\nnotes\n");
    if (geteuid() != 0) return;
    succeeds(shell("mkdir theirs && chown 12345 theirs && HEAPLAPSE_CACHE=theirs " CLI
                   " dominators a.lapse && rmdir theirs"));
}

Test(cache, drops_what_was_used_longest_ago_and_lists_the_rest) {
    const char *const names[] = {"a", "b", "c"};
    for (size_t i = 0; i < COUNT_OF(names); i++) save_chain(names[i], 20000, i + 1);
    succeeds(heaplapse("dominators a"));
    long long cap = bytes_in_cache() * 5 / 2;
    const char *const order[] = {"b", "a", "c"};
    for (size_t i = 0; i < COUNT_OF(order); i++) {
        succeeds(shell("for each in " FOLDER
                       "/*; do touch -r $each -d '-1 hour' $each; done; HEAPLAPSE_CACHE_SIZE=%lld " CLI
                       " dominators %s",
                       cap, order[i]));
        cr_expect_leq(bytes_in_cache(), cap);
    }
    json_t *listing = json_of(heaplapse("cache list --json"));
    expect_number(json_array_size(json_object_get(listing, "files")), 2);
    cr_expect_str_eq(strrchr(text_in(row_in(listing, "files", 0), "file"), '/'), "/c");
    cr_expect_str_eq(strrchr(text_in(row_in(listing, "files", 1), "file"), '/'), "/a");
    cr_expect_geq(number_in(listing, "bytes"), bytes_in_cache());
    expect_contains(succeeds(heaplapse("cache clear")),
                    text_of("Removed %s ", size_text((uint64_t)number_in(listing, "bytes")).text));
    cr_expect_str_empty(succeeds(shell("ls " FOLDER)));
}
