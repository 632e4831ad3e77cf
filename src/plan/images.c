/* images.c - a DD of cards often repeats RECFM=FB,LRECL=80 from its JCL though its file was typed, and often
 * has no attributes though a step wrote it.  So unless FILEDATA is known, the bytes decide. */
#include "config.h"

#include "base/utf8.h"
#include "cards/source.h"
#include "dataset/label.h"
#include "plan/parts.h"

#define MOST_UTF8_BYTES 4
#define SEQUENCE_COLUMNS 8

/* The length of its records, or 0 if it holds none of a fixed length. */
static size_t image_length(const struct dd *dd, struct span text, uint8_t blank)
{
    if (dd->filedata == FILEDATA_TEXT || dd->recfm.text[0] == 'V' || text.length == 0)
        return 0;
    if (dd->filedata && dd->lrecl)
        return dd->lrecl;
    const size_t length = dd->lrecl ? dd->lrecl : CARD_COLUMNS;
    const bool has_lines = memchr(text.data, '\n', text.length) || memchr(text.data, '\r', text.length);
    if (has_lines || text.length % length != 0)
        return 0;
    /* A last card ends in blanks, or has one before its sequence number. */
    const uint8_t *end = text.data + text.length;
    return dd->lrecl || end[-1] == blank || end[-1 - SEQUENCE_COLUMNS] == blank ? length : 0;
}

/* Without the blanks, or the zeros, that pad it. */
static char *put_line(char *line, struct span image, const struct charset *charset)
{
    const size_t length =
        trimmed_length(image.data, trimmed_length(image.data, image.length, 0), charset->blank);
    for (size_t i = 0; i < length; i++) {
        const uint32_t code = charset->unicode[image.data[i]];
        line = utf8_put(line, charset->ebcdic && code == NEXT_LINE ? '\n' : code);
    }
    *line = '\n';
    return line + 1;
}

bool images_to_lines(struct arena *arena, const struct dd *dd, const struct charset *charset,
                     struct span *text, struct diag *diag)
{
    struct dd known = *dd;
    struct charset own = *charset;
    if (!label_complete(arena, &known, diag))
        return false;
    const bool is_ascii =
        memchr(text->data, ' ', text->length) || !memchr(text->data, own.blank, text->length);
    if ((known.charset || (own.ebcdic && is_ascii)) && !charset_load(&own, known.charset, diag))
        return false;

    const size_t length = image_length(&known, *text, own.blank);
    const bool is_data =
        known.filedata == FILEDATA_TEXT && !known.encoding && (known.written || (own.ebcdic && !is_ascii));
    if (length == 0 && !is_data)
        return true;
    const size_t prefix = known.filedata == FILEDATA_RECORD ? RDW_LENGTH : 0,
                 step = length ? length : text->length;
    char *lines = arena_alloc(arena, (MOST_UTF8_BYTES + 1) * text->length), *end = lines;
    for (size_t at = prefix; at < text->length; at += prefix + step)
        end = put_line(end, (struct span){ text->data + at, size_min(step, text->length - at) }, &own);
    *text = (struct span){ (const uint8_t *)lines, (size_t)(end - lines) };
    return true;
}
