/* constant.c - strings, bits, decimals and two-digit-year dates. */
#include "config.h"

#include <ctype.h>

#include "base/utf8.h"
#include "cards/hex.h"
#include "cards/values.h"

#define NO_BREAK_SPACE 0xA0
#define ONE_BYTE_ADVICE                                                                                      \
    "In UTF-8 a character outside ASCII takes several bytes. With ENCODING=UTF-8 it takes one."

enum constant_kind parser_peek_constant(const struct parser *p)
{
    static const enum constant_kind kinds[128] = {
        ['C'] = CONSTANT_CHARACTERS, ['X'] = CONSTANT_HEX, ['B'] = CONSTANT_BITS, ['Y'] = CONSTANT_YEAR
    };
    const struct symbol *symbol = parser_peek_symbol(p);
    const char *at = p->at;
    if (symbol)
        return symbol->constant.kind;
    if (*at && at[1] == '\'')
        return kinds[parser_peek_word(p).text[0] & 0x7F];
    return isdigit((unsigned char)at[*at == '+' || *at == '-']) ? CONSTANT_DECIMAL : 0;
}

const char *parse_quoted(struct parser *p)
{
    parser_expect(p, '\'');
    const char *end = p->at;
    while (*end && (*end != '\'' || end[1] == '\''))
        end += 1 + (*end == '\'');
    char *text = arena_alloc(p->arena, (size_t)(end - p->at) + 1), *to = text;
    for (; p->at < end; p->at += 1 + (*p->at == '\''))
        *to++ = *p->at;
    parser_expect(p, '\'');
    return text;
}

static void doubt(struct parser *p, struct constant constant)
{
    if (p->doubtful)
        *LIST_ADD(p->arena, *p->doubtful) = (struct doubtful_constant){ constant, p->statement->place };
}

/* Notes a constant with characters outside ASCII as doubtful, and narrows those to one byte each if the
 * reading asks for that. */
static struct span admit_characters(struct parser *p, struct span bytes, struct place place)
{
    if (p->reading->charset->ebcdic || is_ascii(bytes))
        return bytes;
    doubt(p, (struct constant){ CONSTANT_CHARACTERS, bytes, .place = place });
    if (!p->reading->narrows)
        return bytes;
    uint8_t *narrow = arena_alloc(p->arena, bytes.length);
    return (struct span){ narrow, narrow_text(p->reading->narrows, bytes, narrow) };
}

static struct span admit_hex(struct parser *p, struct constant hex, const struct field *field)
{
    const struct reading *reading = p->reading;
    const enum hex_meaning meaning = hex_meaning(hex.bytes, field, reading->charset, reading->lines);
    if (meaning == HEX_IS_TEXT && reading->hex_constants == HEX_CONSTANTS_UNSTATED)
        doubt(p, hex);
    if (meaning == HEX_BYTES || reading->hex_constants != HEX_CONSTANTS_EBCDIC)
        return hex.bytes;
    uint8_t *text = arena_alloc(p->arena, hex.bytes.length);
    translate(text, hex.bytes.data, hex.bytes.length, reading->charset->from_ebcdic);
    return (struct span){ text, hex.bytes.length };
}

/* With the shift codes that a mixed page needs. */
static struct span encode_multibyte(struct parser *p, const char *text, struct place place)
{
    const struct charset *charset = p->reading->charset;
    const size_t room = MOST_BYTES_PER_CHARACTER * strlen(text) + 1;
    uint8_t *bytes = arena_alloc(p->arena, room);
    const ptrdiff_t length = charset_convert(
        charset->name.text, "UTF-8", (struct span){ (const uint8_t *)text, strlen(text) }, bytes, room);
    if (length >= 0 && !(charset->ebcdic && memchr(bytes, EBCDIC_SUB, (size_t)length)))
        return (struct span){ bytes, (size_t)length };
    parser_fail(p, place, SST009A, "Name another code page with --charset, or write the bytes as X'..'.",
                "%s lacks a character of this constant", charset->name.text);
    return (struct span){ bytes, 1 };
}

struct span parser_encode(struct parser *p, const char *text, struct place place)
{
    const struct charset *charset = p->reading->charset;
    if (charset->multibyte && !charset->utf8 && is_utf8((struct span){ (const uint8_t *)text, strlen(text) }))
        return encode_multibyte(p, text, place);
    uint8_t *bytes = arena_copy(p->arena, text, strlen(text) + 1);
    size_t length = charset->utf8 ? strlen(text) : 0;
    while (*text) {
        const uint32_t code = utf8_next(&text);
        const int byte = charset->utf8 ? 0 : charset_byte(charset, code);
        if (code == UTF8_INVALID)
            parser_fail(p, place, SST009A, "Save the cards as UTF-8.", "this constant is not valid UTF-8");
        else if (byte < 0)
            parser_fail(p, place, SST009A,
                        "Name the data's code page with --charset, or write the bytes as X'..'.",
                        "the data's code page has no character U+%04X", code);
        if (!charset->utf8)
            bytes[length++] = (uint8_t)byte;
    }
    return admit_characters(p, (struct span){ bytes, length }, place);
}

uint8_t parse_character(struct parser *p)
{
    const char *start = p->at, *text;
    if (*p->at == '\'') {
        text = parse_quoted(p);
    } else {
        p->at = utf8_skip(start, 1);
        text = arena_text(p->arena, start, (size_t)(p->at - start));
    }
    const struct span bytes = parser_encode(p, text, parser_place(p, start));
    if (bytes.length != 1)
        parser_fail(p, parser_place(p, start), p->complaint,
                    p->reading->charset->utf8 && utf8_length(text) == 1 ? ONE_BYTE_ADVICE : NULL,
                    "expected one character");
    return bytes.data[0];
}

/* Hex digits or bits, so many to a byte. */
static void read_digits(struct parser *p, struct constant *constant, const char *text, size_t per_byte)
{
    const char *digits = per_byte == 8        ? "01."
                         : p->reading->strict ? "0123456789ABCDEF"
                                              : "0123456789ABCDEFabcdef";
    const size_t count = strlen(text), bits = 8 / per_byte;
    uint8_t *bytes = arena_alloc(p->arena, count + 1), *tested = arena_alloc(p->arena, count + 1);
    if (count % per_byte != 0 || strspn(text, digits) != count)
        parser_fail(p, constant->place, p->complaint, NULL,
                    per_byte == 8 ? "a bit constant is whole bytes of 0, 1 and ."
                                  : "a hex constant is pairs of the digits 0-9 and A-F");
    for (size_t i = 0; i < count; i++) {
        const unsigned value = text[i] == '.' ? 0 : (text[i] & 0xF) + (text[i] > '9') * 9;
        bytes[i / per_byte] = (uint8_t)((unsigned)bytes[i / per_byte] << bits | value);
        tested[i / per_byte] = (uint8_t)(tested[i / per_byte] << 1 | (text[i] != '.'));
    }
    constant->bytes = (struct span){ bytes, count / per_byte };
    constant->tested = tested;
}

/* Y'yy' to Y'yyxxxx' | Y'LOW' | Y'BLANKS' | Y'HIGH' | Y'DATEn' [+n | -n] */
static void read_year(struct parser *p, struct constant *constant)
{
    static const struct {
        const char *name, *parts;
        enum indicator indicator;
    } named[] = { { "LOW", "", INDICATOR_LOW },      { "BLANKS", "", INDICATOR_BLANKS },
                  { "HIGH", "", INDICATOR_HIGH },    { "DATE1", "YMD", INDICATOR_NONE },
                  { "DATE2", "YM", INDICATOR_NONE }, { "DATE3", "YJ", INDICATOR_NONE } };
    struct date_digits *date = &constant->date;
    parser_expect(p, '\'');
    for (size_t i = 0; i < COUNT_OF(named); i++) {
        if (parser_accept_word(p, named[i].name)) {
            struct civil civil = calendar_now(p->reading->now);
            parser_expect(p, '\'');
            parse_clock_offset(p, named[i].parts, &civil);
            *date = (struct date_digits){ .indicator = named[i].indicator,
                                          .count = picture_digits(named[i].parts),
                                          .year_digits = 2 };
            number_digits(picture_value(named[i].parts, &civil), date->digits, date->count);
            return;
        }
    }
    *date = (struct date_digits){ INDICATOR_NONE, .year_digits = 2 };
    while (isdigit((unsigned char)*p->at) && date->count < 6)
        date->digits[date->count++] = (uint8_t)(*p->at++ - '0');
    if (date->count < 2 || !parser_accept(p, '\''))
        parser_fail(p, parser_place(p, p->at), p->complaint, NULL,
                    "a Y constant has 2 to 6 digits, the year first");
    year_find_indicator(date);
}

static void read_decimal(struct parser *p, struct constant *constant)
{
    constant->number.negative = parser_accept(p, '-');
    constant->has_sign = constant->number.negative || parser_accept(p, '+');
    p->at += strspn(p->at, "0");
    const size_t count = strspn(p->at, "0123456789");
    uint8_t *digits = arena_alloc(p->arena, count + 1);
    for (size_t i = 0; i < count; i++) {
        digits[i] = (uint8_t)(*p->at++ - '0');
        if (i + MAX_DIGITS >= count)
            constant->number.magnitude = constant->number.magnitude * 10 + digits[i];
    }
    constant->bytes = (struct span){ digits, count };
    if (*p->at == '.')
        parser_fail(p, parser_place(p, p->at), p->syntax,
                    "Numbers are whole: write 12.50 as 1250 for a field with two decimals.",
                    "a decimal constant has no point");
}

struct constant decimal_constant(struct arena *arena, uint64_t value)
{
    const size_t count = strlen(number_text(value).text);
    uint8_t *digits = arena_alloc(arena, count);
    number_digits(value, digits, count);
    return (struct constant){
        .kind = CONSTANT_DECIMAL, .bytes = { digits, count }, .number = { value, false }, .has_sign = true
    };
}

struct constant parse_constant(struct parser *p)
{
    const char *start = p->at;
    const struct symbol *symbol = parser_peek_symbol(p);
    struct constant constant = { parser_peek_constant(p), { (const uint8_t *)"", 0 } };
    if (!constant.kind) {
        if (*p->at == '\'')
            parser_fail(p, parser_place(p, start), p->syntax, NULL,
                        "a character constant starts with a C: C'text'");
        parser_missing(p, "a constant");
        return constant;
    }
    if (symbol) {
        constant = symbol->constant;
        constant.place = parser_take_symbol(p);
        if (constant.kind == CONSTANT_UNICODE)
            parser_fail(p, constant.place, p->complaint, NULL,
                        "a U constant can only be compared with a Unicode field");
        if (constant.kind == CONSTANT_CHARACTERS)
            constant.bytes = admit_characters(p, constant.bytes, constant.place);
        return constant;
    }
    p->at += constant.kind != CONSTANT_DECIMAL;
    const char *text = constant.kind & (CONSTANT_STRING | CONSTANT_BITS) ? parse_quoted(p) : "";
    if (constant.kind == CONSTANT_DECIMAL)
        read_decimal(p, &constant);
    else if (constant.kind == CONSTANT_YEAR)
        read_year(p, &constant);
    constant.place = parser_place(p, start);
    if (constant.kind == CONSTANT_CHARACTERS)
        constant.bytes = parser_encode(p, text, constant.place);
    else if (constant.kind & (CONSTANT_HEX | CONSTANT_BITS))
        read_digits(p, &constant, text, constant.kind == CONSTANT_HEX ? 2 : 8);
    return constant;
}

static bool has_no_break_space(const struct charset *charset, struct span text)
{
    const int byte = charset_byte(charset, NO_BREAK_SPACE);
    return charset->utf8 ? memmem(text.data, text.length, "\xC2\xA0", 2) != NULL
                         : byte >= 0 && memchr(text.data, byte, text.length);
}

static struct constant read_string(struct parser *p, size_t least, size_t most, const struct field *field)
{
    const struct charset *charset = p->reading->charset;
    struct constant constant = parse_constant(p);
    const struct span bytes = constant.bytes;
    const bool is_wide = constant.kind == CONSTANT_CHARACTERS && charset->utf8 && !is_ascii(bytes);
    if (!(constant.kind & CONSTANT_STRING))
        parser_fail(p, constant.place, p->complaint, NULL, "expected C'text' or X'hex'");
    else if (bytes.length < least || bytes.length > most)
        parser_fail(p, constant.place, p->complaint, is_wide ? ONE_BYTE_ADVICE : NULL,
                    "this constant has %zu bytes, but must have %zu to %zu", bytes.length, least, most);
    if (constant.kind == CONSTANT_CHARACTERS && has_no_break_space(charset, bytes))
        p->no_break_space = constant.place;
    if (constant.kind == CONSTANT_HEX)
        constant.bytes = admit_hex(p, constant, field);
    return constant;
}

struct constant parse_string(struct parser *p, size_t least, size_t most)
{
    return read_string(p, least, most, NULL);
}

struct constant parse_compared_string(struct parser *p, const struct field *field)
{
    return read_string(p, 1, MAX_STRING, field);
}

unsigned parse_character_set(struct parser *p)
{
    static const char *const names[] = { NULL, "UC", "LC", "MC", "NUM", "UN", "LN", "MN" };
    for (unsigned set = 1; set < COUNT_OF(names) && !parser_peek_symbol(p); set++)
        if (parser_accept_word(p, names[set]))
            return set;
    return 0;
}
