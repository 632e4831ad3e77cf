"""Conditions.  A test is a function of a record."""

import operator
import re
import string

from .formats import FORMATS, Number, order
from .world import Rule

OPERATORS = {name.upper(): getattr(operator, name) for name in ("eq", "ne", "gt", "ge", "lt", "le")}
FAMILIES = [("ZD", "PD"), ("FI",), ("BI",), ("FS", "UFF", "SFF", "LS", "TS"), ("OL", "OT"), ("ASL", "AST")]
NUMERIC = [name for family in FAMILIES for name in family]
MASKS = {"ALL": lambda on, mask: on == mask, "SOME": lambda on, mask: 0 != on != mask, "NONE": lambda on, mask: on == 0}
SETS = {"UC": string.ascii_uppercase, "LC": string.ascii_lowercase, "MC": string.ascii_letters}
SETS |= {name[0] + "N": letters + string.digits for name, letters in SETS.items()}


def comparing(w, field, other, right):
    name = w.choice(list(OPERATORS))
    return Rule(f"{field},{name},{other}", lambda r: OPERATORS[name](order(w, field.read(w, r)), order(w, right(r))))


def yes_or_no(w, left, right, holds):
    wanted = w.chance(0.5)
    return Rule(f"{left},{'EQ' if wanted else 'NE'},{right}", lambda r: bool(holds(r)) == wanted)


def as_text(w, *fields):
    """Any stretch may span packed fields, which AQ tells --collate to reorder too."""
    in_doubt = w.collates and not all(field.values for field in fields)
    return [field._replace(format="AQ") if in_doubt else field for field in fields]


def draw_string(w, layout):
    """The constant is cut or padded to fit the field.  ALTSEQ does not move one in hex."""
    field = layout.pick_any(w, ("CH", "AQ"))
    data = (field.example(w) + w.characters(2))[:w.choice([field.length, w.randint(1, field.length + 2)])]
    words, pad = w.quote(data)
    data = data[:field.length].ljust(field.length, pad)
    value = w.rank(data) if words[0] == "X" else FORMATS[field.format].read(w, data)
    return field, comparing(w, as_text(w, field)[0] if words[0] == "X" else field, words, lambda r: value)


def draw_two_strings(w, layout):
    field, other, name = layout.pick_any(w, ["CH"]), layout.pick_any(w, ["CH"]), w.choice(list(OPERATORS))
    field, other = as_text(w, field, other)
    length = max(field.length, other.length)
    return max(field, other, key=lambda f: f.end), Rule(f"{field},{name},{other}", lambda r: OPERATORS[name](
        *(FORMATS["CH"].read(w, side.cut(r).ljust(length, w.blank)) for side in (field, other))))


def draw_decimal(w, layout):
    if field := layout.pick(w, NUMERIC):
        value = FORMATS[field.format].read(w, field.example(w))
        value = Number(value.negative, value.size % 10 ** 31)
        sign = "-" if value.negative else w.choice(["+", ""])
        return field, comparing(w, field, f"{sign}{value.size}", lambda r: value)


def draw_two_numbers(w, layout):
    if field := layout.pick(w, NUMERIC):
        other = layout.pick(w, next(family for family in FAMILIES if field.format in family))
        return max(field, other, key=lambda f: f.end), comparing(w, field, other, lambda r: other.read(w, r))


def draw_substring(w, layout):
    field = layout.pick_any(w, ["CH"])
    data = w.choice([field.example(w)[:2], w.characters(1), b"".join(field.example(w) for _ in range(2))])
    return field, yes_or_no(w, f"{field.place},SS", w.quote(data)[0],
                            lambda r: data in field.cut(r) or field.cut(r) in data)


def draw_mask(w, layout):
    field, name, negated = layout.stretch(w, 2), w.choice(list(MASKS)), w.chance(0.5)
    mask = 1 << w.randrange(8 * field.length) | 1 << w.randrange(8 * field.length)
    words = w.choice([f"X'{mask:0{2 * field.length}X}'", f"B'{mask:0{8 * field.length}b}'"])
    return field, Rule(f"{field.place},BI,{'NOT' * negated}{name},{words}",
                       lambda r: MASKS[name](int.from_bytes(field.cut(r)) & mask, mask) != negated)


def draw_class(w, layout):
    field, name = layout.stretch(w, 3), w.choice([*SETS, "FS", "PD"])
    if name == "PD":
        return field, yes_or_no(w, f"{field.place},PD", "NUM", lambda r: re.fullmatch(r"\d*[cdf]", field.cut(r).hex()))
    left, right, allowed = ("FS", "NUM", string.digits) if name == "FS" else ("BI", name, SETS[name])
    return field, yes_or_no(w, f"{field.place},{left}", right, lambda r: set(w.decode(field.cut(r))) <= set(allowed))


def draw_test(w, layout, fields):
    kinds = [draw_string, draw_two_strings, draw_decimal, draw_decimal, draw_two_numbers, draw_substring, draw_mask,
             draw_class]
    field, rule = w.choice(kinds)(w, layout) or draw_string(w, layout)
    fields.append(field)
    return rule


def draw_expression(w, layout, fields, depth):
    """An OR of ANDs."""
    def draw_term():
        if depth == 0 or w.chance(0.8):
            return draw_test(w, layout, fields)
        return draw_expression(w, layout, fields, depth - 1)

    alternatives = [[draw_term() for _ in range(w.choice([1, 1, 2]))] for _ in range(w.choice([1, 2, 2, 3]))]
    words = w.choice([",OR,", ",|,"]).join(w.choice([",AND,", ",&,"]).join(term.words for term in terms)
                                           for terms in alternatives)
    return Rule(f"({words})", lambda r: any(all(term.apply(r) for term in terms) for terms in alternatives))


def draw_condition(w, layout, short_is_false=False):
    """Otherwise a short record is padded with zeros, as under VLSCMP."""
    fields = []
    rule = draw_expression(w, layout, fields, 2)
    needed = max(field.end for field in fields) if short_is_false else 0
    return Rule(rule.words, lambda r: len(r) >= needed and rule.apply(r))


def draw_selection(w, layout, pattern, short_is_false=False):
    verb, condition = w.choice(["INCLUDE", "OMIT"]), draw_condition(w, layout, short_is_false)
    return Rule(pattern.format(verb, condition.words), lambda r: condition.apply(r) == (verb == "INCLUDE"))
