import doctest


def test_the_notebook_example_runs(pytestconfig):
    page = pytestconfig.rootpath / "docs" / "scoring.md"
    results = doctest.testfile(str(page), module_relative=False, encoding="utf-8")
    assert results.attempted > 0
    assert results.failed == 0
