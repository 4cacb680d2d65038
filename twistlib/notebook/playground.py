"""Widgets for trying the generator."""

from html import escape

import ipywidgets as widgets

from twistlib.errors import InputError
from twistlib.phonology import IPA
from twistlib.plots import show_twisters
lazy from twistlib.decoding import generate

PAIRS = ("S SH", "S TH", "R L", "R W", "P B", "T D", "K G", "F V", "M N", "CH JH")
AGES = range(5, 13)


def playground(topic: str, model: str) -> widgets.VBox:
    """A form with a topic, sounds and an age. Each press of its button writes another twister."""
    pairs = [(" and ".join(f"/{IPA[s]}/" for s in pair.split()), pair) for pair in PAIRS]
    text = widgets.Text(topic, description="Topic")
    sounds = widgets.Dropdown(options=[("to suit the topic", None), *pairs], description="Sounds")
    age = widgets.Dropdown(options=[("any", None), *((str(a), a) for a in AGES)], description="Age")
    button, result = widgets.Button(description="Twist", button_style="primary"), widgets.HTML()
    seeds: dict[tuple[object, ...], int] = {}

    def twist(_: widgets.Button) -> None:
        result.value = "Thinking. The first twister also loads the model."

        request = text.value, sounds.value, age.value
        seeds[request] = seed = seeds.get(request, -1) + 1
        try:
            table = generate(text.value, "beam", model, sounds.value, seed=seed, max_age=age.value)
            result.value = show_twisters(table).data
        except InputError as error:
            result.value = escape(str(error))

    button.on_click(twist)
    return widgets.VBox([text, sounds, age, button, result])
