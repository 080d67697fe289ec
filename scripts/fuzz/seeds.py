"""Writes small workbooks and NumPy files into a folder. Zip files are in the unpacked form of `readers.rs`."""

import struct
import sys
from pathlib import Path

BOARDS = ["xo.......", "xo..x....", "x...o...x"]
CELLS = [{"x": 1, "o": -1, ".": 0}[cell] for cell in "".join(BOARDS)]
STRINGS = "<si><t>board</t></si><si><r><t>x_x006F_</t></r><r><t>.......</t></r><rPh><t>a</t></rPh></si>"
STYLES = (
    '<numFmts><numFmt numFmtId="164" formatCode="[hh]:mm\\s&quot;d&quot;;0"/></numFmts>'
    '<cellXfs><xf/><xf numFmtId="14"/><xf numFmtId="22"/><xf numFmtId="164"/></cellXfs>'
)


def members(parts):
    return b"".join(b"\n@@%s\n%s" % (name.encode(), part) for name, part in parts.items())


def sheet(*rows, merged=()):
    cells = "".join(f"<row>{row}</row>" for row in rows)
    merges = "".join(f'<mergeCell ref="{area}"/>' for area in merged)
    return element("sheetData", cells) + (merges and element("mergeCells", merges))


def text(value):
    return f'<c t="inlineStr"><is><t>{value}</t></is></c>'


def number(value, attributes=""):
    return f"<c{attributes}><v>{value}</v></c>"


def element(name, content):
    return f"<{name}>{content}</{name}>"


def links(kind, *targets):
    link = '<Relationship Id="{0}" Type="/relationships/{1}" Target="{0}"/>'
    return element("Relationships", "".join(link.format(target, kind) for target in targets))


def workbook(*sheets, settings="", **others):
    places = range(len(sheets))
    names = "".join(f'<sheet name="S{at}" r:id="{at}"/>' for at in places)
    parts = {
        "_rels/.rels": links("officeDocument", "xl/workbook.xml"),
        "xl/_rels/workbook.xml.rels": links("worksheet", *places),
        "xl/workbook.xml": element("workbook", settings + names),
        **{f"xl/{at}": sheets[at] for at in places},
        **{f"xl/{name}.xml": part for name, part in others.items()},
    }
    return members({name: part.encode() for name, part in parts.items()})


def workbooks():
    boards = [text(board) for board in BOARDS]
    yield workbook(sheet(*boards))
    yield workbook(sheet(text("board"), text("XO  X   O"), text(" " * 9), text("X        ")))
    yield workbook(sheet(text("Notes &amp; more")), sheet(text("moves"), number(4015), number(4.4e17)))
    yield workbook(sheet(number(0, ' t="s"'), number(1, ' t="s"')), sharedStrings=element("sst", STRINGS))
    yield workbook(sheet(*["".join(map(number, CELLS[at : at + 9])) for at in (0, 9, 18)]))
    yield workbook(
        sheet(text("A title"), boards[0] + text("m"), boards[1], boards[2], merged=["A1:B1", "B2:B4"])
    )
    times = [number(45351.25, f' s="{style}"') for style in (1, 2, 3)]
    yield workbook(
        sheet(*map(str.__add__, boards, times)),
        settings='<workbookPr date1904="1"/>',
        styles=element("styleSheet", STYLES),
    )
    others = ['<c><f t="array" ref="B1:B2">1</f><v>0</v></c>', number(1, ' t="b"'), number(1, ' r="XFD3"')]
    yield workbook(sheet(*map(str.__add__, boards, others)), settings='<calcPr fullCalcOnLoad="1"/>')


def array(kind, shape, data, is_fortran=False):
    header = f"{{'descr': '{kind}', 'fortran_order': {is_fortran}, 'shape': {shape}, }}\n".encode()
    return b"\x93NUMPY\x01\x00" + struct.pack("<H", len(header)) + header + data


def arrays():
    cells = struct.pack("27b", *CELLS)
    flat = array("|i1", (3, 9), cells)
    yield flat
    yield array("|i1", (3, 3, 3), cells)
    yield array("|i1", (3, 9), b"".join(cells[column::9] for column in range(9)), is_fortran=True)
    yield array(">f4", (3, 9), struct.pack(">27f", *CELLS))
    yield array("<f2", (3, 3, 3), struct.pack("<27e", *CELLS))
    yield array("|b1", (3, 3, 3, 2), bytes(cell == side for cell in CELLS for side in (1, -1)))
    yield array("<U9", (3,), "".join(BOARDS).encode("utf-32-le"))
    yield array("|S9", (3,), "".join(BOARDS).encode())
    yield members(
        {"X.npy": flat, "y.npy": array("<u2", (3,), bytes(6)), "seed.npy": array("|u1", (), b"\x07")}
    )


for kind, seeds in {"workbooks": workbooks(), "numpy": arrays()}.items():
    folder = Path(sys.argv[1], kind)
    folder.mkdir(parents=True, exist_ok=True)
    for place, seed in enumerate(seeds):
        (folder / f"seed-{place}").write_bytes(seed)
