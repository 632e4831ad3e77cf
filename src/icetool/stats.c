/* stats.c - STATS, and VERIFY, which reads its fields in the same way and tells only of the bad ones. */
#include "config.h"

#include "field/statistics.h"
#include "icetool/operation.h"

#define MOST_FIELDS 10

enum { LMSG = TOOL_OWN, NOSIGN };

struct on_statistics {
    struct serial serial;
    const struct operation *operation;
    struct statistics statistics[MOST_FIELDS]; /* a bad value is not counted */
};

static bool take(struct serial *serial, struct record record)
{
    struct on_statistics *state = (struct on_statistics *)serial;
    const struct operation *operation = state->operation;
    struct diag *diag = serial_diag(serial);
    struct number number;
    if (!on_validator_check_length(operation->validator, record, diag))
        return false;
    for (size_t i = 0; i < operation->ons.count; i++)
        if (on_validator_read(operation->validator, operation->ons.items[i], record, serial->taken, &number,
                              diag))
            statistics_add_number(&state->statistics[i], number);
    return !diag_failed(diag);
}

static bool prepare(struct operation *operation)
{
    static const struct serial_rules rules = { .take = take, .summarises = true };
    const bool verifies = operation->kind == &verify_operator;
    const struct on_statistics state = { { .rules = &rules }, operation };
    operation->after_sort = arena_copy(operation->arena, &state, sizeof state);
    if (!operation_validate(operation, verifies ? TOLERATES_LIMIT : TOLERATES_ALL))
        return false;
    operation->validator->checks_signs = verifies && !given(&operation->settings[NOSIGN]);
    return true;
}

struct figure {
    const char *label;
    struct number value;
};

/* A sign and so many digits, or asterisks. */
static const char *figure_text(const struct operation *operation, struct figure figure, size_t digits,
                               bool valid)
{
    const char *sign = !valid ? "*" : figure.value.negative ? "-" : "+";
    char *text = arena_format(operation->arena, "%s:  %s%*s", figure.label, sign, (int)digits, "");
    uint8_t *place = (uint8_t *)text + strlen(text) - digits;
    number_digits(figure.value.magnitude, place, digits);
    for (size_t i = 0; i < digits; i++)
        place[i] = valid ? place[i] + '0' : '*';
    return text;
}

static void say_pair(struct operation *operation, enum message message, struct figure a, struct figure b,
                     bool valid)
{
    const uint128 limit = power_of_ten(SHORT_DIGITS);
    if (!given(&operation->settings[LMSG]) &&
        (!valid || (a.value.magnitude < limit && b.value.magnitude < limit))) {
        log_message(&operation->messages, message, "  %s, %s", figure_text(operation, a, SHORT_DIGITS, valid),
                    figure_text(operation, b, SHORT_DIGITS, valid));
        return;
    }
    log_message(&operation->messages, ICE648I, "  %s", figure_text(operation, a, MAX_DIGITS, valid));
    log_message(&operation->messages, ICE648I, "  %s", figure_text(operation, b, MAX_DIGITS, valid));
}

static void say_statistics(struct operation *operation, const char *name, const struct statistics *all)
{
    const bool valid = all->count == operation->after_sort->taken;
    const bool fits = !all->overflowed && number_from(all->total).magnitude < power_of_ten(MAX_DIGITS);
    if (!fits) {
        log_message(&operation->messages, ICE611A, "TOTAL FOR %s OVERFLOWED %d DECIMAL DIGITS", name,
                    MAX_DIGITS);
        operation->return_code = 12;
    }
    log_message(&operation->messages, ICE607I, "STATISTICS FOR %-14s:", name);
    say_pair(operation, ICE608I, (struct figure){ "MINIMUM", statistics_extreme(all->least) },
             (struct figure){ "MAXIMUM", statistics_extreme(all->most) }, valid);
    say_pair(operation, ICE609I, (struct figure){ "AVERAGE", number_from(statistics_average(all)) },
             (struct figure){ "TOTAL  ", number_from(all->total) }, valid && fits);
}

static void conclude(struct operation *operation)
{
    const struct on_statistics *state = (const struct on_statistics *)operation->after_sort;
    operation_say_count(operation, state->serial.taken);
    for (size_t i = 0; operation->kind == &stats_operator && i < operation->ons.count; i++)
        say_statistics(operation, operation->ons.items[i]->name, &state->statistics[i]);
}

static const struct operand stats_rows[] = { FROM_ROW, ON_ROW, { "LMSG", NULL, LMSG } };
static const struct operand verify_rows[] = { FROM_ROW, ON_ROW, LIMIT_ROW, { "NOSIGN", NULL, NOSIGN } };

const struct tool_operator stats_operator = {
    "STATS",
    TOOL_OPERANDS("STATS", stats_rows, &vsam_operands),
    .work = "Give the least, greatest, average and total of",
    .needs = "FROM ON",
    .most_on = MOST_FIELDS,
    .on_kinds = ON_NUMBERS,
    .bans = BAN_OUTREC | BAN_OUTFIL,
    .shares = true,
    .prepare = prepare,
    .conclude = conclude,
};

const struct tool_operator verify_operator = {
    "VERIFY",
    TOOL_OPERANDS("VERIFY", verify_rows, &vsam_operands),
    .work = "Look for invalid decimal values in",
    .needs = "FROM ON",
    .most_on = MOST_FIELDS,
    .on_kinds = ON_DECIMAL,
    .bans = BAN_OUTREC | BAN_OUTFIL,
    .shares = true,
    .prepare = prepare,
    .conclude = conclude,
};
