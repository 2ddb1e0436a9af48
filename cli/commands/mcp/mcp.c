#include "cli/arguments/command.h"
#include "cli/mcp/session.h"
#include "cli/output/output.h"

#include <errno.h>
#include <sys/stat.h>
#include <unistd.h>

static bool allow_folder(permissions *allowed, const char *name) {
    struct stat folder;
    char *path = realpath(name, NULL);
    if (path) require_memory(array_push(&allowed->folders, path));
    if (path && stat(path, &folder) == 0 && S_ISDIR(folder.st_mode)) return true;
    say("%s: %s; mcp takes the folders whose files it may read", name, strerror(path ? ENOTDIR : errno));
    return false;
}

static int run(const invocation *call) {
    permissions allowed = {.allows_values = flag_value(call, "allow-values"),
                           .allows_pause = flag_value(call, "allow-pause"),
                           .mapping = call->mapping};
    bool ok = call->operands[0] || allow_folder(&allowed, ".");
    for (char **name = call->operands; ok && *name; name++) ok = allow_folder(&allowed, *name);
    if (ok && isatty(STDIN_FILENO))
        say("this waits for an assistant's messages on standard input; name the command in the assistant's "
            "settings");
    if (ok) mcp_serve(&allowed);
    for (size_t i = 0; i < allowed.folders.count; i++) free(allowed.folders.items[i]);
    array_free(&allowed.folders);
    return ok ? EXIT_DONE : EXIT_FAILED;
}

const command mcp_command = {
    .name = "mcp",
    .operands = "[FOLDER...]",
    .optional_operands = ANY_OPERANDS,
    .summary = "Answer a coding assistant about the files in these folders, by the Model Context Protocol",
    .examples = "  heaplapse mcp\n"
                "  heaplapse mcp /var/dumps --allow-values\n",
    .flags = (const flag[]){{"allow-values", NULL,
                             "Show strings and other values from a heap, which may be secrets"},
                            {"allow-pause", NULL, "Offer a tool that takes a dump, and so pauses a JVM"},
                            FLAG_MAPPING,
                            {0}},
    .run = run};
