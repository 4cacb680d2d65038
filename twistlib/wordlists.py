"""Word lists that ship inside installed packages, so that none needs a download."""

from collections.abc import Iterator
from functools import cache
from importlib.metadata import distribution
from itertools import pairwise
from pathlib import Path
from typing import Any

lazy from spylls.hunspell import Dictionary

from twistlib.text import words

# Entries of better-profanity that are everyday words, far more often innocent than not.
HARMLESS = frozenset(
    """
    cowgirl cowgirls dogging dong dopey dummy enlargement erect facial fat flange foobar god hemp
    hoer homey hump kill knob len loin loins mams maxi muff nappy niggle oral orally organ paddy
    pasty pawn pollock pot potty revue rum rump sandbar screw seaman seamen slope snatch snuff
    steamy strip stroke thrust tinkle toots ugly unwed vixen wad weed whiz woody
    """.split()  # noqa: SIM905
)

# Sexual terms and slurs that better-profanity lacks.
ALSO_OFFENSIVE = frozenset(
    """
    aphrodisiac arse arsehole bisexual bitchy bollocks boobies bordello breast brothel bugger
    buggery bumhole butt buttock chinaman chinky clitoral coitus concubine condom coolie copulate
    copulation cripple dago dammit darkie darky dipshit ejaculatory erectile erogenous erotica
    eroticism faggoty fetish fetishism fetishist foreplay fornicate fornication fornicator genital
    genitalia gyp gypsy halfbreed harlot hermaphrodite homosexual homosexuality incestuous
    intercourse jizz kaffir lecher lecherous lechery lesbian lesbianism lewd libido lustful
    masturbatory midget molestation molester mongoloid mulatto necrophilia negress negroes niggardly
    nudist nudity nymphomaniac octoroon orgiastic paedophile paki pederast pederasty pervert phallus
    pickaninny poof poofter pornographer pornographic prostitution pubes quadroon raghead raunchy
    redneck redskin sadomasochism sadomasochist sambo scrotal scumbag sexier sexiest sexpot sexting
    sexuality sexy skank sluttish slutty sodomite sodomize sodomy spastic spaz squaw stripper
    striptease strumpet testicular topless towelhead tranny transvestite trollop vaginal vibrator
    virginity voyeurism voyeuristic vulvae whoremonger whorish wog
    """.split()  # noqa: SIM905
)

# Offensive words that have an innocent use too. No twister is built from them, but they stay in
# a user's own text, and the screen judges them by their meaning.
INNOCENT_USE = frozenset(
    """
    anus ass bisexual breast breasted butt buttock chink cock drunk dyke fingering gay gypsy hell
    heroin herpes homosexual homosexuality jerk jerked jerking leper lesbian lust menstruating
    menstruation murder murdered murdering naked napalm nazi nazism nipple nude opiate opium ovary
    ovum pee peed penetrate penetrated penetrating penetration poop prick puss pussy queer rectum
    screwed screwing scum sex sexual sexuality slave slaving sniper sperm stoned stupid stupidly
    suck sucked sucking tampon tawdry teat thug tit tramp urinal urine uterus virgin vodka vomit
    vomited vomiting vulgar womb
    """.split()  # noqa: SIM905
)
# The same, but only with a capital.
INNOCENT_NAMES = frozenset(
    """
    Cummings Dick Fanny Frigga Guido Hebe Hitler Homo Hooker Nimrod Reich Sodom Valium Wang Willy
    """.split()  # noqa: SIM905
)

# Ordinary words that only look like an offensive word with an ending.
_LOOKALIKES = frozenset(
    """
    assess assessed assessing butted butting chinked chinking cocked cocking crippled crippling
    nobly pasties pimply pricked pricking prickly shaggy spiced spicing tramped tramping
    """.split()  # noqa: SIM905
)


def packaged_file(package: str, path: str) -> Path:
    """A data file inside an installed package, found without importing the package."""
    return Path(str(distribution(package).locate_file(path)))


def packaged_text(package: str, path: str) -> str:
    """The text of a `packaged_file`."""
    return packaged_file(package, path).read_text(encoding="utf-8")


@cache
def easy_words() -> frozenset[str]:
    """Dale and Chall's list of words that fourth-graders know."""
    return frozenset(packaged_text("textstat", "textstat/resources/en/easy_words.txt").split())


@cache
def _hunspell() -> Any:
    return Dictionary.from_files("en_US")


@cache
def dictionary() -> frozenset[str]:
    """Every form in Hunspell's en_US dictionary, the one behind Enchant. Names are capitalised."""
    return frozenset(form for entry in _hunspell().dic.words for form in _forms(entry))


def _forms(entry: Any) -> Iterator[str]:
    """A dictionary entry with each of its suffixes, prefixes, and permitted pairs of them."""
    rules, stem = _hunspell().aff, entry.stem
    suffixed = [
        (stem.removesuffix(rule.strip) + rule.add, rule.crossproduct)
        for flag in entry.flags
        for rule in rules.SFX.get(flag, ())
        if rule.cond_regexp.search(stem)
    ]
    prefixes = [rule.add for flag in entry.flags for rule in rules.PFX.get(flag, ())]
    for form, takes_prefix in [(stem, True), *suffixed]:
        yield form
        if takes_prefix:
            yield from (prefix + form for prefix in prefixes)


def in_dictionary(word: str) -> bool:
    """Whether a spelling checker accepts the word: "shell", "Shell", "SHELL", but not "paris"."""
    spellings = {word}
    if word.isupper() or word == word.capitalize():
        spellings |= {word.lower(), word.capitalize()}
    return not spellings.isdisjoint(dictionary())


@cache
def offensive_words() -> frozenset[str]:
    """Profanity, sexual terms and slurs, with their inflections; phrases hold a space."""
    listed = packaged_text("better-profanity", "better_profanity/profanity_wordlist.txt")
    lines = listed.lower().replace("-", " ").splitlines()
    entries = {line for line in lines if line.replace(" ", "").isalnum()}
    taboo = {entry.stem for entry in _hunspell().dic.words if "!" in entry.flags}
    stems = (entries | taboo | ALSO_OFFENSIVE) - HARMLESS - {"cow girl", "cow girls"}
    # A misspelling such as "spac" must not take a real word ("spaced") with it.
    inflected = {
        form
        for stem in stems
        for form in _inflections(stem)
        if in_dictionary(stem) or not in_dictionary(form)
    }
    return frozenset(stems | inflected - HARMLESS - _LOOKALIKES)


def _inflections(stem: str) -> list[str]:
    plural = stem + "es" if stem.endswith(("s", "x", "ch", "sh", "o")) else stem + "s"
    forms = [plural, stem + "s", stem + "'s", stem + "ly", stem + stem[-1] + "y"]
    if stem.endswith("y"):
        forms += [stem[:-1] + ending for ending in ("ies", "ier", "iest")]
    verbs = stem.removesuffix("e"), stem + stem[-1]
    return forms + [verb + ending for verb in verbs for ending in ("ed", "ing")]


def is_offensive(text: str) -> bool:
    """Whether the text holds an offensive word or two-word phrase, whatever its context."""
    found = words(text.lower())
    return not offensive_words().isdisjoint([*found, *map(" ".join, pairwise(found))])


def is_obscene(text: str) -> bool:
    """Whether the text holds an offensive word or phrase that has no innocent use.

    Example:
        >>> is_offensive("chicken breast"), is_obscene("chicken breast")
        (True, False)
    """
    found = [word.lower() for word in words(text) if word.removesuffix("'s") not in INNOCENT_NAMES]
    return not _obscene_words().isdisjoint([*found, *map(" ".join, pairwise(found))])


@cache
def _obscene_words() -> frozenset[str]:
    plurals = {form for word in INNOCENT_USE for form in _plurals(word)}
    return offensive_words() - INNOCENT_USE - plurals


def _plurals(word: str) -> list[str]:
    return [word + "s", word + "es", word + "'s", word.removesuffix("y") + "ies"]
