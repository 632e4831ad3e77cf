/* ams_commands.c - the verbs, and the parameters of all but DEFINE and ALTER. */
#include "config.h"

#include "idcams/ams_parameters.h"

#define DEFAULT_ERROR_LIMIT 4

#define STARTS "FROMKEY FKEY FROMNUMBER FNUM SKIP"
#define ENDS "TONUMBER TNUM COUNT"

static const struct {
    enum ams_type type;
    const char *words;
} type_words[] = {
    { AMS_NONVSAM, "NONVSAM NVSAM" },  { AMS_VSAM, "CLUSTER CL" }, { AMS_GDG, "GENERATIONDATAGROUP GDG" },
    { AMS_AIX, "ALTERNATEINDEX AIX" }, { AMS_PATH, "PATH" },       { AMS_ALIAS, "ALIAS" },
};
#define TYPES "NONVSAM NVSAM CLUSTER CL GENERATIONDATAGROUP GDG ALTERNATEINDEX AIX PATH ALIAS"

/* clang-format off */
static const struct keywords repro_keywords = {
    WORDS("INFILE IFILE INDATASET IDS", "OUTFILE OFILE OUTDATASET ODS", STARTS, "TOKEY TKEY", ENDS,
          "REPLACE REP NOREPLACE NREP", "REUSE RUS NOREUSE NRUS", "ERRORLIMIT ELIMIT"),
    "NOMERGECAT NOMRGC NOCIMODE",
    "FROMADDRESS FADDR TOADDRESS TADDR MERGECAT MRGC ENTRIES ENT LEVEL LVL FILE "
    "VOLUMEENTRIES VOLENT MESSAGELEVEL MSGLVL CIMODE DBCS INSERTSHIFT ISHFT INSERTALL ISALL SKIPDBCSCHECK SKDCK "
    "NODBCSCHECK NODCK ENCIPHER ENCPHR DECIPHER DECPHR",
};

static const struct keywords print_keywords = {
    WORDS("INFILE IFILE INDATASET IDS", "OUTFILE OFILE", STARTS, "TOKEY TKEY", ENDS, "CHARACTER CHAR DUMP HEX"),
    "NOCIMODE",
    "FROMADDRESS FADDR TOADDRESS TADDR CIMODE DBCS INSERTSHIFT ISHFT INSERTALL ISALL SKIPDBCSCHECK SKDCK "
    "NODBCSCHECK NODCK RLSSOURCE RLSSRC",
};

static const struct keywords bldindex_keywords = {
    WORDS("INFILE IFILE INDATASET IDS", "OUTFILE OFILE OUTDATASET ODS"),
    "EXTERNALSORT ESORT INTERNALSORT ISORT SORTCALL NOSORTCALL SORTDEVICETYPE SORTDVT SDVT SORTFILENUMBER SORTFN SFN "
    "SORTMESSAGEDD SORTMDD SMDD SORTMESSAGELEVEL SORTML SML WORKFILES WFILE CATALOG CAT",
    "",
};

static const struct keywords listcat_keywords = {
    WORDS("ENTRIES ENTRY ENT LEVEL LVL", "ALL NAME NAMES HISTORY HIST VOLUME VOL ALLOCATION ALLOC", "OUTFILE OFILE"),
    TYPES " CATALOG CAT FILE",
    "DATA INDEX IX CREATION CREAT EXPIRATION EXPIR NOTUSABLE NUS USERCATALOG UCAT PAGESPACE PGSPC PREFIX LIBRARY LIB "
    "LIBRARYENTRIES LIBENTRIES LIBENT VOLUMEENTRIES VOLENTRIES VOLENT CDILVL NOCDILVL",
};

static const struct keywords delete_keywords = {
    WORDS(TYPES, "MASK NOMASK", "FILE",
          "FORCE FRC NOFORCE NFRC", "PURGE PRG NOPURGE NPRG", "SCRATCH SCR NOSCRATCH NSCR"),
    "ERASE ERAS NOERASE NERAS NORECOVERY NRCVRY CATALOG CAT",
    "RECOVERY RCVRY EXCLUDE TEST NODISCONNECT USERCATALOG UCAT TRUENAME TNAME NVR VVR PAGESPACE PGSPC "
    "LIBRARYENTRY LIBENTRY LIBENT VOLUMEENTRY VOLENTRY VOLENT",
};

/* clang-format on */

/* The keywords that name a DD, and those that name a data set. */
static const char *const inputs[] = { "INFILE IFILE", "INDATASET IDS" };
static const char *const outputs[] = { "OUTFILE OFILE", "OUTDATASET ODS" };
static const char *const verified[] = { "FILE", "DATASET DS" };

static const struct ams_item *find_files(const struct ams_item *verb, const char *const words[2],
                                         struct diag *diag)
{
    const struct ams_item *dd = ams_find(verb, words[0]), *dataset = ams_find(verb, words[1]);
    if (!dd && !dataset)
        diag_at(diag, verb->place, SST310A, "%s needs one of %.*s and %.*s", verb->word,
                (int)strcspn(words[0], " "), words[0], (int)strcspn(words[1], " "), words[1]);
    return dd ? dd : dataset;
}

/* ITEM is NULL after an error. */
static bool read_file(struct arena *arena, const struct ams_item *item, const char *const words[2],
                      struct ams_file *file, struct diag *diag)
{
    return item && (jcl_among(item->word, words[0])
                        ? ams_read_ddname(arena, item, &file->ddname, diag)
                        : ams_has_values(item, 1, diag) &&
                              ams_read_name(arena, item->list.items, false, &file->dsname, diag));
}

static bool read_key(const struct ams_item *item, const struct ams_item **key, struct diag *diag)
{
    if (!item || !ams_has_values(item, 1, diag))
        return !item;
    *key = item->list.items;
    const char *word = (*key)->word;
    const size_t length = strlen(word);
    return (length > 0 && ((*key)->quoting != 'X' ||
                           (length % 2 == 0 && strspn(word, "0123456789ABCDEFabcdef") == length))) ||
           diag_at(diag, (*key)->place, SST310A, "expected a key: text, or pairs of hexadecimal digits");
}

/* The slots of an RRDS have no gaps here, so their numbers are counts. */
static bool read_slots(const struct ams_item *verb, struct ams_extract *extract, struct diag *diag)
{
    const struct ams_item *from = ams_find(verb, "FROMNUMBER FNUM"), *to = ams_find(verb, "TONUMBER TNUM");
    uint64_t first = extract->skip + 1, last = UINT32_MAX;
    if (!ams_read_numbers(from, UINT32_MAX, &first, NULL, diag) ||
        !ams_read_numbers(to, UINT32_MAX, &last, NULL, diag))
        return false;
    extract->by_number = from || to;
    extract->skip = first - (first > 0);
    extract->count = to ? last - size_min(extract->skip, last) : extract->count;
    return true;
}

static bool read_extract(struct arena *arena, const struct ams_item *verb, struct ams_extract *extract,
                         struct diag *diag)
{
    extract->count = UINT64_MAX;
    return read_file(arena, find_files(verb, inputs, diag), inputs, &extract->file, diag) &&
           read_key(ams_find(verb, "FROMKEY FKEY"), &extract->from_key, diag) &&
           read_key(ams_find(verb, "TOKEY TKEY"), &extract->to_key, diag) &&
           ams_read_numbers(ams_find(verb, "SKIP"), UINT32_MAX, &extract->skip, NULL, diag) &&
           ams_read_numbers(ams_find(verb, "COUNT"), UINT32_MAX, &extract->count, NULL, diag) &&
           read_slots(verb, extract, diag);
}

static bool read_repro(struct arena *arena, const struct ams_item *verb, struct ams_repro *repro,
                       struct diag *diag)
{
    *repro = (struct ams_repro){ .error_limit = DEFAULT_ERROR_LIMIT,
                                 .replace = ams_find(verb, "REPLACE REP"),
                                 .reuse = ams_find(verb, "REUSE RUS") };
    return ams_check_keywords(verb, 0, &repro_keywords, diag) &&
           read_extract(arena, verb, &repro->from, diag) &&
           read_file(arena, find_files(verb, outputs, diag), outputs, &repro->to, diag) &&
           ams_read_numbers(ams_find(verb, "ERRORLIMIT ELIMIT"), INT32_MAX, &repro->error_limit, NULL,
                            diag) &&
           (repro->error_limit > 0 || diag_at(diag, verb->place, SST310A, "ERRORLIMIT must be 1 or more"));
}

static bool read_print(struct arena *arena, const struct ams_item *verb, struct ams_print *print,
                       struct diag *diag)
{
    print->style = ams_find(verb, "CHARACTER CHAR") ? PRINT_CHARACTER
                   : ams_find(verb, "HEX")          ? PRINT_HEX
                                                    : PRINT_DUMP;
    return ams_check_keywords(verb, 0, &print_keywords, diag) &&
           read_extract(arena, verb, &print->from, diag) &&
           ams_read_ddname(arena, ams_find(verb, outputs[0]), &print->ddname, diag);
}

static bool read_bldindex(struct arena *arena, const struct ams_item *verb, struct ams_bldindex *bldindex,
                          struct diag *diag)
{
    if (!ams_check_keywords(verb, 0, &bldindex_keywords, diag) ||
        !read_file(arena, find_files(verb, inputs, diag), inputs, &bldindex->base, diag))
        return false;
    const struct ams_item *indexes = find_files(verb, outputs, diag);
    for (size_t i = 0; indexes && i < indexes->list.count; i++) {
        struct ams_item one = *indexes;
        one.list.items += i;
        one.list.count = 1;
        if (!read_file(arena, &one, outputs, LIST_ADD(arena, bldindex->indexes), diag))
            return false;
    }
    return indexes && (indexes->list.count > 0 || ams_has_values(indexes, 1, diag));
}

static unsigned named_types(const struct ams_item *verb, unsigned otherwise)
{
    unsigned types = 0;
    for (size_t i = 0; i < COUNT_OF(type_words); i++)
        types |= ams_find(verb, type_words[i].words) ? type_words[i].type : 0;
    return types ? types : otherwise;
}

static bool read_listcat(struct arena *arena, const struct ams_item *verb, struct ams_listcat *listcat,
                         struct diag *diag)
{
    const struct ams_item *level = ams_find(verb, "LEVEL LVL"),
                          *names = level ? level : ams_find(verb, "ENTRIES ENTRY ENT");
    *listcat = (struct ams_listcat){ .types = named_types(verb, AMS_ANY_TYPE), .all = ams_find(verb, "ALL") };
    if (!ams_check_keywords(verb, 0, &listcat_keywords, diag) ||
        (names && (level || names->list.count == 0) && !ams_has_values(names, 1, diag)))
        return false;
    if (!names)
        *LIST_ADD(arena, listcat->names) = "*.**";
    for (size_t i = 0; names && i < names->list.count; i++) {
        const struct ams_item *item = &names->list.items[i];
        struct dsname dsname;
        if (!ams_read_name(arena, item, true, &dsname, diag) ||
            !ams_check_pattern(&dsname, true, item->place, diag))
            return false;
        if (dsname.member)
            return diag_at(diag, item->place, SST310A, "LISTCAT takes a data set name with no member");
        *LIST_ADD(arena, listcat->names) = level ? arena_format(arena, "%s.**", dsname.name) : dsname.name;
    }
    return ams_read_ddname(arena, ams_find(verb, outputs[0]), &listcat->ddname, diag);
}

static bool read_delete(struct arena *arena, const struct ams_item *verb, struct ams_delete *delete,
                        struct diag *diag)
{
    const struct ams_item *first = verb->list.items;
    const size_t count = !first ? 0 : *first->word ? 1 : first->list.count;
    if (count == 0)
        return diag_at(diag, verb->place, SST310A, "DELETE needs a name");
    struct ams_item keywords = *verb; /* a data set may be named like one */
    keywords.list.items++;
    keywords.list.count--;
    *delete = (struct ams_delete){ .mask = ams_find(&keywords, "MASK"),
                                   .force = ams_find(&keywords, "FORCE FRC"),
                                   .purge = ams_find(&keywords, "PURGE PRG"),
                                   .noscratch = ams_find(&keywords, "NOSCRATCH NSCR") };
    delete->types = named_types(&keywords, AMS_ANY_TYPE & ~(delete->mask ? AMS_GDG : 0U));
    for (size_t i = 0; i < count; i++) {
        const struct ams_item *item = *first->word ? first : &first->list.items[i];
        struct dsname *dsname = LIST_ADD(arena, delete->names);
        if (!ams_read_name(arena, item, true, dsname, diag) ||
            !ams_check_pattern(dsname, delete->mask, item->place, diag))
            return false;
        if (dsname->member && delete->noscratch)
            return diag_at(diag, item->place, SST002A, "NOSCRATCH is not supported for a member");
    }
    return ams_check_keywords(&keywords, 0, &delete_keywords, diag) &&
           ams_read_ddname(arena, ams_find(&keywords, "FILE"), &delete->ddname, diag);
}

bool ams_command_read(struct arena *arena, const struct ams_item *verb, struct ams_command *command,
                      struct diag *diag)
{
    static const char *const verbs[] = {
        [AMS_REPRO] = "REPRO",           [AMS_PRINT] = "PRINT",       [AMS_BLDINDEX] = "BLDINDEX BIX",
        [AMS_LISTCAT] = "LISTCAT LISTC", [AMS_DELETE] = "DELETE DEL", [AMS_DEFINE] = "DEFINE DEF",
        [AMS_ALTER] = "ALTER",           [AMS_CANCEL] = "CANCEL",     [AMS_VERIFY] = "VERIFY VFY",
    };
    switch (command->verb = (enum ams_verb)JCL_ROW(verb->word, verbs)) {
    case AMS_REPRO:
        return read_repro(arena, verb, &command->repro, diag);
    case AMS_PRINT:
        return read_print(arena, verb, &command->print, diag);
    case AMS_BLDINDEX:
        return read_bldindex(arena, verb, &command->bldindex, diag);
    case AMS_LISTCAT:
        return read_listcat(arena, verb, &command->listcat, diag);
    case AMS_DELETE:
        return read_delete(arena, verb, &command->delete, diag);
    case AMS_DEFINE:
        return ams_read_define(arena, verb, &command->define, diag);
    case AMS_ALTER:
        return ams_read_alter(arena, verb, &command->alter, diag);
    case AMS_VERIFY:
        return read_file(arena, find_files(verb, verified, diag), verified, &command->verify, diag);
    case AMS_CANCEL:
        return true;
    default:
        break;
    }
    if (jcl_among(verb->word,
                  "ALLOCATE ALLOC CREATE DCOLLECT DIAGNOSE EXAMINE EXPORT EXP IMPORT IMP LISTDATA PARM "
                  "SETCACHE SHCDS"))
        return diag_at(diag, verb->place, SST002A, "the IDCAMS command %s is not supported", verb->word);
    diag_at(diag, verb->place, SST310A, "%.40s is not an IDCAMS command", verb->word);
    return diag_advise(diag, "If it continues the card before it, that card must end in a hyphen.");
}
