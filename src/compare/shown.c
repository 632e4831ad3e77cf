/* shown.c - what is shown must tell two different values apart, so anything that a terminal would hide is
 * hex. */
#include "config.h"

#include "compare/shown.h"

#include "base/utf8.h"
#include "base/visible.h"
#include "show/screen.h"

#define DOTS "..."
#define LEAST_WIDTH 20
#define SOFT_HYPHEN 0xAD

/* The field with its sign and decimal point, or NULL if it is not a valid number.  A whole number may be an
 * account or a date, so it gets no commas. */
static const char *shown_number(const struct compared_side *side, const struct compared_field *item,
                                struct span data)
{
    struct arena *arena = side->setup->arena;
    const struct span bytes = compared_field_bytes(item, data);
    char *text =
        item->item && item->item->type >= COBOL_ZONED ? arena_alloc(arena, value_room(item->item) + 1) : NULL;
    struct number number;
    if (!text)
        return compared_field_read(side, item, data, &number)
                   ? arena_format(arena, "%s", number_text(number_value(number)).text)
                   : NULL;
    char *end = value_text(side->reader, item->item, bytes, text);
    if (!end)
        return NULL;
    *end = '\0';
    const size_t sign = *text == '-', whole = strspn(text + sign, "0123456789");
    return text[sign + whole] != '.'
               ? text
               : arena_format(arena, "%.*s%s%s", (int)sign, text, grouped_digits(text + sign, whole).text,
                              text + sign + whole);
}

static bool shows_plainly(uint32_t code)
{
    return code >= ' ' && (code < 0x7F || code > 0xA0) && code != SOFT_HYPHEN && code != UTF8_INVALID;
}

/* NULL if it is no text.  Where no code page is named, text is UTF-8. */
static const char *as_characters(const struct compared_side *side, struct span bytes)
{
    char *text = arena_alloc(side->setup->arena, 4 * bytes.length + 1), *end = text;
    for (size_t i = 0; i < bytes.length; i++) {
        if (side->setup->charset_name)
            end = utf8_put(end, side->setup->charset.unicode[bytes.data[i]]);
        else
            *end++ = (char)bytes.data[i];
    }
    for (const char *at = text; at < end;)
        if (!shows_plainly(utf8_next(&at)))
            return NULL;
    return visible(side->setup->arena, text);
}

static const char *quote(const struct compared_side *side, struct span data, struct byte_range range,
                         size_t focus, size_t width, bool hex)
{
    const size_t end = size_min(range.offset + range.length, data.length),
                 first = size_min(range.offset, end);
    const size_t room = (width - strlen("X''") - 2 * strlen(DOTS)) / (hex ? 2 : 1);
    const size_t start = size_min(focus >= first + room / 4 * 3 ? focus - room / 4 : first, end);
    const struct span shown = { data.data + start, size_min(end - start, room) };
    struct arena *arena = side->setup->arena;
    char *digits = arena_alloc(arena, 2 * shown.length + sizeof "X''");
    value_hex(shown, digits);
    const char *text = hex ? digits : as_characters(side, shown);
    return text ? arena_format(arena, hex ? "%s%s%s" : "%s'%s'%s", start > first ? DOTS : "", text,
                               start + shown.length < end ? DOTS : "")
                : NULL;
}

const char *shown_hex(const struct compared_side *side, struct span data, struct byte_range range,
                      size_t focus, size_t width)
{
    return quote(side, data, range, focus, width, true);
}

const char *shown_text(const struct compared_side *side, struct span data, struct byte_range range,
                       size_t focus, size_t width)
{
    const char *text = quote(side, data, range, focus, width, false);
    return text ? text : shown_hex(side, data, range, focus, width);
}

bool shown_is_plain(const struct compared_side *side, struct span data, size_t at)
{
    return at < data.length && shows_plainly(side->setup->charset.unicode[data.data[at]]);
}

const char *shown_field(const struct compared_side *side, const struct compared_field *item, struct span data,
                        size_t focus, size_t width)
{
    const char *number = shown_number(side, item, data);
    return number ? number
                  : (item->storage <= STORAGE_ZONED ? shown_text : shown_hex)(
                        side, data, compared_field_range(item), focus, width);
}

/* Text, with a dot for each byte that is none. */
static const char *shown_bytes(const struct compared_side *side, struct span data, size_t width)
{
    const struct charset *charset = &side->setup->charset;
    const struct byte_range range = { 0, trimmed_length(data.data, data.length, charset->blank) };
    const char *text = quote(side, data, range, 0, width, false);
    uint8_t *dotted = arena_copy(side->setup->arena, data.data, data.length);
    for (size_t i = 0; i < data.length; i++)
        dotted[i] = shown_is_plain(side, data, i) && charset->unicode[dotted[i]] < 0x80
                        ? dotted[i]
                        : charset->from_latin1['.'];
    return text ? text : quote(side, (struct span){ dotted, data.length }, range, 0, width, false);
}

const char *shown_record(const struct compared_side *side, struct record record, size_t width)
{
    const struct span data = side_data(side, record);
    const struct field_view *view = view_again(side, record);
    if (!side->setup->options->layout)
        return shown_bytes(side, data, width);
    const char *line = "";
    for (const struct compared_field *item = view->fields; item < view->fields + view->count; item++) {
        const struct span bytes = compared_field_bytes(item, data);
        struct compared_field trimmed = *item;
        if (item->storage == STORAGE_TEXT && !shown_number(side, item, data))
            trimmed.field.length = trimmed_length(bytes.data, bytes.length, side->setup->charset.blank);
        if (bytes.length == 0 || trimmed.field.length == 0)
            continue;
        const size_t room = size_less(width, utf8_length(line) + strlen("  " DOTS));
        const char *value = shown_field(side, &trimmed, data, 0, size_max(room, LEAST_WIDTH));
        if (utf8_length(value) > room)
            return arena_format(side->setup->arena, "%s " DOTS, line);
        line = arena_format(side->setup->arena, "%s%s%s", line, *line ? " " : "", value);
    }
    return *line ? line : "(blank)";
}
