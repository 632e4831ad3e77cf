"""Makes the first call go wrong, then the second, and so on, in each scenario.

A run ends right, or says why it did not and leaves the old outputs.  Unless support.WHOLE is set, a few calls of
each name stand for the rest.  SORTSTEP_TEST_RUNS sets the most runs of one sweep."""

import collections
import json
import os
import random
import re
import signal
import time

from faulty import ALLOCATING, FILE_CALLS, KEPT, MOVING, NOTES, OPENING, WRITING
from faulty import Fault, FaultTest, failing, signalling
from scenarios import LABEL, SCENARIOS, SORT, Scenario
from support import WHOLE

FAILURES = {"EIO": failing(FILE_CALLS, "EIO"), "ENOSPC": failing(WRITING, "ENOSPC"),
            "EMFILE": failing(OPENING, "EMFILE"), "ENOMEM": failing(ALLOCATING, "ENOMEM")}
NUISANCES = {"EAGAIN": failing("pthread_create", "EAGAIN"), "EINTR": failing(f"{MOVING} poll fsync", "EINTR"),
             "short": Fault(MOVING, "short 0")}
SCRATCH = r".*/sortstep-(job-)?\w{6}/"
MOST_RUNS = int(os.environ.get("SORTSTEP_TEST_RUNS", 1_000_000 if WHOLE else 12))


def shape(value):
    """Of a report, whose figures vary."""
    if isinstance(value, dict):
        return {name: shape(member) for name, member in value.items()}
    return [shape(item) for item in value] if isinstance(value, list) else type(value)


class Sweeps:
    def setUp(self):
        super().setUp()
        self.stage(self.scenario)
        self.rng = random.Random(self.id())

    def choose(self, faults, stays):
        """The sample takes turns among the names of calls, so that a rename is as likely as a read."""
        by_name = collections.defaultdict(list)
        for kind, fault in faults.items():
            for at, call in enumerate(self.run_with(fault).calls, 1):
                if call not in ("pread", "pwrite") or self.rng.randrange(self.scenario.stride) == 0:
                    by_name[call] += [(kind, fault._replace(at=at, stays=stay)) for stay in stays]
        turns = [(turn, self.rng.random(), choice) for choices in by_name.values()
                 for turn, choice in enumerate(self.rng.sample(choices, len(choices)))]
        return [choice for _, _, choice in sorted(turns)[:MOST_RUNS]]

    def sweep(self, faults, judge, stays=(False, True)):
        counts = collections.Counter()
        for kind, fault in self.choose(faults, stays):
            run = self.run_with(fault)
            counts[kind] += bool(run.hit)
            with self.subTest(f"{kind} at {fault.at}{'+' * fault.stays}, in {run.hit}: {run.rc}\n{run.messages}"):
                self.assertNotRegex(run.messages, "LEAK|Sanitizer")
                judge(run)
        self.assertGreater(counts.total(), 0)
        if WHOLE:
            print(f"{self.id()}: {dict(counts)}", flush=True)

    def assert_right(self, run):
        self.assertEqual((run.rc, self.replaced(run)), (0, self.outputs))
        self.assert_tidy(run)
        if "report" in self.new and "SST111W" not in run.messages:
            varying = {"messages": 0} | ({"peak_memory_bytes": 0} if run.hit & {"open", "read"} else {})  # from /proc
            got, right = (shape(json.loads(files["report"]) | varying) for files in (run.files, self.new))
            self.assertEqual(got, right)

    def assert_tidy(self, run):
        if not run.hit & {"unlink", "remove"}:
            walk_failed = run.hit & {"lstat", "opendir", "readdir"}  # so a directory could not be removed
            run = run._replace(files={name: data for name, data in run.files.items()
                                      if not (walk_failed and re.search(r"sortstep-(job-)?\w{6}/", name))})
            labels = {"listing.dcb"} if "stat" in run.hit else set()  # one that may be there is written anew
            self.assertEqual(self.strays(run) - labels, set())

    def assert_whole_steps(self, run):
        done = " ".join(self.replaced(run))
        self.assertIn(done, [" ".join(self.scenario.steps[:count]) for count in range(len(self.scenario.steps) + 1)])
        return done

    def assert_right_or_clean(self, run):
        if run.rc == 0:
            self.assertTrue("fsync" not in run.hit or "SST111W" in run.messages, "a failed flush went unnoticed")
            return self.assert_right(run)
        messages = run.messages + b"".join(run.files.get(name, b"") for name in NOTES).decode()
        self.assertIn(run.rc, (8, 12, 16))
        run = self.opened(run) if "unlink" in run.hit or "until the next step" in messages else run
        self.assertRegex(messages, r"(ICE|SST)\d{3}A ")
        self.assert_tidy(run)
        if re.search(f"could not be put back.*\\((?!{KEPT}|{SCRATCH})", messages):
            self.assertTrue(self.replaced(run, in_order=False))  # a job deletes the new data sets among them
            self.assertTrue(self.scenario.nfs or sum(call[0] == "!" for call in run.calls) > 1)
        elif self.assert_whole_steps(run):
            self.assertGreater(len(self.scenario.steps), 1, "a step that failed replaced its outputs")
        else:
            self.assert_resumes(run)

    def assert_resumes(self, run):
        if any(name.startswith(KEPT) for name in run.files) and not self.replaced(run):
            rerun = self.run_with(Fault(""), reset=False, first=run.reached)
            self.assertEqual((rerun.rc, self.replaced(rerun)), (0, self.outputs), rerun.messages)

    def assert_killed(self, run):
        """A rerun clears the hidden files that are left.  Those in a work directory stay."""
        self.assertIn(run.rc, (0, 8, -signal.SIGKILL))
        run = self.opened(run)
        self.assertEqual([name for name in self.strays(run) if not re.search(r"(^|/)\.?sortstep-", name)], [])
        self.replaced(run)
        self.assert_resumes(run)
        if {name for name in self.strays(run) if ".sortstep-" in name and not name.startswith((KEPT, "sortstep-"))}:
            for name in self.outputs:
                self.write(name, self.old[name]) if name in self.old else (self.directory / name).unlink(True)
            rerun = self.run_with(Fault(""), reset=False, first=run.reached)
            self.assertEqual((rerun.rc, self.replaced(rerun)), (0, self.outputs))
            self.assertEqual([name for name in self.strays(rerun) if not name.startswith("sortstep-")], [])

    def assert_terminated(self, run):
        """8 is from a batch whose task got the signal."""
        self.assertIn(run.rc, (0, 8, -signal.SIGTERM))
        self.assert_tidy(run)
        self.assert_whole_steps(run)
        self.assert_resumes(run)

    def test_failures(self):
        self.sweep(FAILURES, self.assert_right_or_clean)

    def test_nuisances_change_nothing(self):
        self.sweep(NUISANCES, self.assert_right)

    def test_signals_before_each_call(self):
        self.sweep({"SIGKILL": signalling("SIGKILL")}, self.assert_killed, stays=[False])
        self.sweep({"SIGTERM": signalling("SIGTERM")}, self.assert_terminated, stays=[False])

    def test_signals_at_random_moments(self):
        def send(pid):
            time.sleep(self.rng.uniform(0, seconds))
            os.kill(pid, number)

        start = time.monotonic()
        self.run_with(Fault(""))
        seconds = time.monotonic() - start
        for _ in range(min(MOST_RUNS // 10, 100)):
            for number, judge in ((signal.SIGKILL, self.assert_killed), (signal.SIGTERM, self.assert_terminated)):
                judge(self.run_with(Fault(""), meanwhile=send))


class Links(FaultTest):
    def test_a_link_that_cannot_be_followed_is_not_taken_to_have_no_label(self):
        self.scenario = Scenario("", f"{SORT} SORTIN=link SORTOUT=out", {}, [])
        self.write("data", "b" * 20 + "a" * 20)
        self.write("data.dcb", LABEL)
        (self.directory / "link").symlink_to("data")
        fault, messages = failing("realpath", "ENOMEM"), ""
        for at in range(len(self.run_with(fault, reset=False).calls)):
            run = self.run_with(fault._replace(at=at + 1), reset=False)
            self.assertEqual(run.files["out"], b"a" * 20 + b"b" * 20)
            messages += run.messages
        self.assertIn("cannot read link.dcb", messages)


class Seals:
    """A batch must not record a size or a digest that it failed to read, or it could never be resumed."""

    def test_failures_while_a_file_is_sealed(self):
        cards, looks = failing("read", "EIO")._replace(under="/plan.cards/"), failing("fsync stat", "EIO")
        calls = self.run_with(looks).calls
        after_a_flush = [at for at, pair in enumerate(zip(calls, calls[1:]), 2) if pair == ("fsync", "stat")]
        for fault in [cards._replace(at=1), *(looks._replace(at=at) for at in after_a_flush)]:
            with self.subTest(fault):
                self.assert_right_or_clean(self.run_with(fault))


for row in SCENARIOS:
    kinds = (Seals,) * row.name.startswith("batch") + (Sweeps, FaultTest)
    globals()[row.name] = type(row.name, kinds, {"scenario": row})
