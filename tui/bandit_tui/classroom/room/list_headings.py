"""What the columns of a class list are headed, in English, German, French and Spanish."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal
from unicodedata import combining, normalize

# The kinds of identifier. `number` is the institution's own, and `id` a column headed only so.
# Moodle's belongs to one assignment. A class from release 0.2.0 has ids of `unknown` kind.
IdKind = Literal[
    "number", "candidate", "national", "canvas", "id", "login", "email", "moodle", "unknown"
]

# These are matched against a heading's `plain_words`.
FIRST = r"(student )?(first|given|fore) ?(names?)?|vornamen?|prenoms?|nombres? de pila"
LAST = (
    r"(student )?(last ?(name)?|family ?name|surname)|nachname|familienname"
    r"|nom (de famille|d usage|usuel)|(primer |segundo )?apellidos?( ?[12]| [pm]aterno)?"
)
WHOLE = (
    r"(student s?|full|display)? ?names?|students?"
    r"|vollstandiger name|name vorname|vorname nachname|student in|studierende( ?r)?"
    r"|teilnehmer( ?in)?|nom( complet| de l etudiant)?|nom (et )?prenom|prenom (et )?nom"
    r"|etudiant( e)?|eleve|nombres?( completo| del (alumno|estudiante))?|nombre y apellidos"
    r"|apellidos (y )?nombres?|estudiante|alumno( a)?"
)
NUMBER = r"(id|number|no|nr|nummer)"
IDS: dict[IdKind, str] = {
    "number": rf"(student|sis user|matriculation|registration) ?{NUMBER}"
    rf"|(student )?id ?{NUMBER}|(matrikel|matr|mtk) ?{NUMBER}?|sis benutzer id"
    r"|(numero|num|no|n|code) (d |de l )?(etudiant|identification)|matricule"
    r"|((numero|num|no|n) (de )?)?(matricula|expediente)|numero de (id|estudiante|identificacion)"
    r"|id (de usuario|d utilisateur) (del |du )?sis|nia",
    "candidate": rf"(candidate|roll) ?{NUMBER}",
    "national": r"dni( nie)?|nif|(code )?ine",
    "id": r"id|identifier|identifiant|identificador",
    "login": r"user ?(name|id)|(sis )?login( id)?|net ?id|anmeldename|benutzername|kennung"
    r"|nom d utilisateur|(nombre de )?usuario",
    "email": r"(student )?e ?mail( ?(address|adresse))?|mail|(adresse (de )?)?(courriel|e ?mail)"
    r"|adresse (mail|electronique)|(direccion de )?correo( electronico)?",
}
CANVAS = r"sis .*|.* sis"  # beside one of these, ID is Canvas's own
SECTION = r"section|abschnitt|seccion"  # Canvas's third column, where a site hides those


@dataclass(frozen=True)
class Columns:
    """Where a list keeps the parts of a name, and each kind of identifier. They count from 0."""

    names: Sequence[int]
    ids: Sequence[tuple[IdKind, int]]

    @property
    def count(self) -> int:
        return len(self.names) + len(self.ids)

    @property
    def from_canvas(self) -> bool:
        return any(kind == "canvas" for kind, _ in self.ids)


def find_columns(header: Sequence[str]) -> Columns:
    """Return the columns that are known by their headings."""
    headings = [plain_words(cell) for cell in header]

    def matching(pattern: str) -> list[int]:
        return [column for column, words in enumerate(headings) if re.fullmatch(pattern, words)]

    first, last, whole = matching(FIRST)[:1], matching(LAST)[:2], matching(WHOLE)[:1]
    if len(last) == 2 and "apellido" not in headings[last[1]]:  # only Spanish has two surnames
        last.pop()
    names = first + last if first and last else first + whole + last  # "Name" is the other part
    canvas = matching(CANVAS) or (whole == [0] and matching(SECTION) == [2])
    ids: list[tuple[IdKind, int]] = [
        ("canvas" if canvas and kind == "id" else kind, column)
        for kind, pattern in IDS.items()
        for column in matching(pattern)
    ]
    return Columns(names, ids)


def plain_words(text: str) -> str:
    """Return the words before any bracket, in lower case and without accents."""
    letters = normalize("NFKD", re.split(r"[(\[]", text[:100])[0]).casefold()
    return " ".join(re.findall(r"[^\W_]+", "".join(c for c in letters if not combining(c))))
