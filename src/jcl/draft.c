/* draft.c - the parameters of DD statements: overrides, referbacks, DISP and attributes. */
#include "config.h"

#include "jcl/draft.h"

#include <fnmatch.h>

#include "base/text.h"

static const char *const slot_keywords[DD_SLOTS] = {
    [SLOT_INSTREAM] = "* DATA",   [SLOT_DUMMY] = "DUMMY",     [SLOT_DDNAME] = "DDNAME",
    [SLOT_SYSOUT] = "SYSOUT",     [SLOT_DSN] = "DSN DSNAME",  [SLOT_DISP] = "DISP",
    [SLOT_DCB] = "DCB",           [SLOT_LIKE] = "LIKE",       [SLOT_REFDD] = "REFDD",
    [SLOT_SYMBOLS] = "SYMBOLS",   [SLOT_RECFM] = "RECFM",     [SLOT_LRECL] = "LRECL",
    [SLOT_FILEDATA] = "FILEDATA", [SLOT_CHARSET] = "CHARSET", [SLOT_ENCODING] = "ENCODING",
    [SLOT_EOL] = "EOL",           [SLOT_TRIM] = "TRIM",
};
/* These keywords concern only devices, printing, buffers and security. */
static const char ignored_keywords[] =
    "ACCODE AMP AVGREC BFALN BFTEK BLKSIZE BLKSZLIM BUFIN BUFL BUFMAX BUFNO BUFOFF BUFOUT BUFSIZE BURST "
    "CHARS CHKPT COPIES DATACLAS DEN DEST DLM DSKEYLBL DSNTYPE DSORG EATTR EROPT EXPDT FCB FLASH FREE "
    "FREEVOL HOLD KEYLEN LABEL LIMCT MAXGENS MGMTCLAS MODIFY NCP OPTCD OUTLIM OUTPUT PROTECT RETPD RKP RLS "
    "ROACCESS SECMODEL SEGMENT SEP SPACE SPIN STORCLAS TERM TRTCH UCS UNIT VOL VOLUME";
static const char unsupported_keywords[] =
    "CCSID CNTL GDGORDER KEYOFF PATH PATHDISP PATHMODE PATHOPTS QNAME RECORG SUBSYS SYMLIST";

static bool read_parameter(struct draft_dd *dd, const struct jcl_parameter *parameter, struct diag *diag)
{
    const char *word = *parameter->keyword ? parameter->keyword : parameter->value;
    const size_t slot = JCL_ROW(word, slot_keywords);
    const bool is_positional = slot <= SLOT_DUMMY;
    if (jcl_among(parameter->keyword, unsupported_keywords))
        return diag_at(diag, parameter->place, SST002A, "%s is not supported", word);
    if (jcl_among(parameter->keyword, ignored_keywords))
        return true;
    if (slot == DD_SLOTS || is_positional != !*parameter->keyword)
        return jcl_refuse(parameter, "a parameter of DD, such as DSN, DISP, DCB or SYSOUT", diag);
    if (dd->slots[slot] && slot < SLOT_RECFM)
        return diag_at(diag, parameter->place, SST301A, "%s is given twice", word);
    dd->slots[slot] = parameter;
    return true;
}

bool draft_dd_read(struct arena *arena, struct draft_dd *dd, struct jcl_parameters parameters,
                   struct diag *diag)
{
    for (const struct jcl_parameter *p = parameters.items; parameters.count-- > 0; p++) {
        if (strcmp(p->keyword, "DCB") != 0) {
            if (!read_parameter(dd, p, diag))
                return false;
            continue;
        }
        const struct jcl_parameters list = jcl_subparameters(arena, p);
        for (size_t i = 0; i < list.count; i++) {
            if (!*list.items[i].keyword && *list.items[i].value)
                list.items[i].keyword = "DCB";
            if (*list.items[i].keyword && !read_parameter(dd, &list.items[i], diag))
                return false;
        }
    }
    return true;
}

/* An empty value stands for none: that is how an override removes a parameter. */
static const struct jcl_parameter *coded(const struct draft_dd *dd, enum dd_slot slot)
{
    return dd->slots[slot] && *dd->slots[slot]->value ? dd->slots[slot] : NULL;
}

void draft_dd_override(struct draft_dd *dd, const struct draft_dd *override)
{
    for (enum dd_slot slot = 0; slot <= SLOT_DSN; slot++)
        if (coded(override, slot)) {
            memset(dd->slots, 0, (SLOT_DSN + 1) * sizeof *dd->slots);
            dd->data = override->data;
            dd->place = override->place;
        }
    for (enum dd_slot slot = 0; slot < DD_SLOTS; slot++)
        if (override->slots[slot])
            dd->slots[slot] = override->slots[slot];
}

/* *.DD, *.STEP.DD or *.STEP.PROCSTEP.DD */
static const struct job_dd *follow_referback(const struct viewpoint *view,
                                             const struct jcl_parameter *parameter)
{
    if (strncmp(parameter->value, "*.", 2) != 0) {
        jcl_refuse(parameter, "*.DDNAME or *.STEP.DDNAME", view->diag);
        return NULL;
    }
    char *step = text_upper(view->arena, parameter->value + 2, strlen(parameter->value + 2));
    char *dot = strrchr(step, '.');
    const char *name = dot ? dot + 1 : step;
    struct step_range steps = { view->step, view->step + 1 };
    if (dot) {
        struct viewpoint with_own = *view;
        with_own.step++;
        *dot = 0;
        if (!viewpoint_find(&with_own, step, parameter->place, &steps))
            return NULL;
    }
    while (steps.end > steps.first) {
        static const struct job_dd unknown = { .kind = JOB_DD_DATASET,
                                               .dsname = { "UNKNOWN", .temporary = true },
                                               .attributes = "" };
        const struct job_step *earlier = &view->job->steps.items[--steps.end];
        const struct job_dd *dd = job_find_dd(earlier, name);
        if (dd)
            return dd;
        if (!*earlier->program_name) { /* that step could not be read, and has reported why */
            view->job->steps.items[view->step].unresolved = parameter->place;
            return &unknown;
        }
    }
    diag_at(view->diag, parameter->place, SST303A, "%.100s refers back to a DD that is not there",
            parameter->value);
    diag_advise(view->diag,
                "That DD has to come earlier. Those that a caller adds to a procedure come after its own.");
    return NULL;
}

static bool read_dsname(const struct viewpoint *view, const struct jcl_parameter *parameter,
                        struct dsname *dsname)
{
    return dsname_read(view->arena, jcl_unquote(view->arena, parameter->value), dsname) ||
           jcl_refuse(parameter, "a data set name, as in A.B.C, A.B(MEMBER), A.B(+1) or &&TEMP", view->diag);
}

static bool settle_kind(const struct viewpoint *view, const struct draft_dd *draft, struct job_dd *dd)
{
    const struct jcl_parameter *dsn = coded(draft, SLOT_DSN);
    dd->kind = coded(draft, SLOT_DUMMY) || coded(draft, SLOT_DDNAME) ? JOB_DD_DUMMY
               : coded(draft, SLOT_INSTREAM)                         ? JOB_DD_INSTREAM
               : coded(draft, SLOT_SYSOUT)                           ? JOB_DD_SYSOUT
               : dsn && jcl_among(dsn->value, "NULLFILE")            ? JOB_DD_DUMMY
                                                                     : JOB_DD_DATASET;
    if (dd->kind == JOB_DD_SYSOUT && strcasestr(draft->slots[SLOT_SYSOUT]->value, ",INTRDR"))
        return diag_at(view->diag, draft->slots[SLOT_SYSOUT]->place, SST002A,
                       "submitting jobs through INTRDR is not supported");
    if (dd->kind != JOB_DD_DATASET)
        return true;
    if (!dsn) {
        const size_t number = view->job->steps.items[view->step].dds.count;
        dd->dsname = (struct dsname){ arena_format(view->arena, "SYS.S%zu.D%zu", view->step + 1, number + 1),
                                      .temporary = true };
        return true;
    }
    if (*dsn->value != '*')
        return read_dsname(view, dsn, &dd->dsname);
    const struct job_dd *earlier = follow_referback(view, dsn);
    if (!earlier)
        return false;
    dd->kind = earlier->kind;
    dd->dsname = earlier->dsname;
    return dd->kind <= JOB_DD_DATASET ||
           jcl_refuse(dsn, "a DD that is neither in-stream nor SYSOUT", view->diag);
}

static const char *disp_part(struct jcl_parameters parts, size_t index)
{
    return index < parts.count ? parts.items[index].value : "";
}

/* status | (status,normal,abnormal) */
static bool settle_disp(const struct viewpoint *view, const struct jcl_parameter *disp, struct job_dd *dd)
{
    static const char *const statuses[] = {
        [DISP_SHR] = "SHR", [DISP_OLD] = "OLD", [DISP_NEW] = "NEW", [DISP_MOD] = "MOD"
    };
    static const char *const dispositions[] = {
        [DISPOSE_KEEP] = "KEEP CATLG UNCATLG", [DISPOSE_PASS] = "PASS", [DISPOSE_DELETE] = "DELETE"
    };
    const struct jcl_parameters parts =
        disp ? jcl_subparameters(view->arena, disp) : (struct jcl_parameters){ 0 };
    const char *first = disp_part(parts, 0), *second = disp_part(parts, 1), *third = disp_part(parts, 2);
    const size_t status = *first ? JCL_ROW(first, statuses) : DISP_NEW;
    const size_t as_before = status == DISP_NEW ? DISPOSE_DELETE : DISPOSE_KEEP;
    const size_t normal = *second ? JCL_ROW(second, dispositions) : as_before;
    const size_t abnormal = *third                   ? JCL_ROW(third, dispositions)
                            : normal == DISPOSE_PASS ? as_before
                                                     : normal;
    if (parts.count > 3 || status == COUNT_OF(statuses) ||
        size_max(normal, abnormal) == COUNT_OF(dispositions))
        return jcl_refuse(disp, "SHR, OLD, NEW or MOD, then KEEP, CATLG, PASS or DELETE", view->diag);
    dd->status = (enum disp)status;
    dd->normal = (enum disposition)normal;
    dd->abnormal = (enum disposition)abnormal;
    dd->abnormal_coded = *third;
    return true;
}

/* A referback copies what the earlier DD has coded, as on z/OS.  Another program cannot tell us what it would
 * add to that, so for its DDs the earlier data set is a model as well. */
static bool settle_model(const struct viewpoint *view, const struct jcl_parameter *model, struct job_dd *dd)
{
    if (*model->value != '*' && strcmp(model->keyword, "REFDD") != 0)
        return read_dsname(view, model, &dd->model);
    const struct job_dd *earlier = follow_referback(view, model);
    if (!earlier)
        return false;
    dd->attributes = earlier->attributes;
    const bool guess = view->job->steps.items[view->step].program == PROGRAM_OTHER && !earlier->model.name;
    dd->model = guess ? earlier->dsname : earlier->model;
    return true;
}

static bool settle_attributes(const struct viewpoint *view, const struct draft_dd *draft, struct job_dd *dd)
{
    for (enum dd_slot slot = SLOT_DCB; slot <= SLOT_REFDD; slot++)
        if (coded(draft, slot) && !settle_model(view, draft->slots[slot], dd))
            return false;
    for (enum dd_slot slot = SLOT_RECFM; slot < DD_SLOTS; slot++) {
        const struct jcl_parameter *p = coded(draft, slot);
        if (!p || !p->value[strspn(p->value, "0")])
            continue;
        if (p->value[strspn(p->value, JCL_NAME_CHARACTERS "-")])
            return jcl_refuse(p, "one word or number", view->diag);
        const char *text = arena_format(view->arena, ",%s=%s", p->keyword, p->value);
        if (!dd_read_parameters(view->arena, &(struct dd){ dd->name }, text + 1, view->diag)) {
            view->diag->place = p->place;
            return false;
        }
        dd->attributes =
            arena_format(view->arena, "%s%s", dd->attributes, text_upper(view->arena, text, strlen(text)));
    }
    return true;
}

/* Whether the DD is for load libraries, dumps or work space, which have no use here. */
static bool is_needless(const char *name)
{
    return jcl_among(name, "STEPLIB SORTLIB STEPCAT SYSUDUMP SYSABEND SYSMDUMP CEEDUMP SORTDIAG SORTSNAP") ||
           fnmatch("SORT[WD]K*", name, 0) == 0 || fnmatch("JNF[12]WK??", name, 0) == 0;
}

static bool is_referred_to(const struct draft_step *draft, const char *name)
{
    for (size_t i = 0; i < draft->dds.count; i++) {
        const struct jcl_parameter *reference = coded(&draft->dds.items[i], SLOT_DDNAME);
        if (reference && jcl_among(reference->value, name))
            return true;
    }
    return false;
}

/* z/OS takes a symbol that has no value for the name of a temporary data set.  If the DD creates and keeps
 * it, a value was surely forgotten, so that is refused. */
static bool check_temporary(const struct viewpoint *view, const struct jcl_parameter *dsn,
                            const struct job_dd *dd)
{
    return !dd->dsname.temporary || !dsn || strspn(dsn->value, "&") != 1 || dd->status < DISP_NEW ||
           dd->normal != DISPOSE_KEEP || jcl_refuse(dsn, "a name", view->diag);
}

static void add_dd(const struct viewpoint *view, const struct draft_dd *draft, const char *name,
                   struct job_step *step)
{
    struct job_dd dd = { .name = name, .place = draft->place, .attributes = "", .data = draft->data };
    if (!settle_kind(view, draft, &dd) || !settle_disp(view, coded(draft, SLOT_DISP), &dd) ||
        !check_temporary(view, coded(draft, SLOT_DSN), &dd) || !settle_attributes(view, draft, &dd))
        log_diag(&step->log, view->diag);
    *LIST_ADD(view->arena, step->dds) = dd;
}

void draft_finish(const struct viewpoint *view, const struct draft_step *draft, struct job_step *step)
{
    for (size_t i = 0; i < draft->dds.count; i++) {
        const struct draft_dd *dd = &draft->dds.items[i];
        if (is_needless(dd->name) || is_referred_to(draft, dd->name))
            continue;
        const struct jcl_parameter *reference = coded(dd, SLOT_DDNAME);
        const size_t before = step->dds.count;
        for (size_t j = 0; reference && j < draft->dds.count && step->dds.count < draft->dds.count; j++)
            if (jcl_among(reference->value, draft->dds.items[j].name))
                add_dd(view, &draft->dds.items[j], dd->name, step);
        if (step->dds.count == before)
            add_dd(view, dd, dd->name, step);
    }
}
