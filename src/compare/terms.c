/* terms.c - each side is planned as the input of a step of its own, since a step has one code page. */
#include "config.h"

#include "compare/terms.h"

#include <ctype.h>

#include "cards/values.h"
#include "compare/view.h"
#include "dataset/label.h"
#include "os/path.h"
#include "plan/planner.h"
#include "plan/sources.h"

static const char *const side_names[SIDES] = { "OLD", "NEW" };

static bool find_sides(struct arena *arena, const struct dds *dds, struct dd labelled[SIDES],
                       struct diag *diag)
{
    for (size_t side = 0; side < SIDES; side++) {
        const struct dd *dd = dds_use(dds, side_names[side]);
        if (!dd) {
            diag_fail(diag, SST001A, "compare needs two files, and %s is not bound", side_names[side]);
            return diag_advise(diag, "As in: sortstep compare OLD=host.dat,LRECL=80 NEW=out.dat,LRECL=80");
        }
        labelled[side] = *dd;
        if (!label_complete(arena, &labelled[side], diag))
            return false;
    }
    if (path_descriptor_named(labelled[SIDE_OLD].path, 0) >= 0 &&
        path_descriptor_named(labelled[SIDE_OLD].path, 0) ==
            path_descriptor_named(labelled[SIDE_NEW].path, 0))
        return diag_fail(diag, SST001A, "OLD and NEW cannot both be read from %s", labelled[SIDE_OLD].path);
    return true;
}

/* Lines with an ENCODING= are decoded straight into the other side's code page. */
static const char *charset_of(const struct options *options, const struct dd *own, const struct dd *other)
{
    return own->charset ? own->charset : own->encoding && other->charset ? other->charset : options->charset;
}

/* A plan's own messages are about a sort, so only its warnings and errors are kept. */
static bool plan_side(struct terms *terms, enum side_name name, const struct options *options,
                      const struct dds *all, const char *charset, struct log *log)
{
    struct arena *arena = terms->arena;
    struct compared_side *side = &terms->sides[name];
    struct options *own = arena_copy(arena, options, sizeof *own);
    struct dds *dds = NEW(arena, struct dds);
    struct log messages = { arena };
    own->charset = charset;
    own->collate_ebcdic = false; /* keys are only ever tested for equality */
    dds->arena = arena;
    for (size_t i = 0; i < all->all.count; i++) {
        struct dd *dd = all->all.items[i];
        if (strcmp(dd->name, side_names[name]) == 0 || strcmp(dd->name, "SYMNAMES") == 0 ||
            text_starts(dd->name, "SORTWK"))
            *LIST_ADD(arena, dds->all) = dd;
    }
    struct planner planner = { setup_open(arena, own, dds, &messages), arena, &messages };
    static const struct order unchanged = { .merges = false };
    struct step_request request = { .implied.order = &unchanged, .from_program = true };
    *LIST_ADD(arena, request.inputs) = side_names[name];
    const bool planned = planner.setup && plan_request(&planner, &request);
    for (const struct log_entry *entry = messages.entries.items; entry < LIST_END(messages.entries); entry++)
        if (entry->severity > SEVERITY_INFORMATION)
            log_append_entry(log, &messages, entry);
    if (!planned)
        return false;
    const struct task_plan *task = &planner.plan->task;
    *side = (struct compared_side){ .name = side_names[name],
                                    .setup = planner.setup,
                                    .plan = planner.plan,
                                    .task = task,
                                    .prefix = task->read.variable ? RDW_LENGTH : 0,
                                    .reader = value_reader_create(arena, &task->dialect) };
    terms->longest = size_max(terms->longest, task->read.lrecl - side->prefix);
    return true;
}

static struct scope scope_of(const struct terms *terms, enum side_name name, struct diag *diag)
{
    const struct compared_side *side = &terms->sides[name];
    return (struct scope){ .arena = terms->arena,
                           .dialect = &side->task->dialect,
                           .diag = diag,
                           .statement = "compare",
                           .source = side->name,
                           .format = side->task->read,
                           .short_rule = SHORT_IS_PADDED,
                           .pad = side->setup->charset.blank };
}

/* Positions are those of OLD's records, as a card gives them.  This takes the RDW off. */
static bool place_field(const struct terms *terms, struct field *field, struct diag *diag)
{
    const size_t prefix = terms->sides[SIDE_OLD].prefix;
    struct scope scope = scope_of(terms, SIDE_OLD, diag);
    scope.format.lrecl = prefix + terms->longest;
    if (field->offset < prefix)
        return diag_at(diag, field->place, SST001A, "the data of a variable record starts at position 5");
    if (!scope_check_field(&scope, field))
        return false;
    field->offset -= prefix;
    return true;
}

/* p,m[,f], or a symbol. */
static bool read_field(const struct terms *terms, const char *option, const char *text, struct field *field,
                       struct diag *diag)
{
    struct parser p = setup_option_parser(terms->sides[SIDE_OLD].setup, option, text, text, diag);
    if (!isdigit((unsigned char)*text) && !parser_peek_symbol(&p)) {
        diag_fail(diag, SST001A, "%s: no field is named %s", option, text);
        diag_advise(diag, "Give its position, as in 1,8,CH, or a name from the copybook of --layout.");
        copybook_suggest(&terms->sides[SIDE_OLD].setup->copybook, text, diag);
        return false;
    }
    *field = parse_field(&p);
    parse_format_suffix(&p, field);
    if (*p.at)
        parser_expected(&p, "a format such as CH or PD, or nothing");
    field->format = field->format ? field->format : format_find("CH");
    return !parser_failed(&p) && place_field(terms, field, diag);
}

/* The layout's item that FIELD is, so that a key from the cards gets its name and its decimal point. */
static const struct cobol_entry *item_at(const struct terms *terms, const struct field *field)
{
    const struct entry_list entries = terms->sides[SIDE_OLD].setup->copybook.entries;
    for (size_t i = entries.count; i-- > 0;) {
        const struct cobol_entry *item = entries.items[i];
        if (item->label && item->level != LEVEL_CONDITION && !item->shifts &&
            item->field.offset == field->offset && item->field.length == field->length &&
            item->field.format == field->format)
            return item;
    }
    return NULL;
}

static bool add_key(struct terms *terms, struct key_fields *keys, struct key_field key,
                    const struct cobol_entry *item, struct diag *diag)
{
    struct field as_stated = key.field;
    as_stated.offset += terms->sides[SIDE_OLD].prefix;
    if (!key.field.format || !lengths_allow(key.field.format->as_key, key.field.length))
        return diag_at(diag, key.field.place, SST001A, "%s cannot be a key", field_text(&as_stated).text);
    item = item ? item : item_at(terms, &key.field);
    struct compared_field *added = LIST_ADD(terms->arena, terms->keys);
    *added = item ? compared_field_of_item(item, key.field.offset) : compared_field_make(key.field);
    added->name = item ? item->label : arena_format(terms->arena, "%s", field_text(&as_stated).text);
    added->is_unnamed = !item;
    *LIST_ADD(terms->arena, *keys) = key;
    return true;
}

static bool read_key(struct terms *terms, struct key_fields *keys, const char *text, struct diag *diag)
{
    const struct cobol_entry *item =
        copybook_find(&terms->sides[SIDE_OLD].setup->copybook, terms->arena, text);
    struct key_field key = { .field = item ? item->field : (struct field){ 0 } };
    if (item && item->shifts)
        return diag_at(diag, item->place, SST001A, "--key: %s has no fixed position", item->label);
    if (!item)
        return read_field(terms, "--key", text, &key.field, diag) && add_key(terms, keys, key, NULL, diag);
    key.field.offset += terms->sides[SIDE_OLD].prefix;
    key.field.format = key.field.format ? key.field.format : format_find("CH");
    return place_field(terms, &key.field, diag) && add_key(terms, keys, key, item, diag);
}

/* What may move the key after the sort, or NULL. */
static const struct reformat *moves_key(const struct reformat *reformat)
{
    for (size_t i = 0; reformat && i < reformat->clauses.count; i++)
        if (reformat->clauses.items[i].action == ACTION_BUILD ||
            reformat->clauses.items[i].action == ACTION_FINDREP)
            return reformat;
    return NULL;
}

static bool take_key_of_cards(struct terms *terms, struct key_fields *keys, const struct deck *deck,
                              struct diag *diag)
{
    const struct reformat *mover = moves_key(deck->outrec);
    for (size_t i = 0; !mover && i < deck->outfils.count; i++)
        mover = moves_key(deck->outfils.items[i]->reformat);
    if (option_on(&deck->options[OPTION_COPY], false) || deck->order.keys.count == 0)
        return true;
    if (mover) {
        diag_at(diag, mover->place, SST001A,
                "the records are built anew after the sort, so its key may have moved");
        return diag_advise(diag, "Say where the key lies in the files, with --key.");
    }
    for (const struct key_field *stated = deck->order.keys.items; stated < LIST_END(deck->order.keys);
         stated++) {
        struct key_field key = *stated;
        if (!place_field(terms, &key.field, diag) || !add_key(terms, keys, key, NULL, diag))
            return false;
    }
    return true;
}

static bool read_cards(struct terms *terms, const struct dds *dds, struct deck *deck, struct log *log,
                       struct diag *diag)
{
    struct setup *setup = terms->sides[SIDE_OLD].setup;
    struct source cards = { .free_form = false };
    const struct dd *dd = dds_use(dds, "SYSIN");
    terms->has_cards = dd || setup->options->cards.count > 0;
    if (!terms->has_cards)
        return true;
    if (!(setup->options->cards.count > 0 ? setup_read_statements(setup, "SYSIN", &cards, diag)
                                          : setup_read_cards(setup, terms->arena, dd, &cards, diag)) ||
        !deck_read(deck, &setup->reading, &cards, SOURCE_SYSIN, log))
        return false;
    terms->drops_duplicates = deck->statements[STATEMENT_SUM] && deck->summary.fields.count == 0;
    terms->keeps_ties = option_on(&deck->options[OPTION_EQUALS], false);
    return true;
}

static bool settle_key(struct terms *terms, const struct deck *deck, struct diag *diag)
{
    const struct texts stated = terms->request->keys;
    struct key_fields keys = { NULL, 0 };
    for (size_t i = 0; i < stated.count; i++)
        if (!read_key(terms, &keys, stated.items[i], diag))
            return false;
    if (stated.count == 0 && !take_key_of_cards(terms, &keys, deck, diag))
        return false;
    struct scope images = scope_of(terms, SIDE_OLD, diag);
    images.format = (struct record_format){ .lrecl = terms->longest, .ragged = true };
    if (keys.count > 0 && !(terms->keyer = key_compile(&images, keys)))
        return false;
    return terms_key_length(terms) <= LONGEST_COMPARED_KEY ||
           diag_fail(diag, SST013A, "the key has more than %d bytes", LONGEST_COMPARED_KEY);
}

static bool settle_ignored(struct terms *terms, struct diag *diag)
{
    const struct texts stated = terms->request->ignored;
    for (size_t i = 0; i < stated.count; i++) {
        const struct cobol_entry *item =
            copybook_find(&terms->sides[SIDE_OLD].setup->copybook, terms->arena, stated.items[i]);
        struct field field;
        if (item)
            *LIST_ADD(terms->arena, terms->ignored_items) = item;
        else if (read_field(terms, "--ignore", stated.items[i], &field, diag))
            *LIST_ADD(terms->arena, terms->ignored) = (struct byte_range){ field.offset, field.length };
        else
            return false;
    }
    return true;
}

static bool settle_views(struct terms *terms, struct diag *diag)
{
    for (enum side_name name = SIDE_OLD; name < SIDES; name++) {
        const struct scope scope = scope_of(terms, name, diag);
        if (!(terms->sides[name].viewer = viewer_create(terms, &terms->sides[name], &scope)))
            return false;
    }
    return true;
}

static bool has_positions(const struct cond *cond)
{
    bool found = (cond->field.length && !cond->field.place.definition) ||
                 (cond->other.length && !cond->other.place.definition);
    for (size_t i = 0; i < cond->terms.count && !found; i++)
        found = has_positions(cond->terms.items[i]);
    return found;
}

static bool settle(struct terms *terms, const struct options *options, const struct dds *dds, struct log *log,
                   struct diag *diag)
{
    struct dd labelled[SIDES] = { { NULL } };
    if (!find_sides(terms->arena, dds, labelled, diag))
        return false;
    for (enum side_name name = SIDE_OLD; name < SIDES; name++)
        if (!plan_side(terms, name, options, dds, charset_of(options, &labelled[name], &labelled[!name]),
                       log))
            return false;
    const struct compared_side *old = &terms->sides[SIDE_OLD], *new = &terms->sides[SIDE_NEW];
    terms->same_code_page = charset_equal(&old->setup->charset, &new->setup->charset);
    terms->trims =
        (old->task->read.ragged || new->task->read.ragged) && !(old->task->read.open && new->task->read.open);
    for (size_t i = 0; old->prefix != new->prefix &&i < old->setup->whens.count; i++) {
        if (has_positions(old->setup->whens.items[i].cond)) {
            diag_at(diag, old->setup->whens.items[i].place, SST001A,
                    "only one file has RDWs, so a position in this condition cannot be right for both");
            return diag_advise(diag, "Use the copybook's names.");
        }
    }
    struct deck *deck = NEW(terms->arena, struct deck);
    return read_cards(terms, dds, deck, log, diag) && settle_key(terms, deck, diag) &&
           settle_ignored(terms, diag) && settle_views(terms, diag);
}

const struct terms *terms_settle(struct arena *arena, const struct options *options, const struct dds *dds,
                                 const struct compare_request *request, struct log *log)
{
    struct terms *terms = NEW(arena, struct terms);
    struct diag diag = { NO_MESSAGE };
    *terms = (struct terms){ .arena = arena, .request = request, .has_layout = options->layout != NULL };
    if (settle(terms, options, dds, log, &diag))
        return terms;
    if (diag_failed(&diag))
        log_diag(log, &diag);
    return NULL;
}
