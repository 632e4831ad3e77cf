/* keys.c - FROMKEY and TOKEY become an INCLUDE.  Where the records are fixed, a binary search first narrows
 * what is read to the range between the keys. */
#include "config.h"

#include <stdlib.h>

#include "base/utf8.h"
#include "idcams/extract.h"
#include "os/file.h"

static bool encode_key(const struct record_extract *e, const struct ams_item *item, struct key *key)
{
    if (!item)
        return true;
    if (e->from->key.length == 0 || e->from->next) {
        diag_fail(e->diag, SST311A, "FROMKEY and TOKEY need one KSDS, and %s has no keys", e->from->path);
        return diag_advise(e->diag, "If it is in key order, add KEYS=(length,offset) to its .dcb file.");
    }
    for (const char *at = item->word; *at && (item->quoting || strcmp(at, "*") != 0); key->length++) {
        const int byte = item->quoting == 'X' ? (int)strtol((const char[]){ at[0], at[1], 0 }, NULL, 16)
                                              : charset_byte(&e->charset, utf8_next(&at));
        at += item->quoting == 'X' ? 2 : 0;
        if (byte < 0 || key->length == e->from->key.length)
            return diag_fail(e->diag, SST311A,
                             "the key %s is not one of at most %zu bytes in the data's code page", item->word,
                             e->from->key.length);
        key->bytes[key->length] = (uint8_t)byte;
    }
    return true;
}

int key_compare(const struct charset *charset, bool collates, const uint8_t *bytes, const struct key *key)
{
    for (size_t i = 0; i < key->length; i++)
        if (bytes[i] != key->bytes[i])
            return collates ? charset->ebcdic_ranks[bytes[i]] - charset->ebcdic_ranks[key->bytes[i]]
                            : bytes[i] - key->bytes[i];
    return 0;
}

/* The offset of the first record whose key is above KEY, or with OR_EQUAL is not below it. */
static bool search(const struct record_extract *e, const struct input *input, const struct key *key,
                   bool or_equal, uint64_t *offset)
{
    const size_t lrecl = e->from->lrecl;
    uint64_t low = 0;
    for (uint64_t high = input->size / lrecl; low < high;) {
        const uint64_t middle = low + (high - low) / 2;
        uint8_t bytes[MAX_KSDS_KEY];
        const int error = file_read_at(input->fd, bytes, key->length, middle * lrecl + e->from->key.offset);
        if (error)
            return diag_fail(e->diag, ICE061A, "I/O ERROR - cannot read %s: %s", e->from->path,
                             strerror(error));
        if (key_compare(&e->charset, e->collates, bytes, key) >= (or_equal ? 0 : 1))
            high = middle;
        else
            low = middle + 1;
    }
    *offset = low * lrecl;
    return true;
}

static bool narrow(struct record_extract *e)
{
    struct dd *dd = e->from;
    if ((!e->low.length && !e->high.length) || e->asked->skip > 0 || is_variable(dd) || !dd->lrecl ||
        dd->filedata > FILEDATA_BINARY || !dd_names_file(dd) || dd_is_compressed(dd))
        return true;
    const struct dataset dataset = {
        .dd = dd, .format = { dd->lrecl }, .recfm = dd->recfm, .filedata = FILEDATA_BINARY
    };
    struct input *input = NEW(e->arena, struct input);
    input->dataset = &dataset;
    if (!input_open(input, e->arena, e->diag) || !search(e, input, &e->low, true, &dd->stretch.first) ||
        !search(e, input, &e->high, false, &dd->stretch.end))
        return false;
    if (dd->stretch.end <= dd->stretch.first)
        dd->path = "DUMMY";
    if (dd->stretch.first < input->size) /* the start is found, so no record need be tested for it */
        e->low.length = 0;
    return true;
}

bool keys_settle(struct record_extract *e)
{
    return encode_key(e, e->asked->from_key, &e->low) && encode_key(e, e->asked->to_key, &e->high) &&
           narrow(e);
}

static void add_bound(const struct record_extract *e, struct cond *range, const struct key *key,
                      enum outcome inside)
{
    const struct cond test = { .kind = COND_CONSTANT,
                               .field = field_of_key(e->from,
                                                     (struct record_key){ key->length, e->from->key.offset }),
                               .constant = { CONSTANT_HEX, { key->bytes, key->length } },
                               .outcomes = OUTCOME_EQUAL | inside };
    if (key->length > 0)
        *LIST_ADD(e->arena, range->terms) = arena_copy(e->arena, &test, sizeof test);
}

const struct cond *keys_condition(const struct record_extract *e)
{
    struct cond *range = NEW(e->arena, struct cond);
    range->kind = COND_AND;
    add_bound(e, range, &e->low, OUTCOME_ABOVE);
    add_bound(e, range, &e->high, OUTCOME_BELOW);
    return range->terms.count > 0 ? range : NULL;
}
