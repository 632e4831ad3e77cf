/* exits.c - everything that can be wrong with an exit before it is loaded. */
#include "config.h"

#include <fnmatch.h>

#include "dataset/label.h"
#include "os/path.h"
#include "plan/parts.h"
#include "record/contents.h"

/* Opening this fails with an error, where a missing file would pass for an empty OPTIONAL one. */
#define UNUSABLE_PATH "/dev/null/not supported as a file of an exit"

bool plan_absent_input(struct planner *planner, const char *name)
{
    struct setup *setup = planner->setup;
    const struct task_plan *task = &planner->plan->task;
    const struct record_statement *record = &task->deck.record;
    const size_t lrecl = record->input_length ? record->input_length : record->e15_length;
    if (!task->deck.mods.e15.name || task->technique == TECHNIQUE_MERGE || dds_find(setup->dds, name) ||
        planner_is_filter(planner) || planner->request->from_program || (setup->assumes_dds && !lrecl))
        return true;
    if (!lrecl) {
        diag_at(&planner->diag, task->deck.mods.e15.place, ICE023A,
                "NO LENGTH OPERAND - there is no %s, so nothing says how long the records of E15 are", name);
        return diag_advise(&planner->diag, "Add RECORD TYPE=F,LENGTH=n, or bind %s.", name);
    }
    if (!dds_have_room(setup->dds, &planner->diag))
        return false;
    const struct dd *sortout = dds_find(setup->dds, planner_sortout_name(planner));
    struct dd *dd = setup_assume_dd(setup, name, "DUMMY");
    dd->recfm = recfm_implied(record->type ? record->type == 'V' : sortout && sortout->recfm.text[0] == 'V');
    dd->lrecl = lrecl;
    return true;
}

/* A module that was compiled here reads ASCII, so it would misread EBCDIC letters and digits. */
static bool check_code_page(const struct setup *setup, const struct mods_routine *routine, struct diag *diag)
{
    const char *stated = setup->options->program_charset, *own = setup->charset_name;
    struct charset expected;
    if (!charset_load(&expected, stated, diag))
        return false;
    if ((!expected.ebcdic && !setup->charset.ebcdic) || charset_equal(&expected, &setup->charset))
        return true;
    if (stated)
        diag_at(diag, routine->place, SST072A, "%s was written for %s, but the records are %s", routine->name,
                stated, own ? own : "ASCII");
    else
        diag_at(diag, routine->place, SST072A,
                "the records are EBCDIC, but a module that is compiled here reads characters and zoned "
                "numbers as ASCII");
    return diag_advise(diag,
                       "Convert the data. Or, if %s is right for these bytes, say --program-charset %s.",
                       routine->name, own ? own : "ISO-8859-1");
}

/* A check that is not told where the programs are leaves that question open. */
static bool find_module(const struct planner *planner, const struct mods_routine *routine, const char **path,
                        struct diag *diag)
{
    const char *directory = planner->setup->options->programs;
    *path = directory ? module_find(planner->arena, directory, routine->name) : NULL;
    if (*path || (!directory && planner->setup->assumes_dds))
        return true;
    if (directory)
        diag_at(diag, routine->place, ICE070A, "EXIT %s NOT FOUND - there is no %s/%s.so", routine->name,
                directory, routine->name);
    else
        diag_at(diag, routine->place, ICE070A, "EXIT %s NOT FOUND - no --programs was given", routine->name);
    return diag_advise(diag, "Compile it with cobc -m -o DIR/%s.so, and give --programs DIR.", routine->name);
}

static bool check_routine(struct planner *planner, const struct task_plan *task, enum exit_point point,
                          const struct mods_routine *routine)
{
    struct diag *diag = &planner->diag;
    if (!routine->is_cobol && !given(&task->deck.options[point == EXIT_E15 ? OPTION_E15 : OPTION_E35])) {
        diag_at(diag, routine->place, SST002A, "an exit with the assembler interface is not supported");
        return diag_advise(diag,
                           "Write it in COBOL or C for the COBOL interface, and say so: %s=(%s,4096,,C).",
                           exit_point_name(point), routine->name);
    }
    if (planner->setup->options->checkpoint) {
        diag_at(diag, routine->place, SST002A,
                "--checkpoint with an exit is not supported: what the exit has done cannot be resumed");
        return diag_advise(diag, "Leave --checkpoint out of this step.");
    }
    return check_code_page(planner->setup, routine, diag);
}

/* FORMAT is that of the records that the exit is shown, and becomes that of those it gives: LRECL long,
 * unless that is 0. */
static bool plan_exit(struct planner *planner, struct task_plan *task, enum exit_point point,
                      struct record_format *format, size_t lrecl)
{
    const struct mods_routine *routine = point == EXIT_E15 ? &task->deck.mods.e15 : &task->deck.mods.e35;
    const struct setting *options = task->deck.options;
    const struct record_format in = *format;
    struct diag *diag = &planner->diag;
    const char *path;
    if (!check_routine(planner, task, point, routine))
        return false;
    if (in.open && !in.unknown) {
        diag_at(diag, routine->place, ICE023A,
                "NO LENGTH OPERAND - an exit needs to know how long its records are");
        return diag_advise(diag,
                           "Give the input an LRECL=. Shorter lines reach the exit padded with blanks.");
    }
    const size_t least = in.variable ? RDW_LENGTH + 1 : 1,
                 most = in.variable ? MAX_RECORD_LENGTH : MAX_FIXED_LRECL;
    if (lrecl && (lrecl < least || lrecl > most))
        return diag_at(diag, routine->place, ICE043A,
                       "INVALID DATA SET ATTRIBUTES: the records of %s can have %zu to %zu bytes, not %zu",
                       exit_point_name(point), least, most, lrecl);
    if (!find_module(planner, routine, &path, diag))
        return false;

    format->ragged = in.unknown;
    if (lrecl && lrecl != in.lrecl && !in.unknown)
        *format = (struct record_format){ .lrecl = lrecl, .variable = in.variable };
    if (in.contents && !format->contents)
        format->contents = contents_make(planner->arena, *format, NULL);
    task->exits[point] = (struct hosted_exit){ routine->name, path,
                                               (struct exit_terms){
                                                   .in_lrecl = in.lrecl,
                                                   .out_lrecl = format->lrecl,
                                                   .variable = in.variable,
                                                   .blank = planner->setup->charset.blank,
                                                   .has_output = true,
                                                   .weak = option_on(&options[OPTION_EXITCK], false),
                                                   .checks_count = option_on(&options[OPTION_CHECK], true),
                                               } };
    return true;
}

static void note_idle_parm(struct log *log, const struct deck *deck)
{
    if ((given(&deck->options[OPTION_E15]) && !deck->mods.e15.name) ||
        (given(&deck->options[OPTION_E35]) && !deck->mods.e35.name))
        log_message(log, ICE157I, "EXEC PARM E15=COB OR E35=COB AND NO MODS EXIT");
}

bool plan_e15(struct planner *planner, struct task_plan *task)
{
    const struct mods_statement *mods = &task->deck.mods;
    struct diag *diag = &planner->diag;
    note_idle_parm(planner->log, &task->deck);
    if (mods->e35.name && task != &planner->plan->task)
        return diag_at(diag, mods->e35.place, ICE427A, "AN E35 EXIT CANNOT BE USED WITH JOINKEYS SUBTASK");
    if (!mods->e15.name || task->technique == TECHNIQUE_MERGE) /* a merge has no input phase to call it in */
        return true;
    if (task->join) {
        diag_at(diag, mods->e15.place, SST002A, "an E15 exit in the main task of a join is not supported");
        return diag_advise(diag, "JOINKEYS takes that place. An E15 can go in JNF1CNTL or JNF2CNTL.");
    }
    if (task != &planner->plan->task && task->technique == TECHNIQUE_COPY) {
        diag_at(diag, mods->e15.place, SST002A,
                "an E15 exit for a file that JOINKEYS calls SORTED is not supported");
        return diag_advise(diag, "Leave SORTED out.");
    }
    if (mods->e35.name && task->technique == TECHNIQUE_COPY) {
        diag_at(diag, mods->e35.place, ICE161A,
                "COBEXIT=COB2 AND COBOL E15 AND E35 EXITS WERE FOUND - both in one copy are not supported");
        return diag_advise(diag, "Give each a copy of its own.");
    }
    return plan_exit(planner, task, EXIT_E15, &task->made, task->deck.record.e15_length);
}

bool plan_e35(struct planner *planner, struct scope *scope)
{
    struct task_plan *task = &planner->plan->task;
    if (!task->deck.mods.e35.name)
        return true;
    const struct dd *sortout = dds_find(planner->setup->dds, planner_sortout_name(planner));
    size_t lrecl = task->deck.record.output_length;
    if (!lrecl && sortout)
        lrecl = scope->format.variable ? size_max(sortout->lrecl, scope->format.lrecl) : sortout->lrecl;
    scope->source = "E35";
    return plan_exit(planner, task, EXIT_E35, &scope->format, lrecl);
}

/* Why a program that opens the DD's path would not find what the DD describes, or NULL. */
static const char *obstacle(const struct dd *dd)
{
    if (dd->next)
        return "a concatenation";
    if (dd->disp == DISP_MOD && dd_names_file(dd) && path_status(dd->path).size > 0)
        return "DISP=MOD"; /* OPEN OUTPUT would empty it */
    if (dd->recfm.text[0] == 'V' && dd->filedata != FILEDATA_TEXT && dd->filedata < FILEDATA_GNUCOBOL0)
        return "a framing of variable records other than the compiler's own";
    if (dd_is_compressed(dd) || dd->encoding)
        return dd->encoding ? "ENCODING=" : "compression";
    return dd_is_dummy(dd) || dd_names_file(dd) ? NULL : dd->path;
}

static bool is_for_the_step(const struct plan *plan, const char *name)
{
    for (size_t i = 0; i < plan->outputs.count; i++)
        if (strcmp(plan->outputs.items[i]->dataset->dd->name, name) == 0)
            return true;
    for (size_t i = 0; i < plan->tasks.count; i++)
        for (size_t j = 0; j < plan->tasks.items[i]->inputs.count; j++)
            if (strcmp(plan->tasks.items[i]->inputs.items[j].dd->name, name) == 0)
                return true;
    return (!plan->request.from_program && strcmp(name, plan->listing) == 0) ||
           fnmatch("@(SORT*|SYSIN|DFSPARM|$ORTPARM|SYMNAMES|SYMNOUT|?*CNTL|?*JMSG|?*WK[0-9][0-9])", name,
                   FNM_EXTMATCH) == 0;
}

/* Every DD is there for the exits to open, as on z/OS.  ICETOOL's may be for its other operators, so one that
 * an exit could not use is no error until it tries. */
static bool hand_on_dds(struct planner *planner)
{
    const struct dds *dds = planner->setup->dds;
    struct texts settings = { NULL, 0 };
    struct process *process = &planner->plan->exit_process;
    for (size_t i = 0; i < dds->all.count; i++) {
        struct dd *dd = dds->all.items[i];
        struct dd labelled = *dd;
        label_complete(planner->arena, &labelled,
                       &(struct diag){ NO_MESSAGE }); /* a bad label is no obstacle */
        const char *why = obstacle(&labelled), *path = why               ? UNUSABLE_PATH
                                                       : dd_is_dummy(dd) ? "/dev/null"
                                                                         : dd->path;
        const bool is_theirs = !is_for_the_step(planner->plan, dd->name);
        if (why && is_theirs && !dd->from_environment && !planner->request->from_program &&
            !planner->setup->assumes_dds && !mods_names_library(&planner->plan->task.deck.mods, dd->name)) {
            diag_fail(&planner->diag, SST002A,
                      "%s is left for an exit to open, and %s is not supported there", dd->name, why);
            return diag_advise(&planner->diag,
                               "Give the exit a plain file, and copy that in a step of its own.");
        }
        if (is_theirs && !why && strcmp(dd->name, "SYSOUT") == 0)
            process->output = path;
        dd->used |= is_theirs;
        *LIST_ADD(planner->arena, settings) = arena_format(planner->arena, "DD_%s=%s", dd->name, path);
    }
    process->environment = process_environment(planner->arena, settings);
    return true;
}

bool plan_exit_files(struct planner *planner)
{
    struct plan *plan = planner->plan;
    bool writes = false;
    for (const struct group_plan *group = plan->groups.items; group < LIST_END(plan->groups); group++)
        writes |= !group->takes_discards;
    plan->task.exits[EXIT_E35].terms.has_output = writes;
    for (size_t i = 0; i < plan->tasks.count; i++)
        if (task_has_exits(plan->tasks.items[i]))
            return hand_on_dds(planner);
    return true;
}
