/* walk.c - the steps of a layout that depend on the record: counts of occurrences, and choices of view. */
#include "config.h"

#include "layout/layout.h"

static void jump(struct layout_walk *walk, size_t target)
{
    walk->at = &walk->layout->steps.items[target];
}

static bool read_count(struct layout_walk *walk, const struct layout_step *step)
{
    const struct layout_occurrence *occurrence = step->occurrence;
    const struct cobol_entry *counter = occurrence->counter, *table = step->item;
    const struct span bytes = record_part(walk->record, occurrence->counter_offset - walk->slots[step->slot],
                                          counter->field.length);
    struct number number = { 0, false };
    const bool valid = bytes.length == 0 || value_number(walk->layout->reader, counter, bytes, &number);
    const bool fits = valid && number_value(number) >= 0 && number.magnitude <= table->occurs;
    walk->counts[occurrence->depth] = (uint16_t)(fits ? number.magnitude : table->occurs);
    if (fits || walk->layout->lenient)
        return true;
    diag_record(walk->diag, record_origin(walk->record), SST047A,
                "%s holds %s, but %s has from 0 to %zu occurrences", counter->label,
                valid ? number_text(number_value(number)).text : hex_text(bytes.data, bytes.length).text,
                item_label(table), table->occurs);
    walk->diag->place = table->place;
    return diag_advise(walk->diag, "Check the copybook and the input's CHARSET=, or OMIT such records.");
}

static bool enter_occurrence(struct layout_walk *walk, const struct layout_step *step)
{
    const struct layout_occurrence *occurrence = step->occurrence;
    if (occurrence->index == 0 && !read_count(walk, step))
        return false;
    const size_t count = walk->counts[occurrence->depth];
    if (occurrence->index >= count) {
        walk->moved += (step->item->occurs - count) * step->length;
        jump(walk, step->target);
    } else if (layout_bytes(walk, step).length == 0 && !walk->layout->ragged && !walk->layout->lenient) {
        diag_record(walk->diag, record_origin(walk->record), SST047A,
                    "%s is %zu, but the record ends after %zu of %s", occurrence->counter->label, count,
                    occurrence->index, item_label(step->item));
        walk->diag->place = step->item->place;
        return false;
    }
    return true;
}

static bool choose(struct layout_walk *walk, const struct layout_choice *choice)
{
    const struct layout_branch *taken = NULL, *rival = NULL;
    for (const struct layout_branch *branch = choice->branches.items; branch < LIST_END(choice->branches);
         branch++)
        if ((!taken || branch->view != taken->view) &&
            filter_passes(branch->filter, walk->record, walk->diag))
            *(taken ? &rival : &taken) = branch;
    const size_t target = !taken ? choice->otherwise : !rival || choice->agreed ? taken->target : 0;
    jump(walk, target);
    if (target > 0 || diag_failed(walk->diag))
        return !diag_failed(walk->diag);
    const uint64_t origin = record_origin(walk->record);
    const char *first = item_label(choice->first), *second = item_label(choice->second);
    if (rival)
        diag_record(walk->diag, origin, SST045A, "the --when conditions of both %s and %s hold",
                    item_label(taken->view), item_label(rival->view));
    else
        diag_record(walk->diag, origin, SST045A,
                    "no --when says whether it has %s, %s or another view of those bytes", first, second);
    walk->diag->place = choice->second->place;
    return diag_advise(
        walk->diag,
        "Each record needs one --when that holds. --when NAME=ALL takes those that no other does.");
}

struct span layout_rest(const struct layout_walk *walk)
{
    const struct layout *layout = walk->layout;
    const size_t end = layout->end - (layout->ends_by_count ? walk->moved : 0);
    const struct span rest = record_part(walk->record, end, SIZE_MAX);
    const bool is_padding = rest.length == 0 || all_bytes_are(rest.data, rest.length, 0) ||
                            all_bytes_are(rest.data, rest.length, layout->reader->dialect->charset->blank);
    return (struct span){ rest.data, is_padding ? 0 : rest.length };
}

static void check_rest(const struct layout_walk *walk)
{
    const struct layout *layout = walk->layout;
    const struct span rest = layout_rest(walk);
    if (rest.length == 0 || layout->lenient)
        return;
    const size_t end = (size_t)(rest.data - walk->record.data);
    diag_record(walk->diag, record_origin(walk->record), SST047A,
                "the copybook ends at position %zu, but %s follows", end,
                hex_text(rest.data, rest.length).text);
    diag_advise(
        walk->diag,
        end < layout->end
            ? "The record is longer than its count says. If the table is always full, take DEPENDING ON out."
            : "Describe those bytes in the copybook, if only as FILLER, or check the LRECL.");
}

bool layout_steer(struct layout_walk *walk)
{
    const struct layout_step *step = walk->at++;
    switch (step->action) {
    case STEP_COUNTER:
        walk->slots[step->slot] = (uint16_t)walk->moved;
        return true;
    case STEP_OCCURRENCE:
        return enter_occurrence(walk, step);
    case STEP_CHOICE:
        return choose(walk, step->choice);
    case STEP_JUMP:
        jump(walk, step->target);
        return true;
    default:
        check_rest(walk);
        return false;
    }
}
