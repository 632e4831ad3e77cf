/* format.c - the table of formats. */
#include "config.h"

#include "field/format.h"

#include <stdio.h>

#include "field/codecs.h"
#include "field/collator.h"

/* Sets of lengths for SUM. */
#define UP_TO(n) ((uint32_t)((UINT64_C(2) << (n)) - 2))
#define FROM_2_TO(n) (UP_TO(n) & ~UP_TO(1))
#define OF(a, b, c) (1U << (a) | 1U << (b) | 1U << (c))

/* clang-format off */
/* Rows for a date that any statement takes, for one that only BUILD and its like take, for a stamp and for
 * Unicode. */
#define Y2(name, alias, least, most, ...) \
    { name, alias, FAMILY_YEAR, &codec_year, { least, most }, { least, most }, { least, most }, \
      .date = { __VA_ARGS__ } }
#define IN_ITEMS(name, least, most, ...) \
    { name, NULL, FAMILY_YEAR, &codec_year, .as_number = { least, most }, .date = { __VA_ARGS__ } }
#define STAMP(name, codec, length, picture) \
    { name, NULL, FAMILY_NONE, &(codec), .as_number = { length, length }, .stamp = (picture) }
#define UNICODE(name, unit) \
    { name, NULL, FAMILY_UNICODE, &codec_unicode, { unit, MAX_UNICODE_FIELD }, { unit, MAX_UNICODE_FIELD }, \
      .code_unit = (unit) }

static const struct format formats[] = {
    /* name  alias  family                codec                 as a key     compared    as a number, summed */
    { "CH",  NULL,  FAMILY_CHARACTER,     NULL,                 { 1, 4092 }, { 1, 256 } },
    { "AQ",  NULL,  FAMILY_ALTERNATE,     NULL,                 { 1, 4092 }, { 1, 256 } },
    { "AC",  NULL,  FAMILY_ASCII_ORDER,   NULL,                 { 1, 4092 }, { 1, 256 } },
    { "SS",  NULL,  FAMILY_SUBSTRING,     NULL,                 { 0, 0 },    { 1, 32752 } },
    { "BI",  NULL,  FAMILY_BINARY,        &codec_unsigned,      { 1, 4092 }, { 1, 256 }, { 1, 8 },  OF(2, 4, 8) },
    { "FI",  NULL,  FAMILY_SIGNED_BINARY, &codec_signed,        { 1, 256 },  { 1, 256 }, { 1, 8 },  OF(2, 4, 8) },
    { "FL",  NULL,  FAMILY_FLOAT,         &codec_float,         { 1, 256 },  { 0, 0 },   { 4, 8 },  OF(4, 8, 16) },
    { "ZD",  NULL,  FAMILY_DECIMAL,       &codec_zoned,         { 1, 256 },  { 1, 256 }, { 1, 31 }, UP_TO(31) },
    { "PD",  NULL,  FAMILY_DECIMAL,       &codec_packed,        { 1, 256 },  { 1, 255 }, { 1, 16 }, UP_TO(16) },
    { "PD0", NULL,  FAMILY_PD0,           &codec_pd0,           { 2, 8 },    { 2, 8 },   { 2, 8 } },
    { "CTO", "OT",  FAMILY_OVERPUNCH,     &codec_zoned,         { 1, 256 },  { 1, 256 }, { 0, 0 },  UP_TO(31) },

    { "CLO", "OL",  FAMILY_OVERPUNCH,     &codec_fixed_sign,    { 1, 256 },  { 1, 256 }, { 0, 0 },  UP_TO(31),
      .numeral = NUMERAL_SIGN_FIRST | NUMERAL_OVERPUNCH },
    { "FS",  "CSF", FAMILY_SEPARATE_SIGN, &codec_floating_sign, { 1, 32 },   { 1, 32 },  { 1, 32 },
      .numeral = NUMERAL_SIGN_FLOATS },
    { "UFF", NULL,  FAMILY_SEPARATE_SIGN, &codec_numeral,       { 1, 44 },   { 1, 44 },  { 1, 44 },
      .numeral = NUMERAL_FREE_FORM },
    { "SFF", NULL,  FAMILY_SEPARATE_SIGN, &codec_numeral,       { 1, 44 },   { 1, 44 },  { 1, 44 },
      .numeral = NUMERAL_FREE_FORM | NUMERAL_SIGN_ANYWHERE },
    { "CSL", "LS",  FAMILY_SEPARATE_SIGN, &codec_fixed_sign,    { 2, 256 },  { 2, 256 }, { 0, 0 },  FROM_2_TO(31),
      .numeral = NUMERAL_SIGN_FIRST },
    { "CST", "TS",  FAMILY_SEPARATE_SIGN, &codec_fixed_sign,    { 2, 256 },  { 2, 256 }, { 0, 0 },  FROM_2_TO(31),
      .numeral = NUMERAL_SIGN_LAST },
    { "ASL", NULL,  FAMILY_ASCII_SIGN,    &codec_numeral,       { 2, 256 },  { 2, 256 },
      .numeral = NUMERAL_ASCII | NUMERAL_SIGN_FIRST },
    { "AST", NULL,  FAMILY_ASCII_SIGN,    &codec_numeral,       { 2, 256 },  { 2, 256 },
      .numeral = NUMERAL_ASCII | NUMERAL_SIGN_LAST },
    { "AUF", NULL,  FAMILY_ASCII_SIGN,    &codec_numeral,       { 1, 44 },   { 1, 44 },
      .numeral = NUMERAL_ASCII | NUMERAL_FREE_FORM },
    { "ASF", NULL,  FAMILY_ASCII_SIGN,    &codec_numeral,       { 1, 44 },   { 1, 44 },
      .numeral = NUMERAL_ASCII | NUMERAL_FREE_FORM | NUMERAL_SIGN_ANYWHERE },

    UNICODE("UTF8", 1), UNICODE("UTF16", 2), UNICODE("UTF32", 4),

    /* Only targets of conversions. */
    { "ZDF", NULL,  FAMILY_NONE,          &codec_zoned },
    { "ZDC", NULL,  FAMILY_NONE,          &codec_zoned_c },
    { "PDC", NULL,  FAMILY_NONE,          &codec_packed },
    { "PDF", NULL,  FAMILY_NONE,          &codec_packed_f },

    /* name   alias  bytes storage           year digits, year last, indicators, packs */
    Y2("Y2T", NULL,  3, 6, DATE_ZONED,       2, false, true),
    Y2("Y2W", NULL,  3, 6, DATE_ZONED,       2, true,  true),
    Y2("Y2U", NULL,  2, 3, DATE_PACKED_ODD,  2, false),
    Y2("Y2X", NULL,  2, 3, DATE_PACKED_ODD,  2, true),
    Y2("Y2V", NULL,  3, 4, DATE_PACKED_EVEN, 2, false),
    Y2("Y2Y", NULL,  3, 4, DATE_PACKED_EVEN, 2, true),
    Y2("Y2C", "Y2Z", 2, 2, DATE_ZONED,       2),
    Y2("Y2S", NULL,  2, 2, DATE_ZONED,       2, false, true),
    Y2("Y2P", NULL,  2, 2, DATE_PACKED_EVEN, 2),
    Y2("Y2D", NULL,  1, 1, DATE_NIBBLES,     2),
    Y2("Y2B", NULL,  1, 1, DATE_BINARY,      2),
    IN_ITEMS("Y4T",  7, 8, DATE_ZONED,       4, false, true),
    IN_ITEMS("Y4W",  7, 8, DATE_ZONED,       4, true,  true),
    IN_ITEMS("Y4U",  4, 4, DATE_PACKED_ODD,  4, false),
    IN_ITEMS("Y4X",  4, 4, DATE_PACKED_ODD,  4, true),
    IN_ITEMS("Y4V",  5, 5, DATE_PACKED_EVEN, 4, false),
    IN_ITEMS("Y4Y",  5, 5, DATE_PACKED_EVEN, 4, true),
    IN_ITEMS("Y2TP", 3, 6, DATE_ZONED,       2, false, true,  true),
    IN_ITEMS("Y2WP", 3, 6, DATE_ZONED,       2, true,  true,  true),
    IN_ITEMS("Y2UP", 2, 3, DATE_PACKED_ODD,  2, false, false, true),
    IN_ITEMS("Y2XP", 2, 3, DATE_PACKED_ODD,  2, true,  false, true),
    IN_ITEMS("Y2VP", 3, 4, DATE_PACKED_EVEN, 2, false, false, true),
    IN_ITEMS("Y2YP", 3, 4, DATE_PACKED_EVEN, 2, true,  false, true),
    IN_ITEMS("Y2PP", 2, 2, DATE_PACKED_EVEN, 2, false, false, true),
    IN_ITEMS("Y2DP", 1, 1, DATE_NIBBLES,     2, false, false, true),

    STAMP("DT1", codec_smf_date, 4, "4MD"),
    STAMP("DT2", codec_smf_date, 4, "4M"),
    STAMP("DT3", codec_smf_date, 4, "4J"),
    STAMP("DC1", codec_tod, 8, "4MD"),
    STAMP("DC2", codec_tod, 8, "4M"),
    STAMP("DC3", codec_tod, 8, "4J"),
    STAMP("DE1", codec_extended_tod, 8, "4MD"),
    STAMP("DE2", codec_extended_tod, 8, "4M"),
    STAMP("DE3", codec_extended_tod, 8, "4J"),
    STAMP("TM1", codec_smf_time, 4, "hms"),
    STAMP("TM2", codec_smf_time, 4, "hm"),
    STAMP("TM3", codec_smf_time, 4, "h"),
    STAMP("TM4", codec_smf_time, 4, "hmsc"),
    STAMP("TC1", codec_tod, 8, "hms"),
    STAMP("TC2", codec_tod, 8, "hm"),
    STAMP("TC3", codec_tod, 8, "h"),
    STAMP("TC4", codec_tod, 8, "hmsc"),
    STAMP("TE1", codec_extended_tod, 8, "hms"),
    STAMP("TE2", codec_extended_tod, 8, "hm"),
    STAMP("TE3", codec_extended_tod, 8, "h"),
    STAMP("TE4", codec_extended_tod, 8, "hmsc"),

    /* Those of Micro Focus, and of COBOL on Linux.  They and the rest come last, since format_name stops at them. */
    { "C5",   NULL, FAMILY_SIGNED_BINARY, &codec_native,   { 1, 8 },   { 1, 8 },   { 1, 8 },  UP_TO(8),
      .foreign = true, .is_unsigned = true },
    { "S5",   NULL, FAMILY_SIGNED_BINARY, &codec_native,   { 1, 8 },   { 1, 8 },   { 1, 8 },  UP_TO(8),
      .foreign = true },
    { "CX",   NULL, FAMILY_BINARY,        &codec_unsigned, { 1, 256 }, { 1, 256 }, { 1, 8 },  UP_TO(8),
      .foreign = true },
    { "SB",   NULL, FAMILY_SIGNED_BINARY, &codec_signed,   { 1, 256 }, { 1, 256 }, { 1, 8 },  UP_TO(8),
      .foreign = true },
    { "C6",   NULL, FAMILY_DECIMAL,       &codec_signless, { 1, 255 }, { 1, 255 }, { 1, 15 }, UP_TO(15),
      .foreign = true, .is_unsigned = true },
    { "IEEE", NULL, FAMILY_IEEE,          &codec_ieee,     { 4, 8, true }, { 4, 8, true }, { 4, 8, true }, OF(4, 8, 8),
      .foreign = true },

    /* Those of other programs. */
    { "D1",   .unbuilt = true }, { "D2",    .unbuilt = true }, { "FD",    .unbuilt = true },
    { "Y2ID", .unbuilt = true }, { "Y2IP",  .unbuilt = true },
};
/* clang-format on */

/* DFSORT's name for a format that Micro Focus calls NAME, or NULL. */
static const char *synonym_of(const char *name)
{
    static const char *const synonyms[][2] = { { "NU", "ZD" }, { "TI", "ZD" }, { "LI", "CLO" } };
    for (size_t i = 0; i < COUNT_OF(synonyms); i++)
        if (strcmp(synonyms[i][0], name) == 0)
            return synonyms[i][1];
    return NULL;
}

const struct format *format_find(const char *name)
{
    for (const struct format *format = formats; format < formats + COUNT_OF(formats); format++)
        if (strcmp(format->name, name) == 0 || (format->alias && strcmp(format->alias, name) == 0))
            return format;
    return synonym_of(name) ? format_find(synonym_of(name)) : NULL;
}

bool format_name_is_foreign(const char *name)
{
    const struct format *format = format_find(name);
    return format && (format->foreign || synonym_of(name));
}

const char *format_name(size_t index)
{
    return index < COUNT_OF(formats) && !formats[index].unbuilt && !formats[index].foreign
               ? formats[index].name
               : NULL;
}

bool field_is_number(const struct field *field)
{
    const struct format *format = field->format;
    return lengths_allow(format->as_number, field->length) &&
           (format->family != FAMILY_FLOAT || field->length % 4 == 0);
}

const uint8_t *format_collation(const struct format *format, const struct dialect *dialect)
{
    if (format->family == FAMILY_ALTERNATE || (format->family == FAMILY_CHARACTER && dialect->chalt))
        return dialect->alternate;
    if (format->family == FAMILY_ASCII_ORDER)
        return dialect->charset->to_latin1;
    return dialect->collate_ebcdic ? dialect->charset->ebcdic_ranks : NULL;
}

struct field_text field_text(const struct field *field)
{
    struct field_text out;
    const char *comma = field->format ? "," : "", *name = field->format ? field->format->name : "";
    if (field->parsed)
        snprintf(out.text, sizeof out.text, "%%n%s%s", comma, name);
    else
        snprintf(out.text, sizeof out.text, "%zu,%zu%s%s", field->offset + 1, field->length, comma, name);
    return out;
}

bool field_bad_value(const struct field *field, const uint8_t *bytes, uint64_t origin, struct diag *diag)
{
    diag_record(diag, origin, ICE185A, "DATA EXCEPTION (0C7) - field %s holds %s, which is not valid %s",
                field_text(field).text, hex_text(bytes, field->length).text, field->format->name);
    diag->place = field->place;
    return diag_advise(diag,
                       "Check the position, length and format, and --charset. A NUM test in INCLUDE or OMIT "
                       "keeps such records out.");
}
