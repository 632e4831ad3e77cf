"""Colour, prompts and the progress bar.  A step is held in a phase by a pipe that is not fed, or not read."""

import os
import re
import subprocess

import support
from terminal import Terminal

DATA = support.lines(b"%09d" % number for number in range(100_000))
COPY = ("-e", "OPTION COPY")
WRONG = ("-e", "SORT FIELDS=(1,1,CH,X)")


class Colour(support.StepTest):
    def messages(self, *arguments, **env):
        terminal = Terminal(self)
        self.start(*arguments, env=env, stderr=terminal.device, stdin=subprocess.DEVNULL)
        return terminal.read()

    def test_an_error_and_its_caret_are_red_whatever_the_command(self):
        for command in ("sort", "check"):
            text = self.messages(command, *WRONG)
            self.assertRegex(text, r"\x1b\[1;31mICE\d+A\x1b\[0m 0 ")
            self.assertRegex(text, r"\x1b\[1;31m +\^\x1b\[0m")
        for command in ("icetool", "copybook", "jcl"):
            self.assertIn("\x1b[1;31mSST001A", self.messages(command, "--nonsense"))

    def test_a_warning_is_magenta_and_information_is_plain(self):
        text = self.messages(*COPY, "SORTOTU=DUMMY")
        self.assertIn("\x1b[1;35mSST100W", text)
        self.assertIn("\nICE054I 0 RECORDS - IN: 0, OUT: 0\r\n", text)

    def test_colour_can_be_refused_and_changes_no_text(self):
        plain = re.sub(r"\x1b\[[\d;]+m", "", self.messages(*WRONG))
        self.assertEqual(self.messages(*WRONG, NO_COLOR="1"), plain)
        self.assertEqual(self.messages(*WRONG, TERM="dumb"), plain)
        self.assertIn("\x1b", self.messages(*WRONG, NO_COLOR=""))

    def test_a_listing_or_a_pipe_gets_none(self):
        self.messages(*WRONG, "SYSOUT=listing")
        self.assertRegex(self.read("listing"), rb"\A[^\x1b]*ICE\d+A[^\x1b]*\Z")
        self.assertNotIn("\x1b", self.step(*WRONG, rc=16).stderr)


class Attention(support.StepTest):
    def screen(self, *arguments, typed="", rc=0):
        terminal = Terminal(self)
        process = self.start(*arguments, env={"NO_COLOR": "1"}, stdin=terminal.device, stderr=terminal.device)
        if typed:
            terminal.read(until="Ctrl-D")
            terminal.type(typed + "\x04")
        lines = terminal.screen()
        self.finish(process, rc=rc)
        return lines

    def test_troubles_are_shown_although_the_listing_is_a_file(self):
        lines = self.screen(*WRONG, "SYSOUT=listing", rc=16)
        self.assertRegex(lines[0], r"^ICE\d+A ")
        self.assertEqual(self.read("listing").decode().splitlines(), [*lines, "ICE052I 0 END OF DFSORT"])
        self.assertEqual(self.screen(*COPY, "SORTIN=DUMMY,LRECL=1", "SYSOUT=listing", "--progress=never"), [])
        self.assertEqual(self.step(*WRONG, "SYSOUT=listing", rc=16).stderr, "")

    def test_a_job_shows_a_steps_error_once(self):
        for listing in ("SYSOUT=*", "DUMMY"):
            self.write("job.jcl", f"//S EXEC PGM=SORT\n//SYSOUT DD {listing}\n//SYSIN DD *\n {WRONG[1]}\n")
            lines = self.screen("jcl", "job.jcl", "--catalog=.", "--spool=spool", "--report=report", rc=16)
            self.assertEqual(sum(line.startswith("ICE016A") for line in lines), 1)
            self.assertIn(b"ICE016A", self.read("report"))

    def test_a_step_that_waits_for_the_keyboard_says_so(self):
        self.write("in", "a\n")
        self.assertEqual(self.screen("-q", "SORTIN=in", "SORTOUT=copy", typed=" OPTION COPY\n"),
                         ["sortstep: type SYSIN, and end it with Ctrl-D.", " OPTION COPY"])
        self.assertEqual(self.screen("-q", *COPY, "SORTOUT=typed", typed="a\n"),
                         ["sortstep: type SORTIN, and end it with Ctrl-D.", "a"])
        self.assertEqual((self.read("copy"), self.read("typed")), (b"a\n", b"a\n"))
        self.assertEqual(self.screen("check", *COPY), [])


class Bar(support.StepTest):
    def stalled(self, terminal, *arguments, phase):
        """Runs a step whose output is read only once the bar shows PHASE, and gives that bar."""
        self.write("in", DATA)
        os.mkfifo(self.directory / "out")
        process = self.start(*arguments, "SORTOUT=out", stderr=terminal.device)
        with open(self.directory / "out", "rb") as output:
            bar = re.search(f"\r({phase}.*?)\r", terminal.read(until=f"\r{phase}.*%.*\r"))[1]
            output.read()
        self.finish(process)
        (self.directory / "out").unlink()
        return bar

    def test_it_fits_the_terminal_and_leaves_no_trace(self):
        for columns, shape in ((120, r" MB/s  \[#+\.*\] *$"), (60, r" MB/s  \[[#.]{6,9}\]$"), (30, r"% .* left *$")):
            terminal = Terminal(self, columns)
            bar = self.stalled(terminal, *COPY, "SORTIN=in", phase="copying")
            self.assertLess(len(bar), columns)
            self.assertRegex(bar, shape)
            self.assertEqual([line for line in terminal.screen() if not re.fullmatch(r"ICE\d+I 0 [^%]*", line)], [])

    def test_a_join_has_a_phase_of_its_own(self):
        cards = ("JOINKEYS F1=A,FIELDS=(1,9,A)", "JOINKEYS F2=B,FIELDS=(1,9,A)", "REFORMAT FIELDS=(F1:1,9)")
        terminal = Terminal(self)
        self.stalled(terminal, *COPY, *(f"-e{card}" for card in cards), "A=in", "B=in", phase="joining")
        self.assertNotIn("writing", terminal.read())

    def test_records_on_the_screen_are_not_mixed_with_it(self):
        shared, witness = Terminal(self), Terminal(self)
        process = self.start(*COPY, stdout=shared.device, stderr=shared.device)
        process.stdin.write(DATA[:60_000])
        process.stdin.flush()
        shared.read(until="000005999")
        process.stdin.write(DATA[60_000:70_000])
        process.stdin.flush()
        shared.read(until="000006999")
        # A later step's second bar shows that this one's would be due.
        self.start(*COPY, "--progress", stderr=witness.device)
        witness.read(until="(?s)copying.*copying")
        process.stdin.close()
        self.assertNotIn("copying", shared.read())

    def test_running_out_of_data_erases_it_before_the_error(self):
        terminal = Terminal(self)
        process = self.start("-q", "--progress", *COPY, "SORTIN=-,LRECL=10,FILEDATA=BINARY", "SORTOUT=out",
                             env={"NO_COLOR": "1"}, stderr=terminal.device)
        terminal.read(until="copying")
        self.finish(process, "short", rc=16)
        self.assertRegex(terminal.read(), r"\r {79}\r\w{3}\d{3}A 0 ")
