/* option.c - OPTION, the PARM, DEBUG, RECORD and ALTSEQ.  Only operands that cannot change a result are
 * accepted and ignored. */
#include "config.h"

#include <ctype.h>
#include <stdlib.h>

#include "cards/grammar.h"

const char *const verdict_words[] = { "RC0", "RC4", "RC16", NULL };
const char *const answer_words[] = { "NO", "YES", NULL };

/* n | En | Un */
static void take_file_size(struct parser *p, struct setting *setting)
{
    const bool opened = parser_open(p);
    const int first = toupper((unsigned char)*p->at);
    const bool estimate = (first == 'E' || first == 'U') && isdigit((unsigned char)p->at[1]);
    if (estimate)
        take_anything(p, setting);
    setting->number = estimate ? NO_COUNT : parser_number(p, 0, MAX_COUNT);
    parser_close(p, opened);
}

/* n | nK | nM; anything else, such as MAX, leaves the memory to us. */
static void take_memory(struct parser *p, struct setting *setting)
{
    const bool opened = parser_open(p);
    const uint64_t size = isdigit((unsigned char)*p->at) ? parser_number(p, 0, UINT32_MAX) : 0;
    setting->number = size * (parser_accept_word(p, "M") ? MIB : parser_accept_word(p, "K") ? KIB : 1);
    take_anything(p, setting);
    parser_close(p, opened);
}

static void take_window(struct parser *p, struct setting *setting)
{
    take_number(p, setting);
    if (setting->number > 100 && setting->number < 1000)
        parser_fail(p, setting->place, p->complaint, NULL,
                    "the window is 0 to 100 years back, or a year from 1000 to 3000");
}

/* The value of COLLKEY is checked only by a step that has a Unicode field. */
static void take_collkey(struct parser *p, struct setting *setting)
{
    const bool opened = parser_open(p);
    const size_t length = strcspn(p->at, ",;)");
    setting->value = text_upper(p->arena, p->at, length);
    p->at += length;
    parser_close(p, opened);
}

static void take_nothing_but_none(struct parser *p, struct setting *setting)
{
    take_name(p, setting);
    setting->number = strcmp(setting->value, "NONE") != 0;
}

static const char *const exitck_words[] = { "STRONG", "WEAK", NULL };
static const char *const cobol_words[] = { "COB", NULL };
static const char *const msgprt_words[] = { "ALL", "CRITICAL", "NONE", NULL };

/* clang-format off */
#define SWITCH(name, slot) { name, NULL, slot, 1 }, { "NO" name, NULL, slot, 0 }
#define VERDICT(name, slot) { name, take_choice, slot, .choices = verdict_words }
#define COUNT(name, slot) { name, take_number, slot, 0, MAX_COUNT, .complaint = ICE122A }
#define WINDOW(name) { name, take_window, OPTION_Y2PAST, 0, 3000 }

static const struct operand sort_rows[] = {
    SWITCH("EQUALS", OPTION_EQUALS),
    COUNT("SKIPREC", OPTION_SKIPREC),
    COUNT("STOPAFT", OPTION_STOPAFT),
    WINDOW("Y2PAST"), WINDOW("CENTURY"), WINDOW("CENTWIN"),
    { "FILSZ", take_file_size, OPTION_FILSZ },
    { "SIZE",  take_file_size, OPTION_FILSZ },
    IGNORED("CKPT"), IGNORED("CHKPT"), IGNORED("DYNALLOC"),
};

/* name, reader, slot, least, most */
static const struct operand option_rows[] = {
    { "COPY", NULL, OPTION_COPY, 1 },
    SWITCH("CHALT", OPTION_CHALT),
    SWITCH("SZERO", OPTION_SZERO),
    SWITCH("VLSHRT", OPTION_VLSHRT),
    SWITCH("VLSCMP", OPTION_VLSCMP),
    SWITCH("VLLONG", OPTION_VLLONG),
    SWITCH("SOLRF", OPTION_SOLRF),
    SWITCH("LIST", OPTION_LIST),
    SWITCH("CHECK", OPTION_CHECK),
    { "EXITCK",   take_choice, OPTION_EXITCK, .choices = exitck_words },
    SWITCH("RESET", OPTION_RESET),
    { "VSAMEMT",  NULL, OPTION_VSAMEMT, 1 },
    { "NVSAMEMT", NULL, OPTION_VSAMEMT, 0 },
    { "ZDPRINT",  NULL, OPTION_ZDPRINT, 1 },
    { "NZDPRINT", NULL, OPTION_ZDPRINT, 0 },
    VERDICT("OVFLO", OPTION_OVFLO),
    VERDICT("PAD", OPTION_PAD),
    VERDICT("TRUNC", OPTION_TRUNC),
    VERDICT("NULLOUT", OPTION_NULLOUT),
    VERDICT("SPANINC", OPTION_SPANINC),
    { "MAINSIZE", take_memory, OPTION_MAINSIZE },
    { "CORE",     take_memory, OPTION_MAINSIZE },
    { "MERGEIN",  take_names,  OPTION_MERGEIN, 1, 8 },
    { "SORTIN",   take_name,   OPTION_SORTIN,  1, 8 },
    { "SORTOUT",  take_name,   OPTION_SORTOUT, 1, 8 },
    { "SORTDD",   take_name,   OPTION_SORTDD,  4, 4 },
    { "MSGDDN",   take_name,   OPTION_MSGDDN,  1, 8 },
    { "MSGDD",    take_name,   OPTION_MSGDDN,  1, 8 },
    { "MSGPRT",   take_choice, OPTION_MSGPRT, .choices = msgprt_words },
    { "PRINT",    take_choice, OPTION_MSGPRT, .choices = msgprt_words },
    { "COLLKEY",  take_collkey, OPTION_COLLKEY },
    { "LOCALE",   take_nothing_but_none, OPTION_LOCALE, 1, 32 },
    { "EFS",      take_nothing_but_none, OPTION_EFS,    1, 8 },

    IGNORED("APP"), IGNORED("APPEND"), IGNORED("ARESALL"), IGNORED("ARESINV"), IGNORED("AVGRLEN"), IGNORED("BIAS"),
    IGNORED("BLKSET"), IGNORED("CASCADE"), IGNORED("CINV"), IGNORED("COBEXIT"),
    IGNORED("DIAG"), IGNORED("DSA"), IGNORED("DSPSIZE"), IGNORED("DYNAPCT"), IGNORED("DYNSPC"), IGNORED("ERASE"),
    IGNORED("EXCPVR"), IGNORED("HIPRMAX"), IGNORED("L5"), IGNORED("LISTX"), IGNORED("MAXPFIX"),
    IGNORED("MOSIZE"), IGNORED("MOWRK"), IGNORED("NEW"), IGNORED("NEWFILE"), IGNORED("NOBLKSET"),
    IGNORED("NOCINV"), IGNORED("NODIAG"), IGNORED("NOERASE"), IGNORED("NOINC"), IGNORED("NOLISTX"),
    IGNORED("NOMOWRK"), IGNORED("NOOUTREL"), IGNORED("NOOUTSEC"), IGNORED("NOSTIMER"),
    IGNORED("NOSWAP"), IGNORED("NOVERIFY"), IGNORED("NOVSAMIO"), IGNORED("NOWRKREL"), IGNORED("NOWRKSEC"),
    IGNORED("NOZSORT"), IGNORED("ODMAXBF"), IGNORED("OPT"), IGNORED("REP"), IGNORED("REPLACE"),
    IGNORED("RESALL"), IGNORED("RESINV"), IGNORED("SDB"), IGNORED("SMF"), IGNORED("STIMER"),
    IGNORED("USEWKDD"), IGNORED("VERIFY"), IGNORED("VSAMIO"), IGNORED("WRKADR"),
    IGNORED("WRKREL"), IGNORED("WRKSEC"), IGNORED("ZSORT"),
};

/* ABEND asks for an abend in place of return code 16, and here both give the same exit status. */
static const struct operand debug_rows[] = {
    IGNORED("ABEND"), IGNORED("ABSTP"), IGNORED("BSAM"), IGNORED("CFW"), IGNORED("CTR2"), IGNORED("CTR3"),
    IGNORED("CTR4"), IGNORED("EFSDPAFT"), IGNORED("EFSDPBFR"), IGNORED("EQUCOUNT"), IGNORED("ESTAE"),
    IGNORED("NOABEND"), IGNORED("NOASSIST"), IGNORED("NOCFW"), IGNORED("NOESTAE"),
};

/* Looked at before the rows of OPTION, since SIZE means something else here. */
static const struct operand parm_rows[] = {
    /* name, reader, slot, least, most */
    { "SIZE", take_memory, OPTION_MAINSIZE },
    { "E15", take_choice, OPTION_E15, .choices = cobol_words },
    { "E35", take_choice, OPTION_E35, .choices = cobol_words },
    { "MULTIIN", NULL, OPTION_MULTIIN, 1 },
    IGNORED("ABEND"), IGNORED("BALANCE"), IGNORED("BALN"), IGNORED("BMSG"), IGNORED("BSAM"), IGNORED("CMP"),
    IGNORED("CPU"), IGNORED("CRCX"), IGNORED("DEBUG"), IGNORED("ELAP"),
    IGNORED("FLAG"), IGNORED("HIPRLIM"), IGNORED("INCOR"), IGNORED("INCORE"), IGNORED("IO"), IGNORED("L6"),
    IGNORED("L7"), IGNORED("LRGSORT"), IGNORED("MSG"), IGNORED("NOABEND"), IGNORED("NOCOMMAREA"), IGNORED("NOFLAG"),
    IGNORED("NOIOERR"), IGNORED("NORC16"), IGNORED("NORLSOUT"), IGNORED("OSCL"), IGNORED("OUTREL"), IGNORED("PEER"),
    IGNORED("POLY"), IGNORED("PRINT121"), IGNORED("RC16"), IGNORED("RELEASE"), IGNORED("RESERVE"),
    IGNORED("RESERVEX"), IGNORED("RLSOUT"), IGNORED("SECOND"),
    { "ZDPRINT", take_choice, OPTION_ZDPRINT, 1, .choices = answer_words, .may_stand_alone = true },
};
/* clang-format on */

const struct operand_table sort_options = { "SORT", ROWS(sort_rows) };
static const struct operand_table option_table = { "OPTION", ROWS(option_rows), .unknown = ICE007A,
                                                   .repeated = ICE011A, .more = &sort_options };

static void refuse_programs(struct parser *p, struct setting *options)
{
    for (size_t slot = OPTION_LOCALE; slot <= OPTION_EFS; slot++)
        if (option_on(&options[slot], false))
            take_unsupported(p, &options[slot]);
}

void parse_option(struct parser *p, struct draft *draft)
{
    static const enum option_slot ignored_in_sysin[] = { OPTION_SORTIN, OPTION_SORTOUT, OPTION_SORTDD,
                                                         OPTION_MSGDDN, OPTION_MSGPRT,  OPTION_LIST,
                                                         OPTION_LOCALE, OPTION_EFS };
    struct setting *options = draft->options[LAYER_OPTION];
    parse_operands(p, &option_table, options);
    for (size_t i = 0; draft->role == SOURCE_SYSIN && i < COUNT_OF(ignored_in_sysin); i++)
        options[ignored_in_sysin[i]] = (struct setting){ NULL };
    const struct setting *in = &options[OPTION_SORTIN], *out = &options[OPTION_SORTOUT];
    if (!parser_failed(p) && given(in) && given(out) && strcmp(in->value, out->value) == 0)
        parser_liberty(p, out->place, ICE056A, "one ddname for both SORTIN= and SORTOUT=");
    refuse_programs(p, options);
}

void parse_parm(struct parser *p, struct draft *draft)
{
    static const struct operand_table table = { "the PARM", ROWS(parm_rows), .unknown = ICE007A,
                                                .repeated = ICE011A, .more = &option_table };
    const struct setting *multiin = &draft->options[LAYER_PARM][OPTION_MULTIIN];
    parse_operands(p, &table, draft->options[LAYER_PARM]);
    if (given(multiin))
        parser_extension(p, multiin->place, ICE007A, "MULTIIN");
    refuse_programs(p, draft->options[LAYER_PARM]);
}

void parse_debug(struct parser *p, UNUSED struct draft *draft)
{
    static const struct operand_table table = { "DEBUG", ROWS(debug_rows), .unknown = ICE007A,
                                                .repeated = ICE007A };
    parse_operands(p, &table, (struct setting[1]){ { NULL } });
}

/* (L1,...,L7), any of which may be left out */
static void take_lengths(struct parser *p, struct setting *setting)
{
    size_t *lengths = NEW_ARRAY(p->arena, size_t, 7), count = 0;
    const bool opened = parser_open(p);
    do
        lengths[count] = parser_at_number(p) ? parser_number(p, 0, MAX_RECORD_LENGTH) : 0;
    while (opened && ++count < 7 && parser_accept(p, ','));
    parser_close(p, opened);
    setting->value = lengths;
}

void parse_record(struct parser *p, struct draft *draft)
{
    enum { TYPE = 1, LENGTH, SLOTS };
    static const char *const types[] = { "F", "FB", "V", "VB", "D", "DB", NULL };
    static const struct operand rows[] = { { "TYPE", take_choice, TYPE, .choices = types },
                                           { "LENGTH", take_lengths, LENGTH } };
    static const struct operand_table table = { "RECORD", ROWS(rows), .unknown = ICE007A,
                                                .repeated = ICE007A };
    struct setting settings[SLOTS] = { { NULL } };
    parse_operands(p, &table, settings);
    const size_t *lengths = given(&settings[LENGTH]) ? settings[LENGTH].value : (const size_t[3]){ 0 };
    draft->deck->record = (struct record_statement){
        .type = (char)(given(&settings[TYPE]) ? *types[settings[TYPE].number < 2 ? 0 : 2] : 0),
        .input_length = lengths[0],
        .e15_length = lengths[1],
        .output_length = lengths[2],
    };
}

/* (fftt,...) */
static void take_code(struct parser *p, struct setting *setting)
{
    uint8_t *table = arena_alloc(p->arena, 256);
    for (size_t byte = 0; byte < 256; byte++)
        table[byte] = (uint8_t)byte;
    const bool opened = parser_open(p);
    do {
        const struct word pair = parser_peek_word(p);
        const unsigned long bytes = strtoul(pair.text, NULL, 16);
        if (strlen(pair.text) != 4 || strspn(pair.text, "0123456789ABCDEF") != 4)
            parser_expected(p, "four hex digits: a byte, and the one that it ranks as");
        parser_accept_word(p, pair.text);
        table[bytes >> 8 & 0xFF] = (uint8_t)bytes;
    } while (opened && parser_accept(p, ','));
    parser_close(p, opened);
    setting->value = table;
}

void parse_altseq(struct parser *p, struct draft *draft)
{
    static const struct operand rows[] = { { "CODE", take_code, 1 } };
    static const struct operand_table table = { "ALTSEQ", ROWS(rows), .unknown = ICE007A,
                                                .repeated = ICE007A };
    struct setting settings[2] = { { NULL } };
    parse_operands(p, &table, settings);
    draft->deck->altseq = settings[1].value;
}
