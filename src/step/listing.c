/* listing.c - a listing appears even when its step fails, and a failure to write it goes to standard error.
 */
#include "config.h"

#include "step/listing.h"

#include "dataset/label.h"
#include "os/file.h"
#include "os/path.h"

static bool open_file(struct listing *listing, struct arena *arena, const struct dd *dd, struct diag *diag)
{
    static const struct dd label = { .filedata = FILEDATA_TEXT, .encoding = "UTF-8" };
    /* A job would label a new data set as its DD says, but a listing is lines whatever that is. */
    const bool labelled = dd_names_file(dd) && (path_exists(label_path(arena, dd->path)) ||
                                                (dd->disp >= DISP_NEW && dd_has_attributes(dd)));
    struct output *output = output_open(arena, dd, false, diag);
    if (!output || (labelled && !(listing->dcb = label_stage(arena, dd, &label, false, diag))))
        return false;
    listing->output = output;
    listing->encoder = encoder_create(
        arena, arena_copy(arena, &(struct dataset){ dd }, sizeof(struct dataset)), output, NULL, 0);
    return true;
}

static bool commit(struct listing *listing)
{
    struct diag *diag = &listing->diag;
    return !diag_failed(diag) && encoder_end(listing->encoder, diag) &&
           output_commit(listing->output, diag) && (!listing->dcb || output_commit(listing->dcb, diag));
}

bool listing_open(struct listing *listing, struct arena *arena, const struct dds *dds, const char *name)
{
    const struct dd *dd = dds_use(dds, name);
    struct diag diag;
    listing->output = listing->dcb = NULL;
    return !dd || (dds_check_apart(dds, dd, &diag) && open_file(listing, arena, dd, &diag)) ||
           log_diag(listing->log, &diag);
}

struct listing listing_make(struct log *log, const struct options *options)
{
    return (struct listing){ log, options->quiet ? SEVERITY_WARNING : SEVERITY_INFORMATION,
                             options->console };
}

/* Nothing is printed once the reader of our standard output has closed it, as head does. */
void listing_print(struct console console, struct log *log, enum severity least)
{
    const char *text = log_take(log, least, console.coloured);
    if (!log->unheard)
        file_write(console.fd, text, strlen(text));
}

void listing_show(struct log *log, const struct options *options)
{
    listing_print(options->console, log, listing_make(log, options).least);
}

void listing_flush(struct listing *listing)
{
    if (!listing->output) {
        listing_print(listing->console, listing->log, listing->least);
        return;
    }
    /* Someone who watches the step should not have to open its listing to learn that it failed. */
    struct log copy = *listing->log;
    if (listing->console.watched && !output_may_be_seen(listing->output))
        listing_print(listing->console, &copy,
                      listing->least > SEVERITY_WARNING ? listing->least : SEVERITY_WARNING);
    const char *text = log_take(listing->log, listing->least, false);
    listing_put(listing, text, strlen(text));
}

void listing_put(struct listing *listing, const char *text, size_t length)
{
    if (!listing->output)
        file_write(listing->console.fd, text, length);
    else if (!diag_failed(&listing->diag))
        encoder_put(listing->encoder, (const uint8_t *)text, length, &listing->diag);
}

bool listing_commit(struct listing *listing)
{
    listing_flush(listing);
    if (!listing->output || commit(listing))
        return true;
    listing->log->printed = 0; /* the errors that it held would be lost with it */
    listing_print(listing->console, listing->log, SEVERITY_ERROR);
    return false;
}

bool listing_close(struct listing *listing)
{
    if (listing_commit(listing))
        return true;
    listing->output = NULL;
    log_diag(listing->log, &listing->diag);
    listing_flush(listing);
    return false;
}

void listing_write(const struct setup *setup, const char *name, struct log *text, struct log *log)
{
    const struct dd *dd = dds_use(setup->dds, name);
    struct listing listing = { text, SEVERITY_INFORMATION };
    if (!dd)
        return;
    if (dds_check_apart(setup->dds, dd, &listing.diag) && open_file(&listing, text->arena, dd, &listing.diag))
        listing_flush(&listing);
    if (!commit(&listing))
        log_diag(log, &listing.diag);
}

void listing_write_symbols(const struct setup *setup, struct log *log)
{
    const struct symbols *symbols = setup->reading.symbols;
    struct log table = { setup->arena };
    const char *heading = NULL;
    for (size_t i = 0; symbols && i < symbols->source.cards.count; i++) {
        const struct card *card = symbols->source.cards.items[i];
        const char *own = strcmp(card->source, "PARM") == 0
                              ? "------ SYMNAMES STATEMENTS FROM EXEC PARM -------"
                              : "------- ORIGINAL STATEMENTS FROM SYMNAMES -------";
        if (!heading || strcmp(own, heading) != 0)
            log_message(&table, NO_MESSAGE, "%s", heading = own);
        log_message(&table, NO_MESSAGE, "%s", card->text);
    }
    log_message(&table, NO_MESSAGE, "------------------ SYMBOL TABLE -----------------");
    for (size_t i = 0; symbols && i < symbols->table.count; i++)
        log_message(&table, NO_MESSAGE, "%s", symbols->table.items[i]);
    listing_write(setup, "SYMNOUT", &table, log);
}
