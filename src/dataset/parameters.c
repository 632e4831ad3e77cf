/* parameters.c - parameters are spelt as in JCL, and those that only describe devices are accepted so that a
 * DD statement can be pasted. */
#include "config.h"

#include "dataset/dd.h"

#include <fnmatch.h>

#include "base/text.h"
#include "base/typo.h"

static const char *const filedata_names[] = { NULL,        "BINARY",    "TEXT",      "CSV",
                                              "JSONL",     "RECORD",    "INDEXED",   "RELATIVE",
                                              "BLOCKED",   "GNUCOBOL0", "GNUCOBOL1", "GNUCOBOL2",
                                              "GNUCOBOL3", "MF",        "XCOM",      NULL };

struct binding {
    struct arena *arena;
    struct dd *dd;
    struct diag *diag;
    const char *keyword; /* of the parameter being read */
};

static bool read_parameters(struct binding *binding, const char *text);

static bool bad_value(const struct binding *binding, const char *value, const char *expected)
{
    return diag_fail(binding->diag, SST001A, "%s: %s=%s is not valid; expected %s", binding->dd->name,
                     binding->keyword, value, expected);
}

static bool not_supported(struct binding *binding, const char *value)
{
    return diag_fail(binding->diag, SST002A, "%s: %s=%s is not supported", binding->dd->name,
                     binding->keyword, value);
}

/* The place of VALUE among the words, from 1, or 0. */
#define CHOICE(value, ...) ((unsigned)(text_choice(value, WORDS(__VA_ARGS__)) + 1))

static bool read_recfm(struct binding *binding, const char *value)
{
    const char *recfm = text_upper(binding->arena, value, strlen(value));
    if (*recfm == 'U' || *recfm == 'D')
        return not_supported(binding, value);
    if (fnmatch("[FV]?(B)?(S)?([AM])", recfm, FNM_EXTMATCH) != 0)
        return bad_value(binding, value, "F, FB, FBA, V, VB, VBA or the like");
    memcpy(binding->dd->recfm.text, recfm, strlen(recfm) + 1);
    return true;
}

static bool read_lrecl(struct binding *binding, const char *value)
{
    return text_is_number(value, MAX_RECORD_LENGTH, &binding->dd->lrecl) ||
           bad_value(binding, value, "a length of at most 32767");
}

static bool read_blksize(struct binding *binding, const char *value)
{
    const char *unit = text_number(value, INT32_MAX, &binding->dd->blksize);
    const int power = unit ? text_choice(unit, WORDS("", "K", "M", "G")) : -1;
    binding->dd->blksize <<= power > 0 ? 10 * power : 0;
    return power >= 0 || bad_value(binding, value, "a length");
}

/* length,offset.  Gives what follows, or NULL. */
static const char *read_key(const char *text, struct record_key *key)
{
    const char *rest = text_number(text, MAX_KSDS_KEY, &key->length);
    const bool has_length = rest && key->length > 0 && (*rest == ',' || *rest == ' ');
    return has_length ? text_number(rest + 1, MAX_POSITION, &key->offset) : NULL;
}

static bool read_keys(struct binding *binding, const char *value)
{
    const char *rest = read_key(value, &binding->dd->key);
    return (rest && !*rest) || bad_value(binding, value, "(length,offset), with a length of 1 to 255");
}

/* key | (key)[,(key)]..., where a key is length,offset[,DUP] */
static bool read_alternates(struct binding *binding, const char *value)
{
    struct record_keys *keys = &binding->dd->alternates;
    const char *rest = *value == '(' ? value : arena_format(binding->arena, "(%s)", value);
    for (*keys = (struct record_keys){ NULL }; *rest == '(' && keys->count < MAX_ALTERNATE_KEYS; rest += 2) {
        struct record_key *key = LIST_ADD(binding->arena, *keys);
        if (!(rest = read_key(rest + 1, key)))
            break;
        key->duplicates = strncasecmp(rest, ",DUP", strlen(",DUP")) == 0;
        rest += key->duplicates ? strlen(",DUP") : 0;
        if (strcmp(rest, ")") == 0)
            return true;
        if (!text_starts(rest, "),"))
            break;
    }
    return bad_value(binding, value, "up to 253 keys, as in ((length,offset),(length,offset,DUP))");
}

const char *filedata_name(enum filedata filedata)
{
    return filedata_names[filedata];
}

static bool read_filedata(struct binding *binding, const char *value)
{
    binding->dd->filedata = text_choice(value, filedata_names + 1) + 1;
    return binding->dd->filedata ||
           bad_value(
               binding, value,
               "BINARY, TEXT, CSV, JSONL, RECORD, BLOCKED, GNUCOBOL0 to 3, MF, XCOM, INDEXED or RELATIVE");
}

static bool read_charset(struct binding *binding, const char *value)
{
    binding->dd->charset = value;
    return *value || bad_value(binding, value, "the name of a code page");
}

static bool read_encoding(struct binding *binding, const char *value)
{
    binding->dd->encoding = value;
    return *value || bad_value(binding, value, "a name such as UTF-8");
}

/* status | (status, normal, abnormal); an omitted status is NEW. */
static bool read_disp(struct binding *binding, const char *value)
{
    char *rest = arena_text(binding->arena, value, strlen(value));
    const char *status = strsep(&rest, ",");
    binding->dd->disp = *status || !rest ? CHOICE(status, "SHR", "OLD", "NEW", "MOD") : DISP_NEW;
    bool valid = binding->dd->disp != 0;
    while (rest && valid)
        valid = CHOICE(strsep(&rest, ","), "", "KEEP", "CATLG", "UNCATLG", "PASS", "DELETE") != 0;
    return valid || bad_value(binding, value, "SHR, OLD, NEW or MOD, or a list as in JCL");
}

static bool read_eol(struct binding *binding, const char *value)
{
    binding->dd->eol = CHOICE(value, "LF", "CRLF", "NL");
    return binding->dd->eol || bad_value(binding, value, "LF, CRLF or NL");
}

static bool read_trim(struct binding *binding, const char *value)
{
    binding->dd->keep_blanks = CHOICE(value, "NO");
    return CHOICE(value, "YES", "NO") || bad_value(binding, value, "YES or NO");
}

static bool read_fit(struct binding *binding, const char *value)
{
    binding->dd->fits = CHOICE(value, "YES");
    return CHOICE(value, "YES", "NO") || bad_value(binding, value, "YES or NO");
}

static bool read_dcb(struct binding *binding, const char *value)
{
    if (value[strcspn(value, "=,")] != '=') /* a model data set or a referback */
        return not_supported(binding, value);
    if (strcasestr(value, "DCB="))
        return bad_value(binding, value, "parameters other than DCB");
    return read_parameters(binding, value);
}

static const struct parameter {
    const char *keyword;
    bool (*read)(struct binding *binding, const char *value); /* NULL: it changes nothing here */
} parameters[] = {
    { "RECFM", read_recfm },
    { "LRECL", read_lrecl },
    { "FILEDATA", read_filedata },
    { "CHARSET", read_charset },
    { "DISP", read_disp },
    { "EOL", read_eol },
    { "TRIM", read_trim },
    { "FIT", read_fit },
    { "DCB", read_dcb },
    { "BLKSIZE", read_blksize },
    { "KEYS", read_keys },
    { "ALTKEYS", read_alternates },
    { "ENCODING", read_encoding },
    { "LIKE", not_supported },
    { "REFDD", not_supported },
    /* clang-format off */
    { "AVGREC", NULL },   { "VERSION", NULL },  { "BLKSZLIM", NULL }, { "BUFNO", NULL },  { "DATACLAS", NULL },
    { "DEN", NULL },      { "DSNTYPE", NULL },  { "DSORG", NULL },    { "EATTR", NULL },  { "EXPDT", NULL },
    { "FREE", NULL },     { "LABEL", NULL },    { "MGMTCLAS", NULL }, { "NCP", NULL },    { "OPTCD", NULL },
    { "RETPD", NULL },    { "SPACE", NULL },    { "STORCLAS", NULL }, { "TRTCH", NULL },  { "UNIT", NULL },
    { "VOL", NULL },      { "VOLUME", NULL },
    /* clang-format on */
};

static bool read_parameter(struct binding *binding, const char *value)
{
    struct typo typo = { binding->keyword, strlen(binding->keyword) };
    for (size_t i = 0; i < COUNT_OF(parameters); i++) {
        if (strcmp(parameters[i].keyword, binding->keyword) == 0)
            return !parameters[i].read || parameters[i].read(binding, value);
        typo_offer(&typo, parameters[i].keyword);
    }
    diag_fail(binding->diag, SST001A, "%s: unknown DD parameter %s", binding->dd->name, binding->keyword);
    diag_advise(binding->diag,
                "The usual ones are RECFM, LRECL, FILEDATA, CHARSET, ENCODING, DISP, EOL and TRIM.");
    typo_advise(&typo, binding->diag);
    return false;
}

/* Up to the next comma outside parentheses, or NULL if they do not pair up. */
static const char *end_of_value(const char *text)
{
    int depth = 0;
    for (; *text && depth >= 0 && (*text != ',' || depth > 0); text++)
        depth += (*text == '(') - (*text == ')');
    return depth == 0 ? text : NULL;
}

static bool read_parameters(struct binding *binding, const char *text)
{
    for (const char *end; *text; text = end + (*end == ',')) {
        const size_t length = strspn(text, DD_LETTERS);
        end = end_of_value(text);
        if (!end || text[length] != '=')
            return diag_fail(binding->diag, SST001A,
                             "%s: expected KEYWORD=VALUE, with paired parentheses, at \"%s\"",
                             binding->dd->name, text);
        binding->keyword = text_upper(binding->arena, text, length);
        const char *value = text + length + 1;
        const size_t wrapped = value[0] == '(' && end[-1] == ')';
        value = arena_text(binding->arena, value + wrapped, (size_t)(end - value) - 2 * wrapped);

        if (!read_parameter(binding, value))
            return false;
    }
    return true;
}

bool dd_read_parameters(struct arena *arena, struct dd *dd, const char *text, struct diag *diag)
{
    dd->parameters = text;
    if (!read_parameters(&(struct binding){ .arena = arena, .dd = dd, .diag = diag }, text))
        return false;
    if (dd->encoding && dd->filedata && dd->filedata != FILEDATA_TEXT) {
        diag_fail(diag, SST001A, "%s: ENCODING= converts text, and not FILEDATA=%s", dd->name,
                  filedata_name(dd->filedata));
        return diag_advise(diag,
                           "Converting would ruin packed and binary fields. CHARSET= declares a code page.");
    }
    dd->filedata = dd->encoding ? FILEDATA_TEXT : dd->filedata;
    return true;
}
