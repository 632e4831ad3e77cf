/* source.c - lines as editors save them: with a byte order mark, CRLF, NEL, or an end mark after the last. */
#include "config.h"

#include "cards/source.h"

#include "base/record.h"
#include "base/text.h"
#include "base/utf8.h"

#define UTF8_NEXT_LINE "\xC2\x85" /* what iconv makes of the line end of z/OS */
#define EBCDIC_BLANK 0x40
#define UTF16_START 3 /* UTF-16 has a NUL by this offset, even after a byte order mark */

/* Refuses EBCDIC and UTF-16.  Any cards hold an ASCII blank or comma, but in EBCDIC they have neither, and
 * hold X'40'. */
static bool check_text(const char *name, struct span text, struct diag *diag)
{
    const bool ebcdic = !memchr(text.data, ' ', text.length) && !memchr(text.data, ',', text.length) &&
                        memchr(text.data, EBCDIC_BLANK, text.length);
    const uint8_t *nul = memchr(text.data, 0, text.length);
    if (!ebcdic && !nul)
        return true;
    if (!ebcdic && nul - text.data > UTF16_START)
        return diag_fail(diag, SST004A, "%s is not text: byte %td is a NUL, X'00'", name,
                         nul - text.data + 1);
    diag_fail(diag, SST004A, "%s is not UTF-8 text: it starts %s", name,
              hex_text(text.data, size_min(text.length, 8)).text);
    return diag_advise(diag, ebcdic ? "Cards are text even when the data is EBCDIC: transfer them as text."
                                    : "Save the cards as UTF-8, and not as UTF-16 or \"Unicode\".");
}

/* Refuses a file of 80-column cards that has no line ends, since only its first card would be read. */
static bool check_one_card(const struct card *card, struct diag *diag)
{
    const char *rest = utf8_skip(card->text, CARD_COLUMNS);
    if (text_is_blank(rest) || card_place(card, rest, rest + strlen(rest)).width % CARD_COLUMNS != 0)
        return true;
    diag_fail(diag, SST004A, "%s is cards of %d columns with no line ends between them", card->source,
              CARD_COLUMNS);
    return diag_advise(diag, "Transfer it as text, or put each card on a line of its own.");
}

/* Drops the delimiter that ended the cards in their JCL, if nothing comes after it.  An IDCAMS comment starts
 * with the same two characters, and is kept. */
static void drop_delimiter(struct source *source, size_t first)
{
    for (size_t count = source->cards.count; count > first; count--) {
        const char *text = source->cards.items[count - 1]->text;
        if (strncmp(text, "/*", 2) == 0 && (!text[2] || text[2] == ' ') && !strstr(text, "*/"))
            source->cards.count = count - 1;
        else if (!text_is_blank(text) && !(strncmp(text, "//", 2) == 0 && text_is_blank(text + 2)))
            break;
    }
}

/* Ends the line at *REST, which moves to the next one. */
static void cut_line(char **rest)
{
    char *end = *rest;
    while (*(end += strcspn(end, "\r\n\xC2")) == '\xC2' && !text_starts(end, UTF8_NEXT_LINE))
        end++;
    *rest = end + (*end == '\r');
    *rest += text_starts(*rest, UTF8_NEXT_LINE) ? strlen(UTF8_NEXT_LINE) : **rest == '\n';
    *end = 0;
}

bool source_add(struct source *source, struct arena *arena, const char *name, struct span text,
                struct diag *diag)
{
    if (!check_text(name, text, diag))
        return false;
    if ((source->size += text.length) > MAX_SOURCE_SIZE)
        return diag_fail(diag, SST013A, "with %s, the cards have more than %zu MiB", name,
                         MAX_SOURCE_SIZE / MIB);
    text.length = trimmed_length(text.data, text.length, END_OF_FILE_MARK);
    char *rest = arena_text(arena, (const char *)text.data, text.length);
    const size_t first = source->cards.count;
    for (size_t number = 1; *rest; number++) {
        if (text_starts(rest, UTF8_BYTE_ORDER_MARK))
            rest += strlen(UTF8_BYTE_ORDER_MARK);
        if (source->cards.count == MAX_SOURCE_LINES)
            return diag_fail(diag, SST013A, "%s:%zu: there are more than %d lines", name, number,
                             MAX_SOURCE_LINES);
        struct card *card = NEW(arena, struct card);
        *card = (struct card){ name, rest, number };
        *LIST_ADD(arena, source->cards) = card;
        cut_line(&rest);
        if (strlen(card->text) > MAX_FIXED_LRECL)
            return diag_fail(diag, SST013A, "%s:%zu: the line has more than %d bytes", name, number,
                             MAX_FIXED_LRECL);
    }
    if (!source->free_form && source->cards.count == first + 1 &&
        !check_one_card(source->cards.items[first], diag))
        return false;
    drop_delimiter(source, first);
    return true;
}

/* Counts the characters from *AT, which moves past them, up to END or the end of the line.  A line may have
 * thousands of items and is counted again for each, so ASCII is counted eight bytes at a time. */
static uint32_t count_columns(const char **at, const char *end)
{
    uint32_t count = 0;
    end = *at + strnlen(*at, *at < end ? (size_t)(end - *at) : 0);
    while (*at < end) {
        uint64_t word = UINT64_MAX;
        if (end - *at >= (ptrdiff_t)sizeof word)
            memcpy(&word, *at, sizeof word);
        if (word & UINT64_C(0x8080808080808080)) {
            utf8_next(at);
            count++;
        } else {
            *at += sizeof word;
            count += sizeof word;
        }
    }
    return count;
}

struct place card_place(const struct card *card, const char *start, const char *end)
{
    const char *at = card->text;
    const uint32_t column = 1 + count_columns(&at, start);
    return (struct place){ card, column, count_columns(&at, end) };
}

void vcomplain(struct diag *diag, struct place place, enum message message, const char *advice,
               const char *format, va_list arguments)
{
    if (diag_failed(diag))
        return;
    diag_vfail(diag, message, format, arguments);
    diag_advise(diag, "%s", advice ? advice : "");
    diag->place = place;
}

void complain(struct diag *diag, struct place place, enum message message, const char *advice,
              const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    vcomplain(diag, place, message, advice, format, arguments);
    va_end(arguments);
}

void warn_at(struct log *log, struct place place, enum message message, const char *advice,
             const char *format, ...)
{
    struct diag warning = { NO_MESSAGE };
    va_list arguments;
    va_start(arguments, format);
    vcomplain(&warning, place, message, advice, format, arguments);
    va_end(arguments);
    log_diag(log, &warning);
}
