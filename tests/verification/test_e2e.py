import pytest

from markharness_hooks.verification.e2e import ui_words


@pytest.mark.parametrize(
    ("step", "words"),
    [
        ("Navigates to the PAGE and submitted it", ["navigate", "page", "submit"]),
        ("Double-click both buttons in the dialogue", ["button", "click", "dialog"]),
        (
            "ダイアログの送信ボタンをクリックし、次のページへ遷移する",
            ["button", "click", "dialog", "navigate", "page", "submit"],
        ),
        ("ﾎﾞﾀﾝをＣｌｉｃｋする", ["button", "click"]),
        ("Call the pager about the ClickHouse tape rampage", []),
    ],
)
def test_ui_words_come_in_one_form(step, words):
    assert ui_words([step]) == words
