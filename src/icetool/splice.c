/* splice.c - SPLICE: the first record of each key is the base, and the others lay their WITH fields over it.
 */
#include "config.h"

#include "cards/values.h"
#include "icetool/operation.h"

#define MOST_WITHS 50

enum { WITH = TOOL_OWN, MANNER, KEEPNODUPS, KEEPBASE, LENGTHS };
enum manner { WITH_LAST, WITH_ALL, WITH_ANY, WITH_EACH };
enum length_rule { LENGTH_OF_BASE, LENGTH_OF_LONGER, LENGTH_OF_OVERLAY };

struct splicer {
    struct serial serial;
    const struct setting *settings;
    enum manner manner;
    enum length_rule length_rule;
    LIST(struct field) withs;
    struct record_format format;
    uint8_t blank;
    struct record base, spliced;
    uint8_t *base_data, *spliced_data;
};

static void resize(struct splicer *splicer, size_t length)
{
    const size_t present = record_length(splicer->spliced);
    memset(splicer->spliced_data + present, splicer->blank, size_less(length, present));
    if (splicer->format.variable)
        rdw_store(splicer->spliced_data, length);
    splicer->spliced = record_make(splicer->spliced_data, length, record_origin(splicer->base));
}

static void start_from_base(struct splicer *splicer)
{
    splicer->spliced = splicer->base;
    splicer->spliced.data = memcpy(splicer->spliced_data, splicer->base.data, record_length(splicer->base));
}

/* A field is cut at the end of the result, and of a variable overlay.  Lines read as blanks past their ends.
 */
static void overlay_field(struct splicer *splicer, const struct field *field, struct record overlay)
{
    const size_t start = size_max(field->offset, splicer->format.variable ? RDW_LENGTH : 0);
    if (splicer->format.ragged)
        resize(splicer, size_clamp(field_end(field), record_length(splicer->spliced), splicer->format.lrecl));
    const size_t end = size_min(field_end(field), record_length(splicer->spliced));
    const size_t present = size_less(size_min(end, record_length(overlay)), start);
    if (start >= end || (splicer->manner == WITH_ANY &&
                         (present == 0 || all_bytes_are(overlay.data + start, present, splicer->blank))))
        return;
    if (splicer->format.ragged)
        memset(splicer->spliced_data + start, splicer->blank, end - start);
    if (present > 0)
        memcpy(splicer->spliced_data + start, overlay.data + start, present);
}

static void add_overlay(struct splicer *splicer, struct record overlay)
{
    const enum manner manner = splicer->manner;
    const uint64_t index = splicer->serial.in_group - 2; /* among the overlays */
    if (manner == WITH_EACH && index >= splicer->withs.count)
        return;
    if (manner == WITH_LAST || manner == WITH_ALL || index == 0)
        start_from_base(splicer);
    if (splicer->format.variable && splicer->length_rule == LENGTH_OF_OVERLAY)
        resize(splicer, record_length(overlay));
    if (splicer->format.variable && splicer->length_rule == LENGTH_OF_LONGER)
        resize(splicer, size_max(record_length(overlay), record_length(splicer->spliced)));
    for (size_t i = 0; i < splicer->withs.count; i++)
        if (manner != WITH_EACH || i == index)
            overlay_field(splicer, &splicer->withs.items[i], overlay);
}

static bool take(struct serial *serial, struct record record)
{
    struct splicer *splicer = (struct splicer *)serial;
    if (serial->in_group == 1) {
        splicer->base =
            (struct record){ memcpy(splicer->base_data, record.data, record_length(record)), record.tag };
        return true;
    }
    if (serial->in_group == 2 && given(&splicer->settings[KEEPBASE]) &&
        !serial_copy(serial, splicer->base, FATE_KEPT))
        return false;
    add_overlay(splicer, record);
    return splicer->manner != WITH_ALL || serial_copy(serial, splicer->spliced, FATE_KEPT);
}

static bool end_group(struct serial *serial)
{
    const struct splicer *splicer = (const struct splicer *)serial;
    if (serial->in_group == 1)
        return !given(&splicer->settings[KEEPNODUPS]) || serial_copy(serial, splicer->base, FATE_KEPT);
    return splicer->manner == WITH_ALL || serial_copy(serial, splicer->spliced, FATE_KEPT);
}

static void take_with(struct parser *p, struct setting *setting)
{
    parser_enter(p);
    const struct field field = parse_field(p);
    setting->value = arena_copy(p->arena, &field, sizeof field);
    parser_leave(p);
}

static void check(struct parser *p, struct operation *operation)
{
    const struct setting *settings = operation->settings;
    operand_limit(p, &settings[WITH], MOST_WITHS);
    if (settings[LENGTHS].number == LENGTH_OF_OVERLAY && settings[MANNER].number > WITH_ALL)
        operands_exclude(p, &settings[MANNER], &settings[LENGTHS], ICE604A);
}

static bool prepare(struct operation *operation)
{
    static const struct serial_rules rules = { .take = take, .end_group = end_group, .summarises = true };
    const struct scope scope = operation_scope(operation);
    struct splicer *splicer = NEW(operation->arena, struct splicer);
    *splicer = (struct splicer){
        .serial = { .rules = &rules, .keyer = operation_keyer(operation) },
        .settings = operation->settings,
        .manner = (enum manner)operation->settings[MANNER].number,
        .length_rule = (enum length_rule)operation->settings[LENGTHS].number,
        .format = scope.format,
        .blank = scope.dialect->charset->blank,
        .base_data = arena_alloc(operation->arena, scope.format.lrecl),
        .spliced_data = arena_alloc(operation->arena, scope.format.lrecl),
    };
    for (const struct setting *with = &operation->settings[WITH]; with; with = with->next)
        *LIST_ADD(operation->arena, splicer->withs) = *(const struct field *)with->value;
    for (const struct field *with = splicer->withs.items; with < LIST_END(splicer->withs); with++)
        operation_reads(operation, (struct field){ 0, field_end(with), .place = with->place }, true);
    operation->after_sort = &splicer->serial;
    operation->made = &splicer->format;
    return splicer->serial.keyer != NULL;
}

static void conclude(struct operation *operation)
{
    operation_say_count(operation, operation->after_sort->taken);
    operation_say_chosen(operation, operation->after_sort->kept);
}

/* clang-format off */
static const struct operand rows[] = {
    FROM_ROW, TO_ROW, USING_ROW, ON_ROW, UZERO_ROW,
    { "WITH",       take_with, WITH, .repeats = true },
    { "WITHALL",    NULL, MANNER, WITH_ALL },
    { "WITHANY",    NULL, MANNER, WITH_ANY },
    { "WITHEACH",   NULL, MANNER, WITH_EACH },
    { "KEEPNODUPS", NULL, KEEPNODUPS },
    { "KEEPBASE",   NULL, KEEPBASE },
    { "VLENMAX",    NULL, LENGTHS, LENGTH_OF_LONGER },
    { "VLENOVLY",   NULL, LENGTHS, LENGTH_OF_OVERLAY },
};
/* clang-format on */

const struct tool_operator splice_operator = {
    "SPLICE",
    TOOL_OPERANDS("SPLICE", rows, &vsam_operands),
    .work = "Splice together the records that share their values of",
    .needs = "FROM TO ON WITH",
    .most_on = 10,
    .on_kinds = ON_DECIMAL | ON_OTHER_NUMBER | ON_CHARACTERS | ON_LONG_BINARY | ON_LONGEST_BINARY,
    .ordering = ORDER_BY_ON,
    .bans = BAN_OUTREC | BAN_SUM,
    .check = check,
    .prepare = prepare,
    .conclude = conclude,
};
