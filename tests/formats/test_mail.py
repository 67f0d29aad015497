import pytest

from .sample_files import TEXT, as_docx, as_html, as_mail, as_pdf, as_zip, paragraphs


@pytest.mark.parametrize("charset", ["utf-8", "windows-1252", "utf-16", "macintosh"])
@pytest.mark.parametrize("transfer", ["base64", "quoted-printable"])
def test_a_decision_in_the_body(read, tmp_path, charset, transfer):
    text = "Le défendeur a été condamné à payer."
    message = as_mail(text.encode(charset), maintype="text", subtype="plain", cte=transfer)
    message.set_param("charset", charset)
    (decision,), _ = read("copie.eml", message.as_bytes())
    assert (decision.id, decision.source) == ("copie", str(tmp_path / "copie.eml"))
    assert decision.text == text


def test_a_body_in_two_forms_is_read_once(text_of):
    message = as_mail("Le même texte,\ncoupé.")
    message.add_alternative(as_html(TEXT).decode(), subtype="html")
    assert paragraphs(text_of("a.eml", message.as_bytes())) == paragraphs(TEXT)


def test_attachments_are_read_like_files(read, tmp_path):
    files = {"arrêt.pdf": as_pdf(TEXT), "a.zip": as_zip({"b.txt": b"Un"}), "c.pdf": b"%PDF-1"}
    message = as_mail("Ci-joint.", files | {"logo.png": b"\x89PNG"})
    message.add_attachment(as_mail("", {"d.docx": as_docx(TEXT)}), filename="transfert.eml")
    decisions, problems = read("a.eml", message.as_bytes())
    names = ["", "/arrêt.pdf", "/a.zip/b.txt", "/transfert.eml/d.docx"]
    assert [d.source for d in decisions] == [f"{tmp_path}/a.eml{name}" for name in names]
    assert [problem.skipped for problem in problems] == [False, True]


def test_a_body_is_never_read_undecoded(text_of, cause_of):
    data = as_mail("Le bail.", cte="base64").as_bytes()
    assert text_of("a.eml", data.replace(b"base64", b"Base64 ")).strip() == "Le bail."
    assert "transfer encoding" in cause_of("a.eml", data.replace(b"base64", b"base32"))


def test_a_mailbox(read):
    opening = b"From a@example.org Sat Jan  6 10:00:00 2024\n"
    decisions, _ = read("a.mbox", b"".join(opening + as_mail(t).as_bytes() for t in ("Un", TEXT)))
    assert [(d.id, d.text.strip()) for d in decisions] == [("1", "Un"), ("2", TEXT)]
