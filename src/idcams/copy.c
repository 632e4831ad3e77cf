/* copy.c - runs a step that has no cards and no listing. */
#include "config.h"

#include "idcams/copy.h"

#include "os/directory.h"
#include "plan/planner.h"
#include "step/step.h"

struct dd *copy_bind(struct copy *copy, const char *name, const struct dd *dd)
{
    copy->dds.arena = copy->arena;
    struct dd *bound = dds_add(&copy->dds, name, dd->path);
    *bound = *dd;
    bound->name = name;
    bound->next = NULL;
    bound->disp = 0;
    return bound;
}

bool copy_run(struct copy *copy, struct diag *diag)
{
    static const struct order unchanged = { .merges = false };
    struct options options = *copy->options;
    options.totals.count = options.header = options.cards.count = 0;
    options.parm = options.cards_dir = options.checkpoint = NULL;
    options.strict = false;
    options.write_dcb = true;
    if (!copy->request.implied.order)
        copy->request.implied.order = &unchanged;

    struct arena *arena = arena_child(copy->arena);
    struct log log = { copy->arena };
    struct planner planner = { setup_open(arena, &options, &copy->dds, &log), arena, &log };
    if (planner.setup && plan_request(&planner, &copy->request))
        copy->result = step_run(arena, planner.plan, &log, NULL);
    arena_destroy(arena);
    if (log.first_error)
        *diag = *log.first_error;
    return !log.first_error;
}

const char *copy_scratch_parent(const struct options *options)
{
    return options->work_dirs.count > 0 ? options->work_dirs.items[0] : options->default_work_dir;
}

const char *copy_scratch(struct arena *arena, const struct options *options, const char *name,
                         struct diag *diag)
{
    const char *parent = copy_scratch_parent(options), *directory;
    const int error = directory_create_temporary(arena, parent, &directory);
    if (error)
        diag_fail(diag, SST006A, "cannot use %s as a work directory: %s", parent, strerror(error));
    return error ? NULL : arena_format(arena, "%s/%s", directory, name);
}
