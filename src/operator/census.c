/* census.c - a false alarm stops a night's work, so each verdict needs strong evidence.
 *
 * Packed and binary fields can hold any byte, so a code page shows only in words: runs of letters, digits and
 * blanks.  A number that happens to spell one is no more evidence for being repeated, so words are weighed by
 * how many different characters they have.
 *
 * The first records also tell which columns of a key hold the wrong kind of bytes.  Those columns are then
 * watched to the end, for two bytes whose order the collation would change. */
#include "config.h"

#include "operator/census.h"

#include <ctype.h>

#define SAMPLED_RECORDS 256
#define SAMPLED_BYTES 1024 /* of each record */
#define LEAST_WORD 4
#define LEAST_EVIDENCE 8 /* bytes */
#define LEAST_VARIETY 4  /* different characters, in a field that is to tell by itself */
#define FULL_VARIETY 16  /* more than these add no weight to words */

enum page_evidence { PAGE_ASCII, PAGE_EBCDIC, PAGES };

/* A packed byte is a letter, digit or blank of ASCII one time in two, and of EBCDIC less than one in four. */
static const struct page_odds {
    size_t rare_word; /* the length of one that numbers spell about one time in 256 */
    size_t share;     /* numbers put less than one byte in so many into words of any length */
    size_t lead;      /* by which its words have to outnumber those of the other page */
    size_t weight;    /* that the variety of rare words, times their share of the bytes, has to pass */
} odds[PAGES] = {
    [PAGE_ASCII] = { .rare_word = 8, .share = 4, .lead = 8, .weight = 4 },
    [PAGE_EBCDIC] = { .rare_word = 4, .share = 16, .lead = 2, .weight = 2 },
};

/* What a byte is in one code page.  Letters, digits and the blank are wordlike, and printable too.  Most
 * small letters of EBCDIC are pairs of packed digits as well, so they go on a word but do not make one.  So
 * does the punctuation of ASCII that is no such pair. */
enum { IS_PRINTABLE = 1, IS_WORDLIKE = 2, MAKES_WORD = 4, IS_LETTER = 8 };

struct variety {
    bool seen[256];
    size_t count;
};

struct words {
    size_t bytes, in_rare;
    size_t repeats;         /* letters of the rare ones that follow their like, and so may be any fill */
    struct variety variety; /* of the rare ones */
};

/* A field's bytes, but for zeros and X'FF', which are at home in any page. */
struct field_census {
    size_t bytes, printable[PAGES];
    struct variety variety[PAGES]; /* of its bytes that would make a word */
    size_t matches[PAGES];         /* records in which it holds the constant that is sought */
};

struct key_column {
    const struct assumption *key;
    size_t offset;
    size_t values, wordlike, controls, signs, non_digits; /* in the sample */
    _Atomic uint64_t seen[4];                             /* a bit for each byte */
};

struct census {
    const struct assumptions *all;
    uint8_t classes[PAGES][256];
    uint64_t taken, kept; /* of those, by the filter, up to STOPAFT */
    uint64_t origin;

    bool reads_pages;
    atomic_size_t file; /* that was sampled last, or is being */
    atomic_bool file_is_done;
    size_t records, bytes;
    struct words words[PAGES];
    struct field_census *fields; /* for each assumption */

    LIST(struct key_column) columns; /* once the keys are sampled, only those that are watched */
    atomic_bool keys_are_sampled;
    bool tests_keys; /* the filter itself collates some columns, so every record counts */
};

static bool is_filler(uint8_t byte)
{
    return byte == 0 || byte == 0xFF;
}

static uint8_t class_of(uint8_t latin1)
{
    return (uint8_t)((isprint(latin1) ? IS_PRINTABLE : 0) | (isalpha(latin1) ? IS_LETTER : 0) |
                     (isalnum(latin1) || latin1 == ' ' ? IS_WORDLIKE | MAKES_WORD : 0));
}

struct census *census_create(struct arena *arena, const struct assumptions *assumptions)
{
    const struct charset *charset = assumptions->dialect->charset;
    struct census *census = NEW(arena, struct census);
    census->all = assumptions;
    census->fields = NEW_ARRAY(arena, struct field_census, assumptions->list.count);
    for (size_t byte = 0; byte < 256; byte++) {
        census->classes[PAGE_ASCII][byte] = class_of((uint8_t)byte);
        census->classes[PAGE_EBCDIC][byte] = class_of(charset->to_latin1[charset->from_ebcdic[byte]]);
        if (byte > 0x80 && byte < 0xA0)
            census->classes[PAGE_EBCDIC][byte] &= (uint8_t)~MAKES_WORD;
    }
    for (const char *mark = ",-./:;_|"; *mark; mark++)
        census->classes[PAGE_ASCII][(uint8_t)*mark] |= IS_WORDLIKE;
    for (const struct assumption *a = assumptions->list.items; a < LIST_END(assumptions->list); a++) {
        const bool is_key = a->kind == ASSUMES_TEXT_KEY || a->kind == ASSUMES_BINARY_KEY;
        census->reads_pages |= a->kind <= ASSUMES_EBCDIC;
        census->tests_keys |= is_key && !a->after_filter;
        for (size_t offset = a->field.offset; is_key && offset < field_end(&a->field); offset++)
            *LIST_ADD(arena, census->columns) = (struct key_column){ a, offset };
    }
    census->keys_are_sampled = census->columns.count == 0;
    return census;
}

/* Code pages. */

static struct span data_of(const struct census *census, struct record record)
{
    return assumed_bytes(&(struct field){ census->all->format.variable ? RDW_LENGTH : 0, SAMPLED_BYTES },
                         record);
}

static void learn(struct variety *variety, uint8_t byte)
{
    variety->count += !variety->seen[byte];
    variety->seen[byte] = true;
}

/* A word need not be longer than its record. */
static void count_words(const struct census *census, enum page_evidence page, struct span data,
                        struct words *words)
{
    const uint8_t *classes = census->classes[page];
    for (size_t at = 0; at < data.length; at++) {
        const size_t start = at;
        unsigned found = 0;
        for (; at < data.length && classes[data.data[at]] & IS_WORDLIKE; at++)
            found |= classes[data.data[at]];
        const size_t length = at - start;
        if (!(found & MAKES_WORD) || length < size_min(LEAST_WORD, size_max(data.length, 2)))
            continue;
        words->bytes += length;
        if (length < size_min(odds[page].rare_word, data.length))
            continue;
        words->in_rare += length;
        for (const uint8_t *word = data.data + start, *byte = word; byte < word + length; byte++) {
            learn(&words->variety, *byte);
            words->repeats += byte > word && *byte == byte[-1] && classes[*byte] & IS_LETTER;
        }
    }
}

bool census_seems_ebcdic(const struct census *census, struct record record)
{
    struct words words[PAGES] = { 0 };
    for (enum page_evidence page = PAGE_ASCII; page < PAGES; page++)
        count_words(census, page, data_of(census, record), &words[page]);
    return !census->all->format.text && words[PAGE_EBCDIC].bytes > words[PAGE_ASCII].bytes;
}

static void count_field(const struct census *census, struct field_census *field, struct span bytes,
                        struct span sought)
{
    const struct charset *charset = census->all->dialect->charset;
    const uint8_t *to_other = charset->ebcdic ? charset->to_latin1 : charset->to_ebcdic;
    for (enum page_evidence page = PAGE_ASCII; sought.length > 0 && page < PAGES; page++) {
        const bool is_own = (page == PAGE_EBCDIC) == charset->ebcdic;
        size_t same = 0;
        while (same < size_min(bytes.length, sought.length) &&
               bytes.data[same] == (is_own ? sought.data[same] : to_other[sought.data[same]]))
            same++;
        field->matches[page] += same == sought.length;
    }
    for (size_t i = 0; i < size_min(bytes.length, SAMPLED_BYTES); i++) {
        const uint8_t byte = bytes.data[i];
        field->bytes += !is_filler(byte);
        for (enum page_evidence page = PAGE_ASCII; page < PAGES; page++) {
            field->printable[page] += census->classes[page][byte] & IS_PRINTABLE;
            if (census->classes[page][byte] & MAKES_WORD)
                learn(&field->variety[page], byte);
        }
    }
}

static void sample_pages(struct census *census, struct record record)
{
    const struct span data = data_of(census, record);
    census->records++;
    for (size_t i = 0; i < data.length; i++)
        census->bytes += !is_filler(data.data[i]);
    for (enum page_evidence page = PAGE_ASCII; page < PAGES; page++)
        count_words(census, page, data, &census->words[page]);
    for (size_t i = 0; i < census->all->list.count; i++) {
        const struct assumption *assumption = &census->all->list.items[i];
        if (assumption->kind <= ASSUMES_EBCDIC)
            count_field(census, &census->fields[i], assumed_bytes(&assumption->field, record),
                        assumption->sought);
    }
}

static bool is_text_in(const struct field_census *field, enum page_evidence page)
{
    return 10 * field->printable[page] >= 9 * field->bytes;
}

static bool records_are_in(const struct census *census, enum page_evidence page)
{
    const struct words *words = &census->words[page];
    return words->in_rare >= LEAST_EVIDENCE && words->bytes > odds[page].lead * census->words[!page].bytes &&
           size_min(words->variety.count, FULL_VARIETY) * (words->in_rare - words->repeats) >
               odds[page].weight * (census->bytes - words->repeats);
}

static bool field_is_in(const struct field_census *field, enum page_evidence page, bool by_variety)
{
    return is_text_in(field, page) &&
           (field->matches[page] >= 2 ||
            (by_variety && field->variety[page].count >= LEAST_VARIETY && !is_text_in(field, !page)));
}

/* The records tell, unless the field speaks against them.  Where they have no more of the other page's words
 * than numbers would spell, the field tells by itself, though for ASCII only by its constant.  The files of a
 * join have a census each, so its own records tell only by a constant in EBCDIC. */
static bool is_plainly_in(const struct census *census, enum page_evidence page, size_t index)
{
    const struct field_census *field = &census->fields[index];
    const bool is_joined = census->all->is_joined,
               is_whole = census->all->list.items[index].field.length == 0;
    if (!is_joined && records_are_in(census, page))
        return is_whole || !field_is_in(field, !page, true);
    return !is_whole && odds[!page].share * census->words[!page].bytes < census->bytes &&
           (page == PAGE_EBCDIC || !is_joined) && field_is_in(field, page, page == PAGE_EBCDIC && !is_joined);
}

static bool judge_pages(struct census *census, struct diag *diag)
{
    const bool ebcdic = census->all->dialect->charset->ebcdic;
    census->file_is_done = true;
    for (size_t i = 0; i < census->all->list.count; i++) {
        const struct assumption *assumption = &census->all->list.items[i];
        const enum page_evidence foreign =
            ebcdic || assumption->kind == ASSUMES_EBCDIC ? PAGE_ASCII : PAGE_EBCDIC;
        if (assumption->kind > ASSUMES_EBCDIC || !is_plainly_in(census, foreign, i))
            continue;
        if (assumption->kind == ASSUMES_EBCDIC) {
            diag_record(diag, census->origin, SST030A,
                        "TRAN=ETOA would convert text that is plainly ASCII already");
            diag_advise(
                diag,
                "Drop it if the transfer has converted these bytes, or put CHARSET=IBM-1047 on the DD if "
                "they are EBCDIC.");
        } else {
            diag_record(diag, census->origin, SST030A,
                        "the data is plainly %s, and the result depends on that",
                        ebcdic ? "ASCII, though the step works in EBCDIC"
                               : "EBCDIC, though no code page is named for it");
            diag_advise(
                diag, ebcdic
                          ? "Leave out --charset, or convert this file if the others are EBCDIC. If it is "
                            "EBCDIC too, put CHARSET= on its DD."
                          : "Name it with --charset IBM-037 or the like, or with CHARSET= on the DD. If the "
                            "data is not EBCDIC, say --charset ISO-8859-1.");
        }
        diag->place = assumption->field.place;
        return false;
    }
    return true;
}

static size_t file_of(const struct census *census, struct record record)
{
    return census->all->is_joined ? 0 : origin_dataset(record_origin(record));
}

static bool wants_page(const struct census *census, struct record record)
{
    return census->reads_pages && (file_of(census, record) != census->file || !census->file_is_done);
}

/* Each file of a concatenation is judged by itself. */
static bool take_page(struct census *census, struct record record, struct diag *diag)
{
    if (census->records == 0 || file_of(census, record) != census->file) {
        if (!census->file_is_done && !judge_pages(census, diag))
            return false;
        memset(census->fields, 0, census->all->list.count * sizeof *census->fields);
        memset(census->words, 0, sizeof census->words);
        census->records = census->bytes = 0;
        census->file_is_done = false;
        census->file = file_of(census, record);
        census->origin = record_origin(record);
    }
    sample_pages(census, record);
    return census->records < SAMPLED_RECORDS || judge_pages(census, diag);
}

/* Keys. */

static bool has_seen(const struct key_column *column, size_t byte)
{
    return atomic_load_explicit(&column->seen[byte / 64], memory_order_relaxed) >> byte % 64 & 1;
}

static bool is_news(const struct key_column *column, struct record record)
{
    return column->offset < record_length(record) && !has_seen(column, record.data[column->offset]);
}

static void sample_column(const struct census *census, struct key_column *column, uint8_t byte)
{
    const uint32_t code = census->all->dialect->charset->unicode[byte];
    const unsigned high = byte >> 4, low = byte & 0xF;
    column->values += !is_filler(byte);
    column->wordlike += (census->classes[PAGE_ASCII][byte] & MAKES_WORD) != 0;
    column->controls += code > 0 && code != '\t' && (code < ' ' || code == 0x7F);
    column->signs += high <= 9 && (low == 0xC || low == 0xD || low == 0xF);
    column->non_digits += high > 9 || low > 9;
}

/* Sets *FIRST and *SECOND to two bytes of COLUMN that EBCDIC orders the other way round, if it has seen any.
 */
static bool find_swap(const struct census *census, const struct key_column *column, uint8_t *first,
                      uint8_t *second)
{
    const uint8_t *ranks = census->all->dialect->charset->ebcdic_ranks;
    *first = 0;
    for (size_t byte = 1; byte < (column->key->kind == ASSUMES_TEXT_KEY ? 256 : 255); byte++) {
        if (!has_seen(column, byte))
            continue;
        *second = (uint8_t)byte;
        if (ranks[*second] < ranks[*first])
            return true;
        *first = *second;
    }
    return false;
}

static bool judge_column(const struct census *census, const struct key_column *column, uint64_t origin,
                         struct diag *diag)
{
    uint8_t a, b;
    if (!find_swap(census, column, &a, &b))
        return true;
    if (column->key->kind == ASSUMES_TEXT_KEY) {
        diag_record(
            diag, origin, SST033A,
            "this field holds packed or binary numbers, and --collate ebcdic would put X'%02X' before "
            "X'%02X' in "
            "byte %zu",
            b, a, column->offset + 1);
        diag_advise(
            diag, "Add --layout with the copybook, or give those bytes a field of their own as PD or BI. If "
                  "they are characters, make the format AQ.");
    } else {
        diag_record(
            diag, origin, SST033A,
            "this BI key holds text, and z/OS would put X'%02X' before X'%02X' in byte %zu if those are "
            "characters",
            b, a, column->offset + 1);
        diag_advise(
            diag,
            "Add --layout with the copybook. If the key holds only characters, make its format CH or AQ.");
    }
    diag->place = column->key->field.place;
    return false;
}

static bool holds_controls(const struct key_column *column)
{
    return column->controls > 0 && 16 * column->controls >= column->values;
}

static bool holds_words(const struct key_column *column)
{
    return column->values > 0 && column->controls == 0 && 8 * column->wordlike >= 7 * column->values;
}

/* How many columns from FIRST on make one packed or binary number, or one stretch of text, that its key
 * should not hold; or 0. */
static size_t stray_length(const struct key_column *first, const struct key_column *end)
{
    const struct key_column *last = first;
    size_t evidence = 0;
    if (first->key->kind == ASSUMES_BINARY_KEY) {
        for (; last < end && last->key == first->key && holds_words(last); last++)
            evidence += last->wordlike;
        const size_t length = (size_t)(last - first);
        return evidence >= LEAST_EVIDENCE - 2 && length >= size_min(first->key->field.length, LEAST_WORD)
                   ? length
                   : 0;
    }
    while (last + 1 < end && last[1].key == first->key && last->values == 0)
        last++;
    const size_t as_binary = holds_controls(last) ? (size_t)(last + 1 - first) : 0;
    for (; last < end && last->key == first->key && last->non_digits == 0; last++)
        evidence += holds_controls(last);
    const bool is_packed = last < end && last->key == first->key && last->values > 0 &&
                           8 * last->signs >= 7 * last->values && (evidence > 0 || holds_controls(last));
    return is_packed ? (size_t)(last + 1 - first) : as_binary;
}

static bool judge_keys(struct census *census, uint64_t origin, struct diag *diag)
{
    struct key_column *watched = census->columns.items;
    for (const struct key_column *column = watched, *end = LIST_END(census->columns); column < end;) {
        const size_t length = stray_length(column, end);
        memmove(watched, column, length * sizeof *column);
        watched += length;
        column += size_max(length, 1);
    }
    census->columns.count = (size_t)(watched - census->columns.items);
    census->keys_are_sampled = true;
    for (const struct key_column *column = census->columns.items; column < watched; column++)
        if (!judge_column(census, column, origin, diag))
            return false;
    return true;
}

static bool take_keys(struct census *census, struct record record, bool is_kept, struct diag *diag)
{
    const bool sampled = census->keys_are_sampled;
    for (struct key_column *column = census->columns.items; column < LIST_END(census->columns); column++) {
        if ((column->key->after_filter && !is_kept) ||
            (sampled ? !is_news(column, record) : column->offset >= record_length(record)))
            continue;
        const uint8_t byte = record.data[column->offset];
        column->seen[byte / 64] |= UINT64_C(1) << byte % 64;
        if (!sampled)
            sample_column(census, column, byte);
        else if (!judge_column(census, column, record_origin(record), diag))
            return false;
    }
    return sampled || (census->tests_keys ? census->taken : census->kept) < SAMPLED_RECORDS ||
           judge_keys(census, 0, diag);
}

/* Both. */

size_t census_skips(const struct census *census, const struct record *records, size_t count)
{
    const bool sampled = census->keys_are_sampled;
    const bool counts =
        census->all->stopaft != UINT64_MAX && (census->reads_pages || !sampled || census->columns.count > 0);
    if (counts || (count > 0 && wants_page(census, records[0])))
        return 0;
    for (size_t i = 0; i < count && !(sampled && census->columns.count == 0); i++) {
        bool news = !sampled;
        for (size_t j = 0; sampled && j < census->columns.count; j++)
            news |= is_news(&census->columns.items[j], records[i]);
        if (news && (census->tests_keys || would_pass(census->all->filter, records[i])))
            return i;
    }
    return count;
}

bool census_take(struct census *census, struct record record, struct diag *diag)
{
    if (census->kept >= census->all->stopaft)
        return true;
    if (wants_page(census, record) && !take_page(census, record, diag))
        return false;
    const bool is_kept = would_pass(census->all->filter, record);
    census->taken++;
    census->kept += is_kept;
    return take_keys(census, record, is_kept, diag) &&
           (census->kept < census->all->stopaft || census_finish(census, diag));
}

bool census_finish(struct census *census, struct diag *diag)
{
    return (census->file_is_done || judge_pages(census, diag)) &&
           (census->keys_are_sampled || judge_keys(census, 0, diag));
}
