/* The man page and the completions, against the commands' own help. */
#include "tests/support/shell.h"

SCRATCH_SUITE(help);

static const char *bash_offers(const char *words) {
    return succeeds(shell("bash -c 'source completions; COMP_WORDS=(heaplapse %s); "
                          "COMP_CWORD=$((${#COMP_WORDS[@]} - 1)); _heaplapse; echo ${COMPREPLY[*]}'",
                          words));
}

Test(help, bash_completes_commands_flags_and_choices) {
    succeeds(heaplapse("completions bash >completions"));
    cr_expect_str_eq(bash_offers("l"), "leaks lifetimes loaders\n");
    cr_expect_str_eq(bash_offers("gcspy \"\""), "print record serve\n");
    cr_expect_str_eq(bash_offers("gcspy serve --pa"), "--pace\n");
    cr_expect_str_eq(bash_offers("attach 1 --engine \"\""), "auto direct tags\n");
    cr_expect_str_eq(bash_offers("export a --format s"), "sqlite\n");
    cr_expect_str_eq(bash_offers("export a --format = s"), "sqlite\n");
    cr_expect_str_eq(bash_offers("leaks \"\""), "\n");
    expect_failure(heaplapse("completions csh"), 2, "bash|zsh|fish");
}

Test(help, the_man_page_and_each_shell_have_every_flag) {
    succeeds(shell("H='" PRODUCT_FOLDER "/heaplapse'; \"$H\" --help | sed -n '/^Commands/,/^$/s/^  "
                   "\\([a-z]*\\( [a-z][a-z]*\\)\\?\\) .*/\\1/p' | "
                   "while read -r name; do \"$H\" $name --help; done | sed -n 's/^  --\\([a-z-]*\\).*/\\1/p' "
                   "| sort -u >flags"));
    expect_contains(file_text("flags"), "\nmax-array\n");
    succeeds(shell(CLI " manual | sed 's/\\\\&//g; s/\\\\-/-/g' >man && " CLI " completions zsh >zsh && " CLI
                       " completions fish >fish"));
    cr_expect_str_empty(succeeds(shell(
        "while read -r flag; do grep -qF -- \"--$flag\\\\fR\" man && grep -qE -- \"'--$flag=?[[]\" zsh && "
        "grep -qF -- \"-l $flag \" fish || echo $flag; done <flags")));
}
