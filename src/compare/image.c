/* image.c - most records of most comparisons are their own images, so a copy is made only at the first
 * change. */
#include "config.h"

#include "compare/image.h"

#include "base/utf8.h"
#include "compare/view.h"

enum trait { TRAIT_FOREIGN = 1, TRAIT_CONTROL = 2, TRAIT_WIDE = 4 };

#define SHIFT_OUT 0x0E
#define ZONE_MINUS 0xD0
#define ZONE_NONE 0xF0

struct imager *imager_create(struct arena *arena, const struct terms *terms, enum side_name side)
{
    const struct charset *own = &terms->sides[side].setup->charset,
                         *old = &terms->sides[SIDE_OLD].setup->charset;
    const bool guesses = !terms->sides[side].task->read.text;
    struct imager *imager = NEW(arena, struct imager);
    *imager = (struct imager){ terms, side, arena_alloc(arena, terms->longest) };
    charset_pair(own, old, imager->to_old);
    for (size_t byte = 0; byte < 256; byte++) {
        const uint32_t code = own->unicode[byte];
        const bool is_foreign = code == UTF8_INVALID || code != old->unicode[imager->to_old[byte]];
        const bool is_control = (code > 0 && code < ' ' && code != '\t') || (code >= 0x7F && code < 0x9F);
        const bool is_wide =
            (own->multibyte || own->utf8) && (code == UTF8_INVALID || (own->ebcdic && byte == SHIFT_OUT));
        imager->traits[byte] =
            (uint8_t)((is_foreign ? TRAIT_FOREIGN : 0) | (guesses && is_control ? TRAIT_CONTROL : 0) |
                      (is_wide ? TRAIT_WIDE : 0));
    }
    return imager;
}

bool imager_is_foreign(const struct imager *imager, uint8_t byte)
{
    return imager->traits[byte] & TRAIT_FOREIGN;
}

static uint8_t *writable(const struct imager *imager, struct image *image)
{
    if (image->bytes.data != imager->scratch)
        image->bytes.data = memcpy(imager->scratch, image->bytes.data, image->bytes.length);
    return imager->scratch;
}

/* The bytes from FIRST up to END that a record of LENGTH bytes has. */
static size_t present(size_t first, size_t end, size_t length)
{
    return size_less(size_min(end, length), first);
}

/* The offset of the first byte that is not ignored and has TRAIT, or END. */
static size_t find_trait(const struct imager *imager, const uint8_t *data, size_t at, size_t end,
                         enum trait trait)
{
    while (at < end && !(imager->traits[data[at]] & trait && !terms_ignore_byte(imager->terms, at)))
        at++;
    return at;
}

/* A control byte suggests a packed field.  Translating that as text would let a file pass that a text
 * transfer has ruined. */
static bool refuse_control(const struct imager *imager, struct record record, size_t at, struct diag *diag)
{
    const struct compared_side *side = &imager->terms->sides[imager->side];
    diag_record(diag, record_origin(record), SST034A,
                "byte %zu is %s, which is no character, and the two files are in different code pages",
                side->prefix + at + 1, hex_text(side_data(side, record).data + at, 1).text);
    return diag_advise(
        diag, "Give the copybook with --layout, so that packed and binary fields are not translated.");
}

static bool refuse_wide(const struct imager *imager, struct record record, size_t at, struct diag *diag)
{
    diag_record(diag, record_origin(record), SST002A,
                "byte %zu starts a character of several bytes, and comparing those between two code pages is "
                "not supported",
                imager->terms->sides[imager->side].prefix + at + 1);
    return diag_advise(diag, "If the file holds lines, give it ENCODING= in place of CHARSET=.");
}

static bool translate_text(const struct imager *imager, const struct field_view *view, struct record record,
                           struct image *image, struct diag *diag)
{
    const struct span data = image->bytes;
    image->bytes.data = memcpy(imager->scratch, data.data, data.length);
    for (const struct compared_field *item = view->fields; item < view->fields + view->count; item++) {
        const size_t first = item->field.offset,
                     end = first + present(first, field_end(&item->field), data.length);
        unsigned traits = 0;
        if (item->storage > STORAGE_ZONED || item->ignored)
            continue;
        for (size_t at = first; at < end; at++) {
            imager->scratch[at] = imager->to_old[data.data[at]];
            traits |= imager->traits[data.data[at]];
        }
        if (!traits)
            continue;
        const size_t wide = find_trait(imager, data.data, first, end, TRAIT_WIDE);
        if (wide < end)
            return refuse_wide(imager, record, wide, diag);
        image->foreign |= find_trait(imager, data.data, first, end, TRAIT_FOREIGN) < end;
        const size_t control = item->is_stretch && !imager->terms->has_layout
                                   ? find_trait(imager, data.data, first, end, TRAIT_CONTROL)
                                   : end;
        if (control < end)
            return refuse_control(imager, record, control, diag);
    }
    return true;
}

/* The byte in OLD's code page that stands for this sign in every image, or -1 if BYTE holds no sign. */
static int usual_sign(const struct imager *imager, const struct compared_field *item, uint8_t byte,
                      bool is_zero)
{
    const struct terms *terms = imager->terms;
    if (item->storage == STORAGE_PACKED) {
        const unsigned sign = byte & 0xF;
        return sign < 0xA ? -1 : (byte & 0xF0) | (!is_zero && (sign == 0xB || sign == 0xD) ? 0xD : 0xC);
    }
    const unsigned code = terms->sides[imager->side].task->dialect.signed_digit[byte], zone = code & 0xF0;
    if ((code & 0xF) > 9 || (zone != 0xC0 && zone != ZONE_MINUS && zone != ZONE_NONE))
        return -1;
    return terms->sides[SIDE_OLD]
        .setup->charset.from_ebcdic[(!is_zero && zone == ZONE_MINUS ? ZONE_MINUS : ZONE_NONE) | (code & 0xF)];
}

/* Only a valid number has a sign: in a numeric field that holds a name, A is not 1. */
static void respell(const struct imager *imager, const struct compared_field *item, struct span data,
                    struct image *image)
{
    const uint8_t byte = data.data[item->sign_at];
    struct number number;
    if (usual_sign(imager, item, byte, true) == image->bytes.data[item->sign_at] ||
        !compared_field_read(&imager->terms->sides[imager->side], item, data, &number))
        return;
    const int usual = usual_sign(imager, item, byte, number.magnitude == 0);
    if (usual >= 0 && usual != image->bytes.data[item->sign_at])
        writable(imager, image)[item->sign_at] = (uint8_t)usual;
}

static void blank_out(const struct imager *imager, struct image *image, size_t offset, size_t end)
{
    const size_t length = present(offset, end, image->bytes.length);
    if (length > 0)
        memset(writable(imager, image) + offset, imager->terms->sides[SIDE_OLD].setup->charset.blank, length);
}

static bool has_sign(const struct compared_field *item, struct span data)
{
    return (item->storage == STORAGE_ZONED || item->storage == STORAGE_PACKED) && !item->ignored &&
           field_end(&item->field) <= data.length;
}

bool image_make(const struct imager *imager, struct record record, struct image *image, struct diag *diag)
{
    const struct terms *terms = imager->terms;
    const struct compared_side *side = &terms->sides[imager->side];
    const struct span data = side_data(side, record);
    const struct field_view *view = view_of(side, record, diag);
    *image = (struct image){ data, false };
    if (!view || (!terms->same_code_page && !translate_text(imager, view, record, image, diag)))
        return false;
    for (size_t i = 0; i < view->special_count; i++) {
        const struct compared_field *item = view->special[i];
        if (item->ignored)
            blank_out(imager, image, item->field.offset, field_end(&item->field));
        else if (has_sign(item, data))
            respell(imager, item, data, image);
    }
    for (const struct byte_range *range = terms->ignored.items; range < LIST_END(terms->ignored); range++)
        blank_out(imager, image, range->offset, range->offset + range->length);
    if (terms->trims)
        image->bytes.length = trimmed_length(image->bytes.data, image->bytes.length,
                                             terms->sides[SIDE_OLD].setup->charset.blank);
    return true;
}

struct image image_remake(const struct imager *imager, struct record record)
{
    struct image image;
    struct diag unused;
    unused.message = NO_MESSAGE;
    image_make(imager, record, &image, &unused);
    return image;
}

/* Under --zoned-sign ascii, a digit is how a conversion is meant to spell a plus, and p-y a minus. */
static bool spells_alike(const struct imager *newer, const struct compared_field *item, uint8_t old,
                         uint8_t new)
{
    const struct compared_side *sides = newer->terms->sides;
    if (item->storage == STORAGE_PACKED)
        return old == new;
    return old == newer->to_old[new] ||
           (sides[SIDE_OLD].setup->charset.ebcdic != sides[SIDE_NEW].setup->charset.ebcdic &&
            sides[SIDE_NEW].task->dialect.zoned_sign == ZONED_SIGN_ASCII &&
            sides[SIDE_OLD].task->dialect.sign_rank[old] == sides[SIDE_NEW].task->dialect.sign_rank[new]);
}

const struct compared_field *image_respelled(const struct imager *newer, const struct record pair[SIDES])
{
    const struct terms *terms = newer->terms;
    const struct span old = side_data(&terms->sides[SIDE_OLD], pair[SIDE_OLD]),
                      new = side_data(&terms->sides[SIDE_NEW], pair[SIDE_NEW]);
    const struct field_view *view = view_again(&terms->sides[SIDE_OLD], pair[SIDE_OLD]);
    for (size_t i = 0; i < view->special_count; i++) {
        const struct compared_field *item = view->special[i];
        if (has_sign(item, old) && has_sign(item, new) && !terms_ignore_byte(terms, item->sign_at) &&
            !spells_alike(newer, item, old.data[item->sign_at], new.data[item->sign_at]))
            return item;
    }
    return NULL;
}

void image_key(const struct terms *terms, struct image image, uint8_t *key)
{
    const struct record record = record_make(image.bytes.data, image.bytes.length, 0);
    struct diag unused; /* only a short record could fail, and those are padded */
    if (terms->keyer)
        keyer_encode(terms->keyer, &record, 1, key, &unused);
}
