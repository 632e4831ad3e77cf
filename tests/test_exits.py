"""E15 and E35 exits, and modules as programs, that cc and cobc compile."""

import os
import random
import shutil
import signal
import subprocess
import tempfile
import time
import unittest
from pathlib import Path

from support import EBCDIC, EMULATED, TIMEOUT_SECONDS, StepTest, with_rdw
from test_jcl import JobTest

# Does what the first byte of each record says, and notes every call in the file of the DD CALLS.
OBEY = r"""
#include <arpa/inet.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

int OBEY(unsigned *flag, char *record, char *returned, char *held, void *unused, unsigned *length,
         unsigned *returned_length, unsigned *held_length, void *area_length, char *area)
{
    static FILE *calls;
    static int inserted, ended;
    calls = calls ? calls : fopen(getenv("DD_CALLS") ? getenv("DD_CALLS") : "/dev/null", "w");
    fprintf(calls, "%u %.8s\n", ntohl(*flag), ntohl(*flag) == 8 ? "" : record);
    *returned_length = htonl(8);
    if (ntohl(*flag) == 8)
        return ended++ ? 8 : (memcpy(returned, "trailer!", 8), 12);
    memcpy(returned, record, 8);
    switch (*record) {
    case 'D': return 4;
    case 'I': *returned = 'i'; return ++inserted % 3 ? 12 : 0;
    case 'M': *returned = 'm'; return ++inserted % 20000 ? 12 : 4;
    case 'R': *returned = 'r'; return 20;
    case 'S': *held = 's'; return 4;
    case 'W': *record = 'w'; return 0;
    case 'L': return 8;
    case 'Q': return 16;
    case 'B': return 24;
    case 'G': *returned_length = htonl(99); return 20;
    case 'X': exit(0);
    case 'K': abort();
    case 'P': printf("%d\n", getpid()); fflush(stdout); pause();
    }
    return 0;
}
"""

EXIT = """
DATA DIVISION. {files} WORKING-STORAGE SECTION. 01 CODE-1 PIC S9(9) COMP VALUE 42. 01 BAD PIC X BASED.
LINKAGE SECTION. 01 FLAGS PIC 9(8) BINARY. 01 REC PIC X(8). 01 BACK PIC X(20). 01 HELD PIC X(8). 01 UNUSED PIC X.
01 REC-LEN PIC 9(8) BINARY. 01 BACK-LEN PIC 9(8) BINARY. 01 HELD-LEN PIC 9(8) BINARY.
01 AREA-LEN PIC 9(4) BINARY. 01 EXITAREA PIC X(256).
PROCEDURE DIVISION USING FLAGS REC BACK HELD UNUSED REC-LEN BACK-LEN HELD-LEN AREA-LEN EXITAREA.
{body} GOBACK.
"""
COBOL = {
    "LEAVE#1": EXIT.format(files="", body="""
        MOVE 0 TO RETURN-CODE
        IF FLAGS = 0 AND (AREA-LEN NOT = 256 OR EXITAREA NOT = SPACES) MOVE 16 TO RETURN-CODE END-IF
        IF FLAGS = 8 MOVE 'LEFT' TO EXITAREA MOVE 4 TO AREA-LEN MOVE 8 TO RETURN-CODE END-IF"""),
    "APPEND": EXIT.format(files="", body="""
        MOVE 8 TO RETURN-CODE
        IF FLAGS NOT = 8 STRING REC(1:REC-LEN) EXITAREA(1:AREA-LEN) DELIMITED SIZE INTO BACK
            COMPUTE BACK-LEN = REC-LEN + AREA-LEN MOVE 20 TO RETURN-CODE END-IF"""),
    "SINK": "ENVIRONMENT DIVISION. INPUT-OUTPUT SECTION. FILE-CONTROL. SELECT OWN ASSIGN TO 'OWN'." + EXIT.format(
        files="FILE SECTION. FD OWN. 01 OWN-REC PIC X(8).", body="""
        IF FLAGS = 0 OPEN OUTPUT OWN DISPLAY 'OPENED' END-IF
        IF FLAGS = 8 MOVE 8 TO RETURN-CODE ELSE WRITE OWN-REC FROM REC MOVE 4 TO RETURN-CODE END-IF"""),
    "MISHAP": EXIT.format(files="", body="""
        EVALUATE REC WHEN 'STOP' STOP RUN WHEN 'CALL' CALL 'NOSUCH' WHEN 'CRASH' MOVE 'X' TO BAD
            WHEN 'ABEND' CALL 'CEE3ABD' USING CODE-1 CODE-1 WHEN 'SUB' CALL 'HELPER' END-EVALUATE
        IF FLAGS = 8 MOVE 8 TO RETURN-CODE END-IF"""),
    "HELPER": "PROCEDURE DIVISION. MOVE 4 TO RETURN-CODE GOBACK.",
    "DAYEND": """
        DATA DIVISION. WORKING-STORAGE SECTION. 01 CODE-1 PIC S9(9) COMP VALUE 999. 01 BAD PIC X BASED.
        LINKAGE SECTION. 01 PARM. 05 LEN PIC S9(4) COMP. 05 WORD PIC X(5). 05 FIGURE PIC 9(4).
        PROCEDURE DIVISION USING PARM.
        IF LEN = 0 DISPLAY 'NONE' GOBACK END-IF
        EVALUATE WORD WHEN 'BACK' MOVE FIGURE TO RETURN-CODE WHEN 'STOP' MOVE FIGURE TO RETURN-CODE STOP RUN
            WHEN 'ABEND' CALL 'CEE3ABD' USING CODE-1 CODE-1 WHEN 'BARE' CALL 'CEE3ABD'
            WHEN 'CALL' CALL 'NOSUCH' WHEN 'CRASH' MOVE 'X' TO BAD WHEN OTHER DISPLAY '[' PARM(3:LEN) ']' END-EVALUATE
        GOBACK.""",
}


def compile_modules(test_class, names):
    directory = Path(tempfile.mkdtemp(prefix="sortstep-modules-"))
    test_class.addClassCleanup(shutil.rmtree, directory)
    for name in names:
        if name == "OBEY":
            (directory / "source.c").write_text(OBEY)
            command = ["cc", "-shared", "-fPIC", "source.c"]
        else:
            (directory / "source.cbl").write_text(f"IDENTIFICATION DIVISION. PROGRAM-ID. '{name}'.\n{COBOL[name]}\n")
            command = ["cobc", "-free", "-m", "source.cbl"]
        subprocess.run([*command, "-o", f"{name}.so"], cwd=directory, check=True, capture_output=True)
    return directory


def fixed(*words):
    return "".join(word.ljust(8) for word in words).encode()


def obeyed(records, is_e35, wanted=None, passes=lambda record: True):
    """What OBEY makes of RECORDS, the calls that it gets, and how many it is done with, inserts and deletes."""
    out, calls, inserts, deletes, taken, turn, left = [], [], 0, 0, 0, 0, False
    accepted = []

    def keep(record):
        out.append(record)
        accepted.extend([record] if passes(record) else [])

    while taken < len(records) and len(accepted) != wanted:
        record = records[taken]
        calls += [] if left else [f"{4 if calls else 0} {record}"]
        action = "" if left else record[0]
        turn += action == "I"
        if action == "I" and turn % 3:
            keep("i" + record[1:])
            inserts += 1
            continue
        taken += 1
        left |= action == "L"
        if action == "S" and is_e35 and out:
            out[-1] = accepted[-1] = "s" + out[-1][1:]
        if action in ("D", "S"):
            deletes += 1
        else:
            keep("r" + record[1:] if action == "R" else record)
    if not left:
        calls.append("8 ")
    if not left and len(accepted) != wanted:
        keep("trailer!")
        inserts += 1
        calls += [] if len(accepted) == wanted else ["8 "]
    return accepted, calls, taken, inserts, deletes + len(out) - len(accepted)


@unittest.skipIf(EMULATED, "the modules would be for another processor")
class ExitTest(StepTest):
    MODULES = ("OBEY",)

    @classmethod
    def setUpClass(cls):
        cls.modules = compile_modules(cls, cls.MODULES)

    def sort(self, cards, *arguments, **more):
        self.write("cards", "".join(f" {card}\n" for card in cards.splitlines()))
        return self.step(f"--programs={self.modules}", "--no-sync", "SYSIN=cards", *arguments, **more)

    def fails(self, cards, data, says, *arguments, attributes="LRECL=8"):
        self.write("in", data)
        self.write("out", "old")
        self.sort(cards, f"SORTIN=in,{attributes}", "SORTOUT=out", *arguments, rc=16, says=says)
        self.assertEqual(self.read("out"), b"old")
        self.assert_files("in", "out", "cards")


class Links(ExitTest):
    def test_one_module_may_hold_both_exits(self):
        self.write("both.c", "".join(f"int {name}(char *flags) {{ return flags[3] & 8; }}\n" for name in ("IN", "OUT")))
        subprocess.run(["cc", "-shared", "-fPIC", "both.c", "-o", self.modules / "IN.so"], cwd=self.directory,
                       check=True)
        (self.modules / "OUT.so").symlink_to("IN.so")
        self.write("in", fixed("b", "a"))
        self.sort("SORT FIELDS=(1,1,CH,A)\nMODS E15=(IN,9,,C),E35=(OUT,9,,C)", "SORTIN=in,LRECL=8", "SORTOUT=out")
        self.assertEqual(self.read("out"), fixed("a", "b"))


class Codes(ExitTest):
    def test_random_steps_give_the_records_calls_and_counts_of_a_plain_loop(self):
        for seed in range(36):
            with self.subTest(seed=seed):
                rng = random.Random(seed)
                count, point, variable = rng.choice([0, 1, 40, 40, 40_000]), rng.choice(["E15", "E35"]), seed % 2
                actions = "ADIRSW" + ("L" if rng.random() < 0.2 and count < 100 else "")
                records = [f"{rng.choice(actions)}{rng.randrange(10**7):07}" for _ in range(count)]
                skipped, stopaft = rng.choice([0, 3]), rng.choice([None, 1, count // 2 + 1, 10**6])
                sorts, omits = rng.random() < 0.5, rng.random() < 0.5
                start = 5 if variable else 1
                cards = [f"MODS {point}=(OBEY,0,,C)", f"SORT FIELDS={f'({start + 1},7,CH,A)' if sorts else 'COPY'}",
                         f"OPTION SKIPREC={skipped},STOPAFT={stopaft if stopaft and point == 'E15' else 0}",
                         f"OMIT COND=({start + 7},1,CH,EQ,C'7')" if omits else ""]

                def passes(record):
                    return not (omits and record[7] == "7")

                def ordered(records):
                    return sorted(records, key=lambda record: record[1:]) if sorts else records

                if point == "E15":
                    out, calls, taken, inserts, deletes = obeyed(records[skipped:], False, stopaft, passes)
                    out, read = ordered(out), min(skipped, count) + taken
                else:
                    shown = ordered([record for record in records[skipped:] if passes(record)])
                    out, calls, _, inserts, deletes = obeyed(shown, True)
                    read, deletes = count, deletes + len(records[skipped:]) - len(shown)
                frame = with_rdw if variable else bytes
                self.write("in", b"".join(frame(record.encode()) for record in records))
                self.sort("\n".join(filter(None, cards)), f"SORTIN=in,{'RECFM=VB,LRECL=12' if variable else 'LRECL=8'}",
                          "SORTOUT=out", "CALLS=calls", f"--threads={rng.choice([1, 3])}",
                          f"--memory={rng.choice([10, 100])}M",
                          says=f"INSERT {inserts}, DELETE {deletes + min(skipped, count)}\n"
                               f".*IN: {read}, OUT: {len(out)}\n")
                self.assert_bytes(self.read("out"), b"".join(frame(record.encode()) for record in out))
                self.assert_bytes(self.read("calls"), "".join(call + "\n" for call in calls).encode(), "the calls")

    def test_one_record_may_bring_more_inserts_than_a_batch_holds(self):
        self.write("in", fixed("A", "M", "Z"))
        for point in ("E15", "E35"):
            self.sort(f"OPTION COPY\nMODS {point}=(OBEY,0,,C)", "SORTIN=in,LRECL=8", "SORTOUT=out")
            self.assert_bytes(self.read("out"), fixed("A", *["m"] * 19_999, "Z", "trailer!"))

    def test_records_come_back_at_l2_and_l3_and_lines_are_padded(self):
        self.write("in", "R1\nA2345678\n")
        self.sort("RECORD LENGTH=(8,4,6)\nSORT FIELDS=(2,1,CH,D)\nMODS E15=(OBEY,0,,C),E35=(OBEY,0,,C)",
                  "SORTIN=in,FILEDATA=TEXT", "SORTOUT=out,FILEDATA=BINARY")
        self.assertEqual(self.read("out"), b"trai  A234  r1    ")

    def test_e15_may_supply_all_the_records(self):
        self.sort("OPTION COPY\nRECORD TYPE=V,LENGTH=(,20)\nMODS E15=(OBEY,0),HILEVEL=YES", "SORTOUT=out",
                  says="INSERT 1, DELETE 0\n.*IN: 0, OUT: 1")
        self.assertEqual(self.read("out"), with_rdw(b"trailer!"))
        self.sort("OPTION COPY\nMODS E15=(OBEY,0,,C)", "SORTOUT=out", rc=16, says="ICE023A")

    def test_with_no_output_e35_may_only_delete(self):
        cards = "SORT FIELDS=(1,1,CH,A)\nMODS E35=(OBEY,0,,C)\n"
        for words, option, rc, says in [("D A", "", 16, r"ICE071A .*record 2: .*E35 RC=0 .* 4, 8 or 16"),
                                        ("D D", "", 16, "ICE071A .*RC=12 .* 8 or 16"),
                                        ("D A R", "EXITCK=WEAK", 0, "ICE192I(.*\n)+.*DELETE 3\n.*IN: 3, OUT: 0"),
                                        ("D L Z", "", 16, "ICE025A"), ("D L Z", "NOCHECK", 0, "IN: 3, OUT: 0")]:
            self.write("in", fixed(*words.split()))
            self.sort(cards + (option and f"OPTION {option}"), "SORTIN=in,LRECL=8", rc=rc, says=says)

    def test_an_exit_that_fails_names_its_record_and_leaves_the_old_output(self):
        for point in ("E15", "E35"):
            cards = f"SORT FIELDS=(2,1,CH,A)\nMODS {point}=(OBEY,0,,C)"
            for word, says in [("Q", "SST070A"), ("B", "ICE071A"), ("X", "SST071A"), ("K", "SST071A")]:
                self.fails(cards, fixed("A9", word + "0", "A5"), f"{says} . SORTIN .in. record 2: .*{point}")
            self.fails(f"OPTION COPY\nMODS {point}=(OBEY,0,,C)", with_rdw(b"G"),
                       f"ICE217A .*103 BYTE .* 12 BYTE MAXIMUM FOR {point}", attributes="RECFM=VB,LRECL=12")

    def test_a_module_that_cannot_be_loaded_is_named(self):
        (self.modules / "TEXT.so").write_text("no module")
        shutil.copy(self.modules / "OBEY.so", self.modules / "time.so")
        for name, says in [("NONE", "EXIT NONE NOT FOUND"), ("TEXT", "cannot be loaded"),
                           ("TIME", "has no PROGRAM-ID")]:
            self.fails(f"OPTION COPY\nMODS E35=({name},0,,C)", fixed("A"), f"ICE070A .*{says}")

    def test_a_step_that_is_killed_leaves_no_child(self):
        self.write("in", fixed("P"))
        for number in (signal.SIGKILL, signal.SIGTERM):
            step = self.start(f"--programs={self.modules}", "-q", "-e", "OPTION COPY", "-e", "MODS E15=(OBEY,0,,C)",
                              "SORTIN=in,LRECL=8", "SORTOUT=out")
            child = int(step.stderr.readline())
            step.send_signal(number)
            self.finish(step, rc=-number)  # which waits until nobody holds its standard error
            deadline = time.monotonic() + TIMEOUT_SECONDS
            while is_running(child):
                self.assertLess(time.monotonic(), deadline)
                time.sleep(0.01)
            self.assert_files("in")

    def test_ebcdic_data_needs_the_code_page_of_the_exit(self):
        cards, data = "OPTION COPY\nMODS E15=(OBEY,0,,C)", "ABCDEFGH".encode(EBCDIC)
        self.fails(cards, data, "SST072A .*\n(.*\n)*.*--program-charset IBM-037", "--charset=IBM-037")
        self.fails(cards, data, "SST072A .*written for IBM-273", "--charset=IBM-037", "--program-charset=IBM-273")
        self.fails(cards, fixed("A"), "SST072A .*written for ebcdic", "--program-charset=ebcdic")
        self.write("in", data)
        self.sort(cards, "SORTIN=in,LRECL=8,CHARSET=IBM-037", "SORTOUT=out", "--program-charset=ebcdic")
        self.assertEqual(self.read("out"), data + b"trailer!")

    def test_a_file_that_the_exit_would_misread_or_empty_is_refused(self):
        for dds in (["CALLS=in,DISP=MOD"], ["CALLS=in", "CALLS=in"], ["CALLS=in,RECFM=VB,LRECL=9"]):
            self.fails("OPTION COPY\nMODS E15=(OBEY,0,,C)", fixed("A"), "SST002A .*CALLS", *dds)
            self.assertEqual(self.read("in"), fixed("A"))

    def test_exits_are_refused_where_records_would_come_again_or_apart(self):
        cards = "SORT FIELDS=(1,1,CH,A)\nMODS E15=(OBEY,0,,C)"
        self.fails(cards, fixed("A"), "SST002A .*--checkpoint", "--checkpoint=saved")
        self.step("batch", "plan", "parts", "--parts=2", "--key=1,1,CH", f"--programs={self.modules}", "SYSIN=cards",
                  "SORTIN=in,LRECL=8", "SORTOUT=out", rc=16, says="SST401A .*MODS")

    def test_a_merge_calls_only_e35(self):
        self.write("a", fixed("R1", "A3"))
        self.write("b", fixed("D2"))
        self.sort("MERGE FIELDS=(2,1,CH,A)\nMODS E15=(NONE,0,,C),E35=(OBEY,0)", "--parm=E35=COB", "SORTIN01=a,LRECL=8",
                  "SORTIN02=b,LRECL=8", "SORTOUT=out")
        self.assertEqual(self.read("out"), fixed("r1", "A3", "trailer!"))

    def test_each_task_of_a_join_has_exits_of_its_own(self):
        self.write("a", fixed("R1", "D2", "A3"))
        self.write("b", fixed("A1", "A2", "R3"))
        self.write("e15", " MODS E15=(OBEY,0,,C)\n")
        self.sort("JOINKEYS F1=A,FIELDS=(2,1,A)\nJOINKEYS F2=B,FIELDS=(2,1,A)\nREFORMAT FIELDS=(F1:1,4,F2:1,4)\n"
                  "OPTION COPY\nMODS E35=(OBEY,0,,C)", "A=a,LRECL=8", "B=b,LRECL=8",
                  "JNF1CNTL=e15", "JNF2CNTL=e15", "SORTOUT=out")
        self.assertEqual(self.read("out"), fixed("r1  A1", "A3  r3", "traitrai", "trailer!"))

    def test_icetool_calls_them_afresh_for_each_operator(self):
        self.write("in", fixed("R1", "D2"))
        self.write("e15", " MODS E15=(OBEY,0,,C)\n")
        self.write("e35", " MODS E35=(OBEY,0,,C)\n")
        dds = (f"--programs={self.modules}", "IN=in,LRECL=8", "A=a", "B=b", "EX15CNTL=e15", "EX35CNTL=e35")
        self.step("icetool", *dds, "-e", "COPY FROM(IN) TO(A) USING(EX35)",
                  "-e", "SELECT FROM(IN) TO(B) ON(1,1,CH) FIRST USING(EX15)")
        self.assertEqual([self.read("a"), self.read("b")], [fixed("r1", "trailer!")] * 2)
        told = self.step("icetool", *dds, "-e", "SELECT FROM(IN) TO(B) ON(1,1,CH) FIRST USING(EX35)", rc=12)
        self.assertRegex(told.stdout.decode() + told.stderr, "ICE653A .*MODS")


def is_running(process):
    try:
        return Path(f"/proc/{process}/stat").read_text().split()[2] != "Z"
    except (FileNotFoundError, ProcessLookupError):
        return False


class Cobol(ExitTest):
    MODULES = ("LEAVE#1", "APPEND", "SINK", "MISHAP", "HELPER")

    def test_e35_gets_the_area_that_e15_left_and_lengths_without_the_rdw(self):
        self.write("in", with_rdw(b"BBB") + with_rdw(b"A") + with_rdw(b"C"))
        self.sort("SORT FIELDS=(5,1,CH,A)\nOPTION STOPAFT=2\nMODS E15=(LEAVE#1,0,,C),E35=(APPEND,0,,C)",
                  "SORTIN=in,RECFM=VB,LRECL=8", "SORTOUT=out,LRECL=12")
        self.assertEqual(self.read("out"), with_rdw(b"ALEFT") + with_rdw(b"BBBLEFT"))

    def test_a_file_that_the_exit_leaves_open_is_closed_and_display_stays_out_of_the_records(self):
        self.write("in", fixed("B", "A"))
        told = self.sort("SORT FIELDS=(1,1,CH,A)\nMODS E35=(SINK,0,,C)", "SORTIN=in,LRECL=8", "SORTOUT=-",
                         "OWN=own", says="OPENED")
        self.assertEqual((self.read("own"), told.stdout), (fixed("A", "B"), b""))
        self.assertNotIn("SST100W", told.stderr)

    def test_every_way_to_end_the_run_fails_the_step(self):
        for word, says in [("STOP", "stopped the run(.*\n)+.*GOBACK"), ("CALL", "met a runtime error: .*NOSUCH"),
                           ("CRASH", "was ended by signal 11"), ("ABEND", "asked for the abend U0042")]:
            self.fails("OPTION COPY\nMODS E15=(MISHAP,0,,C)", fixed("A", word),
                       f"SST071A .*record 2: the E15 exit MISHAP {says}")

    def test_a_subprogram_is_found_beside_the_exit(self):
        self.write("in", fixed("A", "SUB"))
        self.sort("OPTION COPY\nMODS E15=(MISHAP,0,,C)", "SORTIN=in,LRECL=8", "SORTOUT=out")
        self.assertEqual(self.read("out"), fixed("A"))


@unittest.skipIf(EMULATED, "the modules would be for another processor")
class InJobs(JobTest):
    @classmethod
    def setUpClass(cls):
        cls.modules = compile_modules(cls, ("DAYEND", "SINK", "MISHAP", "OBEY"))

    def setUp(self):
        super().setUp()
        for module in self.modules.glob("*.so"):
            os.symlink(module, self.directory / "bin" / module.name)

    def test_a_module_gets_its_parm_behind_a_halfword(self):
        self.assertEqual(self.job("//J JOB\n//A EXEC PGM=DAYEND,PARM='IT''S 5'\n//SYSOUT DD SYSOUT=*\n"
                                  "//B EXEC PGM=DAYEND\n//SYSOUT DD SYSOUT=*\n"), b"[IT'S 5]\nNONE\n")

    def test_any_return_code_survives_and_is_no_abend(self):
        for how, code, rc in [("BACK", 1, 1), ("STOP", 1, 1), ("STOP", 11, 11), ("BACK", 256, 255),
                              ("STOP", 3000, 255)]:
            printed = self.job(f"//J JOB\n//A EXEC PGM=DAYEND,PARM='{how} {code:04}'\n// IF (A.RC = {code}) THEN\n"
                               "//B EXEC PGM=DAYEND\n//SYSOUT DD SYSOUT=*\n// ENDIF\n", rc=rc)
            self.assertEqual(printed, b"NONE\n")

    def test_an_abend_takes_the_abnormal_disposition(self):
        for word, says in [("ABEND", "ABEND U0999"), ("BARE", "ABEND: DAYEND"), ("CALL", "ABEND U4038.*NOSUCH"),
                           ("CRASH", "ABEND S0C4")]:
            self.job(f"//J JOB\n//A EXEC PGM=DAYEND,PARM={word}\n//X DD DSN=HALF,DISP=(NEW,CATLG,DELETE)\n",
                     rc=16, says=says)
            self.assertEqual(os.listdir(self.directory / "cat"), [])

    def test_an_exit_writes_a_data_set_of_its_step(self):
        self.dataset("IN", fixed("B", "A"), "RECFM=FB,LRECL=8")
        printed = self.job("//J JOB\n//A EXEC PGM=SORT,PARM='MSGDDN=SORTMSG'\n//SORTMSG DD DUMMY\n"
                           "//SYSOUT DD SYSOUT=*\n//SORTIN DD DSN=IN,DISP=SHR\n"
                           "//OWN DD DSN=OWN,DISP=(NEW,CATLG),RECFM=FB,LRECL=8\n"
                           "//SYSIN DD *\n SORT FIELDS=(1,1,CH,A)\n MODS E35=(SINK,4096,STEPLIB,C)\n")
        self.assertEqual((printed, self.read("cat/OWN")), (b"OPENED\n", fixed("A", "B")))
        self.assertIn(b"LRECL=8", self.read("cat/OWN.dcb"))

    def test_a_data_set_that_the_exit_would_empty_is_refused(self):
        self.dataset("OWN", fixed("A"), "RECFM=FB,LRECL=8")
        self.job("//J JOB\n//A EXEC PGM=SORT\n//SORTIN DD DSN=OWN,DISP=SHR\n//OWN DD DSN=OWN,DISP=MOD\n"
                 "//SYSIN DD *\n OPTION COPY\n MODS E35=(SINK,0,,C)\n", rc=16, says="SST002A .*OWN .*DISP=MOD")
        self.assertEqual(self.read("cat/OWN"), fixed("A"))

    def test_an_e35_that_leaves_early_is_no_abend(self):
        self.dataset("IN", fixed("D", "L", "Z"), "RECFM=FB,LRECL=8")
        printed = self.job("//J JOB\n//A EXEC PGM=SORT\n//SORTIN DD DSN=IN,DISP=SHR\n"
                           "//SYSIN DD *\n SORT FIELDS=(1,1,CH,A)\n MODS E35=(OBEY,0,,C)\n"
                           "// IF (A.RC = 16) THEN\n//B EXEC PGM=DAYEND\n//SYSOUT DD SYSOUT=*\n// ENDIF\n",
                           rc=16, says="ICE025A .*record 2")
        self.assertEqual(printed, b"NONE\n")

    def test_an_exit_that_crashes_is_an_abend(self):
        self.dataset("IN", fixed("CRASH"), "RECFM=FB,LRECL=8")
        self.job("//J JOB\n//A EXEC PGM=SORT\n//SYSOUT DD DUMMY\n//SORTIN DD DSN=IN,DISP=SHR\n"
                 "//SORTOUT DD DSN=OUT,DISP=(NEW,CATLG,DELETE)\n//SYSIN DD *\n OPTION COPY\n MODS E15=(MISHAP,0,,C)\n"
                 "//B EXEC PGM=IEFBR14\n//X DD DSN=IN,DISP=(OLD,DELETE)\n", rc=16, says="ABEND")
        self.assertEqual(sorted(os.listdir(self.directory / "cat")), ["IN", "IN.dcb"])
