/* symbols.c - reading SYMNAMES.  DFSORT substitutes text; here a symbol holds its value ready, and the parser
 * of each kind of value asks for it, which comes to the same and lets an error point at both places. */
#include "config.h"

#include <ctype.h>
#include <fnmatch.h>
#include <xxhash.h>

#include "base/record.h"
#include "cards/symbols.h"
#include "cards/values.h"

size_t symbol_name_length(const char *text)
{
    size_t length = 0;
    while (isalnum((unsigned char)text[length]) || (text[length] && strchr("#$@_-", text[length])))
        length++;
    return isdigit((unsigned char)*text) || *text == '-' ? 0 : length;
}

static size_t bucket_of(const char *name, size_t length)
{
    return XXH3_64bits(name, length) % SYMBOL_BUCKETS;
}

struct symbol *symbols_find(const struct symbols *symbols, const char *name, size_t length)
{
    struct symbol *symbol = symbols->buckets[bucket_of(name, length)];
    while (symbol && (strncmp(symbol->name, name, length) != 0 || symbol->name[length]))
        symbol = symbol->next;
    return symbol;
}

/* The names of DFSORT's formats are reserved too, besides these patterns. */
bool symbol_is_reserved(const char *name)
{
    /* clang-format off */
    static const char *const patterns[] = {
        "[ADEFHXZ]", "ADD", "ADDDAYS", "ADDMONS", "ADDYEARS", "ALL", "AND", "COPY", "COUNT", "COUNT15", "D[12]",
        "DATE", "DATE[123]*", "DATE[45]", "DATEDIFF", "DIV", "HEX", "LASTDAY[MQWY]", "[LMU][CN]", "M[0-9]",
        "M[0-9][0-9]", "MAX", "MIN", "MOD", "MUL", "NEXTD@(SUN|MON|TUE|WED|THU|FRI|SAT)", "NONE", "NUM", "OR",
        "PAGE", "PAGEHEAD", "PREVD@(SUN|MON|TUE|WED|THU|FRI|SAT)", "SEQNUM", "SUB", "SUBCOUNT", "SUBCOUNT15",
        "SUBDAYS", "SUBMONS", "SUBYEARS", "TIME", "TIME[123]", "TIME[123]P", "VALCNT", "VLEN", "Y[24]?", "Y2??",
        "POSITION", "SKIP", "ALIGN",
    };
    /* clang-format on */
    for (size_t i = 0; i < COUNT_OF(patterns); i++)
        if ((*patterns[i] == *name || *patterns[i] == '[') && fnmatch(patterns[i], name, FNM_EXTMATCH) == 0)
            return true;
    const struct format *format = format_find(name);
    return format && !format->unbuilt && !format->code_unit && !format_name_is_foreign(name) &&
           strcmp(name, "AUF") != 0 && strcmp(name, "ASF") != 0;
}

static size_t next_pos(const struct symbols *symbols)
{
    return size_max(symbols->next_pos, 1);
}

static void need_previous(struct parser *p, bool there_is_one)
{
    if (!there_is_one)
        parser_fail(p, parser_place(p, p->at - 1), ICE272A, NULL,
                    "no earlier statement gives this = a value");
}

/* The position of a field, or the value of a symbol that was given only a position; or else 0. */
static size_t position_of(const struct symbol *symbol)
{
    const struct constant *constant = &symbol->constant;
    if (symbol->kind == SYMBOL_FIELD)
        return symbol->field.offset + 1;
    return symbol->kind == SYMBOL_CONSTANT && constant->kind == CONSTANT_DECIMAL && !constant->has_sign &&
                   constant->number.magnitude <= MAX_POSITION
               ? (size_t)constant->number.magnitude
               : 0;
}

/* POSITION,q | POSITION,name | SKIP,n | ALIGN,H|F|D */
static bool read_keyword(struct parser *p, struct symbols *symbols, const char *keyword)
{
    if (strcmp(keyword, "POSITION") == 0) {
        const size_t length = symbol_name_length(p->at);
        const struct symbol *named = length ? symbols_find(symbols, p->at, length) : NULL;
        const size_t position = named ? position_of(named) : 0;
        p->at += position ? length : 0;
        symbols->next_pos = position ? position : parser_number(p, 1, MAX_POSITION);
        symbols->previous.offset = symbols->next_pos - 1;
        symbols->has_previous_pos = true;
    } else if (strcmp(keyword, "SKIP") == 0) {
        symbols->next_pos = next_pos(symbols) + parser_number(p, 1, MAX_POSITION);
    } else if (strcmp(keyword, "ALIGN") == 0) {
        const size_t alignment = (size_t)2 << parser_choice(p, WORDS("H", "F", "D"));
        symbols->next_pos = divide_up(next_pos(symbols) - 1, alignment) * alignment + 1;
    } else {
        return false;
    }
    return true;
}

/* (p | * | =) [, (m | =) [, (f | =)]] */
static const char *read_field(struct parser *p, struct symbols *symbols, struct symbol *symbol)
{
    struct field *field = &symbol->field, *previous = &symbols->previous;
    *field = (struct field){ previous->offset, previous->length };
    if (parser_accept(p, '='))
        need_previous(p, symbols->has_previous_pos);
    else
        field->offset = (parser_accept(p, '*') ? next_pos(symbols) : parser_number(p, 1, MAX_POSITION)) - 1;
    if (field->offset >= MAX_POSITION)
        parser_fail(p, symbol->place, ICE274A, NULL, "* stands for %zu here, which is past %d",
                    field->offset + 1, MAX_POSITION);
    if (!parser_accept(p, ',')) {
        symbol->constant = decimal_constant(p->arena, field->offset + 1);
        symbol->constant.has_sign = false;
        return arena_format(p->arena, "%zu", field->offset + 1);
    }
    if (parser_accept(p, '='))
        need_previous(p, previous->length > 0);
    else
        field->length = parser_number(p, 1, MAX_POSITION);
    if (!parse_any_format_suffix(p, field) && parser_accept(p, ',')) {
        if (!parser_accept(p, '='))
            parser_expected(p, "a format");
        need_previous(p, previous->format != NULL);
        field->format = previous->format;
    }
    symbol->kind = SYMBOL_FIELD;
    *previous = (struct field){ .offset = field->offset,
                                .length = field->length,
                                .format = field->format ? field->format : previous->format };
    symbols->has_previous_pos = true;
    symbols->next_pos = field_end(field) + 1;
    return arena_format(p->arena, "%s", field_text(field).text);
}

const char *symbol_quoted(struct arena *arena, const char *text, size_t length)
{
    char *out = arena_alloc(arena, 2 * length + 3), *to = out;
    *to++ = '\'';
    for (size_t i = 0; i < length; *to++ = text[i++])
        if (text[i] == '\'')
            *to++ = '\'';
    *to = '\'';
    return out;
}

/* Returns the value as SYMNOUT shows it. */
static const char *read_value(struct parser *p, struct symbols *symbols, struct symbol *symbol,
                              const char *job)
{
    const char *start = p->at;
    const int prefix = *start && *start != '\'' && start[1] == '\'' ? toupper((unsigned char)*start) : 0;
    if (*start == '\'' || prefix == 'C' || prefix == 'S' || prefix == 'U') {
        p->at += prefix != 0;
        const char *text = parse_quoted(p);
        symbol->text = text =
            prefix == 'S' ? system_symbols_replace(p->arena, text, p->reading->now, job) : text;
        symbol->constant =
            prefix == 'U'
                ? (struct constant){ CONSTANT_UNICODE, { (const uint8_t *)text, strlen(text) } }
                : (struct constant){ CONSTANT_CHARACTERS, parser_encode(p, text, parser_place(p, start)) };
        return arena_format(p->arena, "%c%s", prefix == 'U' ? 'U' : 'C',
                            symbol_quoted(p->arena, text, strlen(text)));
    }
    if (parser_accept(p, '%')) {
        symbol->kind = SYMBOL_PARSED;
        symbol->field.offset = parse_parsed_number(p);
    } else if (*start == '*' || *start == '=' || (parser_at_number(p) && strpbrk(start, ",;"))) {
        return read_field(p, symbols, symbol);
    } else {
        symbol->constant = parse_constant(p);
    }
    return start;
}

static void refuse_liberties(struct parser *p, const struct symbol *symbol)
{
    if (fnmatch("UTF@(8|16|32)", symbol->name, FNM_EXTMATCH) == 0)
        parser_liberty(p, symbol->place, ICE276A, "the name of a Unicode format as a symbol");
    if (symbol->constant.kind & (CONSTANT_HEX | CONSTANT_BITS) && symbol->constant.bytes.length == 0)
        parser_liberty(p, symbol->place, ICE272A, "an empty hex or bit constant");
}

/* NULL for POSITION, SKIP and ALIGN. */
static const struct symbol *define(struct parser *p, struct symbols *symbols, const char *job)
{
    const size_t length = symbol_name_length(p->at);
    const char *name = arena_text(p->arena, p->at, length);
    const struct place place = statement_place(p->statement, p->at, p->at + length);
    p->at += length;
    if (length == 0)
        parser_expected(p, "a symbol, which starts with a letter");
    parser_expect(p, ',');
    if (read_keyword(p, symbols, name))
        return NULL;

    struct symbol *symbol = NEW(p->arena, struct symbol);
    struct symbol *earlier = symbols_find(symbols, name, length),
                  **bucket = &symbols->buckets[bucket_of(name, length)];
    *symbol = (struct symbol){ .name = name, .place = p->statement->place, .next = *bucket };
    if (earlier) {
        struct place again = place;
        again.definition = &earlier->place;
        parser_fail(p, again, ICE275A, NULL, "%s is defined twice", name);
    }
    if (symbol_is_reserved(name))
        parser_fail(p, place, ICE276A, "Only upper case is reserved.", "%s is a reserved word", name);
    const char *value = read_value(p, symbols, symbol, job);
    const struct constant *constant = &symbol->constant;
    if (length > MAX_SYMBOL_NAME ||
        constant->bytes.length > (constant->kind == CONSTANT_DECIMAL ? MAX_DIGITS : MAX_SYMBOL_CONSTANT))
        parser_fail(p, symbol->place, ICE273A, NULL,
                    "a symbol has at most %d characters, and its value %d, or %d digits", MAX_SYMBOL_NAME,
                    MAX_SYMBOL_CONSTANT, MAX_DIGITS);
    *bucket = symbol;
    *LIST_ADD(p->arena, symbols->table) = arena_format(p->arena, "%s,%s", name, value);
    return symbol;
}

void symbols_read(struct symbols *symbols, const struct reading *reading, const struct source *source,
                  const char *job, struct log *log)
{
    /* Even z/OS takes formats and prefixes in either case here. */
    struct reading lenient = *reading;
    lenient.strict = false;
    lenient.symbols = NULL;
    symbols->source = *source;
    for (size_t i = 0; i < source->cards.count && log->errors < MAX_ERRORS; i++) {
        const struct card *card = source->cards.items[i];
        const char *start = card->text + strspn(card->text, " \t"), *end = start;
        for (bool in_literal = false; *end && (in_literal || (*end != ' ' && *end != '\t')); end++)
            in_literal ^= *end == '\'';
        /* A card that holds only its sequence number is blank. */
        if (*start == '*' || start == end ||
            (start - card->text >= CARD_COLUMNS - 8 && isdigit((unsigned char)*start)))
            continue;
        struct diag diag = { NO_MESSAGE };
        const struct statement statement =
            statement_from_card(reading->arena, card, start, (size_t)(end - start));
        struct parser p = parser_make(&lenient, &statement, &diag);
        p.complaint = p.syntax = ICE272A;
        const struct symbol *symbol = define(&p, symbols, job);
        if (*p.at)
            parser_expected(&p, "a blank after the value");
        p.reading = reading;
        if (symbol)
            refuse_liberties(&p, symbol);
        if (diag_failed(&diag))
            log_diag(log, &diag);
    }
}

const char *symbols_from_parm(struct arena *arena, const char *parm, struct source *jp)
{
    char *rest = arena_alloc(arena, strlen(parm) + 1), *to = rest;
    while (*parm) {
        const bool is_symbol = fnmatch("JP[0-9]\"*", parm, 0) == 0;
        const size_t length = is_symbol ? strcspn(parm + 4, "\"") : strcspn(parm, ",");
        if (is_symbol) {
            struct card *card = NEW(arena, struct card);
            *card = (struct card){
                "PARM", arena_format(arena, "%.3s,S%s", parm, symbol_quoted(arena, parm + 4, length)), 1
            };
            *LIST_ADD(arena, jp->cards) = card;
            parm += 4 + length + (parm[4 + length] == '"');
        } else {
            if (to > rest)
                *to++ = ',';
            to = mempcpy(to, parm, length);
            parm += length;
        }
        parm += *parm == ',';
    }
    return rest;
}
