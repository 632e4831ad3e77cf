/* charset.c - code page tables, asked of iconv at start-up. */
#include "config.h"

#include "base/charset.h"

#include <endian.h>
#include <errno.h>
#include <fnmatch.h>
#include <iconv.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

#include "base/utf8.h"

/* IBM-037 in Unicode.  Every step needs it, and a small system may lack the module that iconv has for it. */
static const uint8_t ibm037_codes[] = "\x00\x01\x02\x03\x9C\x09\x86\x7F\x97\x8D\x8E\x0B\x0C\x0D\x0E\x0F"
                                      "\x10\x11\x12\x13\x9D\x85\x08\x87\x18\x19\x92\x8F\x1C\x1D\x1E\x1F"
                                      "\x80\x81\x82\x83\x84\x0A\x17\x1B\x88\x89\x8A\x8B\x8C\x05\x06\x07"
                                      "\x90\x91\x16\x93\x94\x95\x96\x04\x98\x99\x9A\x9B\x14\x15\x9E\x1A"
                                      "\x20\xA0\xE2\xE4\xE0\xE1\xE3\xE5\xE7\xF1\xA2\x2E\x3C\x28\x2B\x7C"
                                      "\x26\xE9\xEA\xEB\xE8\xED\xEE\xEF\xEC\xDF\x21\x24\x2A\x29\x3B\xAC"
                                      "\x2D\x2F\xC2\xC4\xC0\xC1\xC3\xC5\xC7\xD1\xA6\x2C\x25\x5F\x3E\x3F"
                                      "\xF8\xC9\xCA\xCB\xC8\xCD\xCE\xCF\xCC\x60\x3A\x23\x40\x27\x3D\x22"
                                      "\xD8\x61\x62\x63\x64\x65\x66\x67\x68\x69\xAB\xBB\xF0\xFD\xFE\xB1"
                                      "\xB0\x6A\x6B\x6C\x6D\x6E\x6F\x70\x71\x72\xAA\xBA\xE6\xB8\xC6\xA4"
                                      "\xB5\x7E\x73\x74\x75\x76\x77\x78\x79\x7A\xA1\xBF\xD0\xDD\xDE\xAE"
                                      "\x5E\xA3\xA5\xB7\xA9\xA7\xB6\xBC\xBD\xBE\x5B\x5D\xAF\xA8\xB4\xD7"
                                      "\x7B\x41\x42\x43\x44\x45\x46\x47\x48\x49\xAD\xF4\xF6\xF2\xF3\xF5"
                                      "\x7D\x4A\x4B\x4C\x4D\x4E\x4F\x50\x51\x52\xB9\xFB\xFC\xF9\xFA\xFF"
                                      "\x5C\xF7\x53\x54\x55\x56\x57\x58\x59\x5A\xB2\xD4\xD6\xD2\xD3\xD5"
                                      "\x30\x31\x32\x33\x34\x35\x36\x37\x38\x39\xB3\xDB\xDC\xD9\xDA\x9F";

/* The CCSIDs that iconv does not know by their numbers. */
static const struct {
    unsigned long ccsid;
    const char *name;
} other_names[] = {
    { 923, "ISO-8859-15" }, { 1208, "UTF-8" }, { 1252, "CP1252" }, { 5026, "IBM930" }, { 5035, "IBM939" },
};

struct iconv_name charset_iconv_name(const char *name)
{
    struct iconv_name known;
    if (!*name || strchr(name, '/')) /* iconv would take the locale's, or be told to drop characters */
        name = "none";
    if (strlen(name) >= sizeof known.text) /* fnmatch would recurse once for each digit */
        name = "none";
    if (strcasecmp(name, "ebcdic") == 0)
        name = "IBM037";
    snprintf(known.text, sizeof known.text, "%s", name);
    if (fnmatch("?(?(X-)IBM?([-_])|CCSID?([-_])|CP0)+([0-9])", name, FNM_EXTMATCH | FNM_CASEFOLD) != 0)
        return known;
    const unsigned long number = strtoul(name + strcspn(name, "0123456789"), NULL, 10);
    snprintf(known.text, sizeof known.text, "IBM%03lu", number);
    for (size_t i = 0; i < COUNT_OF(other_names); i++)
        if (other_names[i].ccsid == number)
            snprintf(known.text, sizeof known.text, "%s", other_names[i].name);
    return known;
}

bool charset_is_utf8(const char *name)
{
    return fnmatch("UTF?(-)8", charset_iconv_name(name).text, FNM_EXTMATCH | FNM_CASEFOLD) == 0;
}

/* Digits, capitals and the blank take one byte, and so does ESC, with which ISO 2022 would change the others.
 */
static bool has_plain_bytes(const struct charset *charset)
{
    for (const char *c = "09AZ +-.,\x1B"; *c; c++)
        if (charset_byte(charset, (uint8_t)*c) < 0)
            return false;
    return true;
}

static bool load_unicode(struct charset *charset, const char *name, struct diag *diag)
{
    iconv_t converter = iconv_open("UCS-4BE", charset->name.text);
    if ((intptr_t)converter == -1) {
        diag_fail(diag, SST009A, "unknown code page %s", name);
        return diag_advise(diag,
                           "Use a name that `iconv -l` lists, such as IBM-037, IBM-1047 or ISO-8859-1.");
    }
    for (size_t i = 0; i < 256; i++) {
        char byte = (char)i, *in = &byte;
        uint32_t code = htobe32(UTF8_INVALID);
        char *out = (char *)&code;
        size_t in_left = 1, out_left = sizeof code;
        const bool failed = iconv(converter, &in, &in_left, &out, &out_left) == (size_t)-1;
        charset->multibyte |= failed && errno != EILSEQ;
        iconv(converter, NULL, NULL, &out, &out_left);
        charset->multibyte |= !failed && out_left > 0; /* a shift code */
        charset->unicode[i] = be32toh(code);
    }
    iconv_close(converter);
    if (!charset->multibyte || has_plain_bytes(charset))
        return true;
    diag_fail(diag, SST009A, "%s cannot be a step's code page, in which each digit and letter takes one byte",
              name);
    return diag_advise(diag, "Text in that encoding can be read with ENCODING= on its DD.");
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
    for (uint32_t byte = 0; byte < 256; byte++) {
        latin1[byte] = charset->unicode[byte] = byte;
        ibm037[byte] = ibm037_codes[byte];
    }
    charset->name = charset_iconv_name(name ? name : "ISO-8859-1");
    charset->multibyte = charset->utf8 = name && charset_is_utf8(name);
    if (strcmp(charset->name.text, "IBM037") == 0)
        memcpy(charset->unicode, ibm037, sizeof ibm037);
    else if (name && !charset->utf8 && strcasecmp(name, "ISO-8859-1") != 0 &&
             !load_unicode(charset, name, diag))
        return false;
    charset->ebcdic = charset->unicode[0xF0] == '0';
    pair_up(charset->unicode, latin1, charset->to_latin1, charset->from_latin1);
    for (size_t byte = 0; byte < 256; byte++)
        charset->to_ebcdic[byte] = charset->from_ebcdic[byte] = (uint8_t)byte;
    if (!charset->ebcdic)
        pair_up(charset->unicode, ibm037, charset->to_ebcdic, charset->from_ebcdic);
    memcpy(charset->ebcdic_ranks, charset->to_ebcdic, sizeof charset->ebcdic_ranks);
    charset->ebcdic_ranks[0xFF] = 0xFF;
    charset->blank = charset->from_latin1[' '];
    for (size_t byte = 0x80; charset->utf8 && byte < 256; byte++)
        charset->unicode[byte] = UTF8_INVALID;
    return true;
}

void charset_pair(const struct charset *from, const struct charset *to, uint8_t table[256])
{
    uint8_t back[256];
    pair_up(from->unicode, to->unicode, table, back);
}

bool charset_equal(const struct charset *a, const struct charset *b)
{
    return memcmp(a->unicode, b->unicode, sizeof a->unicode) == 0 &&
           (!a->multibyte || a->utf8 || strcasecmp(a->name.text, b->name.text) == 0);
}

int charset_byte(const struct charset *charset, uint32_t code)
{
    return find_code(charset->unicode, code);
}

ptrdiff_t charset_convert(const char *to, const char *from, struct span text, uint8_t *out, size_t room)
{
    iconv_t converter = iconv_open(to, from);
    char *in = (char *)text.data, *end = (char *)out;
    if ((intptr_t)converter == -1)
        return -1;
    const bool exact = iconv(converter, &in, &text.length, &end, &room) == 0 &&
                       iconv(converter, NULL, NULL, &end, &room) == 0;
    iconv_close(converter);
    return exact ? end - (char *)out : -1;
}
