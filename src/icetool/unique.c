/* unique.c - UNIQUE, which sorts one field and counts its distinct values. */
#include "config.h"

#include "icetool/operation.h"

struct value_counter {
    struct serial serial;
    uint64_t values;
};

static bool end_value(struct serial *serial)
{
    ((struct value_counter *)serial)->values++;
    return true;
}

static bool prepare(struct operation *operation)
{
    static const struct serial_rules rules = { .end_group = end_value, .summarises = true };
    const struct value_counter counter = { { .rules = &rules, .keyer = operation_keyer_alone(operation) } };
    operation->after_sort = arena_copy(operation->arena, &counter, sizeof counter);
    return counter.serial.keyer != NULL;
}

static void conclude(struct operation *operation)
{
    const struct value_counter *counter = (const struct value_counter *)operation->after_sort;
    operation_say_count(operation, counter->serial.taken);
    log_message(&operation->messages, ICE610I, "NUMBER OF UNIQUE VALUES FOR %-14s:  %015" PRIu64,
                operation->ons.items[0]->name, counter->values);
}

static const struct operand rows[] = { FROM_ROW, ON_ROW, UZERO_ROW };

const struct tool_operator unique_operator = {
    "UNIQUE",
    TOOL_OPERANDS("UNIQUE", rows, &vsam_operands),
    .work = "Count the different values of",
    .needs = "FROM ON",
    .most_on = 1,
    .on_kinds = ON_NUMBERS | ON_CHARACTERS | ON_LONG_DECIMAL | ON_LONG_BINARY,
    .ordering = ORDER_BY_ON,
    .bans = BAN_OUTREC | BAN_OUTFIL,
    .prepare = prepare,
    .conclude = conclude,
};
