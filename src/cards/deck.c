/* deck.c - from sources to statements.
 *
 * A source is first read by z/OS's rules.  Only if that fails, and some card reaches column 72, is it read
 * again as if typed with no regard for columns; so a deck that z/OS accepts never changes its meaning. */
#include "config.h"

#include <strings.h>

#include "base/text.h"
#include "cards/grammar.h"

static const struct operation_row {
    const char *name;
    enum statement_kind kind;
    statement_rule *parse;
    enum message complaint;
    bool repeats;
} operations[] = {
    { "SORT", STATEMENT_SORT, parse_order, ICE007A },
    { "MERGE", STATEMENT_SORT, parse_order, ICE007A },
    { "INCLUDE", STATEMENT_INCLUDE, parse_inclusion, ICE113A },
    { "OMIT", STATEMENT_INCLUDE, parse_inclusion, ICE113A },
    { "INREC", STATEMENT_INREC, parse_inrec, ICE111A },
    { "OUTREC", STATEMENT_OUTREC, parse_outrec, ICE111A },
    { "SUM", STATEMENT_SUM, parse_sum, ICE109A },
    { "DUPKEYS", STATEMENT_SUM, parse_dupkeys, ICE109A },
    { "OUTFIL", STATEMENT_OUTFIL, parse_outfil, ICE111A, true },
    { "OUTFILE", STATEMENT_OUTFIL, parse_outfil, ICE111A, true },
    { "JOINKEYS", STATEMENT_JOINKEYS, parse_joinkeys, ICE007A, true },
    { "JOIN", STATEMENT_JOIN, parse_join, ICE007A },
    { "REFORMAT", STATEMENT_REFORMAT, parse_reformat, ICE007A },
    { "OPTION", STATEMENT_OPTION, parse_option, ICE007A },
    { "DEBUG", STATEMENT_DEBUG, parse_debug, ICE007A },
    { "RECORD", STATEMENT_RECORD, parse_record, ICE007A },
    { "ALTSEQ", STATEMENT_ALTSEQ, parse_altseq, ICE007A },
    { "MODS", STATEMENT_MODS, parse_mods, ICE031A },
    { "END", STATEMENT_END, NULL },
};

static const struct operation_row *find_operation(const char *word)
{
    for (size_t i = 0; i < COUNT_OF(operations); i++)
        if (strcasecmp(operations[i].name, word) == 0)
            return &operations[i];
    return NULL;
}

static bool is_operation(const char *word)
{
    return find_operation(word) != NULL;
}

/* One reading of a source. */
struct deck_attempt {
    struct deck deck;
    struct draft draft;
    struct log log;
    const struct reading *reading;
    const struct statement *seen[STATEMENT_KINDS];
    struct place first_error;
};

static void run_rule(const struct reading *reading, const struct statement *statement,
                     const struct operation_row *row, struct draft *draft, struct diag *diag)
{
    struct parser p = parser_make(reading, statement, diag);
    p.complaint = row->complaint;
    p.numbers_defined = draft->deck->parsed_numbers;
    p.doubtful = &draft->deck->doubtful;
    row->parse(&p, draft);
    if (*p.at)
        parser_expected(&p, *p.at == ')' ? "a comma: this parenthesis closes nothing"
                                         : "a comma, or a blank to end the operands");
    if (p.format && !p.format_used && !parser_failed(&p))
        log_message(draft->log, ICE170I, "FORMAT OPERAND IGNORED");
    if (p.no_break_space.card && !parser_failed(&p))
        warn_at(draft->log, p.no_break_space, SST127W, NULL,
                "this constant holds a no-break space, which is no blank");
}

static const struct operation_row parm_row = {
    .name = "PARM", .kind = STATEMENT_END, .parse = parse_parm, .complaint = ICE007A
};

static void unknown_operation(const struct statement *statement, struct diag *diag)
{
    const char *word = statement->operation;
    diag_at(diag, statement->place, ICE005A, "%.40s is not a statement", word);
    struct typo typo = { word, strlen(word) };
    for (size_t i = 0; i < COUNT_OF(operations); i++)
        typo_offer(&typo, operations[i].name);
    typo_advise(&typo, diag);
    if (find_operation(word))
        diag_advise(diag, "z/OS takes statements in upper case only.");
    else if (strcasecmp(word, "MULTIIN") == 0)
        diag_advise(diag, "It is an option of the PARM: give --parm MULTIIN, or put it in $ORTPARM.");
    else if (strpbrk(word, ",=()"))
        diag_advise(diag,
                    "If it continues the card before it, that card must end in a comma. A blank must follow "
                    "the name of a statement.");
}

/* Advice on a statement of another language, or NULL. */
static const char *foreign_advice(const struct statement *statement)
{
    if (text_starts(statement->operation, "//"))
        return "That is JCL. Run the job with sortstep jcl, or give only its cards here.";
    if (*statement->operation && strncasecmp(statement->text, "FROM(", strlen("FROM(")) == 0)
        return "That is an ICETOOL operator. Run it with sortstep icetool, or check it with --icetool.";
    return NULL;
}

/* False at END, and where all that follows would be refused for the same reason. */
static bool read_statement(struct deck_attempt *attempt, const struct statement *statement, struct diag *diag)
{
    const char *foreign = foreign_advice(statement);
    if (foreign) {
        diag_at(diag, statement->place, ICE005A, "this is not a statement of a sort step");
        return diag_advise(diag, "%s", foreign);
    }
    const struct operation_row *row = find_operation(statement->operation);
    const bool overrides_by_operand = row && (row->kind == STATEMENT_OPTION || row->kind == STATEMENT_DEBUG);
    const struct statement **winner = row ? &attempt->deck.statements[row->kind] : NULL;
    if (!*statement->operation) {
        run_rule(attempt->reading, statement, &parm_row, &attempt->draft, diag);
    } else if (!row || (attempt->reading->strict && strcmp(row->name, statement->operation) != 0)) {
        unknown_operation(statement, diag);
    } else if (row->kind == STATEMENT_END) {
        return false;
    } else if (attempt->seen[row->kind] && !row->repeats) {
        const bool conflicts =
            row->kind == STATEMENT_SUM && find_operation(attempt->seen[row->kind]->operation) != row;
        diag_at(diag, statement->place, conflicts ? ICE108A : ICE002I,
                conflicts
                    ? "SUM cannot go with DUPKEYS"
                    : "DUPLICATE OR CONFLICTING %s STATEMENT - the first is used, and this one is ignored",
                row->name);
    } else if (!*statement->text) {
        diag_at(diag, statement->place, ICE006A, "%s has no operand on its first card", row->name);
    } else {
        attempt->seen[row->kind] = statement;
        if (!*winner || row->repeats || overrides_by_operand)
            run_rule(attempt->reading, statement, row, &attempt->draft, diag);
        *winner = *winner ? *winner : statement;
    }
    return true;
}

static void settle_options(const struct draft *draft)
{
    for (size_t layer = 0; layer < OPTION_LAYERS; layer++)
        for (size_t slot = 1; slot < OPTION_SLOTS; slot++)
            if (!given(&draft->deck->options[slot]))
                draft->deck->options[slot] = draft->options[layer][slot];
}

static struct deck_attempt *read_source(const struct deck *deck, const struct reading *reading,
                                        struct assembler assembler)
{
    struct deck_attempt *attempt = NEW(reading->arena, struct deck_attempt);
    *attempt = (struct deck_attempt){ .deck = *deck,
                                      .draft = { &attempt->deck, &attempt->log,
                                                 assembler.is_parm ? SOURCE_DFSPARM : SOURCE_SYSIN },
                                      .log = { reading->arena },
                                      .reading = reading };
    assembler.log = &attempt->log;
    for (bool going = true; going && attempt->log.errors < MAX_ERRORS;) {
        struct statement *statement = NEW(reading->arena, struct statement);
        struct diag diag = { NO_MESSAGE };
        going = assembler_next(&assembler, statement, &diag) &&
                (diag_failed(&diag) || read_statement(attempt, statement, &diag));
        if (attempt->log.errors == 0)
            attempt->first_error = diag.place;
        if (diag_failed(&diag))
            log_diag(&attempt->log, &diag);
    }
    settle_options(&attempt->draft);
    return attempt;
}

/* Whether the wide reading A is likelier to be what was meant than B, which keeps to the columns.  The one
 * with fewer errors wins, or else the one whose first error comes later.  B also loses if it fails first on
 * the same card as A, past column 71. */
static bool is_better(const struct deck_attempt *a, const struct deck_attempt *b)
{
    if (a->log.errors != b->log.errors)
        return a->log.errors < b->log.errors;
    const struct place x = a->first_error, y = b->first_error;
    return x.card == y.card ? x.column > y.column || y.column > LAST_TEXT_COLUMN
                            : x.card && y.card && x.card->line > y.card->line;
}

bool deck_read(struct deck *deck, const struct reading *reading, const struct source *source,
               enum source_role role, struct log *log)
{
    struct assembler assembler = { .source = source,
                                   .is_operation = is_operation,
                                   .strict = reading->strict,
                                   .is_parm = role == SOURCE_DFSPARM };
    const struct deck_attempt *attempt = read_source(deck, reading, assembler);
    if (attempt->log.errors > 0 && !reading->strict && source_reaches_column_72(source)) {
        assembler.wide = true;
        const struct deck_attempt *wide = read_source(deck, reading, assembler);
        attempt = is_better(wide, attempt) ? wide : attempt;
    }
    *deck = attempt->deck;
    *LIST_ADD(reading->arena, deck->sources) = (struct deck_source){ *source, role };
    log_append(log, &attempt->log);
    return attempt->log.errors == 0;
}

bool deck_read_parm(struct deck *deck, const struct reading *reading, const char *parm, struct log *log)
{
    struct card *card = NEW(reading->arena, struct card);
    *card = (struct card){ "PARM", parm, 1 };
    const struct statement statement =
        statement_from_card(reading->arena, card, parm, text_trimmed_length(parm));
    struct draft draft = { deck, log, SOURCE_DFSPARM };
    struct diag diag = { NO_MESSAGE };
    if (*statement.text)
        run_rule(reading, &statement, &parm_row, &draft, &diag);
    settle_options(&draft);
    return !diag_failed(&diag) || log_diag(log, &diag);
}
