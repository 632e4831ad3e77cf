/* doubts.c - refuses constants, encodings, keys and ddnames that are probably not what was meant, whatever
 * the data. */
#include "config.h"

#include <ctype.h>
#include <fnmatch.h>

#include "plan/parts.h"

static bool reads_encoding(const struct task_plan *task)
{
    bool found =
        task->join && (reads_encoding(&task->join->tasks[0]) || reads_encoding(&task->join->tasks[1]));
    for (size_t i = 0; i < task->inputs.count; i++)
        found |= task->inputs.items[i].encoding != NULL;
    return found;
}

/* How many outputs have an encoding or, if ENCODED is false, have none. */
static size_t count_outputs(const struct plan *plan, bool encoded)
{
    size_t count = 0;
    for (size_t i = 0; i < plan->outputs.count; i++)
        count += (plan->outputs.items[i]->dataset->encoding != NULL) == encoded;
    return count;
}

bool plan_has_encoding(const struct plan *plan)
{
    return reads_encoding(&plan->task) || count_outputs(plan, true) > 0;
}

/* Whether a constant in the step's page would be wrong for INPUT. */
static bool misses_page(const struct planner *planner, const struct dataset *input)
{
    if (input->format.unknown || input->dd->unknown || dd_is_dummy(input->dd))
        return false;
    if (planner->setup->charset.utf8)
        return input->filedata != FILEDATA_TEXT || input->dd->charset || plan_has_encoding(planner->plan);
    return !input->encoding && (input->filedata != FILEDATA_TEXT || count_outputs(planner->plan, false) > 0);
}

static bool is_cut(const struct cond *test)
{
    const struct span text = test->constant.bytes;
    return test->kind == COND_CONSTANT && test->constant.kind == CONSTANT_CHARACTERS &&
           test->field.format->family != FAMILY_SUBSTRING && text.length > test->field.length &&
           !is_ascii((struct span){ text.data, test->field.length }) &&
           !all_bytes_are(text.data + test->field.length, text.length - test->field.length, ' ');
}

/* z/OS would cut it too, so this is no error.  What is left is whole if it survives a round trip. */
static void warn_of_cut_pair(struct planner *planner, const struct cond *test)
{
    const char *page = planner->setup->charset.name.text;
    const struct span left = { test->constant.bytes.data, test->field.length };
    if (test->kind != COND_CONSTANT || test->constant.kind != CONSTANT_CHARACTERS ||
        test->field.format->family == FAMILY_SUBSTRING || test->constant.bytes.length <= left.length)
        return;
    const size_t room = 4 * left.length + 4;
    uint8_t *text = arena_alloc(planner->setup->arena, room),
            *back = arena_alloc(planner->setup->arena, room);
    const ptrdiff_t length = charset_convert("UTF-8", page, left, text, room);
    if (length >= 0 && charset_convert(page, "UTF-8", (struct span){ text, (size_t)length }, back, room) ==
                           (ptrdiff_t)left.length)
        return;
    struct diag warning;
    diag_at(
        &warning, test->place, SST129W,
        "this constant has %zu bytes in %s, and its field's end cuts off part of a character or a shift code",
        test->constant.bytes.length, page);
    log_diag(planner->log, &warning);
}

bool doubt_constants(struct planner *planner, const struct task_plan *task, struct uses uses)
{
    const struct constant *wide = task_doubtful_constant(planner, task, CONSTANT_CHARACTERS);
    struct diag *diag = &planner->diag;
    const struct charset *charset = &planner->setup->charset;
    for (const struct use *use = uses.list.items; use < LIST_END(uses.list); use++)
        if (use->test && charset->multibyte && !charset->utf8)
            warn_of_cut_pair(planner, use->test);
    if (!wide || planner->setup->charset_name)
        return true;
    for (const struct dataset *input = task->inputs.items; input < LIST_END(task->inputs); input++) {
        if (!misses_page(planner, input))
            continue;
        diag_at(diag, wide->place, SST030A,
                "this constant is not ASCII, and nothing says which code page %s has", input->dd->name);
        return diag_advise(
            diag, "Name it, as in --charset ISO-8859-1 or --charset UTF-8, or give text its ENCODING=.");
    }
    for (const struct use *use = uses.list.items; planner->setup->charset.utf8 && use < LIST_END(uses.list);
         use++) {
        if (has_loose_accent(use->sought)) {
            diag_at(
                diag, use->test ? use->test->place : use->field.place, SST030A,
                "this constant has an accent apart from its letter, and would not match the usual spelling");
            return diag_advise(
                diag, "Save the cards in Unicode's form NFC, or add --charset UTF-8 to compare its bytes.");
        }
        if (!use->test || !is_cut(use->test))
            continue;
        diag_at(diag, use->test->place, SST031A,
                "in UTF-8 this constant has %zu bytes, so the field's end would cut it",
                use->test->constant.bytes.length);
        return diag_advise(
            diag, "Add ENCODING=UTF-8 to the input if positions count characters. If they count bytes, "
                  "lengthen the field, or add --charset UTF-8.");
    }
    return true;
}

/* The packed or binary field that the byte at OFFSET of VIEW is part of, or comes from; or NULL. */
static const struct field *binary_field_at(struct uses binary, const struct field *layout,
                                           const struct view *view, size_t offset)
{
    for (const struct use *use = binary.list.items; use < LIST_END(binary.list); use++)
        if (use->view == view ? offset - use->field.offset < use->field.length
                              : !view && use->view && view_source(use->view, use->field.offset) == offset)
            return &use->field;
    if (!view)
        return layout && offset - layout->offset < layout->length &&
                       layout->contents[offset - layout->offset] == CONTENT_BINARY
                   ? layout
                   : NULL;
    offset = program_source(view->program, offset);
    return offset == NO_SOURCE ? NULL : binary_field_at(binary, layout, view->before, offset);
}

static bool check_encoding(struct planner *planner, const struct dataset *dataset, struct uses binary,
                           const struct field *layout, const struct view *view)
{
    const size_t start = dataset->format.variable ? RDW_LENGTH : 0;
    for (size_t offset = start; dataset->encoding && offset < dataset->format.lrecl; offset++) {
        const struct field *field = binary_field_at(binary, layout, view, offset);
        if (!field)
            continue;
        diag_at(&planner->diag, field == layout ? (struct place){ NULL } : field->place, SST034A,
                "ENCODING= on %s would translate byte %zu, which %s packed or binary", dataset->dd->name,
                offset + 1, field == layout ? "--layout calls" : "the cards call");
        return diag_advise(&planner->diag,
                           "ENCODING= is for text. Edit such fields into digits, or convert the records "
                           "by their copybook with sortstep convert.");
    }
    return true;
}

bool doubt_encodings(struct planner *planner, const struct task_plan *task, struct uses uses)
{
    const struct plan *plan = planner->plan;
    const struct field *layout = plan_is_laid_out(planner, task) ? &planner->setup->copybook.record : NULL;
    struct uses binary = { 0 };
    if (!plan_has_encoding(plan))
        return true;
    if (unicode_use(uses) && reads_encoding(task) && !planner->setup->charset.utf8) {
        diag_at(&planner->diag, unicode_use(uses)->field.place, SST034A,
                "ENCODING= would translate this Unicode field as it is read");
        return diag_advise(&planner->diag, "Leave ENCODING= out, or add --charset UTF-8.");
    }
    for (size_t i = 0; i < uses.list.count; i++)
        if (use_is_binary(&uses.list.items[i]))
            *LIST_ADD(planner->arena, binary.list) = uses.list.items[i];
    for (size_t i = 0; i < task->inputs.count; i++)
        if (!check_encoding(planner, &task->inputs.items[i], binary, layout, NULL))
            return false;
    for (size_t i = 0; uses.written && i < plan->groups.count; i++) {
        const struct group_plan *group = &plan->groups.items[i];
        const bool is_plain = !given(&group->outfil->settings[OUTFIL_NODETAIL]);
        for (size_t j = 0; is_plain && j < group->outputs.count; j++) {
            struct dataset shaped = *group->outputs.items[j].dataset;
            shaped.format.variable = group->shaped.variable;
            shaped.format.lrecl = size_min(shaped.format.lrecl, group->shaped.lrecl);
            if (!check_encoding(planner, &shaped, binary, layout, uses.written[i]))
                return false;
        }
    }
    return true;
}

bool doubt_collation(struct planner *planner, const struct task_plan *task, struct uses uses)
{
    struct uses made = { 0 };
    for (size_t i = 0; !task->read.contents && i < uses.list.count; i++)
        if (uses.list.items[i].kind == USE_WRITING)
            *LIST_ADD(planner->arena, made.list) = uses.list.items[i];
    for (const struct use *use = uses.list.items; made.list.count > 0 && use < LIST_END(uses.list); use++) {
        for (size_t i = 0; use->view && use_collates_text(use, &task->dialect) && i < use->field.length;
             i++) {
            if (!binary_field_at(made, NULL, use->view, use->field.offset + i))
                continue;
            diag_at(&planner->diag, use->field.place, SST033A,
                    "the cards put a packed or binary number in byte %zu, and --collate ebcdic would reorder "
                    "it as a character",
                    use->field.offset + i + 1);
            return diag_advise(
                &planner->diag,
                "Give the number a field of its own as PD or BI, or add --layout with the copybook.");
        }
    }
    return true;
}

/* The name of a merge input that NAME is a slip for: its number is spelt with O, I or L, or has more zeros.
 */
static const char *meant_merge_input(const struct planner *planner, const char *name)
{
    const char *prefix = planner_ddname(planner, "IN");
    const size_t length = strlen(name), stem = length - size_min(length, 2);
    struct typo typo = { name, stem };
    const bool has_prefix = text_starts(name, prefix);
    unsigned number = 0;
    typo_offer(&typo, prefix);
    if (!has_prefix && !(*typo.nearest && typo.distance == 1 && fnmatch("*[0-9][0-9]", name, 0) == 0))
        return NULL;
    const char *digits = name + (has_prefix ? strlen(prefix) : stem);
    digits += *digits == '_';
    if (!*digits || digits[strspn(digits, "0123456789OIL")] || strlen(digits + strspn(digits, "0O")) > 2)
        return NULL;
    for (; *digits; digits++)
        number = 10 * number + (isdigit((unsigned char)*digits) ? (unsigned)(*digits - '0') : *digits != 'O');
    return arena_format(planner->arena, "%s%02u", prefix, number);
}

/* The optional DD that NAME is a slip for, or NULL.  A step would silently do without such a DD. */
static const char *meant_optional_dd(const struct planner *planner, const char *name)
{
    const struct task_plan *task = &planner->plan->task;
    const char *optional[] = { "SYMNAMES", "DFSPARM", NULL, NULL };
    struct typo typo = { name, strlen(name) };
    for (size_t file = 0; task->join && file < JOIN_FILES; file++)
        optional[2 + file] = arena_format(planner->arena, "%.4sCNTL", task->join->listings[file]);
    for (size_t i = 0; i < COUNT_OF(optional); i++)
        if (optional[i] && !dds_find(planner->setup->dds, optional[i]))
            typo_offer(&typo, optional[i]);
    if (task->inputs.count == 1 && !task->inputs.items[0].dd->parameters &&
        strcmp(task->inputs.items[0].dd->path, "-") == 0)
        typo_offer(&typo, task->inputs.items[0].dd->name);
    return *typo.nearest && typo.distance == 1
               ? arena_text(planner->arena, typo.nearest, strlen(typo.nearest))
               : NULL;
}

bool doubt_ddnames(struct planner *planner)
{
    const struct task_plan *task = &planner->plan->task;
    const struct dds *dds = planner->setup->dds;
    const bool by_numbers = task->technique == TECHNIQUE_MERGE && planner->request->inputs.count == 0 &&
                            !given(&task->deck.options[OPTION_MERGEIN]);
    for (size_t i = 0; i < dds->all.count; i++) {
        const struct dd *dd = dds->all.items[i];
        if (dd->used || dd->from_environment)
            continue;
        const char *meant = by_numbers ? meant_merge_input(planner, dd->name) : NULL;
        if (!meant && !(meant = meant_optional_dd(planner, dd->name)))
            continue;
        diag_fail(&planner->diag, SST035A, "%s (%s) is not used, and seems to be a slip for %s", dd->name,
                  dd->path, meant);
        return diag_advise(&planner->diag, "Spell it %s, or leave it out.", meant);
    }
    return true;
}
