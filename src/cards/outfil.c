/* outfil.c - the OUTFIL statement.  report.c has its headers and trailers. */
#include "config.h"

#include "cards/grammar.h"

/* n | (n,m) */
static void take_sample(struct parser *p, struct setting *setting)
{
    struct sampling *sample = NEW(p->arena, struct sampling);
    const bool opened = parser_open(p);
    sample->every = parser_number(p, 2, MAX_COUNT);
    sample->taken = opened && parser_accept(p, ',') ? parser_number(p, 1, sample->every - 1) : 1;
    parser_close(p, opened);
    setting->value = sample;
}

static void take_lines(struct parser *p, struct setting *setting)
{
    if (strncmp(p->at + (*p->at == '('), "ANSI", 4) == 0)
        parser_refuse(p, p->at, "LINES=ANSI");
    take_number(p, setting);
}

/* parser_find_format has read it already. */
static void take_format(struct parser *p, struct setting *setting)
{
    parser_liberty(p, setting->place, ICE213A, "FORMAT on OUTFIL");
    take_anything(p, setting);
}

static void take_iftrail(struct parser *p, struct setting *setting)
{
    enum { TRLID = 1, TRLUPD, HD, SLOTS };
    /* name, reader, slot, least, most */
    static const struct operand rows[] = {
        { "TRLID", take_condition, TRLID },
        { "TRLUPD", take_banner, TRLUPD, BANNER_UPDATE, .complaint = ICE265A },
        { "HD", take_choice, HD, .choices = answer_words },
    };
    static const struct operand_table table = { "IFTRAIL", ROWS(rows), .unknown = ICE213A,
                                                .repeated = ICE214A };
    struct setting settings[SLOTS] = { { NULL } };
    parse_enclosed_operands(p, &table, settings);
    if (!given(&settings[TRLID]) || !given(&settings[TRLUPD]))
        parser_fail(p, setting->place, ICE214A, NULL, "IFTRAIL needs TRLID= and TRLUPD=");
    const struct iftrail iftrail = { settings[TRLID].value, settings[TRLUPD].value,
                                     settings[HD].number == 1 };
    setting->value = arena_copy(p->arena, &iftrail, sizeof iftrail);
}

/* clang-format off */
#define COUNT(name, slot, least) { name, take_number, slot, least, MAX_COUNT, .complaint = ICE234A }
#define BANNER(name, slot, kind) { name, take_banner, slot, kind, .complaint = ICE223A }
/* clang-format on */

/* name, reader, slot, least, most */
static const struct operand rows[] = {
    { "FNAMES", take_names, OUTFIL_FNAMES, 1, 8, .complaint = ICE007A },
    { "FILES", take_names, OUTFIL_FILES, 1, 3, .complaint = ICE007A },
    COUNT("STARTREC", OUTFIL_STARTREC, 1),
    COUNT("ENDREC", OUTFIL_ENDREC, 1),
    { "SAMPLE", take_sample, OUTFIL_SAMPLE, .complaint = ICE234A },
    { "INCLUDE", take_condition, OUTFIL_SELECT },
    { "OMIT", take_condition, OUTFIL_SELECT },
    { "SAVE", NULL, OUTFIL_SELECT },
    { "FORMAT", take_format, OUTFIL_FORMAT },
    COUNT("ACCEPT", OUTFIL_ACCEPT, 1),
    { "OUTREC", take_items, REFORMAT_ACTION, ACTION_BUILD },
    { "VTOF", NULL, OUTFIL_VTOF },
    { "CONVERT", NULL, OUTFIL_VTOF },
    { "VLFILL", take_string, OUTFIL_VLFILL, 1, 1 },
    { "FTOV", NULL, OUTFIL_FTOV },
    { "VLTRIM", take_string, OUTFIL_VLTRIM, 1, 1 },
    { "VLTRAIL", take_string, OUTFIL_VLTRAIL, 1, 50 },
    COUNT("REPEAT", OUTFIL_REPEAT, 2),
    { "SPLIT", NULL, OUTFIL_SPLIT, 1 },
    COUNT("SPLITBY", OUTFIL_SPLIT, 1),
    COUNT("SPLIT1R", OUTFIL_SPLIT, 1),
    { "NULLOFL", take_choice, OUTFIL_NULLOFL, .choices = verdict_words, ICE007A },
    { "IFTRAIL", take_iftrail, OUTFIL_IFTRAIL },
    { "REMOVECC", NULL, OUTFIL_REMOVECC },
    { "BLKCCH1", NULL, OUTFIL_BLKCCH1 },
    { "BLKCCH2", NULL, OUTFIL_BLKCCH2 },
    { "BLKCCT1", NULL, OUTFIL_BLKCCT1 },
    { "LINES", take_lines, OUTFIL_LINES, 1, 255, .complaint = ICE223A },
    BANNER("HEADER1", OUTFIL_HEADER1, BANNER_HEADER),
    BANNER("HEADER2", OUTFIL_HEADER2, BANNER_HEADER),
    BANNER("TRAILER2", OUTFIL_TRAILER2, BANNER_TRAILER),
    BANNER("TRAILER1", OUTFIL_TRAILER1, BANNER_TRAILER),
    { "SECTIONS", take_sections, OUTFIL_SECTIONS, .complaint = ICE223A },
    { "NODETAIL", NULL, OUTFIL_NODETAIL },
    /* The operands of an older OUTFIL statement, which only describe devices. */
    IGNORED("BLKSIZE"),
    IGNORED("BUFLIM"),
    IGNORED("BUFOFF"),
    IGNORED("CARDS"),
    IGNORED("CLOSE"),
    IGNORED("DISK"),
    IGNORED("ESDS"),
    IGNORED("FREEOUT"),
    IGNORED("KSDS"),
    IGNORED("NOTPMK"),
    IGNORED("OPEN"),
    IGNORED("OUTPUT"),
    IGNORED("PRINT"),
    IGNORED("PUNCH"),
    IGNORED("REUSE"),
    IGNORED("RRDS"),
    IGNORED("SPAN"),
    IGNORED("SYSLST"),
    IGNORED("TAPE"),
    IGNORED("TOL"),
};

static void check_together(struct parser *p, const struct outfil *outfil)
{
    static const enum outfil_slot exclusive[][2] = {
        { OUTFIL_VTOF, OUTFIL_FTOV },       { OUTFIL_VLFILL, OUTFIL_FTOV },
        { OUTFIL_SPLIT, OUTFIL_IFTRAIL },   { OUTFIL_REPEAT, OUTFIL_IFTRAIL },
        { OUTFIL_FTOV, OUTFIL_IFTRAIL },    { OUTFIL_VTOF, OUTFIL_IFTRAIL },
        { OUTFIL_VLTRIM, OUTFIL_IFTRAIL },  { OUTFIL_VLFILL, OUTFIL_IFTRAIL },
        { OUTFIL_VLTRAIL, OUTFIL_IFTRAIL },
    };
    const struct setting *settings = outfil->settings;
    for (size_t i = 0; i < COUNT_OF(exclusive); i++)
        operands_exclude(p, &settings[exclusive[i][0]], &settings[exclusive[i][1]], ICE214A);
    if (outfil->report) {
        operands_exclude(p, outfil->report, &settings[OUTFIL_IFTRAIL], ICE214A);
        operands_exclude(p, outfil->report, &settings[OUTFIL_SPLIT], ICE232A);
        operands_exclude(p, outfil->report, &settings[OUTFIL_REPEAT], ICE232A);
    }
    if (given(&settings[OUTFIL_ENDREC]) && settings[OUTFIL_ENDREC].number < settings[OUTFIL_STARTREC].number)
        parser_fail(p, settings[OUTFIL_ENDREC].place, ICE234A, NULL, "ENDREC is below STARTREC");
}

/* One of the operands that make a report, or NULL. */
static const struct setting *find_report(const struct outfil *outfil)
{
    static const enum outfil_slot slots[] = { OUTFIL_NODETAIL, OUTFIL_SECTIONS, OUTFIL_TRAILER1,
                                              OUTFIL_TRAILER2, OUTFIL_HEADER2,  OUTFIL_HEADER1,
                                              OUTFIL_LINES };
    for (size_t i = 0; i < COUNT_OF(slots); i++)
        if (given(&outfil->settings[slots[i]]))
            return &outfil->settings[slots[i]];
    return NULL;
}

void parse_outfil(struct parser *p, struct draft *draft)
{
    static const struct operand_table table = { "OUTFIL", ROWS(rows), .unknown = ICE213A, .repeated = ICE214A,
                                                .more = &reformat_operands };
    struct outfil *outfil = NEW(p->arena, struct outfil);
    const struct setting *settings = outfil->settings, *select = &settings[OUTFIL_SELECT],
                         *split = &settings[OUTFIL_SPLIT];
    p->conflict = ICE214A;
    parser_find_format(p);
    parse_operands(p, &table, outfil->settings);
    bool has_effect = false;
    for (size_t slot = 1; slot < OUTFIL_SLOTS; slot++)
        has_effect |= given(&settings[slot]);
    outfil->inclusion = inclusion_of(select);
    outfil->saves = given(select) && !select->value;
    outfil->splits_once = given(split) && strcmp(split->operand->name, "SPLIT1R") == 0;
    outfil->report = find_report(outfil);
    outfil->reformat = reformat_of(p, settings, true);
    outfil->place = p->statement->place;
    check_together(p, outfil);
    if (has_effect)
        *LIST_ADD(p->arena, draft->deck->outfils) = outfil;
    else if (!parser_failed(p))
        log_message(draft->log, ICE211I, "OLD OUTFIL STATEMENT USED");
}
