/* Takes over the ids that the tag engine has given. An object that no walk reaches may come back, and JVMTI
 * lists tagged objects only in a pass over the whole heap, so they are read from the JVM's own store. */
#ifndef AGENT_ENGINES_DIRECT_SNAPSHOT_HANDOVER_H
#define AGENT_ENGINES_DIRECT_SNAPSHOT_HANDOVER_H

#include "agent/engines/direct/ids/header_ids.h"
#include "agent/engines/direct/ids/tagged_refs.h"

/* Adds every tagged object to the references and the history. It changes no tag and no header. */
bool handover_list_tags(header_ids *ids, tagged_refs *refs, attempt *current);

/* Then moves their ids to their headers, and frees their tags. Any that it cannot move stay as valid. */
void handover_free_tags(header_ids *ids, tagged_refs *refs, attempt *current);

#endif
