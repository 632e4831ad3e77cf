/* trial.c - carries a pair of records, one for each reading, through the steps. */
#include "config.h"

#include "operator/trial.h"

#include "base/bytes.h"
#include "operator/assumption.h"

/* A record is made by INREC, OUTREC and a group in turn, and the groups all start from the same one. */
#define LEVELS 3

struct trial_bench {
    const struct trial *trial;
    uint8_t *rival, *narrowed;
    uint8_t *states[SIDES], *workspaces[SIDES], *made[LEVELS][SIDES];
    const struct trial_detour *detour; /* of the present run, or NULL */
};

struct pair {
    struct record records[SIDES];
    size_t level, start;              /* of their data, past any RDW */
    const struct trial_step *culprit; /* the program since which they have differed, or NULL */
};

enum step_outcome { GOES_ON, DROPS_OUT, PARTS };

struct trial_bench *trial_bench_create(struct arena *arena, const struct trial *trial)
{
    struct trial_bench *bench = NEW(arena, struct trial_bench);
    size_t state = 0, workspace = 0, longest = 0;
    for (const struct trial_step *step = trial->steps.items; step < LIST_END(trial->steps); step++) {
        for (enum side side = SIDE_OURS; step->kind == TRIAL_PROGRAM && side < SIDES; side++) {
            state = size_max(state, step->programs[side]->state_size);
            workspace = size_max(workspace, step->programs[side]->workspace_size);
            longest = size_max(longest, step->programs[side]->longest);
        }
    }
    *bench = (struct trial_bench){ trial, arena_alloc(arena, trial->format.lrecl),
                                   arena_alloc(arena, size_max(longest, trial->format.lrecl)) };
    for (enum side side = SIDE_OURS; side < SIDES; side++) {
        bench->states[side] = arena_alloc(arena, state);
        bench->workspaces[side] = arena_alloc(arena, workspace);
        for (size_t level = 0; level < LEVELS; level++)
            bench->made[level][side] = arena_alloc(arena, longest);
    }
    return bench;
}

static struct span cut(const struct pair *pair, enum side side, const struct field *field)
{
    const struct record record = pair->records[side];
    const size_t end = size_min(field->length ? field_end(field) : SIZE_MAX, record_length(record)),
                 start = size_min(size_max(field->offset, pair->start), end);
    return (struct span){ record.data + start, end - start };
}

static struct span trimmed(struct span text)
{
    return (struct span){ text.data, trimmed_length(text.data, text.length, ' ') };
}

static bool equal(struct span a, struct span b)
{
    return a.length == b.length && memcmp(a.data, b.data, a.length) == 0;
}

/* Without a last character that the field's end has cut. */
static struct span whole_characters(struct span text)
{
    size_t start = text.length;
    while (start > 0 && text.length - start < 3 && (text.data[start - 1] & 0xC0) == 0x80)
        start--;
    if (start > 0 && text.data[start - 1] >= 0xC0 &&
        !is_utf8((struct span){ text.data + start - 1, text.length - start + 1 }))
        text.length = start - 1;
    return text;
}

static bool rank_alike(const struct trial_step *step, struct span ours, struct span rival)
{
    for (size_t i = 0; i < size_max(ours.length, rival.length); i++)
        if (step->ranks[SIDE_OURS][i < ours.length ? ours.data[i] : ' '] !=
            step->ranks[SIDE_RIVAL][i < rival.length ? rival.data[i] : ' '])
            return false;
    return true;
}

static bool agree(const struct trial_bench *bench, const struct pair *pair, const struct trial_step *step)
{
    const struct alphabet *alphabet = bench->trial->alphabet;
    const struct span ours = cut(pair, SIDE_OURS, &step->field), rival = cut(pair, SIDE_RIVAL, &step->field);
    if (step->ranks[SIDE_OURS])
        return rank_alike(step, ours, rival);
    if (equal(trimmed(ours), trimmed(rival)))
        return true;
    if (!alphabet || step->kind == TRIAL_COLUMNS)
        return false;
    const struct span narrowed = {
        bench->narrowed,
        narrow_text(alphabet, step->kind == TRIAL_ORDER ? whole_characters(ours) : ours, bench->narrowed)
    };
    return equal(trimmed(narrowed), trimmed(rival)) ||
           (step->kind == TRIAL_ORDER && narrowed.length < ours.length &&
            equal(trimmed(narrowed),
                  trimmed((struct span){ rival.data, size_min(rival.length, narrowed.length) })));
}

/* A record that both readings refuse is left for the step itself to report. */
static enum step_outcome reformat(struct trial_bench *bench, struct pair *pair, const struct trial_step *step)
{
    struct interpreter interpreters[SIDES];
    struct diag unused;
    unused.message = NO_MESSAGE;
    bool good[SIDES], same = true;
    const bool turns_off = bench->detour && step == &bench->trial->steps.items[bench->detour->step];
    for (enum side side = SIDE_OURS; side < SIDES; side++) {
        const struct program *program = turns_off ? bench->detour->programs[side] : step->programs[side];
        interpreters[side] = interpreter_make(program, memset(bench->states[side], 0, program->state_size),
                                              bench->workspaces[side], &unused);
        good[side] = interpreter_load(&interpreters[side], pair->records[side], false);
    }
    if (interpreters[SIDE_OURS].lines != interpreters[SIDE_RIVAL].lines)
        return PARTS;
    pair->start = step->programs[SIDE_OURS]->out.variable ? RDW_LENGTH : 0;
    for (size_t line = 0; same && line < interpreters[SIDE_OURS].lines; line++) {
        for (enum side side = SIDE_OURS; side < SIDES; side++) {
            struct record_buffer buffer = { .records = &pair->records[side],
                                            .bytes = bench->made[pair->level][side] };
            good[side] = good[side] && interpreter_emit(&interpreters[side], line, &buffer);
        }
        if (!good[SIDE_OURS] || !good[SIDE_RIVAL])
            return good[SIDE_OURS] == good[SIDE_RIVAL] ? DROPS_OUT : PARTS;
        same = agree(bench, pair, step);
    }
    pair->level++;
    pair->culprit = same ? NULL : pair->culprit ? pair->culprit : step;
    return GOES_ON;
}

static enum step_outcome take_step(struct trial_bench *bench, struct pair *pair,
                                   const struct trial_step *step)
{
    switch (step->kind) {
    case TRIAL_FILTER:
    case TRIAL_TEST: {
        const bool passes = would_pass(step->filters[SIDE_OURS], pair->records[SIDE_OURS]);
        return passes != would_pass(step->filters[SIDE_RIVAL], pair->records[SIDE_RIVAL]) ? PARTS
               : passes || step->kind == TRIAL_TEST                                       ? GOES_ON
                                                                                          : DROPS_OUT;
    }
    case TRIAL_PROGRAM:
        return reformat(bench, pair, step);
    case TRIAL_OUTPUT:
        return pair->culprit ? PARTS : GOES_ON;
    case TRIAL_DIFFERS:
        return PARTS;
    default:
        return agree(bench, pair, step) ? GOES_ON : PARTS;
    }
}

static struct pair first_pair(const struct trial_bench *bench, struct record record)
{
    const struct trial *trial = bench->trial;
    struct pair pair = { { record, record }, .start = trial->format.variable ? RDW_LENGTH : 0 };
    if (!trial->alphabet)
        return pair;
    size_t length = pair.start + narrow_text(trial->alphabet, cut(&pair, SIDE_OURS, &(struct field){ 0 }),
                                             bench->rival + pair.start);
    if (trial->format.variable) {
        rdw_store(bench->rival, length);
    } else if (!trial->format.ragged) {
        memset(bench->rival + length, ' ', record_length(record) - length);
        length = record_length(record);
    }
    pair.records[SIDE_RIVAL] = record_make(bench->rival, length, record_origin(record));
    return pair;
}

static const struct trial_step *run_steps(struct trial_bench *bench, struct record record, uint64_t number)
{
    const struct trial *trial = bench->trial;
    struct pair pair = first_pair(bench, record), offered = pair;
    enum step_outcome verdict = GOES_ON;
    const struct trial_step *group = NULL;
    bool taken = false;
    for (const struct trial_step *step = trial->steps.items; step < LIST_END(trial->steps); step++) {
        if (step->kind == TRIAL_GROUP) {
            if (!group && verdict == DROPS_OUT)
                break;
            offered = group ? offered : pair;
            taken |= group && group->is_sure && verdict == GOES_ON;
            pair = offered;
            group = step;
            verdict =
                number < step->first || number > step->last || (step->saves && taken) ? DROPS_OUT : GOES_ON;
        } else if (verdict == GOES_ON && (verdict = take_step(bench, &pair, step)) == PARTS) {
            return pair.culprit ? pair.culprit : step;
        }
    }
    return NULL;
}

const struct trial_step *trial_run(struct trial_bench *bench, struct record record, uint64_t number)
{
    const struct trial_step *parting = NULL;
    for (size_t i = 0; !parting && i <= bench->trial->detours.count; i++) {
        bench->detour = i > 0 ? &bench->trial->detours.items[i - 1] : NULL;
        parting = run_steps(bench, record, number);
    }
    return parting;
}
