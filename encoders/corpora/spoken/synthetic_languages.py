"""What synthetic voices say in each language. The sentences were written by a language model."""

from collections.abc import Mapping
from typing import NamedTuple

KEYWORDS = ["ball", "bath", "book", "bottle", "car", "daddy", "mummy", "nappy", "shoe", "telephone"]


class Language(NamedTuple):
    """`names` has each keyword's word, after any article. English has no need of either."""

    voice: str
    carriers: tuple[str, ...]
    names: Mapping[str, str]


def _names(listed: str) -> dict[str, str]:
    return dict(zip(KEYWORDS, listed.split(", "), strict=True))


LANGUAGES = {
    "eng": Language(
        "",
        (
            "Look at the {}.",
            "Where is the {}?",
            "Here is a {} for you.",
            "Do you see the {}?",
            "What a nice {}!",
            "The {} is over there.",
            "Can you find the {} now?",
            "I like this {}.",
            "That is a big {}.",
            "Show me the {} please.",
            "The {} is here again.",
            "Is that your {}?",
        ),
        {},
    ),
    "spa": Language(
        "es",
        (
            "Mira, {}.",
            "¿Dónde está {}?",
            "Aquí llega {} para ti.",
            "¿Te gusta {}?",
            "¡Qué bien, {}!",
            "Allí está {} ahora.",
            "¿Sabes dónde quedó {} ayer?",
            "Me encanta {}.",
            "Es muy grande {}.",
            "Que venga {} por favor.",
            "Ya vuelve {} otra vez.",
            "¿Eso es {}?",
        ),
        _names(
            "la pelota, el baño, el libro, el biberón, el coche, tu papá, tu mamá, el pañal, "
            "el zapato, el teléfono"
        ),
    ),
    "fra": Language(
        "fr",
        (
            "Regarde {}.",
            "Où est {}?",
            "Voici {} pour toi.",
            "Tu vois {}?",
            "Oh, voilà {}!",
            "Il y a {} là-bas.",
            "Tu trouves {} maintenant?",
            "J'aime bien {}.",
            "Ça, c'est {}.",
            "Montre-moi {} s'il te plaît.",
            "Je vois {} encore.",
            "Est-ce que c'est {}?",
        ),
        _names(
            "le ballon, le bain, le livre, le biberon, la voiture, ton papa, ta maman, la couche, "
            "la chaussure, le téléphone"
        ),
    ),
    "jpn": Language(
        "ja",
        (
            "{} を みて。",
            "{} は どこ？",
            "はい {} ですよ。",
            "{} が みえる？",
            "すてきな {} だね！",
            "あそこに {} だよ。",
            "いま {} を さがせる？",
            "この {} が すき。",
            "それは おおきい {} です。",
            "{} を みせて ください。",
            "また {} が きたよ。",
            "あれは きみの {}？",
        ),
        _names("まり, おふろ, えほん, ほにゅうびん, くるま, ぱぱ, まま, おむつ, くつ, でんわ"),
    ),
}
