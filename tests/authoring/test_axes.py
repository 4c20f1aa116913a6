from tests.authoring.intents import apply, assert_valid, files_of


def test_an_added_axis_can_be_used_and_adding_it_again_changes_nothing(shop):
    assert shop.run("axes", "add", "404", "--label", "a: b") == (0, "created .markharness/axes/404.yml\n", "")
    assert shop.run("axes", "add", "404") == (0, "the axis 404 is registered already\n", "")
    assert shop.read(".markharness/axes/404.yml") == 'id: "404"\nlabel: "a: b"\n'
    apply(shop, features=[{"id": "errors", "axis": ["404"]}])
    assert_valid(shop)


def test_nothing_is_overwritten_or_registered_twice(shop):
    shop.write(".markharness/axes/speed.yml", "id: performance\n")
    shop.write(".markharness/axes/mine.yml", "id: private\n")
    shop.write(".gitignore", "mine.yml\n")
    before = files_of(shop)
    for arguments, cause in {
        ("../up",): "cannot be an axis id",
        ("new", "--label", " "): "not one line",
        ("ui", "--label", "Other"): "another label",
        ("speed",): "does not register this axis",
        ("private",): "Git ignores that file",
    }.items():
        result = shop.run("axes", "add", *arguments)
        assert result.code == 1
        assert cause in result.err
    assert files_of(shop) == before
