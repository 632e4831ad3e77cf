/* group.c - who gets the records: OUTFIL groups, SORTOUT, and the data set for discards. */
#include "config.h"

#include "plan/parts.h"

static const struct outfil no_operands;

struct grouper {
    struct planner *planner;
    struct scope scope; /* of the records that every group is offered */
    bool reshaped;
    struct texts taken; /* the ddnames that have a group */
};

static bool is_taken(const struct grouper *grouper, const char *name)
{
    for (size_t i = 0; i < grouper->taken.count; i++)
        if (strcmp(grouper->taken.items[i], name) == 0)
            return true;
    return false;
}

static void take_ddname(struct grouper *grouper, struct names *names, struct name name)
{
    struct planner *planner = grouper->planner;
    if (is_taken(grouper, name.text)) {
        log_message(planner->log, ICE219I, "DUPLICATE OUTFIL DDNAME %s - THE FIRST IS USED", name.text);
        return;
    }
    *LIST_ADD(planner->arena, grouper->taken) = name.text;
    *LIST_ADD(planner->arena, *names) = name;
}

static struct names outfil_names(struct grouper *grouper, const struct outfil *outfil)
{
    const struct planner *planner = grouper->planner;
    const struct names *fnames = outfil->settings[OUTFIL_FNAMES].value,
                       *files = outfil->settings[OUTFIL_FILES].value;
    struct names names = { NULL, 0 };
    for (size_t i = 0; fnames && i < fnames->count; i++)
        take_ddname(grouper, &names, fnames->items[i]);
    for (size_t i = 0; files && i < files->count; i++) {
        struct name name = files->items[i];
        name.text = planner_files_name(planner, name.text);
        take_ddname(grouper, &names, name);
    }
    if (!fnames && !files)
        take_ddname(grouper, &names, (struct name){ planner_sortout_name(planner), outfil->place });
    return names;
}

static bool has(const struct group_plan *group, enum outfil_slot slot)
{
    return given(&group->outfil->settings[slot]);
}

static bool plan_program(struct group_plan *group, struct scope scope)
{
    const struct outfil *outfil = group->outfil;
    const struct reformat *reformat = outfil->reformat;
    const struct span fill = setting_string(&outfil->settings[OUTFIL_VLFILL]);
    const bool to_fixed = (scope.format.variable || scope.format.unknown) && has(group, OUTFIL_VTOF);
    if (scope.format.variable && (to_fixed || fill.length > 0)) {
        if (!reformat || reformat->ifthen || reformat->clauses.items[0].action != ACTION_BUILD)
            return diag_at(
                scope.diag, outfil->settings[to_fixed ? OUTFIL_VTOF : OUTFIL_VLFILL].place, ICE126A,
                "INCONSISTENT REFORMATTING FOR %s - REASON CODE 05 - this operand needs a plain BUILD",
                scope.statement);
        scope.short_rule = SHORT_IS_PADDED;
        scope.pad = fill.length > 0 ? fill.data[0] : scope.dialect->charset->blank;
    }
    if (reformat && !(group->program = program_compile(&scope, reformat, to_fixed)))
        return false;
    group->shaped = reformat ? group->program->out : scope.format;
    return true;
}

static void plan_variation(struct group_plan *group)
{
    struct record_format *out = &group->out;
    *out = group->shaped;
    if (!out->variable && has(group, OUTFIL_FTOV))
        *out = (struct record_format){ .lrecl = size_min(out->lrecl + RDW_LENGTH, MAX_RECORD_LENGTH),
                                       .variable = true,
                                       .text = out->text,
                                       .recoded = out->recoded,
                                       .unknown = out->unknown };
    group->varies =
        out->variable && (!group->shaped.variable || has(group, OUTFIL_VLTRIM) || has(group, OUTFIL_VLTRAIL));
}

static void plan_routing(struct group_plan *group)
{
    const struct outfil *outfil = group->outfil;
    const struct setting *settings = outfil->settings;
    group->skipped = size_less(settings[OUTFIL_STARTREC].number, 1);
    group->endrec = settings[OUTFIL_ENDREC].number;
    group->accept = settings[OUTFIL_ACCEPT].number;
    group->sample = settings[OUTFIL_SAMPLE].value;
    group->saves = outfil->saves;
    group->repeat = settings[OUTFIL_REPEAT].number;
    group->vltrim = setting_string(&settings[OUTFIL_VLTRIM]);
    group->vltrail = setting_string(&settings[OUTFIL_VLTRAIL]);
    group->share = settings[OUTFIL_SPLIT].number;
    group->splits_once = outfil->splits_once;
}

static bool plan_operands(struct group_plan *group, const struct scope *scope, const struct deck *deck)
{
    const struct outfil *outfil = group->outfil;
    struct scope testing = *scope;
    testing.short_rule = plan_short_rule(deck, option_on(&deck->options[OPTION_VLSHRT], false));
    if ((outfil->inclusion.cond &&
         !(group->filter = filter_compile(&testing, outfil->inclusion.cond, outfil->inclusion.omits))) ||
        !plan_program(group, *scope) || (outfil->report && !plan_report(group, scope)) ||
        (has(group, OUTFIL_IFTRAIL) && !plan_iftrail(group, &testing)))
        return false;
    plan_variation(group);
    plan_routing(group);
    return true;
}

static struct group_plan *add_group(struct grouper *grouper, const struct outfil *outfil,
                                    struct record_format format)
{
    struct group_plan *group = LIST_ADD(grouper->planner->arena, grouper->planner->plan->groups);
    *group = (struct group_plan){ .outfil = outfil,
                                  .dialect = grouper->scope.dialect,
                                  .in = format,
                                  .shaped = format,
                                  .out = format,
                                  .keeps_format = !grouper->reshaped };
    return group;
}

static void plan_outfil(struct grouper *grouper, const struct outfil *outfil, struct names names)
{
    struct planner *planner = grouper->planner;
    if (names.count == 0)
        return;
    struct scope scope = grouper->scope;
    struct group_plan *group = add_group(grouper, outfil, scope.format);
    scope.statement = names.items[0].text;
    group->is_outfil = true;
    group->takes_discards =
        planner->request->discards && strcmp(planner->request->discards, scope.statement) == 0;
    group->keeps_format &= !outfil->reformat && !outfil->report;
    group->if_empty = (enum verdict)outfil->settings[OUTFIL_NULLOFL].number;
    const bool planned = plan_operands(group, &scope, &planner->plan->task.deck);
    for (size_t i = 0; planned && i < names.count; i++) {
        plan_group_output(planner, group, names.items[i], group->out);
        planner_note(planner);
    }
    planner_note(planner);
}

static struct record_format sortout_format(const struct grouper *grouper)
{
    const struct plan *plan = grouper->planner->plan;
    const struct deck *deck = &plan->task.deck;
    const bool reformats = plan->task.inrec || plan->outrec,
               solrf = option_on(&deck->options[OPTION_SOLRF], true);
    struct record_format format = grouper->scope.format;
    if (deck->record.output_length && (solrf || reformats)) {
        format.lrecl = deck->record.output_length;
        format.open = false;
    } else if (!solrf && reformats && !plan->task.read.open && !task_has_exits(&plan->task)) {
        format.lrecl = plan->task.read.lrecl;
    }
    return format;
}

static void plan_sortout(struct grouper *grouper)
{
    struct planner *planner = grouper->planner;
    const struct step_request *request = planner->request;
    const struct deck *deck = &planner->plan->task.deck;
    const char *name = planner_sortout_name(planner);
    struct names names = { NULL, 0 };
    for (size_t i = 0; request->outputs.count > 1 && i < request->outputs.count; i++)
        if (!is_taken(grouper, request->outputs.items[i]))
            take_ddname(grouper, &names, (struct name){ request->outputs.items[i], { NULL } });
    plan_outfil(grouper, &no_operands, names);

    const bool needed = deck->outfils.count == 0 && (!deck->mods.e35.name || planner_is_filter(planner));
    const bool wanted =
        request->from_program ? request->outputs.count == 1 : needed || dds_find(planner->setup->dds, name);
    if (!wanted || is_taken(grouper, name))
        return;
    struct group_plan *group = add_group(grouper, &no_operands, grouper->scope.format);
    group->if_empty = (enum verdict)deck->options[OPTION_NULLOUT].number;
    plan_group_output(planner, group, (struct name){ name, { NULL } }, sortout_format(grouper));
    planner_note(planner);
}

/* Syncsort's discards leave before OUTREC. */
static void plan_discards(struct grouper *grouper)
{
    struct planner *planner = grouper->planner;
    const struct task_plan *task = &planner->plan->task;
    const char *suffix = task->sum.summary ? task->sum.summary->discards : NULL;
    const char *name = suffix ? planner_ddname(planner, suffix) : planner->request->discards;
    if (!name || (!suffix && is_taken(grouper, name)))
        return;
    struct group_plan *group = add_group(grouper, &no_operands, task->made);
    group->takes_discards = true;
    group->keeps_format = !task->inrec && !task->exits[EXIT_E15].name;
    plan_group_output(planner, group, (struct name){ name, { NULL } }, task->made);
}

/* Only groups that test every record share a table, since that decodes its field in every record. */
static void tabulate_groups(struct arena *arena, struct plan *plan)
{
    LIST(struct group_plan *) groups = { NULL };
    LIST(struct choice) choices = { NULL };
    for (struct group_plan *group = plan->groups.items; group < LIST_END(plan->groups); group++) {
        if (group->filter && !group->skipped && !group->endrec && !group->sample && !group->saves &&
            !group->iftrail && !group->takes_discards) {
            *LIST_ADD(arena, groups) = group;
            *LIST_ADD(arena, choices) = filter_as_choice(group->filter);
        }
    }
    for (size_t first = 0, taken; (taken = groups.count - first) > 0; first += taken) {
        const struct table *table = table_create(arena, choices.items + first, &taken, false);
        size_t least_length = 0;
        for (size_t i = 0; i < taken; i++)
            least_length = size_max(least_length, filter_least_length(groups.items[first + i]->filter));
        for (size_t i = 0; i < taken; i++) {
            groups.items[first + i]->table = table;
            groups.items[first + i]->choice = i;
            groups.items[first + i]->least_length = least_length;
        }
    }
}

void plan_groups(struct planner *planner, struct scope scope, bool reshaped)
{
    struct grouper grouper = {
        .planner = planner, .scope = scope, .reshaped = reshaped, .taken = { NULL, 0 }
    };
    const struct deck *deck = &planner->plan->task.deck;
    grouper.scope.short_rule = SHORT_FAILS;
    for (size_t i = 0; i < deck->outfils.count; i++)
        plan_outfil(&grouper, deck->outfils.items[i], outfil_names(&grouper, deck->outfils.items[i]));
    plan_sortout(&grouper);
    plan_discards(&grouper);
    tabulate_groups(planner->arena, planner->plan);
}
