import pytest

from markharness_hooks.verification.summary import summary_line


@pytest.mark.parametrize(
    ("output", "line"),
    [
        ("=== 1 failed, 2 passed in 0.1s ===\nmake: *** [test] Error 1\n", "1 failed, 2 passed in 0.1s"),
        ("\x1b[32m\x1b[1m3 passed\x1b[0m in 0.1s\r\n", "3 passed in 0.1s"),
        ("  1 failed\n    a.spec.js:3:1 › pays\n  1 flaky\n  7 passed (2.1s)\n", "1 failed, 1 flaky, 7 passed (2.1s)"),
        ("Tests:       1 failed, 4 passed, 5 total\nTime: 1 s\n", "Tests: 1 failed, 4 passed, 5 total"),
        ("sh: 1: pytest: not found\n\n", "sh: 1: pytest: not found"),
        ("", "(no output)"),
    ],
)
def test_the_runners_own_summary_is_found(output, line):
    assert summary_line(output) == line
