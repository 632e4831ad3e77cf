/* defaults.c - DEFAULTS.  sortstep has no installation options, so the values that it always starts from
 * stand in the column of each of z/OS's four ways of calling DFSORT. */
#include "config.h"

#include <stdio.h>

#include "icetool/operation.h"

#define WIDTH 121
#define NO_INPUT "(NONE)"

static const struct {
    const char *item, *value;
} defaults[] = {
    { "CHALT", "NO" },      { "EQUALS", "YES" }, { "LIST", "YES" },    { "LOCALE", "NONE" },
    { "MSGDDN", "SYSOUT" }, { "MSGPRT", "ALL" }, { "NULLOFL", "RC0" }, { "NULLOUT", "RC0" },
    { "OVFLO", "RC0" },     { "PAD", "RC0" },    { "SOLRF", "YES" },   { "SPANINC", "RC16" },
    { "SZERO", "YES" },     { "TRUNC", "RC0" },  { "VLLONG", "NO" },   { "VLSCMP", "NO" },
    { "VLSHRT", "NO" },     { "Y2PAST", "80" },  { "ZDPRINT", "YES" },
};

struct defaults_lister {
    struct serial serial;
    const struct charset *charset;
};

static bool put_line(struct serial *serial, const char *text)
{
    const struct charset *charset = ((const struct defaults_lister *)serial)->charset;
    translate(memset(serial_room(serial), charset->blank, WIDTH), (const uint8_t *)text, strlen(text),
              charset->from_latin1);
    return serial_emit(serial, WIDTH, 0);
}

static bool put_row(struct serial *serial, const char *item, const char *value)
{
    char line[WIDTH];
    snprintf(line, sizeof line, " %-13s%-24s%-24s%-24s%s", item, value, value, value, value);
    return put_line(serial, line);
}

static bool list(struct serial *serial)
{
    bool listed = put_line(serial, "1SORTSTEP DEFAULTS") && put_line(serial, "") &&
                  put_line(serial, " ITEM         JCL (ICEAM1) VALUE      INV (ICEAM2) VALUE      TSO "
                                   "(ICEAM3) VALUE      TSOINV (ICEAM4) VALUE") &&
                  put_row(serial, "----------", "---------------------");
    for (size_t i = 0; listed && i < COUNT_OF(defaults); i++)
        listed = put_row(serial, defaults[i].item, defaults[i].value);
    return listed;
}

/* DEFAULTS reads an empty input.  Its list is therefore text, or fixed records if the code page is EBCDIC. */
static bool read_nothing(struct operation *operation, UNUSED const struct deck *deck)
{
    const struct setup *setup = operation->planner.setup;
    if (!dds_find(setup->dds, NO_INPUT))
        dds_add(setup->dds, NO_INPUT, "DUMMY")->lrecl = setup->charset.ebcdic ? WIDTH : 0;
    *LIST_ADD(operation->arena, operation->planner.request->inputs) = NO_INPUT;
    return true;
}

static bool prepare(struct operation *operation)
{
    static const struct serial_rules rules = { .finish = list, .summarises = true };
    const struct defaults_lister lister = { { .rules = &rules }, &operation->planner.setup->charset };
    operation->after_sort = arena_copy(operation->arena, &lister, sizeof lister);
    operation_define_output(operation, WIDTH, true);
    return true;
}

static const struct operand rows[] = { LIST_ROWS };

const struct tool_operator defaults_operator = {
    "DEFAULTS",         TOOL_OPERANDS("DEFAULTS", rows, NULL), .work = "List the defaults",
    .needs = "LIST",    .bans = BAN_OUTREC | BAN_OUTFIL,       .check_deck = read_nothing,
    .prepare = prepare, .conclude = operation_say_printed,
};
