/* encoding.c - reading goes through iconv, but for the bulk of UTF-8.  For writing, a table of 256 spellings
 * lets a record be refused while it is still known where it came from.  The table also does the writing,
 * unless the encoding has shift states or holds characters back: then one converter sees the whole file, in
 * order.
 *
 * Where the step's own page is multibyte there are no tables, and a second converter stands on its side.
 *
 * Between an EBCDIC file and a step in ASCII, the line end NL keeps its own byte, X'15'. */
#include "config.h"

#include "access/encoding.h"

#include <errno.h>
#include <wchar.h>

#include "base/utf8.h"

#define BYTE_ORDER_MARK 0xFEFF
#define SUBSTITUTE 0x1A
#define CHARACTERS_AT_ONCE 4096
#define SPELT_AT_ONCE 8 /* bytes spelt from the table before copy_ascii is tried again */
#define LONGEST_UTF8 4
#define LONGEST_SPELLING 16 /* with its escape sequences */

struct speller {
    const struct encoding *encoding;
    iconv_t converter; /* if the encoding has a state */
    iconv_t from_page; /* if the step's is multibyte */
};

/* False unless iconv converts all COUNT characters exactly.  With CODES NULL, it is flushed. */
static bool convert(iconv_t converter, const wchar_t *codes, size_t count, struct room *out)
{
    char *from = (char *)codes, *to = (char *)out->at;
    size_t in_left = count * sizeof *codes, out_left = room_left(out);
    const size_t inexact = iconv(converter, codes ? &from : NULL, &in_left, &to, &out_left);
    out->at = (uint8_t *)to;
    return inexact == 0;
}

/* What the converter, in the state that it is in, makes of *CODE; or with NULL, what it still owes. */
static struct spelling spell(iconv_t converter, const wchar_t *code, bool *exact)
{
    uint8_t bytes[2 * LONGEST_SPELLING];
    struct room out = { bytes, bytes + sizeof bytes };
    struct spelling spelling = { 0 };
    *exact = convert(converter, code, 1, &out);
    spelling.length = (uint8_t)size_min((size_t)(out.at - bytes), sizeof spelling.bytes);
    memcpy(spelling.bytes, bytes, spelling.length);
    return spelling;
}

/* Puts the converter in its initial shift state, past the mark that its first character brings out. */
static void pass_mark(iconv_t converter)
{
    iconv(converter, NULL, NULL, NULL, NULL);
    spell(converter, L" ", &(bool){ false });
}

static wchar_t character_of(const struct encoding *encoding, uint8_t byte)
{
    const uint32_t code = encoding->charset->unicode[byte];
    if (!encoding->ebcdic || encoding->charset->ebcdic)
        return (wchar_t)code;
    return (wchar_t)(byte == EBCDIC_NL ? NEXT_LINE : code == NEXT_LINE ? UTF8_INVALID : code);
}

static struct spelling spell_alone(struct encoding *encoding, iconv_t converter, wchar_t code)
{
    bool exact;
    pass_mark(converter);
    const struct spelling spelling = spell(converter, &code, &exact);
    if (!exact || code == UTF8_INVALID)
        return (struct spelling){ 0 };
    const struct spelling owed = spell(converter, NULL, &exact);
    encoding->has_state |= owed.length > 0;
    return spelling.length > 0 ? spelling : owed;
}

static void spell_all(struct encoding *encoding, iconv_t converter)
{
    uint8_t bytes[2 * LONGEST_SPELLING];
    struct room out = { bytes, bytes + sizeof bytes };
    convert(converter, L" ", 1, &out);
    const struct spelling blank = spell_alone(encoding, converter, L' ');
    encoding->mark.length =
        (uint8_t)size_min(size_less((size_t)(out.at - bytes), blank.length), sizeof encoding->mark.bytes);
    memcpy(encoding->mark.bytes, bytes, encoding->mark.length);
    encoding->has_byte_order = encoding->mark.length > 0 && blank.length > 1;
    encoding->ebcdic = blank.length == 1 && blank.bytes[0] == 0x40;

    /* For IBM's pages, iconv gives SUB for some characters that they lack, and reports nothing. */
    const struct spelling substitute = spell_alone(encoding, converter, SUBSTITUTE);
    for (size_t byte = 0; byte < 256; byte++) {
        const wchar_t code = character_of(encoding, (uint8_t)byte);
        const struct spelling spelling = spell_alone(encoding, converter, code);
        if (code == SUBSTITUTE || memcmp(&spelling, &substitute, sizeof spelling) != 0)
            encoding->spellings[byte] = spelling;
    }
    const struct spelling last = spell_alone(encoding, converter, 0x10FFFF);
    encoding->utf8 = last.length == 4 && memcmp(last.bytes, "\xF4\x8F\xBF\xBF", 4) == 0;
    encoding->keeps_ascii = !encoding->has_state;
    encoding->spells_all = true;
    for (size_t byte = 0; byte < 256; byte++) {
        const struct spelling *spelling = &encoding->spellings[byte];
        encoding->keeps_ascii &= byte >= 0x80 || (spelling->length == 1 && spelling->bytes[0] == byte);
        encoding->spells_all &= spelling->length > 0;
    }
}

const struct encoding *encoding_load(struct arena *arena, const struct dd *dd, const struct charset *charset,
                                     struct diag *diag)
{
    struct encoding *encoding = NEW(arena, struct encoding);
    *encoding = (struct encoding){ dd->encoding, charset };
    iconv_t converter = iconv_open(charset_iconv_name(dd->encoding).text, "WCHAR_T");
    if ((intptr_t)converter == -1) {
        diag_fail(diag, SST009A, "%s: unknown ENCODING=%s", dd->name, dd->encoding);
        diag_advise(diag, "Use a name that `iconv -l` lists, such as UTF-8, UTF-16, CP1252 or IBM-1047.");
        return NULL;
    }
    spell_all(encoding, converter);
    iconv_close(converter);
    if (charset->multibyte) {
        encoding->has_state = encoding->spells_all = true;
        encoding->utf8 = false;
    }
    return encoding;
}

static void close_converter(void *converter)
{
    iconv_close(converter);
}

/* Between encodings that iconv has opened before. */
static iconv_t open_converter(struct arena *arena, const char *to, const char *from)
{
    iconv_t converter = iconv_open(to, from);
    if ((intptr_t)converter == -1)
        arena_exhausted(arena);
    arena_defer(arena, close_converter, converter);
    return converter;
}

struct speller *speller_create(struct arena *arena, const struct encoding *encoding)
{
    struct speller *speller = NEW(arena, struct speller);
    speller->encoding = encoding;
    if (!encoding->has_state)
        return speller;
    speller->converter = open_converter(arena, charset_iconv_name(encoding->name).text, "WCHAR_T");
    if (encoding->charset->multibyte)
        speller->from_page = open_converter(arena, "WCHAR_T", encoding->charset->name.text);
    pass_mark(speller->converter);
    return speller;
}

/* TEXT is whole lines, so it never ends within a character. */
static bool put_multibyte(struct speller *speller, struct span *text, struct room *out, struct diag *diag)
{
    const struct encoding *encoding = speller->encoding;
    wchar_t codes[CHARACTERS_AT_ONCE];
    char *from = (char *)text->data, *to = (char *)codes;
    size_t left = size_min(COUNT_OF(codes), room_left(out) / LONGEST_SPELLING) * sizeof *codes;
    const bool valid =
        iconv(speller->from_page, &from, &text->length, &to, &left) != (size_t)-1 || errno == E2BIG;
    const size_t count = (size_t)(to - (char *)codes) / sizeof *codes;
    text->data = (const uint8_t *)from;
    if (!valid) {
        diag_fail(diag, SST009A, "a record holds the bytes %s, which are not valid %s",
                  hex_text(text->data, size_min(text->length, 4)).text, encoding->charset->name.text);
        return diag_advise(diag,
                           "A field may end within a character or between its shift codes, or be packed.");
    }
    for (size_t i = 0; encoding->ebcdic && !encoding->charset->ebcdic && i < count; i++)
        codes[i] = codes[i] == EBCDIC_NL ? NEXT_LINE : codes[i];
    const uint8_t *start = out->at;
    if (convert(speller->converter, codes, count, out) &&
        !(encoding->ebcdic && memchr(start, EBCDIC_SUB, (size_t)(out->at - start)) &&
          !wmemchr(codes, SUBSTITUTE, count)))
        return true;
    diag_fail(diag, SST009A, "ENCODING=%s has no equivalent of a character in the records", encoding->name);
    return diag_advise(diag, "ENCODING=UTF-8 has every character.");
}

/* Copies the ASCII that the LENGTH bytes at FROM start with, or all but the last few bytes of it, and returns
 * how much. */
static ALWAYS_INLINE size_t copy_ascii(uint8_t *to, const uint8_t *from, size_t length)
{
    size_t done = 0;
    for (uint64_t words[4]; done + sizeof words <= length; done += sizeof words) {
        memcpy(words, from + done, sizeof words);
        memcpy(to + done, from + done, sizeof words);
        if ((words[0] | words[1] | words[2] | words[3]) & EACH_BYTE(0x80)) {
            uint64_t high;
            while (!(high = load_be64(from + done) & EACH_BYTE(0x80)))
                done += sizeof high;
            return done + (size_t)__builtin_clzll(high) / 8;
        }
    }
    return done;
}

void encoding_spell(const struct encoding *encoding, struct span *text, struct room *out)
{
    const size_t widest = sizeof(struct spelling), count = size_min(text->length, room_left(out) / widest);
    const bool keeps_ascii = encoding->keeps_ascii;
    uint8_t *to = out->at;
    for (const uint8_t *byte = text->data, *end = byte + count; byte < end;) {
        const size_t copied = keeps_ascii ? copy_ascii(to, byte, (size_t)(end - byte)) : 0;
        to += copied;
        byte += copied;
        for (const uint8_t *stop = byte + size_min((size_t)(end - byte), keeps_ascii ? SPELT_AT_ONCE : count);
             byte < stop; byte++) {
            const struct spelling spelling = encoding->spellings[*byte];
            memcpy(to, spelling.bytes, sizeof spelling.bytes);
            to += spelling.length;
        }
    }
    out->at = to;
    *text = (struct span){ text->data + count, text->length - count };
}

bool speller_put(struct speller *speller, struct span *text, struct room *out, struct diag *diag)
{
    const struct encoding *encoding = speller->encoding;
    if (encoding->charset->multibyte)
        return put_multibyte(speller, text, out, diag);
    if (!encoding->has_state) {
        encoding_spell(encoding, text, out);
        return true;
    }
    wchar_t codes[CHARACTERS_AT_ONCE];
    const size_t count = size_min(size_min(text->length, COUNT_OF(codes)), room_left(out) / LONGEST_SPELLING);
    for (size_t i = 0; i < count; i++)
        codes[i] = character_of(encoding, text->data[i]);
    *text = (struct span){ text->data + count, text->length - count };
    return convert(speller->converter, codes, count, out) ||
           diag_fail(diag, SST009A, "iconv cannot write this text as ENCODING=%s", encoding->name);
}

void speller_end(struct speller *speller, struct room *out)
{
    if (speller->encoding->has_state)
        convert(speller->converter, NULL, 0, out);
}

bool transcoder_open(struct transcoder *transcoder, const struct encoding *encoding, struct diag *diag)
{
    iconv_t converter = iconv_open("WCHAR_T", charset_iconv_name(encoding->name).text);
    if ((intptr_t)converter == -1)
        return diag_fail(diag, SST009A, "cannot read ENCODING=%s: %s", encoding->name, strerror(errno));
    iconv_t to_page =
        encoding->charset->multibyte ? iconv_open(encoding->charset->name.text, "WCHAR_T") : NULL;
    if ((intptr_t)to_page == -1) {
        diag_fail(diag, SST009A, "cannot convert to %s: %s", encoding->charset->name.text, strerror(errno));
        iconv_close(converter);
        return false;
    }
    *transcoder = (struct transcoder){ encoding, converter, to_page };
    for (uint32_t code = 0; code < 256; code++)
        transcoder->latin1[code] = (int16_t)charset_byte(encoding->charset, code);
    if (encoding->ebcdic)
        transcoder->latin1[NEXT_LINE] = EBCDIC_NL;
    return true;
}

void transcoder_close(struct transcoder *transcoder)
{
    if (transcoder->encoding)
        iconv_close(transcoder->converter);
    if (transcoder->encoding && transcoder->to_page)
        iconv_close(transcoder->to_page);
    transcoder->encoding = NULL;
}

static ALWAYS_INLINE int byte_for(const struct transcoder *transcoder, uint32_t code)
{
    return code < 256 ? transcoder->latin1[code] : charset_byte(transcoder->encoding->charset, code);
}

/* Gives the first of the characters that the step's page lacks, or END. */
static const wchar_t *put_in_page(const struct transcoder *transcoder, const wchar_t *codes,
                                  const wchar_t *end, struct room *out)
{
    const struct encoding *encoding = transcoder->encoding;
    for (; codes < end; codes++) {
        const wchar_t code =
            *codes == NEXT_LINE && encoding->ebcdic && !encoding->charset->ebcdic ? EBCDIC_NL : *codes;
        uint8_t *start = out->at;
        if (!convert(transcoder->to_page, &code, 1, out) ||
            (encoding->charset->ebcdic && code != SUBSTITUTE && out->at > start &&
             out->at[-1] == EBCDIC_SUB)) {
            out->at = start;
            break;
        }
    }
    return codes;
}

static bool narrow(struct transcoder *transcoder, const wchar_t *codes, const wchar_t *end, struct room *out,
                   struct diag *diag)
{
    if (!transcoder->begun && codes < end) {
        transcoder->begun = true;
        codes += *codes == BYTE_ORDER_MARK;
    }
    if (transcoder->to_page)
        codes = put_in_page(transcoder, codes, end, out);
    uint8_t *to = out->at;
    for (; !transcoder->to_page && codes < end; codes++) {
        const int byte = byte_for(transcoder, (uint32_t)*codes);
        if (UNLIKELY(byte < 0))
            break;
        *to++ = (uint8_t)byte;
    }
    out->at = to;
    if (codes == end)
        return true;
    diag_fail(diag, SST009A, "the character U+%04X has no equivalent in the step's code page",
              (unsigned)*codes);
    if (*codes >= FIRST_ACCENT && *codes <= LAST_ACCENT)
        return diag_advise(diag,
                           "It is an accent apart from its letter: convert the text to Unicode's NFC form.");
    return diag_advise(
        diag,
        "Name a --charset that has it in one byte, or leave out ENCODING= to work on the file's own bytes.");
}

/* Reads UTF-8 without iconv for as long as it is plainly valid and in the step's code page.  No code page has
 * a byte order mark, so that is left to iconv too. */
static void narrow_utf8(struct transcoder *transcoder, struct raw *in, struct room *out)
{
    const struct encoding *encoding = transcoder->encoding;
    const uint8_t *from = in->data, *end = from + size_min(in->length, room_left(out));
    uint8_t *to = out->at;
    while (end - from >= LONGEST_UTF8) {
        const char *next = (const char *)from;
        const uint32_t code = utf8_next(&next);
        const int byte = byte_for(transcoder, code);
        const bool is_shortest = (const uint8_t *)next - from == 1 + (code >= 0x80) + (code >= 0x800);
        if (byte < 0 || !is_shortest)
            break;
        *to++ = (uint8_t)byte;
        from = (const uint8_t *)next;
        const size_t copied =
            encoding->keeps_ascii && code < 0x80 ? copy_ascii(to, from, (size_t)(end - from)) : 0;
        to += copied;
        from += copied;
    }
    transcoder->begun |= to > out->at;
    raw_advance(in, (size_t)(from - in->data));
    out->at = to;
}

bool transcoder_convert(void *state, struct raw *in, bool ended, struct room *out, struct diag *diag)
{
    struct transcoder *transcoder = state;
    const uint8_t *start = out->at;
    if (transcoder->encoding->utf8)
        narrow_utf8(transcoder, in, out);
    if (out->at > start)
        return true;
    /* At the end iconv is flushed, since it holds a letter back while an accent may follow. */
    for (bool flushes = false;
         !flushes && (in->length > 0 || ended) && room_left(out) >= CHARACTERS_AT_ONCE;) {
        wchar_t codes[CHARACTERS_AT_ONCE];
        char *from = (char *)in->data, *to = (char *)codes;
        size_t left = (CHARACTERS_AT_ONCE / (transcoder->to_page ? LONGEST_SPELLING : 1)) * sizeof *codes;
        flushes = in->length == 0;
        const size_t result = iconv(transcoder->converter, flushes ? NULL : &from, &in->length, &to, &left);
        const int error = result == (size_t)-1 ? errno : 0;
        in->data = (uint8_t *)from;
        if (!narrow(transcoder, codes, codes + (size_t)(to - (char *)codes) / sizeof *codes, out, diag))
            return false;
        if (flushes && transcoder->to_page)
            convert(transcoder->to_page, NULL, 0, out);
        if (error == EINVAL && !ended)
            break;
        if (error && error != E2BIG) {
            diag_fail(diag, SST009A, "the bytes %s are not valid %s",
                      hex_text(in->data, size_min(in->length, 4)).text, transcoder->encoding->name);
            return diag_advise(diag,
                               "Give ENCODING= the name of what the file holds, such as CP1252 or UTF-16.");
        }
    }
    return true;
}
