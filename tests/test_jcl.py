"""Whole jobs.  Each is run twice, directly and through the script of --dry-run, and must do the same both ways."""

import json
import shutil
import signal
import subprocess
import time
from functools import partial

from support import TIMEOUT_SECONDS, StepTest, environment, files_under, with_rdw

COPY = "//SYSIN DD *\n  OPTION COPY\n"
NEW = "DISP=(NEW,CATLG,DELETE)"

INTEREST = """\
       IDENTIFICATION DIVISION.
       PROGRAM-ID. INTEREST.
       ENVIRONMENT DIVISION.
       INPUT-OUTPUT SECTION.
       FILE-CONTROL.
           SELECT OLD-FILE ASSIGN "BALIN".
           SELECT NEW-FILE ASSIGN "BALOUT".
           SELECT LOG-FILE ASSIGN "AUDIT".
       DATA DIVISION.
       FILE SECTION.
       FD OLD-FILE.
       01 OLD-RECORD PIC X(8).
       FD NEW-FILE.
       01 NEW-RECORD.
          05 ACCOUNT PIC X(4).
          05 BALANCE PIC 9(4).
       FD LOG-FILE RECORD VARYING 1 TO 20 DEPENDING ON LOG-LENGTH.
       01 LOG-RECORD PIC X(20).
       WORKING-STORAGE SECTION.
       01 BONUS PIC 99.
       01 LOG-LENGTH PIC 99.
       PROCEDURE DIVISION.
           ACCEPT BONUS FROM ARGUMENT-VALUE
           OPEN INPUT OLD-FILE OUTPUT NEW-FILE LOG-FILE
           PERFORM FOREVER
               READ OLD-FILE INTO NEW-RECORD AT END EXIT PERFORM
               END-READ
               ADD BONUS TO BALANCE
               WRITE NEW-RECORD
           END-PERFORM
           MOVE 4 TO LOG-LENGTH
           WRITE LOG-RECORD FROM BALANCE
           CLOSE OLD-FILE NEW-FILE LOG-FILE
           DISPLAY "POSTED"
           STOP RUN RETURNING 4.
"""

POSTING = """\
//POST     PROC BONUS=00
//SUM      EXEC PGM=SORT
//SYSOUT   DD DUMMY
//SORTIN   DD DSN=&HLQ..BALANCE(0),DISP=SHR
//SORTOUT  DD DSN=&&SUMS,DISP=(NEW,PASS),DCB=*.SORTIN
//SYSIN    DD DSN=&HLQ..CARDS(SUM),DISP=SHR
//PAY      EXEC PGM=INTEREST,PARM='&BONUS',COND=(0,NE,SUM)
//STEPLIB  DD DSN=&HLQ..LOADLIB,DISP=SHR
//SYSOUT   DD SYSOUT=*
//BALIN    DD DSN=*.SUM.SORTOUT,DISP=(OLD,DELETE)
//BALOUT   DD DSN=&HLQ..BALANCE(+1),DISP=(NEW,CATLG,DELETE),
//            DCB=&HLQ..BALANCE(0)
//AUDIT    DD DSN=&HLQ..AUDIT,DISP=(MOD,CATLG),DCB=(RECFM=VB,LRECL=24)
"""

DAILY = """\
//DAILY    JOB (ACCT),'END OF DAY',CLASS=A
//         JCLLIB ORDER=(SYS1.MISSING,BANK.PROCLIB)
//         SET HLQ=BANK
//POST     EXEC POST,BONUS=10
//SUM.SORTIN DD
//         DD DSN=&HLQ..TRANS,DISP=SHR
//REPORT   EXEC PGM=ICETOOL,COND=(4,LT)
//IN       DD DSN=&HLQ..BALANCE(+1),DISP=SHR
//LIST     DD DSN=&HLQ..REPORT(+1),DISP=(,CATLG),FILEDATA=TEXT
//TOOLIN   DD *
  DISPLAY FROM(IN) LIST(LIST) NOCC NOHEADER ON(1,4,CH) ON(5,4,ZD) BLANK
/*
//ALARM    EXEC PGM=IEFBR14,COND=(4,GE,POST.PAY)
//FLAG     DD DSN=&HLQ..ALARM,DISP=(,CATLG)
"""


def cards(*lines):
    return b"".join(line.encode().ljust(80) for line in lines)


class JobTest(StepTest):
    def setUp(self):
        super().setUp()
        for name in ("cat", "bin"):
            (self.directory / name).mkdir()

    def dataset(self, name, data, dcb=None):
        self.write(f"cat/{name}", data)
        if dcb:
            self.write(f"cat/{name}.dcb", dcb + "\n")

    def install(self, name, body):
        self.write(f"bin/{name}", f"#!/bin/sh\n{body}\n").chmod(0o755)

    def state(self):
        return {name: self.read(name) for name in files_under(self.directory) if not name.startswith("saved/")}

    def job(self, text, *options, rc=0, says=""):
        """Gives standard output.  The catalog is left as the direct run left it."""
        self.write("job.jcl", text)
        arguments = ("jcl", "job.jcl", "--catalog=cat", "--programs=bin", "--no-sync", *options)
        shutil.copytree(self.directory / "cat", self.directory / "saved")
        self.write("job.sh", self.step(*arguments, "--dry-run").stdout)
        script = subprocess.run(["sh", "job.sh"], cwd=self.directory, env=environment(self.directory, {}),
                                capture_output=True, stdin=subprocess.DEVNULL, timeout=TIMEOUT_SECONDS)
        scripted = self.state()
        shutil.rmtree(self.directory / "cat")
        shutil.rmtree(self.directory / "spool", ignore_errors=True)
        (self.directory / "saved").rename(self.directory / "cat")
        direct = self.step(*arguments, rc=rc, says=says)
        self.assertEqual((script.returncode, script.stdout, scripted), (rc, direct.stdout, self.state()), script.stderr)
        return direct.stdout

    def refused(self, text, *options, says):
        self.write("job.jcl", text)
        before = self.state()
        self.step("jcl", "job.jcl", "--catalog=cat", *options, rc=16, says=says)
        self.assertEqual(self.state(), before)

    def assert_catalog(self, expected):
        found = {name: self.read(f"cat/{name}") for name in files_under(self.directory / "cat") if name.isupper()}
        self.assertEqual(found, expected)


class Jobs(JobTest):
    def test_a_daily_job_with_cobol_runs_on_two_days(self):
        self.write("interest.cob", INTEREST)
        subprocess.run(["cobc", "-x", "-o", "bin/INTEREST", "interest.cob"], cwd=self.directory, check=True)
        self.dataset("BANK.PROCLIB/POST", POSTING)
        self.dataset("BANK.CARDS/SUM", "  SORT FIELDS=(1,4,CH,A)\n  SUM FIELDS=(5,4,ZD)\n")
        self.dataset("BANK.BALANCE.G0007V00", "ANNA0100BERT0200", "RECFM=FB,LRECL=8")
        self.dataset("BANK.TRANS", "BERT0005ANNA0001", "RECFM=FB,LRECL=8")
        for _ in range(2):
            printed = self.job(DAILY, rc=4, says=r"POST.SUM +SORT +0 +4 +2\nPOST.PAY +INTEREST +4\n.*\nALARM.*BYPASSED")
            self.assertEqual(printed, b"POSTED\n")
        self.assertEqual(self.read("cat/BANK.BALANCE.G0008V00"), b"ANNA0111BERT0215")
        self.assertEqual(self.read("cat/BANK.BALANCE.G0009V00"), b"ANNA0122BERT0230")
        self.assertEqual(self.read("cat/BANK.REPORT.G0002V00").split(), b"ANNA 122 BERT 230".split())
        self.assertEqual(self.read("cat/BANK.AUDIT"), b"\0\4\0\0" + b"0215" + b"\0\4\0\0" + b"0230")
        self.assertIn(b"FILEDATA=GNUCOBOL0", self.read("cat/BANK.AUDIT.dcb"))

    def test_in_stream_data_is_cards_in_the_steps_code_page(self):
        self.dataset("OLD", cards("B").decode().encode("cp037"), "RECFM=FB,LRECL=80,CHARSET=IBM-037")
        printed = self.job("//S EXEC PGM=SORT\n//SORTIN DD *\nC\né\n// DD DSN=OLD,DISP=SHR\n"
                           f"//SORTOUT DD DSN=OUT,{NEW},LRECL=2\n//LIST DD SYSOUT=*\n"
                           "//SYSIN DD *\n SORT FIELDS=(1,1,CH,A)\n OUTFIL FNAMES=LIST,BUILD=(1,1)\n")
        self.assertEqual(self.read("cat/OUT"), "é B C ".encode("cp037"))
        self.assertEqual(printed.decode(), "é\nB\nC\n")

    def test_a_dd_may_be_named_like_a_parameter(self):
        for name in ("FILEDATA", "RECFM", "LRECL"):
            self.job(f"//S EXEC PGM=SORT\n//SORTIN DD *\nabcd\n//{name} DD DSN={name},{NEW},LRECL=2\n"
                     f"{COPY} OUTFIL FNAMES={name},BUILD=(2,2)\n")
            self.assertEqual(self.read(f"cat/{name}"), b"bc")

    def test_cards_that_an_earlier_step_made(self):
        text = ("//A EXEC PGM=IEBGENER\n//SYSIN DD DUMMY\n//SYSUT1 DD *\nWANTED,C'b'\n"
                "//SYSUT2 DD DSN=&&S,DISP=(,PASS)\n"
                "//B EXEC PGM=SORT\n//SYMNAMES DD DSN=&&S,DISP=(OLD,DELETE)\n//SORTIN DD *\na\nb\n"
                "//SORTOUT DD SYSOUT=*\n"
                f"{COPY} INCLUDE COND=(1,1,CH,EQ,WANTED)\n OUTREC BUILD=(1,1)\n")
        for options in ((), ("--charset=ebcdic",)):
            self.assertEqual(self.job(text, *options), b"b\n")

    def test_a_preallocated_data_set_keeps_its_attributes(self):
        self.dataset("MODEL", "", "RECFM=FB,LRECL=3")
        self.job(f"//A EXEC PGM=IEFBR14\n//GONE DD DSN=GONE,DISP=(MOD,DELETE)\n//O DD DSN=OUT,{NEW},LIKE=MODEL\n"
                 f"//L DD DSN=LIB,{NEW},DCB=(NONE,RECFM=FB,LRECL=2)\n//P DD DSN=PASSED,DISP=(,PASS)\n"
                 f"//B EXEC PGM=SORT\n//SORTIN DD *\nabcd\n//SORTOUT DD DSN=OUT,DISP=OLD\n{COPY}"
                 f"//C EXEC PGM=SORT\n//SORTIN DD DSN=OUT,DISP=SHR\n//SORTOUT DD DSN=LIB(M),DISP=SHR\n{COPY}",
                 says="SST342W.*the model NONE")
        self.assert_catalog({"MODEL": b"", "OUT": b"abc", "LIB/M": b"ab"})

    def test_a_model_that_is_needed_must_be_there(self):
        self.write("job.jcl", f"//S EXEC PGM=SORT\n//SORTIN DD *\nabcd\n//SORTOUT DD DSN=OUT,{NEW},LIKE=NONE\n{COPY}")
        self.step("jcl", "job.jcl", "--catalog=cat", rc=16, says="SST003A.*the model NONE")
        self.assert_catalog({})

    def test_a_second_dd_of_one_name_and_a_nameless_data_set(self):
        self.dataset("GONE", "x")
        printed = self.job("//A EXEC PGM=IEBGENER\n//SYSUT1 DD *\nZZ\n//SYSUT2 DD DISP=(,PASS)\n//SYSPRINT DD DUMMY\n"
                           "//SYSPRINT DD DSN=GONE,DISP=(OLD,DELETE)\n"
                           "//B EXEC PGM=IEBGENER\n//SYSUT1 DD DSN=*.A.SYSUT2,DISP=OLD\n//SYSUT2 DD SYSOUT=*\n")
        self.assertEqual(printed.split(), [b"ZZ"])
        self.assert_catalog({})

    def test_a_copy_never_cuts(self):
        text = ("//S EXEC PGM=IEBGENER\n//SYSUT1 DD DSN=IN,DISP=SHR\n"
                "//SYSUT2 DD DSN=OUT,DISP=MOD,LRECL=2,FILEDATA=BINARY\n")
        self.dataset("IN", "a\nbc\n")
        self.job(text)
        self.dataset("IN", "a\nbcd\n")
        self.job(text, rc=12, says="ICE196A.*record 2")
        self.dataset("IN", "abc", "LRECL=3")
        self.job(text, rc=12, says="ICE196A")
        self.assertEqual(self.read("cat/OUT"), b"a bc")

    def test_a_group_without_a_number_is_all_of_it_newest_first(self):
        for number in (1, 2, 4):
            self.dataset(f"G.G000{number}V00", f"{number}\n")
        printed = self.job("//A EXEC PGM=ICEGENER\n//SYSUT1 DD DSN=G(-1),DISP=SHR\n// DD DSN=G,DISP=(OLD,DELETE)\n"
                           "//SYSUT2 DD SYSOUT=*\n")
        self.assertEqual(printed, b"2\n4\n2\n1\n")
        self.assert_catalog({})

    def test_a_restart_reads_the_generations_that_the_whole_job_would(self):
        self.dataset("G.G0001V00", "old\n")
        text = (f"//MAKE EXEC SORT\n//SORTIN DD *,FILEDATA=TEXT\nnew\n//SORTOUT DD DSN=G(+1),{NEW}\n{COPY}"
                "//SYSOUT DD DUMMY\n//SHOW EXEC PGM=IEBGENER\n//SYSUT1 DD DSN=G(+1),DISP=SHR\n//SYSUT2 DD SYSOUT=*\n"
                "//WAS EXEC PGM=IEBGENER\n//SYSUT1 DD DSN=G(0),DISP=SHR\n//SYSUT2 DD SYSOUT=*\n")
        self.assertEqual(self.job(text).split(), [b"new", b"old"])
        self.assertEqual(self.job(text, "--from=show", says=r"SST350I 0 G\(\+1\)").split(), [b"new", b"old"])
        self.assertEqual(self.job(text, "--step=WAS", says="MAKE.SORT.*SKIPPED").split(), [b"new"])

    def test_restart_on_the_job_statement_and_a_procedure_from_proclib(self):
        self.write("procs/show.prc", "//SHOW PROC\n//S EXEC PGM=IEBGENER\n//SYSUT2 DD SYSOUT=*\n")
        steps = "".join(f"//{name} EXEC SHOW\n//SYSUT1 DD *\n{name}\n" for name in ("ONE", "TWO"))
        self.assertEqual(self.job("//J JOB RESTART=TWO\n" + steps, "--proclib=procs").split(), [b"TWO"])

    def test_a_misspelt_step_gets_a_suggestion(self):
        self.refused(f"//ORDER EXEC SORT\n{COPY}", "--from=odrer", says=r"Did you mean ORDER\?")

    def test_the_table_does_not_count_a_reports_lines_as_read(self):
        self.job("//LIST EXEC PGM=ICETOOL\n//IN DD *\nA\n//OUT DD SYSOUT=*\n//TOOLIN DD *\n"
                 " DISPLAY FROM(IN) LIST(OUT) ON(1,1,CH)\n", says=r"LIST +ICETOOL +0 +1 +2\n")

    def test_a_failed_sort_leaves_no_generation_and_the_job_goes_on(self):
        self.dataset("IN", "a\n")
        self.dataset("LOG", "b\n")
        self.write("job.jcl", "//A EXEC SORT\n//SORTIN DD DSN=IN,DISP=(OLD,DELETE,KEEP)\n"
                   "//LOG DD DSN=LOG,DISP=(MOD,CATLG,DELETE)\n"
                   f"//SORTOUT DD DSN=G(+1),DISP=(,CATLG)\n//SYSIN DD *\n SORT FIELDS=(1,1,XX,A)\n"
                   f"//B EXEC PGM=IEFBR14,COND=(16,NE)\n//O DD DSN=FAILED,{NEW}\n")
        self.step("jcl", "job.jcl", "--catalog=cat", "--spool=spool", rc=16, says=r"ICE018A 0 job.jcl:6:19: ")
        self.assertIn(b"ICE052I", self.read("spool/JOB.001.A.SORT.SYSOUT.txt"))
        shutil.rmtree(self.directory / "spool")
        self.job(self.read("job.jcl").replace(b"EXEC SORT", b"EXEC PGM=SORT").replace(b"FAILED", b"AGAIN"), rc=16)
        self.assert_catalog({"IN": b"a\n", "LOG": b"b\n", "FAILED": b"", "AGAIN": b""})

    def test_what_zos_abends_for_and_what_is_refused_are_abends(self):
        self.dataset("BAD", "A1A.", "LRECL=2")
        self.dataset("ODD", "A1A", "LRECL=2")
        for name, says in (("BAD", "ABEND S0C7 IN STEP S"), ("ODD", "S WAS REFUSED")):
            self.job(f"//S EXEC PGM=SORT\n//SORTIN DD DSN={name},DISP=(OLD,DELETE)\n//SORTOUT DD DSN=G(+1),{NEW}\n"
                     "//SYSIN DD *\n SORT FIELDS=(1,1,CH,A)\n SUM FIELDS=(2,1,ZD)\n"
                     f"//TIDY EXEC PGM=IEFBR14\n//X DD DSN={name},DISP=(OLD,DELETE)\n", rc=16,
                     says=f"(?s){says}.*SORT +ABEND.*TIDY .*BYPASSED")
        self.assert_catalog({"BAD": b"A1A.", "ODD": b"A1A"})

    def test_a_step_that_stops_short_keeps_its_input_and_adds_only_what_it_wrote(self):
        self.dataset("IN", "ab", "RECFM=FB,LRECL=2")
        dds = f"//IN DD DSN=IN,DISP=(OLD,DELETE)\n//A DD DSN=A(+1),{NEW}\n//B DD DSN=B(+1),{NEW}\n"
        self.job(f"//S EXEC PGM=ICETOOL\n{dds}//TOOLIN DD *\n COPY FROM(IN) TO(A)\n COUNT FROM(IN) NOTEMPTY\n"
                 " COPY FROM(IN) TO(B)\n", rc=12)
        self.assert_catalog({"IN": b"ab", "A.G0001V00": b"ab"})
        self.job(f"//S EXEC PGM=IDCAMS\n{dds}//SYSIN DD *\n DELETE NONE\n"
                 " IF LASTCC = 0 THEN REPRO INFILE(IN) OUTFILE(B)\n", rc=8)
        self.assert_catalog({"IN": b"ab", "A.G0001V00": b"ab"})
        self.job(f"//S EXEC PGM=ICETOOL\n{dds}//TOOLIN DD *\n COPY FROM(IN) TO(B)\n COUNT FROM(IN) NOTEMPTY\n", rc=12)
        self.assert_catalog({"A.G0001V00": b"ab", "A.G0002V00": b"", "B.G0001V00": b"ab"})

    def test_a_passed_data_set_is_cataloged_after_an_abend_if_its_dd_says_so(self):
        self.install("DIE", "kill -9 $$")
        passing = "//A EXEC PGM=IEFBR14\n//K DD DSN=KEPT,DISP=(,PASS,CATLG)\n//D DD DSN=GONE,DISP=(,PASS)\n"
        self.job(passing)
        self.assert_catalog({})
        self.job(passing + "//B EXEC PGM=DIE\n", rc=16)
        self.assert_catalog({"KEPT": b""})

    def test_unsupported_cards_stop_the_job_unless_a_step_may_yet_replace_them(self):
        self.dataset("CARDS/X", " SORT FIELDS=(1,1,D1,A)\n")
        first = f"//A EXEC PGM=IEFBR14\n//O DD DSN=OUT,{NEW}\n"
        sort = "//B EXEC PGM=SORT\n//SORTIN DD *\na\n//SORTOUT DD DUMMY\n//SYSIN DD DSN=CARDS(X),DISP=SHR\n"
        self.refused(first + sort, says="(?s)SST002A.*NOTHING HAS CHANGED")
        self.refused(first + "//B EXEC PGM=ICETOOL\n//IN DD *\n//TOOLIN DD *\n COUNT FROM(IN) LOCALE(CURRENT)\n",
                     says="(?s)SST002A.*NOTHING HAS CHANGED")
        self.job("//A EXEC PGM=IEBGENER\n//SYSUT1 DD *\n OPTION COPY\n//SYSUT2 DD DSN=CARDS(X),DISP=SHR\n" + sort)

    def test_a_letter_of_in_stream_data_takes_one_column(self):
        self.dataset("TEXT", "KÖHLER  0007\n", "RECFM=FB,LRECL=80,FILEDATA=TEXT")
        for data in ("*\nMÜLLER  0042", "*,FILEDATA=TEXT\nMÜLLER  0042\n// DD DSN=TEXT,DISP=SHR"):
            printed = self.job(f"//S EXEC PGM=SORT\n//SORTIN DD {data}\n//SORTOUT DD SYSOUT=*\n{COPY}"
                               " INCLUDE COND=(2,1,SS,EQ,C'ÜÖ')\n OUTREC BUILD=(1,2,9,4)\n")
            self.assertEqual(printed.decode().split(), ["MÜ0042", "KÖ0007"][:1 + ("TEXT" in data)])
        self.job(f"//S EXEC PGM=SORT\n//SORTIN DD *\n€\n//SORTOUT DD DSN=OUT,{NEW}\n{COPY}", rc=16,
                 says=r"SST009A(.|\n)*Give SORTIN a CHARSET=")

    def test_a_whole_group_is_at_most_its_limit_and_old_versions_stay_hidden(self):
        self.job("//D EXEC PGM=IDCAMS\n DEF GDG(NAME(G) LIMIT(2) SCRATCH)\n")
        for name in ("9998V00", "9999V00", "9999V01"):
            self.dataset(f"G.G{name}", name + "\n")
        add = f"//A EXEC PGM=IEBGENER\n//SYSUT1 DD *,FILEDATA=TEXT\nnew\n//SYSUT2 DD DSN=G(+1),{NEW}\n"
        printed = self.job(add + "//B EXEC PGM=IEBGENER\n//SYSUT1 DD DSN=G,DISP=(OLD,DELETE)\n//SYSUT2 DD SYSOUT=*\n")
        self.assertEqual(printed.split(), [b"new", b"9999V01"])
        self.assert_catalog({})

    def test_a_failed_step_that_was_to_delete_a_whole_group_rolls_nothing_off(self):
        self.job("//D EXEC PGM=IDCAMS\n//SYSIN DD *\n DEFINE GDG(NAME(G) LIMIT(1) SCRATCH)\n")
        for number in "12":
            self.dataset(f"G.G000{number}V00", number, "RECFM=FB,LRECL=1")
        step = f"//S EXEC PGM=SORT\n//SORTIN DD DSN=G,DISP=(OLD,DELETE)\n//SORTOUT DD DSN=G(+1),{NEW}\n{COPY}"
        self.job(step + " WRONG\n", rc=16)
        self.assert_catalog({"G.G0001V00": b"1", "G.G0002V00": b"2"})
        self.job(step)
        self.assert_catalog({"G.G0003V00": b"2"})

    def test_a_jcl_error_ends_the_job(self):
        self.dataset("THERE", "x")
        for dd, says in (("DSN=THERE,DISP=(,CATLG)", "exists already"), ("DSN=NONE,DISP=SHR", "NONE was not found"),
                         ("DSN=G(0),DISP=SHR", "0 generations"), ("DSN=&&T,DISP=OLD", "&&T was not found")):
            self.job(f"//A EXEC PGM=IEFBR14\n//O DD DSN=OUT,{NEW}\n//I DD {dd}\n"
                     f"//B EXEC PGM=IEFBR14,COND=EVEN\n//O DD DSN=OUT,{NEW}\n", rc=16,
                     says=f"(?s)job.jcl:3:3: .*{says}.*JCL ERROR\nB .*NOT RUN")
            self.assert_catalog({"THERE": b"x"})

    def test_what_cannot_run_is_refused_before_the_first_step(self):
        first = f"//A EXEC PGM=IEFBR14\n//O DD DSN=OUT,{NEW}\n"
        self.refused(first + "//B EXEC PGM=PAYROLL\n", says="SST305A 0 job.jcl:3:3: the program PAYROLL")
        self.refused(first + "//B EXEC PGM=IDCAMS\n EXPORT A\n", says="EXPORT is not supported")
        self.refused(first + "//B EXEC PGM=IEBGENER\n MEMBER NAME=A\n", says="not supported")
        self.refused(first + "//B EXEC SORT\n//C EXEC SORT\n", "--step=SORT", says="B.SORT and C.SORT")
        self.refused(first, "--from=Z", says="no step named Z")
        self.refused(first, "SORTIN=x", says="SST001A")
        self.refused(first.replace("OUT", "&N"), "--set=N=../x", says="SST301A")
        self.job(first + "//B EXEC NOPROC\n//C EXEC PGM=PAYROLL\n", "--step=A")
        self.assert_catalog({"OUT": b""})

    def test_the_jobs_of_one_file_run_in_turn_and_share_nothing(self):
        add = (f"//A EXEC PGM=IEBGENER\n//SYSUT1 DD *,FILEDATA=TEXT\n%s\n//SYSUT2 DD DSN=G(+1),{NEW}\n"
               "//T DD DSN=&&T,DISP=(,PASS)\n")
        self.install("DIE", "kill -9 $$")
        text = "//ONE JOB\n" + add % 1 + "//B EXEC PGM=DIE\n//\n//TWO JOB\n" + add % 2
        self.write("job.jcl", text)
        self.step("jcl", "job.jcl", "--catalog=cat", "--programs=bin", rc=16,
                  says="(?s)ONE ENDED - HIGHEST RETURN CODE 16.*TWO ENDED - HIGHEST RETURN CODE 0")
        self.refused(text, says="(?s)SST305A.*TWO WAS NOT RUN")
        self.refused(text, "--step=A", says="Name one with --job")
        self.refused(text, "--job=SIX", says="no job named SIX")
        self.job(text, "--job=two")
        self.assertEqual([self.read(f"cat/G.G000{n}V00").strip() for n in (1, 2, 3)], [b"1", b"2", b"2"])

    def test_a_stub_returns_0_and_touches_no_data_set(self):
        self.dataset("IN", "a\n")
        printed = self.job("//R EXEC RESTARTS,MODE=X,PARM.INNER=Y\n//INNER.LOG DD DSN=NONE,DISP=SHR\n"
                           "//SEND EXEC PGM=FTP\n//IN DD DSN=IN,DISP=(OLD,DELETE)\n//X DD PATH='/x'\n"
                           "//S EXEC PGM=IEBGENER,COND=((0,NE,R.INNER),(0,NE,SEND))\n"
                           "//SYSUT1 DD DSN=*.SEND.IN,DISP=SHR\n//SYSUT2 DD SYSOUT=*\n",
                           "--stub=restarts", "--stub=FTP", says="R +RESTARTS +0\nSEND +FTP +0")
        self.assertEqual(printed, b"a\n")
        self.assert_catalog({"IN": b"a\n"})

    def test_a_reference_into_a_missing_procedure_is_an_error_only_where_that_is_skipped(self):
        text = "//PULL EXEC NOPROC\n//S EXEC PGM=IEBGENER\n//SYSUT1 DD DSN=*.PULL.IN.ROWS,DISP=SHR\n//SYSUT2 DD DUMMY\n"
        self.refused(text, "--step=S", says="SST303A.*could not be read")
        self.assertEqual(json.loads(self.step("check", "--json", "job.jcl", rc=16).stdout)["summary"]["findings"],
                         {"SST304A": 1})

    def test_the_report_has_each_step(self):
        self.write("job.jcl", "//J JOB\n//A EXEC SORT\n//SORTIN DD *\na\n"
                   f"//SORTOUT DD DUMMY\n{COPY}//B EXEC PGM=IEFBR14\n")
        self.step("jcl", "job.jcl", "--catalog=cat", "--report=r.json")
        steps = self.read_json("r.json")["steps"]
        self.assertEqual([(step["step"], step["records"]["in"]) for step in steps], [("A.SORT", 1), ("B", 0)])


class Programs(JobTest):
    def test_conditions_and_abends(self):
        self.install("RC", 'exit "$1"')
        self.install("DIE", 'echo part >"$DD_OUT"; kill -9 $$')
        self.install("say", 'echo "$1"')
        self.dataset("IN", "x")

        def say(word, cond=""):
            return f"// EXEC PGM=SAY,PARM={word}{cond}\n"

        printed = self.job("//A EXEC PGM=RC,PARM=8\n" + say("no", ",COND=(4,LT)") + say("1", ",COND=(8,NE,A)")
                           + "// IF NOT (RC < 8 OR A.RC = 9) AND A.RUN THEN\n" + say("2") + "// ELSE\n" + say("no")
                           + "// ENDIF\n//B EXEC PGM=DIE\n//IN DD DSN=IN,DISP=(OLD,DELETE,KEEP)\n"
                           f"//OUT DD DSN=OUT,{NEW}\n"
                           + say("no") + say("3", ",COND=EVEN") + say("4", ",COND=((0,EQ,B),ONLY)")
                           + "// IF B.ABEND THEN\n" + say("5") + "// ENDIF\n", rc=16, says="SST307A.*signal 9")
        self.assertEqual(printed.split(), b"1 2 3 4 5".split())
        self.assert_catalog({"IN": b"x"})
        self.assertEqual(self.job("//J JOB COND=(3,LT)\n// EXEC PGM=RC,PARM=40\n" + say("no"), rc=40), b"")

    def test_nothing_reaches_a_shell(self):
        self.install("P$X", 'printf "%s\\n" "$#" "$1"; cat')
        printed = self.job("//S$A EXEC PGM=P$X,PARM='`touch x`; $(touch y) ''q'' \\'\n"
                           "//A$B DD DSN=A$HOME,DISP=(,CATLG)\n"
                           "//SYSIN DD DATA,DLM=ZZ\n/*\n/**\n$(touch z) `id`\nZZ\n")
        self.assertEqual(printed, b"1\n`touch x`; $(touch y) 'q' \\\n/*\n/**\n$(touch z) `id`\n")
        self.assert_files("job.jcl", "job.sh", "bin/P$X", "cat/A$HOME")

    def test_an_at_sign_starts_names_and_no_file_of_arguments(self):
        self.job(f"//@J JOB\n//@S EXEC PGM=ICETOOL\n//@IN DD *\na\n//OUT DD DSN=&@N,{NEW}\n"
                 "//TOOLIN DD *\n COPY FROM(@IN) TO(OUT)\n", "--set", "@N=OUT", "--step=@S")
        self.assert_catalog({"OUT": cards("a")})

    def test_a_script_keeps_its_locks_and_its_paths_from_any_directory(self):
        self.write("cards/SYMNAMES", "FIRST,1,1,CH\n")
        self.write("job.jcl", f"//S EXEC SORT\n//SORTIN DD *\nb\na\n//SORTOUT DD DSN=OUT,{NEW}\n"
                   "//SYSIN DD *\n SORT FIELDS=(FIRST,A)\n")
        for lock in ("--enqueue=PAY", "--resource=TAPE:1/1"):
            locks = ("--lock-file=locks", lock)
            self.write("job.sh", self.step("jcl", "job.jcl", "--catalog=cat", "--dry-run", "--cards-dir=cards", "-Tbin",
                                           "--lock-wait=0", *locks).stdout)
            script = partial(subprocess.run, ["sh", "../job.sh"], cwd=self.directory / "cards", capture_output=True,
                             env=environment(self.directory, {}), timeout=TIMEOUT_SECONDS)
            holder = self.start("-e", "OPTION COPY", *locks)
            holder.stderr.readline()  # the listing starts once it has its locks
            self.assertIn(b"SST023A", script().stderr)
            self.finish(holder)
        self.assertEqual(script().returncode, 0)
        self.assert_catalog({"OUT": cards("a", "b")})

    def test_variable_records_reach_a_program_in_its_own_framing(self):
        self.dataset("V", with_rdw(b"AB"), "RECFM=VB,LRECL=9")
        self.install("SHOW", 'cat "$DD_IN"')
        text = "//S EXEC PGM=SHOW\n//IN DD DSN=V,DISP=SHR\n"
        self.assertEqual(self.job(text, "--program-filedata=gnucobol1"), b"\0\0\0\2AB")
        self.refused(text, "--program-filedata=TEXT", says="--program-filedata cannot be TEXT")

    def test_staging(self):
        self.install("P", 'cat "$DD_BOTH" "$DD_CARDS" "$DD_NONE" "$DD_VAR" >"$DD_OUT"; printf new >"$DD_LOG"\n'
                          'printf "\\0\\1\\0\\0w" >"$DD_REDO"; printf "1ab 0cd " >"$DD_PRINT"')
        self.dataset("A", "aa", "LRECL=2")
        self.dataset("B", "bb", "LRECL=2")
        self.dataset("LOG", "old")
        for name in ("V", "W"):
            self.dataset(name, with_rdw(b"v"), "RECFM=VB,LRECL=9")
        self.job("//S EXEC PGM=P\n//BOTH DD DSN=A,DISP=SHR\n// DD DSN=B,DISP=SHR\n//CARDS DD *\nc\n//NONE DD DUMMY\n"
                 "//VAR DD DSN=V,DISP=SHR\n//REDO DD DSN=W,DISP=OLD\n//LOG DD DSN=LOG,DISP=MOD\n"
                 f"//OUT DD DSN=OUT,{NEW}\n"
                 "//PRINT DD SYSOUT=A,DCB=(RECFM=FBA,LRECL=4)\n", "--spool=spool")
        self.assert_catalog({"A": b"aa", "B": b"bb", "LOG": b"oldnew", "V": with_rdw(b"v"), "W": with_rdw(b"w"),
                             "OUT": b"aabb" + cards("c") + b"\0\1\0\0v"})
        self.assertEqual(self.read("spool/JOB.001.S.PRINT.txt").split(), [b"1ab", b"0cd"])

    def cobol(self, name, text):
        source = self.write("program.cob", f"IDENTIFICATION DIVISION. PROGRAM-ID. {name}.\n{text}\n")
        subprocess.run(["cobc", "-x", "-free", "-o", f"bin/{name}", source], cwd=self.directory, check=True)
        source.unlink()

    def test_a_program_that_reads_under_disp_mod_is_refused(self):
        self.cobol("P", 'ENVIRONMENT DIVISION. INPUT-OUTPUT SECTION. FILE-CONTROL. SELECT F ASSIGN "LOG".\n'
                        "DATA DIVISION. FILE SECTION. FD F. 01 R PIC X. WORKING-STORAGE SECTION. 01 HOW PIC X.\n"
                        'PROCEDURE DIVISION. ACCEPT HOW FROM ARGUMENT-VALUE IF HOW = "R" OPEN INPUT F CLOSE F END-IF\n'
                        "OPEN EXTEND F WRITE R FROM HOW CLOSE F STOP RUN.")
        step = "//S EXEC PGM=P,PARM={}\n//LOG DD DSN=LOG,DISP=(MOD,CATLG),LRECL=1\n//I DD DSN=IN,DISP=(OLD,{})\n".format
        self.dataset("IN", "x")
        self.job(step("R", "KEEP") + step("W", "KEEP"))
        self.job(step("R", "DELETE"), rc=16, says="SST002A.*LOG.*DISP=MOD")
        self.assert_catalog({"IN": b"x", "LOG": b"RW"})

    def test_a_death_is_told_from_a_chosen_code(self):
        self.cobol("END1", """DATA DIVISION. WORKING-STORAGE SECTION. 01 W PIC X(4). 01 P USAGE POINTER VALUE NULL.
            LINKAGE SECTION. 01 L PIC X(4). PROCEDURE DIVISION. ACCEPT W FROM ARGUMENT-VALUE.
            IF W = "CALL" CALL "NOWHERE" END-IF IF W = "SEGV" SET ADDRESS OF L TO P MOVE "X" TO L END-IF
            DISPLAY "error: chosen" UPON SYSERR MOVE FUNCTION NUMVAL(W) TO RETURN-CODE STOP RUN.""")
        text = f"//S EXEC PGM=END1,PARM=%s\n//OUT DD DSN=OUT%s,{NEW}\n"
        for parm, rc, says in (("1", 1, "chosen"), ("11", 11, "chosen"), ("SEGV", 16, "ABEND S0C4: END1"),
                               ("CALL", 16, "ABEND U4038: END1 .*'NOWHERE' not found")):
            self.job(text % (parm, parm), "--spool=spool", rc=rc, says=says)
        self.assertIn(b"NOWHERE", self.read("spool/JOB.001.S.stderr.txt"))
        self.assert_catalog({"OUT1": b"", "OUT11": b""})

    def test_a_killed_job_takes_its_program_along_and_the_next_clears_up(self):
        self.dataset("G.G0001V00", "good\n")
        self.install("P", 'echo part >"$DD_OUT"; (kill -9 $PPID; sleep 30; touch survived) & wait')
        self.write("job.jcl", f"//A EXEC PGM=P\n//OUT DD DSN=G(+1),{NEW}\n//B EXEC PGM=IEFBR14\n")
        arguments = ("jcl", "job.jcl", "--catalog=cat", "--programs=bin", "-T.")
        self.step(*arguments, rc=-signal.SIGKILL)  # it returns once nothing holds its standard output
        self.assertIn(b"part\n", self.state().values())
        self.step(*arguments, "--step=B")
        self.assert_files("job.jcl", "bin/P", "cat/G.G0001V00")

    def test_a_programs_generation_is_as_private_as_the_last(self):
        self.write("cat/G.G0001V01", "secret\n").chmod(0o600)
        self.install("P", 'rm "$DD_OUT"; umask 0; cat "$DD_IN" >"$DD_OUT"')
        self.job(f"//A EXEC PGM=P\n//IN DD DSN=G(0),DISP=SHR\n//OUT DD DSN=G(+1),{NEW}\n")
        self.assertEqual((self.directory / "cat/G.G0002V00").stat().st_mode & 0o777, 0o600)
        self.assertEqual(self.read("cat/G.G0002V00"), b"secret\n")

    def test_an_update_is_noticed_when_size_and_time_stay(self):
        self.dataset("V", with_rdw(b"old"), "RECFM=VB,LRECL=9")
        self.install("P", 'cp -p "$DD_F" was; printf "\\0\\3\\0\\0new" >"$DD_F"; touch -r was "$DD_F"; rm was')
        self.job("//A EXEC PGM=P\n//F DD DSN=V,DISP=OLD\n")
        self.assert_catalog({"V": with_rdw(b"new")})

    def test_a_sortstep_within_a_program_does_not_wait_for_the_job(self):
        self.dataset("IN", "b\na\n")
        self.install("P", f'{self.program()} -q --lock-wait=0 -e "SORT FIELDS=(1,1,CH,A)" "SORTIN=$DD_F,DISP=OLD" '
                          '"SORTOUT=$DD_F,DISP=OLD"')
        self.job("//A EXEC PGM=P\n//F DD DSN=IN,DISP=OLD\n")
        self.assert_catalog({"IN": b"a\nb\n"})

    def test_records_of_sysin_become_lines(self):
        self.install("P", "cat")
        self.dataset("A", "ab  cd  ", "RECFM=FB,LRECL=4")
        self.dataset("E", "ab  ".encode("cp037"), "RECFM=FB,LRECL=4,CHARSET=IBM-037")
        for dd, lines in (("DSN=A,DISP=SHR", [b"ab", b"cd"]), ("DSN=E,DISP=SHR", [b"ab"]), ("*\né1", [b"\xe91"]),
                          ("*\nx\n// DD *\ny", [b"x", b"y"])):
            self.assertEqual([line.rstrip() for line in self.job(f"//A EXEC PGM=P\n//SYSIN DD {dd}\n").splitlines()],
                             lines)

    def test_what_is_written_with_advancing_fits_its_label(self):
        self.cobol("LISTER", """ENVIRONMENT DIVISION. INPUT-OUTPUT SECTION. FILE-CONTROL. SELECT O ASSIGN "OUT".
            DATA DIVISION. FILE SECTION. FD O. 01 R PIC X(3). PROCEDURE DIVISION. OPEN OUTPUT O
            WRITE R FROM " A" AFTER PAGE WRITE R FROM " B" AFTER 1 WRITE R FROM " C" AFTER 2
            WRITE R FROM " D" AFTER 0 WRITE R FROM " E" AFTER 5 CLOSE O STOP RUN.""")
        self.dataset("MORE", "1old", "RECFM=FBA,LRECL=4")
        dds = (f"DSN=ADV,{NEW},RECFM=FBA,LRECL=4", f"DSN=NOADV,{NEW},RECFM=FBA,LRECL=3", "DSN=MORE,DISP=MOD",
               f"DSN=PLAIN,{NEW},RECFM=FB,LRECL=3", "SYSOUT=*,RECFM=FBA,LRECL=4")
        printed = self.job("".join(f"// EXEC PGM=LISTER\n//OUT DD {dd}\n" for dd in dds))
        adv = b"1 A   B 0 C + D -   0 E "
        self.assert_catalog({"ADV": adv, "MORE": b"1old" + adv, "NOADV": b"1A  B 0C +D -  0E ",
                             "PLAIN": b" A  B  C  D  E "})
        self.assertEqual(printed.split(), adv.split())

    def test_a_job_holds_its_data_sets_until_a_signal_ends_it(self):
        self.install("P", 'echo part >"$DD_OUT"; exec sleep 60')
        self.write("job.jcl", f"//A EXEC PGM=P\n//OUT DD DSN=OUT,{NEW}\n//B EXEC PGM=IEFBR14,COND=EVEN\n"
                   f"//O DD DSN=O,{NEW}\n")
        process = self.start("jcl", "job.jcl", "--catalog=cat", "--programs=bin")
        while process.poll() is None and b"part\n" not in self.state().values():
            time.sleep(0.01)
        self.step("jcl", "job.jcl", "--catalog=cat", "--step=B", "--lock-wait=0", rc=16, says="cat/O")
        process.terminate()
        self.finish(process, rc=-signal.SIGTERM, says="ABEND\nB .*NOT RUN")
        self.assert_files("job.jcl", "bin/P")


class Idcams(JobTest):
    def test_generations_past_the_limit_roll_off_when_the_job_ends(self):
        self.job("//D EXEC PGM=IDCAMS\n DEF GDG(NAME(S) LIMIT(2) SCRATCH)\n DEF GDG(NAME(N) LIMIT(2))\n"
                 " DEF GDG(NAME(E) LIMIT(2) SCRATCH EMPTY)\n")
        for _ in range(3):
            self.job("//A EXEC PGM=IEFBR14\n" + "".join(f"//{g} DD DSN={g}(+1),{NEW},LRECL=1\n" for g in "SNE"))
        self.assert_catalog(dict.fromkeys(["S.G0002V00", "S.G0003V00", "N.G0002V00", "N.G0003V00", "E.G0003V00"], b""))
        self.assertIn("N.G0001V00.uncataloged", files_under(self.directory / "cat"))


class Library(JobTest):
    def setUp(self):
        super().setUp()
        self.write("jobs/a.jcl", "//A JOB\n//CUT EXEC SORT\n//SORTIN DD DSN=IN(0),DISP=SHR\n"
                   "//SORTOUT DD DSN=&&T,DISP=(,PASS)\n"
                   f"{COPY} OUTREC BUILD=(1,10)\n//USE EXEC PGM=SORT\n//SORTIN DD DSN=&&T,DISP=OLD\n"
                   "//SORTOUT DD DUMMY\n"
                   " SORT FIELDS=(9,4,CH,A)\n//PAY EXEC PGM=PAYROLL\n")
        self.write("jobs/b.jcl", "//B JOB\n//S EXEC SORTD\n//SORTIN DD DSN=IN(0),DISP=SHR\n//SORTOUT DD SYSOUT=*\n"
                   "//SYSIN DD DSN=CARDS(B),DISP=SHR\n")
        self.write("jobs/c.jcl", "//C JOB\n//S EXEC NOPROC\n//T EXEC PGM=ICETOOL\n//IN DD DUMMY\n//TOOLIN DD *\n"
                   " COUNT FROM(IN)\n COUNT FORM(IN)\n")

    def test_attributes_pass_from_step_to_step(self):
        done = self.step("check", "jobs", rc=16, says=r"(?s)ICE027A 0 jobs/a.jcl:11:15: .*SST344W.*SST304A.*c.jcl:7:")
        self.assertRegex(done.stdout.decode(), r"(?s)step CUT.SORT, PGM=SORT: clean.*1 PAYROLL.*"
                         r"Jobs +3: 0 clean, 1 with warnings, 2 with errors\n"
                         r"Sort steps +4: 1 clean, 1 with warnings, 2 with")

    def test_a_catalog_gives_cards_and_attributes(self):
        self.dataset("CARDS/B", " SORT FIELDS=(1,30,CH,A)\n")
        self.step("check", "jobs/b.jcl", "--catalog=cat")
        self.dataset("IN.G0003V00", "", "LRECL=20")
        self.step("check", "jobs/b.jcl", "--catalog=cat", rc=16, says="ICE027A")

    def test_what_is_missing_is_ranked_by_the_jobs_that_it_blocks(self):
        self.install("HERE", "")
        self.write("many.jcl", "//A JOB\n" + "// EXEC PGM=OFTEN\n// EXEC P1\n" * 3 + "// EXEC PGM=HERE\n"
                   + "//B JOB\n// EXEC PGM=WIDELY\n// EXEC P2\n// EXEC SKIP\n" * 2)
        arguments = ("check", "many.jcl", "--programs=bin", "--stub=SKIP")
        result = json.loads(self.step(*arguments, "--json", rc=16).stdout)
        self.assertEqual([job["name"] for job in result["jobs"]], ["A", "B", "B"])
        self.assertEqual([list(result["summary"][f"missing_{what}"].items()) for what in ("programs", "procedures")],
                         [[("WIDELY", 2), ("OFTEN", 1)], [("P2", 2), ("P1", 1)]])
        self.assertRegex(self.step(*arguments, rc=16).stdout.decode(), r"2 P2 +as in many.jcl, job B\n +1 P1")

    def test_cards_in_place_of_a_job(self):
        self.write("deck", " SORT FIELDS=(1,3,CH,A)\n")
        self.step("check", "deck", rc=16, says="SYSIN=FILE")

    def test_json(self):
        result = json.loads(self.step("check", "--json", "jobs/a.jcl", "jobs/b.jcl", "none.jcl", rc=16).stdout)
        self.assertEqual([job["return_code"] for job in result["jobs"]], [16, 4, 16])
        self.assertEqual(result["jobs"][0]["steps"][0]["plan"]["outputs"][0]["lrecl"], 10)
        self.assertEqual(result["summary"]["findings"], {"ICE027A": 1, "SST003A": 1, "SST344W": 1})
