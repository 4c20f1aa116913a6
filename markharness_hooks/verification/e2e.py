"""Decides whether the `e2e` command runs."""

import re
import unicodedata
from collections.abc import Iterable

from markharness_hooks.model.cases import Case
from markharness_hooks.model.payloads.verification import E2eEntry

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


def ui_words(steps: Iterable[str]) -> list[str]:
    text = unicodedata.normalize("NFKC", "\n".join(set(steps))).casefold()
    # Not `\b`, which finds no edge between an English word and a Japanese particle.
    return [
        word
        for word, (english, japanese) in _UI_WORDS.items()
        if re.search(f"(?<![a-z])(?:{english})(?![a-z])|{japanese}", text)
    ]


def decide_e2e(asked: bool | None, cases: Iterable[Case], obstacle: str | None) -> E2eEntry:
    """`asked` is True for `--e2e` and False for `--no-e2e`. `obstacle` is why the command cannot run."""
    words = ui_words(line.text for case in cases for line in case.lines if line.kind == "step")
    decision: E2eEntry = {"ran": False, "confidence": None, "matched_words": words, "reason": ""}
    if asked is False:
        decision["reason"] = "`--no-e2e` was given"
    elif asked:
        decision["confidence"] = "high"
        decision["reason"] = "`--e2e` was given"
    elif words:
        decision["confidence"] = "low"
        decision["reason"] = f"the steps of affected cases hold UI words ({', '.join(words)})"
    else:
        decision["reason"] = "no affected case has a UI word in its steps"
    if decision["confidence"] and obstacle:
        decision["reason"] += f", but {obstacle}"
    elif decision["confidence"]:
        decision["ran"] = True
    return decision
