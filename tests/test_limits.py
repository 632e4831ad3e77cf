"""The limits of sortstep(1): what stands at one runs, and what is past it is refused.  Those that only jobs have
are in unit/test_job.c."""

from support import StepTest

COPY = " OPTION COPY\n"
FILES = ("SORTIN=in,RECFM=F,LRECL=4", "SORTOUT=out")
MIB = 1 << 20


def continued(head, item, count, tail):
    return f" {head}" + f"{item}\n " * count + f"{tail}\n"


def regex(pattern):
    return f"{COPY} INCLUDE COND=(1,4,SS,RE,C'{pattern}')\n"


def copybook(lines):
    return "".join(f"       {line}\n" for line in lines)


class Limits(StepTest):
    def setUp(self):
        super().setUp()
        self.write("in", "AAAA")

    def runs(self, cards, *arguments):
        self.write("cards", cards)
        self.step("-q", "SYSIN=cards", *FILES, *arguments)
        self.assertEqual(self.read("out")[:4], b"AAAA")

    def refuses(self, cards, says, *arguments):
        self.write("cards", cards)
        self.write("out", "old")
        self.step("-q", "SYSIN=cards", *FILES, *arguments, rc=16, says=says)
        self.assertEqual(self.read("out"), b"old")

    def test_the_size_of_a_deck(self):
        deck = (COPY + ("*" * 79 + "\n") * 60_000)[:4 * MIB]
        self.runs(deck)
        self.refuses(deck + "*", "SST013A .* more than 4 MiB")
        self.write("more", "*")
        self.refuses(deck, r"SST013A 0 with SYSIN \(more\), the cards have more than 4 MiB", "SYSIN=more")

    def test_a_deck_with_no_end(self):
        self.step("SYSIN=/dev/zero", *FILES, rc=16, says="SST013A .* more than 4 MiB")

    def test_lines(self):
        self.runs(COPY + "\n" * 99_999)
        self.refuses(COPY + "\n" * 100_000, "SST013A .*:100001: there are more than 100000 lines")

    def test_the_length_of_a_line(self):
        self.runs(COPY + "*" * 32_760)
        self.refuses(COPY + "*" * 32_761, "SST013A .*:2: the line has more than 32760 bytes")

    def test_reading_ends_after_100_errors(self):
        self.write("symbols", "A,,\n" * 200)
        for cards, arguments in ((" WRONG X\n" * 200, ()), (COPY, ("SYMNAMES=symbols",))):
            self.refuses(cards, r"(?s)\):100:(?!.*\):101:)", *arguments)

    def test_parentheses(self):
        def nested(depth):
            return f"{COPY} INCLUDE COND={'(' * depth}1,1,CH,EQ,\n C'A'{')' * depth}\n"
        self.runs(nested(30))
        self.refuses(nested(31), "SST013A .* nested more than 30 deep")

    def test_repeats_of_an_item(self):
        self.runs(COPY + " INREC BUILD=(4095C'A')\n")
        self.refuses(COPY + " INREC BUILD=(4096C'A')\n", "4095")

    def test_repeats_of_an_operand(self):
        def clauses(count):
            return COPY + continued("INREC ", "IFTHEN=(WHEN=INIT,OVERLAY=(5:X)),", count, "IFOUTLEN=4")
        self.runs(clauses(10_000))
        self.refuses(clauses(10_001), "SST013A .* IFTHEN is given more than 10000 times")

    def test_operands_of_an_operator(self):
        for count, says in ((1000, "ICE623A"), (1001, "SST013A .* at most 1000 operands")):
            self.step("icetool", "IN=in,RECFM=F,LRECL=4", "LIST=list", rc=12, says=says,
                      feed="DISPLAY FROM(IN) LIST(LIST) -\n" + "ON(1,1,CH) -\n" * (count - 4) + "BLANK NOHEADER\n")

    def test_regular_expressions(self):
        self.runs(regex("A{0,32767}"))
        self.refuses(regex("A{0,32768}"), "ICE113A .* counts to 32767")
        self.refuses(regex("((AB){999}){999}"), "SST013A .* too large")

    def test_dds(self):
        others = [f"D{i}=DUMMY" for i in range(3273 - 3)]
        self.runs(COPY, *others)
        self.refuses(COPY, "SST013A 0 a step has at most 3273 DDs", *others, "LAST=DUMMY")

    def test_long_names_do_not_use_up_the_stack(self):
        many = 30_000
        self.refuses(COPY, "SST009A", f"--charset=IBM{'1' * many}")
        self.refuses(" MERGE FIELDS=(1,1,CH,A)\n", "SST035A", "SORTIN02=in,LRECL=4", f"SORTIN{'0' * many}1=in")
        self.step("mfsort", f"option copy use in org ls give a,{'a' * many}=", rc=16, says="holds ,WORD=")
        self.step("jcl", "--catalog=.", f"--turn={'1' * many}", "job", rc=16, says="--turn cannot be")

    def test_long_runs_in_a_copybook_or_a_job(self):
        gap = " " * 30_000
        self.write("layout", copybook([f">>SOURCE{gap}FORMAT", f">>{gap}PAGE", f"{'01 R PIC X.':65}ABCD0000{gap}"]))
        self.assertIn(b"R,1,1,CH", self.step("copybook", "layout").stdout)
        self.write("layout", copybook([">>SOURCE FREE", f"01 R PIC X OCCURS {'1' * 30_000}X."]))
        self.step("copybook", "layout", rc=16, says="SST040A")
        self.write("job", f"//J JOB\n//*{gap}%%IF\n//S EXEC PGM=IEFBR14\n")
        self.step("jcl", "--catalog=.", "job", rc=16, says="SST036A")

    def test_inputs(self):
        self.refuses(COPY, "SST013A 0 a step reads at most 2048 data sets", *[FILES[0]] * 2048)

    def test_record_length(self):
        self.write("long", "A" * 32_760)
        self.step("-e", COPY, "SORTIN=long,RECFM=F,LRECL=32760", "SORTOUT=out")
        self.assert_bytes(self.read("out"), b"A" * 32_760)
        self.step("-e", COPY, "SORTIN=long,RECFM=F,LRECL=32761", "SORTOUT=out", rc=16, says="1 to 32760")

    def test_a_long_list_of_values_fits_the_ration(self):
        self.runs(COPY + continued("INCLUDE COND=(", "1,4,CH,EQ,C'B',OR,", 20_000, "1,4,CH,EQ,C'AAAA')"))

    def test_the_ration_of_statements(self):
        for cards in (continued("INREC OVERLAY=(", "1:4095C'ABCDEFG',", 3000, "1:X)"),
                      continued("INCLUDE COND=(", "1,4,SS,RE,C'(AB){999}',OR,", 3000, "1,1,CH,EQ,C'A')")):
            self.refuses(COPY + cards, "SST013A 0 the statements take more than 48 MiB")

    def test_the_ration_of_a_copybook(self):
        self.write("layout", copybook(["01 R PIC X.", "88 A VALUE", *["1 " * 15] * 99_000, "."]))
        self.step("copybook", "layout", rc=16, says="SST013A 0 the copybook takes more than 48 MiB")

    def test_the_ration_of_a_job(self):
        self.write("P", "//S EXEC PGM=IEFBR14\n" + "".join(f"//D{i} DD DUMMY\n" for i in range(300)))
        self.write("job", "//J JOB\n" + "//S EXEC P\n" * 255)
        self.step("jcl", "--catalog=.", "--proclib=.", "job", rc=16, says="SST013A 0 job takes more than 48 MiB")

    def test_the_ration_of_idcams(self):
        self.write("job", "//J JOB\n//S EXEC PGM=IDCAMS\n//SYSIN DD *\n DELETE ( -\n" + (" A" * 30 + " -\n") * 20_000)
        self.step("jcl", "--catalog=.", "job", rc=16, says="SST013A 0 the commands take more than 48 MiB")
