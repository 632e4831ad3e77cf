/* encoding.h - ENCODING=: text that the file holds in another form than the step's code page. */
#ifndef SORTSTEP_ACCESS_ENCODING_H
#define SORTSTEP_ACCESS_ENCODING_H

#include <iconv.h>

#include "access/framing.h"
#include "base/charset.h"

/* What the file holds for one byte of a record.  No length: there is no equivalent. */
struct spelling {
    uint8_t length, bytes[7];
};

struct encoding {
    const char *name;
    const struct charset *charset; /* the step's */
    bool ebcdic;
    bool utf8;
    bool keeps_ascii; /* ASCII has the same bytes in the step and in the file, in any state */
    bool spells_all;
    bool has_byte_order;
    bool has_state;       /* a spelling depends on its neighbours, so the table says only which there are */
    struct spelling mark; /* what a file starts with, as in UTF-16 and ISO-2022-KR */
    struct spelling spellings[256];
};

const struct encoding *encoding_load(struct arena *arena, const struct dd *dd, const struct charset *charset,
                                     struct diag *diag);

/* As speller_put, for an encoding that has no state. */
void encoding_spell(const struct encoding *encoding, struct span *text, struct room *out);

/* The state of writing one file, behind its mark or its old contents.  It ends with the arena. */
struct speller;
struct speller *speller_create(struct arena *arena, const struct encoding *encoding);
/* Spells bytes off the front of TEXT, all of which have a spelling, until it is empty or OUT is nearly full.
 */
bool speller_put(struct speller *speller, struct span *text, struct room *out, struct diag *diag);
/* Adds what was held back, and the return to the initial shift state. */
void speller_end(struct speller *speller, struct room *out);

/* The state of reading one file. */
struct transcoder {
    const struct encoding *encoding;
    iconv_t converter;
    iconv_t to_page; /* if the step's is multibyte */
    bool begun;
    int16_t latin1[256]; /* the step's byte for each of the first characters, or -1 */
};

bool transcoder_open(struct transcoder *transcoder, const struct encoding *encoding, struct diag *diag);
/* Does nothing if the transcoder is not open. */
void transcoder_close(struct transcoder *transcoder);
conversion transcoder_convert;

#endif
