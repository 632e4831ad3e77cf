/* setup.c - the order in which a program is set up: DDs, code page, symbols, DFSPARM and totals. */
#include "config.h"

#include "cards/grammar.h"
#include "dataset/dd.h"
#include "dataset/label.h"
#include "plan/parts.h"
#include "plan/sources.h"

struct dd *setup_assume_dd(const struct setup *setup, const char *name, const char *path)
{
    struct dd *dd = dds_add(setup->dds, arena_format(setup->dds->arena, "%s", name), path);
    dd->unknown = setup->assumes_dds;
    dd->used = true;
    return dd;
}

static const char *temporary_directory(const struct setup *setup)
{
    const struct dd *work = dds_find(setup->dds, "SORTWK01");
    const struct options *options = setup->options;
    return options->work_dirs.count > 0 ? options->work_dirs.items[0]
           : work && !dd_is_dummy(work) ? work->path
                                        : options->default_work_dir;
}

/* Symbols are needed before any card is read, so which input they describe is settled by the DDs alone.
 * That is SORTIN or its like, or for ICETOOL the first DD that has attributes. */
static bool read_layout(struct setup *setup, struct diag *diag)
{
    const struct dd file = { "--layout", setup->options->layout };
    bool variable = false;
    for (size_t i = 0; i < setup->dds->all.count; i++) {
        struct dd dd = *setup->dds->all.items[i];
        if (!label_complete(setup->arena, &dd, diag))
            return false;
        const bool may_be_it =
            !setup->laid_out && (dd.recfm.text[0] || dd.lrecl) && strncmp(dd.name, "SORTO", 5) != 0;
        if (may_be_it || dd_is_known_input(&dd)) {
            setup->laid_out = setup->dds->all.items[i];
            variable = dd.recfm.text[0] == 'V';
        }
        if (dd_is_known_input(&dd))
            break;
    }
    return setup_read_cards(setup, setup->arena, arena_copy(setup->arena, &file, sizeof file), &setup->layout,
                            diag) &&
           copybook_read(&setup->copybook, setup->arena, &setup->layout, file.path, variable,
                         setup->options->compiler, diag);
}

static bool read_symbols(struct setup *setup, struct log *log, struct diag *diag)
{
    const char *parm = setup->options->parm;
    struct source source = { .free_form = false };
    setup->parm = symbols_from_parm(setup->arena, parm ? parm : "", &source);
    if (!setup_read_cards(setup, setup->arena, setup_find_cards(setup, setup->arena, "SYMNAMES"),
                          &setup->symnames, diag))
        return false;
    LIST_EXTEND(setup->arena, source.cards, setup->symnames.cards);
    if (setup->options->layout && !read_layout(setup, diag))
        return false;
    if (source.cards.count > 0 || setup->options->layout) {
        struct symbols *symbols = NEW(setup->arena, struct symbols);
        log_message(log, ICE270I, "PROCESSING SYMNAMES STATEMENTS");
        copybook_define(&setup->copybook, symbols, &setup->reading, log);
        symbols_read(symbols, &setup->reading, &source, setup->options->name, log);
        setup->reading.symbols = symbols;
    }
    return true;
}

struct parser setup_option_parser(const struct setup *setup, const char *option, const char *text,
                                  const char *start, struct diag *diag)
{
    struct card *card = NEW(setup->arena, struct card);
    struct statement *statement = NEW(setup->arena, struct statement);
    struct reading *lenient = arena_copy(setup->arena, &setup->reading, sizeof *lenient);
    *card = (struct card){ option, text, 1 };
    *statement = statement_from_card(setup->arena, card, start, strlen(start));
    lenient->strict = false;
    struct parser p = parser_make(lenient, statement, diag);
    p.complaint = SST001A;
    return p;
}

/* NAME=p,m,f */
static bool read_total(struct setup *setup, const char *text, struct diag *diag)
{
    const char *equals = strchr(text, '='), *field = equals ? equals + 1 : text;
    struct parser p = setup_option_parser(setup, "--total", text, field, diag);
    const struct total_field total = { arena_text(setup->arena, text, strcspn(text, "=")),
                                       parse_numeric_field(&p) };
    if (*p.at)
        parser_expected(&p, "nothing after the format");
    for (size_t i = 0; i < setup->totals.count; i++)
        if (strcmp(setup->totals.items[i].name, total.name) == 0)
            parser_fail(&p, card_place(p.statement->segments.items->card, text, field), SST001A, NULL,
                        "two totals have this name");
    *LIST_ADD(setup->arena, setup->totals) = total;
    return !parser_failed(&p);
}

/* NAME=COND */
static bool read_when(struct setup *setup, const char *text, struct diag *diag)
{
    const char *equals = strchrnul(text, '='),
               *name = arena_text(setup->arena, text, (size_t)(equals - text));
    struct parser p = setup_option_parser(setup, "--when", text, equals + (*equals == '='), diag);
    struct layout_when when = { .item = copybook_find(&setup->copybook, setup->arena, name),
                                .place = card_place(p.statement->segments.items->card, text, equals) };
    struct setting condition = { 0 };
    if (!when.item) {
        diag_at(diag, when.place, SST001A, "expected the name of an item in the copybook of --layout");
        copybook_suggest(&setup->copybook, name, diag);
        return false;
    }
    take_condition(&p, &condition);
    if (*p.at)
        parser_expected(&p, "nothing after the condition");
    when.cond = condition.value;
    *LIST_ADD(setup->arena, setup->whens) = when;
    return !parser_failed(&p);
}

struct setup *setup_open(struct arena *arena, const struct options *options, struct dds *dds, struct log *log)
{
    struct setup *setup = NEW(arena, struct setup);
    *setup = (struct setup){ .arena = arena,
                             .options = options,
                             .dds = dds,
                             .reading = { .arena = arena,
                                          .charset = &setup->charset,
                                          .now = &options->now,
                                          .strict = options->strict,
                                          .hex_constants = options->hex_constants } };
    struct diag diag = { NO_MESSAGE };
    const struct dd *dfsparm = setup_find_cards(setup, arena, "DFSPARM");
    const size_t errors = log->errors;
    bool ready =
        dds_allocate(dds, temporary_directory(setup), &diag) && setup_settle_charset(setup, &diag) &&
        read_symbols(setup, log, &diag) &&
        setup_read_cards(setup, arena, dfsparm ? dfsparm : setup_find_cards(setup, arena, "$ORTPARM"),
                         &setup->dfsparm, &diag);
    for (size_t i = 0; ready && i < options->totals.count; i++)
        ready = read_total(setup, options->totals.items[i], &diag);
    for (size_t i = 0; ready && i < options->whens.count; i++)
        ready = read_when(setup, options->whens.items[i], &diag);
    if (!ready)
        log_diag(log, &diag);
    return log->errors == errors ? setup : NULL;
}
