/* gener_cards.c - IEBGENER's statements: [label] operation operands [comment], in columns 1 to 71.  Operands
 * go on after a comma, or after column 71 if column 72 is marked. */
#include "config.h"

#include "base/text.h"
#include "base/utf8.h"
#include "idcams/gener.h"
#include "jcl/job.h"

#define LAST_COLUMN 71
#define CONTINUED_COLUMN 16
#define DEFAULT_FIELD_LENGTH 80
#define MAX_LITERAL 40
#define MAX_FIELDS 4095
#define BLANKS " \t"
#define OPERATIONS "GENERATE RECORD MEMBER LABELS EXITS"

struct gener_reader {
    struct arena *arena;
    const struct source *cards;
    size_t next;
    struct diag *diag;
    struct gener_fields *fields;
    size_t fields_left, literal_bytes_left; /* of MAXFLDS and MAXLITS */
};

static const char *next_card(struct gener_reader *r, bool *marked)
{
    const char *text = r->cards->cards.items[r->next++]->text, *end = utf8_skip(text, LAST_COLUMN);
    *marked = *end && *end != ' ';
    return arena_text(r->arena, text, (size_t)(end - text));
}

static const char *take_word(struct arena *arena, const char **at)
{
    const char *start = *at + strspn(*at, BLANKS), *end = start + strcspn(start, BLANKS);
    *at = end + strspn(end, BLANKS);
    return text_upper(arena, start, (size_t)(end - start));
}

/* From AT, and from the cards that continue it. */
static const char *take_operands(struct gener_reader *r, const char *at, bool marked)
{
    const char *operands = "";
    for (bool quoted = false;;) {
        const char *end = at;
        for (; *end && (quoted || !strchr(BLANKS, *end)); end++)
            quoted ^= *end == '\'';
        operands = arena_format(r->arena, "%s%.*s", operands, (int)(end - at), at);
        const bool goes_on = (end > at && end[-1] == ',') || (marked && !*end);
        if (!goes_on || r->next == r->cards->cards.count)
            return operands;
        at = next_card(r, &marked);
        at = quoted ? utf8_skip(at, CONTINUED_COLUMN - 1) : at + strspn(at, BLANKS);
    }
}

/* An empty value leaves *NUMBER as it is. */
static bool read_number(const struct jcl_parameter *parameter, size_t most, size_t *number, struct diag *diag)
{
    const char *value = parameter->value;
    return !*value || (text_is_number(value, most, number) && *number > 0) ||
           diag_at(diag, parameter->place, SST310A, "expected a number from 1 to %zu, and not %.40s", most,
                   value);
}

static bool unsupported(const struct gener_reader *r, struct place place, const char *what)
{
    diag_at(r->diag, place, SST002A, "%.60s is not supported for IEBGENER", what);
    return diag_advise(r->diag, "PGM=SORT can convert fields with OUTREC, and divide records with OUTFIL.");
}

static bool read_field(struct gener_reader *r, const struct jcl_parameter *operand)
{
    struct jcl_parameter parts[4] = { { .value = "" }, { .value = "" }, { .value = "" }, { .value = "" } };
    const struct jcl_parameters given = jcl_subparameters(r->arena, operand);
    const struct place place = operand->place;
    if (given.count > COUNT_OF(parts))
        return diag_at(r->diag, place, SST310A,
                       "FIELD takes a length, a position or literal, a conversion and a position");
    memcpy(parts, given.items, given.count * sizeof *parts);
    if (jcl_among(parts[2].value, "PZ ZP HE"))
        return unsupported(r, place, "a conversion in FIELD");
    if (*parts[2].value)
        return diag_at(r->diag, place, SST310A,
                       "%.40s is no conversion: an output position comes after two commas", parts[2].value);
    const char *literal = parts[1].value[0] == '\'' ? jcl_unquote(r->arena, parts[1].value) : NULL;
    size_t length = DEFAULT_FIELD_LENGTH, from = 1, to = 1;
    if (!read_number(&parts[0], MAX_POSITION, &length, r->diag) ||
        !read_number(&parts[3], MAX_POSITION, &to, r->diag) ||
        (!literal && !read_number(&parts[1], MAX_POSITION, &from, r->diag)))
        return false;
    if (literal && length > MAX_LITERAL)
        return diag_at(r->diag, place, SST310A, "a literal needs a length of at most %d", MAX_LITERAL);
    if (literal && utf8_length(literal) != length)
        return unsupported(r, place, "a literal of another length than its FIELD gives");
    if (r->fields_left == 0 || (literal && length > r->literal_bytes_left))
        return diag_at(r->diag, place, SST310A,
                       "this FIELD needs a greater %s on a GENERATE statement before it",
                       r->fields_left == 0 ? "MAXFLDS" : "MAXLITS");
    r->fields_left--;
    r->literal_bytes_left -= literal ? length : 0;
    *LIST_ADD(r->arena, *r->fields) = (struct gener_field){
        .length = length, .from = from - 1, .to = to - 1, .literal = literal, .place = place
    };
    return true;
}

static bool read_operand(struct gener_reader *r, const char *operation, const struct jcl_parameter *operand)
{
    const char *keyword = operand->keyword;
    const bool generate = strcmp(operation, "GENERATE") == 0;
    if (generate && jcl_among(keyword, "MAXFLDS"))
        return read_number(operand, MAX_FIELDS, &r->fields_left, r->diag);
    if (generate && jcl_among(keyword, "MAXLITS"))
        return read_number(operand, MAX_POSITION, &r->literal_bytes_left, r->diag);
    if (generate && jcl_among(keyword, "MAXNAME MAXGPS"))
        return true;
    if (!generate && jcl_among(keyword, "FIELD"))
        return read_field(r, operand);
    if (jcl_among(keyword, generate ? "DBCS" : "IDENT IDENTG LABELS"))
        return unsupported(r, operand->place, keyword);
    return diag_at(r->diag, operand->place, SST310A, "%.40s is not an operand of %s",
                   *keyword ? keyword : operand->value, operation);
}

static bool read_statement(struct gener_reader *r)
{
    const struct card *card = r->cards->cards.items[r->next];
    bool marked;
    const char *text = next_card(r, &marked), *at = text, *operation = take_word(r->arena, &at);
    const struct place place =
        card_place(card, card->text + strspn(text, BLANKS), card->text + text_trimmed_length(text));
    if (!*operation || *text == '*')
        return true;
    if (!strchr(BLANKS, *text) && !jcl_among(operation, OPERATIONS))
        operation = take_word(r->arena, &at);
    if (!jcl_among(operation, OPERATIONS))
        return diag_at(r->diag, place, SST310A, "expected GENERATE or RECORD");
    if (!jcl_among(operation, "GENERATE RECORD"))
        return unsupported(r, place, operation);
    if (r->fields->count > 0)
        return unsupported(r, place, "a statement after a RECORD with FIELD");
    const char *list = take_operands(r, at, marked);
    struct jcl_parameters operands;
    if (*list && list[strlen(list) - 1] == ',') {
        diag_at(r->diag, place, SST310A, "the operands end in a comma, but no card continues them");
        return diag_advise(r->diag,
                           "What follows a blank is a comment, so take out any blank after the comma.");
    }
    if (!jcl_parameters(r->arena, &(struct jcl_text){ list }, &operands, r->diag))
        return diag_at(r->diag, place, SST310A,
                       "the parentheses or apostrophes of this statement do not pair up");
    for (size_t i = 0; i < operands.count; i++) {
        operands.items[i].place = place;
        if (!read_operand(r, operation, &operands.items[i]))
            return false;
    }
    return true;
}

static void read_statements(void *context)
{
    struct gener_reader *r = context;
    while (r->next < r->cards->cards.count && read_statement(r))
        continue;
}

bool gener_read(struct arena *arena, const struct source *cards, struct gener_fields *fields,
                struct diag *diag)
{
    struct gener_reader r = { .arena = arena, .cards = cards, .diag = diag, .fields = fields };
    *fields = (struct gener_fields){ NULL };
    *diag = (struct diag){ NO_MESSAGE };
    return arena_within_budget(arena, read_statements, &r)
               ? !diag_failed(diag)
               : diag_fail(diag, SST013A, "the statements take more than %zu MiB to prepare",
                           PLAN_BUDGET / MIB);
}
