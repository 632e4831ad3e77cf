/* phrases.c - what the reader could work out from the card is spelt out: where a field ends, and what a
 * symbol or DATE1-30 stands for.  An item that computes something is quoted, since its card says it best. */
#include "config.h"

#include "check/phrases.h"

#include "base/utf8.h"

static const char *as_typed(struct arena *arena, struct place place)
{
    const char *start = place.card ? utf8_skip(place.card->text, place.column - 1) : "";
    return arena_text(arena, start, (size_t)(utf8_skip(start, place.width) - start));
}

const char *phrase_columns(struct arena *arena, size_t offset, size_t length)
{
    return length == 0   ? arena_format(arena, "%zu-end", offset + 1)
           : length == 1 ? arena_format(arena, "%zu", offset + 1)
                         : arena_format(arena, "%zu-%zu", offset + 1, offset + length);
}

const char *phrase_bytes(struct arena *arena, size_t offset, size_t length)
{
    return arena_format(arena, "byte%s %s", length == 1 ? "" : "s", phrase_columns(arena, offset, length));
}

const char *phrase_field(struct arena *arena, const struct field *field)
{
    const char *typed = as_typed(arena, field->place);
    const int name_length = (int)strcspn(typed, ",;");
    if (field->parsed)
        return arena_format(arena, "the parsed field %.*s", name_length, typed);
    const char *bytes = phrase_bytes(arena, field->offset, field->length);
    return field->place.definition ? arena_format(arena, "%.*s (%s)", name_length, typed, bytes) : bytes;
}

const char *phrase_typed_field(struct arena *arena, const struct field *field)
{
    static const char *const words[][2] = {
        { "CH", "characters" },
        { "SS", "characters" },
        { "ZD", "zoned decimal" },
        { "PD", "packed decimal" },
        { "BI", "unsigned binary" },
        { "FI", "signed binary" },
        { "C5", "unsigned little-endian binary" },
        { "S5", "signed little-endian binary" },
        { "C6", "packed decimal with no sign" },
        { "IEEE", "IEEE floating point" },
    };
    const char *format = field->format->name;
    for (size_t i = 0; i < COUNT_OF(words); i++)
        format = format_is(field->format, words[i][0]) ? words[i][1] : format;
    return arena_format(arena, "%s as %s", phrase_field(arena, field), format);
}

const char *phrase_string(struct arena *arena, const struct charset *charset, struct span bytes)
{
    char *text = arena_alloc(arena, 2 * bytes.length + 1), *to = text;
    for (size_t i = 0; i < bytes.length; i++) {
        const uint32_t code = charset->unicode[bytes.data[i]];
        if (code < ' ' || code > '~')
            return arena_format(arena, "%s", hex_text(bytes.data, bytes.length).text);
        if (code == '\'')
            *to++ = '\'';
        *to++ = (char)code;
    }
    return arena_format(arena, "C'%s'", text);
}

static const char *phrase_constant(struct arena *arena, const struct charset *charset,
                                   const struct constant *constant)
{
    if (constant->kind == CONSTANT_CHARACTERS)
        return phrase_string(arena, charset, constant->bytes);
    if (constant->kind == CONSTANT_HEX)
        return arena_format(arena, "%s", hex_text(constant->bytes.data, constant->bytes.length).text);
    if (constant->kind == CONSTANT_DECIMAL && constant->bytes.length <= MAX_DIGITS)
        return arena_format(arena, "%s", number_text(number_value(constant->number)).text);
    return as_typed(arena, constant->place);
}

static const char *phrase_relation(const struct cond *cond)
{
    static const char *const comparisons[] = {
        [OUTCOME_BELOW] = "is below",
        [OUTCOME_BELOW | OUTCOME_EQUAL] = "is at most",
        [OUTCOME_EQUAL] = "is",
        [OUTCOME_UNEQUAL] = "is not",
        [OUTCOME_ABOVE | OUTCOME_EQUAL] = "is at least",
        [OUTCOME_ABOVE] = "is above",
    };
    static const char *const masks[] = {
        [OUTCOME_BELOW] = "has none of the bits",
        [OUTCOME_BELOW | OUTCOME_EQUAL] = "lacks some of the bits",
        [OUTCOME_EQUAL] = "has some but not all of the bits",
        [OUTCOME_UNEQUAL] = "has all or none of the bits",
        [OUTCOME_ABOVE | OUTCOME_EQUAL] = "has some of the bits",
        [OUTCOME_ABOVE] = "has all the bits",
    };
    const bool holds = cond->outcomes == OUTCOME_EQUAL;
    if (cond->kind == COND_MASK)
        return masks[cond->outcomes];
    if (cond->kind == COND_REGEX)
        return "matches";
    if (cond->field.format->family != FAMILY_SUBSTRING)
        return comparisons[cond->outcomes];
    if (cond->constant.bytes.length > cond->field.length)
        return holds ? "is part of" : "is no part of";
    return holds ? "contains" : "does not contain";
}

const char *phrase_test(struct arena *arena, const struct charset *charset, const struct cond *cond)
{
    static const char *const sets[] = {
        [SET_UPPER] = "all capitals",
        [SET_LOWER] = "all small letters",
        [SET_UPPER | SET_LOWER] = "all letters",
        [SET_DIGITS] = "a valid number",
        [SET_UPPER | SET_DIGITS] = "all capitals and digits",
        [SET_LOWER | SET_DIGITS] = "all small letters and digits",
        [SET_UPPER | SET_LOWER | SET_DIGITS] = "all letters and digits",
    };
    if (cond->kind == COND_ALL || cond->kind == COND_NONE)
        return cond->kind == COND_ALL ? "always" : "never";
    const char *other = cond->kind == COND_FIELD ? phrase_typed_field(arena, &cond->other)
                        : cond->set              ? sets[cond->set]
                                                 : phrase_constant(arena, charset, &cond->constant);
    const char *tested =
        cond->kind == COND_INPUT ? "the number of the input" : phrase_typed_field(arena, &cond->field);
    return arena_format(arena, "%s %s %s", tested, phrase_relation(cond), other);
}

const char *phrase_item(struct arena *arena, const struct charset *charset, const struct item *item)
{
    if (item->kind == ITEM_FUNCTION) {
        const char *typed = as_typed(arena, item->place), *colon = item->column ? strchr(typed, ':') : NULL;
        return arena_format(arena, "the result of %s", colon ? colon + 1 : typed);
    }
    if (item->kind == ITEM_FIELD)
        return arena_format(arena, "%s%s%s", phrase_field(arena, &item->field),
                            item->translation ? " translated by " : "",
                            item->translation ? item->translation->name : "");
    if (all_bytes_are(item->constant.data, item->constant.length, charset->blank))
        return "blank";
    const char *constant = phrase_string(arena, charset, item->constant);
    return item->repeat > 1 ? arena_format(arena, "%s, %zu times", constant, item->repeat) : constant;
}
