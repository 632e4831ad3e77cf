/* collator.c - ICU is loaded on demand, since linking it would double the start of every step.
 *
 * Text loses its trailing blanks first.  Otherwise an accented word, which has less room left for them in
 * UTF-8, would sort as the shorter, and two spellings of one word would differ. */
#include "config.h"

#include "field/collator.h"

#include <ctype.h>
#include <fnmatch.h>
#include <unicode/ucol.h>
#include <unicode/uenum.h>
#include <unicode/utf8.h>

#include "base/utf8.h"
#include "field/codecs.h"
#include "os/library.h"

/* ICU's headers add its major version to each name. */
#define QUOTED(name) #name
#define FUNCTION(member, name)                                                                               \
    {                                                                                                        \
        QUOTED(name), &collator->member                                                                      \
    }
#define SONAME "libicui18n.so." U_ICU_VERSION_SHORT

#define DEFAULT_COLLKEY "UCA600"
#define ICU_MEMORY (5 * MIB) /* the pages of its code and tables that a collator touches */

struct collator {
    struct arena *arena;
    const char *collkey, *version;
    struct place place;
    UCollator *icu; /* NULL until it is opened */
    __typeof__(ucol_open) *open;
    __typeof__(ucol_close) *close;
    __typeof__(ucol_getLocaleByType) *locale;
    __typeof__(ucol_getKeywordValuesForLocale) *keywords;
    __typeof__(uenum_next) *next_keyword;
    __typeof__(uenum_close) *close_keywords;
    __typeof__(ucol_getVersion) *rules_version;
    __typeof__(ucol_getSortKey) *sort_key;
    __typeof__(ucol_strcoll) *compare;
};

/* The parts of IBM's collation names that are settings, as keywords of ICU. */
static const char *const settings[][2] = {
    { "S1", "colStrength=primary" },
    { "S2", "colStrength=secondary" },
    { "S3", "colStrength=tertiary" },
    { "S4", "colStrength=quaternary" },
    { "SI", "colStrength=identical" },
    { "CU", "colCaseFirst=upper" },
    { "CL", "colCaseFirst=lower" },
    { "CX", "colCaseFirst=no" },
    { "EO", "colCaseLevel=yes" },
    { "EX", "colCaseLevel=no" },
    { "AS", "colAlternate=shifted" },
    { "AN", "colAlternate=non-ignorable" },
    { "FO", "colBackwards=yes" },
    { "FX", "colBackwards=no" },
    { "DO", "colNumeric=yes" },
    { "DX", "colNumeric=no" },
    { "NO", "" },
    { "NX", "" }, /* text is always normalized */
    { "HX", "" },
    { "LROOT", "" },
};

/* Four key bytes to a byte serve all but some dozens of ligatures and fractions. */
static size_t unicode_key_length(const struct field *field)
{
    return 4 * field->length + 8;
}

const struct codec codec_unicode = { .key_length = unicode_key_length };

struct collator *collator_create(struct arena *arena, const char *collkey, struct place place)
{
    struct collator *collator = NEW(arena, struct collator);
    *collator = (struct collator){ arena, collkey ? collkey : DEFAULT_COLLKEY, .place = place };
    return collator;
}

static const char *setting_for(const char *part)
{
    for (size_t i = 0; i < COUNT_OF(settings); i++)
        if (strcmp(settings[i][0], part) == 0)
            return settings[i][1];
    return NULL;
}

/* UCA600_LDE_RCH_KPHONEBOOK is de__CH@collation=phonebook.  NULL if COLLKEY is no such name. */
static const char *locale_for(struct arena *arena, const char *collkey)
{
    static const char letters[] = "LZRV"; /* language, script, region and variant */
    const char *names[] = { "", "", "", "" }, *keywords = "colNormalization=yes";
    char *rest = arena_format(arena, "%s", collkey);
    if (fnmatch("UCA@(600|410|400R1)", strsep(&rest, "_"), FNM_EXTMATCH) != 0)
        return NULL;
    for (char *part; (part = strsep(&rest, "_"));) {
        const char *setting = setting_for(part), *letter = strlen(part) > 2 ? strchr(letters, *part) : NULL;
        for (char *c = part + (*part != 0); *c; c++)
            *c = (char)tolower((unsigned char)*c);
        if (setting && !*setting)
            continue;
        if (letter)
            names[letter - letters] = part + 1;
        else if (setting || (*part == 'K' && part[1]))
            keywords = arena_format(arena, "%s;%s%s", keywords,
                                    setting ? "" : "collation=", setting ? setting : part + 1);
        else
            return NULL;
    }
    return arena_format(arena, "%s%s%s%s%s%s%s@%s", names[0], *names[1] ? "_" : "", names[1],
                        *names[2] || *names[3] ? "_" : "", names[2], *names[3] ? "_" : "", names[3],
                        keywords);
}

static void close_collator(void *resource)
{
    const struct collator *collator = resource;
    collator->close(collator->icu);
}

static bool has_keyword(const struct collator *collator, const char *locale, const char *keyword)
{
    UErrorCode status = U_ZERO_ERROR;
    UEnumeration *known = collator->keywords("collation", locale, false, &status);
    const size_t length = strcspn(keyword, ";");
    bool found = false;
    for (const char *name; !found && known && (name = collator->next_keyword(known, NULL, &status));)
        found = strlen(name) == length && strncmp(name, keyword, length) == 0;
    collator->close_keywords(known);
    return found;
}

/* ICU gives the root order, and no error, for a language or a keyword that it does not know. */
static bool is_known(const struct collator *collator, UCollator *icu, const char *locale)
{
    UErrorCode status = U_ZERO_ERROR;
    const char *valid = collator->locale(icu, ULOC_VALID_LOCALE, &status),
               *keyword = strstr(locale, "collation=");
    if (U_FAILURE(status) || !valid)
        return false;
    const bool is_root = !*valid || *valid == '@' || strncmp(valid, "root", 4) == 0;
    return (*locale == '@' || !is_root) &&
           (!keyword || has_keyword(collator, locale, keyword + strlen("collation=")));
}

static bool load(struct collator *collator, struct diag *diag)
{
    const struct library_function functions[] = {
        FUNCTION(open, ucol_open),
        FUNCTION(close, ucol_close),
        FUNCTION(locale, ucol_getLocaleByType),
        FUNCTION(keywords, ucol_getKeywordValuesForLocale),
        FUNCTION(next_keyword, uenum_next),
        FUNCTION(close_keywords, uenum_close),
        FUNCTION(rules_version, ucol_getVersion),
        FUNCTION(sort_key, ucol_getSortKey),
        FUNCTION(compare, ucol_strcoll),
    };
    const char *problem = library_load(SONAME, functions, COUNT_OF(functions));
    if (!problem)
        return true;
    diag_fail(diag, SST060A, "a Unicode field needs ICU: %s", problem);
    return diag_advise(diag, "Install the package that has " SONAME
                             ". In Debian it is libicu" U_ICU_VERSION_SHORT ".");
}

bool collator_open(struct collator *collator, const struct field *field, struct diag *diag)
{
    if (field->length % field->format->code_unit != 0)
        return diag_at(diag, field->place, ICE017A,
                       "the length of a %s field counts bytes, and is a multiple of %u", field->format->name,
                       field->format->code_unit);
    if (collator->icu)
        return true;
    if (!load(collator, diag))
        return false;
    const char *locale = locale_for(collator->arena, collator->collkey);
    UErrorCode status = U_ZERO_ERROR;
    UCollator *icu = locale ? collator->open(locale, &status) : NULL;
    if (status == U_MEMORY_ALLOCATION_ERROR)
        arena_exhausted(collator->arena);
    if (!icu || !is_known(collator, icu, locale)) {
        collator->close(icu);
        diag_at(diag, collator->place, SST002A, "COLLKEY=%s is not supported", collator->collkey);
        return diag_advise(
            diag, "Write UCA600, and then any language, region and keyword behind their letters, as in "
                  "UCA600_LSV or UCA600_LDE_RDE_KPHONEBOOK.");
    }
    collator->icu = icu;
    arena_defer(collator->arena, close_collator, collator);
    arena_charge(collator->arena, ICU_MEMORY);
    UVersionInfo version;
    collator->rules_version(icu, version);
    collator->version = arena_format(collator->arena, "%s, ICU " U_ICU_VERSION_SHORT ", RULES %u.%u.%u.%u",
                                     collator->collkey, version[0], version[1], version[2], version[3]);
    return true;
}

const char *collator_version(const struct collator *collator)
{
    return collator->version;
}

static uint32_t next_code(size_t code_unit, struct span text, size_t *at)
{
    if (code_unit == 1 && text.data[*at] >= 0x80) {
        UChar32 code;
        int32_t index = (int32_t)*at;
        U8_NEXT_OR_FFFD(text.data, index, (int32_t)text.length, code);
        *at = (size_t)index;
        return (uint32_t)code;
    }
    *at += code_unit;
    const uint32_t code = (uint32_t)load_be(text.data + *at - code_unit, code_unit);
    return code_unit == 4 && (code > 0x10FFFF || U_IS_SURROGATE(code)) ? UTF8_INVALID : code;
}

/* Gives the count of UNITS, without trailing blanks and zeros. */
static int32_t to_utf16(const struct format *format, struct span text, UChar units[MAX_UNICODE_FIELD])
{
    int32_t count = 0;
    for (size_t at = 0; at + format->code_unit <= text.length;) {
        const uint32_t code = next_code(format->code_unit, text, &at);
        if (code > 0xFFFF)
            units[count++] = (UChar)(0xD7C0 + (code >> 10));
        units[count++] = (UChar)(code > 0xFFFF ? 0xDC00 + (code & 0x3FF) : code);
    }
    while (count > 0 && (units[count - 1] == ' ' || units[count - 1] == 0))
        count--;
    return count;
}

/* ICU's key ends in its only zero, so more zeros keep the order. */
bool collator_key(const struct collator *collator, const struct format *format, struct span text,
                  uint8_t *key, size_t length)
{
    UChar units[MAX_UNICODE_FIELD];
    const int32_t count = to_utf16(format, text, units);
    const size_t used = (size_t)collator->sort_key(collator->icu, units, count, key, (int32_t)length);
    memset(key + size_min(used, length), 0, size_less(length, used));
    return used > 0 && used <= length;
}

int collator_compare(const struct collator *collator, const struct format *a_format, struct span a,
                     const struct format *b_format, struct span b)
{
    UChar left[MAX_UNICODE_FIELD], right[MAX_UNICODE_FIELD];
    const int32_t left_count = to_utf16(a_format, a, left), right_count = to_utf16(b_format, b, right);
    return collator->compare(collator->icu, left, left_count, right, right_count);
}
