/* join.c - JOINKEYS, JOIN and REFORMAT. */
#include "config.h"

#include "cards/grammar.h"

#define MAX_JOIN_KEY_BYTES 4080

static const char *const file_words[] = { "F1", "F2", NULL };

/* p,m[,f],s, where only Syncsort takes a format */
static struct key_field parse_join_key(struct parser *p)
{
    struct key_field key = { parse_field(p) };
    key.field.format = NULL;
    key.is_text = !parse_format_suffix(p, &key.field);
    if (key.is_text)
        key.field.format = format_find("BI");
    else
        parser_extension(p, key.field.place, ICE007A, "a format in JOINKEYS");
    if (key.field.format->code_unit)
        parser_fail(p, key.field.place, SST002A, NULL, "a Unicode key in JOINKEYS is not supported");
    if (!lengths_allow(key.field.format->as_key, key.field.length))
        parser_fail(p, key.field.place, ICE407A, NULL, "a %s key cannot have %zu bytes",
                    key.field.format->name, key.field.length);
    parser_expect(p, ',');
    key.descending = parser_choice(p, WORDS("A", "D"));
    return key;
}

static void take_join_keys(struct parser *p, struct setting *setting)
{
    setting->value = parse_keys(p, parse_join_key, MAX_JOIN_KEY_BYTES, ICE407A);
}

/* F1=dd or F2=dd */
static void take_file_name(struct parser *p, struct setting *setting)
{
    take_name(p, setting);
    setting->number = setting->operand->name[1] == '2';
}

void parse_joinkeys(struct parser *p, struct draft *draft)
{
    enum { WHICH = 1, FIELDS, SORTED, NOSEQCK, SELECT, STOPAFT, TYPE, TASKID, SLOTS };
    static const char *const types[] = { "F", "V", NULL };
    /* name, reader, slot, least, most */
    static const struct operand rows[] = {
        { "FILE", take_choice, WHICH, .choices = file_words },
        { "FILES", take_choice, WHICH, .choices = file_words },
        { "F1", take_file_name, WHICH, 1, 8 },
        { "F2", take_file_name, WHICH, 1, 8 },
        { "FIELDS", take_join_keys, FIELDS, .complaint = ICE406A },
        { "SORTED", NULL, SORTED },
        { "NOSEQCK", NULL, NOSEQCK },
        { "INCLUDE", take_condition, SELECT },
        { "OMIT", take_condition, SELECT },
        { "STOPAFT", take_number, STOPAFT, 0, MAX_COUNT },
        { "TYPE", take_choice, TYPE, .choices = types },
        { "TASKID", take_name, TASKID, 2, 2 },
    };
    static const struct operand_table table = { "JOINKEYS", ROWS(rows), .unknown = ICE400A,
                                                .repeated = ICE401A };
    struct setting settings[SLOTS] = { { NULL } };
    parse_operands(p, &table, settings);
    parser_need(p, given(&settings[WHICH]), ICE403A, "FILE=, F1= or F2=");
    parser_need(p, given(&settings[FIELDS]), ICE403A, "FIELDS=");
    if (parser_failed(p))
        return;
    const struct joinkeys joinkeys = { .ddname = settings[WHICH].value,
                                       .taskid = settings[TASKID].value,
                                       .keys = *(const struct key_fields *)settings[FIELDS].value,
                                       .sorted = given(&settings[SORTED]),
                                       .unchecked = given(&settings[NOSEQCK]),
                                       .inclusion = inclusion_of(&settings[SELECT]),
                                       .stopaft = settings[STOPAFT],
                                       .type =
                                           (char)(given(&settings[TYPE]) ? *types[settings[TYPE].number] : 0),
                                       .place = p->statement->place };
    const struct joinkeys **file = &draft->deck->join.files[settings[WHICH].number];
    if (*file)
        log_message(draft->log, ICE422I,
                    "JOINKEYS STATEMENT FOR %s FOUND PREVIOUSLY - THIS STATEMENT IGNORED",
                    file_words[settings[WHICH].number]);
    else
        *file = arena_copy(p->arena, &joinkeys, sizeof joinkeys);
}

void parse_join(struct parser *p, struct draft *draft)
{
    enum { UNPAIRED = 1, F1, F2, ONLY, SLOTS };
    static const struct operand rows[] = {
        { "UNPAIRED", NULL, UNPAIRED }, { "F1", NULL, F1 }, { "F2", NULL, F2 }, { "ONLY", NULL, ONLY }
    };
    static const struct operand_table table = { "JOIN", ROWS(rows), .unknown = ICE400A, .repeated = ICE401A };
    struct setting settings[SLOTS] = { { NULL } };
    parse_operands(p, &table, settings);
    parser_need(p, given(&settings[UNPAIRED]), ICE403A, "UNPAIRED");
    struct join_statements *join = &draft->deck->join;
    join->keeps_unpaired[0] = given(&settings[F1]) || !given(&settings[F2]);
    join->keeps_unpaired[1] = given(&settings[F2]) || !given(&settings[F1]);
    join->drops_pairs = given(&settings[ONLY]);
}

/* ([Fn:]p[,m] | ?, ...) as a struct join_statements */
static void take_joined_fields(struct parser *p, struct setting *setting)
{
    struct join_statements *join = NEW(p->arena, struct join_statements);
    size_t file = JOIN_FILES;
    p->reach = MAX_RECORD_LENGTH;
    p->overreach = ICE423A;
    parser_enter(p);
    do {
        struct joined_field joined = { JOIN_FILES, { .length = 1, .place = parser_place(p, p->at) } };
        if (!parser_accept(p, '?')) {
            if (file == JOIN_FILES || (*p->at && p->at[1] && p->at[2] == ':')) {
                file = parser_choice(p, file_words);
                parser_expect(p, ':');
            }
            joined = (struct joined_field){ file, parse_open_field(p) };
        }
        *LIST_ADD(p->arena, join->fields) = joined;
    } while (parser_accept(p, ','));
    parser_leave(p);
    setting->value = join;
}

void parse_reformat(struct parser *p, struct draft *draft)
{
    enum { FIELDS = 1, FILL, SLOTS };
    /* name, reader, slot, least, most */
    static const struct operand rows[] = { { "FIELDS", take_joined_fields, FIELDS },
                                           { "FILL", take_string, FILL, 1, 1 } };
    static const struct operand_table table = { "REFORMAT", ROWS(rows), .unknown = ICE400A,
                                                .repeated = ICE401A };
    struct setting settings[SLOTS] = { { NULL } };
    parse_operands(p, &table, settings);
    parser_need(p, given(&settings[FIELDS]), ICE403A, "FIELDS=");
    if (parser_failed(p))
        return;
    draft->deck->join.fields = ((const struct join_statements *)settings[FIELDS].value)->fields;
    draft->deck->join.fill = setting_string(&settings[FILL]);
}
