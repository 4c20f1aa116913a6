"""Decides whether the `e2e` command runs."""

import re
import unicodedata
from collections.abc import Iterable
from typing import NamedTuple

from markharness_hooks.formats.knowledge.entities import Case

# Each canonical word with its English forms, which must stand alone, and its Japanese ones.
_UI_WORDS = {
    "browser": ("browsers?", "ブラウザ"),
    "button": ("buttons?", "ボタン"),
    "checkbox": ("check ?box(?:es)?", "チェックボックス"),
    "click": ("click(?:s|ed|ing)?", "クリック|押下"),
    "dialog": ("dialog(?:ue)?s?", "ダイアログ"),
    "dropdown": ("drop-?downs?", "ドロップダウン|プルダウン"),
    "modal": ("modals?", "モーダル"),
    "navigate": ("navigat(?:es?|ed|ing|ion)", "遷移|ナビゲー"),
    "page": ("pages?", "ページ"),
    "screen": ("screens?", "画面"),
    "scroll": ("scroll(?:s|ed|ing)?", "スクロール"),
    "submit": ("submit(?:s|ted|ting)?", "送信|サブミット"),
    "tap": ("tap(?:s|ped|ping)?", "タップ"),
}


class E2eDecision(NamedTuple):
    ran: bool
    confidence: str | None
    matched_words: list[str]
    reason: str


def ui_words(steps: Iterable[str]) -> list[str]:
    text = unicodedata.normalize("NFKC", "\n".join(set(steps))).casefold()
    # Not `\b`, which finds no edge between an English word and a Japanese particle.
    return [
        word
        for word, (english, japanese) in _UI_WORDS.items()
        if re.search(f"(?<![a-z])(?:{english})(?![a-z])|{japanese}", text)
    ]


def decide_e2e(asked: bool | None, cases: Iterable[Case], obstacle: str | None) -> E2eDecision:
    """`asked` is True for `--e2e` and False for `--no-e2e`. `obstacle` is why the command cannot run."""
    words = ui_words(step for case in cases for phase in case.phases for step in phase["steps"])
    if asked is False:
        return E2eDecision(False, None, words, "`--no-e2e` was given")
    if asked:
        confidence, reason = "high", "`--e2e` was given"
    elif words:
        confidence, reason = "low", f"the steps of affected cases hold UI words ({', '.join(words)})"
    else:
        return E2eDecision(False, None, words, "no affected case has a UI word in its steps")
    return E2eDecision(not obstacle, confidence, words, f"{reason}, but {obstacle}" if obstacle else reason)
