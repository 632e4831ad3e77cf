/* range.c - RANGE, which counts the values between two bounds. */
#include "config.h"

#include "cards/values.h"
#include "icetool/operation.h"

enum { HIGHER = TOOL_OWN, LOWER };

struct ranger {
    struct serial serial;
    struct on_validator *validator;
    const struct on *on;
    int128 least, most;
    uint64_t within;
};

static bool take(struct serial *serial, struct record record)
{
    struct ranger *ranger = (struct ranger *)serial;
    struct number number;
    if (!on_validator_check_length(ranger->validator, record, serial_diag(serial)) ||
        !on_validator_read(ranger->validator, ranger->on, record, serial->taken, &number,
                           serial_diag(serial)))
        return false;
    ranger->within += number_value(number) >= ranger->least && number_value(number) <= ranger->most;
    return true;
}

static void take_value(struct parser *p, struct setting *setting)
{
    parser_enter(p);
    if (parser_peek_constant(p) != CONSTANT_DECIMAL)
        parser_expected(p, "a number");
    const struct constant constant = parse_constant(p);
    if (constant.bytes.length > MAX_DIGITS)
        parser_fail(p, constant.place, p->complaint, NULL, "a number has at most %d digits", MAX_DIGITS);
    setting->value = arena_copy(p->arena, &(int128){ number_value(constant.number) }, sizeof(int128));
    parser_leave(p);
}

/* The bound that the operand in SLOT gives, if it or else EQUAL or NOTEQUAL was given.  OUTWARDS is its
 * direction. */
static int128 bound(const struct operation *operation, size_t slot, int outwards)
{
    const struct setting *strict = &operation->settings[slot], *equal = &operation->settings[TOOL_CRITERION];
    return given(strict)  ? *(const int128 *)strict->value - outwards
           : given(equal) ? *(const int128 *)equal->value
                          : outwards * (int128)power_of_ten(MAX_DIGITS);
}

static void check(struct parser *p, struct operation *operation)
{
    const struct setting *settings = operation->settings;
    operands_exclude(p, &settings[HIGHER], &settings[TOOL_CRITERION], ICE604A);
    operands_exclude(p, &settings[LOWER], &settings[TOOL_CRITERION], ICE604A);
    if (bound(operation, HIGHER, -1) > bound(operation, LOWER, 1))
        parser_fail(p, settings[LOWER].place, ICE629A, NULL, "HIGHER AND LOWER VALUES EXCLUDE ALL RECORDS");
}

static bool prepare(struct operation *operation)
{
    static const struct serial_rules rules = { .take = take, .summarises = true };
    if (!operation_validate(operation, TOLERATES_NONE))
        return false;
    const struct ranger ranger = { .serial = { .rules = &rules },
                                   .validator = operation->validator,
                                   .on = operation->ons.items[0],
                                   .least = bound(operation, HIGHER, -1),
                                   .most = bound(operation, LOWER, 1) };
    operation->after_sort = arena_copy(operation->arena, &ranger, sizeof ranger);
    return true;
}

static void conclude(struct operation *operation)
{
    const struct ranger *ranger = (const struct ranger *)operation->after_sort;
    const bool inverts = setting_is(&operation->settings[TOOL_CRITERION], "NOTEQUAL");
    operation_say_count(operation, ranger->serial.taken);
    log_message(&operation->messages, ICE631I, "NUMBER OF VALUES IN RANGE FOR %-14s:  %015" PRIu64,
                ranger->on->name, inverts ? ranger->serial.taken - ranger->within : ranger->within);
}

/* clang-format off */
static const struct operand rows[] = {
    FROM_ROW, ON_ROW,
    { "HIGHER",   take_value, HIGHER },
    { "LOWER",    take_value, LOWER },
    { "EQUAL",    take_value, TOOL_CRITERION },
    { "NOTEQUAL", take_value, TOOL_CRITERION },
};
/* clang-format on */

const struct tool_operator range_operator = {
    "RANGE",
    TOOL_OPERANDS("RANGE", rows, &vsam_operands),
    .work = "Count the records within the range of",
    .needs = "FROM ON HIGHER/LOWER/EQUAL/NOTEQUAL",
    .most_on = 1,
    .on_kinds = ON_NUMBERS,
    .bans = BAN_OUTREC | BAN_OUTFIL,
    .shares = true,
    .check = check,
    .prepare = prepare,
    .conclude = conclude,
};
