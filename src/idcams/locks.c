/* locks.c - IDCAMS allocates what it changes as DISP=OLD, and what it reads as DISP=SHR. */
#include "config.h"

#include "idcams/holding.h"
#include "idcams/idcams.h"

void idcams_lock_path(struct locks *locks, const struct catalog *catalog, const char *path, bool shared)
{
    struct sphere sphere;
    locks_add(locks, (struct lock){ LOCK_FILE, path, shared });
    if (catalog_find_sphere(catalog, path, &sphere, &(struct diag){ NO_MESSAGE }) && sphere.base)
        locks_add(locks, (struct lock){ LOCK_FILE, sphere.base, shared });
}

/* NAME may be NULL.  A pattern locks the entries of those TYPES that it matches now, and its command looks
 * again when its turn comes. */
static void lock_name(struct locks *locks, const struct catalog *catalog, const char *name, unsigned types,
                      bool shared)
{
    struct holdings matches = { NULL };
    if (ams_is_pattern(name))
        holdings_match(catalog, name, types, &matches, &(struct diag){ NO_MESSAGE });
    else if (name)
        idcams_lock_path(locks, catalog, catalog_path(catalog, name), shared);
    for (size_t i = 0; i < matches.count; i++)
        idcams_lock_path(locks, catalog, matches.items[i].path, shared);
}

void idcams_add_locks(struct locks *locks, const struct catalog *catalog, const struct ams_command *command)
{
    for (; command; command = command->next) {
        const char *read = NULL, *changed[2] = { NULL };
        switch (command->verb) {
        case AMS_IF:
            idcams_add_locks(locks, catalog, command->code.then);
            idcams_add_locks(locks, catalog, command->code.otherwise);
            break;
        case AMS_REPRO:
            read = command->repro.from.file.dsname.name;
            changed[0] = command->repro.to.dsname.name;
            break;
        case AMS_PRINT:
            read = command->print.from.file.dsname.name;
            break;
        case AMS_BLDINDEX:
            changed[0] = command->bldindex.base.dsname.name;
            break;
        case AMS_DEFINE:
            changed[0] = command->define.name;
            changed[1] = command->define.related;
            break;
        case AMS_ALTER:
            changed[0] = command->alter.name.name;
            changed[1] = command->alter.new_name.name;
            break;
        case AMS_DELETE:
            for (size_t i = 0; i < command->delete.names.count; i++)
                lock_name(locks, catalog, command->delete.names.items[i].name, command->delete.types, false);
            break;
        default:
            break;
        }
        lock_name(locks, catalog, read, AMS_ANY_TYPE, true);
        for (size_t i = 0; i < COUNT_OF(changed); i++)
            lock_name(locks, catalog, changed[i], AMS_ANY_TYPE, false);
    }
}

bool idcams_lock(struct idcams *idcams, const char *path)
{
    struct locks *locks = idcams->execution->options->locks;
    idcams_lock_path(locks, &idcams->catalog, path, false);
    return locks_take(locks, &idcams->diag);
}
