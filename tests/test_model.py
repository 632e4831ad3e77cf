"""Random steps against the model in model/, and random keys against GnuCOBOL's SORT verb.

SORTSTEP_TEST_SEEDS=FIRST:END chooses the steps."""

import os
import random
import re
import shlex
import subprocess

from model.step import Step
from support import WHOLE, StepTest, packed

SEEDS = range(*map(int, os.environ.get("SORTSTEP_TEST_SEEDS", "0:100000" if WHOLE else "0:400").split(":")))


class Model(StepTest):
    def check(self, step):
        for name, data in step.inputs.items():
            self.write(name, data)
        memory = []
        if step.is_cramped:
            refusal = self.step(*step.arguments, "-m", "1M", rc=16, says="at least --memory").stderr
            memory = ["-m", re.findall(r"at least --memory (\d+M)", refusal)[0]]
        self.step(*step.arguments, *memory, "--no-sync")
        for name, data in step.outputs.items():
            self.assert_bytes(self.read(name), data, name)

    def check_all(self, seeds, **world):
        for seed in seeds:
            step = Step(seed, **world)
            with self.subTest(f"seed {seed}: sortstep {shlex.join(step.arguments)}"):
                self.check(step)
            self.doCleanups()
            self.setUp()

    def test_even_seeds(self):
        self.check_all(SEEDS[::2])

    def test_odd_seeds(self):
        self.check_all(SEEDS[1::2])

    def test_data_that_looks_like_another_code_page_by_chance_is_no_doubt(self):
        self.check_all([2072, 3420, 4657, 5035, 5309, 9854, 16788])

    def test_ebcdic_hex_constants_on_converted_text(self):
        self.check_all(SEEDS[:len(SEEDS) // 10], charsets=[""], text=True, hex_constants="ebcdic")


def without(arguments, option):
    at = arguments.index(option)
    return arguments[:at] + arguments[at + 2:]


class Misdeclared(StepTest):
    """A step whose data is declared wrongly, or not at all, gives the right bytes or ends with 16."""

    def check(self, misdeclare, refusal, **world):
        outcomes = set()
        for seed in SEEDS[:len(SEEDS) // 5]:
            step = Step(seed, **world)
            # A record or two are no evidence, and fields in ASCII make an EBCDIC file ambiguous.
            if not 30 < step.count < 200 or (step.holds_ascii and not step.w.text):
                continue
            arguments = misdeclare(step.arguments)
            with self.subTest(f"seed {seed}: sortstep {shlex.join(arguments)}"):
                for name, data in step.inputs.items():
                    self.write(name, data)
                ran = self.start(*arguments, "--no-sync", "-q")
                messages = ran.communicate()[1]
                outcomes.add(ran.returncode == 16 and re.search(refusal, os.fsdecode(messages)) is not None)
                self.assertIn(ran.returncode, (0, 16))
                if ran.returncode == 16:
                    self.assert_files(*step.inputs)
                for name, data in step.outputs.items() if ran.returncode == 0 else ():
                    self.assert_bytes(self.read(name), data, name)
            self.doCleanups()
            self.setUp()
        self.assertEqual(outcomes, {False, True})

    def test_ebcdic_with_no_code_page(self):
        self.check(lambda words: without(words, "--charset"), "SST030A", charsets=["IBM-037"], text=False, wordy=True)

    def test_ascii_called_ebcdic(self):
        self.check(lambda words: [*words, "--charset", "ebcdic"], "SST030A", charsets=[""], text=False, wordy=True)

    def test_utf8_with_no_encoding(self):
        self.check(lambda words: [word.replace(",ENCODING=UTF-8", "") for word in without(words, "--charset")],
                   "SST031A", charsets=["ISO-8859-1"], text=True, hex_constants="")

    def test_ebcdic_hex_constants_with_no_option(self):
        self.check(lambda words: without(words, "--hex-constants"), "SST032A", charsets=[""], text=True,
                   hex_constants="ebcdic")

    def test_lengths_with_no_filedata(self):
        self.check(lambda words: [re.sub(r"(RECFM=FB,LRECL=\d+),FILEDATA=RECORD", r"\1", word) for word in words],
                   "SST004A", text=False)


def overpunched(digits, at, value):
    at %= len(digits)
    return (digits[:at] + ("pqrstuvwxy"[int(digits[at])] if value < 0 else digits[at]) + digits[at + 1:]).encode()


# A format, its picture for N digits, and its bytes for a value, its digits and its sign.
KEYS = [
    ("CH", "X({})", lambda v, digits, sign: digits.translate(str.maketrans("0123456789", " azAZ09-.,")).encode()),
    ("ZD", "S9({})", lambda v, digits, sign: overpunched(digits, -1, v)),
    ("CLO", "S9({}) SIGN LEADING", lambda v, digits, sign: overpunched(digits, 0, v)),
    ("CSL", "S9({}) SIGN LEADING SEPARATE", lambda v, digits, sign: (sign + digits).encode()),
    ("CST", "S9({}) SIGN TRAILING SEPARATE", lambda v, digits, sign: (digits + sign).encode()),
    ("PD", "S9({}) COMP-3", lambda v, digits, sign: packed(v, len(digits) // 2 + 1)),
    ("FI", "S9(18) COMP", lambda v, digits, sign: v.to_bytes(8, signed=True)),
    ("BI", "9(18) COMP", lambda v, digits, sign: abs(v).to_bytes(8)),
]

PROGRAM = """IDENTIFICATION DIVISION. PROGRAM-ID. KEYS.
ENVIRONMENT DIVISION. CONFIGURATION SECTION. SPECIAL-NAMES. ALPHABET MAINFRAME IS EBCDIC.
INPUT-OUTPUT SECTION. FILE-CONTROL.
SELECT I ASSIGN "./in". SELECT O ASSIGN "./out". SELECT W ASSIGN "./work".
DATA DIVISION. FILE SECTION.
FD I. 01 I-R PIC X({length}). FD O. 01 O-R PIC X({length}).
SD W. 01 W-R.
{fields}
05 FILLER PIC X(4).
PROCEDURE DIVISION.
SORT W
{keys}
WITH DUPLICATES IN ORDER {collating} USING I GIVING O.
STOP RUN.
"""


class GnuCobol(StepTest):
    def check(self, rng, collates):
        """Every format is a key, with so few values that the later keys matter too."""
        columns, fields, keys, words, position = [], [], [], [], 1
        for number, (format, picture, encode) in enumerate(rng.sample(KEYS, len(KEYS))):
            size, order = rng.randint(1, 18), rng.choice(["ASCENDING", "DESCENDING"])
            values = [rng.randrange(10 ** rng.randint(1, size)) * rng.choice([1, -1]) for _ in range(3)]
            columns.append([encode(v, f"{abs(v):0{size}}", "-" if v < 0 else "+") for v in values])
            fields.append(f"05 K{number} PIC {picture.format(size)}.")
            keys.append(f"ON {order} KEY K{number}")
            words.append(f"{position},{len(columns[-1][0])},{format},{order[0]}")
            position += len(columns[-1][0])
        self.write("in", b"".join(b"".join(map(rng.choice, columns)) + b"%04d" % n for n in range(5000)))
        self.write("keys.cob", PROGRAM.format(length=position + 3, fields="\n".join(fields), keys="\n".join(keys),
                                              collating="COLLATING SEQUENCE MAINFRAME" * collates))
        subprocess.run("cobc -x -free -w -O0 keys.cob && ./keys", shell=True, cwd=self.directory, check=True)
        ours = self.step("-e", f"SORT FIELDS=({','.join(words)})", f"SORTIN=in,LRECL={position + 3}", "SORTOUT=-",
                         *["--collate", "ebcdic"] * collates)
        self.assert_bytes(ours.stdout, self.read("out"), ",".join(words))

    def test_keys_order_as_in_the_sort_verb(self):
        for seed in range(100 if WHOLE else 4):
            self.check(random.Random(seed), collates=seed % 2)
