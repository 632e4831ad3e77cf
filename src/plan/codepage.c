/* codepage.c - settles a program's one code page.  Every option, DD or label that states one has to agree
 * with the first. */
#include "config.h"

#include <assert.h>
#include <fnmatch.h>

#include "base/text.h"
#include "dataset/label.h"
#include "plan/parts.h"

static bool take_charset(struct setup *setup, const struct dd *dd, const char *name, struct diag *diag)
{
    struct charset stated;
    if (!charset_load(&stated, name, diag))
        return false;
    if (setup->charset_name && !charset_equal(&stated, &setup->charset))
        return diag_fail(diag, SST009A, "%s (%s) has CHARSET=%s, but the step's one code page is already %s",
                         dd->name, dd->path, name, setup->charset_name);
    if (!setup->charset_name) {
        setup->charset_name = name;
        setup->charset = stated;
    }
    return true;
}

static bool has_known_input(const struct dds *dds)
{
    for (size_t i = 0; i < dds->all.count; i++)
        if (dd_is_known_input(dds->all.items[i]))
            return true;
    return false;
}

/* The cards cannot be read without the code page, and only the cards say which DDs are inputs.  So the labels
 * of the well-known inputs are believed; failing those, any old file's is, subject to setup_check_charset. */
static bool take_labelled_charset(struct setup *setup, struct diag *diag)
{
    const struct dds *dds = setup->dds;
    const bool has_known = has_known_input(dds);
    for (size_t i = 0; i < dds->all.count; i++) {
        for (const struct dd *dd = dds->all.items[i]; dd; dd = dd->next) {
            struct dd label;
            struct diag unused; /* a bad label is reported when its DD is used */
            if ((has_known ? dd_is_known_input(dd) : dd->disp != DISP_NEW) && dd_names_file(dd) &&
                label_read(setup->arena, dd->path, &label, &unused) && label.charset) {
                setup->charset_doubt = has_known ? NULL : dd;
                return take_charset(setup, dd, label.charset, diag);
            }
        }
    }
    return true;
}

static bool holds_cards_or_messages(const struct dd *dd)
{
    return fnmatch("@(SYS@(IN|OUT)|SYMN@(AMES|OUT)|TOOLIN|DFSPARM|*CNTL|*MSG)", dd->name, FNM_EXTMATCH) == 0;
}

/* Text with no code page is UTF-8, and so are its constants.  But ENCODING= makes a byte of each character,
 * in ISO-8859-1.  plan/assumptions.c refuses a constant for which this turns out to be wrong. */
static void settle_constants(struct setup *setup)
{
    const bool has_known = has_known_input(setup->dds);
    bool converts = false, reads = setup->options->cards.count > 0, lines = true;
    for (size_t i = 0; i < setup->dds->all.count; i++) {
        assert(setup->dds->all.items[i]);
        struct dd dd = *setup->dds->all.items[i];
        struct diag unused;
        const bool may_be_read = has_known ? dd_is_known_input(&dd) : dd.disp != DISP_NEW;
        if (holds_cards_or_messages(&dd) || (may_be_read && !label_complete(setup->arena, &dd, &unused)))
            continue;
        converts |= dd.encoding != NULL;
        reads |= may_be_read;
        lines &= !may_be_read || dd.filedata == FILEDATA_TEXT || !(dd.unknown || dd_has_attributes(&dd));
    }
    setup->reading.lines = reads && lines;
    setup->charset.utf8 |= !setup->charset_name && !converts;
}

/* With a copybook, an output may have a code page of its own.  Only the cards say which DDs are outputs, so
 * any but a well-known input may be one.  Where there is none of those, the first page that is named is the
 * step's. */
static bool may_be_converted(const struct setup *setup, const struct dd *first)
{
    return setup->options->layout && !dd_is_known_input(first) &&
           (has_known_input(setup->dds) || setup->charset_name || setup->options->converts ||
            text_starts(first->name, "SORTO"));
}

bool setup_settle_charset(struct setup *setup, struct diag *diag)
{
    setup->charset_name = setup->options->charset;
    if (!charset_load(&setup->charset, setup->charset_name, diag))
        return false;
    for (size_t i = 0; i < setup->dds->all.count; i++)
        for (const struct dd *dd = setup->dds->all.items[i]; dd; dd = dd->next)
            if (dd->charset && !may_be_converted(setup, setup->dds->all.items[i]) &&
                !take_charset(setup, dd, dd->charset, diag))
                return false;
    if (!setup->charset_name && !take_labelled_charset(setup, diag))
        return false;
    settle_constants(setup);
    if (!setup->options->collate_ebcdic || !setup->charset.multibyte || setup->charset.ebcdic ||
        setup->charset.utf8)
        return true;
    diag_fail(diag, SST002A, "--collate ebcdic on %s is not supported", setup->charset_name);
    return diag_advise(
        diag,
        "For the order of z/OS, name its code page, as in --charset IBM-939, and give the DD ENCODING=%s.",
        setup->charset_name);
}

bool setup_check_charset(struct setup *setup, const struct dd *dd, struct diag *diag)
{
    const struct dd *doubt = setup->charset_doubt;
    const char *name = setup->charset_name ? setup->charset_name : "the default";
    struct charset stated;
    if (dd->written || dd->encoding || dd_is_dummy(dd) || dd->temporary || (!dd->charset && !doubt))
        return true;
    if (!dd->charset) {
        diag_fail(diag, SST009A, "%s (%s) has no code page, but the label of %s (%s) says %s", dd->name,
                  dd->path, doubt->name, doubt->path, name);
        return diag_advise(diag, "Say which one the step has: --charset %s, or ISO-8859-1 for ASCII.", name);
    }
    setup->charset_doubt = NULL;
    return charset_load(&stated, dd->charset, diag) &&
           (charset_equal(&stated, &setup->charset) ||
            diag_fail(diag, SST009A,
                      "the label of %s (%s) has CHARSET=%s, but the step's one code page is %s", dd->name,
                      dd->path, dd->charset, name));
}
