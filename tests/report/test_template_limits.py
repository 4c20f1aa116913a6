from unittest import mock

import pytest

from markharness_hooks import limits

ENDLESS = "runs for more than"
TOO_LARGE = "makes a text of more than"
TEMPLATES = {
    "{% set r = range(99999) %}{% for a in r %}{% for b in r %}{% endfor %}{% endfor %}": ENDLESS,
    "{% for a in range(99999) %}{% for b in 'x' * 99999 if not b %}{% endfor %}{% endfor %}": ENDLESS,
    "{% macro m(n) %}{% if n %}{{ m(n - 1) }}{{ m(n - 1) }}{% endif %}{% endmacro %}{{ m(60) }}": ENDLESS,
    "{% set x = 'x' * 9999999 %}{% for a in range(99999) %}{{ x }}{% endfor %}": TOO_LARGE,
    "{{ 'x' * 99999999999 }}": TOO_LARGE,
    "{{ 9 ** (9 ** 9) }}": "computes a number that is too large",
}


def render(repo, template):
    repo.write("CONFIG", "templates:\n  impact: ci/impact.j2\n")
    repo.write("ci/impact.j2", template)
    repo.commit()
    return repo.run("impact", "--format", "markdown")


@pytest.mark.parametrize(("template", "cause"), TEMPLATES.items())
def test_a_runaway_template_is_refused_by_name(quick, template, cause):
    with mock.patch.object(limits, "TEMPLATE_SECONDS", 0.1 if cause == ENDLESS else 60):
        result = render(quick, template)
    assert (result.code, result.out) == (2, "")
    assert f"the template `ci/impact.j2` {cause}" in result.err


def test_loops_keep_all_their_features(quick):
    template = "{% for x in [1, 2, 3] if x > 1 %}{{ loop.length }}{{ loop.revindex }}{% endfor %}"
    template += "{% for x in [] %}{% else %}-{% endfor %}{{ 2 ** 3 }}{{ 'ab' * 2 }}"
    assert render(quick, template).out == "2221-8abab"
