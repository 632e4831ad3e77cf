/* idcams.c - runs IDCAMS commands.  A cluster is a flat file, and a KSDS one in key order with KEYS= in its
 * label.  All the commands are read before the first runs, so a typing error leaves nothing half done. */
#include "config.h"

#include "idcams/idcams.h"

#include "base/signals.h"
#include "idcams/files.h"
#include "plan/sources.h"

void idcams_report(struct idcams *idcams, int code)
{
    const bool as_on_zos = idcams->diag.cause == CAUSE_COMMAND;
    /* DFSORT would return a code for such an error, but IDCAMS on z/OS would not have met it. */
    if (!as_on_zos && idcams->diag.failure == FAILURE_RETURNS)
        idcams->diag.failure = FAILURE_REFUSED;
    if (!idcams->diag.place.card)
        idcams->diag.place = idcams->place;
    log_diag(idcams->catalog.log, &idcams->diag);
    idcams->code = !as_on_zos ? CODE_SEVERE : code > idcams->code ? code : idcams->code;
}

uint64_t idcams_date(const struct idcams *idcams, uint64_t days)
{
    struct tm date = idcams->execution->options->now.local;
    date.tm_mday += (int)days;
    timegm(&date);
    return (uint64_t)(date.tm_year + 1900) * 1000 + (uint64_t)date.tm_yday + 1;
}

uint64_t idcams_expiry(const struct idcams *idcams, struct ams_retention retention)
{
    return retention.days ? idcams_date(idcams, retention.days) : retention.date;
}

struct listing *idcams_open_listing(struct idcams *idcams, const char *ddname)
{
    struct arena *arena = idcams->arena;
    if (!ddname || strcmp(ddname, "SYSPRINT") == 0)
        return &idcams->listing;
    struct listing *listing = NEW(arena, struct listing);
    *listing = (struct listing){ NEW(arena, struct log), SEVERITY_INFORMATION, idcams->listing.console };
    listing->log->arena = arena;
    struct holding holding;
    struct dd *dd = idcams_find_file(idcams, &(struct ams_file){ ddname }, false);
    if (!dd || !idcams_examine(idcams, dd, &holding))
        return NULL;
    if (holding.type == AMS_VSAM)
        diag_fail(&idcams->diag, SST311A, "the DD %s leads to a cluster, which cannot take a listing",
                  ddname);
    else if (listing_open(listing, arena, idcams->execution->dds, ddname))
        return listing;
    else
        diag_fail(&idcams->diag, listing->log->entries.items->message, "%s",
                  listing->log->entries.items->text);
    return NULL;
}

bool idcams_close_listing(struct idcams *idcams, struct listing *listing)
{
    if (listing == &idcams->listing || listing_commit(listing))
        return true;
    idcams->diag = listing->diag;
    return false;
}

/* No flat file is ever left open, so VERIFY only has to find it. */
static void verify(struct idcams *idcams, const struct ams_file *file)
{
    if (!idcams_find_file(idcams, file, true))
        idcams_report(idcams, CODE_FAILED);
}

static void perform(struct idcams *idcams, const struct ams_command *command)
{
    idcams->arena = arena_child(idcams->execution->arena);
    if (command->verb == AMS_REPRO)
        idcams_repro(idcams, &command->repro);
    else if (command->verb == AMS_PRINT)
        idcams_print(idcams, &command->print);
    else if (command->verb == AMS_BLDINDEX)
        idcams_bldindex(idcams, &command->bldindex);
    else if (command->verb == AMS_LISTCAT)
        idcams_listcat(idcams, &command->listcat);
    else if (command->verb == AMS_DELETE)
        idcams_delete(idcams, &command->delete);
    else if (command->verb == AMS_DEFINE)
        idcams_define(idcams, &command->define);
    else if (command->verb == AMS_ALTER)
        idcams_alter(idcams, &command->alter);
    else
        verify(idcams, &command->verify);
    arena_destroy(idcams->arena);
    log_message(idcams->catalog.log, IDC0001I, "FUNCTION COMPLETED, HIGHEST CONDITION CODE WAS %d",
                idcams->code);
}

static void set_code(struct idcams *idcams, bool maximum, uint64_t number)
{
    const int code = (int)size_min(number, CODE_SEVERE);
    idcams->last = maximum ? idcams->last : code;
    idcams->highest = maximum || code > idcams->highest ? code : idcams->highest;
}

/* Each command waits for the listing of those before it, so none runs once SYSPRINT has failed. */
static bool goes_on(struct idcams *idcams)
{
    listing_flush(&idcams->listing);
    return !idcams->cancelled && idcams->highest < CODE_SEVERE && !diag_failed(&idcams->listing.diag);
}

static void run_commands(struct idcams *idcams, const struct ams_command *command)
{
    for (; command && goes_on(idcams); command = command->next) {
        const struct ams_code *code = &command->code;
        idcams->place = command->place;
        idcams->code = 0;
        if (!signals_check(&idcams->diag)) {
            idcams_report(idcams, CODE_SEVERE);
            set_code(idcams, true, CODE_SEVERE);
        } else if (command->verb == AMS_CANCEL) {
            idcams->cancelled = true;
        } else if (command->verb == AMS_SET) {
            set_code(idcams, code->maximum, code->number);
        } else if (command->verb == AMS_IF) {
            const int left = code->maximum ? idcams->highest : idcams->last;
            run_commands(idcams, comparison_holds(code->comparison, left, (int)code->number)
                                     ? code->then
                                     : code->otherwise);
        } else {
            perform(idcams, command);
            set_code(idcams, false, (uint64_t)idcams->code);
        }
    }
}

static size_t count_repros(const struct ams_command *command)
{
    size_t count = 0;
    for (; command; command = command->next)
        count += command->verb == AMS_IF
                     ? count_repros(command->code.then) + count_repros(command->code.otherwise)
                     : command->verb == AMS_REPRO;
    return count;
}

static int code_of_errors(const struct log *log)
{
    for (const struct log_entry *entry = log->entries.items; entry < LIST_END(log->entries); entry++)
        if (entry->failure > FAILURE_RETURNS)
            return CODE_SEVERE;
    return CODE_FAILED;
}

/* Gives the step's condition code. */
static int run_cards(struct idcams *idcams, struct setup *setup)
{
    struct execution *execution = idcams->execution;
    struct source cards = { .free_form = false };
    const struct ams_command *first = NULL;
    if (!setup_read_statements(setup, "SYSIN", &cards, &idcams->diag)) {
        idcams_report(idcams, CODE_FAILED);
        return idcams->code;
    }
    if (!ams_read(execution->arena, &cards, &first, execution->log))
        return code_of_errors(execution->log);
    idcams_add_locks(execution->options->locks, &idcams->catalog, first);
    if (!execution_take_locks(execution))
        return CODE_SEVERE;
    for (size_t i = 0; i < cards.cards.count; i++)
        log_message(execution->log, NO_MESSAGE, "          %s", cards.cards.items[i]->text);
    run_commands(idcams, first);
    execution->unfinished =
        idcams->highest >= CODE_BYPASSED && execution->operations.count < count_repros(first);
    return idcams->highest;
}

void idcams_main(struct execution *execution)
{
    struct arena *arena = execution->arena;
    struct log *log = execution->log;
    const struct options *options = execution->options;
    struct idcams idcams = { .execution = execution,
                             .catalog = { .arena = arena,
                                          .directory = execution->request,
                                          .log = log,
                                          .durable = !options->no_sync },
                             .listing = listing_make(log, options) };
    struct setup *setup = setup_open(arena, options, execution->dds, log);
    const int code = listing_open(&idcams.listing, arena, execution->dds, "SYSPRINT") && setup
                         ? run_cards(&idcams, setup)
                         : CODE_SEVERE;
    log_message(log, IDC0002I, "IDCAMS PROCESSING COMPLETE. MAXIMUM CONDITION CODE WAS %d", code);
    execution->return_code = listing_close(&idcams.listing) ? code : CODE_SEVERE;
}
