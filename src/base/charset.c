/* charset.c - code page tables, asked of iconv at start-up. */
#include "config.h"

#include "base/charset.h"

#include <endian.h>
#include <errno.h>
#include <iconv.h>
#include <stdio.h>
#include <string.h>
#include <strings.h>

#include "base/utf8.h"

struct iconv_name charset_iconv_name(const char *name)
{
    struct iconv_name known;
    if (!*name || strchr(name, '/')) /* iconv would take the locale's, or be told to drop characters */
        name = "none";
    if (strcasecmp(name, "ebcdic") == 0)
        name = "IBM037";
    const bool hyphenated = strncasecmp(name, "IBM-", 4) == 0;
    snprintf(known.text, sizeof known.text, hyphenated ? "IBM%s" : "%s", name + (hyphenated ? 4 : 0));
    return known;
}

static bool load_unicode(uint32_t unicode[256], const char *name, struct diag *diag)
{
    iconv_t converter = iconv_open("UCS-4BE", charset_iconv_name(name).text);
    if ((intptr_t)converter == -1) {
        diag_fail(diag, SST009A, "unknown code page %s", name);
        return diag_advise(diag,
                           "Use a name that `iconv -l` lists, such as IBM-037, IBM-1047 or ISO-8859-1.");
    }
    bool single_byte = true;
    for (size_t i = 0; i < 256 && single_byte; i++) {
        char byte = (char)i, *in = &byte;
        uint32_t code = htobe32(UTF8_INVALID);
        char *out = (char *)&code;
        size_t in_left = 1, out_left = sizeof code;
        if (iconv(converter, &in, &in_left, &out, &out_left) == (size_t)-1)
            single_byte = errno == EILSEQ;
        else
            single_byte = iconv(converter, NULL, NULL, &out, &out_left) == 0 && out_left == 0;
        unicode[i] = be32toh(code);
    }
    iconv_close(converter);
    if (single_byte)
        return true;
    diag_fail(diag, SST009A, "%s is not a single-byte code page", name);
    return diag_advise(diag, "UTF-8 data sorts by its bytes without any --charset, and by characters with "
                             "ENCODING=UTF-8 on its DD.");
}

static int find_code(const uint32_t unicode[256], uint32_t code)
{
    if (code < 256 && unicode[code] == code)
        return (int)code;
    for (int byte = 0; byte < 256 && code != UTF8_INVALID; byte++)
        if (unicode[byte] == code)
            return byte;
    return -1;
}

/* Fills in TO and FROM, which map between two code pages.  Bytes that have no partner take the spare ones. */
static void pair_up(const uint32_t ours[256], const uint32_t theirs[256], uint8_t to[256], uint8_t from[256])
{
    bool paired[256] = { false }, taken[256] = { false };
    for (size_t byte = 0; byte < 256; byte++) {
        const int match = find_code(theirs, ours[byte]);
        if (match >= 0 && !taken[match]) {
            to[byte] = (uint8_t)match;
            paired[byte] = taken[match] = true;
        }
    }
    for (size_t byte = 0, spare = 0; byte < 256; byte++) {
        while (!paired[byte] && taken[spare])
            spare++;
        if (!paired[byte])
            to[byte] = (uint8_t)spare++;
        from[to[byte]] = (uint8_t)byte;
    }
}

bool charset_load(struct charset *charset, const char *name, struct diag *diag)
{
    uint32_t latin1[256], ibm037[256];
    for (uint32_t byte = 0; byte < 256; byte++)
        latin1[byte] = charset->unicode[byte] = byte;
    if (name && !load_unicode(charset->unicode, name, diag))
        return false;
    charset->ebcdic = charset->unicode[0xF0] == '0';
    if (!charset->ebcdic && !load_unicode(ibm037, "IBM037", diag))
        return false;
    pair_up(charset->unicode, latin1, charset->to_latin1, charset->from_latin1);
    for (size_t byte = 0; byte < 256; byte++)
        charset->to_ebcdic[byte] = charset->from_ebcdic[byte] = (uint8_t)byte;
    if (!charset->ebcdic)
        pair_up(charset->unicode, ibm037, charset->to_ebcdic, charset->from_ebcdic);
    charset->blank = charset->from_latin1[' '];
    return true;
}

bool charset_equal(const struct charset *a, const struct charset *b)
{
    return memcmp(a->unicode, b->unicode, sizeof a->unicode) == 0;
}

int charset_byte(const struct charset *charset, uint32_t code)
{
    return find_code(charset->unicode, code);
}
