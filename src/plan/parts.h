/* parts.h - what the files of this folder call in each other, in the order in which a step is planned. */
#ifndef SORTSTEP_PLAN_PARTS_H
#define SORTSTEP_PLAN_PARTS_H

#include "operator/trial.h"
#include "plan/planner.h"
#include "plan/uses.h"

/* planner.c */

/* SORT, or what SORTDD gives in its place, followed by SUFFIX. */
const char *planner_ddname(const struct planner *planner, const char *suffix);

/* The ddname of the one output that takes every record. */
const char *planner_sortout_name(const struct planner *planner);
/* The ddname that FILES=SUFFIX stands for. */
const char *planner_files_name(const struct planner *planner, const char *suffix);

/* Whether standard input and output stand in for a SORTIN and a SORTOUT that are not bound. */
bool planner_is_filter(const struct planner *planner);

/* The DD of that name, or NULL and an error at PLACE. */
struct dd *planner_need_dd(struct planner *planner, const char *name, struct place place);

/* codepage.c - a program has one code page, which --charset, a DD or a label may state. */

/* Before any card is read. */
bool setup_settle_charset(struct setup *setup, struct diag *diag);

/* Refuses an input, or a file to be added to, that DD and its label show to be in another code page. */
bool setup_check_charset(struct setup *setup, const struct dd *dd, struct diag *diag);

/* images.c - cards that a step or an operator wrote as data: fixed records, in the data's code page. */

/* If TEXT, the contents of DD, is such data, makes it UTF-8 lines.  CHARSET is the step's. */
bool images_to_lines(struct arena *arena, const struct dd *dd, const struct charset *charset,
                     struct span *text, struct diag *diag);

/* dataset.c - for input.c and output.c: what they share. */

struct recfm recfm_implied(bool variable);
size_t recfm_longest_lrecl(struct recfm recfm);
/* The framing that FILEDATA stands for, with records that are VARIABLE or not. */
enum filedata filedata_for(enum filedata filedata, bool variable);

/* That of an output for records of FORMAT: its own, or one that holds their data. */
size_t dataset_lrecl_for(const struct dd *dd, struct record_format format);

/* Describes fixed records that have no length.  Returns false. */
bool dataset_needs_lrecl(const struct dd *dd, struct diag *diag);
bool dataset_check_lrecl(const struct dataset *dataset, enum message message, struct diag *diag);
/* Settles what its bytes mean as characters. */
bool dataset_settle_text(struct planner *planner, struct dataset *dataset);

/* multiin.c - Syncsort's MULTIIN, with which a sort or copy reads SORTMI00 to SORTMI99 in place of SORTIN. */

/* Plans the inputs of the main task, whose ddnames are NAMES. */
bool plan_multiin(struct planner *planner, struct texts names);

/* vsam.c - DFSORT's rules for VSAM, which indexed and relative files follow.
 *
 * A cluster has no RECFM, only a greatest length.  Its records are fixed or variable as a step chooses to see
 * them, so these rules give its DD the RECFM and LRECL that the rest of the plan goes by. */

/* The most data that a record of DD may hold, or 0 if that is not stated. */
size_t vsam_longest_data(const struct dd *dd);

/* DD is an input of TASK, with what its label adds.  Those that are not VSAM stay as they are. */
bool vsam_settle_input(struct planner *planner, const struct task_plan *task, struct dd *dd);

/* The same for an output that has the label OLD, and is to take records of FORMAT. */
bool vsam_settle_output(struct planner *planner, struct dd *dd, const struct dd *old,
                        struct record_format format);

/* Gives the LABEL of a VSAM output the RECFM that the user stated, which may be empty, in place of the one
 * that this step chose. */
void vsam_restore_recfm(struct dd *label, struct recfm recfm);

/* layout.c - --layout, for one task. */

/* TASK has its inputs, or its join. */
bool plan_layout(struct planner *planner, struct task_plan *task);

/* Whether there is a --layout, and it describes the input of TASK. */
bool plan_is_laid_out(const struct planner *planner, const struct task_plan *task);

/* join.c - plans the two subtasks of JOINKEYS. */

/* Gives the main task its join, in place of inputs. */
bool plan_join(struct planner *planner);

/* task.c - compiles a task's statements. */

void plan_dialect(const struct planner *planner, struct task_plan *task);

/* Its inputs, technique and keys are settled by then. */
bool plan_task(struct planner *planner, struct task_plan *task);

/* What a condition makes of a record that is too short for one of its fields. */
enum short_rule plan_short_rule(const struct deck *deck, bool vlshrt);

/* exits.c - a task's E15 and E35 exits: their modules, the records that they get and give, and their files.
 */

/* Where E15 supplies all the records, binds the missing input NAME to an empty one that RECORD describes. */
bool plan_absent_input(struct planner *planner, const char *name);

/* Each of these does nothing if there is no such exit.  The first changes what TASK has made so far. */
bool plan_e15(struct planner *planner, struct task_plan *task);
bool plan_e35(struct planner *planner, struct scope *scope);

/* What can be settled only once the step's own DDs are known. */
bool plan_exit_files(struct planner *planner);

/* assumptions.c - what a plan takes for granted about its data. */

/* Lists the assumptions of each task, once the rest of the plan is complete.  Fails on what is doubtful
 * whatever the data. */
bool plan_assumptions(struct planner *planner);

/* doubts.c - readings that the cards and DDs make doubtful by themselves, so that no record need be read.
 * Each of these fails with the planner's diag. */

/* A constant outside ASCII, where no code page is named, has to meet text and fit its field. */
bool doubt_constants(struct planner *planner, const struct task_plan *task, struct uses uses);

/* ENCODING= must not translate a packed or binary field. */
bool doubt_encodings(struct planner *planner, const struct task_plan *task, struct uses uses);

/* --collate ebcdic must not rank a packed or binary number that the cards have made. */
bool doubt_collation(struct planner *planner, const struct task_plan *task, struct uses uses);

/* No unused DD may be a slip for one that the step would read. */
bool doubt_ddnames(struct planner *planner);

/* Whether any of the plan's inputs or outputs has an ENCODING=. */
bool plan_has_encoding(const struct plan *plan);

/* rival.c - a task as another reading of its cards would compile it, side by side with its own: see trial.h.
 */

/* These give NULL where the cards show that the rival would do just the same. */
const struct trial *rival_counting_characters(struct planner *planner, const struct task_plan *task);
const struct trial *rival_translating_hex(struct planner *planner, const struct task_plan *task);

/* The first doubtful constant of that KIND in the task's own cards or, for a join's file, in the main task's;
 * or NULL. */
const struct constant *task_doubtful_constant(const struct planner *planner, const struct task_plan *task,
                                              enum constant_kind kind);

/* group.c - plans all that follows OUTREC. */

/* SCOPE is that of the records which every group is offered.  If they are RESHAPED, their fields no longer
 * lie where the input's did. */
void plan_groups(struct planner *planner, struct scope scope, bool reshaped);

/* report.c - plans an OUTFIL group's headers and trailers. */

/* Both adjust the group's SHAPED format. */
bool plan_report(struct group_plan *group, const struct scope *scope);
bool plan_iftrail(struct group_plan *group, const struct scope *scope);

/* output.c - settles the attributes of an output.  A failure is in the planner's diag. */

/* The data set of the DD STATED, which has FORMAT where the DD is silent.  A report is PRINTABLE: its records
 * start with a control character. */
bool plan_output(struct planner *planner, const struct dd *stated, struct record_format format,
                 bool printable, struct dataset *dataset);

/* Refuses an output that cannot take records of the format FROM. */
bool plan_check_output(struct planner *planner, const struct dataset *dataset, struct record_format from);

/* fit.c - one data set of a group. */

/* Adds the DD NAME to the outputs of GROUP.  FORMAT is that of the data set, unless its DD says otherwise. */
bool plan_group_output(struct planner *planner, struct group_plan *group, struct name name,
                       struct record_format format);

/* conversion.c - outputs that a copybook converts: to another code page, to CSV or to JSON Lines. */

/* Whether an output's DD asks for that. */
bool wants_conversion(const struct setup *setup, const struct dd *dd);
/* Fails if sortstep convert would only copy to DD. */
bool check_conversion_stated(struct planner *planner, const struct dd *dd);

/* Does for such an output of GROUP what plan_output does for any other.  NULL if it has failed. */
const struct output_conversion *plan_conversion(struct planner *planner, const struct group_plan *group,
                                                const struct dd *dd, struct record_format format,
                                                struct dataset *dataset);

/* excerpt.c */
void plan_excerpt(struct planner *planner);
/* operators.c */
void plan_operators(struct planner *planner);

#endif
