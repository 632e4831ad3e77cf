/* cond.c - logical expressions, and the INCLUDE and OMIT statements. */
#include "config.h"

#include <strings.h>

#include "cards/grammar.h"
#include "field/collator.h"

#define INPUT_NUMBER "&MULTIINDD"

static const struct relation {
    const char *name;
    enum cond_kind kind;
    unsigned outcomes;
} relations[] = {
    { "EQ", COND_CONSTANT, OUTCOME_EQUAL },
    { "NE", COND_CONSTANT, OUTCOME_UNEQUAL },
    { "GT", COND_CONSTANT, OUTCOME_ABOVE },
    { "GE", COND_CONSTANT, OUTCOME_ABOVE | OUTCOME_EQUAL },
    { "LT", COND_CONSTANT, OUTCOME_BELOW },
    { "LE", COND_CONSTANT, OUTCOME_BELOW | OUTCOME_EQUAL },
    { "RE", COND_REGEX, OUTCOME_EQUAL },
    { "REH", COND_REGEX, OUTCOME_EQUAL },
    { "ALL", COND_MASK, OUTCOME_ABOVE },
    { "BO", COND_MASK, OUTCOME_ABOVE },
    { "SOME", COND_MASK, OUTCOME_EQUAL },
    { "BM", COND_MASK, OUTCOME_EQUAL },
    { "NONE", COND_MASK, OUTCOME_BELOW },
    { "BZ", COND_MASK, OUTCOME_BELOW },
    { "NOTALL", COND_MASK, OUTCOME_BELOW | OUTCOME_EQUAL },
    { "BNO", COND_MASK, OUTCOME_BELOW | OUTCOME_EQUAL },
    { "NOTSOME", COND_MASK, OUTCOME_UNEQUAL },
    { "BNM", COND_MASK, OUTCOME_UNEQUAL },
    { "NOTNONE", COND_MASK, OUTCOME_ABOVE | OUTCOME_EQUAL },
    { "BNZ", COND_MASK, OUTCOME_ABOVE | OUTCOME_EQUAL },
};

static struct cond *parse_any_of(struct parser *p);

static struct field parse_compared_field(struct parser *p)
{
    struct field field = parse_field(p);
    if (field.parsed)
        parser_fail(p, field.place, ICE113A, "Put it in the record first, with an IFTHEN WHEN=INIT clause.",
                    "a condition cannot test a parsed field");
    parse_field_format(p, &field);
    return field;
}

static void parse_relation(struct parser *p, struct cond *cond)
{
    parser_expect(p, ',');
    for (size_t i = 0; i < COUNT_OF(relations); i++) {
        if (parser_accept_word(p, relations[i].name)) {
            cond->kind = relations[i].kind;
            cond->outcomes = relations[i].outcomes;
            cond->takes_hex = strcmp(relations[i].name, "REH") == 0;
            parser_expect(p, ',');
            return;
        }
    }
    parser_expected(p, "a comparison such as EQ, NE, GT, GE, LT or LE");
}

/* A number is a position only if a length follows it. */
static bool at_field(const struct parser *p)
{
    const struct symbol *symbol = parser_peek_symbol(p);
    struct diag ignored = { NO_MESSAGE };
    struct parser ahead = *p;
    if (!parser_at_number(p))
        return *p->at == '%' || (symbol && symbol->kind != SYMBOL_CONSTANT);
    ahead.diag = &ignored;
    parser_number(&ahead, 0, UINT64_MAX);
    return parser_accept(&ahead, ',') && parser_at_number(&ahead);
}

/* U'text' | C'text' | a symbol for either, for a Unicode field */
static struct constant parse_unicode_constant(struct parser *p)
{
    const struct symbol *symbol = parser_peek_symbol(p);
    const char *start = p->at;
    p->at += !symbol;
    const char *text = symbol ? symbol->text : parse_quoted(p);
    const struct constant constant = { CONSTANT_UNICODE,
                                       { (const uint8_t *)text, strlen(text) },
                                       .place = symbol ? parser_take_symbol(p) : parser_place(p, start) };
    if (!is_utf8(constant.bytes))
        parser_fail(p, constant.place, SST009A, "Save the cards as UTF-8.",
                    "this constant is not valid UTF-8");
    if (constant.bytes.length > MAX_UNICODE_FIELD)
        parser_fail(p, constant.place, ICE221A, NULL, "a Unicode constant has at most %d bytes",
                    MAX_UNICODE_FIELD);
    return constant;
}

static struct constant parse_compared_constant(struct parser *p, const struct cond *cond)
{
    const char *start = p->at;
    struct clock_value clock;
    const struct symbol *symbol = parser_peek_symbol(p);
    const bool is_text = symbol ? symbol->text != NULL
                                : *p->at && p->at[1] == '\'' && strchr("UC", parser_peek_word(p).text[0]);
    if (is_text && cond->field.format->code_unit)
        return parse_unicode_constant(p);
    if (!parse_clock(p, &clock))
        return parser_peek_constant(p) & CONSTANT_STRING && cond->kind != COND_MASK && !parser_failed(p)
                   ? parse_compared_string(p, &cond->field)
                   : parse_constant(p);
    struct constant constant = { CONSTANT_CHARACTERS, clock_bytes(p, &clock) };
    if (clock.picture.storage > DATE_ZONED)
        constant = decimal_constant(p->arena, picture_value(clock.picture.parts, &clock.civil));
    constant.place = parser_place(p, start);
    return constant;
}

/* &MULTIINDD,relation,C'nn' */
static struct cond *parse_input_test(struct parser *p)
{
    const char *start = p->at;
    struct cond *cond = NEW(p->arena, struct cond);
    p->at += strlen(INPUT_NUMBER);
    cond->field = (struct field){ .format = format_find("CH"), .place = parser_place(p, start) };
    parser_extension(p, cond->field.place, ICE113A, INPUT_NUMBER);
    if (text_choice(p->statement->operation, WORDS("INCLUDE", "OMIT")) < 0)
        parser_fail(p, cond->field.place, ICE113A, NULL,
                    "only INCLUDE and OMIT statements can test " INPUT_NUMBER);
    parse_relation(p, cond);
    const bool compares = cond->kind == COND_CONSTANT && parser_peek_constant(p) == CONSTANT_CHARACTERS;
    if (!compares)
        parser_fail(p, parser_place(p, start), ICE114A, NULL, INPUT_NUMBER " is compared with C'nn'");
    cond->kind = COND_INPUT;
    cond->constant = parse_string(p, 1, 2);
    cond->place = parser_place(p, start);
    return cond;
}

/* (any-of) | input-test | p,m[,f],relation,(p,m[,f] | constant | NUM | set) */
static struct cond *parse_test(struct parser *p)
{
    if (*p->at == '(') {
        parser_enter(p);
        struct cond *inner = parser_failed(p) ? NEW(p->arena, struct cond) : parse_any_of(p);
        parser_leave(p);
        return inner;
    }
    if (strncasecmp(p->at, INPUT_NUMBER, strlen(INPUT_NUMBER)) == 0)
        return parse_input_test(p);
    const char *start = p->at;
    struct cond *cond = NEW(p->arena, struct cond);
    cond->field = parse_compared_field(p);
    parse_relation(p, cond);
    const bool compares = cond->kind == COND_CONSTANT;
    if (compares && at_field(p)) {
        cond->kind = COND_FIELD;
        cond->other = parse_compared_field(p);
    } else if (compares && (cond->set = parse_character_set(p))) {
        cond->kind = cond->set == SET_DIGITS ? COND_NUMERIC : COND_SET;
    } else {
        const size_t digits = strspn(p->at + (*p->at == '+' || *p->at == '-'), "0123456789");
        cond->constant = parse_compared_constant(p, cond);
        if (digits > MAX_DIGITS &&
            (format_is(cond->field.format, "BI") || format_is(cond->field.format, "FI")))
            parser_liberty(p, cond->constant.place, ICE221A,
                           "more than 31 digits for BI or FI, leading zeros included");
    }
    cond->place = parser_place(p, start);
    cond->place.definition =
        cond->constant.place.definition ? cond->constant.place.definition : cond->field.place.definition;
    return cond;
}

static bool accept_connective(struct parser *p, const char *word, char sign)
{
    if ((p->at[0] == ',' || p->at[0] == ';') && p->at[1] == sign)
        p->at += 2;
    else if (!parser_accept_suffix(p, word))
        return false;
    parser_expect(p, ',');
    return true;
}

static struct cond *parse_list(struct parser *p, enum cond_kind kind,
                               struct cond *(*parse_term)(struct parser *p))
{
    struct cond *list = NEW(p->arena, struct cond);
    list->kind = kind;
    do {
        struct cond *term = parse_term(p);
        *LIST_ADD(p->arena, list->terms) = term;
    } while (kind == COND_AND ? accept_connective(p, "AND", '&') : accept_connective(p, "OR", '|'));
    return list->terms.count > 1 ? list : list->terms.items[0];
}

/* test [,AND,test]... */
static struct cond *parse_all_of(struct parser *p)
{
    return parse_list(p, COND_AND, parse_test);
}

/* all-of [,OR,all-of]... */
static struct cond *parse_any_of(struct parser *p)
{
    struct cond *cond = parse_list(p, COND_OR, parse_all_of);
    if (parser_accept(p, ','))
        parser_expected(p, "AND or OR");
    return cond;
}

void take_condition(struct parser *p, struct setting *setting)
{
    struct cond *constant = NEW(p->arena, struct cond);
    const bool opened = parser_open(p), named = parser_peek_symbol(p) != NULL;
    p->complaint = ICE113A;
    setting->value = constant;
    if (!named && parser_accept_word(p, "NONE"))
        constant->kind = COND_NONE;
    else if (!named && parser_accept_word(p, "ALL"))
        constant->kind = COND_ALL;
    else if (opened)
        setting->value = parse_any_of(p);
    else
        parser_expected(p, "a condition in parentheses, ALL or NONE");
    parser_close(p, opened);
}

struct inclusion inclusion_of(const struct setting *include_or_omit)
{
    const struct operand *operand = include_or_omit->operand;
    return (struct inclusion){ include_or_omit->value, operand && strcmp(operand->name, "OMIT") == 0 };
}

void parse_inclusion(struct parser *p, struct draft *draft)
{
    enum { COND = 1, FORMAT, SLOTS };
    static const struct operand rows[] = { { "COND", take_condition, COND },
                                           { "FORMAT", take_anything, FORMAT } };
    static const struct operand_table table = { "INCLUDE or OMIT", ROWS(rows), .unknown = ICE103A,
                                                .repeated = ICE106A };
    struct setting settings[SLOTS] = { { NULL } };
    const bool format_first = strcmp(parser_peek_word(p).text, "FORMAT") == 0;
    parser_find_format(p);
    parse_operands(p, &table, settings);
    parser_need(p, given(&settings[COND]), ICE102A, "COND=");
    if (format_is(p->format, "SS") && !format_first)
        parser_fail(p, settings[FORMAT].place, ICE114A, NULL, "FORMAT=SS must come before COND");
    const bool omits = strcasecmp(p->statement->operation, "OMIT") == 0;
    draft->deck->inclusion = (struct inclusion){ settings[COND].value, omits };
}
