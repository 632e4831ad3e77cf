"""IDCAMS over a catalog: what each command changes, and what it leaves."""

import random
import signal
import time

from faulty import FILE_CALLS, FaultTest, failing, signalling
from scenarios import Scenario
from support import StepTest, files_under, with_rdw

KSDS = "DEFINE CLUSTER(NAME(K) KEYS(1 0) RECORDSIZE(2 2) %s)"
LOAD = "REPRO IDS(IN) ODS(K) "


class CatalogTest(StepTest):
    def setUp(self):
        super().setUp()
        (self.directory / "c").mkdir()

    def dataset(self, name, data="", dcb="LRECL=2"):
        self.write(f"c/{name}", data)
        self.write(f"c/{name}.dcb", dcb + "\n")

    def begin(self, commands, *options):
        return self.start("idcams", "--catalog=c", "--no-sync", "-e", commands, *options)

    def idcams(self, commands, *options, rc=0, says=""):
        return self.finish(self.begin(commands, *options), rc=rc, says=says).stderr

    def state(self):
        return {name: self.read(f"c/{name}") for name in files_under(self.directory / "c")}

    def fails(self, commands, *options, rc=12, says):
        before = self.state()
        self.idcams(commands, *options, rc=rc, says=says)
        self.assertEqual(self.state(), before)

    def names(self):
        return {name.removesuffix(".entry") for name in self.state() if not name.endswith(".dcb")}

    def deletes(self, commands, names, *options, **expected):
        before = self.names()
        self.idcams(commands, *options, **expected)
        self.assertEqual(before - self.names(), set(names.split()))
        self.assertEqual([name for name in self.state() if name.removesuffix(".dcb") in names.split()], [])


class Mistakes(CatalogTest):
    def test_a_start_past_the_end_gives_12(self):
        self.dataset("IN", "A1C2")
        for sizes in ("2 2", "1 2"):
            self.dataset("OUT", "Z9")
            self.idcams(f"DEL K\nSET MAXCC=0\nDEF CL(NAME(K) KEYS(1 0) RECSZ({sizes}))\n{LOAD}")
            for start in ("FROMKEY(D)", "FROMKEY(D) TOKEY(E)", "FROMKEY(D) COUNT(1)", "SKIP(3)"):
                self.fails(f"REPRO IDS(K) ODS(OUT) {start}", says="SST311A.*K ends before")
                self.fails(f"PRINT IDS(K) {start}", says="SST311A.*K ends before")
            for start, copied in [("FKEY(B)", b"C2"), ("FKEY(B) TKEY(B)", b""), ("FKEY(C) TKEY(A)", b""),
                                  ("SKIP(1)", b"C2"), ("SKIP(2)", b""), ("SKIP(2) TKEY(A)", b"")]:
                self.idcams(f"REPRO IDS(K) ODS(OUT) {start}")
                self.assertEqual(self.read("c/OUT"), copied, start)

    def test_a_listing_does_not_replace_a_cluster(self):
        self.dataset("IN", "A1")
        self.idcams(f"{KSDS % ''}\n{LOAD}")
        for command in ("PRINT IDS(IN)", "LISTCAT"):
            self.fails(f"{command} OUTFILE(LIST)", "LIST=c/K", says="cannot take a listing")

    def test_a_command_that_ends_in_column_80_has_no_sequence_number(self):
        self.idcams("SET MAXCC = 4".rjust(80), rc=4)
        self.dataset("A1")
        self.deletes("SET MAXCC=0".ljust(72) + "; DEL A1", "A1")

    def test_verify_needs_its_data_set(self):
        self.idcams(KSDS % "" + "\nVERIFY DATASET(K)\nVFY FILE(DD)", "DD=c/K")
        self.fails("VERIFY DS(L)", says="L is not in the catalog")
        self.fails("VERIFY FILE(DD)", says="DD is not defined")


class InJobs(CatalogTest):
    def job(self, text):
        self.write("job", text)
        return self.step("jcl", "job", "--catalog=c", "--no-sync", "-q").stdout

    def test_the_spool_keeps_what_each_command_wrote(self):
        self.dataset("IN", "A1B2")
        dds = "//IN DD DSN=IN,DISP=SHR\n//OUT DD SYSOUT=*\n"
        for program, cards, lines in [
                ("IDCAMS", " REPRO IFILE(IN) OFILE(OUT) SKIP(1)\n REPRO IFILE(IN) OFILE(OUT)", "B2 A1 B2"),
                ("IDCAMS", " PRINT IFILE(IN) OFILE(OUT) CHAR\n REPRO IFILE(IN) OFILE(OUT)\n LISTC OFILE(OUT)",
                 "A1 .* B2 A1 B2 NONVSAM"),
                ("ICETOOL", " COPY FROM(IN) TO(OUT)\n DISPLAY FROM(IN) LIST(OUT) ON(1,1,CH) NOHEADER\n"
                            " DISPLAY FROM(IN) LIST(OUT) ON(2,1,CH) NOHEADER", "A1 B2 .*A .*B .*1 .*2")]:
            name = "SYSIN" if program == "IDCAMS" else "TOOLIN"
            printed = self.job(f"//S EXEC PGM={program}\n{dds}//{name} DD *\n{cards}\n")
            self.assertRegex(b" ".join(printed.split()).decode(), lines)

    def test_a_cataloged_listing_can_be_read(self):
        self.dataset("IN")
        for recfm in ("VBA", "FBA"):
            printed = self.job(f"//A EXEC PGM=IDCAMS\n//L DD DSN=L,DISP=(NEW,CATLG),RECFM={recfm},LRECL=125\n"
                               "//SYSIN DD *\n LISTCAT ENTRIES(IN) OUTFILE(L)\n//B EXEC PGM=IEBGENER\n"
                               "//SYSUT1 DD DSN=L,DISP=(OLD,DELETE)\n//SYSUT2 DD SYSOUT=*\n//SYSIN DD DUMMY\n")
            self.assertEqual(printed, b"NONVSAM ------- IN\n")

    def test_a_data_set_that_dummy_has_emptied_still_holds_records(self):
        self.dataset("IN", "A1B2")
        for step in ("PGM=IEBGENER\n//SYSUT1 DD DUMMY\n//SYSIN DD DUMMY\n//SYSUT2",
                     "PGM=SORT\n//SORTIN DD DUMMY\n//SYSIN DD *\n OPTION COPY\n//SORTOUT",
                     "PGM=IDCAMS\n//I DD DUMMY\n//SYSIN DD *\n REPRO IFILE(I) OFILE(O)\n//O"):
            self.dataset("OUT", "Z9")
            self.job(f"//A EXEC {step} DD DSN=OUT,DISP=OLD\n//B EXEC PGM=IEBGENER\n//SYSIN DD DUMMY\n"
                     "//SYSUT1 DD DSN=IN,DISP=SHR\n//SYSUT2 DD DSN=OUT,DISP=MOD\n")
            self.assertEqual(self.read("c/OUT"), b"A1B2")


class Delete(CatalogTest):
    def populate(self):
        for name in ("P", "P.FLAT", "P.FLAT.MORE", "P.LIB/M", "P.HIST.G0001V00", "P.COPIED.G0001V00", "PQ.FLAT"):
            self.dataset(name)
        self.write("c/P.notes", "")
        self.idcams("DEF CL(NAME(P.KSDS))\nDEF CL(NAME(P.ESDS) NIXD)\nDEF GDG(NAME(P.HIST) LIM(2))\n"
                    "DEF GDG(NAME(P.NONE) LIM(2))\nSET MAXCC=0")

    def test_a_pattern_deletes_only_its_type(self):
        groups = "P.NONE P.HIST P.HIST.G0001V00 P.COPIED.G0001V00"
        for parameters, names, rc in [
                ("P.* CLUSTER", "P.KSDS P.ESDS", 0), ("P.* NONVSAM", "P.FLAT P.LIB/M", 0), ("P.* GDG", "P.NONE", 8),
                ("P.* GDG FORCE", groups, 0), ("P.* AIX", "", 8), ("P.* PATH", "", 8), ("P.* ALIAS", "", 8),
                ("P.*", "P.KSDS P.ESDS P.FLAT P.LIB/M P.NONE", 8), ("P.*.MORE", "P.FLAT.MORE", 0),
                ("P.HIST.*", "P.HIST.G0001V00", 0), ("P.%SDS MASK", "P.KSDS P.ESDS", 0), ("P.F* MASK", "P.FLAT", 0),
                ("P.FLAT.** MASK", "P.FLAT P.FLAT.MORE", 0), ("P.**.MORE MASK", "P.FLAT.MORE", 0),
                ("P.** MASK", "P P.KSDS P.ESDS P.FLAT P.FLAT.MORE P.LIB/M P.HIST.G0001V00 P.COPIED.G0001V00", 0),
                ("(P.F* P.K*) MASK", "", 8)]:
            with self.subTest(parameters):
                self.populate()
                self.deletes("DELETE " + parameters, names, rc=rc)

    def test_a_name_of_another_type_stays(self):
        self.populate()
        for parameters in ("P.FLAT CLUSTER", "P.FLAT GDG FORCE", "P.KSDS NONVSAM", "P.ESDS NVSAM", "P.KSDS AIX",
                           "P.KSDS PATH", "P.FLAT ALIAS", "P.HIST NONVSAM FORCE", "P.LIB(M) CLUSTER"):
            self.fails("DELETE " + parameters, rc=8, says="SST343W.* not of the type")
        self.deletes("DEL (P.KSDS P.FLAT P.ESDS) CL", "P.KSDS P.ESDS", rc=8)
        self.fails("DEL P.HIST GDG", rc=8, says="needs FORCE")
        self.deletes("DEL P.HIST FRC", "P.HIST P.HIST.G0001V00")

    def test_a_name_is_no_keyword(self):
        self.dataset("GDG")
        self.deletes("DELETE GDG", "GDG")

    def test_many_wild_cards_are_quick(self):
        self.dataset("A." + "A" * 42)
        self.fails("DELETE A." + "*A" * 20 + "B MASK", rc=8, says="nothing")

    def test_members(self):
        for name in ("L/A", "L/B1", "L/B22", "L/C", "L/D", "O/C", "FLAT"):
            self.dataset(name)
        self.deletes("DELETE L(A)", "L/A")
        self.deletes("DELETE 'L(B%)'", "L/B1")
        self.fails("DELETE (L(A) FLAT(A))", rc=8, says=r"(?s)L\(A\) is not in.*FLAT\(A\) is not in")
        self.fails("DELETE L(C) FILE(LIB)", rc=8, says="not defined")
        self.fails("DELETE L(C) FILE(LIB)", "LIB=c/O", rc=16, says="not supported")
        self.deletes("DELETE L(C) FILE(LIB)", "L/C", "LIB=c/L")
        self.deletes("DELETE L(*)", "L/B22 L/D")
        self.assertTrue((self.directory / "c/L").is_dir())

    def test_noscratch_keeps_the_records(self):
        self.dataset("IN", "A1")
        self.dataset("G.G0001V00", "G1")
        self.idcams(f"{KSDS % ''}\n{LOAD}\nDELETE (K G) NOSCRATCH FORCE")
        self.assertEqual(self.names(), {"IN", "K.uncataloged", "G.G0001V00.uncataloged"})
        self.assertEqual(self.read("c/K.uncataloged"), b"A1")

    def test_retention_needs_purge(self):
        self.idcams("DEF CL(NAME(A.FOR) FOR(10))\nDEF GDG(NAME(A.TO) LIMIT(1) TO(2031006))\n"
                    "DEF CL(NAME(A.EVER) TO(99365))\nDEF CL(NAME(A.PAST) TO(98001))", "--now=2030-12-25T00:00:00")
        self.deletes("DEL A.*", "A.PAST", "--now=2031-01-03T23:00:00", rc=8, says="until day 4 of 2031")
        self.deletes("DEL A.*", "A.FOR", "--now=2031-01-04T00:00:00", rc=8)
        self.deletes("DEL A.*", "A.TO", "--now=2090-01-01T00:00:00", rc=8, says="for ever")
        self.deletes("DEL A.* PURGE", "A.EVER")


class Repro(CatalogTest):
    def load(self, records, parameters="", holds=None, **expected):
        self.dataset("IN", records)
        self.idcams(LOAD + parameters, **expected)
        self.assertEqual(self.read("c/K"), holds.encode())

    def test_a_ksds_merges(self):
        self.idcams("DEFINE CLUSTER (NAME(K) INDEXED KEYS(1 1) -\n RECSZ(2,2) CYL(1 1)) DATA(NAME(K.DATA) RUS)")
        self.load("1B3D", holds="1B3D")
        self.load("4A5D", holds="4A1B3D", rc=8, says="(?s)keys of 1 of the records.*PROCESSED WAS 1\n")
        self.load("4A5D", "REPLACE", holds="4A1B5D", says="PROCESSED WAS 2\n")
        self.load("6Z", "REUSE", holds="6Z")
        self.assertIn(b"KEYS=(1,1)", self.read("c/K.dcb"))

    def test_noreuse_is_the_default(self):
        self.dataset("IN", "A1")
        for attributes in ("", "NOREUSE", "NONINDEXED"):
            self.idcams(f"DELETE K\nSET MAXCC=0\n{KSDS % attributes}\n{LOAD} REUSE")
            self.fails(LOAD + "REUSE", says="SST311A.*not defined with REUSE")

    def test_an_empty_cluster_is_no_input(self):
        self.dataset("OUT", "A1")
        self.idcams(KSDS % "" + "\nDEF CL(NAME(E) NIXD RECSZ(2 2))")
        for source in ("IDS(K)", "IDS(E)", "IDS(K) FROMKEY(A)", "IFILE(DD)"):
            self.fails(f"REPRO {source} ODS(OUT)", "DD=c/K", says="SST311A.*has no records")

    def test_logical_errors_against_a_model(self):
        rng = random.Random(1)
        for _ in range(40):
            old = {key: b"%co" % key for key in b"ABCDEF" if rng.random() < 0.3}
            keys = sorted(rng.choices(b"ABCDEF", k=rng.randrange(7)), key=lambda key: key + rng.uniform(0, 2))
            records = [b"%c%d" % (key, n) + b"x" * (rng.random() < 0.1) for n, key in enumerate(keys)]
            replace, limit = rng.random() < 0.5, rng.choice([None, 1, 2, 9])
            new, last, written = dict(old), 0, 0
            for record in records:
                if len(record) == 2 and record[0] > last:
                    last = record[0]
                    if replace or last not in old:
                        new[last] = record
                        written += 1
            errors = len(records) - written
            rc = 0 if errors == 0 else 8 if errors < (limit or 4) else 12
            with self.subTest(old=old, records=records, replace=replace, limit=limit):
                self.dataset("K", b"".join(old.values()), "LRECL=2,KEYS=(1,0)")
                self.dataset("IN", b"".join(map(with_rdw, records)), "RECFM=VB,LRECL=20")
                self.idcams(LOAD + "REPLACE " * replace + f"ERRORLIMIT({limit})" * bool(limit), rc=rc,
                            says=f"PROCESSED WAS {written if rc < 12 else 0}\n")
                self.assertEqual(self.read("c/K"), b"".join(sorted((new if rc < 12 else old).values())))

    def test_an_error_names_its_record(self):
        self.idcams(KSDS % "")
        self.load("A1B1B2", holds="A1B1", rc=8, says="left out: 1; the first is record 3 of IN: its key, X'42', rep")
        self.load("D1C1", "ELIMIT(1)", holds="A1B1", rc=12, says=r"SST311A.*IN\) record 2: its key, X'43', is below")

    def test_keys_in_ebcdic_order_are_not_left_out(self):
        self.idcams(KSDS % "")
        self.dataset("IN", "A.B.1.")
        self.fails(LOAD, rc=16, says="--collate ebcdic")
        self.idcams(LOAD, "--collate=ebcdic")
        self.dataset("OUT")
        self.idcams("REPRO IDS(K) ODS(OUT) FROMKEY(B) TOKEY(5)", "--collate=ebcdic")
        self.assertEqual(self.read("c/OUT"), b"B.1.")

    def test_variable_clusters(self):
        self.dataset("IN", "AxBy")
        self.idcams("DEF CL(NAME(V) KEYS(1 0) RECSZ(2 9))\nDEF CL(NAME(E) NONINDEXED RECSZ(2 2))\n"
                    "REPRO IDS(IN) ODS(V)\nREPRO IDS(V) ODS(E) FKEY(B)\nREPRO IDS(V) ODS(E)")
        self.assertEqual((self.read("c/V"), self.read("c/E")), (with_rdw(b"Ax") + with_rdw(b"By"), b"ByAxBy"))

    def test_no_record_is_cut_or_padded(self):
        self.dataset("F", "old", "LRECL=3")
        self.dataset("V", with_rdw(b"old"), "RECFM=VB,LRECL=7")
        for data, dcb, targets in [("ab", "LRECL=2", "F"), ("abcd", "LRECL=4", "FV"),
                                   ("abc\nabcd\n", "FILEDATA=TEXT", "FV"),
                                   (with_rdw(b"abc") + with_rdw(b"ab"), "RECFM=VB", "F"),
                                   (with_rdw(b"abc") + with_rdw(b"abcd"), "RECFM=VB", "FV")]:
            self.dataset("IN", data, dcb)
            for target in targets:
                self.fails(f"REPRO IDS(IN) ODS({target})", says="SST311A.* bytes are too")

    def test_a_short_record_that_vsam_would_take_is_refused(self):
        self.idcams(KSDS % "")
        self.dataset("IN", "AB", "LRECL=1")
        self.fails(LOAD + "\nDELETE IN", rc=16, says="SST002A.*cluster of fixed records")

    def test_a_member_has_its_librarys_attributes(self):
        self.write("c/L/M", "A1B2")
        self.write("c/L.dcb", "LRECL=2")
        self.idcams(KSDS % "" + "\nREPRO IDS(L(M)) ODS(K)", says="PROCESSED WAS 2\n")
        self.fails("REPRO IDS(L(N)) ODS(K)", says=r"SST311A.*L\(N\) is not in the catalog")

    def test_a_dd_follows_a_cluster_that_is_defined_anew(self):
        self.dataset("IN", "2A1B")
        self.idcams("DEF CL(NAME(K) KEYS(1 0) RECSZ(9 9))")
        self.write("job", "//J JOB\n//S EXEC PGM=IDCAMS\n//OUT DD DSN=K,DISP=OLD\n//SYSIN DD *\n DELETE K\n"
                          " DEF CL(NAME(K) KEYS(1 1) RECSZ(2 2))\n REPRO IDS(IN) OFILE(OUT)\n")
        self.step("jcl", "job", "--catalog=c")
        self.assertEqual(self.read("c/K"), b"2A1B")
        self.assertIn(b"KEYS=(1,1)", self.read("c/K.dcb"))

    def test_nothing_runs_after_an_io_error(self):
        self.dataset("IN", "A1")
        self.fails("REPRO IDS(IN) OFILE(OUT)\nSET MAXCC=0\nDELETE IN", "OUT=/dev/full", rc=16, says="ICE061A")
        self.fails("DELETE IN", "SYSPRINT=/dev/full", rc=16, says="SYSPRINT")


class Indexes(CatalogTest):
    def define(self, records="1B2A3B", attributes="", base=KSDS % ""):
        self.dataset("IN", records)
        self.dataset("OUT")
        self.idcams(f"{base}\n{LOAD}\nDEF AIX(NAME(K.X) RELATE(K) KEYS(1 1) {attributes})\n"
                    "DEF PATH(NAME(K.P) PATHENTRY(K.X))")

    def through(self, path, parameters=""):
        self.idcams(f"REPRO IDS({path}) ODS(OUT) {parameters}")
        return self.read("c/OUT").decode()

    def test_a_path_gives_the_base_in_the_order_of_its_index(self):
        self.define()
        self.fails("REPRO IDS(K.P) ODS(OUT)", says="Run BLDINDEX")
        self.idcams("BLDINDEX IDS(K) ODS(K.X)")
        self.assertEqual(self.through("K.P"), "2A1B3B")
        self.dataset("IN", "0C4A")
        self.idcams(LOAD + "\nDEF PATH(NAME(K.Q) PENT(K))")
        self.assertEqual(self.through("K.P"), "2A4A1B3B0C")
        self.assertEqual(self.through("K.P", "FROMKEY(B) TOKEY(B)"), "1B3B")
        self.assertEqual(self.through("K.Q"), "0C1B2A3B4A")
        self.fails("REPRO IDS(K.X) ODS(OUT)", rc=16, says="itself is not supported")
        self.fails("REPRO IDS(IN) ODS(K.P)", rc=16, says="writing through")
        self.dataset("IN", "5A")
        self.idcams("REPRO IDS(IN) ODS(K.Q)\nPRINT IFILE(P) CHAR COUNT(3)", "P=c/K.P", says="RECORD - A\n5A\nIDC0005I")

    def test_a_job_reads_a_path_through_a_dd(self):
        def job(text, **expected):
            self.write("job", text)
            self.step("jcl", "job", "--catalog=c", "--no-sync", **expected)

        self.define()
        job("//B EXEC PGM=IDCAMS\n//K DD DSN=K,DISP=SHR\n//X DD DSN=K.X,DISP=OLD\n BLDINDEX IFILE(K) OFILE(X)\n")
        before = self.state()
        copy = "//S EXEC PGM=SORT\n//SORTIN DD DSN=%s\n//SORTOUT DD DSN=%s\n//SYSIN DD *\n OPTION COPY\n"
        job(copy % ("K.P,DISP=(OLD,DELETE)", "OUT,DISP=OLD"), rc=16, says="DELETE is not supported")
        job(copy % ("IN,DISP=SHR", "K.P,DISP=OLD"), rc=16, says="may be written")
        job(copy % ("IN,DISP=SHR", "K.P,DISP=(NEW,CATLG)"), rc=16, says="exists already")
        self.assertEqual(self.state(), before)
        job(copy % ("K.P,DISP=SHR", "OUT,DISP=OLD"))
        self.assertEqual((self.read("c/OUT"), self.state().keys()), (b"2A1B3B", before.keys()))

    def test_a_record_that_lacks_the_key_is_not_indexed(self):
        self.dataset("IN", with_rdw(b"1b") + with_rdw(b"2") + with_rdw(b"3a"), "RECFM=VB,LRECL=9")
        self.dataset("OUT", "", "RECFM=VB,LRECL=9")
        self.idcams(f"DEF CL(NAME(K) NIXD RECSZ(1 5))\n{LOAD}\nDEF AIX(NAME(X) REL(K) KEYS(1 1))\n"
                    "DEF PATH(NAME(P) PENT(X))\nBIX IFILE(B) OFILE(X)\nREPRO IDS(P) ODS(OUT)", "B=c/K", "X=c/X")
        self.assertEqual(self.read("c/OUT"), with_rdw(b"3a") + with_rdw(b"1b"))

    def test_a_unique_key_never_hides_a_record(self):
        self.define(attributes="UNIQUEKEY")
        self.idcams("BLDINDEX IDS(K) ODS(K.X)", rc=4, says="1 of the records repeat")
        self.fails("REPRO IDS(K.P) ODS(OUT)", rc=16, says="repeat a key")
        self.dataset("IN", "3C")
        self.idcams(LOAD + "REPLACE")
        self.assertEqual(self.through("K.P"), "2A1B3C")
        self.dataset("IN", "4A")
        self.fails(LOAD, rc=16, says="would repeat a key of K.X")
        self.idcams("ALTER K.X NONUNIQUEKEY\n" + LOAD)
        self.assertEqual(self.through("K.P"), "2A4A1B3C")

    def test_what_cannot_be_defined_or_built(self):
        self.define(base=KSDS % "REUSE")
        self.idcams("DEF CL(NAME(R) NUMBERED RECSZ(2 2))\nDEF CL(NAME(E) KEYS(1 0) RECSZ(2 2))\n"
                    "DEF AIX(NAME(E.X) REL(E) KEYS(1 1))")
        for command, cause in [
                ("DEF AIX(NAME(Y) REL(NONE))", "not in the catalog"), ("DEF AIX(NAME(Y) REL(IN))", "not a cluster"),
                ("DEF AIX(NAME(Y) REL(R))", "NUMBERED"), ("DEF AIX(NAME(Y) REL(K) KEYS(2 1))", "ends past the 2 bytes"),
                ("DEF PATH(NAME(Y) PENT(K.P))", "not a cluster or"), ("DEF PATH(NAME(K.X) PENT(K))", "already"),
                ("DEF CL(NAME(K.P))", "already"), ("BIX IDS(E) ODS(E.X)", "has no records"),
                ("BIX IDS(K) ODS(E.X)", "not an alternate index of K"), (LOAD + "REUSE", "has an alternate index")]:
            self.fails(command, says="SST311A.*" + cause)

    def test_an_entry_takes_what_depends_on_it(self):
        for command, names in [("K.P PATH", "K.P"), ("K.X AIX", "K.X K.P"), ("K CLUSTER", "K K.X K.P"),
                               ("K.** MASK", "K K.X K.P")]:
            self.define()
            self.fails("DELETE (K.X K.P) CLUSTER\nDELETE (K K.P) AIX", rc=8, says="not of the type")
            self.deletes("DELETE " + command, names)
            self.idcams("DELETE K\nSET MAXCC=0")
            self.assertEqual(self.names(), {"IN", "OUT"})

    def test_associations_end_with_a_base_that_was_removed(self):
        self.define()
        (self.directory / "c/K").unlink()
        self.idcams(KSDS % "" + "\nLISTCAT ENT(K.X)", rc=4)
        self.idcams("DEF AIX(NAME(K.X) RELATE(K) KEYS(1 1))")

    def test_each_part_can_be_renamed(self):
        self.define()
        self.idcams("BIX IDS(K) ODS(K.X)\nALTER K NEWNAME(N)\nALTER K.* NEWNAME(N.*)")
        self.assertEqual(self.names(), {"IN", "OUT", "N", "N.X", "N.P"})
        self.assertEqual(self.through("N.P"), "2A1B3B")

    def test_a_numbered_cluster(self):
        self.dataset("IN", "C1A2B3")
        self.dataset("OUT")
        self.idcams(f"DEF CL(NAME(K) NUMBERED RECSZ(2 2) REUSE)\n{LOAD}\nPRINT IDS(K) FNUM(3) CHAR",
                    says="RELATIVE RECORD NUMBER - 3\nB3\n")
        self.assertEqual(self.through("K", "FROMNUMBER(2) TONUMBER(2)"), "A2")
        self.fails(LOAD, says="must be empty")
        self.fails("REPRO IDS(IN) ODS(OUT) FNUM(2)", says="NUMBERED")
        self.idcams(LOAD + "REUSE SKIP(1)")
        self.assertEqual(self.through("K"), "A2B3")
        self.deletes("DELETE K CLUSTER", "K")


class Alter(CatalogTest):
    def test_a_data_set_keeps_its_attributes_under_a_new_name(self):
        self.dataset("IN", "A1")
        self.write("c/N.dcb", "LRECL=9")
        self.write("c/T", "text")
        self.write("c/U.dcb", "LRECL=9")
        self.dataset("L/A", "M1")
        self.idcams(f"{KSDS % ''}\n{LOAD}")
        before = self.state()
        self.idcams("ALTER K NEWNAME(N)\nALTER T NEWNM(U)\nALTER L(A) NEWNAME(L(B))\nALTER L NEWNAME(M)")
        names = {"N": "K", "N.dcb": "K.dcb", "N.entry": "K.entry", "U": "T", "M/B": "L/A", "M/B.dcb": "L/A.dcb",
                 "IN": "IN", "IN.dcb": "IN.dcb"}
        self.assertEqual(self.state(), {new: before[old] for new, old in names.items()})

    def test_nothing_is_renamed_over_another(self):
        for name in ("A", "B", "G.G0001V00", "L/A", "L/B"):
            self.dataset(name, name)
        for command, cause in [("A NEWNAME(B)", "already"), ("A NEWNAME(A)", "already"), ("A NEWNAME(G)", "already"),
                               ("L(A) NEWNAME(L(B))", "already"), ("G NEWNAME(H)", "is a group"),
                               ("C NEWNAME(D)", "not in the catalog"), ("A LIMIT(3) NEWNAME(D)", "not of a type")]:
            self.fails("ALTER " + command, rc=8, says="SST343W.*" + cause)

    def test_tuning_and_components_change_nothing(self):
        self.idcams(KSDS % "")
        self.fails("ALTER K SHR(2 3)\nALTER K.DATA FREESPACE(9 9)\nALTER K.INDEX NEWNAME(N.INDEX)\n"
                   "ALTER OLD.* NEWNAME(K.*)", rc=0, says="")
        self.fails("ALTER N.DATA FREESPACE(9 9)", rc=8, says="not in the catalog")

    def test_a_lower_limit_rolls_off_the_oldest(self):
        self.idcams("DEF GDG(NAME(G) LIMIT(5) EMPTY)")
        for number in range(1, 5):
            self.dataset(f"G.G000{number}V00")
        self.deletes("ALTER G LIMIT(3)", "G.G0001V00")
        self.deletes("ALTER G LIMIT(2) SCRATCH NOEMPTY", "G.G0002V00")
        self.assertEqual([name for name in self.names() if "uncat" in name], ["G.G0001V00.uncataloged"])
        self.assertEqual(self.read("c/G.entry"), b"VERSION=1 GDG 2 SCRATCH NOEMPTY\n")

    def test_reuse_and_retention(self):
        self.dataset("IN", "A1")
        self.idcams(f"{KSDS % ''}\n{LOAD}\nALTER K REUSE FOR(9999)\n{LOAD} REUSE")
        self.fails("DELETE K", rc=8, says="PURGE")
        self.deletes("ALTER K NULLIFY(RETENTION)\nDELETE K", "K")


class Listings(CatalogTest):
    def listed(self, command, *options, **expected):
        self.idcams(command + " OUTFILE(LIST)", "LIST=list", *options, **expected)
        return self.read("list").decode().splitlines()

    def test_listcat_selects_by_name_level_and_type(self):
        for name in ("A.F", "A.F.X", "AB.F", "A.G.G0001V00"):
            self.dataset(name)
        self.idcams("DEF CL(NAME(A.K))\nDEF GDG(NAME(A.G) LIM(2))")
        for parameters, names, rc in [
                ("", "A.F A.F.X A.G A.G.G0001V00 A.K AB.F", 0), ("LEVEL(A)", "A.F A.F.X A.G A.G.G0001V00 A.K", 0),
                ("LVL(A) GDG CLUSTER", "A.G A.K", 0), ("ENT(A.*)", "A.F A.G A.K", 0), ("ENT(A.K.DATA)", "A.K", 0),
                ("ENT(A.G)", "A.G A.G.G0001V00", 0), ("ENT(A.NO A.F)", "A.F", 4), ("ENT(A.F) CLUSTER", "", 4),
                ("ENT(A.F.DATA)", "", 4), ("LEVEL(B)", "", 4)]:
            with self.subTest(parameters):
                self.assertEqual([line[16:] for line in self.listed("LISTCAT " + parameters, rc=rc)], names.split())

    def test_listcat_all(self):
        self.dataset("IN", "A1B2")
        self.idcams(f"{KSDS % 'TO(2031006)'}\n{LOAD}\nDEF AIX(NAME(K.X) REL(K) KEYS(1 1))")
        self.assertEqual([line.strip() for line in self.listed("LISTCAT LEVEL(K) ALL")], [
            "CLUSTER ------- K", "EXPIRATION 2031.006", "INDEXED  NOREUSE", "KEYLEN 1  RKP 0", "AIX K.X",
            "RECFM FB  LRECL 2", "BYTES 4", "REC-TOTAL 2",
            "AIX ----------- K.X", "CLUSTER K", "KEYLEN 1  RKP 1", "NONUNIQUEKEY  EMPTY"])

    def test_print_in_each_style(self):
        self.dataset("V", with_rdw(b"x") + with_rdw(b"\xc1\x27\x25\x51\xf1"), "RECFM=VB,LRECL=9,CHARSET=IBM037")
        for style, line in [("CHARACTER", "A..\u00e91"), ("HEX", "C1272551F1"),
                            ("", "000000  C1272551 F1".ljust(84) + "*" + "A..\u00e91".ljust(32) + "*")]:
            self.assertEqual(self.listed(f"PRINT IDS(V) SKIP(1) {style}", says="PROCESSED WAS 1\n"),
                             ["LISTING OF DATA SET -V", "RECORD SEQUENCE NUMBER - 2", line])

    def test_print_loses_no_byte_of_many_long_records(self):
        data = random.Random(2).randbytes(250 * 900)
        self.dataset("F", data, "LRECL=250,FILEDATA=BINARY")
        lines = self.listed("PRINT IDS(F) HEX")[1:]
        self.assertEqual(lines[::6], [f"RECORD SEQUENCE NUMBER - {n + 1}" for n in range(900)])
        self.assertEqual(bytes.fromhex("".join(line for line in lines if " " not in line)), data)

    def test_print_tells_an_empty_data_set(self):
        self.dataset("EMPTY")
        self.idcams("PRINT IDS(EMPTY) COUNT(1)", rc=4)
        self.idcams(KSDS % "" + "\nPRINT IDS(K) COUNT(1)", rc=12, says="has no records")
        self.idcams("PRINT IDS(NONE)", rc=12, says="not in the catalog")
        self.fails("LISTCAT OUTFILE(L)\nDELETE K", "L=/dev/full", rc=16, says="No space")


class Formats(CatalogTest):
    def test_what_version_1_defined_keeps_working(self):
        self.dataset("IN", "C3")
        self.dataset("K", "A1", "RECFM=FB,LRECL=2,KEYS=(1,0),VERSION=1")
        self.dataset("E", "A1", "RECFM=FB,LRECL=2,VERSION=1")
        self.write("c/E.entry", "VERSION=1 ESDS\n")
        self.write("c/G.entry", "VERSION=1 GDG 5 SCRATCH NOEMPTY\n")
        for name in "KE":
            self.idcams(f"REPRO IDS(IN) ODS({name})")
            self.assertEqual(self.read(f"c/{name}"), b"A1C3")
            self.idcams(f"REPRO IDS(IN) ODS({name}) REUSE")
            self.assertEqual(self.read(f"c/{name}"), b"C3")
        self.fails("DEFINE GDG(NAME(G) LIMIT(1))", says="already")
        self.deletes("DELETE (K E) CLUSTER\nDELETE G GDG", "K E G")

    def test_a_later_version_is_not_guessed_at(self):
        self.dataset("K", "A1")
        self.write("c/K.entry", "VERSION=3 ESDS\n")
        self.fails("DELETE K", rc=16, says="version 1 or 2")

    def test_generations_are_adopted_only_by_a_group(self):
        self.dataset("K.G0001V00")
        self.fails(KSDS % "", says="already")
        self.idcams("DEFINE GDG(NAME(K) LIMIT(3) EMPTY)")
        self.assertEqual(self.read("c/K.entry"), b"VERSION=1 GDG 3 NOSCRATCH EMPTY\n")


class Locks(CatalogTest):
    def hold(self, disp):
        """A step that has A.B until its standard input ends."""
        holder = self.start("-e", "OPTION COPY", "SORTIN=-", "SORTOUT=DUMMY", f"HELD=c/A.B,DISP={disp}")
        self.assertTrue(holder.stderr.readline())
        return holder

    def test_commands_wait_for_what_they_name(self):
        self.dataset("A.B", "A1")
        self.dataset("C", "C1")
        holder = self.hold("SHR")
        for command in ("DELETE A.B", "DELETE A.*", "REPRO IDS(C) ODS(A.B)", "DEF GDG(NAME(A.B) LIMIT(1))",
                        "ALTER C NEWNAME(A.B)", "DEF AIX(NAME(X) RELATE(A.B))", "DELETE C\nIF MAXCC=0 THEN DELETE A.B"):
            self.fails(command + "\nSET MAXCC=0", "--lock-wait=0", rc=16, says="SST023A")
        self.idcams("REPRO IDS(A.B) ODS(C)", "--lock-wait=0")
        self.finish(holder)
        self.hold("OLD")
        self.fails("REPRO IDS(A.B) ODS(C)", "--lock-wait=0", rc=16, says="SST023A")

    def test_two_loads_through_a_shared_dd_run_in_turn(self):
        self.idcams(KSDS % "")
        self.dataset("IN", "B2")
        first = self.begin("REPRO IFILE(IN) OFILE(K)", "IN=-,LRECL=2", "K=c/K,DISP=SHR")
        first.stdin.write(b"A1")
        first.stdin.flush()
        self.assertTrue(first.stderr.readline())
        second = self.begin("REPRO IDS(IN) OFILE(K)", "K=c/K,DISP=SHR")
        self.assertTrue(second.stderr.readline())
        time.sleep(0.1)  # long enough for one that did not wait to finish
        self.finish(first)
        self.finish(second)
        self.assertEqual(self.read("c/K"), b"A1B2")


class Faults(FaultTest):
    def stage_commands(self, commands, files, steps):
        self.stage(Scenario("", f"idcams --catalog c -e '{commands}'", {"c/IN": "A1", "c/IN.dcb": "LRECL=2"} | files,
                            steps, says="CODE WAS 0"))

    def runs(self, fault):
        for at in range(len(self.run_with(fault).calls)):
            yield self.run_with(fault._replace(at=at + 1))

    def test_define_is_all_or_nothing(self):
        self.stage_commands(KSDS % "" + "\nSET MAXCC=0", {}, ["c/K.entry c/K.dcb c/K"])
        for run in self.runs(failing(FILE_CALLS, "EIO")):
            self.assertEqual((run.rc, self.replaced(run)), (16, []) if run.rc else (0, self.outputs), run.messages)
        for run in self.runs(signalling("SIGKILL", "linkat rename fsync unlink")):
            self.assertEqual(run.rc, -signal.SIGKILL)
            defined = self.replaced(run) == self.outputs
            self.step("idcams", "--catalog=c", "-e", KSDS % "", rc=12 if defined else 0)
            self.assertEqual([self.read(name) for name in self.outputs], [self.new[name] for name in self.outputs])

    def test_a_killed_rename_leaves_the_records_with_their_label(self):
        self.stage_commands("ALTER IN NEWNAME(OUT)", {}, ["c/OUT.dcb", "c/OUT c/IN", "c/IN.dcb"])
        for run in self.runs(signalling("SIGKILL", "linkat rename fsync unlink")):
            (name,) = [name for name in ("c/IN", "c/OUT") if (self.directory / name).exists()]
            self.assertEqual((self.read(name), self.read(name + ".dcb")), (b"A1", b"LRECL=2"), run.hit)

    def test_a_fault_never_lets_the_input_be_deleted(self):
        self.stage_commands(LOAD + "\nDELETE IN\nSET MAXCC=0",
                            {"c/K": "B2", "c/K.dcb": "RECFM=FB,LRECL=2,FILEDATA=BINARY,KEYS=(1,0),VERSION=1\n"},
                            ["c/K", "c/IN", "c/IN.dcb"])
        for run in self.runs(failing(FILE_CALLS, "EIO")):
            replaced = self.replaced(run)
            self.assertTrue(run.rc == 16 or (run.rc, replaced) == (0, self.outputs), (run.hit, run.messages))
