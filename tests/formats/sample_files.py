"""One invented, model-written decision, and the means to save a text in every input format."""

import csv
import gzip
import html
import io
import json
import lzma
import tarfile
import zipfile
from email.message import EmailMessage

HEADER = [
    "TRIBUNAL ADMINISTRATIF DU LOGEMENT",
    "Bureau de Sherbrooke",
    "No dossier : 712345 26 20230314 G",
    "Gestion Bellerive inc. c. Noémie Lacœur",
    "DÉCISION",
    "LES FAITS",
]
FACTS = [
    "[1] Le locateur demande la résiliation du bail et l’éviction de la locataire, ainsi que le "
    "recouvrement du loyer (2 550 $) et de celui qui sera dû au moment de l’audience.",
    "[2] Les parties sont liées par un bail du 1er juillet 2022 au 30 juin 2023, au loyer mensuel "
    "de 850 $, payable le premier jour de chaque mois.",
    "[3] La locataire admet devoir trois mois de loyer. Elle explique qu’elle a perdu son emploi "
    "en décembre et qu’elle a écrit au locateur : « je paierai dès que possible ».",
]
REST = [
    "ANALYSE ET DÉCISION",
    "[4] La locataire est en retard de plus de trois semaines pour le paiement du loyer. La "
    "résiliation du bail est donc justifiée par l’application de l’article 1971 C.c.Q.",
    "[5] Le préjudice causé au locateur ne justifie pas l’exécution provisoire de la décision.",
    "POUR CES MOTIFS, LE TRIBUNAL :",
    "[6] RÉSILIE le bail et ORDONNE l’expulsion de la locataire;",
    "[7] CONDAMNE la locataire à payer au locateur la somme de 2 550 $, plus les frais.",
]
TEXT = "\n\n".join(HEADER + FACTS + REST)


def paragraphs(text):
    return [line for line in text.splitlines() if line.strip()]


def as_pdf(text, *, decorate=None, bottom=90, size=11, **options):
    """`decorate(canvas, page_number)` draws whatever else is on each page."""
    from reportlab.lib.styles import ParagraphStyle
    from reportlab.platypus import Paragraph, SimpleDocTemplate

    def on_page(canvas, template):
        if decorate:
            decorate(canvas, template.page)

    style = ParagraphStyle("body", fontSize=size, leading=size * 1.25, spaceAfter=8)
    story = [Paragraph(html.escape(line).replace("^", "<super>", 1).replace("^", "</super>"), style)
             for line in paragraphs(text)]  # fmt: skip
    stream = io.BytesIO()
    template = SimpleDocTemplate(stream, bottomMargin=bottom, topMargin=80, **options)
    template.build(story, onFirstPage=on_page, onLaterPages=on_page)
    return stream.getvalue()


def as_docx(text, edit=None):
    import docx

    document = docx.Document()
    document.sections[0].header.paragraphs[0].text = "En-tête 712345"
    document.sections[0].footer.paragraphs[0].text = "Pied de page"
    for line in paragraphs(text):
        document.add_paragraph(line)
    if edit:
        edit(document)
    stream = io.BytesIO()
    document.save(stream)
    return stream.getvalue()


def as_rtf(text):
    def escape(line):
        return "".join(c if c.isascii() and c not in "\\{}" else f"\\u{ord(c)}?" for c in line)

    body = "".join(f"\\pard {escape(line)}\\par\n" for line in paragraphs(text))
    furniture = "{\\header En-t\\'eate\\par}{\\footer Page 1\\par}"
    return f"{{\\rtf1\\ansi\\ansicpg1252{{\\fonttbl{{\\f0 Arial;}}}}{furniture}{body}}}".encode()


def _markup(text):
    return "".join(f"<p>{html.escape(line)}</p>\n" for line in paragraphs(text))


def as_html(text):
    return (
        '<!DOCTYPE html><html><head><meta charset="utf-8"><title>Site</title>'
        "<script>var menu = 1;</script></head><body><header>Jugements en ligne</header>"
        '<nav><a href="/">Accueil</a></nav><div id="menu">Recherche avancée</div>'
        f"<div>{_markup(text)}</div><footer>Mentions légales</footer></body></html>"
    ).encode()


def as_xml(text, identifier="JURITEXT1"):
    return (
        '<?xml version="1.0" encoding="UTF-8"?>\n<TEXTE_JURI_JUDI><META><META_COMMUN>'
        f"<ID>{identifier}</ID></META_COMMUN></META><TEXTE><BLOC_TEXTUEL><CONTENU>{_markup(text)}"
        "</CONTENU></BLOC_TEXTUEL><SOMMAIRE>Résumé</SOMMAIRE></TEXTE></TEXTE_JURI_JUDI>"
    ).encode()


def as_jsonl(rows):
    return "".join(json.dumps(row, ensure_ascii=False) + "\n" for row in rows).encode()


def as_csv(rows, delimiter=","):
    stream = io.StringIO()
    table = csv.DictWriter(stream, list(rows[0]), delimiter=delimiter)
    table.writeheader()
    table.writerows(rows)
    return stream.getvalue().encode()


def as_parquet(rows):
    import pyarrow.parquet

    stream = io.BytesIO()
    pyarrow.parquet.write_table(pyarrow.Table.from_pylist(rows), stream)
    return stream.getvalue()


def as_zip(members):
    stream = io.BytesIO()
    with zipfile.ZipFile(stream, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, data in members.items():
            archive.writestr(name, data)
    return stream.getvalue()


def as_tar(members):
    stream = io.BytesIO()
    with tarfile.open(fileobj=stream, mode="w") as archive:
        for name, data in members.items():
            member = tarfile.TarInfo(name)
            if isinstance(data, str):
                member.type, member.linkname = tarfile.SYMTYPE, data
                archive.addfile(member)
            else:
                member.size = len(data)
                archive.addfile(member, io.BytesIO(data))
    return stream.getvalue()


def repacked(package, change):
    """`change(name, data)` gives each member's new content. A dict adds or replaces members."""
    with zipfile.ZipFile(io.BytesIO(package)) as archive:
        members = {name: archive.read(name) for name in archive.namelist()}
    if isinstance(change, dict):
        return as_zip(members | change)
    return as_zip({name: change(name, data) for name, data in members.items()})


def as_mail(body, attachments=(), **options):
    message = EmailMessage()
    message["From"], message["To"], message["Subject"] = "a@example.org", "b@example.org", "Copie"
    message.set_content(body, **options)
    for name, data in dict(attachments).items():
        message.add_attachment(data, "application", "octet-stream", filename=name)
    return message


def as_mhtml(text):
    page = EmailMessage()
    page["MIME-Version"] = "1.0"
    page.add_related(as_html(text).decode(), subtype="html", cte="quoted-printable")
    return page.as_bytes()


def scanned(pdf, degrees=0.7, dpi=200):
    """Its pages as a scanner gives them: askew, and a little blurred."""
    import pypdfium2
    from PIL import Image

    with pypdfium2.PdfDocument(pdf) as document:
        pictures = [page.render(dpi / 72, grayscale=True).to_pil().copy() for page in document]
    return [p.rotate(degrees, Image.BICUBIC, abs(degrees) > 45, fillcolor=255) for p in pictures]


def as_scan(pictures, form="PDF"):
    stream = io.BytesIO()
    more = {"save_all": True, "append_images": pictures[1:]} if pictures[1:] else {}
    pictures[0].save(stream, form, dpi=(200, 200), **more)
    return stream.getvalue()


SAVERS = {
    "txt": str.encode,
    "pdf": as_pdf,
    "docx": as_docx,
    "rtf": as_rtf,
    "html": as_html,
    "mhtml": as_mhtml,
    "eml": lambda text: as_mail("", {"a.docx": as_docx(text)}).as_bytes(),
    "xml": as_xml,
    "json": lambda text: json.dumps({"id": "a", "text": text, "zones": {}}, indent=1).encode(),
    "jsonl": lambda text: as_jsonl([{"text": text}]),
    "csv": lambda text: as_csv([{"id": "a", "text": text}]),
    "parquet": lambda text: as_parquet([{"text": text}]),
    "jsonl.xz": lambda text: lzma.compress(as_jsonl([{"text": text}])),
    "tar.gz": lambda text: gzip.compress(as_tar({"capp/JURI/1.xml": as_xml(text)})),
    "zip": lambda text: as_zip({"dossier/décision.docx": as_docx(text)}),
}
