"""Whole steps on seeded data against a naive calculation, on any threads and in any memory."""

import itertools
import random

from support import EBCDIC, StepTest, lines, packed, with_rdw, zoned

SETTINGS = [("-j", "1", "-m", "16M"), ("-j", "2", "-m", "16M", "--compress", "zstd"), ("-j", "8", "-m", "16M"),
            ("-j", "2", "-m", "28M"), ("-j", "1", "-m", "1G"), ("-j", "8", "-m", "1G")]
BYTES = 20_000_000  # more than the least memory, so that it must spill


def accounts(dice, count):
    """Few are busy and most are rare, and all share a head."""
    pool = [f"4000{dice.randrange(10**12):012}" for _ in range(count // 8)]
    return [pool[int(len(pool) * dice.random() ** 4)] for _ in range(count)]


class Sorting(StepTest):
    def expect_everywhere(self, cards, bindings, expected, spills=True):
        """EXPECTED maps ddnames to their bytes."""
        for name in ("one", "two"):
            (self.directory / name).mkdir()
        outputs = [f"{name}={name}" for name in expected]
        for setting in SETTINGS:
            with self.subTest(setting=setting):
                self.step(*bindings, *outputs, *setting, "SORTWK01=one", "SORTWK02=two", "--no-sync",
                          "--report", "report", feed=cards)
                for name, data in expected.items():
                    self.assert_bytes(self.read(name), data, name)
                report = self.read_json("report")
                self.assertTrue(report["balanced"])
                if spills and setting[3] != "28M":
                    used = [directory["bytes"] > 0 for directory in report["work"]["directories"]]
                    self.assertEqual(sum(used), 2 if setting[3] == "16M" else 0)
                self.assertEqual(list(self.directory.glob("*/*")), [])

    def test_fixed_records_on_a_business_key(self):
        dice = random.Random(1)
        rows = [(account, dice.randint(-20, 20)) for account in accounts(dice, BYTES // 200)]
        records = [account.encode(EBCDIC) + zoned(amount, 9) + dice.randbytes(175) for account, amount in rows]
        order = sorted(range(len(rows)), key=lambda i: (rows[i][0], -rows[i][1]))
        self.write("in", b"".join(records))
        self.expect_everywhere(" SORT FIELDS=(1,16,CH,A,17,9,ZD,D)", ["SORTIN=in,LRECL=200,CHARSET=IBM037"],
                               {"SORTOUT": b"".join(records[i] for i in order)})

    def test_variable_records_with_short_keys(self):
        dice = random.Random(2)
        records = [dice.randbytes(dice.choice([0, 1, 2, 9, 300, 900])) for _ in range(BYTES // 200)]
        self.write("in", b"".join(map(with_rdw, records)))
        records.sort(key=lambda record: record[:2].ljust(2, b"\0"), reverse=True)
        self.expect_everywhere(" SORT FIELDS=(5,2,BI,D)\n OPTION VLSHRT", ["SORTIN=in,RECFM=VB,LRECL=904"],
                               {"SORTOUT": b"".join(map(with_rdw, records))})

    def test_lines_in_ebcdic_order(self):
        dice = random.Random(3)
        words = ["".join(dice.choices("aZ09 -é", k=dice.randint(0, 12))).encode("latin-1") for _ in range(5000)]
        records = [dice.choice(words) + b" " * dice.choice([0, 12, 600]) + b"%d" % i for i in range(BYTES // 200)]
        self.write("in", lines(records))
        records.sort(key=lambda record: record[:12].decode("latin-1").ljust(12).encode(EBCDIC))
        self.expect_everywhere(" SORT FIELDS=(1,12,CH,A)", ["SORTIN=in", "--collate", "ebcdic"],
                               {"SORTOUT": lines(records)})

    def test_empty_lines_and_stray_carriage_returns(self):
        """Lines are moved in stretches and written where they lie, so each kind of gap between them matters."""
        dice = random.Random(10)
        records = [b"first"] + [dice.choice([b"", b"", b"a", b"b%d" % i + b"." * 600]) for i in range(BYTES // 150)]
        ends = [b"\r\n" if i % 5000 == 4999 else b"\n" for i in range(len(records))]
        self.write("in", b"".join(record + end for record, end in zip(records, ends)) + b"last")
        records.append(b"last")
        self.step("-e", "OPTION COPY", "SORTIN=in", "SORTOUT=copy")
        self.assert_bytes(self.read("copy"), lines(records), "copy")
        records.sort(key=lambda record: record[:2].ljust(2))
        self.expect_everywhere(" SORT FIELDS=(1,2,CH,A)", ["SORTIN=in"], {"SORTOUT": lines(records)})

    def test_select_sum_and_split(self):
        dice = random.Random(4)
        rows = [(account.encode(), dice.randint(-10**9, 10**9), dice.randbytes(176))
                for account in accounts(dice, BYTES // 170)]
        self.write("in", b"".join(account + packed(amount, 8) + rest for account, amount, rest in rows))
        kept = [row for row in rows[1000:] if row[2][0] >= 8][:len(rows) * 9 // 10]
        sums = {}
        for account, amount, rest in kept:
            sums.setdefault(account, [0, rest])[0] += amount
        totals = [(total, account + packed(total, 8) + rest) for account, (total, rest) in sorted(sums.items())]
        owing = [record for total, record in totals if total < 0]
        cards = f"""
            OPTION SKIPREC=1000,STOPAFT={len(kept)}
            OMIT COND=(25,1,BI,LT,8)
            SORT FIELDS=(1,16,CH,A)
            SUM FIELDS=(17,8,PD)
            OUTFIL FNAMES=(A,B),INCLUDE=(17,8,PD,LT,0),SPLIT
            OUTFIL FNAMES=C,SAVE,BUILD=(17,8,1,16)"""
        self.expect_everywhere(cards, ["SORTIN=in,LRECL=200"], {
            "A": b"".join(owing[0::2]), "B": b"".join(owing[1::2]),
            "C": b"".join(record[16:24] + record[:16] for total, record in totals if total >= 0)})

    def test_few_keys_need_no_work_files_and_their_duplicates_are_still_counted(self):
        self.expect_firsts(1000, most_spilled=0)

    def test_duplicates_of_many_keys_are_dropped_before_they_are_spilled(self):
        self.expect_firsts(16000, most_spilled=BYTES * 2 // 3)

    def expect_firsts(self, count, most_spilled):
        dice = random.Random(13)
        keys = [dice.randbytes(12) + bytes([last]) for _ in range(count // 2) for last in (0, 1)]
        records = [dice.choice(keys) + dice.randbytes(187) for _ in range(BYTES // 200)]
        firsts = sorted({record[:13]: record for record in reversed(records)}.values())
        self.write("in", b"".join(records))
        self.write("tool", b" SELECT FROM(SORTIN) TO(SORTOUT) ON(1,13,CH) FIRST\n")
        sort = ["-e", "SORT FIELDS=(1,13,CH,A)", "-e"]
        ways = [[*sort, "SUM FIELDS=NONE"], [*sort, "DUPKEYS FIRSTDUP,NODUPS"], ["icetool", "TOOLIN=tool"]]
        for way, setting in itertools.product(ways, SETTINGS[::2]):
            with self.subTest(way=way, setting=setting):
                run = self.step(*way, *setting, "SORTIN=in,LRECL=200", "SORTOUT=out", "-T", ".", "--report", "report")
                self.assert_bytes(self.read("out"), b"".join(firsts), "SORTOUT")
                self.assertIn(f"INSERT 0, DELETE {len(records) - len(firsts)}\n", run.stderr)
                report = self.read_json("report")
                work = report.get("operators", [report])[0]["work"]
                self.assertEqual(work["runs"] > 0, most_spilled > 0 and setting[3] == "16M")
                self.assertLessEqual(sum(directory["bytes"] for directory in work["directories"]), most_spilled)

    def test_folding_does_not_count_the_sign_of_a_record_that_is_never_summed(self):
        """Had SUM read the p-y sign of key A, it would refuse to write the J of key B."""
        self.write("in", b"A1r\nB01\nB0K\n")
        self.step("-e", "SORT FIELDS=(1,1,CH,A)", "-e", "SUM FIELDS=(2,2,ZD)", "SORTIN=in", "SORTOUT=out")
        self.assertEqual(self.read("out"), b"A1r\nB0J\n")

    def test_only_the_sign_of_a_last_total_counts_wherever_folding_stops(self):
        """A's total is negative at first.  Folding stops at Z's p-y sign, or in little memory at the keys before it."""
        others = [b"M%06d0101" % number for number in range(60_000)]
        first = [b"A      0101", b"A      0L03", *others]
        last = [b"Z      1r01", b"Z      2001"]
        for statement, ending, total in [("SUM FIELDS=(8,2,ZD)", [b"A      0502"], b"A      0301"),
                                         ("DUPKEYS SUM=(8,2,ZD),MAX=(10,2,ZD)", [b"A      0502"], b"A      0303"),
                                         ("SUM FIELDS=(8,2,ZD)", [], None)]:
            for records, setting in itertools.product([first + last + ending, first + ending + last], SETTINGS[::2]):
                with self.subTest(statement=statement, total=total, last=records[-1], setting=setting):
                    self.write("in", lines(records))
                    self.write("out", b"old")
                    self.step("-e", "SORT FIELDS=(1,7,CH,A)", "-e", statement, "SORTIN=in", "SORTOUT=out", *setting,
                              rc=0 if total else 16, says="INSERT 0, DELETE 3\n" if total else "SST010A")
                    self.assert_bytes(self.read("out"), lines([total, *others, b"Z      0801"]) if total else b"old")

    def test_overflowing_sums_of_long_groups(self):
        """DFSORT promises no pairing; ours is to add in input order, and start again at an overflow."""
        dice = random.Random(5)
        rows = [(b"%d" % dice.randrange(3), dice.randint(-900, 999), dice.randbytes(196))
                for _ in range(BYTES // 200)]
        self.write("in", b"".join(key + packed(amount, 3) + rest for key, amount, rest in rows))
        sums = []
        for key, amount, rest in sorted(rows, key=lambda row: row[0]):
            if sums and sums[-1][0] == key and abs(sums[-1][1] + amount) <= 99999:
                sums[-1][1] += amount
            else:
                sums.append([key, amount, rest])
        self.expect_everywhere(" SORT FIELDS=(1,1,CH,A)\n SUM FIELDS=(2,3,PD)", ["SORTIN=in,LRECL=200"],
                               {"SORTOUT": b"".join(key + packed(total, 3) + rest for key, total, rest in sums)})

    def test_merge(self):
        dice = random.Random(6)
        parts = [sorted((dice.randint(-300, 300), dice.randbytes(98)) for _ in range(dice.choice([0, 30, 9000])))
                 for _ in range(16)]
        for number, part in enumerate(parts):
            self.write(f"in{number}", b"".join(packed(key, 2) + rest for key, rest in part))
        merged = sorted(itertools.chain(*parts), key=lambda row: row[0])
        self.expect_everywhere(" MERGE FIELDS=(1,2,PD,A)", [f"SORTIN{n:02}=in{n},LRECL=100" for n in range(16)],
                               {"SORTOUT": b"".join(packed(key, 2) + rest for key, rest in merged)}, spills=False)

    def test_copy_with_counted_selections(self):
        records = [b"%020d" % number for number in range(300_000)]
        self.write("in", b"".join(records))
        cards = """
            OPTION COPY
            OUTFIL FNAMES=A,STARTREC=70001,ENDREC=250000,SAMPLE=(7,2)
            OUTFIL FNAMES=(B,C),INCLUDE=(20,1,CH,EQ,C'3'),
                   ACCEPT=20000,SPLITBY=999
            OUTFIL FNAMES=(D,E),SAVE,REPEAT=2,SPLIT1R=200001"""
        sampled = [record for i, record in enumerate(records[70000:250000]) if i % 7 < 2]
        accepted = records[3::10][:20000]
        saved = b"".join(2 * record for record in sorted(set(records) - set(sampled) - set(accepted)))
        turns = [b"".join(accepted[at:at + 999]) for at in range(0, len(accepted), 999)]
        self.expect_everywhere(cards, ["SORTIN=in,LRECL=20"], {
            "A": b"".join(sampled), "B": b"".join(turns[0::2]), "C": b"".join(turns[1::2]),
            "D": saved[:200001 * 20], "E": saved[200001 * 20:]}, spills=False)

    def test_a_thousand_outputs(self):
        dice = random.Random(7)
        records = [b"%03d%017d" % (dice.randrange(1000), number) for number in range(30_000)]
        self.write("in", b"".join(records))
        cards = " OPTION COPY\n" + "".join(f" OUTFIL FNAMES=O{n},INCLUDE=(1,3,ZD,EQ,{n})\n" for n in range(1000))
        self.step("SORTIN=in,LRECL=20", *(f"O{n}=o{n}" for n in range(1000)), "-m", "32M", "--no-sync", feed=cards)
        for key, group in itertools.groupby(sorted(records), key=lambda record: int(record[:3])):
            self.assert_bytes(self.read(f"o{key}"), b"".join(group), f"O{key}")

    def test_random_keys_of_mixed_formats(self):
        formats = {"PD": (4, packed), "ZD": (7, zoned),
                   "FI": (3, lambda value, length: value.to_bytes(length, "big", signed=True)),
                   "FS": (8, lambda value, length: str(value).rjust(length).encode(EBCDIC)),
                   "SFF": (10, lambda value, length: f"{value:,}".ljust(length).encode(EBCDIC)),
                   "CSL": (8, lambda value, length: f"{value:+0{length}}".encode(EBCDIC))}
        for seed in range(20):
            dice = random.Random(seed)
            keys = [(name, formats[name][0] + dice.randint(0, 20), dice.choice("AD"), 10 ** dice.randint(0, 6))
                    for name in dice.choices(list(formats), k=dice.randint(1, 4))]
            rows = [[dice.randint(-most, most) for *_, most in keys] for _ in range(300)]
            records = [b"".join(formats[name][1](value, length) for value, (name, length, *_) in zip(row, keys))
                       + b"%03d" % number for number, row in enumerate(rows)]
            order = sorted(range(300), key=lambda i: [v if key[2] == "A" else -v for v, key in zip(rows[i], keys)])
            positions = itertools.accumulate((key[1] for key in keys), initial=1)
            fields = ",".join(f"{at},{length},{name},{way}" for at, (name, length, way, _) in zip(positions, keys))
            run = self.step("-e", f"SORT FIELDS=({fields})", f"SORTIN=-,LRECL={len(records[0])},CHARSET=ebcdic",
                            feed=b"".join(records))
            self.assert_bytes(run.stdout, b"".join(records[i] for i in order), fields)

    def test_groups_numbers_and_sections_carry_across_batches(self):
        dice = random.Random(11)
        records = sorted(b"%04d" % (3000 * dice.random() ** 3) + b"%-196d" % i for i in range(BYTES // 200))
        self.write("in", b"".join(records))
        groups = [list(group) for _, group in itertools.groupby(records, lambda record: record[:4])]
        numbered = [b"%s%04d%05d" % (group[0][:10], number, i)
                    for number, group in enumerate(groups, 1) for i in range(1, len(group) + 1)]
        self.expect_everywhere("""
 OPTION COPY
 INREC IFTHEN=(WHEN=GROUP,KEYBEGIN=(1,4),PUSH=(1,10,ID=4,SEQ=5))
 OUTFIL BUILD=(1,19,SEQNUM,6,ZD)
 OUTFIL FNAMES=COUNTS,REMOVECC,NODETAIL,BUILD=(9X),
   SECTIONS=(1,4,TRAILER3=(1,4,COUNT=(M11,LENGTH=5)))""", ["SORTIN=in,LRECL=200"],
                               {"SORTOUT": b"".join(b"%s%06d" % (line, i) for i, line in enumerate(numbered, 1)),
                                "COUNTS": b"".join(b"%s%05d" % (group[0][:4], len(group)) for group in groups)},
                               spills=False)

    def test_a_join_with_one_key_too_heavy_for_memory(self):
        dice = random.Random(12)
        keys = [[dice.randrange(1, 3000) for _ in range(3000)] + [0] * heavy for heavy in (2, BYTES // 200)]
        sides = [[b"%04d%-196d" % (key, i) for i, key in enumerate(dice.sample(side, len(side)))] for side in keys]
        by_key = [{}, {}]
        for name, side, index in zip(("f1", "f2"), sides, by_key):
            self.write(name, b"".join(side))
            for record in side:
                index.setdefault(record[:4], []).append(record[:10])
        joined = [one + two for key in sorted(by_key[0].keys() | by_key[1].keys())
                  for one, two in itertools.product(*(index.get(key, [b" " * 10]) for index in by_key))]
        self.expect_everywhere("""
 JOINKEYS FILE=F1,FIELDS=(1,4,A)
 JOINKEYS FILE=F2,FIELDS=(1,4,A)
 JOIN UNPAIRED
 REFORMAT FIELDS=(F1:1,10,F2:1,200)
 INREC BUILD=(1,20)
 OPTION COPY""", ["SORTJNF1=f1,LRECL=200", "SORTJNF2=f2,LRECL=200"], {"SORTOUT": b"".join(joined)}, spills=False)


class Ranges(StepTest):
    def test_any_two_comparisons_of_one_field_wherever_it_lies(self):
        """Short fields are compared as one word, and two tests of one field as one range."""
        chance = random.Random(11)
        tests = {"EQ": bytes.__eq__, "NE": bytes.__ne__, "LT": bytes.__lt__, "LE": bytes.__le__,
                 "GT": bytes.__gt__, "GE": bytes.__ge__}
        for lrecl in 3, 8, 12:
            records = [bytes(chance.choices(b"\0\1\xff", k=lrecl)) for _ in range(300)]
            cards, expected = ["OPTION COPY"], {}
            for number in range(150):
                start = chance.randrange(lrecl)
                end = chance.randint(start + 1, lrecl)
                terms = [(chance.choice(list(tests)), chance.choice(records)[start:end]) for _ in range(2)]
                cond = ",AND,".join(f"{start + 1},{end - start},BI,{name},X'{value.hex()}'" for name, value in terms)
                cards.append(f"OUTFIL FNAMES=O{number},INCLUDE=({cond})")
                expected[f"O{number}"] = b"".join(
                    record for record in records if all(tests[name](record[start:end], value) for name, value in terms))
            self.step(f"SORTIN=-,LRECL={lrecl}", "--no-sync", *(f"-e{card}" for card in cards),
                      *(f"{name}={name}" for name in expected), feed=b"".join(records))
            for card, name in zip(cards[1:], expected):
                self.assertEqual(self.read(name), expected[name], card)


class LateKeys(StepTest):
    def test_a_bit_that_first_varies_late_in_the_input(self):
        """The sorter lays out its prefixes from the first keys."""
        chance = random.Random(12)
        for late in b"~", b"0":
            records = [b"0%07d" % chance.randrange(10**7) for _ in range(50_000)]
            records[45_000] = late + records[45_000][1:]
            self.step("-e", "SORT FIELDS=(1,8,CH,A)", "SORTOUT=out", feed=lines(records))
            self.assert_bytes(self.read("out"), lines(sorted(records)), "out")
