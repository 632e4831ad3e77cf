/* storage.c - where each item lies and how it is stored, by the rules of IBM Enterprise COBOL.
 *
 * Every level 01 starts the record afresh, as it does under an FD.  A copybook that starts at a deeper level
 * is one record.  The slack bytes of SYNC belong to the groups of the elementary item before them. */
#include "config.h"

#include <stdlib.h>

#include "base/record.h"
#include "base/utf8.h"
#include "copybook/entry.h"

#define MAX_BINARY_DIGITS 18

struct placer {
    struct arena *arena;
    struct diag *diag;
    enum cobol_compiler compiler;
    size_t settled; /* the items of this record lie where they are placed up to here; SIZE_MAX if all do */
    size_t least_settled; /* of the records in which an item shifts */
};

static bool wrong(const struct placer *placer, const struct cobol_entry *entry, const char *reason)
{
    return diag_at(placer->diag, entry->place, SST041A, "%s %s", entry->name ? entry->name : "this item",
                   reason);
}

static bool too_long(const struct placer *placer, const struct cobol_entry *entry)
{
    return diag_at(placer->diag, entry->place, SST013A, "with this item, the record is longer than %d bytes",
                   MAX_POSITION);
}

/* *FRACTION says whether the decimal point has been passed.  A leading P lies after it. */
static void add_picture_symbol(struct shape *shape, char symbol, size_t count, bool *fraction)
{
    shape->numeric &= strchr("9SVP", symbol) != NULL;
    shape->is_signed |= symbol == 'S';
    shape->wide |= symbol == 'N' || symbol == 'G';
    shape->double_byte |= symbol == 'G';
    *fraction |= symbol == 'V' || (symbol == 'P' && shape->positions == 0);
    if (symbol == 'P' || (symbol == '9' && *fraction))
        shape->scale += *fraction ? (int)count : -(int)count;
    shape->positions += strchr("SVP", symbol) ? 0 : count;
}

/* The program names its currency symbol, and any character will do that means nothing else in a picture.  But
 * a letter with no digits beside it is more likely a slip. */
static bool is_currency(const char *picture, uint32_t code)
{
    return code >= 0x80 ? code > 0xA0 : strchr("FHIJKLMOQTWY#@%&\\", (int)code) && strpbrk(picture, "9Z*.,");
}

static bool read_shape(const struct placer *placer, struct cobol_entry *entry)
{
    bool fraction = false;
    entry->shape.numeric = true;
    for (const char *at = entry->picture->text; *at;) {
        const uint32_t code = utf8_next(&at);
        const char symbol = (char)(is_currency(entry->picture->text, code) ? '$' : code);
        size_t count = 1;
        if (*at == '(') {
            char *end;
            count = strtoul(at + 1, &end, 10);
            count *= *end == ')';
            at = end + 1;
        }
        if (count == 0 || !strchr("9SVPXANGZB0/,.+-*$CRDE", symbol))
            return diag_at(placer->diag, entry->picture->place, SST040A, "this is not a picture");
        if (count > MAX_POSITION || entry->shape.positions > MAX_POSITION ||
            abs(entry->shape.scale) > MAX_POSITION)
            return too_long(placer, entry);
        add_picture_symbol(&entry->shape, symbol, count, &fraction);
    }
    return entry->shape.positions > 0 || wrong(placer, entry, "has a picture that takes no storage");
}

/* Gives ENTRY its field, all of whose bytes hold CONTENT, and returns their map. */
static uint8_t *store_as(const struct placer *placer, struct cobol_entry *entry, const char *format,
                         size_t length, enum content content)
{
    uint8_t *contents = memset(arena_alloc(placer->arena, length), (int)content, length);
    entry->field = (struct field){ 0, length, format_find(format), .contents = contents };
    return contents;
}

static void store_display(const struct placer *placer, struct cobol_entry *entry)
{
    const struct shape shape = entry->shape;
    const bool is_signed = shape.numeric && shape.is_signed,
               leading = is_signed && entry->sign == SIGN_LEADING;
    entry->type = shape.numeric && shape.positions <= MAX_DIGITS ? COBOL_ZONED : COBOL_TEXT;
    if (shape.wide || entry->usage > USAGE_DISPLAY) {
        entry->type =
            shape.double_byte || entry->usage == USAGE_DOUBLE_BYTE ? COBOL_DOUBLE_BYTE : COBOL_NATIONAL;
        store_as(placer, entry, "BI", 2 * (shape.positions + (is_signed && entry->separate_sign)),
                 CONTENT_BINARY);
    } else if (is_signed && entry->separate_sign) {
        store_as(placer, entry, leading ? "CSL" : "CST", shape.positions + 1, CONTENT_TEXT);
    } else {
        const char *format = leading ? "CLO" : shape.numeric ? "ZD" : "CH";
        uint8_t *contents = store_as(placer, entry, format, shape.positions, CONTENT_TEXT);
        contents[leading ? 0 : shape.positions - 1] = is_signed ? CONTENT_SIGN : CONTENT_TEXT;
    }
}

/* The fewest bytes that hold every value of the picture. */
static size_t least_binary_size(struct shape shape)
{
    size_t size = 1;
    while ((uint128)1 << (8 * size - shape.is_signed) < power_of_ten(shape.positions))
        size++;
    return size;
}

static size_t binary_size(const struct placer *placer, const struct cobol_entry *entry)
{
    const size_t digits = entry->shape.positions;
    const bool has_single_bytes = placer->compiler == COMPILER_GNUCOBOL ||
                                  (placer->compiler == COMPILER_GNUCOBOL_IBM && entry->usage == USAGE_NATIVE);
    if (entry->usage == USAGE_COMPACT || placer->compiler == COMPILER_MICRO_FOCUS)
        return least_binary_size(entry->shape);
    return digits <= 2 && has_single_bytes ? 1 : digits <= 4 ? 2 : digits <= 9 ? 4 : 8;
}

/* COMP-X may give its bytes as X, and COMP-6 with a sign is COMP-3. */
static bool store_number(const struct placer *placer, struct cobol_entry *entry)
{
    const struct shape shape = entry->shape;
    const bool is_packed = entry->usage >= USAGE_PACKED, is_compact = entry->usage == USAGE_COMPACT;
    const bool is_signless = entry->usage == USAGE_SIGNLESS && !shape.is_signed;
    const bool is_reversed = entry->usage == USAGE_NATIVE && placer->compiler != COMPILER_ZOS;
    entry->type = is_packed ? COBOL_PACKED : COBOL_BINARY;
    if (is_compact && !shape.numeric && !shape.wide && shape.positions <= sizeof(uint64_t))
        store_as(placer, entry, "BI", shape.positions, CONTENT_BINARY);
    else if (!shape.numeric ||
             shape.positions > (is_packed ? (size_t)MAX_DIGITS - is_signless : MAX_BINARY_DIGITS))
        return wrong(placer, entry,
                     "needs a picture of S, 9, V and P, with at most 18 digits, or 31 if packed");
    else if (is_compact && shape.is_signed)
        return wrong(placer, entry, "is COMP-X, which has no sign");
    else if (is_packed)
        store_as(placer, entry, is_signless ? "C6" : "PD", divide_up(shape.positions + !is_signless, 2),
                 CONTENT_BINARY);
    else
        store_as(placer, entry,
                 is_reversed       ? (shape.is_signed ? "S5" : "C5")
                 : shape.is_signed ? "FI"
                                   : "BI",
                 binary_size(placer, entry), CONTENT_BINARY);
    return true;
}

/* A synchronized doubleword of binary is aligned only to a fullword.  Elsewhere than on z/OS, alignment and
 * the size of an address depend on further options. */
static bool store_elementary(const struct placer *placer, struct cobol_entry *entry)
{
    const enum usage usage = entry->usage;
    if ((usage < USAGE_SHORT_FLOAT) != (entry->picture != NULL))
        return wrong(placer, entry,
                     entry->picture ? "has a USAGE that takes no PICTURE"
                                    : "has neither a PICTURE nor items");
    if (entry->picture && !read_shape(placer, entry))
        return false;
    const bool on_zos = placer->compiler == COMPILER_ZOS;
    const bool aligns =
        entry->synchronized && usage >= USAGE_BINARY && usage != USAGE_PACKED && usage != USAGE_SIGNLESS;
    if ((usage == USAGE_ADDRESS && !on_zos) || (aligns && (!on_zos || usage == USAGE_COMPACT)))
        return diag_at(placer->diag, entry->place, SST002A, "%s is supported only as z/OS has it",
                       aligns ? "SYNCHRONIZED" : "a pointer or an index");
    entry->type = usage == USAGE_ADDRESS ? COBOL_BINARY : COBOL_FLOAT;
    if (usage <= USAGE_NATIONAL)
        store_display(placer, entry);
    else if (usage >= USAGE_SHORT_FLOAT)
        store_as(placer, entry,
                 usage == USAGE_ADDRESS ? "BI"
                 : on_zos               ? "FL"
                                        : "IEEE",
                 usage == USAGE_LONG_FLOAT ? 8 : 4, CONTENT_BINARY);
    else if (!store_number(placer, entry))
        return false;
    if (aligns)
        entry->alignment = usage < USAGE_SHORT_FLOAT ? size_min(entry->field.length, 4) : entry->field.length;
    return true;
}

/* Settles what does not depend on where ENTRY lies.  A group's alignment is the greatest of its items'. */
static bool prepare(const struct placer *placer, struct cobol_entry *entry)
{
    entry->alignment = 1;
    entry->shrinks = entry->depending.count > 0;
    for (size_t i = 0; i < entry->children.count; i++) {
        struct cobol_entry *child = entry->children.items[i];
        child->usage = child->usage ? child->usage : entry->usage;
        child->separate_sign = child->sign ? child->separate_sign : entry->separate_sign;
        child->sign = child->sign ? child->sign : entry->sign;
        child->synchronized |= entry->synchronized;
        if (!prepare(placer, child))
            return false;
        entry->alignment = size_max(entry->alignment, child->alignment);
        entry->shrinks |= child->shrinks;
    }
    return entry->children.count > 0 || store_elementary(placer, entry);
}

static size_t aligned(size_t offset, size_t alignment)
{
    return divide_up(offset, alignment) * alignment;
}

static size_t first_alignment(const struct cobol_entry *entry)
{
    return entry->children.count > 0 ? first_alignment(entry->children.items[0]) : entry->alignment;
}

/* Adds what ENTRY holds to CONTENTS, which are those of a field that starts at OFFSET. */
static void merge_contents(uint8_t *contents, size_t offset, const struct cobol_entry *entry)
{
    for (size_t i = 0; i < entry_extent(entry); i++)
        contents[entry->field.offset - offset + i] |= entry->field.contents[i % entry->field.length];
}

/* The field from OFFSET to END that the ENTRIES lie in. */
static struct field field_over(struct arena *arena, struct entry_list entries, size_t offset, size_t end)
{
    uint8_t *contents = arena_alloc(arena, end - offset);
    for (size_t i = 0; i < entries.count; i++)
        merge_contents(contents, offset, entries.items[i]);
    return (struct field){ offset, end - offset, format_find("CH"), .contents = contents };
}

/* An item that is only room for its redefinitions holds whatever they do. */
static void absorb(struct arena *arena, struct cobol_entry *base, struct cobol_entry *redefinition)
{
    struct cobol_entry *both[] = { base, redefinition };
    const size_t offset = base->field.offset,
                 end = offset + size_max(entry_extent(base), entry_extent(redefinition));
    if (format_is(base->field.format, "CH") && base->children.count == 0 && !base->occurs)
        base->field.contents = field_over(arena, (struct entry_list){ both, 2 }, offset, end).contents;
}

static struct cobol_entry *redefined(struct entry_list siblings, size_t index)
{
    const char *name = siblings.items[index]->redefines->text;
    while (index-- > 0) {
        if (siblings.items[index]->name && strcmp(siblings.items[index]->name, name) == 0)
            return siblings.items[index];
        if (!siblings.items[index]->redefines)
            break;
    }
    return NULL;
}

/* Adds the slack bytes up to END to ENTRY, if it is a group, and to the groups that it ends with. */
static void add_slack(struct arena *arena, struct cobol_entry *entry, size_t end)
{
    if (entry->children.count == 0 || entry->occurs || entry->redefines)
        return;
    add_slack(arena, entry->children.items[entry->children.count - 1], end);
    entry->field = field_over(arena, entry->children, entry->field.offset, end);
}

/* From OFFSET on, a byte of FIELD may belong to any of several items. */
static void unsettle(struct arena *arena, struct field *field, size_t offset)
{
    const size_t kept = size_min(size_less(offset, field->offset), field->length);
    uint8_t *contents = arena_copy(arena, field->contents, field->length);
    memset(contents + kept, CONTENT_IN_DOUBT, field->length - kept);
    field->contents = contents;
}

static bool place(struct placer *placer, struct cobol_entry *entry, size_t offset);

/* *END is where the first of SIBLINGS goes, and then where they end. */
static bool place_siblings(struct placer *placer, struct entry_list siblings, size_t *end)
{
    for (size_t i = 0; i < siblings.count; i++) {
        struct cobol_entry *entry = siblings.items[i];
        const bool is_record = entry_is_record(entry);
        struct cobol_entry *base = entry->redefines ? redefined(siblings, i) : NULL;
        const size_t next = is_record ? 0 : base ? base->field.offset : *end;
        const size_t offset = aligned(next, first_alignment(entry));
        /* What the first item of a copybook redefines is in the program that copies it. */
        if (entry->redefines && !base && !is_record && (i > 0 || entry->parent))
            return wrong(placer, entry, "redefines something other than the item before it at its level");
        if (base && offset != next)
            return wrong(placer, entry, "is synchronized, but what it redefines is not on such a boundary");
        if (offset > next && i > 0)
            add_slack(placer->arena, siblings.items[i - 1], offset);
        placer->settled = is_record ? SIZE_MAX : placer->settled;
        if ((entry->shifts = base ? base->shifts : offset > placer->settled))
            placer->least_settled = size_min(placer->least_settled, placer->settled);
        if (!place(placer, entry, offset))
            return false;
        if (base)
            absorb(placer->arena, base, entry);
        *end = size_max(*end, offset + entry_extent(entry));
    }
    return true;
}

/* Each occurrence of a group is padded, so that the next is aligned as the first was. */
static bool place(struct placer *placer, struct cobol_entry *entry, size_t offset)
{
    size_t end = offset;
    entry->field.offset = offset;
    if (!place_siblings(placer, entry->children, &end))
        return false;
    if (entry->children.count > 0) {
        const size_t length = entry->occurs ? aligned(end - offset, entry->alignment) : end - offset;
        entry->field = field_over(placer->arena, entry->children, offset, offset + length);
    }
    if (entry->depending.count > 0)
        placer->settled = size_min(placer->settled, offset);
    for (size_t i = 0; entry->occurs && i < entry->children.count; i++)
        if (entry->children.items[i]->shrinks)
            placer->least_settled = size_min(placer->least_settled, placer->settled);
    return offset + entry_extent(entry) <= MAX_POSITION || too_long(placer, entry);
}

static const struct cobol_entry *renamed(struct entry_list entries, size_t index, const struct token *name)
{
    while (index-- > 0)
        if (entries.items[index]->field.format && entries.items[index]->name &&
            strcmp(entries.items[index]->name, name->text) == 0)
            return entries.items[index];
    return NULL;
}

static bool place_renaming(const struct placer *placer, struct entry_list entries, size_t index)
{
    struct cobol_entry *entry = entries.items[index];
    const struct cobol_entry *first = renamed(entries, index, entry->renames),
                             *last =
                                 entry->renames_last ? renamed(entries, index, entry->renames_last) : first;
    if (!first || !last || last->field.offset < first->field.offset)
        return wrong(placer, entry, "must rename items that come before it, in their order");
    entry->shifts = last->shifts;
    entry->shape = first == last ? first->shape : entry->shape;
    entry->field = first == last
                       ? first->field
                       : (struct field){ first->field.offset, field_end(&last->field) - first->field.offset,
                                         format_find("CH") };
    return true;
}

bool storage_place(struct arena *arena, enum cobol_compiler compiler, struct entry_list entries,
                   struct entry_list *outermost, struct field *whole, struct diag *diag)
{
    struct placer placer = {
        .arena = arena, .diag = diag, .compiler = compiler, .settled = SIZE_MAX, .least_settled = SIZE_MAX
    };
    size_t end = 0;
    for (size_t i = 0; i < entries.count; i++) {
        if (entries.items[i]->parent || entries.items[i]->renames)
            continue;
        *LIST_ADD(arena, *outermost) = entries.items[i];
        if (!prepare(&placer, entries.items[i]))
            return false;
    }
    if (!place_siblings(&placer, *outermost, &end))
        return false;
    for (size_t i = 0; i < entries.count; i++)
        if (entries.items[i]->renames && !place_renaming(&placer, entries, i))
            return false;
    *whole = field_over(arena, *outermost, 0, end);
    unsettle(arena, whole, placer.least_settled);
    for (size_t i = 0; i < entries.count; i++)
        if (entries.items[i]->shrinks && entries.items[i]->children.count > 0 &&
            !entries.items[i]->depending.count)
            unsettle(arena, &entries.items[i]->field, placer.least_settled);
    return true;
}
