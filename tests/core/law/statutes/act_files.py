"""One invented Act, written out in each format that can be loaded."""

import csv
import io
import json
import textwrap
from xml.sax.saxutils import escape

NAME = "Seed Lenders Act, 2011"
SECTIONS = {
    "1": ("Short title", [f"This Act may be called the {NAME}."]),
    "2": (
        "Definitions",
        [
            "In this Act, unless the context otherwise requires,—",
            "(a) “grower” means a person who sows seed on land that he owns, rents or shares;",
            "(b) “lender” means a person who lends seed to a grower for one season or more.",
        ],
    ),
    "3": (
        "Receipt to be given",
        [
            "(1) A lender shall give the grower a receipt within seven days of lending, and shall "
            "state in it the weight and kind of the seed and the day on which it is due:",
            "Provided that no receipt is needed for a loan of less than one kilogram.",
            "(2) The lender shall keep a copy of each receipt given under sub-section (1).",
            "Explanation.—A receipt may be given in electronic form.",
        ],
    ),
    "3A": ("Weights", ["Seed shall be weighed in the presence of the grower or his agent."]),
    "4": (
        "Penalty",
        ["Whoever contravenes section 3 shall be punished with a fine of one thousand rupees."],
    ),
}
EXPECTED = {number: (title, "\n".join(lines)) for number, (title, lines) in SECTIONS.items()}


def markdown():
    parts = [f"# The {NAME}", "## Contents", "- Section 1", "## Chapter I - PRELIMINARY"]
    for number, (title, lines) in SECTIONS.items():
        parts += [f"## Section {number} - {title}.", *(textwrap.fill(x, 50) for x in lines)]
        if number == "3":
            parts += ["STATE AMENDMENT", "Kerala.--For seven days read ten days."]
            parts += ["### Footnotes", "1. Subs. by Act 2 of 2015, s. 2, for three days."]
    return "\n\n".join(parts).replace("seven days of", "^1[seven days] ^2*** of")


def records():
    return [{"section": n, "title": title, "text": text} for n, (title, text) in EXPECTED.items()]


def as_json():
    return json.dumps(records())


def as_csv():
    out = io.StringIO()
    writer = csv.DictWriter(out, ["section", "title", "text"], lineterminator="\n")
    writer.writeheader()
    writer.writerows(records())
    return out.getvalue()


def akoma_ntoso(attachments=""):
    note = "<authorialNote><p>Subs. by Act 2 of 2015.</p></authorialNote>"
    sections = "".join(
        f"<section><num>{number}.</num><heading>{title}.—</heading><content>"
        + "".join(f"<p>{escape(line)}</p>" for line in lines).replace("seven", f"seven{note}")
        + "</content></section>"
        for number, (title, lines) in SECTIONS.items()
    )
    return (
        '<akomaNtoso xmlns="http://docs.oasis-open.org/legaldocml/ns/akn/3.0"><act>'
        f"<preface><p><shortTitle>The {NAME}</shortTitle></p></preface><body><chapter>"
        f"<num>I</num><heading>Preliminary</heading>{sections}</chapter></body>"
        f"<attachments>{attachments}</attachments></act></akomaNtoso>"
    )


def plain_text():
    parts = [f"THE {NAME.upper()}", "ARRANGEMENT OF SECTIONS"]
    parts += [f"{number}. {title}." for number, (title, _) in SECTIONS.items()]
    parts += ["ACT NO. 9 OF 2011"]
    for number, (title, (first, *rest)) in SECTIONS.items():
        parts += [textwrap.fill(x, 70) for x in (f"{number}. {title}.—{first}", *rest)]
        parts += ["1. Ins. by Act 2 of 2015, s. 3.", "", "7"] if number == "3" else []
    return "\n".join(parts).replace("seven days", "1[seven days]")


class Printer:
    """Sets lines of Courier on A4 pages. `^1` in a line is set as a superscript."""

    def __init__(self, left=72, columns=75):
        self.pages, self.left, self.columns = [], left, columns
        self.new_page()

    def new_page(self):
        self.pages.append([])
        self.y = 100
        self.put(str(len(self.pages)), 300, 800)

    def put(self, text, x, y, size=10):
        for index, run in enumerate(text.split("^")):
            pieces = [(run, size, 0)] if index == 0 else [(run[0], 6, 4), (run[1:], size, 0)]
            for piece, points, rise in pieces:
                literal = piece.encode("cp1252").hex()
                self.pages[-1].append(
                    f"BT /F {points} Tf {x} {842 - y + rise} Td <{literal}> Tj ET"
                )
                x += 0.6 * points * len(piece)

    def paragraph(self, text):
        for index, line in enumerate(textwrap.wrap(text, self.columns, initial_indent="   ")):
            self.put(line.strip(), self.left + 18 * (index == 0), self.y)
            self.y += 12
        self.y += 6

    def centred(self, *lines):
        for text in lines:
            self.put(text, self.left + 3 * (self.columns - len(text)), self.y)
            self.y += 18

    def pdf(self):
        kids = " ".join(f"{4 + 2 * index} 0 R" for index in range(len(self.pages)))
        objects = [
            "<< /Type /Catalog /Pages 2 0 R >>",
            f"<< /Type /Pages /Kids [{kids}] /Count {len(self.pages)} >>",
            "<< /Type /Font /Subtype /Type1 /BaseFont /Courier /Encoding /WinAnsiEncoding >>",
        ]
        for page in self.pages:
            stream = "\n".join(page)
            objects += [
                "<< /Type /Page /Parent 2 0 R /MediaBox [0 0 595 842] /Resources "
                f"<< /Font << /F 3 0 R >> >> /Contents {len(objects) + 2} 0 R >>",
                f"<< /Length {len(stream)} >>\nstream\n{stream}\nendstream",
            ]
        out, table = "%PDF-1.4\n", f"xref\n0 {len(objects) + 1}\n0000000000 65535 f \n"
        for number, body in enumerate(objects, 1):
            table += f"{len(out):010} 00000 n \n"
            out += f"{number} 0 obj\n{body}\nendobj\n"
        trailer = f"trailer\n<< /Size {len(objects) + 1} /Root 1 0 R >>\nstartxref\n{len(out)}"
        return f"{out}{table}{trailer}\n%%EOF".encode()


def india_code():
    """Contents, footnotes, a cross-heading, and a State's amendment that adds a section."""
    page = Printer()
    page.centred(f"THE {NAME.upper()}", "ARRANGEMENT OF SECTIONS")
    for number, (title, _) in SECTIONS.items():
        page.paragraph(f"{number}. {title}.")
    page.new_page()
    page.centred(f"THE {NAME.upper()}", "ACT NO. 9 OF 2011", "CHAPTER I", "PRELIMINARY")
    for number, (title, (first, *rest)) in SECTIONS.items():
        heading = f"^2[{number}. {title}.—{first}]" if number == "3A" else None
        heading = heading or f"{number}. {title}.—{first}".replace("seven days", "^1[seven days]")
        for line in (heading, *rest):
            page.paragraph(line)
        if number == "2":
            page.centred("Duties of lenders")
        if number == "3A":
            page.centred("STATE AMENDMENT", "Kerala")
            page.paragraph("After section 3A, the following section shall be inserted, namely:—")
            page.paragraph("3B. Scales.—Every lender shall keep a pair of scales.")
            page.paragraph("[Vide Kerala Act 4 of 2016, s. 2.]")
            page.put("1. Subs. by Act 2 of 2015, s. 2, for three days.", 72, 735, 8)
            page.put("2. Ins. by s. 3, ibid.", 72, 745, 8)
            page.new_page()
    return page


def gazette():
    """Titles in the margin, and a signature."""
    page = Printer(left=118, columns=60)
    page.put("THE GAZETTE OF INDIA EXTRAORDINARY", 200, 70, 8)
    page.paragraph("The following Act is hereby published for general information:—")
    page.centred(f"THE {NAME.upper()}", "NO. 9 OF 2011", "[2nd May, 2011.]")
    notes = []
    for number, (title, (first, *rest)) in SECTIONS.items():
        notes += [(x, page.y + 10 * i) for i, x in enumerate(textwrap.wrap(f"{title}.", 12))]
        for line in (f"{number}. {first}", *rest):
            page.paragraph(line)
    page.centred("A. N. OTHER,", "Secretary to the Govt. of India.")
    for text, y in notes:
        page.put(text, 490, y, 8)
    page.put("10 of 1897.", 50, 300, 8)
    return page


WRITERS = {
    "act.md": lambda: markdown().encode(),
    "act.json": lambda: as_json().encode(),
    "act.csv": lambda: as_csv().encode(),
    "act.xml": lambda: akoma_ntoso().encode(),
    "act.txt": lambda: plain_text().encode(),
    "india_code.pdf": lambda: india_code().pdf(),
    "gazette.pdf": lambda: gazette().pdf(),
}


def written(folder, name, content=None):
    content = WRITERS[name]() if content is None else content
    path = folder / name
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(content.encode() if isinstance(content, str) else content)
    return path
