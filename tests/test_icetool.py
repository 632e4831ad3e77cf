"""ICETOOL on seeded data against a naive calculation, and what must not depend on how its operators are run."""

import collections
import itertools
import os
import random
import re
import resource
from pathlib import Path

from support import StepTest, lines, packed

LRECL = 400
COUNT = 55_000  # more than fits the least memory, and so do the records of the heavy key alone
TIGHT = ("-m", "16M", "--no-sync")


def heavy_records(seed):
    """A key of 3 digits, two fields that may be blank, and a serial number.  Four in five share a key."""
    dice = random.Random(seed)
    rare = [b"%03d" % key for key in range(1000) for _ in range(dice.choice([0, 1, 1, 2, 3, 4, 70]))]
    keys = rare + [b"500"] * (COUNT - len(rare))
    dice.shuffle(keys)
    return [(key + bytes(dice.choices(b" abc", k=2)) + b"%07d" % number).ljust(LRECL, b".")
            for number, key in enumerate(keys)]


def groups_of(records):
    return [list(group) for _, group in itertools.groupby(sorted(records, key=lambda r: r[:3]), lambda r: r[:3])]


def overlaid(base, *columns):
    """COLUMNS are pairs of an offset and the record that supplies the byte there."""
    result = bytearray(base)
    for offset, overlay in columns:
        result[offset] = overlay[offset]
    return bytes(result)


class HeavyKey(StepTest):
    def expect(self, records, statements, threads):
        """STATEMENTS are pairs of an operator and the records of each ddname that it writes."""
        self.write("in", b"".join(records))
        for statement, outputs in statements:
            with self.subTest(statement=statement):
                self.step("icetool", f"IN=in,LRECL={LRECL}", *(f"{name}={name}" for name in outputs), *TIGHT,
                          "-j", str(threads), "--cards-dir", ".", "--report", "report", "-e", statement)
                for name, expected in outputs.items():
                    self.assert_bytes(self.read(name), b"".join(expected), name)
                report = self.read_json("report")
                self.assertTrue(report["balanced"])
                sorts_all = ("ON(" in statement or "USING(" in statement) and not statement.endswith(" FIRST")
                self.assertEqual(report["work"]["runs"] > 0, sorts_all)

    def test_select(self):
        criteria = {  # for the record at INDEX of N
            "ALLDUPS": lambda index, n: n > 1,
            "NODUPS": lambda index, n: n == 1,
            "HIGHER(69)": lambda index, n: n > 69,
            "LOWER(4)": lambda index, n: n < 4,
            "EQUAL(70)": lambda index, n: n == 70,
            "FIRST(30000)": lambda index, n: index < 30000,
            "LAST": lambda index, n: index == n - 1,
            "FIRSTDUP(3)": lambda index, n: n > 1 and index < 3,
            "LASTDUP": lambda index, n: n > 1 and index == n - 1,
        }
        records = heavy_records(1)
        groups = groups_of(records)

        def statements():
            for criterion, keeps in criteria.items():
                outputs = {"OUT": [], "REST": []}
                for group in groups:
                    for index, record in enumerate(group):
                        outputs["OUT" if keeps(index, len(group)) else "REST"].append(record)
                yield f"SELECT FROM(IN) TO(OUT) DISCARD(REST) ON(1,3,CH) {criterion}", outputs
            yield "SELECT FROM(IN) TO(OUT) ON(1,3,ZD) FIRST", {"OUT": [group[0] for group in groups]}

        self.expect(records, statements(), threads=2)

    def test_splice(self):
        def with_any(base, overlays):
            return [overlaid(base, *((at, overlay) for overlay in overlays for at in (3, 4) if overlay[at] != 32))]

        manners = {
            "": lambda base, overlays: [overlaid(base, (3, overlays[-1]), (4, overlays[-1]))],
            "WITHALL KEEPBASE": lambda base, overlays: [base] + [overlaid(base, (3, o), (4, o)) for o in overlays],
            "WITHANY KEEPNODUPS": with_any,
            "WITHEACH": lambda base, overlays: [overlaid(base, *zip((3, 4), overlays))],
        }
        records = heavy_records(2)
        statements = (
            (f"SPLICE FROM(IN) TO(OUT) ON(1,3,CH) WITH(4,1) WITH(5,1) {manner}",
             {"OUT": [record for base, *overlays in groups_of(records) if overlays or "KEEPNODUPS" in manner
                      for record in splice(base, overlays)]})
            for manner, splice in manners.items())
        self.expect(records, statements, threads=3)

    def test_subset_and_datasort(self):
        records = heavy_records(3)
        ordered = sum(groups_of(records), [])
        self.write("SORTCNTL", " SORT FIELDS=(1,3,CH,A)\n")

        def parted(sequence):
            chosen = {*range(7), *range(899, 20_000), 29_999, *range(COUNT - 9000, COUNT)}
            return ([record for index, record in enumerate(sequence) if index in chosen],
                    [record for index, record in enumerate(sequence) if index not in chosen])

        which = "FIRST(7) RRN(20000,900) RRN(30000) LAST(9000)"
        kept, rest = parted(records)
        statements = [
            (f"SUBSET FROM(IN) TO(OUT) DISCARD(REST) KEEP INPUT {which}", {"OUT": kept, "REST": rest}),
            (f"SUBSET FROM(IN) TO(OUT) REMOVE INPUT {which} USING(SORT)", {"OUT": sum(groups_of(rest), [])}),
            (f"SUBSET FROM(IN) TO(OUT) DISCARD(REST) REMOVE OUTPUT {which} USING(SORT)",
             dict(zip(("REST", "OUT"), parted(ordered)))),
            ("SUBSET FROM(IN) TO(OUT) KEEP INPUT LAST(50000)", {"OUT": records[-50_000:]}),
            ("DATASORT FROM(IN) TO(OUT) FIRST(900) LAST(700) USING(SORT)",
             {"OUT": records[:900] + sum(groups_of(records[900:-700]), []) + records[-700:]}),
        ]
        self.expect(records, statements, threads=2)

    def test_occur_and_unique(self):
        """On short fields, which alone are sorted, and on the whole record, which must spill."""
        records = [record[:5].ljust(LRECL, b".") for record in heavy_records(4)]
        counts = collections.Counter(record[:5] for record in records)
        self.write("in", b"".join(records))
        messages = self.step("icetool", f"IN=in,LRECL={LRECL}", "ALL=all,FILEDATA=TEXT", "FEW=few,FILEDATA=TEXT",
                             *TIGHT, "-j", "2", feed=f"""
            OCCUR FROM(IN) LIST(ALL) NOHEADER NOCC -
              ON(1,3,ZD,E'999') ON(4,2,CH) ON(VALCNT,E'99999')
            OCCUR FROM(IN) LIST(FEW) NOHEADER NOCC HIGHER(4) -
              ON(VALCNT,E'99999') ON(1,{LRECL},CH)
            UNIQUE FROM(IN) ON(1,3,ZD)
            UNIQUE FROM(IN) ON(1,{LRECL},CH)""").stderr
        rows = sorted(counts.items())
        self.assert_bytes(self.read("all"), lines(b"%s   %s   %05d" % (key[:3], key[3:], n) for key, n in rows))
        self.assert_bytes(self.read("few"), lines(b"%05d   %s" % (n, key.ljust(LRECL, b"."))
                                                  for key, n in rows if n > 4))
        self.assertEqual([int(count) for count in re.findall(r"ICE610I .* (\d+)", messages)],
                         [len({key[:3] for key in counts}), len(counts)])

    def test_the_counts_of_occur_do_not_depend_on_how_much_is_folded(self):
        """Its report has more lines than there are keys, and at times more than there are records."""
        for (keys, repeats), memory in itertools.product([(40_000, 2), (3, 1), (40_000, 1)], ["8M", "1G"]):
            with self.subTest(keys=keys, repeats=repeats, memory=memory):
                records = [b"%06d" % (i // repeats) for i in range(keys * repeats)] + [b"000000"]
                self.write("in", b"".join(records))
                messages = self.step("icetool", "IN=in,LRECL=6", "OUT=out,FILEDATA=TEXT", "-m", memory,
                                     feed=" OCCUR FROM(IN) LIST(OUT) TITLE('T') ON(1,6,CH) ON(VALCNT)").stderr
                more = self.read("out").count(b"\n") - len(records)
                self.assertIn(f"INSERT {max(more, 0)}, DELETE {max(-more, 0)}\n", messages)


class SharedPasses(StepTest):
    CARDS = {
        "LOWSCNTL": " INCLUDE COND=(1,3,PD,LT,0)",
        "HIGHCNTL": " OMIT COND=(1,3,PD,LT,0)\n OUTREC OVERLAY=(7:SEQNUM,5,ZD)",
        "NONECNTL": " INCLUDE COND=NONE\n OPTION NULLOUT=RC4",
        "SKIPCNTL": " OPTION SKIPREC=20000",
        "STOPCNTL": " OPTION STOPAFT=777",
        "FAILCNTL": " OUTREC OVERLAY=(7:4,3,PD,M11,LENGTH=5)",
    }
    STATEMENTS = [
        *(f"COPY FROM(IN) TO({to}) USING({cards[:4]})" for cards in CARDS for to in ("A", "B", "MORE")),
        "COPY FROM(IN) TO(ITSELF) USING(LOWS)", "COPY FROM(IN) TO(B,MORE)",
        "COUNT FROM(IN) USING(LOWS) HIGHER(1) RC4", "COUNT FROM(IN) NOTEMPTY RC8", "COUNT FROM(IN) WRITE(COUNT)",
        "STATS FROM(IN) ON(1,3,PD)", "STATS FROM(IN) ON(4,3,PD)", "RANGE FROM(IN) ON(1,3,PD) HIGHER(5)",
        "RANGE FROM(IN) ON(4,3,PD) LOWER(5)", "VERIFY FROM(IN) ON(1,3,PD)", "VERIFY FROM(IN) ON(4,3,PD)",
    ]

    def outcome(self, name, data, mode, statements, sources):
        """Operators share a pass only under one ddname, so SOURCES says whether they can."""
        place = self.directory / name
        self.write(f"{name}/in", data)
        toolin = "".join(f"{statement.replace('(IN)', f'({source})')}\n"
                         for statement, source in zip(statements, itertools.cycle(sources)))
        process = self.start("icetool", "--cards-dir", ".", "--no-sync", "-j", "2", f"I1={name}/in,LRECL=20",
                             f"I2={name}/in,LRECL=20", f"ITSELF={name}/in", f"MORE={name}/more,DISP=MOD",
                             *(f"{dd}={name}/{dd}" for dd in ("A", "B", "COUNT")))
        messages = process.communicate(f"MODE {mode}\n{toolin}".encode())[1].decode()
        return (process.returncode, re.sub(rf"\bI[12]\b|{name}/|SST100W.*\n(?: {{10}}.*\n)?", "", messages),
                {path.name: hash(path.read_bytes()) for path in place.iterdir()})

    def test_no_outcome_differs(self):
        dice = random.Random(5)
        for name, cards in self.CARDS.items():
            self.write(name, cards)
        records = [packed(dice.randint(-999, 999), 3) * 2 + b"%014d" % number for number in range(30_000)]
        records[25_000] = packed(-1, 3) + b"\xFF" * 17
        codes = set()
        for trial in range(16):
            deck = (b"".join(records), dice.choice(["STOP", "CONTINUE"]), dice.choices(self.STATEMENTS, k=6))
            with self.subTest(deck=deck[1:]):
                shared = self.outcome(f"shared{trial}", *deck, ["I1"])
                self.assertEqual(shared, self.outcome(f"parted{trial}", *deck, ["I1", "I2"]))
                codes.add(shared[0])
        self.assertLessEqual({4, 12, 16}, codes)

    def test_the_input_is_read_once(self):
        """The kernel counts the bytes that a process reads, and keeps the count until its status is taken."""
        size = self.write("in", b"".join(b"%d" % (n % 4) * 100 for n in range(40_000))).stat().st_size
        for n in range(4):
            self.write(f"CTL{n}CNTL", f" INCLUDE COND=(1,1,ZD,EQ,{n})")
        self.write("toolin", "".join(f"COPY FROM(IN) TO(OUT{n}) USING(CTL{n})\n" for n in range(4))
                   + "COUNT FROM(IN)\nSTATS FROM(IN) ON(1,1,ZD)\nVERIFY FROM(IN) ON(1,1,ZD)\n")
        process = self.start("icetool", "-q", "--cards-dir", ".", "TOOLIN=toolin", "IN=in,LRECL=100",
                             *(f"OUT{n}=out{n}" for n in range(4)))
        os.waitid(os.P_PID, process.pid, os.WEXITED | os.WNOWAIT)
        read = int(re.search(r"rchar: (\d+)", Path(f"/proc/{process.pid}/io").read_text())[1])
        self.finish(process)
        self.assertEqual(read // size, 1)
        for n in range(4):
            self.assert_bytes(self.read(f"out{n}"), b"%d" % n * (size // 4))


class LongSteps(StepTest):
    ROUND = """
        SORT FROM(IN) TO(T1) USING(DOWN)
        SELECT FROM(T1) TO(T2) ON(Field1) FIRST
        COUNT FROM(T2) EMPTY
        COPY FROM(T2) TO(ALL)
        OCCUR FROM(T1) LIST(LIST) ON(Field1) ON(VALCNT)
        RESIZE FROM(T2) TO(WIDE) TOLEN(4)
        SUBSET FROM(T1) TO(T2) KEEP INPUT FIRST(0)
        COPY FROM(IN) TO(T2) USING(FAIL)
    """

    def test_descriptors_do_not_grow_with_the_operators(self):
        rounds, descriptors = 40, 32
        self.write("in", "a1b2a3")
        self.write("SYMNAMES", "".join(f"Field{n},{n},1,CH\n" for n in range(1, 661)))
        self.write("DOWNCNTL", " SORT FIELDS=(Field2,D)")
        self.write("FAILCNTL", " OUTREC OVERLAY=(1,1,CHANGE=(1,C'a',C'A'))")
        self.write("dds", "IN=in,LRECL=2\nT1=TEMP\nT2=TEMP\nWIDE=TEMP\nLIST=list\nALL=all,DISP=MOD\n")
        self.step("icetool", "@dds", "--cards-dir", ".", *TIGHT, "--report", "report", rc=16,
                  feed="MODE CONTINUE" + self.ROUND * rounds,
                  preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_NOFILE, (descriptors, descriptors)))
        self.assertEqual(self.read("all"), b"a3b2" * rounds)
        operators = self.read_json("report")["operators"]
        self.assertEqual([(each["operator"], each["return_code"]) for each in operators],
                         list(zip(re.findall(r"(\w+) FROM", self.ROUND), [0] * 6 + [12, 16])) * rounds)
        self.assertEqual([(each["records"]["in"], each["outputs"][0]["records"]) for each in operators[1::8]],
                         [(3, 2)] * rounds)
