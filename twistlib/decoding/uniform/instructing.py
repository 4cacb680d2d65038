"""What a chat model is told, so that it continues a text at the right level."""

from math import inf
from numbers import Real

from twistlib.complexity.steering import Target
from twistlib.decoding.level import grades
from twistlib.decoding.uniform.endings import Length
from twistlib.models import LanguageModel, plain_ids
from twistlib.models.chat import Writer, answers, chat_ids
from twistlib.models.replies import Messages, Reply, Request, without_sign_off
from twistlib.text import one_line, prose, words
from twistlib.text.markup import blocks
from twistlib.text.splitting import GLUE

_WRITER = (
    "You are a skilled author. You write long, clear, coherent prose that stays on its subject, "
    "in one voice from start to end, and fit for readers of all ages."
)
# The highest Flesch-Kincaid grade for which each manner is asked.
_MANNERS = {
    2: "for children of six, in very short sentences and words of one syllable",
    5: "for children of eight, in short sentences and easy words",
    8: "for children of twelve, in plain, everyday words",
    12: "for adult readers",
    inf: "for scholars, in long sentences and a formal, learned vocabulary",
}


def aimed_grade(prompt: str, grade: float | str | None) -> float:
    """The grade that was asked for, or else the prompt's own."""
    return float(grade) if isinstance(grade, Real) else grades([prompt])[0]


def _manner(prompt: str, grade: float | str | None) -> str:
    aim = aimed_grade(prompt, grade)
    return next((manner for highest, manner in _MANNERS.items() if aim <= highest), _MANNERS[12])


def _plain(prompt: str) -> str:
    return prose(prompt).replace(GLUE, " ").strip()


def _chat(request: str) -> Messages:
    return [{"role": "system", "content": _WRITER}, {"role": "user", "content": request}]


def reply_opening(lm: LanguageModel, prompt: str, grade: float | str | None) -> list[int]:
    """The token ids of a request for a long text, and of a reply that begins with the prompt.

    A model that finds the prompt in its own reply goes on with it, and has no place for chat.
    """
    request = _chat(f"Write a long text {_manner(prompt, grade)}.")
    return chat_ids(lm.tokenizer, request) + plain_ids(lm.tokenizer, _plain(prompt))


def ask(
    writer: Writer,
    length: Length,
    rounds: int,
    grade: float | str | None,
    targets: dict[str, Target | None],
    seed: int,
) -> dict[str, str]:
    """The text for each prompt in `targets`, from a model whose tokens cannot be steered.

    A reply that is too short or off its level is sent back with its measures, up to `rounds` times.
    """
    chats = {
        prompt: _chat(
            f"Continue this text with one paragraph of {length.least} to {length.most} words, "
            f"{_manner(prompt, grade)}. Reply with the new words alone.\n\n{_plain(prompt)}"
        )
        for prompt in targets
    }
    tried: dict[str, list[tuple[bool, float, str]]] = {prompt: [] for prompt in targets}
    for turn in range(rounds):
        requests = {
            prompt: Request(f"extend-{seed}-{turn}-{number}", chat)
            for number, (prompt, chat) in enumerate(chats.items())
        }
        replies = answers(writer, list(requests.values())) if requests else {}
        for prompt, request in requests.items():
            target = targets[prompt]
            miss = target.miss if target else lambda _: 0.0
            reply = replies.get(request.id, Reply(request.id, ""))
            if not (text := length.best_ending(_new_words(reply, prompt), miss)):
                continue
            too_short = len(words(text)) < length.least
            tried[prompt].append((too_short, miss(text), text))
            if too_short or miss(text) >= 1:
                chats[prompt] = chats[prompt] + _feedback(text, aimed_grade(prompt, grade), length)
            else:
                del chats[prompt]
    return {prompt: min(texts)[-1] for prompt, texts in tried.items() if texts}


def _new_words(reply: Reply, prompt: str) -> str:
    """A reply as one paragraph, without chat, headings or a repetition of the prompt."""
    if reply.fault in ("refused", "empty"):
        return ""
    paragraphs = blocks(without_sign_off(reply.answer), headings=False)
    if paragraphs and paragraphs[0].rstrip().endswith(":"):  # "Here is the next part:"
        del paragraphs[0]
    return one_line(" ".join(paragraphs)).removeprefix(one_line(_plain(prompt))).strip()


def _feedback(text: str, aim: float, length: Length) -> Messages:
    (reached,) = grades([text])
    advice = (
        f"That has {len(words(text))} words, at Flesch-Kincaid grade {reached:.1f}. Write it again "
        f"in {length.least} to {length.most} words at grade {aim:.1f}, with slightly "
        f"{'shorter' if reached > aim else 'longer'} sentences and words."
    )
    return [{"role": "assistant", "content": text}, {"role": "user", "content": advice}]
