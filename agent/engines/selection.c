#include "agent/engines/selection.h"

#include "agent/engines/direct/direct_engine.h"
#include "agent/engines/tags/tag_engine.h"
#include "control/protocol.h"

static const engine_kind *const kinds[] = {
    [ENGINE_TAGS] = &tag_engine_kind, [ENGINE_DIRECT] = &direct_engine_kind};

int selection_make(engine_selection *selected, const recording_options *options, const jvm *vm,
                   hl_error *error) {
    selected->kind = kinds[options->engine];
    return selected->kind->judge ? selected->kind->judge(vm, error) : START_OK;
}

int selection_confirm(engine_selection *selected, const jvm *vm, jthread thread, bool is_attach,
                      hl_error *error) {
    if (is_attach && selected->kind != &direct_engine_kind && direct_would_help(vm))
        selected->suggested = &direct_engine_kind;
    return selected->kind->admit ? selected->kind->admit(&selected->setup, vm, thread, error) : START_OK;
}

void selection_free(engine_selection *selected) {
    free(selected->setup);
}

void selection_put_status(buffer *reply, const engine_selection *selected, const engine_figures *latest) {
    const engine_kind *kind = selected->kind;
    packet_put(reply, "engine", kind->name);
    packet_put_number(reply, "suggests_direct", selected->suggested == &direct_engine_kind);
    for (size_t i = 0; i < MAX_ENGINE_FIGURES && kind->figure_names[i]; i++)
        packet_put_number(reply, kind->figure_names[i], latest->values[i]);
}
