/* The manual's links and quotations. scripts/check-manual runs its commands. */
#include "tests/support/shell.h"

SCRATCH_SUITE(manual);

Test(manual, every_link_leads_to_a_file_and_a_heading) {
    cr_expect_str_empty(
        succeeds(shell("cd '" SOURCE_FOLDER "' && for page in README.md format/README.md docs/*/*.md; do "
                       "grep -oE '\\]\\([^)]+\\)' $page | tr -d '()]' | grep -v :// | while IFS='#' read -r "
                       "file heading; do "
                       "target=$(dirname $page)/${file:-$(basename $page)}; "
                       "test -e $target && { test -z \"$heading\" || "
                       "sed -n 's/^#\\+ //p' $target | tr 'A-Z ' a-z- | tr -cd 'a-z0-9\\n-' | grep -qx -e "
                       "\"$heading\"; } || "
                       "echo \"$page: $file#$heading\"; done; done")));
}

Test(manual, the_messages_that_it_explains_are_the_products) {
    cr_expect_str_empty(succeeds(shell("sed -n '/^## A verdict/q; s/^| `\\([^`]*\\)`.*/\\1/p' '" SOURCE_FOLDER
                                       "/docs/guides/troubleshooting.md' >quoted && "
                                       "test $(wc -l <quoted) -gt 15 && while read -r words; do "
                                       "grep -qF -e \"$words\" " CLI " '" PRODUCT_FOLDER
                                       "/libheaplapse-agent.so' || echo \"$words\"; done <quoted")));
}
