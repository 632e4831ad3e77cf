/* key.c - encodes a batch's keys a field at a time, so that each loop does one simple thing. */
#include "config.h"

#include "record/key.h"

#include "field/collator.h"
#include "record/contents.h"

#define MAX_KEY_FIELD 4092

struct part {
    struct key_field spec;
    size_t at, length; /* in the key */
    bool as_bytes;     /* it is copied, and not encoded by its codec */
    const uint8_t *collation;
};

struct compiled_key {
    struct keyer keyer;
    const struct dialect *dialect;
    LIST(struct part) parts;
    struct reach reach;
    bool refuses_short;
    uint8_t pad;
};

enum method { BY_COPY, BY_COLLATION, BY_CODEC };

/* Records, and the places of their keys. */
struct load {
    const struct record *records;
    struct key_array keys;
    size_t count;
};

static ALWAYS_INLINE void encode_part(const struct compiled_key *key, const struct part *part,
                                      struct load load, enum method method)
{
    const struct field field = part->spec.field;
    const size_t at = part->at, length = part->length;
    uint8_t padded[MAX_KEY_FIELD];
    for (size_t i = 0; i < load.count; i++) {
        const uint8_t *bytes = record_bytes(load.records[i], field.offset, field.length, key->pad, padded);
        uint8_t *to = key_at(load.keys, i) + at;
        if (method == BY_COPY)
            copy_short(to, bytes, length);
        else if (method == BY_COLLATION)
            translate(to, bytes, length, part->collation);
        else
            field.format->codec->key(&part->spec.field, key->dialect, bytes, to, length);
    }
}

/* A key that was cut would put records in the wrong order, so one that does not fit is an error. */
static bool collate_part(const struct compiled_key *key, const struct part *part, struct load load,
                         struct diag *diag)
{
    const struct field *field = &part->spec.field;
    uint8_t padded[MAX_UNICODE_FIELD];
    for (size_t i = 0; i < load.count; i++) {
        const struct span text = { record_bytes(load.records[i], field->offset, field->length, 0, padded),
                                   field->length };
        if (collator_key(key->dialect->collator, field->format, text, key_at(load.keys, i) + part->at,
                         part->length))
            continue;
        diag_record(diag, record_origin(load.records[i]), SST013A,
                    "field %s holds %s, whose collation key has more than %zu bytes", field_text(field).text,
                    hex_text(text.data, text.length).text, part->length);
        diag->place = field->place;
        return diag_advise(diag, "Copy the field with more blanks behind it in INREC, and sort on that.");
    }
    return true;
}

static void finish_part(const struct part *part, size_t count, struct key_array keys)
{
    const struct key_field *spec = &part->spec;
    for (size_t i = 0; (spec->first_bits || spec->last_bits) && i < count; i++) {
        key_at(keys, i)[part->at] &= (uint8_t)~spec->first_bits;
        key_at(keys, i)[part->at + part->length - 1] &= (uint8_t)~spec->last_bits;
    }
    const size_t at = part->at, length = spec->descending ? part->length : 0;
    for (size_t i = 0; length > 0 && i < count; i++)
        complement(key_at(keys, i) + at, length);
}

static bool encode(const struct keyer *keyer, const struct record *records, size_t count,
                   struct key_array keys, size_t wanted, struct diag *diag)
{
    const struct compiled_key *key = (const struct compiled_key *)keyer;
    for (size_t i = 0; key->refuses_short && i < count; i++)
        if (UNLIKELY(record_length(records[i]) < key->reach.end))
            return reach_missed(&key->reach, records[i],
                                "OPTION VLSHRT orders the missing bytes as binary zeros, "
                                "unless there is an INREC or OUTREC statement.",
                                diag);

    const struct load load = { records, keys, count };
    for (const struct part *part = key->parts.items; part < LIST_END(key->parts); part++) {
        if (part->spec.field.format->code_unit) {
            if (!collate_part(key, part, load, diag))
                return false;
        } else if (part->at >= wanted)
            continue;
        else if (!part->as_bytes)
            encode_part(key, part, load, BY_CODEC);
        else if (part->collation)
            encode_part(key, part, load, BY_COLLATION);
        else
            encode_part(key, part, load, BY_COPY);
        finish_part(part, count, keys);
    }
    return true;
}

static bool continues(const struct part *last, const struct part *part)
{
    return last->as_bytes && part->as_bytes && last->collation == part->collation &&
           last->spec.descending == part->spec.descending &&
           field_end(&last->spec.field) == part->spec.field.offset &&
           !(last->spec.last_bits | part->spec.first_bits) && last->length + part->length <= MAX_KEY_FIELD;
}

static void add_part(struct compiled_key *key, struct arena *arena, struct key_field spec,
                     const uint8_t *collation)
{
    const struct format *format = spec.field.format;
    struct part part = { .spec = spec,
                         .at = key->keyer.length,
                         .length = spec.field.length,
                         .as_bytes = format_sorts_as_bytes(format),
                         .collation = collation };
    if (!part.as_bytes)
        part.length = format->codec->key_length(&spec.field);
    key->keyer.length += part.length;
    struct part *last = key->parts.count > 0 ? &key->parts.items[key->parts.count - 1] : NULL;
    if (last && continues(last, &part)) {
        last->spec.field.length = last->length += part.length;
        last->spec.last_bits = spec.last_bits;
    } else if (part.length > 0) {
        *LIST_ADD(arena, key->parts) = part;
    }
}

/* Where BI holds characters, an RDW at its start still holds none. */
static void add_field(struct compiled_key *key, const struct scope *scope, struct key_field spec)
{
    const bool binary = spec.field.format->family == FAMILY_BINARY;
    const bool is_text =
        binary && (spec.is_text || scope->format.text) && !(spec.first_bits | spec.last_bits);
    if (is_text && scope->format.variable && spec.field.offset < RDW_LENGTH) {
        struct key_field rdw = spec;
        rdw.field.length = size_min(spec.field.length, RDW_LENGTH - spec.field.offset);
        add_part(key, scope->arena, rdw, NULL);
        spec.field.offset += rdw.field.length;
        spec.field.length -= rdw.field.length;
    }
    const bool collates = is_text || !spec.field.format->codec;
    add_part(key, scope->arena, spec, collates ? format_collation(spec.field.format, key->dialect) : NULL);
}

/* A byte at a time, since neighbours that are alike become one part again. */
static bool add_mapped_field(struct compiled_key *key, const struct scope *scope, struct key_field spec)
{
    const uint8_t *contents = contents_of(scope, &spec.field);
    for (size_t i = 0; contents && i < spec.field.length; i++) {
        struct key_field byte = spec;
        byte.field.offset += i;
        byte.field.length = 1;
        byte.first_bits = i == 0 ? spec.first_bits : 0;
        byte.last_bits = i + 1 == spec.field.length ? spec.last_bits : 0;
        add_part(key, scope->arena, byte, content_collation(contents[i], key->dialect));
    }
    return contents != NULL;
}

const struct keyer *key_compile(const struct scope *scope, struct key_fields fields)
{
    struct compiled_key *key = NEW(scope->arena, struct compiled_key);
    *key =
        (struct compiled_key){ .keyer.encode = encode,
                               .dialect = scope->dialect,
                               .pad = scope_for_lines(scope).pad,
                               .refuses_short = scope->format.variable && scope->short_rule == SHORT_FAILS };
    for (size_t i = 0; i < fields.count; i++) {
        const struct field *field = &fields.items[i].field;
        if (!scope_check_field(scope, field) ||
            (field->format->code_unit && !collator_open(scope->dialect->collator, field, scope->diag)))
            return NULL;
        reach_extend(&key->reach, scope, &fields.items[i].field);
        if (!contents_apply(scope, &fields.items[i].field))
            add_field(key, scope, fields.items[i]);
        else if (!add_mapped_field(key, scope, fields.items[i]))
            return NULL;
    }
    return &key->keyer;
}
