/* inspector.c - the census is taken inside a gate, and each record is judged outside it, in parallel. */
#include "config.h"

#include "operator/inspector.h"

#include "operator/census.h"
#include "operator/trial.h"

struct inspector {
    struct op op;
    const struct assumptions *all;
    uint64_t skipped;
    struct trial_bench **benches; /* for each lane, one for each assumption */
    struct gate gate;             /* counts the records, and guards the census */
    struct census *census;
};

/* What to say of a record that refutes an assumption. */
static const struct refutation {
    enum message message;
    const char *text, *advice;
} refutations[] = {
    [ASSUMES_COMMON_LETTERS] = { SST030A,
                                 "TRAN has the table of IBM-1047, which would garble a national letter of "
                                 "this field",
                                 "Convert the data with ENCODING= or sortstep convert, which follow "
                                 "--charset. For the "
                                 "bytes that z/OS wrote, say --charset IBM-1047." },
    [ASSUMES_INSIDE_LINE] = { SST034A,
                              "the line ends within this packed or binary field, so its line end may be data",
                              "Give the DD its RECFM= and LRECL= if it holds records, or FILEDATA=TEXT if it "
                              "is lines." },
    [ASSUMES_UTF8] = { SST030A, "this constant is UTF-8, but the line is not",
                       "Name the data's code page, as in --charset ISO-8859-1." },
    [ASSUMES_COMPOSED] = { SST030A,
                           "the line has an accent apart from its letter, which this constant would not "
                           "match",
                           "Convert the text to Unicode's form NFC, or add --charset UTF-8 to compare its "
                           "bytes." },
    [ASSUMES_NO_UTF8] = { SST030A,
                          "the line is UTF-8, but ENCODING= on another DD would take each byte for a "
                          "character",
                          "Add ENCODING=UTF-8 to this input too, or --charset ISO-8859-1 if it is that." },
    [ASSUMES_EVEN_COLUMNS] = { SST031A, "a character of several bytes shifts or cuts a field here",
                               "Add ENCODING=UTF-8 to the input if positions count characters, or --charset "
                               "UTF-8 if they count bytes. Beside ENCODING=, letters outside Latin-1 need a "
                               "--charset with one byte for each, such as ISO-8859-2." },
    [ASSUMES_HEX_BYTES] = { SST032A,
                            "this looks like EBCDIC text, and its translation would change the result",
                            "Add --hex-constants ebcdic to translate such codes, or --hex-constants bytes to "
                            "keep "
                            "them. If the data is still EBCDIC, name its code page with --charset." },
};

static const struct refutation unranked_character = {
    SST031A, "a character of several bytes shifts this key, or --collate ebcdic has to rank it",
    "Add ENCODING=UTF-8 to the input to take it as one character, or --charset UTF-8 to take its bytes."
};

static bool holds_any(struct span bytes, const bool *set)
{
    for (size_t i = 0; i < bytes.length; i++)
        if (set[bytes.data[i]])
            return true;
    return false;
}

/* Whether the records lie side by side, as a reader leaves lines, and are all ASCII.  One pass over them is
 * several times faster than a look at each. */
static bool is_ascii_block(const struct record *records, size_t count)
{
    const uint8_t *at = records[0].data, *end = at;
    for (const struct record *record = records; record < records + count; record++) {
        if ((uintptr_t)record->data - (uintptr_t)end > strlen("\r\n"))
            return false;
        end = record->data + record_length(*record);
    }
    uint8_t bits[16] = { 0 };
    for (; (size_t)(end - at) >= 4 * sizeof bits; at += 4 * sizeof bits)
        for (size_t i = 0; i < sizeof bits; i++)
            bits[i] |= at[i] | at[sizeof bits + i] | at[2 * sizeof bits + i] | at[3 * sizeof bits + i];
    return is_ascii((struct span){ bits, sizeof bits }) && is_ascii((struct span){ at, (size_t)(end - at) });
}

/* The first of the records from INDEX to END that may refute ASSUMPTION, or END. */
static size_t next_suspect(const struct inspector *inspector, const struct assumption *assumption,
                           const struct record *records, size_t index, size_t end)
{
    const struct field *field = &assumption->field;
    if (assumption->kind == ASSUMES_COMMON_LETTERS) {
        while (index < end && !holds_any(assumed_bytes(field, records[index]), assumption->garbled))
            index++;
    } else if (assumption->kind == ASSUMES_INSIDE_LINE) {
        while (index < end && record_length(records[index]) - field->offset >= field->length)
            index++;
    } else if (!assumption->trial || assumption->trial->reach > 0) {
        const struct field data = { inspector->all->format.variable ? RDW_LENGTH : 0,
                                    assumption->trial ? assumption->trial->reach : 0 };
        if (index == 0 && end > 0 && is_ascii_block(records, end))
            return end;
        while (index < end && is_ascii(assumed_bytes(&data, records[index])))
            index++;
    }
    return index;
}

/* The place to blame if the suspect RECORD does refute ASSUMPTION, or NULL.  *SAID is what to say then. */
static const struct place *refute(const struct inspector *inspector, const struct assumption *assumption,
                                  struct trial_bench *bench, struct record record, uint64_t number,
                                  const struct refutation **said)
{
    *said = &refutations[assumption->kind];
    if (assumption->trial) {
        const struct trial_step *step = trial_run(bench, record, number);
        const bool spared =
            step && assumption->kind == ASSUMES_HEX_BYTES && census_seems_ebcdic(inspector->census, record);
        if (step && step->ranks[SIDE_OURS] && assumption->kind == ASSUMES_EVEN_COLUMNS)
            *said = &unranked_character;
        return step && !spared ? &step->place : NULL;
    }
    const struct span text = assumed_bytes(&assumption->field, record);
    const bool is_wrong = assumption->kind == ASSUMES_UTF8 ? !is_utf8(text)
                          : assumption->kind == ASSUMES_COMPOSED
                              ? has_loose_accent(text)
                              : assumption->kind != ASSUMES_NO_UTF8 || is_utf8(text);
    return is_wrong && (!assumption->after_filter || would_pass(inspector->all->filter, record))
               ? &assumption->field.place
               : NULL;
}

/* Gives the index of the first record from FIRST on that refutes an assumption, or the count of the batch. */
static size_t judge_records(const struct inspector *inspector, struct trial_bench **benches,
                            const struct batch *batch, size_t first, uint64_t before, struct diag *fault)
{
    size_t end = batch->count;
    for (size_t a = 0; a < inspector->all->list.count; a++) {
        const struct assumption *assumption = &inspector->all->list.items[a];
        const enum assumption_kind kind = assumption->kind;
        for (size_t i = first; kind > ASSUMES_BINARY_KEY &&
                               (i = next_suspect(inspector, assumption, batch->records, i, end)) < end;
             i++) {
            const struct refutation *said;
            const struct place *place = refute(inspector, assumption, benches[a], batch->records[i],
                                               before + i + 1 - inspector->skipped, &said);
            if (!place)
                continue;
            diag_record(fault, record_origin(batch->records[i]), said->message, "%s", said->text);
            diag_advise(fault, "%s", said->advice);
            fault->place = *place;
            end = i;
            break;
        }
    }
    return end;
}

/* The records before a bad one go on, since STOPAFT may end the step among them. */
static bool inspect(struct op *op, struct lane *lane, const struct batch *batch)
{
    struct inspector *inspector = (struct inspector *)op;
    const size_t known = census_skips(inspector->census, batch->records, batch->count);
    if (!gate_enter(&inspector->gate, lane))
        return false;
    const uint64_t before = inspector->gate.counted;
    const size_t first = size_min(size_less(inspector->skipped, before), batch->count);
    inspector->gate.counted += batch->count;
    for (size_t i = size_max(first, known); i < batch->count; i++)
        if (!census_take(inspector->census, batch->records[i], &lane->diag))
            return false;
    if (batch->final && !census_finish(inspector->census, &lane->diag))
        return false;
    gate_leave(&inspector->gate, lane, batch->last);

    struct diag fault;
    const size_t good =
        judge_records(inspector, inspector->benches + lane->index * inspector->all->list.count, batch, first,
                      before, &fault);
    if (good == batch->count)
        return op_pass(op, lane, *batch);
    if (op_pass(op, lane, (struct batch){ batch->records, good }))
        lane->diag = fault;
    return false;
}

static void open_inspector(struct op *op, struct wiring *wiring)
{
    struct inspector *inspector = (struct inspector *)op;
    const struct inspector_spec *spec = op->plan->spec;
    const size_t count = spec->assumptions->list.count;
    inspector->all = spec->assumptions;
    inspector->skipped = spec->skipped;
    inspector->census = census_create(wiring->arena, inspector->all);
    inspector->benches = NEW_ARRAY(wiring->arena, struct trial_bench *, wiring->limits.lanes * count);
    for (size_t i = 0; i < wiring->limits.lanes * count; i++) {
        const struct trial *trial = inspector->all->list.items[i % count].trial;
        inspector->benches[i] = trial ? trial_bench_create(wiring->arena, trial) : NULL;
    }
}

const struct op_kind inspector_kind = { sizeof(struct inspector), open_inspector, inspect };
