/* ebcdic.c - ASCII has digits, capitals and then small letters; EBCDIC has them the other way round.
 *
 * So C'A' to C'Z' is the same range in both, and C'A' to C'9' is not.  Rather than list such cases, a range
 * is tried in both orders on every letter and digit, at the first place where its ends differ. */
#include "config.h"

#include "check/ebcdic.h"

#define PROBES "0123456789ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz"

/* The shorter is padded with blanks. */
static int compare(struct span a, struct span b, const struct charset *charset, bool in_ebcdic)
{
    for (size_t i = 0; i < size_max(a.length, b.length); i++) {
        const uint8_t x = i < a.length ? a.data[i] : charset->blank,
                      y = i < b.length ? b.data[i] : charset->blank;
        if (x != y)
            return in_ebcdic ? charset->ebcdic_ranks[x] - charset->ebcdic_ranks[y] : x - y;
    }
    return 0;
}

bool ebcdic_swaps(struct span a, struct span b, const struct charset *charset)
{
    return compare(a, b, charset, false) < 0 && compare(a, b, charset, true) > 0;
}

/* Whether TERM is an end of a range of characters in FIELD. */
static bool bounds(const struct cond *term, const struct field *field)
{
    return term->kind == COND_CONSTANT && term->constant.kind == CONSTANT_CHARACTERS &&
           term->outcomes != OUTCOME_EQUAL && term->outcomes != OUTCOME_UNEQUAL &&
           (term->field.format->family == FAMILY_CHARACTER || term->field.format->family == FAMILY_BINARY) &&
           term->field.offset == field->offset;
}

/* Whether VALUE satisfies those terms of LIST that bound FIELD. */
static bool passes(const struct cond *list, const struct field *field, struct span value,
                   const struct charset *charset, bool in_ebcdic)
{
    const bool any = list->kind == COND_OR;
    for (size_t i = 0; i < list->terms.count; i++) {
        const struct cond *term = list->terms.items[i];
        if (!bounds(term, field))
            continue;
        const bool holds =
            term->outcomes & outcome_of(compare(value, term->constant.bytes, charset, in_ebcdic));
        if (holds == any)
            return any;
    }
    return !any;
}

static bool has_letter(struct span text, const struct charset *charset)
{
    for (size_t i = 0; i < text.length; i++)
        if (in_character_set(SET_UPPER | SET_LOWER, charset, text.data[i]))
            return true;
    return false;
}

/* Whether TERM suggests that its field may hold letters.  A constant of digits suggests that it does not,
 * except in GE,C'0' and LT,C'0', which are z/OS's way to ask whether a field is numeric. */
static bool suggests_letters(const struct cond *term, const struct charset *charset)
{
    const struct span text = term->constant.bytes;
    return has_letter(text, charset) ||
           (all_bytes_are(text.data, text.length, charset->from_latin1['0']) &&
            (term->outcomes == OUTCOME_BELOW || term->outcomes == (OUTCOME_ABOVE | OUTCOME_EQUAL)));
}

struct witness ebcdic_range_witness(struct arena *arena, const struct cond *list, size_t index,
                                    const struct dialect *dialect)
{
    const struct charset *charset = dialect->charset;
    const struct field *field = &list->terms.items[index]->field;
    const struct span first = list->terms.items[index]->constant.bytes;
    struct witness none = { { NULL, 0 }, false };
    size_t common = first.length;
    bool letters = false;
    if (!bounds(list->terms.items[index], field))
        return none;
    for (size_t i = 0; i < list->terms.count; i++) {
        const struct cond *term = list->terms.items[i];
        if (!bounds(term, field))
            continue;
        if (i < index)
            return none;
        size_t same = 0;
        while (same < size_min(common, term->constant.bytes.length) &&
               first.data[same] == term->constant.bytes.data[same])
            same++;
        common = same;
        letters |= suggests_letters(term, charset);
    }
    const size_t at = common < size_min(first.length, field->length) ? common : 0;
    uint8_t *value = arena_copy(arena, first.data, at + 1);
    const struct span probe = { value, at + 1 };
    for (const char *c = PROBES; letters && *c; c++) {
        value[at] = dialect_byte(dialect, *c);
        const bool here = passes(list, field, probe, charset, false);
        if (here != passes(list, field, probe, charset, true))
            return (struct witness){ probe, here };
    }
    return none;
}
