"""IEBGENER's GENERATE and RECORD statements."""

import random

from support import StepTest, with_rdw


class Gener(StepTest):
    def edit(self, statements, output="LRECL=6", data="abcdefghABCDEFGH", dcb="LRECL=8", *options, **expected):
        """Gives what was written, or None."""
        self.write("c/IN", data)
        self.write("c/IN.dcb", dcb)
        self.write("c/CARDS", statements)
        out = self.directory / "c/OUT"
        out.unlink(missing_ok=True)
        self.write("job", "//S EXEC PGM=IEBGENER\n//SYSUT1 DD DSN=IN,DISP=SHR\n//SYSIN DD DSN=CARDS,DISP=SHR\n"
                          f"//SYSUT2 DD DSN=OUT,DISP=(NEW,CATLG){',' * bool(output)}{output}\n")
        self.step("jcl", "job", "--catalog=c", "--no-sync", *options, **expected)
        return out.read_bytes() if out.exists() else None

    def test_fields_against_a_model(self):
        rng = random.Random(1)
        for _ in range(15):
            records, operands = [bytearray(6), bytearray(6)], []
            for _ in range(rng.randint(1, 4)):
                length = rng.randint(1, 4)
                start, to = rng.randint(0, 8 - length), rng.randint(0, 6 - length)
                literal = "".join(rng.choices("x' ,)", k=length)) if rng.random() < 0.4 else None
                source = "'" + literal.replace("'", "''") + "'" if literal else start + 1
                operands.append(f"FIELD=({length},{source},,{to + 1})")
                for record, read in zip(records, (b"abcdefgh", b"ABCDEFGH")):
                    record[to:to + length] = literal.encode() if literal else read[start:start + length]
            statements = " GENERATE MAXFLDS=4,MAXLITS=16\n RECORD " + ", a comment\n   ".join(operands) + "\n"
            self.assertEqual(self.edit(statements), b"".join(records), statements)

    def test_labels_defaults_and_column_72(self):
        record = "EDIT RECORD " + "FIELD=(1,1,,1)," * 3 + "FIELD=(2,3,,1)"
        statements = f" generate maxflds=5\n\n{record}X00000010\n{' ' * 15},FIELD=(1,,,3)\n"
        self.assertEqual(self.edit(statements, "LRECL=3"), b"cdaCDA")
        self.assertEqual(self.edit(" GENERATE MAXFLDS=1\n RECORD FIELD=(2,7)\n", ""), b"gh\0\0\0\0\0\0GH\0\0\0\0\0\0")
        self.assertEqual(self.edit(" GENERATE MAXFLDS=1\n", ""), b"abcdefghABCDEFGH")

    def test_a_literal_is_in_the_code_page_of_the_data(self):
        statements = " GENERATE MAXFLDS=2,MAXLITS=1\n RECORD FIELD=(1,'A'),FIELD=(1,2,,2)\n"
        self.assertEqual(self.edit(statements, "LRECL=2", b"\x81\x82", "LRECL=2,CHARSET=IBM037"), b"\xc1\x82")

    def test_lines_get_blanks(self):
        self.assertEqual(self.edit(" GENERATE MAXFLDS=1\n RECORD FIELD=(2,2,,3)\n", "", "abc\nde\n", "FILEDATA=TEXT"),
                         b"  bc\n  e\n")

    def test_mistakes_give_12(self):
        for operands, cause in [("FIELD=(2,8)", "byte 9, past the 8 of a record of SYSUT1"),
                                ("FIELD=(2,1,,6)", "past the 6 of a record of SYSUT2"), ("FIELD=(0)", "from 1"),
                                ("FIELD=(1),FIELD=(1)", "MAXFLDS"), ("FIELD=(1,'A')", "MAXLITS"),
                                ("FIELD=(1,1,1)", "two commas"), ("FIELD=(1", "pair up"), ("FELD=1", "not an operand"),
                                ("FIELD=(1), FIELD=(1,2,,2)", "no card continues")]:
            self.assertIsNone(self.edit(f" GENERATE MAXFLDS=1\n RECORD {operands}\n", rc=12, says="SST310A.*" + cause))

    def test_what_is_not_built_is_refused(self):
        for statement in ("RECORD FIELD=(2,1,PZ,1)", "RECORD IDENT=(1,'A',1)", "MEMBER NAME=A", "EXITS DATA=X",
                          "RECORD FIELD=(1)\n RECORD FIELD=(2)"):
            self.assertIsNone(self.edit(f" GENERATE MAXFLDS=2\n {statement}\n", rc=16, says="not supported"))
        self.assertIsNone(self.edit(" GENERATE MAXFLDS=1\n RECORD FIELD=(1)\n", "", with_rdw(b"a"), "RECFM=VB",
                                    rc=16, says="variable records of SYSUT1"))
